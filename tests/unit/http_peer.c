#include "tests/unit/http_peer.h"

#include <errno.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "loop/list.h"
#include "tests/unit/http_tally.h"

struct connection {
    struct ph_link link;
    struct ph_watch watch;
    struct peer *peer;
    int fd;
    char request[1024];
    size_t size, owed;
    bool held;
};

static void hang_up(struct connection *connection)
{
    ph_watch_stop(connection->peer->loop, &connection->watch);
    ph_unlink(&connection->link);
    connection->peer->open--;
    close(connection->fd);
    free(connection);
}

static void reply(struct connection *connection, const char *head, const char *body, size_t more)
{
    char text[2048];
    int size = snprintf(text, sizeof(text), "HTTP/1.1 %s\r\nContent-Length: %zu\r\n\r\n%s", head,
                        strlen(body) + more, body);
    send(connection->fd, text, (size_t)size, MSG_NOSIGNAL);
    connection->owed = more;
}

static void send_many_headers(int fd)
{
    char line[1024];
    snprintf(line, sizeof(line), "X-Filler: %01000d\r\n", 0);
    send(fd, "HTTP/1.1 200 OK\r\n", 17, MSG_NOSIGNAL);
    for (int i = 0; i < 140; i++)
        send(fd, line, strlen(line), MSG_NOSIGNAL);
}

static void answer(struct connection *connection)
{
    const char *path = strchr(connection->request, ' ') + 1;
    if (strncmp(path, "/bytes/", 7) == 0) {
        reply(connection, "200 OK", "", strtoul(path + 7, NULL, 10));
    } else if (strncmp(path, "/to/", 4) == 0) {
        char head[256];
        snprintf(head, sizeof(head), "302 Found\r\nLocation: %.*s", (int)strcspn(path + 4, " "),
                 path + 4);
        reply(connection, head, "moved", 0);
    } else if (strncmp(path, "/headers", 8) == 0) {
        send_many_headers(connection->fd);
    } else if (strncmp(path, "/hold", 5) == 0) {
        connection->held = true;
        connection->peer->held++;
    } else {
        reply(connection, "200 OK", connection->request, 0);
    }
}

static bool is_whole(const char *request)
{
    const char *end = strstr(request, "\r\n\r\n"), *length = strstr(request, "Content-Length: ");
    if (strstr(request, "chunked"))
        return strstr(request, "\r\n0\r\n\r\n") != NULL;
    return end && strlen(end + 4) >= (length ? strtoul(length + 16, NULL, 10) : 0);
}

static void on_ready(struct ph_loop *loop, void *data)
{
    static const char filler[64 << 10];
    struct connection *connection = data;
    size_t owed = connection->owed, room = sizeof(connection->request) - 1 - connection->size;
    ssize_t count =
        owed ? send(connection->fd, filler, owed < sizeof(filler) ? owed : sizeof(filler),
                    MSG_NOSIGNAL | MSG_DONTWAIT)
             : recv(connection->fd, connection->request + connection->size, room, MSG_DONTWAIT);
    if (count <= 0) {
        if (count == 0 || errno != EAGAIN)
            hang_up(connection);
        return;
    }
    if (owed) {
        connection->owed -= (size_t)count;
        connection->peer->sent += (size_t)count;
    } else {
        connection->request[connection->size += (size_t)count] = '\0';
        if (is_whole(connection->request)) {
            connection->size = 0;
            answer(connection);
        }
    }
    ph_watch_start(loop, &connection->watch, connection->owed ? PH_WRITABLE : PH_READABLE);
}

static void on_connection(struct ph_loop *loop, void *data)
{
    struct peer *peer = data;
    for (int fd; (fd = accept(peer->fd, NULL, NULL)) >= 0; peer->accepted++, peer->open++) {
        /* Not by malloc(), which test_allocation_io makes fail. */
        struct connection *connection = reallocarray(NULL, 1, sizeof(*connection));
        if (!connection)
            abort();
        *connection = (struct connection){.peer = peer, .fd = fd};
        ph_list_append(&peer->connections, &connection->link);
        ph_watch_init(&connection->watch, fd, on_ready, connection);
        ph_unref(loop, &connection->watch.task);
        ph_watch_start(loop, &connection->watch, PH_READABLE);
    }
}

void peer_open(struct peer *peer, struct ph_loop *loop)
{
    *peer = (struct peer){.loop = loop, .fd = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0)};
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof(address);
    assert_int_equal(bind(peer->fd, (struct sockaddr *)&address, size), 0);
    assert_int_equal(listen(peer->fd, 1024), 0);
    assert_int_equal(getsockname(peer->fd, (struct sockaddr *)&address, &size), 0);
    peer->port = ntohs(address.sin_port);
    ph_list_init(&peer->connections);
    ph_watch_init(&peer->watch, peer->fd, on_connection, peer);
    ph_unref(loop, &peer->watch.task);
    ph_watch_start(loop, &peer->watch, PH_READABLE);
}

void peer_release(struct peer *peer)
{
    for (struct ph_link *at = peer->connections.next; at != &peer->connections; at = at->next) {
        struct connection *connection = PH_CONTAINER(at, struct connection, link);
        if (connection->held)
            reply(connection, "200 OK", "released", 0);
        connection->held = false;
    }
    peer->held = 0;
}

void peer_end_connections(struct peer *peer)
{
    for (struct ph_link *at = peer->connections.next; at != &peer->connections; at = at->next)
        shutdown(PH_CONTAINER(at, struct connection, link)->fd, SHUT_WR);
}

void peer_close(struct peer *peer)
{
    for (struct ph_link *at = peer->connections.next, *next; at != &peer->connections; at = next) {
        next = at->next;
        hang_up(PH_CONTAINER(at, struct connection, link));
    }
    ph_watch_stop(peer->loop, &peer->watch);
    close(peer->fd);
}
