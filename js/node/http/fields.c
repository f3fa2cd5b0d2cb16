/* native:http_fields, as native.d.ts describes it. */
#include <ctype.h>

#include "base/buffer.h"
#include "base/utf8.h"
#include "js/host/host.h"
#include "js/node/http/syntax.h"

/* A string, as UTF-8. */
struct text {
    const char *bytes;
    size_t size;
};

static bool open_text(JSContext *ctx, struct text *text, JSValueConst value)
{
    text->bytes = JS_ToCStringLen(ctx, &text->size, value);
    return text->bytes != NULL;
}

static bool is_named(struct text name, const char *expected)
{
    return ph_is_named(name.bytes, name.size, expected);
}

/* Whether the name is in a list in which a space follows each. */
static bool is_among(struct text name, const char *list)
{
    for (const char *space; (space = strchr(list, ' ')); list = space + 1)
        if ((size_t)(space - list) == name.size && !memcmp(list, name.bytes, name.size))
            return true;
    return false;
}

/* Each character must fit in a byte, and none may end the line. */
static bool is_value(struct text value, bool relaxed)
{
    for (size_t i = 0; i < value.size; i++) {
        uint8_t byte = (uint8_t)value.bytes[i];
        bool is_control = (byte < ' ' && byte != '\t') || byte == 0x7f;
        if (byte > 0xc3 || (is_control && (!relaxed || !byte || byte == '\r' || byte == '\n')))
            return false;
    }
    return true;
}

/* Puts the name at the start of `lower`. Returns false if it threw. */
static bool to_lower(JSContext *ctx, struct ph_buffer *lower, struct text name)
{
    char *key = ph_buffer_reserve(lower, name.size + 1);
    if (!key)
        JS_ThrowOutOfMemory(ctx);
    for (size_t at = 0; key && at <= name.size; at++)
        key[at] = (char)tolower((unsigned char)name.bytes[at]);
    return key != NULL;
}

static JSValue check_name(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct text name;
    if (!JS_IsString(argv[0]))
        return JS_FALSE;
    if (!open_text(ctx, &name, argv[0]))
        return JS_EXCEPTION;
    bool good = ph_is_token(name.bytes, name.size);
    JS_FreeCString(ctx, name.bytes);
    return JS_NewBool(ctx, good);
}

static JSValue key_of(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct text name;
    if (!JS_IsString(argv[0]))
        return JS_UNDEFINED;
    if (!open_text(ctx, &name, argv[0]))
        return JS_EXCEPTION;
    struct ph_buffer lower = {0};
    JSValue key = !ph_is_token(name.bytes, name.size) ? JS_UNDEFINED
                  : to_lower(ctx, &lower, name)       ? JS_NewStringLen(ctx, lower.bytes, name.size)
                                                      : JS_EXCEPTION;
    ph_buffer_free(&lower);
    JS_FreeCString(ctx, name.bytes);
    return key;
}

static JSValue check_value(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct text value;
    if (!open_text(ctx, &value, argv[0]))
        return JS_EXCEPTION;
    bool good = is_value(value, JS_ToBool(ctx, argv[1]) > 0);
    JS_FreeCString(ctx, value.bytes);
    return JS_NewBool(ctx, good);
}

/* ---- Fields that came in ---- */

/* Of these, a message can have only one. */
static const char SINGLE[] = "age authorization content-length content-type etag expires from host "
                             "if-modified-since if-unmodified-since last-modified location "
                             "max-forwards proxy-authorization referer retry-after server "
                             "user-agent ";

/* What a field is when it comes again. Takes over `known`. */
static JSValue merge(JSContext *ctx, struct text name, JSValue known, JSValueConst value,
                     bool joins)
{
    if (!joins && is_among(name, SINGLE))
        return known;
    struct text first = {0}, second = {0};
    struct ph_buffer both = {0};
    JSValue merged = JS_EXCEPTION;
    if (open_text(ctx, &first, known) && open_text(ctx, &second, value)) {
        ph_buffer_add(&both, first.bytes, first.size);
        ph_buffer_text(&both, is_named(name, "cookie") ? "; " : ", ");
        ph_buffer_add(&both, second.bytes, second.size);
        merged =
            both.failed ? JS_ThrowOutOfMemory(ctx) : JS_NewStringLen(ctx, both.bytes, both.size);
    }
    ph_buffer_free(&both);
    JS_FreeCString(ctx, first.bytes);
    JS_FreeCString(ctx, second.bytes);
    JS_FreeValue(ctx, known);
    return merged;
}

