/*
 * A c-ares channel on the loop. The library is opened on first use. Unlike getaddrinfo(), it takes
 * no pool thread, so a dead name server holds up no other work.
 */
#ifndef PH_NET_DNS_RESOLVER_H
#define PH_NET_DNS_RESOLVER_H

/* Later versions deprecate functions whose replacements Debian 12 lacks. */
#define CARES_NO_DEPRECATED
#include <ares.h>

#include "base/buffer.h"
#include "loop/loop.h"

/* clang-format off */
#define PH_ARES_FUNCTIONS(X) \
    X(library_init) X(init_options) X(destroy) X(cancel) X(strerror) X(process_fd) X(timeout) \
    X(set_servers_ports) X(set_servers_ports_csv) X(get_servers_ports) \
    X(set_local_ip4) X(set_local_ip6) \
    X(set_socket_configure_callback) X(query) X(gethostbyaddr) X(getaddrinfo) X(freeaddrinfo) \
    X(expand_name) X(free_string) X(free_data)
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
    const void *serving; /* the socket whose callback is running */
    const char *subject; /* what is being asked about, for a world that refuses; may be NULL */
};

/*
 * Asks the system's servers, until it is given others. `flags` are ARES_FLAG_s. The wait for an
 * answer doubles with each try, and is the library's own if `first_wait_ms` is negative.
 * Returns NULL, or what went wrong; close it either way.
 */
const char *ph_resolver_open(struct ph_resolver *resolver, struct ph_loop *loop, int flags,
                             int first_wait_ms, int tries);

/* Each is ADDRESS:PORT or [ADDRESS]:PORT, with commas between. Returns an ARES_ status. */
int ph_resolver_set_servers(struct ph_resolver *resolver, const char *servers);

/* Adds the servers that it asks, as ADDRESS:PORT or [ADDRESS]:PORT. It must have opened. */
void ph_resolver_list_servers(const struct ph_resolver *resolver, const char *between,
                              struct ph_buffer *out);

/* Call this after giving the channel a question, or cancelling its questions. */
void ph_resolver_await(struct ph_resolver *resolver);

/* What an ARES_ status means. */
const char *ph_resolver_error(int status);

/* Not from a callback of c-ares. Open questions are called back with ARES_EDESTRUCTION. */
void ph_resolver_close(struct ph_resolver *resolver);

#endif
