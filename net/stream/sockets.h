/* A world's sockets. Whatever it makes of an address, it hands out real descriptors. */
#ifndef PH_NET_TCP_SOCKETS_H
#define PH_NET_TCP_SOCKETS_H

#include "loop/loop.h"

/*
 * Each returns a negative errno for a failure. Descriptors are non-blocking,
 * close-on-exec stream sockets, which their user reads, writes and closes itself.
 */
struct ph_sockets {
    /* Returns a listening descriptor. */
    int (*listen)(const struct ph_world *world, const struct ph_address *address, int backlog,
                  unsigned flags);
    /* Returns a descriptor that is connected, or turns writable once SO_ERROR has the outcome. */
    int (*connect)(const struct ph_world *world, const struct ph_address *to,
                   const struct ph_address *from);
    /* Returns a descriptor, or -EAGAIN if nobody waits. */
    int (*accept)(const struct ph_world *world, int listener);
    int (*address)(const struct ph_world *world, int fd, enum ph_end end,
                   struct ph_address *address);
    int (*option)(const struct ph_world *world, int fd, enum ph_tcp_option option, int value);
    /* Blocks, on any thread. Returns how many addresses it found: 1 to PH_LOOKUP_MAX. */
    int (*resolve)(const struct ph_world *world, const char *name, enum ph_family family,
                   struct ph_address *addresses);
    /* Whether a name server may be asked about `name`, on a socket of c-ares. NULL allows it. */
    int (*query)(const struct ph_world *world, const char *name);
    /* Whether HTTP for that server must go through the world's own client. NULL for never. */
    bool (*relays_http)(const struct ph_world *world, const char *host, unsigned port);
    /* Gives the table for a new UDP socket. NULL means the real one. */
    const struct ph_datagrams *(*datagrams)(void);
};

extern const struct ph_sockets ph_sockets_real;

static inline const struct ph_sockets *ph_sockets_of(const struct ph_world *world)
{
    return world->sockets ? world->sockets : &ph_sockets_real;
}

/*
 * As ph_listener_start(), with a socket that listens already, which it takes over even if it fails.
 * It asks the socket for its address unless that is PH_UNIX, whose path it removes at the end.
 */
int ph_listener_adopt(struct ph_loop *loop, struct ph_listener *listener, int fd,
                      const struct ph_address *address, void (*on_connection)(void *data, int fd),
                      void *data);

#endif
