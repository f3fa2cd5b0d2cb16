/* Atomics.waitAsync(). Its waiters stand in the same line as those of Atomics.wait(). */

struct ph_async_waiter {
    JSAtomicsWaiter waiter;
};

bool ph_engine_end_wait(JSContext *ctx, struct ph_async_waiter *async)
{
    js_mutex_lock(&js_atomics_mutex);
    bool notified = !async->waiter.linked;
    if (!notified)
        list_del(&async->waiter.link);
    js_mutex_unlock(&js_atomics_mutex);
    js_free(ctx, async);
    return notified;
}

/* With the mutex held. */
static JSValue ph_begin_wait(JSContext *ctx, JSValueConst array, void *place, double timeout)
{
    struct ph_async_waiter *async = js_mallocz(ctx, sizeof(*async));
    if (!async)
        return JS_EXCEPTION;
    JSValue promise =
        ctx->rt->engine.host->wait_async(ctx, async, array, timeout, &async->waiter.notice);
    if (JS_IsException(promise)) {
        js_free(ctx, async);
        return promise;
    }
    async->waiter.ptr = place;
    async->waiter.linked = true;
    list_add_tail(&async->waiter.link, &js_atomics_waiter_list);
    return promise;
}

static JSValue ph_atomics_wait_async(JSContext *ctx, JSValueConst self, int argc,
                                     JSValueConst *argv)
{
    uint64_t index;
    JSObject *array = js_atomics_get_buf(ctx, argv[0], argv[1], NULL, &index, 2);
    if (!array)
        return JS_EXCEPTION;
    bool wide = typed_array_size_log2(array->class_id) == 3;
    int64_t expected = 0;
    int32_t narrow = 0;
    double timeout;
    if ((wide ? JS_ToBigInt64(ctx, &expected, argv[2]) : JS_ToInt32(ctx, &narrow, argv[2])) ||
        JS_ToFloat64(ctx, &timeout, argv[3]))
        return JS_EXCEPTION;
    if (!ctx->rt->engine.host)
        return JS_ThrowTypeError(ctx, "cannot wait in this thread");

    /* A shared buffer can only grow, so the index still fits. */
    void *place = array->u.array.u.uint8_ptr + (index << (wide ? 3 : 2));
    js_mutex_lock(&js_atomics_mutex);
    bool equal = wide ? *(int64_t *)place == expected : *(int32_t *)place == narrow;
    JSValue value = !equal         ? JS_AtomToString(ctx, JS_ATOM_not_equal)
                    : timeout <= 0 ? JS_AtomToString(ctx, JS_ATOM_timed_out)
                                   : ph_begin_wait(ctx, argv[0], place, timeout);
    js_mutex_unlock(&js_atomics_mutex);

    JSValue result = JS_IsException(value) ? value : JS_NewObject(ctx);
    if (JS_IsException(result) ||
        JS_DefinePropertyValue(ctx, result, JS_ATOM_async, js_bool(JS_IsObject(value)),
                               JS_PROP_C_W_E) < 0 ||
        JS_DefinePropertyValue(ctx, result, JS_ATOM_value, js_dup(value), JS_PROP_C_W_E) < 0)
        set_value(ctx, &result, JS_EXCEPTION);
    JS_FreeValue(ctx, value);
    return result;
}
