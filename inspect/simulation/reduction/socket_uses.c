#include "inspect/simulation/reduction/socket_uses.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>

#include "inspect/simulation/reduction/footprints.h"
#include "net/stream/sockets.h"
#include "net/stream/transport.h"

/* One end of a connection, or a listener. */
struct end {
    struct end *peer; /* NULL for a listener */
    struct end *next; /* among those that wait to be accepted, or among the listeners */
    struct end *backlog;
    struct ph_address address;       /* of a listener */
    uint32_t connector;              /* the step that made the connection */
    uint32_t input, ending, closing; /* locations: its unread bytes, their end, and its own */
    uint32_t writer, ender;          /* the steps that first gave it something to read */
    size_t unread;
    bool ended, was_full;
};

static struct ph_buffer by_fd;
static struct end *listeners;
static struct ph_transport real;
static const struct ph_sockets *inner;

static struct end **slot_of(int fd)
{
    while (PH_ITEM_COUNT(by_fd, struct end *) <= (uint32_t)fd && !by_fd.failed)
        ph_buffer_add(&by_fd, &(struct end *){NULL}, sizeof(struct end *));
    if (by_fd.failed)
        ph_refuse("out of memory");
    return &PH_ITEMS(by_fd, struct end *)[fd];
}

/* A descriptor that is none of ours closes the history. */
static struct end *end_of(int fd)
{
    struct end *end = ph_history.open && fd >= 0 ? *slot_of(fd) : NULL;
    if (!end)
        ph_steps_give_up();
    return end;
}

/* They last as long as the run. */
static struct end *new_end(void)
{
    struct end *end = malloc(sizeof(*end));
    if (!end)
        ph_refuse("out of memory");
    *end = (struct end){
        .input = ph_location_new(), .ending = ph_location_new(), .closing = ph_location_new()};
    return end;
}

/* ---- Connecting ---- */

static int listen_at(const struct ph_world *world, const struct ph_address *address, int backlog,
                     unsigned flags)
{
    int fd = inner->listen(world, address, backlog, flags);
    ph_use(PH_AT_PORTS, PH_TOUCH_WRITE);
    if (!ph_history.open || fd < 0)
        return fd;
    struct end *listener = *slot_of(fd) = new_end();
    inner->address(world, fd, PH_LOCAL, &listener->address);
    listener->next = listeners;
    listeners = listener;
    return fd;
}

static bool is_same_place(const struct ph_address *a, const struct ph_address *b)
{
    if (a->family == PH_UNIX || b->family == PH_UNIX)
        return a->family == b->family && memcmp(a->host, b->host, sizeof(a->host)) == 0;
    return a->port == b->port;
}

static int connect_to(const struct ph_world *world, const struct ph_address *to,
                      const struct ph_address *from)
{
    int fd = inner->connect(world, to, from);
    ph_use(PH_AT_PORTS, PH_TOUCH_WRITE);
    struct end *listener = listeners;
    while (listener && !is_same_place(&listener->address, to))
        listener = listener->next;
    if (fd >= 0 && !listener)
        ph_steps_give_up();
    if (!ph_history.open || fd < 0 || !listener)
        return fd;
    struct end *client = *slot_of(fd) = new_end(), *server = new_end(), **last = &listener->backlog;
    client->peer = server;
    server->peer = client;
    server->connector = ph_this_step();
    while (*last)
        last = &(*last)->next;
    *last = server;
    return fd;
}

static int accept_from(const struct ph_world *world, int listener_fd)
{
    int fd = inner->accept(world, listener_fd);
    struct end *listener = end_of(listener_fd);
    if (listener && fd >= 0 && (*slot_of(fd) = listener->backlog))
        listener->backlog = listener->backlog->next;
    return fd;
}

const struct ph_sockets *ph_steps_follow_sockets(const struct ph_sockets *sockets)
{
    static struct ph_sockets followed;
    followed = *(inner = sockets);
    followed.listen = listen_at;
    followed.connect = connect_to;
    followed.accept = accept_from;
    return &followed;
}

/* ---- Bytes ---- */

static ptrdiff_t read_bytes(struct ph_transport *self, int fd, void *bytes, size_t size)
{
    ptrdiff_t count = real.read(self, fd, bytes, size);
    struct end *end = end_of(fd);
    if (!end)
        return count;
    ph_use(end->input, count > 0 ? PH_TOUCH_WRITE : PH_TOUCH_READ);
    if (count <= 0)
        ph_use(end->ending, PH_TOUCH_READ);
    end->unread -= count > 0 ? (size_t)count : 0;
    end->writer = 0;
    return count;
}

static ptrdiff_t write_bytes(struct ph_transport *self, int fd, const void *bytes, size_t size)
{
    ptrdiff_t count = real.write(self, fd, bytes, size);
    struct end *end = end_of(fd), *peer = end ? end->peer : NULL;
    if (!peer)
        return count;
    ph_use(peer->input, PH_TOUCH_WRITE);
    ph_use(peer->closing, PH_TOUCH_READ);
    end->was_full |= count == -EAGAIN || (count >= 0 && (size_t)count < size);
    if (count > 0 && !peer->unread)
        peer->writer = ph_this_step();
    peer->unread += count > 0 ? (size_t)count : 0;
    return count;
}

static void close_end(struct end *end, bool closes)
{
    struct end *peer = end->peer;
    if (closes) {
        ph_use(end->input, PH_TOUCH_READ);
        ph_use(end->closing, PH_TOUCH_WRITE);
    }
    /* To close with bytes unread resets the connection. */
    if (!peer->ended || (closes && end->unread))
        ph_use(peer->ending, PH_TOUCH_WRITE);
    peer->ender = peer->ended ? peer->ender : ph_this_step();
    peer->ended = true;
}

static void end_socket(int fd, bool closes)
{
    struct end *end = end_of(fd);
    if (!end)
        return;
    if (end->peer) {
        close_end(end, closes);
    } else {
        ph_use(PH_AT_PORTS, PH_TOUCH_WRITE);
        ph_use(end->closing, PH_TOUCH_WRITE);
        for (struct end *waiting = end->backlog; waiting; waiting = waiting->next)
            close_end(waiting, true);
    }
    if (closes)
        *slot_of(fd) = NULL;
}

void ph_socket_uses_begin(void)
{
    real = ph_transport_socket;
    ph_transport_socket.read = read_bytes;
    ph_transport_socket.write = write_bytes;
    ph_transport_socket.ending = end_socket;
}

/* ---- Watches ---- */

uint32_t ph_socket_enabler(const struct ph_watch *watch, unsigned ready, uint64_t *max_delay)
{
    const struct end *end = end_of(ph_watch_pollfd(watch).fd);
    if (end && end->was_full)
        *max_delay = PH_UNBOUNDED;
    if (!end || ready != PH_READABLE)
        return 0;
    if (!end->peer)
        return end->backlog ? end->backlog->connector : 0;
    return end->unread ? end->writer : end->ender;
}

void ph_socket_watched(const struct ph_watch *watch, bool stops)
{
    const struct end *end = end_of(ph_watch_pollfd(watch).fd);
    if (!end)
        return;
    ph_use(end->closing, PH_TOUCH_READ);
    if (end->was_full) {
        ph_use(end->peer->input, PH_TOUCH_READ);
        ph_use(end->peer->closing, PH_TOUCH_READ);
    }
    /* What comes only afterwards might have come before. */
    if (stops) {
        ph_use(end->input, PH_TOUCH_READ);
        ph_use(end->ending, PH_TOUCH_READ);
    }
}
