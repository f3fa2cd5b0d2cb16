#include "daemon/http/listener.h"

#include <errno.h>
#include <netdb.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "daemon/http/router.h"
#include "daemon/util/limits.h"

#define ACCEPT_PAUSE (100 * PH_MS)

/* The library times only silence, so a byte now and then would keep a connection for ever. */
#define HEAD_TIME (60 * PH_SECOND)
#define EXCHANGE_TIME (300 * PH_SECOND)

enum { IDLE_SECONDS = 30, MAX_HEADER_BYTES = 32 * PH_KIB };

struct ph_http_listener {
    struct ph_site site;
    struct MHD_Daemon *mhd;
    struct ph_watch watch;
    struct ph_timer timer;
    char *address;
    unsigned connections;
    bool crowded; /* the log has said so */
};

static void pump(struct ph_loop *loop, void *data)
{
    struct ph_http_listener *listener = data;
    MHD_UNSIGNED_LONG_LONG milliseconds;
    errno = 0;
    ph_mhd.run(listener->mhd);
    /* A connection that cannot be accepted keeps the descriptor readable. */
    if (errno == EMFILE || errno == ENFILE) {
        ph_watch_stop(loop, &listener->watch);
        ph_timer_start(loop, &listener->timer, ACCEPT_PAUSE);
        return;
    }
    ph_watch_start(loop, &listener->watch, PH_READABLE);
    ph_timer_stop(loop, &listener->timer);
    if (ph_mhd.get_timeout(listener->mhd, &milliseconds) != MHD_YES)
        return;
    if (milliseconds)
        ph_timer_start(loop, &listener->timer, milliseconds * PH_MS);
    else
        ph_immediate(loop, &listener->site.pump);
}

/* ---- Each connection's deadline ---- */

/* The library sees the connection end, and closes it. */
static void cut_off(struct ph_loop *loop, void *connection)
{
    (void)loop;
    shutdown(ph_mhd_socket(connection), SHUT_RDWR);
}

static void allow(const struct ph_site *site, struct MHD_Connection *connection, uint64_t time)
{
    struct ph_timer *deadline =
        ph_mhd.get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    ph_timer_start(site->jobs->loop, deadline, time);
}

static enum MHD_Result on_request(void *site, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *bytes,
                                  size_t *size, void **context)
{
    if (!*context)
        allow(site, connection, EXCHANGE_TIME);
    return ph_router_handle(site, connection, path, method, version, bytes, size, context);
}

static void on_completed(void *site, struct MHD_Connection *connection, void **context,
                         enum MHD_RequestTerminationCode code)
{
    allow(site, connection, HEAD_TIME);
    ph_router_completed(site, connection, context, code);
}

/* ---- The listener ---- */

/* Short of descriptors or at its limit of connections, the library stops listening. It only starts
 * again in the turn after a connection has closed, and asks for no such turn. */
static void on_connection(void *data, struct MHD_Connection *connection, void **context,
                          enum MHD_ConnectionNotificationCode code)
{
    struct ph_http_listener *listener = data;
    struct ph_loop *loop = listener->site.jobs->loop;
    if (code == MHD_CONNECTION_NOTIFY_CLOSED) {
        ph_timer_stop(loop, *context);
        free(*context);
        listener->crowded &= --listener->connections > PH_MAX_CONNECTIONS / 2;
        ph_immediate(loop, &listener->site.pump);
        return;
    }
    struct ph_timer *deadline = *context = ph_allocate(1, sizeof(*deadline));
    ph_timer_init(deadline, cut_off, connection);
    ph_timer_start(loop, deadline, HEAD_TIME);
    if (++listener->connections == PH_MAX_CONNECTIONS && !listener->crowded) {
        listener->crowded = true;
        ph_log(listener->site.jobs->log, PH_WARNING, NULL,
               "the listener is at its limit of %d connections, so others wait",
               PH_MAX_CONNECTIONS);
    }
}

