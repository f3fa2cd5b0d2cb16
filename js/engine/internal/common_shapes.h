/*
 * The shapes of new promises, functions and iterators. The engine knows a shape only while some
 * object has it, and otherwise builds it again a property at a time. A realm keeps these for good.
 */

/* Takes over `object`, and keeps its shape. */
static void ph_keep_shape(JSContext *ctx, enum ph_shape which, JSValue object)
{
    if (JS_IsObject(object) && !JS_HasException(ctx))
        ctx->common_shapes[which] = js_dup_shape(JS_VALUE_GET_OBJ(object)->shape);
    JS_FreeValue(ctx, object);
}

static JSValue ph_sample_function(JSContext *ctx, JSClassID class)
{
    JSValue sample = JS_NewObjectProto(ctx, ctx->class_proto[class]);
    if (JS_IsObject(sample))
        js_function_set_properties(ctx, sample, JS_ATOM_empty_string, 0);
    return sample;
}

int ph_realm_keep_shapes(JSContext *ctx)
{
    const JSValue *prototypes = ctx->class_proto;
    ph_keep_shape(ctx, PH_SHAPE_PROMISE, JS_NewObjectProto(ctx, prototypes[JS_CLASS_PROMISE]));
    ph_keep_shape(ctx, PH_SHAPE_BARE_FUNCTION, JS_NewObjectProto(ctx, ctx->function_proto));
    ph_keep_shape(ctx, PH_SHAPE_BARE_ASYNC_FUNCTION,
                  JS_NewObjectProto(ctx, prototypes[JS_CLASS_ASYNC_FUNCTION]));
    ph_keep_shape(ctx, PH_SHAPE_FUNCTION, ph_sample_function(ctx, JS_CLASS_BYTECODE_FUNCTION));
    ph_keep_shape(ctx, PH_SHAPE_ASYNC_FUNCTION, ph_sample_function(ctx, JS_CLASS_ASYNC_FUNCTION));
    ph_keep_shape(ctx, PH_SHAPE_ARRAY_ITERATOR,
                  JS_NewObjectProto(ctx, prototypes[JS_CLASS_ARRAY_ITERATOR]));
    ph_keep_shape(ctx, PH_SHAPE_ITERATOR_RESULT,
                  js_create_iterator_result(ctx, JS_UNDEFINED, false));
    return JS_HasException(ctx) ? -1 : 0;
}

/* Gives a function that has no properties yet its `length` and `name`, if its shape is kept. */
static bool ph_name_function(JSContext *ctx, JSValueConst function, JSAtom name, int length)
{
    JSObject *object = JS_VALUE_GET_OBJ(function);
    JSShape *bare = object->shape, **kept = ctx->common_shapes;
    JSShape *named = bare == kept[PH_SHAPE_BARE_FUNCTION]         ? kept[PH_SHAPE_FUNCTION]
                     : bare == kept[PH_SHAPE_BARE_ASYNC_FUNCTION] ? kept[PH_SHAPE_ASYNC_FUNCTION]
                                                                  : NULL;
    bool fits = named && named->prop_size == bare->prop_size && ph_reserve_properties(ctx, object);
    JSValue text = fits ? JS_AtomToString(ctx, name) : JS_EXCEPTION;
    if (JS_IsException(text))
        return false;
    object->prop[0].u.value = js_int32(length);
    object->prop[1].u.value = text;
    object->shape = js_dup_shape(named);
    js_free_shape(ctx->rt, bare);
    return true;
}

/* A function with its `length` and `name`. The caller gives it its code at once. */
static JSValue ph_new_function(JSContext *ctx, JSClassID class, JSAtom name, int length)
{
    JSShape *shape =
        class == JS_CLASS_BYTECODE_FUNCTION ? ctx->common_shapes[PH_SHAPE_FUNCTION] : NULL;
    if (shape && !__JS_AtomIsTaggedInt(name)) {
        JSProperty properties[] = {{.u.value = js_int32(length)},
                                   {.u.value = JS_AtomToString(ctx, name)}};
        return ph_new_object(ctx, js_dup_shape(shape), JS_CLASS_BYTECODE_FUNCTION, properties);
    }
    JSValue function = JS_NewObjectClass(ctx, class);
    if (!JS_IsException(function))
        js_function_set_properties(ctx, function, name, length);
    return function;
}

/* Takes over `value`. Only once the realm keeps its shapes. */
static JSValue ph_iterator_result(JSContext *ctx, JSValue value, bool done)
{
    JSProperty properties[] = {{.u.value = value}, {.u.value = js_bool(done)}};
    return JS_NewObjectFromShape(ctx, js_dup_shape(ctx->common_shapes[PH_SHAPE_ITERATOR_RESULT]),
                                 JS_CLASS_OBJECT, properties);
}
