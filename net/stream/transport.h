/*
 * What carries a stream's bytes. A `struct ph_tcp` is the one byte stream: it queues writes,
 * watches its descriptor and keeps the order of callbacks, whatever is under it. Its transport only
 * moves bytes, through a socket, through a pipe or, as TLS does, through another transport.
 */
#ifndef PH_NET_STREAM_TRANSPORT_H
#define PH_NET_STREAM_TRANSPORT_H

#include "loop/loop.h"

/*
 * No function blocks or calls back. Each reports a failure as a negative errno, which is -EAGAIN if
 * it should be tried again once `fd` is readable (for `read`) or writable. A transport with state
 * embeds this struct in its own.
 */
struct ph_transport {
    /* Goes on connecting. Returns 0 once that is done, or else PH_READABLE or PH_WRITABLE to wait
     * for. */
    int (*connect)(struct ph_transport *self, int fd);
    /* Both return a count of bytes. A read of 0 is the end. */
    ptrdiff_t (*read)(struct ph_transport *self, int fd, void *bytes, size_t size);
    ptrdiff_t (*write)(struct ph_transport *self, int fd, const void *bytes, size_t size);
    /* Ends the output. -ENOTSOCK has the stream do that by closing the descriptor. */
    int (*shutdown)(struct ph_transport *self, int fd);
    /* Whether `read` has something to give although `fd` is not readable. May be NULL. */
    bool (*has_input)(const struct ph_transport *self);
    /* The stream is closed, and has finished with this transport. May be NULL. */
    void (*release)(struct ph_transport *self);
    struct ph_transport *inner; /* the transport that it wraps; set by ph_tcp_wrap() */
};

extern struct ph_transport ph_transport_socket, ph_transport_pipe;

/*
 * Sends all later bytes of an open stream through `wrapper`, which uses `wrapper->inner` in turn.
 * The stream connects again: reads and writes wait for the handshake, whose outcome goes to
 * on_connect. If that is an error, they fail with it.
 *
 * Returns 0, -EBADF, -EPIPE after a shutdown, or -EBUSY while a connect or a write is under way.
 */
int ph_tcp_wrap(struct ph_tcp *tcp, struct ph_transport *wrapper);

#endif
