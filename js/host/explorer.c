/* native:explorer, as explorer.d.ts describes it. */
#include "js/host/explorer.h"

#include "js/host/host.h"

const struct ph_js_explorer *ph_js_explorer;

/* A tool's own runtime, such as that of --mock, is no part of the search. */
static const struct ph_js_explorer *explorer_of(JSContext *ctx)
{
    return ph_js_of(ctx)->inspector ? ph_js_explorer : NULL;
}

static JSValue test_began(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    const char *title = JS_ToCString(ctx, argv[0]);
    if (title && explorer_of(ctx))
        ph_js_explorer->test_began(title, JS_ToBool(ctx, argv[1]) > 0, JS_ToBool(ctx, argv[2]) > 0);
    JS_FreeCString(ctx, title);
    return title ? JS_UNDEFINED : JS_EXCEPTION;
}

static JSValue test_ended(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    const char *texts[3] = {0};
    size_t count = 0;
    while (count < PH_COUNT(texts) && (texts[count] = JS_ToCString(ctx, argv[count])))
        count++;
    if (count == PH_COUNT(texts) && explorer_of(ctx))
        ph_js_explorer->test_ended(texts[0], texts[1], texts[2]);
    for (size_t i = 0; i < count; i++)
        JS_FreeCString(ctx, texts[i]);
    return count == PH_COUNT(texts) ? JS_UNDEFINED : JS_EXCEPTION;
}

static JSValue choose(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    int32_t count;
    if (JS_ToInt32(ctx, &count, argv[0]) < 0)
        return JS_EXCEPTION;
    if (count < 1 || count > PH_EXPLORER_MAX_OPTIONS)
        return JS_ThrowRangeError(ctx, "a choice has 1 to %d options", PH_EXPLORER_MAX_OPTIONS);
    return JS_NewUint32(ctx, explorer_of(ctx) ? ph_js_explorer->choose((unsigned)count) : 0);
}

static JSValue departures(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    return JS_NewUint32(ctx, explorer_of(ctx) ? ph_js_explorer->departures() : 0);
}

static JSValue pause_call(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    const char *path = JS_IsString(argv[0]) ? JS_ToCString(ctx, argv[0]) : NULL;
    bool pauses = explorer_of(ctx) && ph_js_explorer->pause(path);
    JS_FreeCString(ctx, path);
    return JS_NewBool(ctx, pauses);
}

static JSValue split(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    size_t size;
    const uint8_t *bytes = ph_js_bytes(ctx, argv[0], &size);
    if (!bytes)
        return JS_EXCEPTION;
    return JS_NewInt64(ctx, explorer_of(ctx) ? (int64_t)ph_js_explorer->split(bytes, size) : 0);
}

enum { EXPLAIN, LACKS, REFUSE };

static JSValue tell(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int what)
{
    (void)self, (void)argc;
    const char *text = JS_ToCString(ctx, argv[0]);
    if (text && explorer_of(ctx))
        (what == EXPLAIN ? ph_js_explorer->explain
         : what == LACKS ? ph_js_explorer->lacks
                         : ph_js_explorer->refuse)(text);
    JS_FreeCString(ctx, text);
    return text ? JS_UNDEFINED : JS_EXCEPTION;
}

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_DEF("testBegan", 3, test_began),
    JS_CFUNC_DEF("testEnded", 3, test_ended),
    JS_CFUNC_DEF("choose", 1, choose),
    JS_CFUNC_DEF("departures", 0, departures),
    JS_CFUNC_DEF("pause", 1, pause_call),
    JS_CFUNC_DEF("split", 1, split),
    JS_CFUNC_MAGIC_DEF("explain", 1, tell, EXPLAIN),
    JS_CFUNC_MAGIC_DEF("lacks", 1, tell, LACKS),
    JS_CFUNC_MAGIC_DEF("refuse", 1, tell, REFUSE),
};

PH_JS_NATIVE(explorer)
{
    const struct ph_js_explorer *explorer = explorer_of(ctx);
    JSValue object = ph_js_object(ctx, exports, PH_COUNT(exports));
    if (JS_IsException(object))
        return object;
    JS_SetPropertyStr(ctx, object, "active", JS_NewBool(ctx, explorer));
    JS_SetPropertyStr(ctx, object, "asyncMocks",
                      JS_NewBool(ctx, explorer && explorer->async_mocks));
    JS_SetPropertyStr(ctx, object, "grep",
                      explorer && explorer->grep ? JS_NewString(ctx, explorer->grep)
                                                 : JS_UNDEFINED);
    return object;
}
