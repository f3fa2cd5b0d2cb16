#include "inspect/trace/transfers.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "inspect/trace/tracker.h"

struct transfer {
    struct ph_loop *loop;
    const struct ph_http_callbacks *sink;
    void *data, *exchange;
    uint64_t number, bytes;
    int status;
    bool paused;
    bool *ended; /* during start() */
};

static const struct ph_http_transport *inner;
static atomic_size_t under_way, started;

size_t ph_transfers_under_way(void)
{
    return under_way;
}

uint64_t ph_transfers_note_start(struct ph_loop *loop, enum ph_event_type type, const char *method,
                                 const char *url)
{
    /* A query and a password are left out, as traces get passed around. */
    const char *host = memmem(url, strcspn(url, "?#"), "//", 2);
    host = host ? host + 2 : url;
    const char *sign = memrchr(host, '@', strcspn(host, "/?#"));
    const char *shown = sign ? sign + 1 : host;
    char text[512];
    snprintf(text, sizeof(text), "%s %.*s%.*s", method, (int)(host - url), url,
             (int)strcspn(shown, "?#"), shown);
    uint64_t number = ++started;
    if (loop->handle_observer)
        ph_tracker_note(ph_tracker_of(loop), type, number, text, strlen(text));
    return number;
}

void ph_transfers_note_end(struct ph_loop *loop, uint64_t number, const char *how)
{
    if (loop->handle_observer)
        ph_tracker_note(ph_tracker_of(loop), PH_EVENT_RESPONSE, number, how, strlen(how));
}

static void finish(struct transfer *transfer, const char *how)
{
    ph_transfers_note_end(transfer->loop, transfer->number, how);
    under_way -= !transfer->paused;
    if (transfer->ended)
        *transfer->ended = true;
    free(transfer);
}

static void on_response(void *data, const struct ph_http_response *response)
{
    struct transfer *transfer = data;
    transfer->status = response->status;
    transfer->sink->on_response(transfer->data, response);
}

static void on_data(void *data, const char *bytes, size_t size)
{
    struct transfer *transfer = data;
    transfer->bytes += size;
    transfer->sink->on_data(transfer->data, bytes, size);
}

static void on_drain(void *data)
{
    struct transfer *transfer = data;
    transfer->sink->on_drain(transfer->data);
}

static void on_end(void *data, int error, const char *reason)
{
    struct transfer *transfer = data;
    char summary[64];
    snprintf(summary, sizeof(summary), "status %d, %ju bytes", transfer->status,
             (uintmax_t)transfer->bytes);
    transfer->sink->on_end(transfer->data, error, reason);
    finish(transfer, !error ? summary : reason ? reason : strerror(-error));
}

static int start(const struct ph_http_transport *transport, struct ph_loop *loop,
                 const struct ph_http_request *request, const struct ph_http_callbacks *sink,
                 void *data, void **exchange)
{
    (void)transport;
    static const struct ph_http_callbacks own_sink = {on_response, on_data, on_end, on_drain};
    struct transfer *transfer = malloc(sizeof(*transfer));
    if (!transfer)
        return -ENOMEM;
    bool ended = false;
    *transfer = (struct transfer){loop, sink, data, .ended = &ended};
    *exchange = transfer;
    under_way++;

    transfer->number =
        ph_transfers_note_start(loop, PH_EVENT_REQUEST, request->method, request->url);

    int error = inner->start(inner, loop, request, &own_sink, transfer, &transfer->exchange);
    if (error)
        finish(transfer, strerror(-error));
    else if (!ended)
        transfer->ended = NULL;
    return error;
}

/* A paused request waits for its reader, not for the network. */
static void set_paused(struct transfer *transfer, bool paused)
{
    under_way += (size_t)transfer->paused - paused;
    transfer->paused = paused;
    void (*call)(void *) = paused ? inner->pause : inner->resume;
    if (call)
        call(transfer->exchange);
}

static void pause_transfer(void *exchange)
{
    set_paused(exchange, true);
}

static void resume_transfer(void *exchange)
{
    set_paused(exchange, false);
}

static void cancel(void *exchange)
{
    inner->cancel(((struct transfer *)exchange)->exchange);
    finish(exchange, "cancelled");
}

static int write_body(void *exchange, const void *bytes, size_t size)
{
    return inner->write(((struct transfer *)exchange)->exchange, bytes, size);
}

void ph_transfers_observe(struct ph_world *world)
{
    static const struct ph_http_transport observed = {start, pause_transfer, resume_transfer,
                                                      cancel, write_body};
    inner = world->http ? world->http : &ph_http_network;
    world->http = &observed;
}
