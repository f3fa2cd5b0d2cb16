/* Listening for connections. */
#include <errno.h>
#include <unistd.h>

#include "loop/files.h"
#include "net/stream/sockets.h"
#include "net/stream/transport.h"

/* Out of descriptors, a listener stays readable. It backs off this long, or it would spin. */
#define BACKOFF (100 * PH_MS)

static void on_backoff_over(struct ph_loop *loop, void *data)
{
    struct ph_listener *listener = data;
    ph_watch_start(loop, &listener->watch, PH_READABLE);
}

static void on_readable(struct ph_loop *loop, void *data)
{
    struct ph_listener *listener = data;
    int fd = ph_sockets_of(loop->world)->accept(loop->world, listener->fd);
    if (fd == -EAGAIN || fd == -ECONNABORTED || fd == -EINTR)
        return;
    if (fd < 0 && ph_timer_start(loop, &listener->backoff, BACKOFF) == 0)
        ph_watch_stop(loop, &listener->watch);
    listener->on_connection(listener->data, fd);
}

int ph_listener_start(struct ph_loop *loop, struct ph_listener *listener,
                      const struct ph_address *address, int backlog, unsigned flags,
                      void (*on_connection)(void *data, int fd), void *data)
{
    int fd = ph_sockets_of(loop->world)->listen(loop->world, address, backlog, flags);
    return fd < 0 ? fd : ph_listener_adopt(loop, listener, fd, address, on_connection, data);
}

int ph_listener_adopt(struct ph_loop *loop, struct ph_listener *listener, int fd,
                      const struct ph_address *address, void (*on_connection)(void *data, int fd),
                      void *data)
{
    const struct ph_sockets *sockets = ph_sockets_of(loop->world);
    *listener = (struct ph_listener){
        .address = *address, .loop = loop, .on_connection = on_connection, .data = data, .fd = fd};
    ph_timer_init(&listener->backoff, on_backoff_over, listener);
    ph_watch_init(&listener->watch, fd, on_readable, listener);
    int error = address->family == PH_UNIX
                    ? 0
                    : sockets->address(loop->world, fd, PH_LOCAL, &listener->address);
    error = error ? error : ph_watch_start(loop, &listener->watch, PH_READABLE);
    if (error)
        ph_listener_stop(listener);
    return error;
}

void ph_listener_ref(struct ph_listener *listener, bool referenced)
{
    (referenced ? ph_ref : ph_unref)(listener->loop, &listener->watch.task);
    (referenced ? ph_ref : ph_unref)(listener->loop, &listener->backoff.task);
}

void ph_listener_stop(struct ph_listener *listener)
{
    if (listener->fd < 0)
        return;
    ph_watch_stop(listener->loop, &listener->watch);
    ph_timer_stop(listener->loop, &listener->backoff);
    /* Before the close, after which another server might have put its own socket there. */
    if (listener->address.family == PH_UNIX && listener->address.host[0])
        ph_file(listener->loop->world,
                &(struct ph_file_op){.verb = PH_FILE_UNLINK, .path = listener->address.host});
    ph_transport_ending(&ph_transport_socket, listener->fd, true);
    close(listener->fd);
    listener->fd = -1;
}
