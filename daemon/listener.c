#include <errno.h>
#include <netdb.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "daemon/daemon.h"
#include "daemon/limits.h"
#include "daemon/metrics.h"
#include "daemon/webhook.h"

#define HOOKS "/hooks/"
#define REST (100 * PH_MS)

enum { IDLE_SECONDS = 30, HEADER_ROOM = 32 * PH_KIB, METRICS_BLOCK = 32 * PH_KIB };

struct ph_http_listener {
    struct ph_daemon *daemon;
    struct MHD_Daemon *mhd;
    struct ph_watch watch;
    struct ph_timer timer;
    struct ph_task pump;
    struct ph_webhooks webhooks;
    char *address;
    unsigned connections;
    bool crowded; /* the log has said so */
};

/* ---- /metrics ---- */

struct scrape {
    struct ph_daemon *daemon;
    struct ph_metrics_cursor cursor;
    struct ph_buffer text;
};

static ssize_t read_metrics(void *data, uint64_t position, char *bytes, size_t room)
{
    (void)position;
    struct scrape *scrape = data;
    while (scrape->text.size < room &&
           ph_metrics_continue(scrape->daemon, &scrape->cursor, &scrape->text))
        continue;
    size_t size = MIN(room, scrape->text.size);
    if (!size)
        return MHD_CONTENT_READER_END_OF_STREAM;
    memcpy(bytes, scrape->text.bytes, size);
    ph_buffer_drop(&scrape->text, size);
    return (ssize_t)size;
}

static void free_scrape(void *data)
{
    struct scrape *scrape = data;
    ph_config_drop(scrape->cursor.config);
    ph_buffer_free(&scrape->text);
    free(scrape);
}

static enum MHD_Result reply_with_metrics(struct ph_daemon *daemon,
                                          struct MHD_Connection *connection)
{
    struct scrape *scrape = ph_allocate(1, sizeof(*scrape));
    *scrape = (struct scrape){daemon, .cursor.config = ph_config_hold(daemon->config)};
    struct MHD_Response *response = ph_must(ph_mhd.create_response_from_callback(
        MHD_SIZE_UNKNOWN, METRICS_BLOCK, read_metrics, scrape, free_scrape));
    ph_mhd.add_response_header(response, "Content-Type",
                               "text/plain; version=0.0.4; charset=utf-8");
    enum MHD_Result result = ph_mhd.queue_response(connection, MHD_HTTP_OK, response);
    ph_mhd.destroy_response(response);
    return result;
}

/* ---- Routing ---- */

/* Stands for a request whose headers have been seen. Answering before its end would close the
 * connection. */
static char plain_request;

static enum MHD_Result route(void *data, struct MHD_Connection *connection, const char *path,
                             const char *method, const char *version, const char *bytes,
                             size_t *size, void **request)
{
    (void)version;
    struct ph_http_listener *listener = data;
    bool hook = strncmp(path, HOOKS, strlen(HOOKS)) == 0;
    if (hook && strcmp(method, "POST") == 0)
        return ph_webhook_handle(&listener->webhooks, connection, path + strlen(HOOKS), bytes, size,
                                 request);
    bool reads = strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0;
    if (reads && (!*request || *size)) {
        *request = &plain_request;
        return *size ? MHD_NO : MHD_YES;
    }

    bool health = strcmp(path, "/healthz") == 0, stopping = listener->daemon->stopping;
    if (!hook && !health && strcmp(path, "/metrics") != 0)
        return ph_mhd_reply(connection, MHD_HTTP_NOT_FOUND,
                            "not found: try /healthz, /metrics or /hooks/JOB", NULL, NULL);
    if (hook || !reads)
        return ph_mhd_reply(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "method not allowed", "Allow",
                            hook ? "POST" : "GET, HEAD");
    if (health)
        return ph_mhd_reply(connection, stopping ? MHD_HTTP_SERVICE_UNAVAILABLE : MHD_HTTP_OK,
                            stopping ? "stopping" : "ok", NULL, NULL);
    return reply_with_metrics(listener->daemon, connection);
}

