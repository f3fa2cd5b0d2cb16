/* A world's UDP sockets. */
#ifndef PH_NET_STREAM_DATAGRAMS_H
#define PH_NET_STREAM_DATAGRAMS_H

#include "net/stream/sockets.h"

enum { PH_DATAGRAM_MAX = 65535 };

enum ph_udp_option {
    PH_UDP_REUSE_ADDRESS,
    PH_UDP_REUSE_PORT,
    PH_UDP_IPV6_ONLY,
    PH_UDP_BROADCAST,
    PH_UDP_RECEIVE_BUFFER,
    PH_UDP_SEND_BUFFER,
    PH_UDP_TTL,
    PH_UDP_MULTICAST_TTL,
    PH_UDP_MULTICAST_LOOP,
    PH_UDP_OPTION_COUNT,
};

enum ph_multicast { PH_MULTICAST_JOIN, PH_MULTICAST_LEAVE, PH_MULTICAST_INTERFACE };

/* Each returns a negative errno for a failure. Nothing blocks. */
struct ph_datagrams {
    /* Returns a descriptor for the loop to watch. Only these functions may do more with it. */
    int (*open)(enum ph_family family);
    int (*bind)(int fd, const struct ph_address *address);
    int (*connect)(int fd, const struct ph_address *peer); /* NULL undoes it */
    int (*address)(int fd, enum ph_end end, struct ph_address *address);
    int (*send)(int fd, const void *bytes, size_t size, const struct ph_address *to); /* or NULL */
    /* Returns the size of the next datagram. `bytes` has room for PH_DATAGRAM_MAX. */
    int (*receive)(int fd, void *bytes, struct ph_address *from);
    /* A negative `value` asks for the present one. */
    int (*option)(int fd, enum ph_udp_option option, int value);
    /* `interface` is one's address, or NULL for the kernel's choice. `source` may be NULL too. */
    int (*multicast)(int fd, enum ph_multicast action, const struct ph_address *group,
                     const struct ph_address *interface, const struct ph_address *source);
    void (*close)(int fd);
};

extern const struct ph_datagrams ph_datagrams_real;

static inline const struct ph_datagrams *ph_datagrams_of(const struct ph_world *world)
{
    const struct ph_sockets *sockets = ph_sockets_of(world);
    return sockets->datagrams ? sockets->datagrams() : &ph_datagrams_real;
}

#endif
