/* libcurl's callbacks. They note how far a transfer has come, and report to its sink. */
#include <errno.h>
#include <string.h>

#include "net/http/transfer.h"

enum { MAX_SKIPPED = 64 << 10 }; /* of a redirect's body, to keep its connection */

enum { DECODED_SIZE = 32 << 10 };

static size_t refuse(struct ph_http_transfer *transfer, int error, const char *reason)
{
    transfer->error = error;
    transfer->reason = reason;
    return CURL_WRITEFUNC_ERROR;
}

/* ---- Connecting ---- */

/* Only its log tells that an HTTP/2 server has refused a request unread. */
static int on_log(CURL *easy, curl_infotype type, char *text, size_t size, void *data)
{
    (void)easy;
    static const char *const signs[] = {"refused by server", "REFUSED_STREAM, retrying",
                                        "Downgrades to HTTP/1.1"};
    struct ph_http_handle *handle = data;
    for (size_t i = 0; type == CURLINFO_TEXT && i < PH_COUNT(signs); i++)
        handle->unread |= memmem(text, size, signs[i], strlen(signs[i])) != NULL;
    return 0;
}

static bool server_may_have_acted(const struct ph_http_handle *handle)
{
    long sent = 0;
    ph_curl.easy_getinfo(handle->easy, CURLINFO_REQUEST_SIZE, &sent);
    return sent && !handle->unread;
}

/*
 * When a reused connection closes unanswered, libcurl starts over, whatever the method. Each step
 * of connecting asks this first, and it returns false if the request must not go out again.
 */
static bool may_connect(struct ph_http_transfer *transfer)
{
    if (transfer->connected) {
        transfer->connected = false;
        /* libcurl 7 gives up at the sixth time in a handle's whole life. */
        transfer->handle->single_use = true;
        if (transfer->sink && transfer->route.sends_once && server_may_have_acted(transfer->handle))
            refuse(transfer, -ECONNABORTED,
                   "the connection closed with no response, and the request was not sent again");
        *transfer->handle->message = '\0';
    }
    return !transfer->error;
}

static int on_lookup(void *resolver, void *reserved, void *data)
{
    (void)resolver, (void)reserved;
    struct ph_http_transfer *transfer = ((struct ph_http_handle *)data)->transfer;
    if (!may_connect(transfer))
        return 1;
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
    return transfer->sink && may_connect(transfer) ? CURL_SOCKOPT_OK : CURL_SOCKOPT_ERROR;
}

/* If the connection is not HTTP/2, libcurl 8 leaves those who hoped to share it asleep. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the type is libcurl's */
static int on_connected(void *data, char *peer, char *own, int peer_port, int own_port)
{
    (void)peer, (void)own, (void)peer_port;
    struct ph_http_transfer *transfer = ((struct ph_http_handle *)data)->transfer;
    struct ph_link *sharing = &transfer->client->sharing;
    ph_http_stop_sharing(transfer);
    if (!may_connect(transfer))
        return CURL_PREREQFUNC_ABORT;
    transfer->connected = true;
    transfer->port = own_port;
    transfer->handle->unread = false;
    if (transfer->route.sends_once && ph_http_route_is_secure(&transfer->route))
        ph_http_set_logging(transfer->handle, ph_curl_is_http2(transfer->handle->easy));
    /* If libcurl starts over, it is not to try the other idle connections, which are as old. */
    SET(transfer->handle, FRESH_CONNECT, 1L);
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

/* ---- The response ---- */

static void report_response(struct ph_http_transfer *transfer)
{
    const struct ph_http_head *head = &transfer->handle->head;
    const struct ph_certificate *certificate = transfer->certificate;
    const struct ph_http_response response = {
        .status = head->status,
        .status_text = head->text.bytes,
        .url = ph_http_route_url(&transfer->route),
        .redirected = transfer->route.hops > 0,
        .headers = head->headers,
        .header_count = head->count,
        .certificate_expiry = certificate ? certificate->expiry : 0,
        .certificate_subject = certificate && certificate->expiry ? certificate->subject : NULL,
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
    if (transfer->certificate)
        ph_curl_note_certificates(handle->easy, transfer->certificate);
    enum ph_http_redirect policy = transfer->route.request->redirect;
    if (ph_http_is_redirect(handle->head.status)) {
        if (policy == PH_HTTP_REFUSE)
            return refuse(transfer, -EREMCHG, "unexpected redirect");
        transfer->redirected =
            policy != PH_HTTP_MANUAL && ph_http_head_find(&handle->head, "location");
    }
    if (transfer->redirected)
        return size;
    if ((transfer->error =
             ph_http_decoder_open(&transfer->decoder, &handle->head, &transfer->reason)))
        return CURL_WRITEFUNC_ERROR;
    report_response(transfer);
    return size;
}

bool ph_http_transfer_decode(struct ph_http_transfer *transfer)
{
    char bytes[DECODED_SIZE];
    ssize_t size = 0;
    while (!transfer->paused &&
           (size = ph_http_decoder_read(transfer->decoder, bytes, sizeof(bytes))) > 0)
        transfer->sink->on_data(transfer->data, bytes, (size_t)size);
    if (size == -EOVERFLOW)
        refuse(transfer, -EILSEQ, "the response's codings hold over 4 MiB that decodes to nothing");
    else if (size == -EFBIG)
        refuse(transfer, -EILSEQ, "the response's zstd window is over 128 MiB");
    else if (size < 0)
        refuse(transfer, (int)size,
               size == -EILSEQ ? "the response's compression is damaged" : NULL);
    return size >= 0;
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
    if (!transfer->decoder) {
        transfer->sink->on_data(transfer->data, bytes, size);
        return size;
    }
    ph_http_decoder_feed(transfer->decoder, bytes, size);
    return ph_http_transfer_decode(transfer) ? size : CURL_WRITEFUNC_ERROR;
}

/* ---- The request's body ---- */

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
    SET(handle, DEBUGFUNCTION, on_log);
    SET(handle, DEBUGDATA, handle);
    SET(handle, HEADERFUNCTION, on_header);
    SET(handle, HEADERDATA, handle);
    SET(handle, WRITEFUNCTION, on_body);
    SET(handle, WRITEDATA, handle);
    SET(handle, READFUNCTION, on_send);
    SET(handle, READDATA, handle);
}