/* Takes over `known`. */
static JSValue append(JSContext *ctx, JSValue known, JSValueConst value)
{
    int64_t length;
    if (!JS_IsArray(known)) {
        JS_FreeValue(ctx, known);
        known = JS_NewArray(ctx);
    }
    if (!JS_IsException(known) && JS_GetLength(ctx, known, &length) == 0 &&
        JS_SetPropertyInt64(ctx, known, length, JS_DupValue(ctx, value)) >= 0)
        return known;
    JS_FreeValue(ctx, known);
    return JS_EXCEPTION;
}

/* `name` is in lower case. Returns -1 if it threw. */
static int collect_field(JSContext *ctx, JSValueConst into, struct text name, JSValueConst value,
                         bool joins)
{
    JSAtom key = JS_NewAtomLen(ctx, name.bytes, name.size);
    JSValue known = key == JS_ATOM_NULL ? JS_EXCEPTION : JS_GetProperty(ctx, into, key);
    if (JS_IsException(known)) {
    } else if (is_named(name, "set-cookie")) {
        known = append(ctx, known, value);
    } else if (JS_IsString(known)) {
        known = merge(ctx, name, known, value, joins);
    } else {
        JS_FreeValue(ctx, known);
        known = JS_DupValue(ctx, value);
    }
    int status = JS_IsException(known) ? -1 : JS_SetProperty(ctx, into, key, known);
    JS_FreeAtom(ctx, key);
    return status;
}

/* Gets a name and its value from a list in which they take turns. The caller frees both. */
static bool open_field(JSContext *ctx, JSValueConst list, int64_t index, struct text *name,
                       JSValue *value)
{
    JSValue string = JS_GetPropertyInt64(ctx, list, index);
    *name = (struct text){0};
    bool opened = !JS_IsException(string) && open_text(ctx, name, string);
    JS_FreeValue(ctx, string);
    *value = opened ? JS_GetPropertyInt64(ctx, list, index + 1) : JS_EXCEPTION;
    return !JS_IsException(*value);
}

static JSValue collect(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    int64_t length = 0;
    bool good = JS_GetLength(ctx, argv[1], &length) == 0;
    bool joins = JS_ToBool(ctx, argv[2]) > 0;
    struct ph_buffer lower = {0};
    for (int64_t i = 0; good && i < length; i += 2) {
        struct text name;
        JSValue value;
        good =
            open_field(ctx, argv[1], i, &name, &value) && to_lower(ctx, &lower, name) &&
            collect_field(ctx, argv[0], (struct text){lower.bytes, name.size}, value, joins) >= 0;
        JS_FreeCString(ctx, name.bytes);
        JS_FreeValue(ctx, value);
    }
    ph_buffer_free(&lower);
    return good ? JS_DupValue(ctx, argv[0]) : JS_EXCEPTION;
}

/* ---- Fields that go out ---- */

enum seen {
    CONNECTION = 1 << 0,
    CLOSE = 1 << 1,
    PERSIST = 1 << 2,
    CODING = 1 << 3,
    CHUNKED = 1 << 4,
    LENGTH = 1 << 5,
    DATE = 1 << 6,
    EXPECT = 1 << 7,
    TRAILER = 1 << 8,
    KEEP_ALIVE = 1 << 9,
    FILE_NAME = 1 << 10,
    INVALID = 1 << 11,
};

struct head {
    struct ph_buffer lines;
    unsigned seen;
    bool relaxed;
    double length;
};

static bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_';
}

static bool has_word(struct text value, const char *word)
{
    size_t size = strlen(word);
    for (const char *at = value.bytes; (at = strcasestr(at, word)); at += size)
        if ((at == value.bytes || !is_word_byte(at[-1])) && !is_word_byte(at[size]))
            return true;
    return false;
}

