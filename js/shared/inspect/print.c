/* native:print, as print.d.ts describes it. */
#include <math.h>
#include <nettle/base16.h>
#include <stdlib.h>

#include "js/shared/inspect/walk.h"

/* ---- Between texts and values ---- */

JSValue ph_text_cut(JSContext *ctx, struct ph_text *text, size_t start)
{
    if (text->failed)
        return JS_ThrowOutOfMemory(ctx);
    size_t size = text->size - start;
    text->size = start;
    return JS_NewStringLen(ctx, size ? text->bytes + start : "", size);
}

JSValue ph_text_finish(JSContext *ctx, struct ph_text *text, bool whole)
{
    JSValue string = whole ? ph_text_cut(ctx, text, 0) : JS_EXCEPTION;
    free(text->bytes);
    return string;
}

bool ph_text_primitive(JSContext *ctx, struct ph_text *text, JSValueConst value)
{
    size_t size;
    const char *string = JS_ToCStringLen(ctx, &size, value);
    if (!string)
        return false;
    if (JS_TAG_IS_FLOAT64(JS_VALUE_GET_TAG(value)) && JS_VALUE_GET_FLOAT64(value) == 0 &&
        signbit(JS_VALUE_GET_FLOAT64(value)))
        ph_text_put(text, "-");
    ph_text_add(text, string, size);
    if (JS_IsBigInt(value))
        ph_text_put(text, "n");
    JS_FreeCString(ctx, string);
    return true;
}

bool ph_text_take(JSContext *ctx, struct ph_text *text, JSValue result)
{
    bool added = !JS_IsException(result) && ph_text_primitive(ctx, text, result);
    JS_FreeValue(ctx, result);
    return added;
}

/* ---- The binding ---- */

static JSValue width(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    size_t size;
    const char *string = JS_ToCStringLen(ctx, &size, argv[0]);
    JSValue result = string ? JS_NewInt64(ctx, ph_text_width(string, size)) : JS_EXCEPTION;
    JS_FreeCString(ctx, string);
    return result;
}

static JSValue hex_bytes(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    double most;
    size_t size, shown = 0;
    const uint8_t *bytes =
        JS_ToFloat64(ctx, &most, argv[1]) < 0 ? NULL : ph_js_bytes(ctx, argv[0], &size);
    struct ph_text text = {0};
    for (char pair[] = "00 "; bytes && shown < size && (double)shown + 1 <= most; shown++) {
        base16_encode_single(pair, bytes[shown]);
        ph_text_add(&text, pair, shown + 1 < size ? 3 : 2);
    }
    if (bytes && shown < size) {
        ph_text_put(&text, shown ? "" : " ");
        ph_text_remainder(&text, (double)(size - shown), "byte");
    }
    return ph_text_finish(ctx, &text, bytes != NULL);
}

static JSValue format(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    uint32_t count;
    struct ph_text text = {0};
    bool whole =
        JS_ToUint32(ctx, &count, argv[1]) == 0 &&
        ph_text_format(ctx, &text, argv[0], count, JS_ToBool(ctx, argv[2]), argv[3], argv[4]);
    return ph_text_finish(ctx, &text, whole);
}

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value;
}

static JSValue wants_color(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    const char *forced = getenv("FORCE_COLOR"), *term = getenv("TERM");
    if (forced)
        return JS_NewBool(ctx, strcmp(forced, "true") == 0 ||
                                   (strlen(forced) <= 1 && strchr("123", forced[0])));
    return JS_NewBool(ctx, JS_ToBool(ctx, argv[0]) && !is_set("NO_COLOR") &&
                               !is_set("NODE_DISABLE_COLORS") && term && strcmp(term, "dumb") != 0);
}

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_DEF("width", 1, width),
    JS_CFUNC_DEF("hexBytes", 2, hex_bytes),
    JS_CFUNC_DEF("makeShow", PH_WALK_SAMPLES, ph_js_make_show),
    JS_CFUNC_DEF("format", 5, format),
    JS_CFUNC_DEF("wantsColor", 1, wants_color),
};

PH_JS_NATIVE(print)
{
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
