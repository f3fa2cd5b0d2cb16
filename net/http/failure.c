/* libcurl's results as the errors that docs/fetch.md lists. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "net/http/transfer.h"

static int errno_for(CURL *easy, CURLcode result)
{
    long system = 0;
    ph_curl.easy_getinfo(easy, CURLINFO_OS_ERRNO, &system);
    switch (result) {
    case CURLE_OUT_OF_MEMORY:
        return -ENOMEM;
    case CURLE_URL_MALFORMAT:
        return -EINVAL;
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_RESOLVE_PROXY:
        return -ENXIO;
    case CURLE_COULDNT_CONNECT:
        return system ? -(int)system : -ECONNREFUSED;
    case CURLE_OPERATION_TIMEDOUT:
        return -ETIMEDOUT;
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_HTTP2_STREAM:
    case CURLE_SEND_FAIL_REWIND:
        return -ECONNRESET;
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
        return -ECONNABORTED;
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
        return -EKEYREJECTED;
    case CURLE_SSL_CONNECT_ERROR:
        return -EPROTO;
    case CURLE_UNSUPPORTED_PROTOCOL: /* an answer with no status line */
    case CURLE_WEIRD_SERVER_REPLY:
    case CURLE_HTTP2:
        return -EBADMSG;
    default:
        return -EIO;
    }
}

/*
 * libcurl refuses a line over CURL_MAX_HTTP_HEADER before we see it. Older versions call that a
 * lack of memory, so all that tells the two apart is that it comes in the middle of the headers.
 */
static bool has_long_header(const struct ph_http_transfer *transfer, CURLcode result)
{
    enum { TOO_LARGE = 100 }; /* CURLE_TOO_LARGE, which their curl.h lacks */
    return (result == CURLE_OUT_OF_MEMORY || (int)result == TOO_LARGE) &&
           transfer->handle->head.status && !transfer->answered;
}

int ph_http_failure_of(const struct ph_http_transfer *transfer, CURLcode result,
                       char reason[PH_HTTP_REASON_SIZE])
{
    const struct ph_http_handle *handle = transfer->handle;
    const char *problem = transfer->client->trust.problem;
    long tunnel = 0;
    ph_curl.easy_getinfo(handle->easy, CURLINFO_HTTP_CONNECTCODE, &tunnel);
    if (tunnel >= 300) {
        snprintf(reason, PH_HTTP_REASON_SIZE, "the proxy %s (HTTP status %ld)",
                 tunnel == 407 ? "requires authentication" : "refused the connection", tunnel);
        return tunnel == 407 ? -EACCES : -ECONNREFUSED;
    }
    if (has_long_header(transfer, result)) {
        snprintf(reason, PH_HTTP_REASON_SIZE, "a header of the response is over %d KiB",
                 CURL_MAX_HTTP_HEADER >> 10);
        return -EMSGSIZE;
    }
    int error = errno_for(handle->easy, result);
    const char *message = *handle->message ? handle->message : ph_curl.easy_strerror(result);
    if (result == CURLE_SSL_CACERT_BADFILE)
        message = "no trusted certificates could be loaded";
    const char *note = result == CURLE_COULDNT_CONNECT ? strerror(-error)
                       : error == -EKEYREJECTED        ? problem
                                                       : "";
    snprintf(reason, PH_HTTP_REASON_SIZE, *note ? "%s (%s)" : "%s", message, note);
    return error;
}
