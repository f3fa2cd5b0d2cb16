/* The public face of a request: it queues what the transport reports, for the poll phase. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "net/http/transport.h"

enum {
    CHUNK_SIZE = 64 << 10,
    /* A paused request reads this far ahead, so a small unread body frees its connection. */
    READ_AHEAD = 64 << 10,
    /* Otherwise the queue empties at every poll, and only decompression can fill it. */
    MAX_QUEUED = 8 << 20,
};

struct chunk {
    struct ph_link link;
    size_t size, capacity;
    char bytes[];
};

struct ph_http {
    struct ph_task task; /* active throughout, like a watch */
    struct ph_timer timeout;
    struct ph_link link;
    struct ph_loop *loop;
    struct ph_http_request *request;
    struct ph_http_callbacks callbacks;
    void *data;
    const struct ph_http_transport *transport;
    void *exchange;

    struct ph_http_response *response; /* not yet delivered */
    struct ph_link chunks;
    size_t queued;
    char *reason;
    int error;
    bool carried; /* the transport has the exchange */
    bool held;    /* and has been told to pause */
    bool paused, drained, ended;
};

struct requests {
    struct ph_attachment attachment;
    struct ph_link all;
};

/* ---- From the transport ---- */

static bool has_news(const struct ph_http *http)
{
    return http->drained ||
           (!http->paused && (http->response || !ph_list_empty(&http->chunks) || http->ended));
}

static void announce(struct ph_http *http)
{
    if (has_news(http) && !ph_linked(&http->task.link))
        http->loop->mode->post(http->loop, &http->task);
}

static void note_end(struct ph_http *http, int error, const char *reason)
{
    if (!http->ended) {
        http->ended = true;
        http->error = error;
        http->reason = error && reason ? strdup(reason) : NULL;
        ph_timer_stop(http->loop, &http->timeout);
    }
    announce(http);
}

static bool is_behind(const struct ph_http *http)
{
    return http->queued >= (http->paused ? READ_AHEAD : MAX_QUEUED);
}

static void take_response(void *data, const struct ph_http_response *response)
{
    struct ph_http *http = data;
    if (!http->ended && http->callbacks.on_response &&
        !(http->response = ph_http_copy_response(response)))
        note_end(http, -ENOMEM, NULL);
    announce(http);
}

static struct chunk *chunk_with_room(struct ph_http *http, size_t wanted)
{
    bool first = ph_list_empty(&http->chunks);
    struct chunk *chunk = PH_CONTAINER(http->chunks.prev, struct chunk, link);
    if (!first && chunk->size < chunk->capacity)
        return chunk;
    size_t capacity = first && wanted < CHUNK_SIZE / 8 ? wanted : CHUNK_SIZE;
    if ((chunk = malloc(sizeof(*chunk) + capacity))) {
        chunk->size = 0;
        chunk->capacity = capacity;
        ph_list_append(&http->chunks, &chunk->link);
    }
    return chunk;
}

/* A body that nobody wants is queued too, since only the queue makes its decompression pause. */
static void take_data(void *data, const char *bytes, size_t size)
{
    struct ph_http *http = data;
    while (size && !http->ended) {
        struct chunk *chunk = chunk_with_room(http, size);
        if (!chunk) {
            note_end(http, -ENOMEM, NULL);
            return;
        }
        size_t room = chunk->capacity - chunk->size, count = size < room ? size : room;
        memcpy(chunk->bytes + chunk->size, bytes, count);
        chunk->size += count;
        http->queued += count;
        bytes += count;
        size -= count;
    }
    if (is_behind(http) && !http->held && http->carried && http->transport->pause) {
        http->held = true;
        http->transport->pause(http->exchange);
    }
    announce(http);
}

static void take_drain(void *data)
{
    struct ph_http *http = data;
    http->drained = http->callbacks.on_drain != NULL;
    announce(http);
}

static void take_end(void *data, int error, const char *reason)
{
    struct ph_http *http = data;
    http->carried = false;
    note_end(http, error, reason);
}

static const struct ph_http_callbacks sink = {take_response, take_data, take_end, take_drain};

/* ---- To the caller ---- */

static void stop_exchange(struct ph_http *http)
{
    if (http->carried)
        http->transport->cancel(http->exchange);
    http->carried = false;
}

static void deliver_end(struct ph_http *http)
{
    void (*on_end)(void *, int, const char *) = http->callbacks.on_end;
    void *data = http->data;
    int error = http->error;
    char *reason = http->reason;
    http->reason = NULL;
    ph_http_cancel(http);
    on_end(data, error, reason ? reason : error ? strerror(-error) : "");
    free(reason);
}

