/* A byte stream: reads in the poll phase, completions in the pending phase, its end in the close
 * phase. */
#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "net/stream/sockets.h"
#include "net/stream/transport.h"

enum { CHUNK_SIZE = 64 << 10, READS_PER_POLL = 32 };

enum {
    CONNECTING = 1 << 0, /* on_connect is owed */
    READING = 1 << 1,
    ENDED = 1 << 2,    /* nothing more will arrive */
    SHUTTING = 1 << 3, /* on_shutdown is owed */
    SHUT = 1 << 4,     /* no more writes */
    CLOSED = 1 << 5,
    UNREFERENCED = 1 << 6,
    HUNG_UP = 1 << 7, /* the end is reported without another read */
};

static struct ph_write *write_of(struct ph_link *link)
{
    return PH_CONTAINER(link, struct ph_write, place);
}

static bool has_output(const struct ph_tcp *tcp)
{
    return tcp->state & CONNECTING || !ph_list_empty(&tcp->waiting);
}

/* Node 10 does not complete a shutdown from the pending queue, but in poll. */
static bool shuts_when_writable(const struct ph_tcp *tcp)
{
    return tcp->state & SHUTTING && tcp->loop->mode->old_sockets;
}

static bool is_reading(const struct ph_tcp *tcp)
{
    return (tcp->state & (READING | CONNECTING)) == READING;
}

/* Watches for what the state calls for. A request is alive even on an unreferenced connection. */
static void update(struct ph_tcp *tcp)
{
    if (tcp->fd < 0)
        return;
    bool writes = has_output(tcp) || shuts_when_writable(tcp);
    unsigned events = (writes ? PH_WRITABLE : 0) | (is_reading(tcp) ? PH_READABLE : 0);
    (tcp->state & UNREFERENCED && !writes ? ph_unref : ph_ref)(tcp->loop, &tcp->watch.task);
    if (events)
        ph_watch_start(tcp->loop, &tcp->watch, events);
    else
        ph_watch_stop(tcp->loop, &tcp->watch);
}

static void close_descriptor(struct ph_tcp *tcp)
{
    ph_watch_stop(tcp->loop, &tcp->watch);
    ph_transport_ending(tcp->transport, tcp->fd, true);
    if (tcp->fd >= 0)
        close(tcp->fd);
    tcp->fd = -1;
}

/* ---- Writing ---- */

static ptrdiff_t send_some(struct ph_tcp *tcp, const void *bytes, size_t size)
{
    tcp->sent_before = tcp->loop->pending_phases + 1;
    ptrdiff_t count = tcp->transport->write(tcp->transport, tcp->fd, bytes, size);
    return count == -EAGAIN ? 0 : count;
}

static void report_write(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct ph_write *request = data;
    ph_unlink(&request->place);
    if (request->callback)
        request->callback(request->data, request->error);
}

static void report_shutdown(struct ph_loop *loop, void *data)
{
    struct ph_tcp *tcp = data;
    ph_transport_ending(tcp->transport, tcp->fd, false);
    int error = tcp->fd < 0 ? -ECANCELED : shutdown(tcp->fd, SHUT_WR) < 0 ? -errno : 0;
    ph_cancel(loop, &tcp->shutdown);
    /* A pipe's reader sees the end only when it is closed. */
    if (error == -ENOTSOCK) {
        close_descriptor(tcp);
        error = 0;
    }
    tcp->state &= ~SHUTTING;
    update(tcp);
    if (tcp->callbacks->on_shutdown)
        tcp->callbacks->on_shutdown(tcp->data, error);
}

static void retire(struct ph_tcp *tcp, struct ph_write *request, int error)
{
    tcp->queued -= request->size;
    request->error = error;
    ph_unlink(&request->place);
    ph_list_append(&tcp->written, &request->place);
}

/* Sends what the kernel will take. Behind the last write comes the shutdown. */
static void flush(struct ph_tcp *tcp)
{
    while (!ph_list_empty(&tcp->waiting)) {
        struct ph_write *request = write_of(tcp->waiting.next);
        ptrdiff_t count = send_some(tcp, request->bytes, request->size);
        if (count > 0) {
            request->bytes += count;
            request->size -= (size_t)count;
            tcp->queued -= (size_t)count;
        }
        if (count >= 0 && request->size > 0)
            break;
        retire(tcp, request, count < 0 ? (int)count : 0);
        ph_pending(tcp->loop, &request->task);
    }
    /* In every mode, the pending phase that follows a write takes a shutdown along. */
    bool just_sent = tcp->sent_before == tcp->loop->pending_phases + 1;
    if (tcp->state & SHUTTING && !has_output(tcp) && (just_sent || !shuts_when_writable(tcp)))
        ph_pending(tcp->loop, &tcp->shutdown);
    update(tcp);
}

