/* The usual definition, which adds a plain property to an object or a last element to an array. */

static inline bool ph_is_new_key(JSValueConst target, JSAtom key, int flags)
{
    JSProperty *property;
    JSObject *object = object_or_null(target);
    if (!object || !object->extensible || (flags & JS_PROP_C_W_E) != JS_PROP_C_W_E ||
        find_own_property(&property, object, key))
        return false;
    return !object->is_exotic || (object->class_id == JS_CLASS_ARRAY && object->fast_array &&
                                  key == __JS_AtomFromUInt32(object->u.array.count));
}

/* Takes over `value`, and returns what JS_DefinePropertyValue() does. */
static inline int ph_add_key(JSContext *ctx, JSObject *object, JSAtom key, JSValue value, int flags)
{
    if (object->is_exotic)
        return add_fast_array_element(ctx, object, value, flags);
    JSProperty *property = add_property(ctx, object, key, JS_PROP_C_W_E);
    if (property)
        property->u.value = value;
    else
        JS_FreeValue(ctx, value);
    return property ? true : -1;
}
