#include "net/http/hangups.h"

#include <netinet/in.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "net/http/transfer.h"

enum { BATCH = 64 };

static void on_hangup(struct ph_loop *loop, void *client)
{
    (void)loop;
    ph_http_hangups_collect(client);
}

void ph_http_hangups_add(struct ph_http_client *client, struct ph_http_socket *socket)
{
    if (client->hangups_fd < 0) {
        if ((client->hangups_fd = epoll_create1(EPOLL_CLOEXEC)) < 0)
            return;
        ph_watch_init(&client->hangups, client->hangups_fd, on_hangup, client);
        ph_unref(client->loop, &client->hangups.task);
    }
    struct epoll_event event = {EPOLLRDHUP | EPOLLONESHOT, {.ptr = socket}};
    socket->in_hangups = epoll_ctl(client->hangups_fd, EPOLL_CTL_ADD, socket->fd, &event) == 0;
    if (socket->in_hangups && !client->hangups_count++)
        ph_watch_start(client->loop, &client->hangups, PH_READABLE);
}

void ph_http_hangups_remove(struct ph_http_client *client, struct ph_http_socket *socket)
{
    if (ph_linked(&socket->link))
        ph_unlink(&socket->link);
    if (!socket->in_hangups)
        return;
    socket->in_hangups = false;
    /* Closing would not do this while a child that has yet to exec holds the socket too. */
    epoll_ctl(client->hangups_fd, EPOLL_CTL_DEL, socket->fd, NULL);
    if (!--client->hangups_count)
        ph_watch_stop(client->loop, &client->hangups);
}

/* 0 for a Unix socket. The port is at one place in both kinds of Internet address. */
static int port_of(int fd)
{
    struct sockaddr_in6 address = {0};
    socklen_t size = sizeof(address);
    getsockname(fd, (struct sockaddr *)&address, &size);
    return address.sin6_family == AF_UNIX ? 0 : ntohs(address.sin6_port);
}

void ph_http_hangups_collect(struct ph_http_client *client)
{
    struct epoll_event events[BATCH];
    for (int count = BATCH; count == BATCH && client->hangups_count;) {
        count = epoll_wait(client->hangups_fd, events, BATCH, 0);
        for (int i = 0; i < count; i++) {
            struct ph_http_socket *socket = events[i].data.ptr;
            socket->port = port_of(socket->fd);
            ph_list_append(&client->hung_up, &socket->link);
        }
    }
    ph_http_hangups_answer(client);
}

/* libcurl does not watch the socket of a paused transfer, which HTTP/2 may have yet to write to. */
static bool is_in_use(const struct ph_http_client *client, const struct ph_http_socket *socket)
{
    if (ph_task_active(&socket->watch.task))
        return true;
    for (struct ph_link *at = client->running.next; at != &client->running; at = at->next) {
        const struct ph_http_transfer *transfer = PH_CONTAINER(at, struct ph_http_transfer, link);
        if (socket->port && transfer->port == socket->port)
            return true;
    }
    return false;
}

/* The descriptor is libcurl's to close, which it does when it next looks at the connection. */
void ph_http_hangups_answer(struct ph_http_client *client)
{
    for (struct ph_link *at = client->hung_up.next, *next; at != &client->hung_up; at = next) {
        next = at->next;
        struct ph_http_socket *socket = PH_CONTAINER(at, struct ph_http_socket, link);
        if (!is_in_use(client, socket)) {
            ph_http_hangups_remove(client, socket);
            shutdown(socket->fd, SHUT_WR);
        }
    }
}