static int check_writable(const struct ph_tcp *tcp)
{
    return (tcp->state & (SHUT | CLOSED)) == SHUT ? -EPIPE : tcp->fd < 0 ? -EBADF : 0;
}

ptrdiff_t ph_tcp_try_write(struct ph_tcp *tcp, const void *bytes, size_t size)
{
    int error = check_writable(tcp);
    return error || has_output(tcp) ? error : send_some(tcp, bytes, size);
}

int ph_tcp_write(struct ph_tcp *tcp, struct ph_write *request, const void *bytes, size_t size,
                 void (*callback)(void *data, int error), void *data)
{
    int error = check_writable(tcp);
    if (error)
        return error;
    bool behind = has_output(tcp);
    *request = (struct ph_write){.bytes = bytes, .size = size, .callback = callback, .data = data};
    ph_task_init(&request->task, report_write, request);
    ph_list_append(&tcp->waiting, &request->place);
    tcp->queued += size;
    if (!behind)
        flush(tcp);
    return 0;
}

int ph_tcp_shutdown(struct ph_tcp *tcp)
{
    if (check_writable(tcp))
        return -ENOTCONN;
    tcp->state |= SHUTTING | SHUT;
    if (!has_output(tcp))
        flush(tcp);
    return 0;
}

/* ---- Reading ---- */

/* Node 10 reports the end of a connection that is wholly gone right behind its last bytes. */
static bool has_hung_up(const struct ph_tcp *tcp)
{
    return tcp->loop->mode->old_sockets && tcp->transport == &ph_transport_socket &&
           poll(&(struct pollfd){.fd = tcp->fd}, 1, 0) > 0;
}

static void receive(struct ph_tcp *tcp)
{
    char bytes[CHUNK_SIZE];
    ptrdiff_t count = tcp->state & HUNG_UP
                          ? 0
                          : tcp->transport->read(tcp->transport, tcp->fd, bytes, sizeof(bytes));
    if (count > 0 && count < CHUNK_SIZE && has_hung_up(tcp))
        tcp->state |= HUNG_UP;
    /* A full chunk suggests more. The limit gives other sources their turn. */
    if ((count == CHUNK_SIZE && ++tcp->reads < READS_PER_POLL) ||
        (count > 0 && tcp->state & HUNG_UP))
        ph_poll_again(tcp->loop, &tcp->watch.task);
    else
        tcp->reads = 0;

    if (count > 0) {
        tcp->callbacks->on_data(tcp->data, bytes, (size_t)count);
    } else if (count != -EAGAIN) {
        tcp->state |= ENDED;
        ph_tcp_pause(tcp);
        if (tcp->callbacks->on_end)
            tcp->callbacks->on_end(tcp->data, (int)count);
    }
}

int ph_tcp_resume(struct ph_tcp *tcp)
{
    if (tcp->fd < 0 || tcp->state & ENDED)
        return -ENOTCONN;
    if (!(tcp->state & READING)) {
        tcp->state |= READING;
        update(tcp);
    }
    return 0;
}

void ph_tcp_pause(struct ph_tcp *tcp)
{
    tcp->state &= ~READING;
    update(tcp);
}

/* ---- Connecting ---- */

static void report_connect(struct ph_tcp *tcp)
{
    tcp->state &= ~CONNECTING;
    if (tcp->fd >= 0)
        flush(tcp);
    if (tcp->callbacks->on_connect)
        tcp->callbacks->on_connect(tcp->data, tcp->error);
}

static void finish_connecting(struct ph_tcp *tcp)
{
    int error = 0;
    socklen_t size = sizeof(error);
    tcp->error = getsockopt(tcp->fd, SOL_SOCKET, SO_ERROR, &error, &size) < 0 ? -errno : -error;
    report_connect(tcp);
}

static void on_deferred(struct ph_loop *loop, void *data)
{
    (void)loop;
    report_connect(data);
}

static void on_ready(struct ph_loop *loop, void *data)
{
    struct ph_tcp *tcp = data;
    if (tcp->state & CONNECTING) {
        finish_connecting(tcp);
        return;
    }
    unsigned ready = tcp->watch.ready;
    bool reads = ready & PH_READABLE && tcp->state & READING;
    bool shuts = ready & PH_WRITABLE && shuts_when_writable(tcp) && !has_output(tcp);
    if (ready & PH_WRITABLE && !shuts)
        flush(tcp);
    if (reads && shuts) {
        tcp->watch.ready = PH_WRITABLE;
        ph_poll_again(loop, &tcp->watch.task);
    }
    if (reads)
        receive(tcp);
    else if (shuts)
        report_shutdown(loop, tcp);
}

