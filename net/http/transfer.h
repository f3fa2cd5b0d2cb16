/* One request on libcurl, as network.c and the files that serve it share it. */
#ifndef PH_NET_HTTP_TRANSFER_H
#define PH_NET_HTTP_TRANSFER_H

#include "net/http/client.h"
#include "net/http/decoder.h"
#include "net/http/head.h"
#include "net/http/route.h"

#define SET(handle, option, value) ph_curl.easy_setopt((handle)->easy, CURLOPT_##option, value)

/* An easy handle and its buffers. Most options stay from one transfer to the next. */
struct ph_http_handle {
    struct ph_link link;
    CURL *easy;
    struct ph_http_transfer *transfer;
    struct ph_http_head head;
    bool trusts_folder;
    bool single_use;      /* it has options or counts that must not reach another transfer */
    bool logging, unread; /* libcurl logs to us; it told that the server did not read the request */
    char message[CURL_ERROR_SIZE];
};

struct ph_http_transfer {
    struct ph_link link;
    struct ph_http_client *client;
    const struct ph_http_callbacks *sink; /* NULL once cancelled */
    void *data;
    struct ph_http_route route;
    struct ph_timer silence;
    const char *reason;
    int error; /* why one of our callbacks stopped libcurl */
    CURLSH *cookies;
    struct ph_certificate *certificate; /* the first to expire so far, if that is wanted */
    struct ph_http_decoder *decoder;
    bool received; /* the whole body, of which the decoder holds the rest */

    /* While a hop runs: */
    struct ph_http_handle *handle;
    struct curl_slist *headers;
    size_t skipped;
    curl_off_t uploaded; /* when last looked at */
    int port;            /* of our end of its connection */
    bool connected;      /* libcurl has begun to send */
    bool looking_up, answered, redirected;
    bool paused, stalled, flushing; /* asked to wait; libcurl was told; it is catching up */

    struct ph_link sharing; /* while it may be waiting for another's connection */
    bool connects, alone;   /* it opened a socket; it waits for no other's */

    /* A streamed body: */
    struct ph_buffer unsent;
    size_t sent;
    bool body_ended, starved;
};

static inline void ph_http_set_logging(struct ph_http_handle *handle, bool logging)
{
    if (handle->logging != logging)
        SET(handle, VERBOSE, (long)logging);
    handle->logging = logging;
}

static inline void ph_http_set_looking_up(struct ph_http_transfer *transfer, bool looking_up)
{
    transfer->client->lookups += (size_t)looking_up - transfer->looking_up;
    transfer->looking_up = looking_up;
}

static inline void ph_http_stop_sharing(struct ph_http_transfer *transfer)
{
    if (ph_linked(&transfer->sharing))
        ph_unlink(&transfer->sharing);
}

static inline void ph_http_expect_more(struct ph_http_transfer *transfer)
{
    uint64_t patience = transfer->route.request->idle_timeout;
    if (patience && ph_timer_start(transfer->client->loop, &transfer->silence, patience))
        ph_http_client_lack_memory(transfer->client);
}

/* A transfer that waits for its reader must not keep out the one that the reader waits for. */
static inline void ph_http_set_stalled(struct ph_http_transfer *transfer, bool stalled)
{
    transfer->client->running_count -= (size_t)stalled - transfer->stalled;
    transfer->stalled = stalled;
}

/* ---- handle.c ---- */

/* A spare one, or a new one. NULL if memory ran out. */
struct ph_http_handle *ph_http_handle_take(struct ph_http_client *client,
                                           const struct ph_http_request *request);
void ph_http_handle_give_back(struct ph_http_client *client, struct ph_http_handle *handle);
void ph_http_handle_free(struct ph_http_handle *handle);

/* Sets the options for the transfer's next hop. Returns 0 or a negative errno. */
int ph_http_handle_aim(struct ph_http_transfer *transfer);

/* ---- progress.c ---- */

/* Has libcurl report each step to the handle's transfer. */
void ph_http_handle_listen(struct ph_http_handle *handle);

/* Decodes for the sink until it pauses. Returns false if that set the transfer's error. */
bool ph_http_transfer_decode(struct ph_http_transfer *transfer);

/* ---- failure.c ---- */

enum { PH_HTTP_REASON_SIZE = 2 * CURL_ERROR_SIZE };

/* The negative errno for libcurl's result, and its reason in words. */
int ph_http_failure_of(const struct ph_http_transfer *transfer, CURLcode result,
                       char reason[PH_HTTP_REASON_SIZE]);

#endif
