/* A function that has no bytecode is called without the cost of entering the interpreter. */

static PH_ALWAYS_INLINE JSValue ph_call(JSContext *ctx, JSValueConst function, JSValueConst self,
                                        int argc, JSValueConst *argv, int flags)
{
    JSClassID class = JS_IsObject(function) ? JS_VALUE_GET_OBJ(function)->class_id : 0;
    JSClassCall *call =
        class == JS_CLASS_BYTECODE_FUNCTION ? NULL : ctx->rt->class_array[class].call;
    if (!call)
        return JS_CallInternal(ctx, function, self, JS_UNDEFINED, argc, argv, flags);
    return js_poll_interrupts(ctx) ? JS_EXCEPTION : call(ctx, function, self, argc, argv, flags);
}
