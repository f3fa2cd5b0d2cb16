/* native:url, as native.d.ts describes it. */
#include "base/utf8.h"
#include "js/host/text.h"
#include "js/webapi/url/record.h"

/* With U+FFFD for what is not UTF-8. */
static JSValue decode(JSContext *ctx, struct ph_span text, bool plus_is_space)
{
    char *out = js_malloc(ctx, text.size + 1);
    if (!out)
        return JS_EXCEPTION;
    for (size_t i = 0; i < text.size; i++)
        out[i] = (char)(plus_is_space && text.at[i] == '+' ? ' ' : text.at[i]);
    ph_utf8_mend_surrogates((uint8_t *)out, text.size);
    size_t size = ph_url_unescape(out, (struct ph_span){out, text.size});
    JSValue decoded = ph_js_new_utf8(ctx, (uint8_t *)out, size);
    js_free(ctx, out);
    return decoded;
}

static JSValue to_bytes(JSContext *ctx, struct ph_span text)
{
    char *out = js_malloc(ctx, text.size + 1);
    JSValue bytes = out ? ph_js_new_bytes(ctx, out, ph_url_unescape(out, text)) : JS_EXCEPTION;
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
        append(ctx, &pair, 0, decode(ctx, ph_span_between(at, sign), true));
        append(ctx, &pair, 1, decode(ctx, ph_span_between(sign + (sign < stop), stop), true));
        append(ctx, &pairs, count++, pair);
    }
    return pairs;
}

static JSValue default_port(JSContext *ctx, struct ph_span scheme)
{
    const char *port = ph_url_default_port(scheme);
    return port ? JS_NewString(ctx, port) : JS_UNDEFINED;
}

enum conversion { ESCAPE, UNESCAPE, DECODE, PAIRS, UNICODE, DEFAULT_PORT };

static JSValue convert(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int how)
{
    (void)self, (void)argc;
    struct ph_span text = ph_span_of(ctx, argv[0]);
    if (!text.at)
        return JS_EXCEPTION;
    struct ph_buffer out = {0};
    if (how == ESCAPE)
        ph_url_escape(&out, text, (unsigned)JS_VALUE_GET_INT(argv[1]) % PH_ESCAPE_COUNT);
    JSValue result = how == ESCAPE     ? ph_js_url_result(ctx, &out, 0)
                     : how == UNESCAPE ? to_bytes(ctx, text)
                     : how == DECODE   ? decode(ctx, text, false)
                     : how == PAIRS    ? to_pairs(ctx, text)
                     : how == UNICODE
                         ? ph_js_url_result(ctx, &out, ph_url_to_unicode(&out, text.at))
                         : default_port(ctx, text);
    JS_FreeCString(ctx, text.at);
    return result;
}

static JSValue normalize(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int part)
{
    (void)self, (void)argc;
    struct ph_span scheme = ph_span_of(ctx, argv[0]);
    struct ph_span text = scheme.at ? ph_span_of(ctx, argv[1]) : scheme;
    struct ph_buffer out = {0};
    JSValue normal = text.at
                         ? ph_js_url_result(ctx, &out, ph_url_normalize(&out, scheme, part, text))
                         : JS_EXCEPTION;
    JS_FreeCString(ctx, scheme.at);
    JS_FreeCString(ctx, text.at);
    return normal;
}

#define SET(name) JS_PROP_INT32_DEF(#name, PH_ESCAPE_##name, 0)

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_MAGIC_DEF("escape", 2, convert, ESCAPE),
    JS_CFUNC_MAGIC_DEF("unescape", 1, convert, UNESCAPE),
    JS_CFUNC_MAGIC_DEF("decode", 1, convert, DECODE),
    JS_CFUNC_MAGIC_DEF("parsePairs", 1, convert, PAIRS),
    JS_CFUNC_MAGIC_DEF("toUnicode", 1, convert, UNICODE),
    JS_CFUNC_DEF("parse", 2, ph_js_url_parse),
    JS_CFUNC_MAGIC_DEF("defaultPort", 1, convert, DEFAULT_PORT),
    JS_CFUNC_MAGIC_DEF("normalHost", 2, normalize, PH_URL_HOST),
    JS_CFUNC_MAGIC_DEF("normalPort", 2, normalize, PH_URL_PORT),
    JS_CFUNC_MAGIC_DEF("normalPath", 2, normalize, PH_URL_PATH),
    JS_CFUNC_MAGIC_DEF("normalQuery", 2, normalize, PH_URL_QUERY),
    SET(FRAGMENT),
    SET(FILE_NAME),
    SET(USERINFO),
    SET(FORM),
    JS_PROP_INT32_DEF("LONGEST_HEAD", PH_URL_MAX_HEAD, 0),
};

PH_JS_NATIVE(url)
{
    return ph_js_url_record_class(ctx) < 0 ? JS_EXCEPTION
                                           : ph_js_object(ctx, exports, PH_COUNT(exports));
}
