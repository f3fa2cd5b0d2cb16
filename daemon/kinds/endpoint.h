/* Hosts and ports, as the `tcp` and `dns` checks name them. */
#ifndef PH_DAEMON_KINDS_ENDPOINT_H
#define PH_DAEMON_KINDS_ENDPOINT_H

#include "daemon/util/memory.h"
#include "net/dns/resolver.h"

struct ph_endpoint {
    const char *host;
    uint16_t port;
    enum ph_family family; /* PH_ANY_FAMILY if the host is a name */
};

/* Letters, digits, `-`, `_` and `*`, in labels and a length that DNS allows. */
bool ph_is_host_name(const char *text);

/* HOST:PORT or [IPV6]:PORT. The port may be left out if there is a default. */
bool ph_endpoint_parse(struct ph_endpoint *endpoint, const char *text, uint16_t default_port,
                       struct ph_arena *arena);

/*
 * Opens a resolver that asks `server`, or the system's for NULL, up to three times within
 * `timeout`. Returns NULL, or what went wrong; close it either way.
 */
const char *ph_open_resolver(struct ph_resolver *resolver, struct ph_loop *loop,
                             const struct ph_endpoint *server, int flags, uint64_t timeout);

#endif
