/* Looks for a text in a body as it arrives, in UTF-8 and in the charset that the page declares. */
#ifndef PH_DAEMON_KINDS_HTTP_SEARCH_H
#define PH_DAEMON_KINDS_HTTP_SEARCH_H

#include <iconv.h>

#include "base/buffer.h"
#include "phased.h"

/* Zeroed, it needs no freeing. */
struct ph_http_search {
    const char *wanted;
    const char *charset;     /* iconv's name for it; "" for UTF-8; NULL until one is declared */
    bool settled;            /* no declaration can come any more */
    iconv_t converter;       /* or NULL */
    struct ph_buffer unread; /* the body's start until it is settled, then half a character */
    struct ph_buffer raw, converted; /* the end of each so far, where a match may have begun */
};

void ph_http_search_start(struct ph_http_search *search, const char *wanted,
                          const struct ph_http_response *response);

/* Returns whether the text has now been found. */
bool ph_http_search_add(struct ph_http_search *search, const char *bytes, size_t size);

/* Leaves it zeroed. */
void ph_http_search_free(struct ph_http_search *search);

#endif
