#include "daemon/kinds/resolver.h"

#include <arpa/inet.h>
#include <arpa/nameser.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <sys/param.h>

#define MAX_FIRST_WAIT (2 * PH_SECOND)

struct ph_ares ph_ares;

/* It is freed with the resolver, because c-ares closes a socket from that socket's callback. */
struct dns_socket {
    struct ph_link link;
    struct ph_resolver *resolver;
    struct ph_watch watch;
    int fd; /* ARES_SOCKET_BAD once closed */
};

static bool open_library(void)
{
    static bool opened;
    if (opened)
        return true;
    void *library = dlopen("libcares.so.2", RTLD_LAZY | RTLD_LOCAL);
    opened = library != NULL;
#define FIND(name) opened = opened && (*(void **)&ph_ares.name = dlsym(library, "ares_" #name));
    PH_ARES_FUNCTIONS(FIND)
    return opened = opened && ph_ares.library_init(ARES_LIB_INIT_ALL) == ARES_SUCCESS;
}

void ph_resolver_await(struct ph_resolver *resolver)
{
    struct timeval wait;
    if (ph_ares.timeout(resolver->channel, NULL, &wait))
        ph_timer_start(resolver->loop, &resolver->timer,
                       (uint64_t)wait.tv_sec * PH_SECOND + (uint64_t)wait.tv_usec * 1000 + PH_MS);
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
    ph_ares.process_fd(socket->resolver->channel,
                       socket->watch.ready & PH_READABLE ? socket->fd : ARES_SOCKET_BAD,
                       socket->watch.ready & PH_WRITABLE ? socket->fd : ARES_SOCKET_BAD);
    ph_resolver_await(socket->resolver);
}

static struct dns_socket *socket_for(struct ph_resolver *resolver, int fd)
{
    for (struct ph_link *link = resolver->sockets.next; link != &resolver->sockets;
         link = link->next)
        if (PH_CONTAINER(link, struct dns_socket, link)->fd == fd)
            return PH_CONTAINER(link, struct dns_socket, link);
    struct dns_socket *socket = ph_allocate(1, sizeof(*socket));
    socket->resolver = resolver;
    socket->fd = fd;
    ph_watch_init(&socket->watch, fd, on_ready, socket);
    ph_list_append(&resolver->sockets, &socket->link);
    return socket;
}

static void on_socket_state(void *data, ares_socket_t fd, int readable, int writable)
{
    struct ph_resolver *resolver = data;
    struct dns_socket *socket = socket_for(resolver, fd);
    if (readable || writable) {
        ph_watch_start(resolver->loop, &socket->watch,
                       (readable ? PH_READABLE : 0) | (writable ? PH_WRITABLE : 0));
    } else {
        ph_watch_stop(resolver->loop, &socket->watch);
        socket->fd = ARES_SOCKET_BAD;
    }
}

static int use_server(ares_channel channel, const struct ph_endpoint *server)
{
    struct ares_addr_port_node node = {.family = server->family == PH_IPV6 ? AF_INET6 : AF_INET,
                                       .udp_port = server->port,
                                       .tcp_port = server->port};
    inet_pton(node.family, server->host, &node.addr);
    return ph_ares.set_servers_ports(channel, &node);
}

const char *ph_resolver_open(struct ph_resolver *resolver, struct ph_loop *loop,
                             const struct ph_endpoint *server, int flags, uint64_t timeout)
{
    if (!open_library())
        return "c-ares (libcares.so.2) is not installed";
    resolver->loop = loop;
    ph_list_init(&resolver->sockets);
    ph_timer_init(&resolver->timer, on_timer, resolver);
    /* The wait doubles with each try. */
    struct ares_options options = {.flags = flags,
                                   .timeout = (int)(MIN(timeout / 4, MAX_FIRST_WAIT) / PH_MS) + 1,
                                   .tries = 3,
                                   .sock_state_cb = on_socket_state,
                                   .sock_state_cb_data = resolver};
    int status = ph_ares.init_options(&resolver->channel, &options,
                                      ARES_OPT_FLAGS | ARES_OPT_TIMEOUTMS | ARES_OPT_TRIES |
                                          ARES_OPT_SOCK_STATE_CB);
    if (status == ARES_SUCCESS && server)
        status = use_server(resolver->channel, server);
    return status == ARES_SUCCESS ? NULL : ph_ares.strerror(status);
}

void ph_resolver_list_servers(const struct ph_resolver *resolver, struct ph_buffer *out)
{
    struct ares_addr_port_node *servers = NULL;
    ph_ares.get_servers_ports(resolver->channel, &servers);
    for (const struct ares_addr_port_node *node = servers; node; node = node->next) {
        char address[INET6_ADDRSTRLEN];
        ph_buffer_format(out, node->family == AF_INET6 ? "[%s]:%d%s" : "%s:%d%s",
                         inet_ntop(node->family, &node->addr, address, sizeof(address)),
                         node->udp_port ? node->udp_port : NS_DEFAULTPORT,
                         node->next ? " or " : "");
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
