/* libcurl splits an authority, removes dot segments and converts international names. */
#include <dlfcn.h>
#include <locale.h>
#include <stdlib.h>

#include "js/webapi/url/url.h"
#include "net/http/curl.h"

/* The standard allows more than libcurl does, so the rest travels as this and two hex digits. */
#define MASK '~'
/* Stands for nothing. Before a host, it lets one be empty, and keeps libcurl from rewriting an
 * address. */
#define BLANK "~"

#define START "http://"

static char *put_masked(char *out, struct ph_span text, bool keeps_brackets)
{
    for (const char *at = text.at; at < ph_span_end(text); at++) {
        char c = *at;
        if (ph_is_letter(c) || ph_is_digit(c) || c == '/' || c == '.' || c == '-' || c == '_' ||
            c == ':' || (keeps_brackets && (c == '[' || c == ']')))
            *out++ = c;
        else
            out = ph_url_put_byte(out, MASK, (uint8_t)c);
    }
    return out;
}

/* Takes over `text`, which is NULL if its allocation threw. Returns true, or undefined if libcurl
 * refuses it. */
static JSValue parse(JSContext *ctx, char *text, CURLU **url)
{
    JSValue result = JS_EXCEPTION;
    *url = NULL;
    if (text && !ph_curl_open())
        JS_ThrowTypeError(ctx, "parsing this URL needs libcurl, which is missing");
    else if (text && !(*url = ph_curl.url()))
        JS_ThrowOutOfMemory(ctx);
    else if (text)
        result =
            ph_curl.url_set(*url, CURLUPART_URL, text, 0) == CURLUE_OK ? JS_TRUE : JS_UNDEFINED;
    js_free(ctx, text);
    return result;
}

static char *masked_url(JSContext *ctx, struct ph_span authority, struct ph_span path)
{
    char *text = js_malloc(ctx, sizeof(START BLANK) + 3 * (authority.size + path.size));
    if (!text)
        return NULL;
    char *out = stpcpy(text, START);
    const char *sign = memrchr(authority.at, '@', authority.size);
    if (sign) {
        out = stpcpy(put_masked(out, ph_span_between(authority.at, sign), false), "@");
        authority = ph_span_between(sign + 1, ph_span_end(authority));
    }
    bool address = authority.size && authority.at[0] == '[';
    out = put_masked(address ? out : stpcpy(out, BLANK), authority, address);
    *put_masked(out, path, false) = '\0';
    return text;
}

JSValue ph_url_split(JSContext *ctx, struct ph_span authority, struct ph_span path,
                     struct ph_url_pieces *pieces)
{
    static const CURLUPart parts[] = {
        [PH_URL_USERNAME] = CURLUPART_USER, [PH_URL_PASSWORD] = CURLUPART_PASSWORD,
        [PH_URL_HOST] = CURLUPART_HOST,     [PH_URL_PORT] = CURLUPART_PORT,
        [PH_URL_PATH] = CURLUPART_PATH,
    };
    if (authority.size + path.size > PH_URL_LONGEST_HEAD)
        return JS_NULL;
    CURLU *url;
    JSValue result = parse(ctx, masked_url(ctx, authority, path), &url);
    for (size_t i = PH_URL_USERNAME; i < PH_COUNT(parts) && JS_IsBool(result); i++) {
        if (ph_curl.url_get(url, parts[i], &pieces->owned[i], 0) == CURLUE_OUT_OF_MEMORY)
            result = JS_ThrowOutOfMemory(ctx);
        char *text = pieces->owned[i];
        if (text && i == PH_URL_HOST && text[0] != '[')
            text += strlen(BLANK);
        pieces->of[i] =
            text ? (struct ph_span){text, ph_url_put_unescaped(
                                              text, MASK, (struct ph_span){text, strlen(text)})}
                 : (struct ph_span){"", 0};
    }
    if (url)
        ph_curl.url_cleanup(url);
    return result;
}

void ph_url_pieces_free(struct ph_url_pieces *pieces)
{
    for (size_t i = 0; i < PH_COUNT(pieces->owned); i++)
        if (pieces->owned[i])
            ph_curl.free(pieces->owned[i]);
}

JSValue ph_url_to_ascii(JSContext *ctx, struct ph_span domain)
{
    char *text = js_mallocz(ctx, sizeof(START) + domain.size), *ascii = NULL;
    if (text)
        memcpy(stpcpy(text, START), domain.at, domain.size);
    CURLU *url;
    JSValue result = parse(ctx, text, &url);
    if (JS_IsBool(result)) {
        /* libcurl reads an international name in the locale's encoding. */
        locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
        locale_t before = uselocale(utf8);
        ph_curl.url_get(url, CURLUPART_HOST, &ascii, CURLU_PUNYCODE);
        uselocale(before);
        if (utf8)
            freelocale(utf8);
        result = ascii ? JS_NewString(ctx, ascii) : JS_UNDEFINED;
        ph_curl.free(ascii);
    }
    if (url)
        ph_curl.url_cleanup(url);
    return result;
}

/* libcurl before 8.3 has no way back, so this asks the library that it uses itself. */
JSValue ph_url_to_unicode(JSContext *ctx, const char *domain)
{
    void *library = dlopen("libidn2.so.0", RTLD_NOW);
    int (*decode)(const char *, char **, int) =
        library ? dlsym(library, "idn2_to_unicode_8z8z") : NULL;
    if (!decode)
        return JS_ThrowTypeError(ctx, "decoding a domain needs libidn2, which is missing");
    char *decoded = NULL;
    JSValue result = decode(domain, &decoded, 0) == 0 ? JS_NewString(ctx, decoded) : JS_UNDEFINED;
    free(decoded);
    return result;
}
