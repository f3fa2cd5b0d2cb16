/* The real transport: one request on libcurl, hop by hop. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "net/http/client.h"
#include "net/http/head.h"
#include "net/http/route.h"
#include "net/http/transport.h"

enum {
    MOST_SPARE = 64,
    READ_SIZE = 48 << 10, /* gunzipped, one read still fits libcurl's 64 MiB pause buffer */
    CROWD = 256,          /* transfers, past which memory matters more than speed */
    CROWDED_READ_SIZE = 4 << 10,
    MOST_SKIPPED = 64 << 10, /* of a redirect's body, to keep its connection */
    CONNECT_MS = 10000,
};

#define SET(handle, option, value) ph_curl.easy_setopt((handle)->easy, CURLOPT_##option, value)

/* An easy handle and its buffers. Most options stay from one transfer to the next. */
struct handle {
    struct ph_link link;
    CURL *easy;
    struct transfer *transfer;
    struct ph_http_head head;
    bool trusts_folder;
    char message[CURL_ERROR_SIZE];
};

struct transfer {
    struct ph_link link;
    struct ph_http_client *client;
    const struct ph_http_callbacks *sink; /* NULL once cancelled */
    void *data;
    struct ph_http_route route;
    struct ph_timer silence;
    const char *reason;
    int error; /* why one of our callbacks stopped libcurl */

    /* While a hop runs: */
    struct handle *handle;
    struct curl_slist *headers;
    size_t skipped;
    curl_off_t uploaded; /* when last looked at */
    bool looking_up, answered, redirected;
    bool paused, stalled, flushing; /* asked to wait; libcurl was told; it is catching up */

    struct ph_link sharing; /* while it may be waiting for another's connection */
    bool connects, alone;   /* it opened a socket; it waits for no other's */
    bool verbatim, again;   /* its body is not decoded; it must be asked for anew to get that */

    /* A streamed body: */
    char *unsent;
    size_t unsent_size, sent;
    bool body_ended, starved;
};

/* ---- libcurl's callbacks: they only report to the sink ---- */

static void set_looking_up(struct transfer *transfer, bool looking_up)
{
    transfer->client->lookups += (size_t)looking_up - transfer->looking_up;
    transfer->looking_up = looking_up;
}

static void stop_sharing(struct transfer *transfer)
{
    if (ph_linked(&transfer->sharing))
        ph_unlink(&transfer->sharing);
}

static int on_lookup(void *resolver, void *reserved, void *data)
{
    (void)resolver, (void)reserved;
    struct transfer *transfer = ((struct handle *)data)->transfer;
    set_looking_up(transfer, true);
    stop_sharing(transfer);
    return 0;
}

static int on_socket(void *data, curl_socket_t fd, curlsocktype purpose)
{
    (void)purpose;
    struct transfer *transfer = ((struct handle *)data)->transfer;
    set_looking_up(transfer, false);
    stop_sharing(transfer);
    transfer->connects = true;
    ph_http_client_adopt_socket(transfer->client, fd);
    return transfer->sink ? CURL_SOCKOPT_OK : CURL_SOCKOPT_ERROR;
}

/* If the connection is not HTTP/2, libcurl 8 leaves those who hoped to share it asleep. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the type is libcurl's */
static int on_connected(void *data, char *peer, char *own, int peer_port, int own_port)
{
    (void)peer, (void)own, (void)peer_port, (void)own_port;
    struct transfer *transfer = ((struct handle *)data)->transfer;
    struct ph_link *sharing = &transfer->client->sharing;
    stop_sharing(transfer);
    if (!transfer->connects || !transfer->sink)
        return CURL_PREREQFUNC_OK;
    for (struct ph_link *link = sharing->next, *next; link != sharing; link = next) {
        next = link->next;
        if (ph_http_routes_meet(&transfer->route,
                                &PH_CONTAINER(link, struct transfer, sharing)->route)) {
            ph_unlink(link);
            ph_list_append(&transfer->client->roused, link);
        }
    }
    return CURL_PREREQFUNC_OK;
}

static void expect_more(struct transfer *transfer)
{
    uint64_t patience = transfer->route.request->idle_timeout;
    if (patience && ph_timer_start(transfer->client->loop, &transfer->silence, patience))
        ph_http_client_lack_memory(transfer->client);
}

