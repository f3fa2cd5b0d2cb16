/* native:url: libcurl's URL parser, and the percent-encoding around it. */
#include <ctype.h>
#include <dlfcn.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "js/host/host.h"
#include "net/http/curl.h"

/* ---- Percent-encoding ---- */

enum set { CONTROL, FRAGMENT, QUERY, SPECIAL_QUERY, PATH, FILE_NAME, USERINFO, FORM, SET_COUNT };

#define IN_QUERY " \"#<>"
#define IN_PATH IN_QUERY "?^`{}"
#define IN_USERINFO IN_PATH "/:;=@[\\]|"

/* Beyond the controls and all that is not ASCII. */
static const char *const escaped_in[SET_COUNT] = {
    [CONTROL] = "",           [FRAGMENT] = " \"<>`",
    [QUERY] = IN_QUERY,       [SPECIAL_QUERY] = IN_QUERY "'",
    [PATH] = IN_PATH,         [FILE_NAME] = IN_PATH "%[\\]|~",
    [USERINFO] = IN_USERINFO, [FORM] = IN_USERINFO "$%&+,!'()~",
};

static bool is_escaped(uint8_t byte, enum set set)
{
    bool alphanumeric = (uint8_t)((byte | 0x20) - 'a') < 26 || (uint8_t)(byte - '0') < 10;
    return !alphanumeric && (byte < ' ' || byte > '~' || strchr(escaped_in[set], byte));
}

static char *put_escaped(char *out, const uint8_t *text, size_t size, enum set set)
{
    for (size_t i = 0; i < size; i++) {
        if (text[i] == 0xED && text[i + 1] >= 0xA0) {
            /* A lone surrogate. */
            out = mempcpy(out, "%EF%BF%BD", 9);
            i += 2;
        } else if (text[i] == ' ' && set == FORM) {
            *out++ = '+';
        } else if (is_escaped(text[i], set)) {
            *out++ = '%';
            *out++ = "0123456789ABCDEF"[text[i] >> 4];
            *out++ = "0123456789ABCDEF"[text[i] & 15];
        } else {
            *out++ = (char)text[i];
        }
    }
    return out;
}

static JSValue escape(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    enum set set = (unsigned)JS_VALUE_GET_INT(argv[1]) % SET_COUNT;
    size_t size, plain = 0;
    const char *text = JS_ToCStringLen(ctx, &size, argv[0]);
    if (!text)
        return JS_EXCEPTION;
    while (plain < size && !is_escaped(text[plain], set))
        plain++;

    JSValue result = JS_EXCEPTION;
    char *out = plain < size ? js_malloc(ctx, 3 * size) : NULL;
    if (plain == size)
        result = JS_DupValue(ctx, argv[0]);
    else if (out)
        result =
            JS_NewStringLen(ctx, out, put_escaped(out, (const uint8_t *)text, size, set) - out);
    js_free(ctx, out);
    JS_FreeCString(ctx, text);
    return result;
}

static JSValue unescape(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    size_t size, count = 0;
    const char *text = JS_ToCStringLen(ctx, &size, argv[0]);
    char *out = text ? js_malloc(ctx, size + 1) : NULL;
    for (size_t i = 0; out && i < size; i++) {
        if (text[i] == '%' && isxdigit((uint8_t)text[i + 1]) && isxdigit((uint8_t)text[i + 2])) {
            out[count++] = (char)strtol((char[]){text[i + 1], text[i + 2], 0}, NULL, 16);
            i += 2;
        } else {
            out[count++] = text[i];
        }
    }
    JSValue result = out ? ph_js_new_bytes(ctx, out, count) : JS_EXCEPTION;
    js_free(ctx, out);
    JS_FreeCString(ctx, text);
    return result;
}

/* Drops the spaces and controls around the text, and the tabs and line breaks in it. */
static JSValue clean(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    size_t size, count = 0;
    const char *text = JS_ToCStringLen(ctx, &size, argv[0]);
    char *out = text ? js_malloc(ctx, size + 1) : NULL;
    for (size_t i = 0; out && i < size; i++)
        if ((uint8_t)text[i] > ' ' ||
            (count && text[i] != '\t' && text[i] != '\n' && text[i] != '\r'))
            out[count++] = text[i];
    while (count && (uint8_t)out[count - 1] <= ' ')
        count--;
    JSValue result = out ? JS_NewStringLen(ctx, out, count) : JS_EXCEPTION;
    js_free(ctx, out);
    JS_FreeCString(ctx, text);
    return result;
}

