/* native:url: the steps that go byte by byte, and the way to libcurl's URL parser. */
#include <ctype.h>
#include <dlfcn.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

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

static bool is_letter(char c)
{
    return (uint8_t)((c | 0x20) - 'a') < 26;
}

static bool is_escaped(uint8_t byte, enum set set)
{
    bool alphanumeric = is_letter((char)byte) || (uint8_t)(byte - '0') < 10;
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

/* ---- Parts ---- */

/* Drops the spaces and controls around the text, and the tabs and line breaks in it. */
static char *put_cleaned(char *out, const char *text, const char *end)
{
    while (text < end && (uint8_t)*text <= ' ')
        text++;
    while (text < end && (uint8_t)end[-1] <= ' ')
        end--;
    for (; text < end; text++)
        if (*text != '\t' && *text != '\n' && *text != '\r')
            *out++ = *text;
    *out = '\0';
    return out;
}

/* Makes the scheme lower case, and returns the colon after it; or NULL if there is none. */
static char *find_scheme(char *text)
{
    char *at = text;
    while (is_letter(*at) || (at > text && *at && strchr("0123456789+-.", *at)))
        at++;
    if (at == text || *at != ':')
        return NULL;
    for (; text < at; text++)
        *text |= 0x20;
    return at;
}

static JSValue split(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    size_t size;
    const char *input = JS_ToCStringLen(ctx, &size, argv[0]);
    char *text = input ? js_malloc(ctx, size + 1) : NULL;
    JSValue parts = text ? JS_NewArray(ctx) : JS_EXCEPTION;
    if (!JS_IsException(parts)) {
        const char *end = put_cleaned(text, input, input + size);
        const char *colon = find_scheme(text);
        const char *hash = memchr(text, '#', end - text);
        const char *mark = memchr(text, '?', (hash ? hash : end) - text);
        const char *const bounds[][2] = {
            {colon ? text : NULL, colon},
            {colon ? colon + 1 : text, mark   ? mark
                                       : hash ? hash
                                              : end},
            {mark ? mark + 1 : NULL, hash ? hash : end},
            {hash ? hash + 1 : NULL, end},
        };
        for (uint32_t i = 0; i < PH_COUNT(bounds) && !JS_IsException(parts); i++) {
            const char *start = bounds[i][0];
            JSValue part = start ? JS_NewStringLen(ctx, start, bounds[i][1] - start) : JS_NULL;
            if (JS_IsException(part) ||
                JS_DefinePropertyValueUint32(ctx, parts, i, part, JS_PROP_C_W_E) < 0) {
                JS_FreeValue(ctx, parts);
                parts = JS_EXCEPTION;
            }
        }
    }
    js_free(ctx, text);
    JS_FreeCString(ctx, input);
    return parts;
}

/* 1 for a segment that means ".", 2 for "..", else 0. */
static int dots_in(const char *at, const char *end)
{
    int dots = 0;
    for (; at < end && dots < 2 && (*at == '.' || strncasecmp(at, "%2e", 3) == 0); dots++)
        at += *at == '.' ? 1 : 3;
    return at == end ? dots : 0;
}

/* Whether this is just a slash and a Windows drive letter. */
static bool is_drive(const char *path, const char *end)
{
    return end - path == 3 && is_letter(path[1]) && (path[2] == ':' || path[2] == '|');
}

static char *put_path(char *path, const char *at, const char *end, bool has_drives)
{
    char *out = path;
    while (at < end) {
        const char *next = memchr(at + 1, '/', end - at - 1);
        next = next ? next : end;
        int dots = dots_in(at + 1, next);
        if (!dots)
            out = put_escaped(out, (const uint8_t *)at, next - at, PATH);
        if (has_drives && is_drive(path, out))
            path[2] = ':';
        else if (dots == 2 && out > path)
            out = memrchr(path, '/', out - path);
        if (dots && next == end)
            *out++ = '/';
        at = next;
    }
    return out;
}

static JSValue normal_path(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    size_t size;
    const char *text = JS_ToCStringLen(ctx, &size, argv[0]);
    char *path = text ? js_malloc(ctx, 3 * size + 1) : NULL;
    JSValue result = JS_EXCEPTION;
    if (path)
        result = JS_NewStringLen(ctx, path,
                                 put_path(path, text, text + size, JS_ToBool(ctx, argv[1])) - path);
    js_free(ctx, path);
    JS_FreeCString(ctx, text);
    return result;
}

/* ---- Hosts ---- */

/* Returns a string for libcurl to free, or NULL. */
static char *host_of(const char *url)
{
    /* libcurl reads an international name in the locale's encoding. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t before = uselocale(utf8);
    CURLU *parsed = ph_curl.url();
    char *host = NULL;
    if (parsed && ph_curl.url_set(parsed, CURLUPART_URL, url, 0) == CURLUE_OK &&
        ph_curl.url_get(parsed, CURLUPART_HOST, &host, CURLU_PUNYCODE) != CURLUE_OK) {
        ph_curl.free(host);
        host = NULL;
    }
    ph_curl.url_cleanup(parsed);
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    return host;
}

static JSValue parse_host(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    if (!ph_curl_open())
        return JS_ThrowTypeError(ctx, "parsing this URL's host needs libcurl, which is missing");
    const char *text = JS_ToCString(ctx, argv[0]);
    if (!text)
        return JS_EXCEPTION;
    char *url;
    int size = asprintf(&url, "http://%s/", text);
    JS_FreeCString(ctx, text);
    if (size < 0)
        return JS_ThrowOutOfMemory(ctx);
    char *host = host_of(url);
    JSValue result = host ? JS_NewString(ctx, host) : JS_UNDEFINED;
    ph_curl.free(host);
    free(url);
    return result;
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
    JS_CFUNC_DEF("split", 1, split),
    JS_CFUNC_DEF("normalPath", 2, normal_path),
    JS_CFUNC_DEF("parseHost", 1, parse_host),
    JS_CFUNC_DEF("toUnicode", 1, to_unicode),
    SET(CONTROL),
    SET(FRAGMENT),
    SET(QUERY),
    SET(SPECIAL_QUERY),
    SET(FILE_NAME),
    SET(USERINFO),
    SET(FORM),
};

PH_JS_NATIVE(url)
{
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