/* A transfer that waits for its reader must not keep out the one that the reader waits for. */
static void set_stalled(struct transfer *transfer, bool stalled)
{
    transfer->client->running_count -= (size_t)stalled - transfer->stalled;
    transfer->stalled = stalled;
}

static size_t refuse(struct transfer *transfer, int error, const char *reason)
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
static bool settle_decoding(struct transfer *transfer)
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

static void report_response(struct transfer *transfer)
{
    struct handle *handle = transfer->handle;
    const struct ph_http_head *head = &handle->head;
    const struct ph_http_response response = {
        .status = head->status,
        .status_text = head->text,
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
    struct handle *handle = data;
    struct transfer *transfer = handle->transfer;
    set_looking_up(transfer, false); /* one for a SOCKS proxy comes after the socket */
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
    struct transfer *transfer = ((struct handle *)data)->transfer;
    if (transfer->redirected)
        return (transfer->skipped += size) > MOST_SKIPPED ? CURL_WRITEFUNC_ERROR : size;
    /* Pausing in mid-flush would make libcurl copy all that it holds, again and again. */
    if (transfer->paused && !transfer->flushing) {
        set_stalled(transfer, true);
        ph_timer_stop(transfer->client->loop, &transfer->silence);
        return CURL_WRITEFUNC_PAUSE;
    }
    expect_more(transfer);
    transfer->sink->on_data(transfer->data, bytes, size);
    return size;
}

static size_t on_send(char *buffer, size_t one, size_t room, void *data)
{
    (void)one;
    struct transfer *transfer = ((struct handle *)data)->transfer;
    size_t left = transfer->unsent_size - transfer->sent, count = left < room ? left : room;
    if (!count) {
        transfer->starved = !transfer->body_ended;
        return transfer->starved ? CURL_READFUNC_PAUSE : 0;
    }
    expect_more(transfer);
    memcpy(buffer, transfer->unsent + transfer->sent, count);
    transfer->sent += count;
    if (count == left) {
        transfer->sent = transfer->unsent_size = 0;
        transfer->sink->on_drain(transfer->data);
    }
    return count;
}

/* ---- Handles ---- */

static struct handle *new_handle(struct ph_http_client *client)
{
    struct handle *handle = calloc(1, sizeof(*handle));
    if (!handle || !(handle->easy = ph_curl.easy_init())) {
        free(handle);
        return NULL;
    }
    SET(handle, PRIVATE, handle);
    SET(handle, ERRORBUFFER, handle->message);
    SET(handle, NOSIGNAL, 1L);
    SET(handle, QUICK_EXIT, 1L); /* never wait for a name lookup's thread */
    SET(handle, PROTOCOLS_STR, "http,https");
    SET(handle, USERAGENT, "phased/" PACKAGE_VERSION);
    SET(handle, ACCEPT_ENCODING, "");
    SET(handle, TCP_KEEPALIVE, 1L);
    SET(handle, SUPPRESS_CONNECT_HEADERS, 1L);
    SET(handle, RESOLVER_START_FUNCTION, on_lookup);
    SET(handle, RESOLVER_START_DATA, handle);
    SET(handle, SOCKOPTFUNCTION, on_socket);
    SET(handle, SOCKOPTDATA, handle);
    SET(handle, PREREQFUNCTION, on_connected);
    SET(handle, PREREQDATA, handle);
    SET(handle, CLOSESOCKETFUNCTION, ph_http_client_close_socket);
    SET(handle, CLOSESOCKETDATA, client);
    SET(handle, HEADERFUNCTION, on_header);
    SET(handle, HEADERDATA, handle);
    SET(handle, WRITEFUNCTION, on_body);
    SET(handle, WRITEDATA, handle);
    SET(handle, READFUNCTION, on_send);
    SET(handle, READDATA, handle);
    if (!client->has_proxy)
        SET(handle, PROXY, "");
    return handle;
}

static void free_handle(struct handle *handle)
{
    ph_curl.easy_cleanup(handle->easy);
    ph_http_head_free(&handle->head);
    free(handle);
}

static struct handle *take_handle(struct ph_http_client *client)
{
    struct ph_link *link = ph_list_shift(&client->spare);
    if (!link)
        return new_handle(client);
    client->spare_count--;
    return PH_CONTAINER(link, struct handle, link);
}

static int give_trust(struct ph_http_client *client, struct handle *handle)
{
    if (client->trust.fd < 0) {
        const curl_version_info_data *built = ph_curl.version_info(CURLVERSION_NOW);
        int error = ph_http_trust_gather(&client->trust, built->cainfo, built->capath);
        if (error)
            return error;
    }
    const struct ph_http_trust *trust = &client->trust;
    handle->trusts_folder = trust->folder != NULL;
    bool given =
        SET(handle, CAINFO, trust->folder && !trust->size ? NULL : trust->path) == CURLE_OK &&
        SET(handle, CAPATH, trust->folder) == CURLE_OK;
    return given ? 0 : -ENOMEM;
}

static int aim(struct transfer *transfer)
{
    struct handle *handle = transfer->handle;
    const struct ph_http_route *route = &transfer->route;
    const struct ph_http_request *request = route->request;
    if (!(transfer->headers = ph_http_route_headers(route)))
        return -ENOMEM;
    bool secure = ph_http_route_is_secure(route);
    bool has_body = ph_http_route_has_body(route), is_head = strcmp(route->method, "HEAD") == 0;

    SET(handle, CURLU, route->url);
    SET(handle, BUFFERSIZE,
        (long)(transfer->client->running_count > CROWD ? CROWDED_READ_SIZE : READ_SIZE));
    SET(handle, HTTPHEADER, transfer->headers);
    SET(handle, HTTP_CONTENT_DECODING, (long)!transfer->verbatim);
    bool shares = secure && !transfer->alone; /* a connection that may turn out to be HTTP/2 */
    SET(handle, PIPEWAIT, (long)shares);
    if (shares)
        ph_list_append(&transfer->client->sharing, &transfer->sharing);
    /* Through a proxy, the target may have to be the whole URL. */
    char *target = transfer->client->has_proxy ? NULL : ph_http_route_bare_query(route);
    SET(handle, REQUEST_TARGET, target);
    free(target);
    SET(handle, CONNECTTIMEOUT_MS, CONNECT_MS + (long)(request->timeout / PH_MS));
    if (transfer->client->has_proxy)
        SET(handle, PROXY, ph_http_route_is_loopback(route) ? "" : NULL);
    SET(handle, ABSTRACT_UNIX_SOCKET, request->abstract_socket);
    SET(handle, HTTPGET, 1L);
    if (is_head) {
        SET(handle, NOBODY, 1L);
    } else if (has_body) {
        curl_off_t size = request->streams_body ? -1 : (curl_off_t)request->body_size;
        for (size_t i = 0; request->streams_body && i < request->header_count; i++)
            if (strcasecmp(request->headers[i].name, "content-length") == 0)
                size = strtoll(request->headers[i].value, NULL, 10);
        SET(handle, POSTFIELDSIZE_LARGE, size);
        SET(handle, POSTFIELDS, request->streams_body ? NULL : size ? request->body : "");
    }
    bool is_implied = is_head || strcmp(route->method, has_body ? "POST" : "GET") == 0;
    if (SET(handle, CUSTOMREQUEST, is_implied ? NULL : route->method) != CURLE_OK)
        return -ENOMEM;
    return secure || transfer->client->has_proxy ? give_trust(transfer->client, handle) : 0;
}

/* ---- A transfer's life ---- */

/* Takes the transfer out of its list and off its handle. Only one that ended well is used again. */
static void land(struct transfer *transfer, bool ended_well)
{
    struct ph_http_client *client = transfer->client;
    struct handle *handle = transfer->handle;
    if (ph_linked(&transfer->link))
        ph_unlink(&transfer->link);
    stop_sharing(transfer);
    if (!handle)
        return;
    ph_curl.multi_remove_handle(client->multi, handle->easy);
    if (ended_well && client->spare_count < MOST_SPARE) {
        ph_link_after(&client->spare, &handle->link);
        client->spare_count++;
    } else {
        free_handle(handle);
    }
    free(transfer->headers);
    set_looking_up(transfer, false);
    set_stalled(transfer, false);
    client->running_count--;
    transfer->handle = NULL;
    transfer->headers = NULL;
}

static void free_transfer(struct transfer *transfer)
{
    land(transfer, false);
    ph_timer_stop(transfer->client->loop, &transfer->silence);
    ph_http_route_close(&transfer->route);
    free(transfer->unsent);
    free(transfer);
}

static void finish(struct transfer *transfer, int error, const char *reason)
{
    land(transfer, !error);
    if (transfer->sink)
        transfer->sink->on_end(transfer->data, error, reason);
    free_transfer(transfer);
}

void ph_http_transfer_launch_next(struct ph_http_client *client)
{
    struct transfer *transfer =
        PH_CONTAINER(ph_list_shift(&client->waiting), struct transfer, link);
    struct handle *handle = transfer->handle = take_handle(client);
    if (!handle) {
        finish(transfer, -ENOMEM, NULL);
        return;
    }
    ph_list_append(&client->running, &transfer->link);
    client->running_count++;
    handle->transfer = transfer;
    ph_http_head_reset(&handle->head);
    transfer->skipped = 0;
    transfer->answered = transfer->redirected = transfer->starved = false;
    transfer->connects = transfer->again = false;
    expect_more(transfer);

    int error = aim(transfer);
    if (!error && ph_curl.multi_add_handle(client->multi, handle->easy) != CURLM_OK)
        error = -ENOMEM;
    if (error)
        finish(transfer, error, NULL);
}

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
    case CURLE_BAD_CONTENT_ENCODING:
        return -EILSEQ;
    default:
        return -EIO;
    }
}

