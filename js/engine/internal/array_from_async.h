/* Array.fromAsync(), on `for await`. It is compiled when a script first looks at it. */

static const char from_async_source[] =
    "(asyncKey, syncKey, call, check, create, append, lengthOf) =>"
    "  ({ async fromAsync(items, map = undefined, self = undefined) {"
    "    if (map !== undefined) check(map);"
    "    let key = asyncKey, open = items[key], count = 0, result;"
    "    open ?\?= items[key = syncKey];"
    "    if (open === undefined || open === null) {"
    "      const length = lengthOf(items);"
    "      for (result = create(this, length); count < length; count++) {"
    "        const item = await items[count];"
    "        append(result, count, map ? await call(self, map, item, count) : item);"
    "      }"
    "    } else {"
    "      check(open);"
    "      result = create(this);"
    "      for await (const item of { __proto__: null, [key]: () => call(items, open) }) {"
    "        append(result, count, map ? await call(self, map, item, count) : item);"
    "        count++;"
    "      }"
    "    }"
    "    result.length = count;"
    "    return result;"
    "  } }).fromAsync";

enum {
    FROM_ASYNC_CHECK,
    FROM_ASYNC_CREATE,
    FROM_ASYNC_APPEND,
    FROM_ASYNC_LENGTH,
    FROM_ASYNC_STEPS
};

/* The steps for which JavaScript would need globals, which a script may have replaced. */
static JSValue from_async_step(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                               int step)
{
    (void)self;
    int64_t length;
    switch (step) {
    case FROM_ASYNC_CHECK:
        return check_function(ctx, argv[0]) ? JS_EXCEPTION : JS_UNDEFINED;
    case FROM_ASYNC_CREATE:
        return JS_IsConstructor(ctx, argv[0])
                   ? JS_CallConstructor(ctx, argv[0], argc - 1, argv + 1)
                   : js_array_constructor(ctx, JS_UNDEFINED, argc - 1, argv + 1);
    case FROM_ASYNC_APPEND:
        return JS_DefinePropertyValueValue(ctx, argv[0], js_dup(argv[1]), js_dup(argv[2]),
                                           JS_PROP_C_W_E | JS_PROP_THROW) < 0
                   ? JS_EXCEPTION
                   : JS_UNDEFINED;
    default:
        return js_get_length64(ctx, &length, argv[0]) ? JS_EXCEPTION : js_int64(length);
    }
}

static JSValue new_array_from_async(JSContext *ctx)
{
    JSValue argv[3 + FROM_ASYNC_STEPS] = {
        JS_AtomToValue(ctx, JS_ATOM_Symbol_asyncIterator),
        JS_AtomToValue(ctx, JS_ATOM_Symbol_iterator),
        JS_NewCFunction(ctx, js_call_function, "call", 2),
    };
    for (int step = 0; step < FROM_ASYNC_STEPS; step++)
        argv[3 + step] =
            JS_NewCFunctionMagic(ctx, from_async_step, "", 0, JS_CFUNC_generic_magic, step);
    bool complete = true;
    for (size_t i = 0; i < countof(argv); i++)
        complete &= !JS_IsException(argv[i]);

    JSValue function = complete ? JS_Eval(ctx, from_async_source, sizeof(from_async_source) - 1,
                                          "<anonymous>", JS_EVAL_FLAG_STRICT)
                                : JS_EXCEPTION;
    if (!JS_IsException(function))
        function = JS_CallFree(ctx, function, JS_UNDEFINED, countof(argv), vc(argv));
    for (size_t i = 0; i < countof(argv); i++)
        JS_FreeValue(ctx, argv[i]);
    if (JS_IsException(function))
        return function;

    /* It is to look like any other built-in. */
    JSFunctionBytecode *b = JS_VALUE_GET_OBJ(function)->u.func.function_bytecode;
    js_free(ctx, b->source);
    b->source = NULL;
    b->source_len = 0;
    if (JS_SetPrototype(ctx, function, ctx->function_proto) < 0) {
        JS_FreeValue(ctx, function);
        return JS_EXCEPTION;
    }
    return function;
}
