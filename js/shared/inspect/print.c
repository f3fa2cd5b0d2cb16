/* native:print, as print.d.ts describes it. */
#include <stdlib.h>

#include "js/shared/inspect/layout.h"

enum { SHALLOW = 1, LIST = 2, NUMERIC = 4 };
enum { QUOTE, KEY, WIDTH };

static JSValue finish(JSContext *ctx, struct ph_text *text)
{
    JSValue string = text->failed ? JS_ThrowOutOfMemory(ctx)
                                  : JS_NewStringLen(ctx, text->size ? text->bytes : "", text->size);
    free(text->bytes);
    return string;
}

static JSValue of_string(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int asked)
{
    (void)self, (void)argc;
    size_t size;
    const char *string = JS_ToCStringLen(ctx, &size, argv[0]);
    if (!string)
        return JS_EXCEPTION;
    struct ph_text text = {0};
    if (asked != WIDTH)
        (asked == KEY ? ph_text_key : ph_text_quote)(&text, string, size);
    JSValue result =
        asked == WIDTH ? JS_NewInt64(ctx, ph_text_width(string, size)) : finish(ctx, &text);
    JS_FreeCString(ctx, string);
    return result;
}

static bool read_options(JSContext *ctx, struct ph_layout *layout, JSValueConst *argv)
{
    return JS_ToFloat64(ctx, &layout->break_length, argv[1]) == 0 &&
           JS_ToFloat64(ctx, &layout->compact, argv[2]) == 0 &&
           JS_ToFloat64(ctx, &layout->most_items, argv[3]) == 0;
}

static bool read_entries(JSContext *ctx, struct ph_entries *entries, JSValueConst list)
{
    JSValue item;
    for (uint32_t i = 0; !JS_IsUndefined(item = JS_GetPropertyUint32(ctx, list, i)); i++) {
        size_t size;
        const char *string = JS_ToCStringLen(ctx, &size, item);
        JS_FreeValue(ctx, item);
        if (!string)
            return false;
        ph_text_add(&entries->text, string, size);
        ph_entries_end(entries);
        JS_FreeCString(ctx, string);
    }
    return true;
}

static JSValue lay_out(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct ph_layout layout;
    uint32_t indent, opening, flags;
    if (!read_options(ctx, &layout, argv) || JS_ToUint32(ctx, &indent, argv[4]) < 0 ||
        JS_ToUint32(ctx, &opening, argv[5]) < 0 || JS_ToUint32(ctx, &flags, argv[6]) < 0)
        return JS_EXCEPTION;
    layout.indent = indent;
    layout.opening = opening;
    layout.shallow = flags & SHALLOW;
    layout.list = flags & LIST;
    layout.numeric = flags & NUMERIC;

    struct ph_text text = {0};
    struct ph_entries entries = {0};
    bool read = read_entries(ctx, &entries, argv[0]);
    if (read)
        ph_text_lay_out(&text, &entries, &layout);
    ph_entries_free(&entries);
    return read ? finish(ctx, &text) : JS_EXCEPTION;
}

static JSValue plain(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct ph_layout layout = {0};
    double depth;
    if (!read_options(ctx, &layout, argv) || JS_ToFloat64(ctx, &depth, argv[4]) < 0)
        return JS_EXCEPTION;
    struct ph_text text = {0};
    if (ph_text_plain(ctx, &text, argv[0], depth, argv[5], &layout))
        return finish(ctx, &text);
    free(text.bytes);
    return JS_HasException(ctx) ? JS_EXCEPTION : JS_UNDEFINED;
}

static JSValue format(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    uint32_t count;
    struct ph_text text = {0};
    if (JS_ToUint32(ctx, &count, argv[1]) == 0 &&
        ph_text_format(ctx, &text, argv[0], count, JS_ToBool(ctx, argv[2]), argv[3], argv[4]))
        return finish(ctx, &text);
    free(text.bytes);
    return JS_EXCEPTION;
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
    JS_CFUNC_MAGIC_DEF("quote", 1, of_string, QUOTE),
    JS_CFUNC_MAGIC_DEF("key", 1, of_string, KEY),
    JS_CFUNC_MAGIC_DEF("width", 1, of_string, WIDTH),
    JS_CFUNC_DEF("layOut", 7, lay_out),
    JS_CFUNC_DEF("plain", 6, plain),
    JS_CFUNC_DEF("format", 5, format),
    JS_CFUNC_DEF("wantsColor", 1, wants_color),
    JS_PROP_INT32_DEF("SHALLOW", SHALLOW, 0),
    JS_PROP_INT32_DEF("LIST", LIST, 0),
    JS_PROP_INT32_DEF("NUMERIC", NUMERIC, 0),
};

PH_JS_NATIVE(print)
{
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
