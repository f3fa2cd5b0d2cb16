/* Small calls that the engine's own interface lacks. */

struct ph_engine *ph_engine_of(JSRuntime *rt)
{
    return &rt->engine;
}

JSClassID ph_engine_first_free_class(void)
{
    return JS_CLASS_INIT_COUNT;
}

void ph_realm_seed(JSContext *ctx, uint64_t seed)
{
    ctx->random_state = seed ? seed : 1;
}

JSValue ph_realm_object_prototype(JSContext *ctx)
{
    return JS_GetClassProto(ctx, JS_CLASS_OBJECT);
}

JSValueConst ph_realm_error(JSContext *ctx)
{
    return ctx->error_ctor;
}

JSValueConst ph_engine_callee(JSContext *ctx)
{
    return JS_GetActiveFunction(ctx);
}

JSValue ph_engine_eval(JSContext *ctx, const char *source, size_t size, const char *file,
                       int first_line, int flags)
{
    return JS_EvalInternal(ctx, ctx->global_obj, source, size, file, first_line, flags, -1);
}

JSValueConst ph_engine_peek(JSValueConst object, JSAtom key)
{
    JSProperty *property;
    JSShapeProperty *entry =
        JS_IsObject(object) ? find_own_property(&property, JS_VALUE_GET_OBJ(object), key) : NULL;
    return entry && (entry->flags & JS_PROP_TMASK) == JS_PROP_NORMAL ? property->u.value
                                                                     : JS_UNDEFINED;
}

bool ph_engine_is_ordinary(JSValueConst value)
{
    return JS_GetClassID(value) == JS_CLASS_OBJECT;
}

bool ph_engine_mark(JSContext *ctx, JSValueConst object, JSAtom symbol)
{
    if (find_own_property1(JS_VALUE_GET_OBJ(object), symbol))
        return true;
    JSProperty *field = add_property(ctx, JS_VALUE_GET_OBJ(object), symbol, JS_PROP_C_W_E);
    if (field)
        field->u.value = JS_TRUE;
    return field != NULL;
}

JSAtom ph_engine_class_name(JSContext *ctx, JSValueConst value)
{
    JSClassID class = JS_GetClassID(value);
    if (class == JS_CLASS_PROXY)
        return JS_ATOM_Proxy;
    if (class == JS_CLASS_MODULE_NS)
        return JS_ATOM_Module;
    return class < JS_CLASS_INIT_COUNT ? JS_GetClassName(ctx->rt, class) : JS_ATOM_Object;
}

bool ph_engine_atom_index(JSContext *ctx, JSAtom key, uint32_t *index)
{
    return JS_AtomIsArrayIndex(ctx, index, key);
}

JSValue ph_engine_preview_iterator(JSContext *ctx, JSValueConst iterator, bool *pairs)
{
    bool of_set = JS_GetClassID(iterator) == JS_CLASS_SET_ITERATOR;
    const JSMapIteratorData *cursor =
        JS_GetOpaque2(ctx, iterator, of_set ? JS_CLASS_SET_ITERATOR : JS_CLASS_MAP_ITERATOR);
    JSValue twin = cursor ? JS_NewObjectClass(ctx, JS_GetClassID(iterator)) : JS_EXCEPTION;
    JSMapIteratorData *copy = JS_IsException(twin) ? NULL : js_malloc(ctx, sizeof(*copy));
    JSValue items = JS_EXCEPTION;
    if (copy) {
        *pairs = cursor->kind == JS_ITERATOR_KIND_KEY_AND_VALUE;
        *copy = *cursor;
        js_dup(copy->obj);
        if (copy->cur_record)
            copy->cur_record->ref_count++;
        JS_SetOpaqueInternal(twin, copy);
        items = JS_NewArray(ctx);
    }
    int done = false;
    for (uint32_t i = 0; !JS_IsException(items); i++) {
        JSValue item = js_map_iterator_next(ctx, twin, 0, NULL, &done, of_set);
        if (done)
            break;
        if (JS_IsException(item) ||
            JS_DefinePropertyValueUint32(ctx, items, i, item, JS_PROP_C_W_E) < 0)
            set_value(ctx, &items, JS_EXCEPTION);
    }
    JS_FreeValue(ctx, twin);
    return items;
}
