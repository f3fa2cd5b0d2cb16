/* native:url, as native.d.ts describes it. */
#include "base/escape.h"
#include "js/webapi/url/url.h"

static JSValue to_bytes(JSContext *ctx, struct ph_span text)
{
    char *out = js_malloc(ctx, text.size + 1);
    JSValue bytes =
        out ? ph_js_new_bytes(ctx, out, ph_url_put_unescaped(out, '%', text)) : JS_EXCEPTION;
    js_free(ctx, out);
    return bytes;
}

/* Takes `item` over. If either is an exception, or this throws, the array becomes one. */
static void append(JSContext *ctx, JSValue *array, uint32_t index, JSValue item)
{
    if (JS_IsException(*array)) {
        JS_FreeValue(ctx, item);
    } else if (JS_IsException(item) ||
               JS_DefinePropertyValueUint32(ctx, *array, index, item, JS_PROP_C_W_E) < 0) {
        JS_FreeValue(ctx, *array);
        *array = JS_EXCEPTION;
    }
}

static JSValue to_pairs(JSContext *ctx, struct ph_span query)
{
    JSValue pairs = JS_NewArray(ctx);
    uint32_t count = 0;
    for (const char *at = query.at, *end = ph_span_end(query), *stop;
         at < end && !JS_IsException(pairs); at = stop + 1) {
        stop = ph_span_find(ph_span_between(at, end), '&');
        if (stop == at)
            continue;
        const char *sign = ph_span_find(ph_span_between(at, stop), '=');
        JSValue pair = JS_NewArray(ctx);
        append(ctx, &pair, 0, ph_url_decode(ctx, ph_span_between(at, sign), true));
        append(ctx, &pair, 1,
               ph_url_decode(ctx, ph_span_between(sign + (sign < stop), stop), true));
        append(ctx, &pairs, count++, pair);
    }
    return pairs;
}

enum conversion { ESCAPE, UNESCAPE, DECODE, PAIRS, UNICODE };

static JSValue convert(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int how)
{
    (void)self, (void)argc;
    struct ph_span text = ph_span_of(ctx, argv[0]);
    JSValue result =
        !text.at ? JS_EXCEPTION
        : how == ESCAPE
            ? ph_url_escape(ctx, text, (unsigned)JS_VALUE_GET_INT(argv[1]) % PH_ESCAPE_COUNT)
        : how == UNESCAPE ? to_bytes(ctx, text)
        : how == DECODE   ? ph_url_decode(ctx, text, false)
        : how == PAIRS    ? to_pairs(ctx, text)
                          : ph_url_to_unicode(ctx, text.at);
    JS_FreeCString(ctx, text.at);
    return result;
}

#define SET(name) JS_PROP_INT32_DEF(#name, PH_ESCAPE_##name, 0)

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_MAGIC_DEF("escape", 2, convert, ESCAPE),
    JS_CFUNC_MAGIC_DEF("unescape", 1, convert, UNESCAPE),
    JS_CFUNC_MAGIC_DEF("decode", 1, convert, DECODE),
    JS_CFUNC_MAGIC_DEF("parsePairs", 1, convert, PAIRS),
    JS_CFUNC_MAGIC_DEF("toUnicode", 1, convert, UNICODE),
    JS_CFUNC_DEF("parse", 2, ph_url_parse),
    JS_CFUNC_DEF("defaultPort", 1, ph_url_default_port),
    JS_CFUNC_MAGIC_DEF("normalHost", 2, ph_url_normal, PH_URL_NORMAL_HOST),
    JS_CFUNC_MAGIC_DEF("normalPort", 2, ph_url_normal, PH_URL_NORMAL_PORT),
    JS_CFUNC_MAGIC_DEF("normalPath", 2, ph_url_normal, PH_URL_NORMAL_PATH),
    JS_CFUNC_MAGIC_DEF("normalQuery", 2, ph_url_normal, PH_URL_NORMAL_QUERY),
    SET(FRAGMENT),
    SET(FILE_NAME),
    SET(USERINFO),
    SET(FORM),
    JS_PROP_INT32_DEF("LONGEST_HEAD", PH_URL_LONGEST_HEAD, 0),
};

PH_JS_NATIVE(url)
{
    return ph_url_record_class(ctx) < 0 ? JS_EXCEPTION
                                        : ph_js_object(ctx, exports, PH_COUNT(exports));
}
