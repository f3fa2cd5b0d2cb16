/*
 * `for await` over a plain iterator of promises. A rejected one looks to the loop like a failure
 * of the iterator, which the loop does not close, so the adapter between them must.
 */

static JSValue close_and_rethrow(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                                 int magic, JSValueConst *iterator)
{
    (void)self, (void)argc, (void)magic;
    JS_Throw(ctx, js_dup(argv[0]));
    JS_IteratorClose(ctx, *iterator, true);
    return JS_EXCEPTION;
}

/* The handler for a value's rejection. It is undefined if the iterator needs no closing. */
static JSValue new_iterator_closer(JSContext *ctx, JSValueConst iterator, bool is_open)
{
    return is_open ? JS_NewCFunctionData(ctx, close_and_rethrow, 1, 0, 1, &iterator) : JS_UNDEFINED;
}
