/* libcurl's callbacks. They note how far a transfer has come, and report to its sink. */
#include <errno.h>
#include <string.h>
#include <strings.h>

#include "net/http/transfer.h"

enum { MAX_SKIPPED = 64 << 10 }; /* of a redirect's body, to keep its connection */

static int on_lookup(void *resolver, void *reserved, void *data)
{
    (void)resolver, (void)reserved;
    struct ph_http_transfer *transfer = ((struct ph_http_handle *)data)->transfer;
    ph_http_set_looking_up(transfer, true);
    ph_http_stop_sharing(transfer);
    return 0;
}

static int on_socket(void *data, curl_socket_t fd, curlsocktype purpose)
{
    (void)purpose;
    struct ph_http_transfer *transfer = ((struct ph_http_handle *)data)->transfer;
    ph_http_set_looking_up(transfer, false);
    ph_http_stop_sharing(transfer);
    transfer->connects = true;
    ph_http_client_adopt_socket(transfer->client, fd);
    return transfer->sink ? CURL_SOCKOPT_OK : CURL_SOCKOPT_ERROR;
}

/* If the connection is not HTTP/2, libcurl 8 leaves those who hoped to share it asleep. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the type is libcurl's */
static int on_connected(void *data, char *peer, char *own, int peer_port, int own_port)
{
    (void)peer, (void)own, (void)peer_port, (void)own_port;
    struct ph_http_transfer *transfer = ((struct ph_http_handle *)data)->transfer;
    struct ph_link *sharing = &transfer->client->sharing;
    ph_http_stop_sharing(transfer);
    if (!transfer->connects || !transfer->sink)
        return CURL_PREREQFUNC_OK;
    for (struct ph_link *link = sharing->next, *next; link != sharing; link = next) {
        next = link->next;
        if (ph_http_routes_meet(&transfer->route,
                                &PH_CONTAINER(link, struct ph_http_transfer, sharing)->route)) {
            ph_unlink(link);
            ph_list_append(&transfer->client->roused, link);
        }
    }
    return CURL_PREREQFUNC_OK;
}

static size_t refuse(struct ph_http_transfer *transfer, int error, const char *reason)
{
    transfer->error = error;
    transfer->reason = reason;
    return CURL_WRITEFUNC_ERROR;
}

/* Servers put charsets and other strays here. fetch passes such a body on; libcurl would fail. */
static bool is_decodable(const char *codings)
{
    static const char *const known[] = {"gzip", "x-gzip", "deflate", "br", "zstd", "identity"};
    for (size_t size; *(codings += strspn(codings, ", \t")); codings += size) {
        size = strcspn(codings, ", \t");
        size_t i = 0;
        while (i < PH_COUNT(known) && (strncasecmp(codings, known[i], size) != 0 || known[i][size]))
            i++;
        if (i == PH_COUNT(known))
            return false;
    }
    return true;
}

/* libcurl 8 has chosen its decoder before it shows the header, so there a GET is sent again. */
static bool settle_decoding(struct ph_http_transfer *transfer)
{
    const char *codings = ph_http_head_find(&transfer->handle->head, "content-encoding");
    if (!codings || is_decodable(codings) != transfer->verbatim)
        return true;
    if (transfer->verbatim) {
        refuse(transfer, -EILSEQ, "the response's encoding changed");
        return false;
    }
    transfer->verbatim = true;
    transfer->again = ph_curl.version_info(CURLVERSION_NOW)->version_num >= 0x080000 &&
                      strcmp(transfer->route.method, "GET") == 0;
    SET(transfer->handle, HTTP_CONTENT_DECODING, 0L);
    return !transfer->again;
}