static void fail(struct transfer *transfer, CURLcode result)
{
    const struct handle *handle = transfer->handle;
    const char *problem = transfer->client->trust.problem;
    int error = errno_for(handle->easy, result);
    const char *message = *handle->message ? handle->message : ph_curl.easy_strerror(result);
    if (result == CURLE_SSL_CACERT_BADFILE)
        message = "no trusted certificates could be loaded";
    const char *note = result == CURLE_COULDNT_CONNECT ? strerror(-error)
                       : error == -EKEYREJECTED        ? problem
                                                       : "";
    char reason[2 * CURL_ERROR_SIZE];
    snprintf(reason, sizeof(reason), *note ? "%s (%s)" : "%s", message, note);
    finish(transfer, error, reason);
}

static void requeue(struct transfer *transfer, bool ended_well)
{
    land(transfer, ended_well);
    ph_link_after(&transfer->client->waiting, &transfer->link);
}

/* The bundle may hold an authority that the folder lacks. Nothing has been sent yet. */
static void verify_again(struct transfer *transfer)
{
    ph_http_trust_settle(&transfer->client->trust);
    requeue(transfer, false);
}

static void follow(struct transfer *transfer, bool ended_well)
{
    const struct ph_http_head *head = &transfer->handle->head;
    const char *reason;
    int error = ph_http_route_follow(&transfer->route, head->status,
                                     ph_http_head_find(head, "location"), &reason);
    if (error)
        finish(transfer, error, reason);
    else
        requeue(transfer, ended_well);
}

