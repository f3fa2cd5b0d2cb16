/* What is known of each socket of a simulated run, by its descriptor. */
#ifndef PH_INSPECT_SIMULATION_ENDPOINTS_H
#define PH_INSPECT_SIMULATION_ENDPOINTS_H

#include "inspect/simulation/origins.h"
#include "net/stream/sockets.h"

/* A listener, or one end of a connection. */
struct ph_endpoint {
    enum { PH_ENDPOINT_LISTENER = 1, PH_ENDPOINT_CLIENT, PH_ENDPOINT_SERVER } role;
    struct ph_address local, peer;
    bool ours;   /* it is private to the run */
    ino_t inode; /* tells it from what has its descriptor later */
    struct ph_origin origin;
    char method[16], target[256]; /* of its last HTTP request, or empty */
    bool has_written;
    bool is_reset; /* by a fault */
};

/* NULL for a descriptor that is neither. It lasts until the next one is made. */
struct ph_endpoint *ph_endpoint_of(int fd);

/* The same for one that is open and private to the run. */
const struct ph_endpoint *ph_own_endpoint_of(int fd);

/* Returns `fd`, which may be an error, or -ENOMEM once it has closed that. */
int ph_endpoint_add(int fd, struct ph_endpoint ends);

/* Returns how many bytes it could copy, and leaves them to be read. */
size_t ph_socket_peek(int fd, void *bytes, size_t size);

/* Returns whether the bytes begin an HTTP request. */
bool ph_endpoint_note_request(struct ph_endpoint *end, const char *bytes, size_t size);

#endif
