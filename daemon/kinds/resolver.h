/*
 * A c-ares channel on the loop. The library is opened on first use. Unlike getaddrinfo(), it takes
 * no pool thread, so a dead name server cannot hold up the saving of state.
 */
#ifndef PH_DAEMON_KINDS_RESOLVER_H
#define PH_DAEMON_KINDS_RESOLVER_H

/* Later versions deprecate the parsers, whose replacement Debian 12 lacks. */
#define CARES_NO_DEPRECATED
#include <ares.h>

#include "base/buffer.h"
#include "daemon/kinds/endpoint.h"
#include "loop/list.h"

/* clang-format off */
#define PH_ARES_FUNCTIONS(X) \
    X(library_init) X(init_options) X(destroy) X(set_servers_ports) X(get_servers_ports) X(strerror) \
    X(process_fd) X(timeout) X(query) X(getaddrinfo) X(freeaddrinfo) \
    X(parse_a_reply) X(parse_aaaa_reply) X(parse_ns_reply) X(parse_mx_reply) X(parse_srv_reply) \
    X(parse_txt_reply_ext) X(free_hostent) X(free_data)
/* clang-format on */

struct ph_ares {
#define PH_ARES_MEMBER(name) __typeof__(ares_##name) *(name);
    PH_ARES_FUNCTIONS(PH_ARES_MEMBER)
#undef PH_ARES_MEMBER
};

/* Filled in by the first ph_resolver_open(). */
extern struct ph_ares ph_ares;

/* Starts zeroed. */
struct ph_resolver {
    ares_channel channel;
    struct ph_loop *loop;
    struct ph_timer timer;
    struct ph_link sockets;
};

/*
 * `server` is NULL for the system's, and `flags` are ARES_FLAG_s. A question is asked up to three
 * times within `timeout`. Returns NULL, or what went wrong; close it either way.
 */
const char *ph_resolver_open(struct ph_resolver *resolver, struct ph_loop *loop,
                             const struct ph_endpoint *server, int flags, uint64_t timeout);

/* Call this after giving the channel a question. */
void ph_resolver_await(struct ph_resolver *resolver);

/* Adds the servers that it asks, as ADDRESS:PORT with " or " between. It must have opened. */
void ph_resolver_list_servers(const struct ph_resolver *resolver, struct ph_buffer *out);

/* What an ARES_ status means. */
const char *ph_resolver_error(int status);

/* Not from a callback of c-ares. Open questions are called back with ARES_EDESTRUCTION. */
void ph_resolver_close(struct ph_resolver *resolver);

#endif
