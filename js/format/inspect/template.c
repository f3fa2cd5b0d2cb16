/* The placeholders of util.format. */
#include <math.h>
#include <string.h>

#include "js/format/inspect/text.h"

struct filling {
    JSContext *ctx;
    struct ph_buffer *text;
    JSValueConst values, convert, options;
    bool bare;
    uint32_t used, count;
};

/* Whether the value's own text is what that placeholder, or none, asks for. */
static bool needs_no_conversion(const struct filling *filling, JSValueConst value, char letter)
{
    if (JS_IsString(value))
        return !letter || letter == 's';
    if (!filling->bare || JS_IsObject(value) || JS_IsSymbol(value))
        return false;
    return !letter || letter == 's' || (letter == 'd' && JS_IsNumber(value));
}

/* Adds a string as it is, or another primitive's literal. Returns false if it threw. */
static bool add_primitive(JSContext *ctx, struct ph_buffer *text, JSValueConst value)
{
    size_t size;
    const char *string = JS_ToCStringLen(ctx, &size, value);
    if (!string)
        return false;
    if (JS_TAG_IS_FLOAT64(JS_VALUE_GET_TAG(value)) && JS_VALUE_GET_FLOAT64(value) == 0 &&
        signbit(JS_VALUE_GET_FLOAT64(value)))
        ph_buffer_text(text, "-");
    ph_buffer_add(text, string, size);
    if (JS_IsBigInt(value))
        ph_buffer_text(text, "n");
    JS_FreeCString(ctx, string);
    return true;
}

static bool add_next(struct filling *filling, char letter)
{
    JSContext *ctx = filling->ctx;
    JSValue value = JS_GetPropertyUint32(ctx, filling->values, filling->used++);
    if (!JS_IsException(value) && !needs_no_conversion(filling, value, letter)) {
        JSValueConst arguments[] = {value, JS_NewInt32(ctx, letter), filling->options};
        JSValue converted = JS_Call(ctx, filling->convert, JS_UNDEFINED, 3, arguments);
        JS_FreeValue(ctx, value);
        value = converted;
    }
    bool added = !JS_IsException(value) && add_primitive(ctx, filling->text, value);
    JS_FreeValue(ctx, value);
    return added;
}

static bool add_template(struct filling *filling, JSValueConst template)
{
    size_t size;
    const char *start = JS_ToCStringLen(filling->ctx, &size, template);
    if (!start)
        return false;
    const char *kept = start, *end = start + size;
    bool added = true;
    filling->used = 1;
    for (const char *at = start; added && at < end && (at = memchr(at, '%', end - at)); at += 2) {
        bool takes = at[1] && strchr("sdifjoOc", at[1]) && filling->used < filling->count;
        if (!takes && at[1] != '%')
            continue;
        ph_buffer_add(filling->text, kept, (size_t)(at - kept) + !takes);
        added = !takes || add_next(filling, at[1]);
        kept = at + 2;
    }
    ph_buffer_add(filling->text, kept, (size_t)(end - kept));
    JS_FreeCString(filling->ctx, start);
    return added;
}

bool ph_text_format(JSContext *ctx, struct ph_buffer *text, JSValueConst values, uint32_t count,
                    bool bare, JSValueConst convert, JSValueConst options)
{
    struct filling filling = {ctx, text, values, convert, options, bare, 0, count};
    JSValue first = JS_GetPropertyUint32(ctx, values, 0);
    bool added = count < 2 || !JS_IsString(first) || add_template(&filling, first);
    JS_FreeValue(ctx, first);
    while (added && filling.used < count) {
        ph_buffer_text(text, filling.used ? " " : "");
        added = add_next(&filling, '\0');
    }
    return added;
}