static void report_close(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct ph_tcp *tcp = data;
    if (tcp->callbacks->on_close)
        tcp->callbacks->on_close(tcp->data);
}

void ph_tcp_open(struct ph_loop *loop, struct ph_tcp *tcp, int fd,
                 const struct ph_tcp_callbacks *callbacks, void *data)
{
    *tcp = (struct ph_tcp){.loop = loop,
                           .callbacks = callbacks,
                           .data = data,
                           .fd = fd,
                           .transport = &ph_transport_socket};
    ph_list_init(&tcp->waiting);
    ph_list_init(&tcp->written);
    ph_watch_init(&tcp->watch, fd, on_ready, tcp);
    ph_task_init(&tcp->deferred, on_deferred, tcp);
    ph_task_init(&tcp->shutdown, report_shutdown, tcp);
    ph_task_init(&tcp->close, report_close, tcp);
}

void ph_pipe_open(struct ph_loop *loop, struct ph_tcp *pipe, int fd,
                  const struct ph_tcp_callbacks *callbacks, void *data)
{
    ph_tcp_open(loop, pipe, fd, callbacks, data);
    pipe->transport = &ph_transport_pipe;
}

int ph_tcp_connect(struct ph_tcp *tcp, const struct ph_address *to, const struct ph_address *from)
{
    if (tcp->fd >= 0 || tcp->state & (CONNECTING | CLOSED) ||
        tcp->transport != &ph_transport_socket)
        return -EALREADY;
    const struct ph_world *world = tcp->loop->world;
    int fd = ph_sockets_of(world)->connect(world, to, from);
    /* What the peer decides is reported the same way, however soon it is known. */
    if (fd < 0 && fd != -ECONNREFUSED && to->family != PH_UNIX)
        return fd;
    tcp->state |= CONNECTING;
    if (fd < 0) {
        tcp->error = fd;
        ph_pending(tcp->loop, &tcp->deferred);
    } else {
        tcp->fd = fd;
        ph_watch_init(&tcp->watch, fd, on_ready, tcp);
        update(tcp);
    }
    return 0;
}

/* ---- Settings, and closing ---- */

void ph_tcp_ref(struct ph_tcp *tcp, bool referenced)
{
    tcp->state = referenced ? tcp->state & ~UNREFERENCED : tcp->state | UNREFERENCED;
    update(tcp);
}

int ph_tcp_address(const struct ph_tcp *tcp, enum ph_end end, struct ph_address *address)
{
    const struct ph_world *world = tcp->loop->world;
    return tcp->fd < 0 ? -EBADF : ph_sockets_of(world)->address(world, tcp->fd, end, address);
}

int ph_tcp_set(struct ph_tcp *tcp, enum ph_tcp_option option, int value)
{
    const struct ph_world *world = tcp->loop->world;
    return tcp->fd < 0 ? -EBADF : ph_sockets_of(world)->option(world, tcp->fd, option, value);
}

void ph_tcp_drop(struct ph_tcp *tcp)
{
    struct ph_loop *loop = tcp->loop;
    close_descriptor(tcp);
    tcp->state |= CLOSED;
    while (!ph_list_empty(&tcp->waiting))
        retire(tcp, write_of(tcp->waiting.next), -ECANCELED);
    for (struct ph_link *at = tcp->written.next; at != &tcp->written; at = at->next)
        ph_cancel(loop, &write_of(at)->task);
    ph_cancel(loop, &tcp->deferred);
    ph_cancel(loop, &tcp->shutdown);
    ph_cancel(loop, &tcp->close);
}

void ph_tcp_close(struct ph_tcp *tcp)
{
    if (tcp->state & CLOSED)
        return;
    ph_tcp_drop(tcp);
    /* The close phase runs the last queued first, so these go in backwards. */
    ph_close(tcp->loop, &tcp->close);
    if (tcp->state & SHUTTING)
        ph_close(tcp->loop, &tcp->shutdown);
    for (struct ph_link *at = tcp->written.prev; at != &tcp->written; at = at->prev)
        ph_close(tcp->loop, &write_of(at)->task);
    if (tcp->state & CONNECTING) {
        tcp->error = -ECANCELED;
        ph_close(tcp->loop, &tcp->deferred);
    }
}
