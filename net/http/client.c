#include "net/http/client.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "net/http/hangups.h"

void ph_http_client_wake(struct ph_http_client *client)
{
    ph_post(client->loop, &client->turn, PH_SOURCE_NETWORK);
}

void ph_http_client_lack_memory(struct ph_http_client *client)
{
    client->lacked_memory = true;
    ph_http_client_wake(client);
}

static struct ph_http_socket *socket_at(struct ph_http_client *client, int fd)
{
    if ((size_t)fd >= client->socket_room) {
        size_t room = 2 * (size_t)fd + 16;
        struct ph_http_socket **grown = realloc(client->sockets, room * sizeof(void *));
        if (!grown)
            return NULL;
        memset(grown + client->socket_room, 0, (room - client->socket_room) * sizeof(void *));
        client->sockets = grown;
        client->socket_room = room;
    }
    if (!client->sockets[fd])
        client->sockets[fd] = calloc(1, sizeof(struct ph_http_socket));
    return client->sockets[fd];
}

static void unwatch(struct ph_http_client *client, int fd)
{
    if ((size_t)fd < client->socket_room && client->sockets[fd])
        ph_watch_stop(client->loop, &client->sockets[fd]->watch);
}

static void renew(struct ph_http_client *client, struct ph_http_socket *socket, int fd)
{
    socket->client = client;
    socket->fd = fd;
    ph_watch_init(&socket->watch, fd, client->on_ready, socket);
    ph_unref(client->loop, &socket->watch.task);
}

int ph_http_client_watch_socket(CURL *easy, curl_socket_t fd, int what, void *data, void *assigned)
{
    (void)assigned;
    struct ph_http_client *client = data;
    if (what == CURL_POLL_REMOVE || what == CURL_POLL_NONE) {
        unwatch(client, fd);
        return 0;
    }
    struct ph_http_socket *socket = socket_at(client, fd);
    if (!socket) {
        ph_http_client_lack_memory(client);
        return 0;
    }
    if (!socket->adopted && !ph_task_active(&socket->watch.task))
        renew(client, socket, fd);
    socket->easy = easy;
    ph_watch_start(client->loop, &socket->watch,
                   (what & CURL_POLL_IN ? PH_READABLE : 0) |
                       (what & CURL_POLL_OUT ? PH_WRITABLE : 0));
    return 0;
}

void ph_http_client_adopt_socket(struct ph_http_client *client, curl_socket_t fd)
{
    fcntl(fd, F_SETFD, FD_CLOEXEC);
    struct ph_http_socket *socket = socket_at(client, fd);
    if (!socket)
        return;
    unwatch(client, fd);
    ph_http_hangups_remove(client, socket);
    renew(client, socket, fd);
    socket->adopted = true;
    ph_http_hangups_add(client, socket);
}

/* libcurl does not always remove a socket before it closes it. */
int ph_http_client_close_socket(void *data, curl_socket_t fd)
{
    struct ph_http_client *client = data;
    unwatch(client, fd);
    if ((size_t)fd < client->socket_room && client->sockets[fd]) {
        client->sockets[fd]->adopted = false;
        ph_http_hangups_remove(client, client->sockets[fd]);
    }
    return close(fd);
}

void ph_http_client_free_sockets(struct ph_http_client *client)
{
    for (size_t fd = 0; fd < client->socket_room; fd++) {
        unwatch(client, (int)fd);
        free(client->sockets[fd]);
    }
    free(client->sockets);
    if (client->hangups_fd >= 0) {
        ph_watch_stop(client->loop, &client->hangups);
        close(client->hangups_fd);
    }
}
