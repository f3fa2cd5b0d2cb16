/* libev reports readiness and nothing else: its callbacks only queue tasks. */
#include <errno.h>
#include <ev.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "loop/loop.h"
#include "loop/watch.h"

/* libev cuts every sleep to this, unless it has a timerfd to tell it of clock steps. */
#define LONGEST_PLAIN_SLEEP (59 * PH_SECOND)

struct ph_backend {
    struct ev_loop *ev;
    ev_io wake;
    ev_timer bound;
    struct ph_link found; /* by the wait that is ending */
    unsigned found_count;
    struct ph_link *first_behind; /* the eventfd's place among those, or NULL */
    bool sleeps_long;
};

_Static_assert(sizeof(ev_io) <= sizeof(((struct ph_watch *)0)->backend), "ph_watch holds an ev_io");
_Static_assert((int)PH_READABLE == EV_READ && (int)PH_WRITABLE == EV_WRITE, "same event bits");

static ev_io *io_of(struct ph_watch *watch)
{
    return (ev_io *)(void *)watch->backend;
}

static void on_ready(struct ev_loop *ev, ev_io *io, int events)
{
    struct ph_backend *backend = ev_userdata(ev);
    struct ph_watch *watch = PH_CONTAINER(io, struct ph_watch, backend);
    watch->ready = (unsigned)events & (PH_READABLE | PH_WRITABLE);
    if (ph_linked(&watch->task.link))
        return;
    /* libev calls the last one first; this restores the kernel's order. */
    ph_link_after(&backend->found, &watch->task.link);
    backend->found_count++;
}

static void on_wake(struct ev_loop *ev, ev_io *io, int events)
{
    (void)events;
    struct ph_backend *backend = ev_userdata(ev);
    if (backend->found_count)
        backend->first_behind = backend->found.next;
    eventfd_t count;
    eventfd_read(io->fd, &count);
}

static void on_bound(struct ev_loop *ev, ev_timer *timer, int events)
{
    (void)ev, (void)timer, (void)events;
}

int ph_poller_open(struct ph_loop *loop)
{
    struct ph_poller *poller = &loop->poller;
    struct ph_backend *backend = calloc(1, sizeof(*backend));
    if (!backend)
        return -ENOMEM;
    poller->event_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (poller->event_fd < 0 || !(backend->ev = ev_loop_new(EVFLAG_NOENV | EVBACKEND_EPOLL))) {
        int error = -errno;
        if (poller->event_fd >= 0)
            close(poller->event_fd);
        free(backend);
        return error;
    }
    ev_set_userdata(backend->ev, backend);
    ev_io_init(&backend->wake, on_wake, poller->event_fd, EV_READ);
    ev_io_start(backend->ev, &backend->wake);
    ev_init(&backend->bound, on_bound);
    ph_list_init(&backend->found);
    ph_list_init(&poller->wakes);
    ph_list_init(&poller->unvisited);
    ph_list_init(&poller->behind);
    poller->backend = backend;
    poller->changed = true;
    return 0;
}

void ph_poller_close(struct ph_loop *loop)
{
    while (atomic_load(&loop->poller.senders))
        sched_yield();
    ev_loop_destroy(loop->poller.backend->ev);
    close(loop->poller.event_fd);
    free(loop->poller.backend);
}

void ph_poller_interrupt(struct ph_poller *poller)
{
    /* The sleeper sets `listening` and then reads `woken`, so one of us sees the other. */
    if (atomic_exchange(&poller->woken, true))
        return;
    int listening = atomic_load(&poller->listening);
    if (listening == PH_LISTEN_FUTEX)
        syscall(SYS_futex, &poller->woken, FUTEX_WAKE_PRIVATE, 1);
    else if (listening == PH_LISTEN_FD)
        eventfd_write(poller->event_fd, 1);
}

static bool uses_descriptors(const struct ph_poller *poller)
{
    return poller->watching || poller->embedded;
}

static void listen_as_usual(struct ph_poller *poller)
{
    atomic_store(&poller->listening, uses_descriptors(poller) ? PH_LISTEN_FD : PH_LISTEN_FLAG);
}

void ph_loop_set_spin(struct ph_loop *loop, bool enabled)
{
    loop->poller.never_spins = !enabled;
}

/* Half the system calls of an eventfd under epoll, and no rounding to milliseconds. */
static void sleep_on_flag(struct ph_poller *poller, uint64_t timeout)
{
    if (timeout > PH_SPIN_NS && !poller->never_spins && ph_spin_on(&poller->spin, &poller->woken))
        return;
    struct timespec span = ph_timespec(timeout);
    atomic_store(&poller->listening, PH_LISTEN_FUTEX);
    if (!atomic_load(&poller->woken))
        syscall(SYS_futex, &poller->woken, FUTEX_WAIT_PRIVATE, false,
                timeout == PH_NEVER ? NULL : &span);
    listen_as_usual(poller);
}

/* Starting a periodic watcher, however briefly, makes libev open its timerfd. */
static void allow_long_sleeps(struct ph_backend *backend)
{
    ev_periodic periodic;
    ev_periodic_init(&periodic, NULL, 0, 0, NULL);
    ev_periodic_start(backend->ev, &periodic);
    ev_periodic_stop(backend->ev, &periodic);
    backend->sleeps_long = true;
}

