#include "net/dns/resolver.h"

#include <arpa/inet.h>
#include <arpa/nameser.h>
#include <stdlib.h>

#include "base/library.h"
#include "net/stream/sockets.h"

struct ph_ares ph_ares;

/* It is used again and not freed, because c-ares closes a socket from that socket's callback. */
struct dns_socket {
    struct ph_link link;
    struct ph_resolver *resolver;
    struct ph_watch watch;
    int fd; /* ARES_SOCKET_BAD once closed */
};

static bool start(void)
{
    return ph_ares.library_init(ARES_LIB_INIT_ALL) == ARES_SUCCESS;
}

static struct ph_library library = {.file = "libcares.so.2",
                                    .prefix = "ares_",
                                    .names = PH_ARES_FUNCTIONS(PH_LIBRARY_NAME),
                                    .table = &ph_ares,
                                    .start = start};

void ph_resolver_await(struct ph_resolver *resolver)
{
    struct timeval wait;
    if (ph_ares.timeout(resolver->channel, NULL, &wait))
        ph_timer_start(resolver->loop, &resolver->timer,
                       (uint64_t)wait.tv_sec * PH_SECOND + (uint64_t)wait.tv_usec * 1000 + PH_MS);
    else
        ph_timer_stop(resolver->loop, &resolver->timer);
}

static void on_timer(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct ph_resolver *resolver = data;
    ph_ares.process_fd(resolver->channel, ARES_SOCKET_BAD, ARES_SOCKET_BAD);
    ph_resolver_await(resolver);
}

static void on_ready(struct ph_loop *loop, void *data)
{
    (void)loop;
    const struct dns_socket *socket = data;
    socket->resolver->serving = socket;
    ph_ares.process_fd(socket->resolver->channel,
                       socket->watch.ready & PH_READABLE ? socket->fd : ARES_SOCKET_BAD,
                       socket->watch.ready & PH_WRITABLE ? socket->fd : ARES_SOCKET_BAD);
    socket->resolver->serving = NULL;
    ph_resolver_await(socket->resolver);
}

static struct dns_socket *find_socket(const struct ph_resolver *resolver, int fd)
{
    for (struct ph_link *link = resolver->sockets.next; link != &resolver->sockets;
         link = link->next) {
        struct dns_socket *socket = PH_CONTAINER(link, struct dns_socket, link);
        if (socket->fd == fd && (fd != ARES_SOCKET_BAD || socket != resolver->serving))
            return socket;
    }
    return NULL;
}

/* c-ares has a new socket, which has yet to be connected. */
static int on_new_socket(ares_socket_t fd, int type, void *data)
{
    (void)type;
    struct ph_resolver *resolver = data;
    const struct ph_world *world = resolver->loop->world;
    const struct ph_sockets *sockets = ph_sockets_of(world);
    if (sockets->query && sockets->query(world, resolver->subject ? resolver->subject : "a name"))
        return -1;
    struct dns_socket *socket = find_socket(resolver, fd);
    socket = socket ? socket : find_socket(resolver, ARES_SOCKET_BAD);
    if (!socket) {
        if (!(socket = malloc(sizeof(*socket))))
            return -1;
        ph_list_append(&resolver->sockets, &socket->link);
    }
    socket->resolver = resolver;
    socket->fd = fd;
    ph_watch_init(&socket->watch, fd, on_ready, socket);
    return 0;
}

static void on_socket_state(void *data, ares_socket_t fd, int readable, int writable)
{
    struct ph_resolver *resolver = data;
    struct dns_socket *socket = find_socket(resolver, fd);
    if (!socket)
        return;
    if (readable || writable) {
        ph_watch_start(resolver->loop, &socket->watch,
                       (readable ? PH_READABLE : 0) | (writable ? PH_WRITABLE : 0));
    } else {
        ph_watch_stop(resolver->loop, &socket->watch);
        socket->fd = ARES_SOCKET_BAD;
    }
}

const char *ph_resolver_open(struct ph_resolver *resolver, struct ph_loop *loop, int flags,
                             int first_wait_ms, int tries)
{
    if (!ph_library_open(&library))
        return "c-ares (libcares.so.2) is not installed";
    resolver->loop = loop;
    ph_list_init(&resolver->sockets);
    ph_timer_init(&resolver->timer, on_timer, resolver);
    struct ares_options options = {.flags = flags,
                                   .timeout = first_wait_ms,
                                   .tries = tries,
                                   .sock_state_cb = on_socket_state,
                                   .sock_state_cb_data = resolver};
    int given = ARES_OPT_FLAGS | ARES_OPT_TRIES | ARES_OPT_SOCK_STATE_CB |
                (first_wait_ms < 0 ? 0 : ARES_OPT_TIMEOUTMS);
#ifdef ARES_OPT_QUERY_CACHE
    given |= ARES_OPT_QUERY_CACHE; /* for no time: later versions would keep answers for an hour */
#endif
    int status = ph_ares.init_options(&resolver->channel, &options, given);
    if (status != ARES_SUCCESS)
        return ph_ares.strerror(status);
    ph_ares.set_socket_configure_callback(resolver->channel, on_new_socket, resolver);
    return NULL;
}

int ph_resolver_set_servers(struct ph_resolver *resolver, const char *servers)
{
    return *servers ? ph_ares.set_servers_ports_csv(resolver->channel, servers)
                    : ph_ares.set_servers_ports(resolver->channel, NULL);
}

void ph_resolver_list_servers(const struct ph_resolver *resolver, const char *between,
                              struct ph_buffer *out)
{
    struct ares_addr_port_node *servers = NULL;
    ph_ares.get_servers_ports(resolver->channel, &servers);
    for (const struct ares_addr_port_node *node = servers; node; node = node->next) {
        char address[INET6_ADDRSTRLEN];
        ph_buffer_format(out, node->family == AF_INET6 ? "[%s]:%d%s" : "%s:%d%s",
                         inet_ntop(node->family, &node->addr, address, sizeof(address)),
                         node->udp_port ? node->udp_port : NS_DEFAULTPORT,
                         node->next ? between : "");
    }
    ph_ares.free_data(servers);
}

const char *ph_resolver_error(int status)
{
    return status == ARES_ESERVFAIL ? "the name server answered SERVFAIL"
                                    : ph_ares.strerror(status);
}

void ph_resolver_close(struct ph_resolver *resolver)
{
    if (!resolver->channel)
        return;
    ph_ares.destroy(resolver->channel);
    ph_timer_stop(resolver->loop, &resolver->timer);
    for (struct ph_link *link; (link = ph_list_shift(&resolver->sockets));)
        free(PH_CONTAINER(link, struct dns_socket, link));
}
