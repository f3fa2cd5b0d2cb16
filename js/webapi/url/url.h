/* The parts of native:url. A function that returns a value returns JS_EXCEPTION if it threw. */
#ifndef PH_JS_WEBAPI_URL_URL_H
#define PH_JS_WEBAPI_URL_URL_H

#include <string.h>

#include "base/escape.h"
#include "js/host/host.h"

/* A piece of a string, in the engine's UTF-8. It may hold NULs. */
struct ph_span {
    const char *at;
    size_t size;
};

static inline struct ph_span ph_span_between(const char *start, const char *end)
{
    return (struct ph_span){start, (size_t)(end - start)};
}

static inline const char *ph_span_end(struct ph_span span)
{
    return span.at + span.size;
}

/* Where the first `mark` is, or else the end. */
static inline const char *ph_span_find(struct ph_span span, char mark)
{
    const char *found = memchr(span.at, mark, span.size);
    return found ? found : ph_span_end(span);
}

static inline bool ph_span_is(struct ph_span span, const char *text)
{
    return span.size == strlen(text) && memcmp(span.at, text, span.size) == 0;
}

/* For JS_FreeCString(). Its `at` is NULL if it threw. */
static inline struct ph_span ph_span_of(JSContext *ctx, JSValueConst value)
{
    struct ph_span span = {0};
    span.at = JS_ToCStringLen(ctx, &span.size, value);
    return span;
}

/* These hold in any locale. */
static inline bool ph_is_letter(char c)
{
    return (uint8_t)((c | 0x20) - 'a') < 26;
}

static inline bool ph_is_digit(char c)
{
    return (uint8_t)(c - '0') < 10;
}

/* ---- percent.c ---- */

/* The standard's percent-encode sets. */
enum ph_escape_set {
    PH_ESCAPE_CONTROL,
    PH_ESCAPE_FRAGMENT,
    PH_ESCAPE_QUERY,
    PH_ESCAPE_SPECIAL_QUERY,
    PH_ESCAPE_PATH,
    PH_ESCAPE_FILE_NAME,
    PH_ESCAPE_USERINFO,
    PH_ESCAPE_FORM, /* also writes a space as "+" */
    PH_ESCAPE_COUNT,
};

/* Writes `sign` and the byte's two hex digits. Returns the end. */
char *ph_url_put_byte(char *out, char sign, uint8_t byte);

/* Turns each `sign` with two hex digits back into its byte. `out` may be the text. Returns the
 * size. */
size_t ph_url_put_unescaped(char *out, char sign, struct ph_span text);

JSValue ph_url_escape(JSContext *ctx, struct ph_span text, enum ph_escape_set set);

/* With U+FFFD for what is not UTF-8. */
JSValue ph_url_decode(JSContext *ctx, struct ph_span text, bool plus_is_space);

/* ---- record.c ---- */

/* The last is a boolean. The rest are strings, or null for a host, query or fragment that is not
 * there. */
enum ph_url_field {
    PH_URL_SCHEME,
    PH_URL_USERNAME,
    PH_URL_PASSWORD,
    PH_URL_HOST,
    PH_URL_PORT,
    PH_URL_PATH,
    PH_URL_QUERY,
    PH_URL_FRAGMENT,
    PH_URL_OPAQUE,
    PH_URL_FIELD_COUNT,
};

/* Returns -1 if it threw. */
int ph_url_record_class(JSContext *ctx);
JSValue ph_url_record_new(JSContext *ctx, JSValueConst fields[PH_URL_FIELD_COUNT]);

/* NULL for any other value. */
const JSValue *ph_url_record_fields(JSValueConst record);

/* ---- libcurl.c ---- */

/* With its base's path, and before it is percent-encoded. libcurl takes 8 MB, and masks triple it.
 */
enum { PH_URL_LONGEST_HEAD = 2 << 20 };

/* From the username to the path. Each is as it was given, but the path has no dot segments. Zeroed,
 * it needs no freeing. */
struct ph_url_pieces {
    struct ph_span of[PH_URL_PATH + 1];
    char *owned[PH_URL_PATH + 1];
};

/* `path` begins with a slash, or is empty. Returns true, undefined if libcurl refuses it, or null
 * if it is too long. */
JSValue ph_url_split(JSContext *ctx, struct ph_span authority, struct ph_span path,
                     struct ph_url_pieces *pieces);
void ph_url_pieces_free(struct ph_url_pieces *pieces);

/* An international name in ASCII, or undefined if it is invalid. */
JSValue ph_url_to_ascii(JSContext *ctx, struct ph_span domain);
JSValue ph_url_to_unicode(JSContext *ctx, const char *domain);

/* ---- host.c ---- */

/* The standard form of a host that is not empty, or undefined if it is invalid. */
JSValue ph_url_host(JSContext *ctx, struct ph_span text, bool special);

/* ---- parse.c: as native.d.ts describes them ---- */

enum ph_url_normal {
    PH_URL_NORMAL_HOST,
    PH_URL_NORMAL_PORT,
    PH_URL_NORMAL_PATH,
    PH_URL_NORMAL_QUERY
};

JSCFunction ph_url_parse, ph_url_default_port;
JSCFunctionMagic ph_url_normal;

#endif
