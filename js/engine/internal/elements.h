/* Steps the built-in iterator of an array, for fast_paths.h. */

/* Returns NULL, and has done nothing, unless `next` would give an element that the array holds. */
static inline JSValue *ph_next_element(JSValueConst iterator, JSValueConst next)
{
    JSArrayIteratorData *state = JS_GetOpaque(iterator, JS_CLASS_ARRAY_ITERATOR);
    JSObject *array = state ? object_or_null(state->obj) : NULL, *method = object_or_null(next);
    bool is_plain = array && array->class_id == JS_CLASS_ARRAY && method &&
                    method->class_id == JS_CLASS_C_FUNCTION &&
                    method->u.cfunc.c_function.iterator_next == js_array_iterator_next;
    return is_plain && state->kind == JS_ITERATOR_KIND_VALUE && state->idx < array->u.array.count
               ? &array->u.array.u.values[state->idx++]
               : NULL;
}
