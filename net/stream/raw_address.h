/* Addresses for system calls. sockets.c has these functions, which return 0 or -EINVAL. */
#ifndef PH_NET_STREAM_RAW_ADDRESS_H
#define PH_NET_STREAM_RAW_ADDRESS_H

#include <netinet/in.h>
#include <sys/un.h>

#include "phased.h"

/* An address as the kernel has it. */
struct ph_raw_address {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
        struct sockaddr_un local;
    } as;
    socklen_t size;
};

int ph_address_to_raw(const struct ph_address *address, struct ph_raw_address *raw);
int ph_address_from_raw(const struct ph_raw_address *raw, struct ph_address *address);

#endif