static void sleep_for(struct ph_backend *backend, uint64_t timeout)
{
    if (timeout > LONGEST_PLAIN_SLEEP && !backend->sleeps_long)
        allow_long_sleeps(backend);
    if (timeout != PH_NEVER) {
        ev_now_update(backend->ev);
        ev_timer_set(&backend->bound, (double)timeout / (double)PH_SECOND, 0);
        ev_timer_start(backend->ev, &backend->bound);
    }
    ev_run(backend->ev, EVRUN_ONCE);
    ev_timer_stop(backend->ev, &backend->bound);
}

static void take_found(struct ph_loop *loop, struct ph_backend *backend)
{
    bool splits = backend->first_behind && !loop->chooser && atomic_load(&loop->poller.woken);
    for (struct ph_link *link = backend->first_behind; splits && link != &backend->found;) {
        struct ph_link *next = link->next;
        ph_unlink(link);
        ph_list_append(&loop->poller.behind, link);
        link = next;
    }
    backend->first_behind = NULL;
    /* As in Node, a child's end goes last in its poll, behind what the child wrote. */
    for (struct ph_link *link = backend->found.next, *next;
         !loop->chooser && link != &backend->found; link = next) {
        next = link->next;
        if (ph_task_of(link)->flags & PH_TASK_CHILD) {
            ph_unlink(link);
            ph_list_append(&loop->poller.behind, link);
        }
    }
    for (; loop->chooser && backend->found_count > 1; backend->found_count--) {
        struct ph_link *link = backend->found.next;
        for (unsigned skip = ph_choose(loop, PH_CHOICE_READY, backend->found_count); skip; skip--)
            link = link->next;
        ph_unlink(link);
        ph_list_append(&loop->ready, link);
    }
    ph_list_move(&loop->ready, &backend->found);
    backend->found_count = 0;
}

void ph_poller_wait(struct ph_loop *loop, uint64_t timeout)
{
    struct ph_poller *poller = &loop->poller;
    if (!uses_descriptors(poller)) {
        if (timeout)
            sleep_on_flag(poller, timeout);
        return;
    }
    if (timeout && !atomic_load(&poller->woken))
        sleep_for(poller->backend, timeout);
    else
        ev_run(poller->backend->ev, EVRUN_NOWAIT);
    poller->changed = false;
    take_found(loop, poller->backend);
}

int ph_loop_fd(struct ph_loop *loop)
{
    /* libev shows its epoll descriptor only to a watcher that embeds it in another loop. */
    struct ev_loop *outer = ev_loop_new(EVFLAG_NOENV | EVBACKEND_POLL);
    if (!outer)
        return -ENOMEM;
    ev_embed embed;
    ev_embed_init(&embed, NULL, loop->poller.backend->ev);
    ev_embed_start(outer, &embed);
    int fd = embed.io.fd;
    ev_embed_stop(outer, &embed);
    ev_loop_destroy(outer);

    loop->poller.embedded = true;
    listen_as_usual(&loop->poller);
    return fd;
}

void ph_watch_init(struct ph_watch *watch, int fd, ph_callback callback, void *data)
{
    ph_task_init(&watch->task, callback, data);
    watch->ready = 0;
    ev_io_init(io_of(watch), on_ready, fd, 0);
}

int ph_watch_start(struct ph_loop *loop, struct ph_watch *watch, unsigned events)
{
    ev_io *io = io_of(watch);
    struct ev_loop *ev = loop->poller.backend->ev;
    if (!events || events & ~(unsigned)(PH_READABLE | PH_WRITABLE))
        return -EINVAL;
    if (!ph_task_active(&watch->task)) {
        /* libev would abort. */
        if (fcntl(io->fd, F_GETFD) < 0)
            return -EBADF;
        if (loop->poller.watching++ == 0)
            listen_as_usual(&loop->poller);
        ph_task_activate(loop, &watch->task, PH_KIND_IO, PH_TASK_REPEATS);
    } else if ((unsigned)io->events == events) {
        return 0;
    }
    watch->ready &= events;
    if (!watch->ready && ph_linked(&watch->task.link))
        ph_unlink(&watch->task.link);
    ev_io_stop(ev, io);
    ev_io_modify(io, (int)events);
    ev_io_start(ev, io);
    loop->poller.changed = true;
    return 0;
}

struct pollfd ph_watch_pollfd(const struct ph_watch *watch)
{
    const ev_io *io = (const ev_io *)(const void *)watch->backend;
    return (struct pollfd){
        io->fd, (io->events & EV_READ ? POLLIN : 0) | (io->events & EV_WRITE ? POLLOUT : 0), 0};
}

void ph_watch_stop(struct ph_loop *loop, struct ph_watch *watch)
{
    if (!ph_task_active(&watch->task))
        return;
    ev_io_stop(loop->poller.backend->ev, io_of(watch));
    if (--loop->poller.watching == 0)
        listen_as_usual(&loop->poller);
    ph_cancel(loop, &watch->task);
}