void ph_http_transfer_done(CURL *easy, CURLcode result)
{
    char *data;
    ph_curl.easy_getinfo(easy, CURLINFO_PRIVATE, &data);
    struct transfer *transfer = ((struct handle *)(void *)data)->transfer;
    if (transfer->error)
        finish(transfer, transfer->error, transfer->reason);
    else if (transfer->again)
        requeue(transfer, false);
    else if (transfer->redirected)
        follow(transfer, result == CURLE_OK);
    else if ((result == CURLE_PEER_FAILED_VERIFICATION || result == CURLE_SSL_CACERT_BADFILE) &&
             transfer->handle->trusts_folder)
        verify_again(transfer);
    else if (result != CURLE_OK)
        fail(transfer, result);
    else if (!transfer->answered)
        finish(transfer, -ECONNABORTED,
               "the connection closed before the response's headers ended");
    else
        finish(transfer, 0, NULL);
}

void ph_http_transfer_requeue_roused(struct ph_http_client *client)
{
    while (!ph_list_empty(&client->roused)) {
        struct transfer *transfer = PH_CONTAINER(client->roused.prev, struct transfer, sharing);
        transfer->alone = true;
        requeue(transfer, true);
    }
}

void ph_http_transfer_fail_running(struct ph_http_client *client, int error)
{
    for (struct ph_link *link; (link = ph_list_shift(&client->running));)
        finish(PH_CONTAINER(link, struct transfer, link), error, NULL);
}

