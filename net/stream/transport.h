/*
 * What carries a stream's bytes. A `struct ph_tcp` is the one byte stream: it queues writes,
 * watches its descriptor and keeps the order of callbacks. Its transport only moves bytes, through
 * a socket or through a pipe.
 */
#ifndef PH_NET_STREAM_TRANSPORT_H
#define PH_NET_STREAM_TRANSPORT_H

#include "loop/loop.h"

/*
 * Both return a count of bytes or a negative errno, and never block. A read of 0 is the end.
 * A transport with state embeds this struct in its own.
 */
struct ph_transport {
    ptrdiff_t (*read)(struct ph_transport *self, int fd, void *bytes, size_t size);
    ptrdiff_t (*write)(struct ph_transport *self, int fd, const void *bytes, size_t size);
    /* Told before a descriptor is shut down or closed, a listener's too. May be NULL. */
    void (*ending)(int fd, bool closes);
};

extern struct ph_transport ph_transport_socket, ph_transport_pipe;

static inline void ph_transport_ending(const struct ph_transport *transport, int fd, bool closes)
{
    if (transport->ending && fd >= 0)
        transport->ending(fd, closes);
}

#endif