static void report_response(struct ph_http_transfer *transfer)
{
    struct ph_http_handle *handle = transfer->handle;
    const struct ph_http_head *head = &handle->head;
    const struct ph_http_response response = {
        .status = head->status,
        .status_text = head->text.bytes,
        .url = ph_http_route_url(&transfer->route),
        .redirected = transfer->route.hops > 0,
        .headers = head->headers,
        .header_count = head->count,
        .certificate_expiry = transfer->route.request->want_certificate
                                  ? ph_curl_certificate_expiry(handle->easy)
                                  : 0,
    };
    transfer->sink->on_response(transfer->data, &response);
}

static size_t on_header(char *line, size_t one, size_t size, void *data)
{
    (void)one;
    struct ph_http_handle *handle = data;
    struct ph_http_transfer *transfer = handle->transfer;
    ph_http_set_looking_up(transfer, false); /* one for a SOCKS proxy comes after the socket */
    if (!transfer->sink)
        return CURL_WRITEFUNC_ERROR;
    if (transfer->answered) /* a trailer */
        return size;
    int state = ph_http_head_add(&handle->head, line, size);
    if (state == -EMSGSIZE)
        return refuse(transfer, state, "the response's headers are over 128 KiB");
    if (state < 0)
        return refuse(transfer, state, state == -EBADMSG ? "the response is not valid HTTP" : NULL);
    if (!state)
        return size;

    transfer->answered = true;
    enum ph_http_redirect policy = transfer->route.request->redirect;
    if (ph_http_is_redirect(handle->head.status)) {
        if (policy == PH_HTTP_REFUSE)
            return refuse(transfer, -EREMCHG, "unexpected redirect");
        transfer->redirected =
            policy == PH_HTTP_FOLLOW && ph_http_head_find(&handle->head, "location");
    }
    if (transfer->redirected)
        return size;
    if (!settle_decoding(transfer))
        return CURL_WRITEFUNC_ERROR;
    report_response(transfer);
    return size;
}

static size_t on_body(char *bytes, size_t one, size_t size, void *data)
{
    (void)one;
    struct ph_http_transfer *transfer = ((struct ph_http_handle *)data)->transfer;
    if (transfer->redirected)
        return (transfer->skipped += size) > MAX_SKIPPED ? CURL_WRITEFUNC_ERROR : size;
    /* Pausing in mid-flush would make libcurl copy all that it holds, again and again. */
    if (transfer->paused && !transfer->flushing) {
        ph_http_set_stalled(transfer, true);
        ph_timer_stop(transfer->client->loop, &transfer->silence);
        return CURL_WRITEFUNC_PAUSE;
    }
    ph_http_expect_more(transfer);
    transfer->sink->on_data(transfer->data, bytes, size);
    return size;
}

static size_t on_send(char *buffer, size_t one, size_t room, void *data)
{
    (void)one;
    struct ph_http_transfer *transfer = ((struct ph_http_handle *)data)->transfer;
    size_t left = transfer->unsent.size - transfer->sent, count = left < room ? left : room;
    if (!count) {
        transfer->starved = !transfer->body_ended;
        return transfer->starved ? CURL_READFUNC_PAUSE : 0;
    }
    ph_http_expect_more(transfer);
    memcpy(buffer, transfer->unsent.bytes + transfer->sent, count);
    transfer->sent += count;
    if (count == left) {
        transfer->sent = 0;
        ph_buffer_truncate(&transfer->unsent, 0);
        transfer->sink->on_drain(transfer->data);
    }
    return count;
}

void ph_http_handle_listen(struct ph_http_handle *handle)
{
    SET(handle, RESOLVER_START_FUNCTION, on_lookup);
    SET(handle, RESOLVER_START_DATA, handle);
    SET(handle, SOCKOPTFUNCTION, on_socket);
    SET(handle, SOCKOPTDATA, handle);
    SET(handle, PREREQFUNCTION, on_connected);
    SET(handle, PREREQDATA, handle);
    SET(handle, HEADERFUNCTION, on_header);
    SET(handle, HEADERDATA, handle);
    SET(handle, WRITEFUNCTION, on_body);
    SET(handle, WRITEDATA, handle);
    SET(handle, READFUNCTION, on_send);
    SET(handle, READDATA, handle);
}
