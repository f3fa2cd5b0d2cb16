/* What carries a request: the real network, or whatever another world puts in its place. */
#ifndef PH_NET_HTTP_TRANSPORT_H
#define PH_NET_HTTP_TRANSPORT_H

#include "loop/loop.h"

/*
 * ph_http_start() checks and copies the request, and hands it to
 * loop->world->http. It also owns the timeout and the loop's liveness, and it
 * copies and queues whatever `sink` is told. So a transport may call the sink
 * at any time on the loop's thread, even inside start(): on_response once,
 * on_data any number of times, then on_end, after which the exchange is gone.
 *
 * To record or filter, call ph_http_network.start() with a sink of your own.
 * It has all four callbacks, and may call only pause() from inside them.
 */
struct ph_http_transport {
    /*
     * Covers the redirects too. `request` has a method, and lives until on_end
     * or cancel(). Returns 0, or a negative errno having called nothing.
     */
    int (*start)(const struct ph_http_transport *transport, struct ph_loop *loop,
                 const struct ph_http_request *request, const struct ph_http_callbacks *sink,
                 void *data, void **exchange);
    /* The reader is behind, or has caught up. Both may be NULL. */
    void (*pause)(void *exchange);
    void (*resume)(void *exchange);
    /* Ends the exchange with no further call to the sink. */
    void (*cancel)(void *exchange);
    /* As ph_http_write(). If NULL, a streamed body is dropped. */
    int (*write)(void *exchange, const void *bytes, size_t size);
};

extern const struct ph_http_transport ph_http_network;

/* Whether the task is the watch of a socket for this exchange of ph_http_network. */
bool ph_http_network_awaits(const void *exchange, const struct ph_task *task);

/* Returns 0, or what ph_http_start() returns for a request that may not be sent. */
int ph_http_check(const struct ph_http_request *request);

/* Whether `text` may be a method or a header's name. */
bool ph_http_is_token(const char *text);

/* Copies that live in one block, for free(). NULL if memory ran out. */
struct ph_http_request *ph_http_copy_request(const struct ph_http_request *request);
struct ph_http_response *ph_http_copy_response(const struct ph_http_response *response);

#endif