/* ---- libcurl ---- */

/* Parses each text against the one before it. Returns undefined if libcurl refuses one. */
static JSValue with_parsed(JSContext *ctx, int count, JSValueConst *texts,
                           JSValue (*read)(JSContext *ctx, CURLU *url))
{
    if (!ph_curl_open())
        return JS_ThrowTypeError(ctx, "parsing this URL needs libcurl, which is missing");
    CURLU *url = ph_curl.url();
    if (!url)
        return JS_ThrowOutOfMemory(ctx);
    JSValue result = JS_NULL;
    for (int i = 0; i < count && JS_IsNull(result); i++) {
        const char *text = JS_ToCString(ctx, texts[i]);
        if (!text)
            result = JS_EXCEPTION;
        else if (ph_curl.url_set(url, CURLUPART_URL, text, 0) != CURLUE_OK)
            result = JS_UNDEFINED;
        JS_FreeCString(ctx, text);
    }
    if (JS_IsNull(result))
        result = read(ctx, url);
    ph_curl.url_cleanup(url);
    return result;
}

static JSValue read_part(JSContext *ctx, CURLU *url, CURLUPart part, unsigned flags)
{
    char *text = NULL;
    CURLUcode code = ph_curl.url_get(url, part, &text, flags);
    JSValue result = code == CURLUE_OK ? JS_NewString(ctx, text) : JS_UNDEFINED;
    ph_curl.free(text);
    return result;
}

static JSValue read_parts(JSContext *ctx, CURLU *url)
{
    static const CURLUPart wanted[] = {CURLUPART_USER,    CURLUPART_PASSWORD, CURLUPART_HOST,
                                       CURLUPART_PORT,    CURLUPART_PATH,     CURLUPART_QUERY,
                                       CURLUPART_FRAGMENT};
    JSValue parts = JS_NewArray(ctx);
    for (uint32_t i = 0; i < PH_COUNT(wanted) && !JS_IsException(parts); i++) {
        JSValue part = read_part(ctx, url, wanted[i], 0);
        if (JS_IsException(part) ||
            JS_DefinePropertyValueUint32(ctx, parts, i, part, JS_PROP_C_W_E) < 0) {
            JS_FreeValue(ctx, parts);
            parts = JS_EXCEPTION;
        }
    }
    return parts;
}

static JSValue parse(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self;
    return with_parsed(ctx, argc, argv, read_parts);
}

static JSValue read_ascii_host(JSContext *ctx, CURLU *url)
{
    /* libcurl reads an international name in the locale's encoding. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t before = uselocale(utf8);
    JSValue host = read_part(ctx, url, CURLUPART_HOST, CURLU_PUNYCODE);
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    return host;
}

static JSValue ascii_host(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    return with_parsed(ctx, 1, argv, read_ascii_host);
}

/* libcurl before 8.3 has no way back, so this asks the library that it uses itself. */
static JSValue to_unicode(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    void *library = dlopen("libidn2.so.0", RTLD_NOW);
    int (*decode)(const char *, char **, int) =
        library ? dlsym(library, "idn2_to_unicode_8z8z") : NULL;
    if (!decode)
        return JS_ThrowTypeError(ctx, "decoding a domain needs libidn2, which is missing");
    const char *text = JS_ToCString(ctx, argv[0]);
    if (!text)
        return JS_EXCEPTION;
    char *domain = NULL;
    JSValue result = decode(text, &domain, 0) == 0 ? JS_NewString(ctx, domain) : JS_UNDEFINED;
    free(domain);
    JS_FreeCString(ctx, text);
    return result;
}

#define SET(name) JS_PROP_INT32_DEF(#name, name, 0)

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_DEF("escape", 2, escape),
    JS_CFUNC_DEF("unescape", 1, unescape),
    JS_CFUNC_DEF("clean", 1, clean),
    JS_CFUNC_DEF("parse", 1, parse),
    JS_CFUNC_DEF("asciiHost", 1, ascii_host),
    JS_CFUNC_DEF("toUnicode", 1, to_unicode),
    SET(CONTROL),
    SET(FRAGMENT),
    SET(QUERY),
    SET(SPECIAL_QUERY),
    SET(PATH),
    SET(FILE_NAME),
    SET(USERINFO),
    SET(FORM),
};

PH_JS_NATIVE(url)
{
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
