#include "js/webapi/messaging/port.h"

#include <stdlib.h>
#include <string.h>

pthread_mutex_t ph_ports_lock = PTHREAD_MUTEX_INITIALIZER;

struct ph_port {
    struct ph_link queue;
    size_t waiting;
    struct ph_port *peer;
    struct ph_port_owner *owner;
    atomic_uint users;
    bool closed, peer_closed;

    struct ph_link broadcasting;
    size_t name_size;
    char name[];
};

static struct ph_link broadcasters = {&broadcasters, &broadcasters};

static struct ph_port *new_port(size_t name_size)
{
    struct ph_port *port = calloc(1, sizeof(*port) + name_size);
    if (port) {
        ph_list_init(&port->queue);
        port->users = 1;
        port->name_size = name_size;
    }
    return port;
}

bool ph_port_pair(struct ph_port *ports[2])
{
    ports[0] = new_port(0);
    ports[1] = ports[0] ? new_port(0) : NULL;
    if (!ports[1]) {
        free(ports[0]);
        return false;
    }
    ports[0]->peer = ports[1];
    ports[1]->peer = ports[0];
    return true;
}

struct ph_port *ph_port_broadcast(const char *name, size_t size)
{
    struct ph_port *port = new_port(size);
    if (port) {
        memcpy(port->name, name, size);
        pthread_mutex_lock(&ph_ports_lock);
        ph_list_append(&broadcasters, &port->broadcasting);
        pthread_mutex_unlock(&ph_ports_lock);
    }
    return port;
}

static void notify(struct ph_port *port)
{
    if (port->owner)
        port->owner->notify(port->owner);
}

void ph_port_own(struct ph_port *port, struct ph_port_owner *owner)
{
    pthread_mutex_lock(&ph_ports_lock);
    port->owner = owner;
    if (port->waiting || port->peer_closed)
        notify(port);
    pthread_mutex_unlock(&ph_ports_lock);
}

struct ph_message *ph_port_push(struct ph_port *port, struct ph_message *message)
{
    if (port->closed)
        return message;
    ph_list_append(&port->queue, &message->link);
    port->waiting++;
    notify(port);
    return NULL;
}

static bool broadcast(const struct ph_port *port, const struct ph_message *message)
{
    for (struct ph_link *at = broadcasters.next; at != &broadcasters; at = at->next) {
        struct ph_port *other = PH_CONTAINER(at, struct ph_port, broadcasting);
        if (other == port || other->name_size != port->name_size ||
            memcmp(other->name, port->name, port->name_size) != 0)
            continue;
        struct ph_message *copy = ph_message_copy(message);
        if (!copy)
            return false;
        ph_port_push(other, copy);
    }
    return true;
}

bool ph_port_post(struct ph_port *port, struct ph_message *message)
{
    bool done = true;
    pthread_mutex_lock(&ph_ports_lock);
    if (port->peer)
        message = ph_port_push(port->peer, message);
    else if (ph_linked(&port->broadcasting))
        done = broadcast(port, message);
    pthread_mutex_unlock(&ph_ports_lock);
    ph_message_free(message);
    return done;
}

struct ph_message *ph_port_take(struct ph_port *port, bool wanted, struct ph_port_news *news)
{
    pthread_mutex_lock(&ph_ports_lock);
    struct ph_link *link = wanted ? ph_list_shift(&port->queue) : NULL;
    port->waiting -= link != NULL;
    *news = (struct ph_port_news){port->waiting, !port->waiting && port->peer_closed};
    pthread_mutex_unlock(&ph_ports_lock);
    return link ? PH_CONTAINER(link, struct ph_message, link) : NULL;
}

/* A dropped message closes the ports that it carries, and so on without limit: no recursion. */
static void drop_all(struct ph_link *messages)
{
    static _Thread_local struct ph_link *dropping;
    if (dropping) {
        ph_list_move(dropping, messages);
        return;
    }
    dropping = messages;
    for (struct ph_link *link; (link = ph_list_shift(messages));)
        ph_message_free(PH_CONTAINER(link, struct ph_message, link));
    dropping = NULL;
}

void ph_port_close(struct ph_port *port)
{
    pthread_mutex_lock(&ph_ports_lock);
    port->closed = true;
    if (port->peer) {
        port->peer->peer = NULL;
        port->peer->peer_closed = true;
        notify(port->peer);
    }
    if (ph_linked(&port->broadcasting))
        ph_unlink(&port->broadcasting);
    pthread_mutex_unlock(&ph_ports_lock);
    drop_all(&port->queue);
    ph_port_release(port);
}

void ph_port_keep(struct ph_port *port)
{
    port->users++;
}

void ph_port_release(struct ph_port *port)
{
    if (--port->users == 0)
        free(port);
}