static unsigned meaning_of(struct text name, struct text value)
{
    if (is_named(name, "connection"))
        return CONNECTION | (has_word(value, "close") ? CLOSE : PERSIST);
    if (is_named(name, "transfer-encoding"))
        return CODING | (has_word(value, "chunked") ? CHUNKED : 0);
    if (is_named(name, "content-disposition"))
        return ph_ascii_span((const uint8_t *)value.bytes, value.size) < value.size ? FILE_NAME : 0;
    return is_named(name, "content-length") ? LENGTH
           : is_named(name, "date")         ? DATE
           : is_named(name, "expect")       ? EXPECT
           : is_named(name, "trailer")      ? TRAILER
           : is_named(name, "keep-alive")   ? KEEP_ALIVE
                                            : 0;
}

/* Adds `before` and the value. Returns false if it threw. */
static bool add_value(JSContext *ctx, struct head *head, struct text name, JSValueConst value,
                      const char *before)
{
    struct text text;
    if (JS_IsException(value) || !open_text(ctx, &text, value))
        return false;
    unsigned meaning = meaning_of(name, text);
    head->seen |= JS_IsUndefined(value) || !is_value(text, head->relaxed) ? INVALID : meaning;
    ph_buffer_text(&head->lines, before);
    ph_buffer_add(&head->lines, text.bytes, text.size);
    JS_FreeCString(ctx, text.bytes);
    return meaning != LENGTH || JS_ToFloat64(ctx, &head->length, value) == 0;
}

/* A list of values makes a line of each, but cookies share one. */
static bool add_field(JSContext *ctx, struct head *head, struct text name, JSValueConst value)
{
    int64_t count = 1;
    bool is_list = JS_IsArray(value), shares = is_list && is_named(name, "cookie");
    bool good = !is_list || JS_GetLength(ctx, value, &count) == 0;
    if (!ph_is_token(name.bytes, name.size))
        head->seen |= INVALID;
    for (int64_t i = 0; good && i < count && !(head->seen & INVALID); i++) {
        bool begins = i == 0 || !shares;
        if (begins)
            ph_buffer_add(&head->lines, name.bytes, name.size);
        JSValue each = is_list ? JS_GetPropertyInt64(ctx, value, i) : JS_DupValue(ctx, value);
        good = add_value(ctx, head, name, each, begins ? ": " : "; ");
        JS_FreeValue(ctx, each);
        if (!shares || i == count - 1)
            ph_buffer_add(&head->lines, "\r\n", 2);
    }
    return good;
}

static JSValue render(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct head head = {.relaxed = JS_ToBool(ctx, argv[1]) > 0};
    int64_t length = 0, index = 0;
    bool good = JS_GetLength(ctx, argv[0], &length) == 0;
    ph_buffer_reserve(&head.lines, 512);
    for (; good && index < length && !(head.seen & INVALID); index += 2) {
        struct text name;
        JSValue value;
        good = open_field(ctx, argv[0], index, &name, &value) && add_field(ctx, &head, name, value);
        JS_FreeCString(ctx, name.bytes);
        JS_FreeValue(ctx, value);
    }
    JSValue result = !good                   ? JS_EXCEPTION
                     : (head.seen & INVALID) ? JS_NewInt64(ctx, index - 2)
                     : head.lines.failed     ? JS_ThrowOutOfMemory(ctx)
                                         : JS_NewStringLen(ctx, head.lines.bytes, head.lines.size);
    ph_buffer_free(&head.lines);
    if (!JS_IsString(result))
        return result;
    JSValue parts[] = {result, JS_NewUint32(ctx, head.seen), JS_NewNumber(ctx, head.length)};
    return JS_NewArrayFrom(ctx, PH_COUNT(parts), parts);
}

#define CONSTANT(name) JS_PROP_INT32_DEF(#name, name, 0)

PH_JS_NATIVE(http_fields)
{
    static const JSCFunctionListEntry exports[] = {
        JS_CFUNC_DEF("isToken", 1, check_name),
        JS_CFUNC_DEF("keyOf", 1, key_of),
        JS_CFUNC_DEF("isValue", 2, check_value),
        JS_CFUNC_DEF("collect", 3, collect),
        JS_CFUNC_DEF("render", 2, render),
        CONSTANT(CONNECTION),
        CONSTANT(CLOSE),
        CONSTANT(PERSIST),
        CONSTANT(CODING),
        CONSTANT(CHUNKED),
        CONSTANT(LENGTH),
        CONSTANT(DATE),
        CONSTANT(EXPECT),
        CONSTANT(TRAILER),
        CONSTANT(KEEP_ALIVE),
        CONSTANT(FILE_NAME),
    };
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
