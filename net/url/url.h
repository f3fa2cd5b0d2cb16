/*
 * URLs by the WHATWG standard. A function with an `out` adds to it, and sets its `failed` if memory
 * runs out. One that can refuse its text returns 0, -EINVAL, -E2BIG for a text past the limit, or
 * -ELIBACC for an international name without libidn2.
 */
#ifndef PH_NET_URL_URL_H
#define PH_NET_URL_URL_H

#include <stdint.h>
#include <string.h>

#include "base/buffer.h"

/* A piece of a string, in UTF-8. It may hold NULs and lone surrogates. */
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

static inline struct ph_span ph_span_text(const char *text)
{
    return (struct ph_span){text, strlen(text)};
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

void ph_url_escape(struct ph_buffer *out, struct ph_span text, enum ph_escape_set set);

/* Turns each "%" with two hex digits back into its byte. `out` may be the text. Returns the size.
 */
size_t ph_url_unescape(char *out, struct ph_span text);

/* ---- idna.c ---- */

/* `domain` has its ASCII in lower case, and a NUL after it. */
int ph_url_to_ascii(struct ph_buffer *out, char *domain);
int ph_url_to_unicode(struct ph_buffer *out, const char *domain);

/* ---- host.c ---- */

/* The standard form of a host that is not empty. */
int ph_url_host(struct ph_buffer *out, struct ph_span text, bool special);

/* ---- parse.c ---- */

enum ph_url_part {
    PH_URL_SCHEME,
    PH_URL_USERNAME,
    PH_URL_PASSWORD,
    PH_URL_HOST,
    PH_URL_PORT, /* empty for the scheme's default */
    PH_URL_PATH,
    PH_URL_QUERY,
    PH_URL_FRAGMENT,
    PH_URL_PART_COUNT,
};

/* Of an authority and a path together. A file's path and an opaque one have no limit. */
enum { PH_URL_MAX_HEAD = 2 << 20 };

struct ph_url {
    /* A host, query or fragment that is not there has no `at`. */
    struct ph_span parts[PH_URL_PART_COUNT];
    bool opaque;  /* the path is plain text, as in mailto: and data: */
    char *memory; /* of the parts, for free() */
};

/* `base` may be NULL. It may also return -ENOMEM. After an error, `url` is zeroed. */
int ph_url_parse(struct ph_url *url, struct ph_span text, const struct ph_url *base);

void ph_url_serialize(struct ph_buffer *out, const struct ph_url *url);

/* The standard form of a lone host, port, path or query in a URL of this scheme. */
int ph_url_normalize(struct ph_buffer *out, struct ph_span scheme, enum ph_url_part part,
                     struct ph_span text);

/* Empty for file, and NULL for a scheme that is not special. */
const char *ph_url_default_port(struct ph_span scheme);

#endif
