/* Objects that hold their class's data in their own block, so that each is one allocation. */

/* The engine's code reaches a class's data through a pointer, behind which these have the data. */
enum { PH_PROMISE_DATA_SIZE = 40, PH_RESOLVER_DATA_SIZE = 24 };

static inline void *ph_data_behind(JSValueConst object)
{
    return &JS_VALUE_GET_OBJ(object)->u.opaque + 1;
}

static inline size_t ph_object_size(size_t payload)
{
    size_t size = offsetof(JSObject, u) + payload;
    return size > sizeof(JSObject) ? size : sizeof(JSObject);
}

static PH_ALWAYS_INLINE JSValue ph_new_object(JSContext *ctx, JSShape *shape, JSClassID class,
                                              JSProperty *properties)
{
    bool resolves =
        class == JS_CLASS_PROMISE_RESOLVE_FUNCTION || class == JS_CLASS_PROMISE_REJECT_FUNCTION;
    size_t data = class == JS_CLASS_PROMISE ? PH_PROMISE_DATA_SIZE
                  : resolves                ? PH_RESOLVER_DATA_SIZE
                                            : 0;
    return ph_allocate_object(ctx, shape, class, properties, ph_object_size(sizeof(void *) + data));
}

static JSValue JS_NewObjectFromShape(JSContext *ctx, JSShape *shape, JSClassID class,
                                     JSProperty *properties)
{
    return ph_new_object(ctx, shape, class, properties);
}

JSValue ph_engine_new_with_payload(JSContext *ctx, JSValueConst prototype, JSClassID class,
                                   size_t size)
{
    JSObject *parent =
        object_or_null(JS_IsUndefined(prototype) ? ctx->class_proto[class] : prototype);
    JSShape *shape = find_hashed_shape_proto(ctx->rt, parent);
    if (!(shape = shape ? js_dup_shape(shape) : js_new_shape(ctx, parent)))
        return JS_EXCEPTION;
    return ph_allocate_object(ctx, shape, class, NULL, ph_object_size(size));
}

void *ph_engine_payload(JSValueConst value, JSClassID class)
{
    JSObject *object = object_or_null(value);
    return object && object->class_id == class ? &object->u : NULL;
}

/* An object that has no properties may have no room for them either. Returns false if it threw. */
static inline bool ph_reserve_properties(JSContext *ctx, JSObject *object)
{
    return likely(object->prop) ||
           (object->prop = js_malloc(ctx, sizeof(JSProperty) * object->shape->prop_size));
}