/* Any callback may cancel the request, so it comes last. */
static void deliver(struct ph_loop *loop, void *data)
{
    struct ph_http *http = data;
    if (!has_news(http))
        return;
    bool drained = http->drained;
    struct ph_http_response *response = drained ? NULL : http->response;
    struct ph_link *link = drained || response ? NULL : ph_list_shift(&http->chunks);
    if (!drained && !response && !link) {
        deliver_end(http);
        return;
    }
    struct chunk *chunk = link ? PH_CONTAINER(link, struct chunk, link) : NULL;
    http->drained = false;
    if (response)
        http->response = NULL;
    if (chunk)
        http->queued -= chunk->size;
    if (has_news(http))
        ph_poll_again(loop, &http->task);
    if (http->held && http->carried && !http->queued) {
        http->held = false;
        http->transport->resume(http->exchange);
    }

    if (drained)
        http->callbacks.on_drain(http->data);
    else if (response)
        http->callbacks.on_response(http->data, response);
    else if (http->callbacks.on_data)
        http->callbacks.on_data(http->data, chunk->bytes, chunk->size);
    free(response);
    free(chunk);
}

static void time_out(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct ph_http *http = data;
    char reason[64];
    snprintf(reason, sizeof(reason), "timed out after %g s",
             (double)http->request->timeout / (double)PH_SECOND);
    stop_exchange(http);
    note_end(http, -ETIMEDOUT, reason);
}

/* ---- The calls ---- */

static void release_requests(struct ph_loop *loop, struct ph_attachment *attachment)
{
    (void)loop;
    struct requests *requests = PH_CONTAINER(attachment, struct requests, attachment);
    for (struct ph_link *link; (link = ph_list_shift(&requests->all));)
        ph_http_cancel(PH_CONTAINER(link, struct ph_http, link));
    free(requests);
}

/* Attached before any transport's own state, and so released before it. */
static struct requests *requests_of(struct ph_loop *loop)
{
    struct ph_attachment *attachment = ph_loop_attachment(loop, release_requests);
    if (attachment)
        return PH_CONTAINER(attachment, struct requests, attachment);
    struct requests *requests = malloc(sizeof(*requests));
    if (requests) {
        requests->attachment.release = release_requests;
        ph_list_init(&requests->all);
        ph_link_after(&loop->attachments, &requests->attachment.link);
    }
    return requests;
}

static int begin(struct ph_http *http, const struct ph_http_request *request)
{
    if (!(http->request = ph_http_copy_request(request)))
        return -ENOMEM;
    int error = request->timeout ? ph_timer_start(http->loop, &http->timeout, request->timeout) : 0;
    if (!error)
        error = http->transport->start(http->transport, http->loop, http->request, &sink, http,
                                       &http->exchange);
    http->carried = !error && !http->ended;
    return error;
}

int ph_http_start(struct ph_loop *loop, const struct ph_http_request *request,
                  const struct ph_http_callbacks *callbacks, void *data, struct ph_http **result)
{
    int error = ph_http_check(request);
    if (error)
        return error;
    struct requests *requests = requests_of(loop);
    struct ph_http *http = requests ? malloc(sizeof(*http)) : NULL;
    if (!http)
        return -ENOMEM;
    *http = (struct ph_http){
        .loop = loop,
        .callbacks = *callbacks,
        .data = data,
        .transport = loop->world->http ? loop->world->http : &ph_http_network,
    };
    ph_list_init(&http->chunks);
    ph_list_append(&requests->all, &http->link);
    ph_task_init(&http->task, deliver, http);
    ph_task_activate(loop, &http->task, PH_KIND_HTTP, PH_TASK_REPEATS);
    ph_timer_init(&http->timeout, time_out, http);
    ph_unref(loop, &http->timeout.task);

    if ((error = begin(http, request)))
        ph_http_cancel(http);
    else if (result)
        *result = http;
    return error;
}

int ph_http_write(struct ph_http *http, const void *bytes, size_t size)
{
    if (!http->request->streams_body)
        return -EINVAL;
    if (!http->carried)
        return -EPIPE;
    if (http->transport->write)
        return http->transport->write(http->exchange, bytes, size);
    if (size)
        take_drain(http);
    return 0;
}

void ph_http_pause(struct ph_http *http)
{
    http->paused = true;
    ph_unref(http->loop, &http->task);
}

void ph_http_resume(struct ph_http *http)
{
    http->paused = false;
    ph_ref(http->loop, &http->task);
    announce(http);
}

void ph_http_cancel(struct ph_http *http)
{
    stop_exchange(http);
    ph_timer_stop(http->loop, &http->timeout);
    ph_cancel(http->loop, &http->task);
    if (ph_linked(&http->link))
        ph_unlink(&http->link);
    for (struct ph_link *link; (link = ph_list_shift(&http->chunks));)
        free(PH_CONTAINER(link, struct chunk, link));
    free(http->response);
    free(http->reason);
    free(http->request);
    free(http);
}