void ph_http_transfer_free_all(struct ph_http_client *client)
{
    ph_list_move(&client->running, &client->waiting);
    for (struct ph_link *link; (link = ph_list_shift(&client->running));)
        free_transfer(PH_CONTAINER(link, struct transfer, link));
    for (struct ph_link *link; (link = ph_list_shift(&client->spare));)
        free_handle(PH_CONTAINER(link, struct handle, link));
}

/* ---- The transport ---- */

static void on_silence(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct transfer *transfer = data;
    /* No callback tells of a body that is going out from memory. */
    curl_off_t before = transfer->uploaded;
    if (transfer->handle)
        ph_curl.easy_getinfo(transfer->handle->easy, CURLINFO_SIZE_UPLOAD_T, &transfer->uploaded);
    if (transfer->uploaded != before) {
        expect_more(transfer);
        return;
    }
    ph_http_client_wake(transfer->client);
    finish(transfer, -ETIME, "the peer fell silent");
}

static int start(const struct ph_http_transport *transport, struct ph_loop *loop,
                 const struct ph_http_request *request, const struct ph_http_callbacks *sink,
                 void *data, void **exchange)
{
    (void)transport;
    struct ph_http_client *client;
    int error = ph_http_client_of(loop, &client);
    if (error)
        return error;
    struct transfer *transfer = malloc(sizeof(*transfer));
    if (!transfer)
        return -ENOMEM;
    *transfer = (struct transfer){.client = client, .sink = sink, .data = data};
    ph_timer_init(&transfer->silence, on_silence, transfer);
    ph_unref(loop, &transfer->silence.task);
    if ((error = ph_http_route_open(&transfer->route, request))) {
        free_transfer(transfer);
        return error;
    }
    ph_list_append(&client->waiting, &transfer->link);
    ph_http_client_wake(client);
    *exchange = transfer;
    return 0;
}

/* May call on_body() before it returns. */
static void update_pause(struct transfer *transfer)
{
    transfer->flushing = true;
    CURLcode result =
        ph_curl.easy_pause(transfer->handle->easy, (transfer->stalled ? CURLPAUSE_RECV : 0) |
                                                       (transfer->starved ? CURLPAUSE_SEND : 0));
    transfer->flushing = false;
    if (result != CURLE_OK)
        fail(transfer, result);
}

static void pause_transfer(void *exchange)
{
    ((struct transfer *)exchange)->paused = true;
}

static void resume_transfer(void *exchange)
{
    struct transfer *transfer = exchange;
    transfer->paused = false;
    if (transfer->stalled) {
        set_stalled(transfer, false);
        update_pause(transfer);
    }
}

static void cancel(void *exchange)
{
    struct transfer *transfer = exchange;
    struct ph_http_client *client = transfer->client;
    /* A lookup's thread cannot be stopped. It stays counted until it ends: see on_socket(). */
    if (transfer->looking_up) {
        transfer->sink = NULL;
        ph_timer_stop(client->loop, &transfer->silence);
        SET(transfer->handle, HTTPHEADER, NULL);
        SET(transfer->handle, HTTPGET, 1L);
        return;
    }
    free_transfer(transfer);
    if (!ph_list_empty(&client->waiting))
        ph_http_client_wake(client);
}

static int write_body(void *exchange, const void *bytes, size_t size)
{
    struct transfer *transfer = exchange;
    if (transfer->body_ended)
        return -EPIPE;
    if (size) {
        char *grown = realloc(transfer->unsent, transfer->unsent_size + size);
        if (!grown)
            return -ENOMEM;
        memcpy(grown + transfer->unsent_size, bytes, size);
        transfer->unsent = grown;
        transfer->unsent_size += size;
    }
    transfer->body_ended = !size;
    if (transfer->starved && transfer->handle) {
        transfer->starved = false;
        update_pause(transfer);
    }
    return 0;
}

const struct ph_http_transport ph_http_network = {start, pause_transfer, resume_transfer, cancel,
                                                  write_body};
