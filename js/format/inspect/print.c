/* native:print, as print.d.ts describes it. */
#include <stdlib.h>
#include <string.h>

#include "base/digits.h"
#include "js/format/inspect/text.h"

/* A little more than the engine's longest string. */
#define MAX_TEXT_SIZE ((size_t)1 << 31)

/* Frees the text. Returns it as a string if it is `whole`, and else the pending exception. */
static JSValue finish(JSContext *ctx, struct ph_buffer *text, bool whole)
{
    JSValue string = !whole ? JS_EXCEPTION
                     : text->failed
                         ? JS_ThrowOutOfMemory(ctx)
                         : JS_NewStringLen(ctx, text->size ? text->bytes : "", text->size);
    ph_buffer_free(text);
    return string;
}

static bool is_word(const char *name, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        char letter = (char)(name[i] | 0x20);
        if ((letter < 'a' || letter > 'z') && name[i] != '_' &&
            (!i || name[i] < '0' || name[i] > '9'))
            return false;
    }
    return size > 0;
}

enum quoting { ALWAYS, UNLESS_WORD, ESCAPES_ONLY };

static JSValue quote(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int quoting)
{
    (void)self, (void)argc;
    size_t size;
    const char *string = JS_ToCStringLen(ctx, &size, argv[0]);
    if (!string)
        return JS_EXCEPTION;
    struct ph_buffer text = {.max_size = MAX_TEXT_SIZE};
    bool bare = quoting == UNLESS_WORD && is_word(string, size);
    if (quoting == ESCAPES_ONLY)
        ph_text_escape(&text, string, size, '\'');
    else if (!bare)
        ph_text_quote(&text, string, size);
    JS_FreeCString(ctx, string);
    return bare ? JS_DupValue(ctx, argv[0]) : finish(ctx, &text, true);
}

static JSValue width(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    size_t size;
    const char *string = JS_ToCStringLen(ctx, &size, argv[0]);
    JSValue result = string ? JS_NewInt64(ctx, ph_text_width(string, size)) : JS_EXCEPTION;
    JS_FreeCString(ctx, string);
    return result;
}

static JSValue hex(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    uint64_t count;
    size_t size;
    const uint8_t *bytes =
        JS_ToIndex(ctx, &count, argv[1]) < 0 ? NULL : ph_js_bytes(ctx, argv[0], &size);
    struct ph_buffer text = {.max_size = MAX_TEXT_SIZE};
    for (size_t i = 0; bytes && i < size && i < count; i++) {
        char pair[] = " 00";
        ph_hex_write(pair + 1, bytes + i, 1);
        ph_buffer_text(&text, i ? pair : pair + 1);
    }
    return finish(ctx, &text, bytes != NULL);
}

static JSValue format(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    uint32_t count;
    struct ph_buffer text = {.max_size = MAX_TEXT_SIZE};
    bool whole =
        JS_ToUint32(ctx, &count, argv[1]) == 0 &&
        ph_text_format(ctx, &text, argv[0], count, JS_ToBool(ctx, argv[2]), argv[3], argv[4]);
    return finish(ctx, &text, whole);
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
    JS_CFUNC_MAGIC_DEF("quote", 1, quote, ALWAYS),
    JS_CFUNC_MAGIC_DEF("quoteKey", 1, quote, UNLESS_WORD),
    JS_CFUNC_MAGIC_DEF("escape", 1, quote, ESCAPES_ONLY),
    JS_CFUNC_DEF("hex", 2, hex),
    JS_CFUNC_DEF("format", 5, format),
    JS_CFUNC_DEF("wantsColor", 1, wants_color),
};

PH_JS_NATIVE(print)
{
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
