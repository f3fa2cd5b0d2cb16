/*
 * Undoes a body's Content-Encoding. libcurl would do so too, but it refuses gzip in several members
 * and codings that it does not know, and it cannot stop halfway through what it has read.
 */
#ifndef PH_NET_HTTP_DECODER_H
#define PH_NET_HTTP_DECODER_H

#include <sys/types.h>

#include "net/http/head.h"

#define PH_HTTP_CODINGS "deflate, gzip, br, zstd"

struct ph_http_decoder;

/*
 * Sets `decoder`, to NULL if the body is to be passed on as it is. Returns 0, -ENOMEM, or -EILSEQ
 * and its reason.
 */
int ph_http_decoder_open(struct ph_http_decoder **decoder, const struct ph_http_head *head,
                         const char **reason);
void ph_http_decoder_free(struct ph_http_decoder *decoder);

/* Copies the next of the body's bytes. */
void ph_http_decoder_feed(struct ph_http_decoder *decoder, const char *bytes, size_t size);

/*
 * Returns how many bytes it wrote, 0 if it needs more input, -EILSEQ, -ENOMEM, -EFBIG for a zstd
 * window past the limit, or -EOVERFLOW if one coding holds too much of another that decodes to
 * nothing.
 */
ssize_t ph_http_decoder_read(struct ph_http_decoder *decoder, char *out, size_t room);

#endif