static void on_completed(void *data, struct MHD_Connection *connection, void **request,
                         enum MHD_RequestTerminationCode code)
{
    (void)data, (void)connection, (void)code;
    if (*request != &plain_request)
        ph_webhook_free(*request);
    *request = NULL;
}

/* ---- Driving libmicrohttpd ---- */

static void pump(struct ph_loop *loop, void *data)
{
    struct ph_http_listener *listener = data;
    MHD_UNSIGNED_LONG_LONG milliseconds;
    errno = 0;
    ph_mhd.run(listener->mhd);
    /* A connection that cannot be accepted keeps the descriptor readable. */
    if (errno == EMFILE || errno == ENFILE) {
        ph_watch_stop(loop, &listener->watch);
        ph_timer_start(loop, &listener->timer, REST);
        return;
    }
    ph_watch_start(loop, &listener->watch, PH_READABLE);
    ph_timer_stop(loop, &listener->timer);
    if (ph_mhd.get_timeout(listener->mhd, &milliseconds) != MHD_YES)
        return;
    if (milliseconds)
        ph_timer_start(loop, &listener->timer, milliseconds * PH_MS);
    else
        ph_immediate(loop, &listener->pump);
}

/* Short of descriptors or at its limit of connections, the library stops listening. It only starts
 * again in the turn after a connection has closed, and asks for no such turn. */
static void on_connection(void *data, struct MHD_Connection *connection, void **context,
                          enum MHD_ConnectionNotificationCode code)
{
    (void)connection, (void)context;
    struct ph_http_listener *listener = data;
    if (code == MHD_CONNECTION_NOTIFY_CLOSED) {
        listener->crowded &= --listener->connections > PH_MOST_CONNECTIONS / 2;
        ph_immediate(listener->daemon->loop, &listener->pump);
    } else if (++listener->connections == PH_MOST_CONNECTIONS && !listener->crowded) {
        listener->crowded = true;
        ph_log(&listener->daemon->log, PH_WARNING, NULL,
               "the listener is at its limit of %d connections, so others wait",
               PH_MOST_CONNECTIONS);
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

struct ph_http_listener *ph_http_listener_open(struct ph_daemon *daemon,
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
    *listener = (struct ph_http_listener){daemon, .webhooks = {daemon, .pump = &listener->pump},
                                          .address = address_of(fd)};
    ph_list_init(&listener->webhooks.suspended);
    /* clang-format off */
    listener->mhd = ph_mhd.start_daemon(MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, route, listener,
        MHD_OPTION_LISTEN_SOCKET, fd,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)PH_MOST_CONNECTIONS,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)HEADER_ROOM,
        MHD_OPTION_NOTIFY_COMPLETED, on_completed, NULL,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, listener,
        MHD_OPTION_END);
    /* clang-format on */
    if (!listener->mhd) {
        ph_problem(problem, "cannot listen on %s: libmicrohttpd did not start", listener->address);
        free(listener->address);
        free(listener);
        return NULL;
    }
    ph_task_init(&listener->pump, pump, listener);
    ph_timer_init(&listener->timer, pump, listener);
    ph_watch_init(&listener->watch,
                  ph_mhd.get_daemon_info(listener->mhd, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd, pump,
                  listener);
    ph_immediate(daemon->loop, &listener->pump);
    return listener;
}

void ph_http_listener_close(struct ph_http_listener *listener)
{
    if (!listener)
        return;
    struct ph_loop *loop = listener->daemon->loop;
    /* One turn takes up the resumed connections, and the next sends their answers. */
    ph_webhooks_resume(&listener->webhooks);
    ph_mhd.run(listener->mhd);
    ph_mhd.run(listener->mhd);
    ph_timer_stop(loop, &listener->timer);
    ph_watch_stop(loop, &listener->watch);
    ph_mhd.stop_daemon(listener->mhd);
    ph_cancel(loop, &listener->pump);
    free(listener->address);
    free(listener);
}

const char *ph_http_listener_address(const struct ph_http_listener *listener)
{
    return listener->address;
}