static int bind_to(const struct addrinfo *address)
{
    int fd = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(fd, address->ai_addr, address->ai_addrlen) == 0 && listen(fd, SOMAXCONN) == 0)
        return fd;
    int error = -errno;
    if (fd >= 0)
        close(fd);
    return error;
}

/* A name with both kinds of address, as `localhost` has, means its IPv4 one. */
static int open_socket(const struct ph_config *config, struct ph_problem *problem)
{
    struct addrinfo *found;
    int error = getaddrinfo(config->listen_host, config->listen_port,
                            &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    int fd = -1;
    if (!error) {
        const struct addrinfo *address = found;
        while (address->ai_family != AF_INET && address->ai_next)
            address = address->ai_next;
        fd = bind_to(address);
        freeaddrinfo(found);
    }
    if (fd < 0)
        ph_problem(problem, "cannot listen on %s:%s: %s", config->listen_host, config->listen_port,
                   error ? gai_strerror(error) : strerror(-fd));
    return fd;
}

static char *address_of(int fd)
{
    struct sockaddr_storage address = {0};
    socklen_t size = sizeof(address);
    char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "";
    if (getsockname(fd, (struct sockaddr *)&address, &size) == 0)
        getnameinfo((struct sockaddr *)&address, size, host, sizeof(host), port, sizeof(port),
                    NI_NUMERICHOST | NI_NUMERICSERV);
    return ph_format(address.ss_family == AF_INET6 ? "[%s]:%s" : "%s:%s", host, port);
}

struct ph_http_listener *ph_http_listener_open(struct ph_state *state,
                                               const struct ph_status *status,
                                               const struct ph_config *config,
                                               struct ph_problem *problem)
{
    if (!ph_mhd_open()) {
        ph_problem(problem, "`listen` needs libmicrohttpd, which is not installed");
        return NULL;
    }
    int fd = open_socket(config, problem);
    if (fd < 0)
        return NULL;
    struct ph_http_listener *listener = ph_allocate(1, sizeof(*listener));
    *listener = (struct ph_http_listener){
        .site = {.jobs = state->jobs, .state = state, .status = status}, .address = address_of(fd)};
    ph_list_init(&listener->site.suspended);
    /* clang-format off */
    listener->mhd = ph_mhd.start_daemon(MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL,
        on_request, &listener->site,
        MHD_OPTION_LISTEN_SOCKET, fd,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)PH_MAX_CONNECTIONS,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)MAX_HEADER_BYTES,
        MHD_OPTION_NOTIFY_COMPLETED, on_completed, &listener->site,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, listener,
        MHD_OPTION_END);
    /* clang-format on */
    if (!listener->mhd) {
        ph_problem(problem, "cannot listen on %s: libmicrohttpd did not start", listener->address);
        free(listener->address);
        free(listener);
        return NULL;
    }
    ph_task_init(&listener->site.pump, pump, listener);
    ph_timer_init(&listener->timer, pump, listener);
    ph_watch_init(&listener->watch,
                  ph_mhd.get_daemon_info(listener->mhd, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd, pump,
                  listener);
    ph_immediate(state->jobs->loop, &listener->site.pump);
    return listener;
}

void ph_http_listener_close(struct ph_http_listener *listener)
{
    if (!listener)
        return;
    struct ph_loop *loop = listener->site.jobs->loop;
    /* libmicrohttpd aborts if it is stopped with a connection suspended. */
    listener->site.closing = true;
    while (!ph_list_empty(&listener->site.suspended))
        ph_route_resume(PH_CONTAINER(listener->site.suspended.next, struct ph_route_request, link));
    /* One turn takes up the resumed connections, and the next sends their answers. */
    ph_mhd.run(listener->mhd);
    ph_mhd.run(listener->mhd);
    ph_timer_stop(loop, &listener->timer);
    ph_watch_stop(loop, &listener->watch);
    ph_mhd.stop_daemon(listener->mhd);
    ph_cancel(loop, &listener->site.pump);
    free(listener->address);
    free(listener);
}

const char *ph_http_listener_address(const struct ph_http_listener *listener)
{
    return listener->address;
}
