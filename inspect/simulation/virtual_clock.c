#include "inspect/simulation/virtual_clock.h"

#include <sys/param.h>
#include <sys/socket.h>

#include "inspect/simulation/threads.h"
#include "inspect/trace/transfers.h"
#include "loop/pool.h"
#include "net/stream/sockets.h"

/* What a stretch of JavaScript between two of the engine's interrupts counts as. */
#define SLICE (PH_MS / 10)

enum { MAX_LISTENERS = 256 };

static struct ph_stepping_clock stepping;
static uint64_t paced; /* what the clock has gained since this, it gained by being read */
static unsigned idle_turns;
static int listeners[MAX_LISTENERS];
static size_t listener_count;

static uint64_t *now_of(struct ph_clock *clock)
{
    return &PH_CONTAINER(clock, struct ph_stepping_clock, clock)->now;
}

static uint64_t monotonic(struct ph_clock *clock)
{
    return *now_of(clock) += PH_VIRTUAL_STEP;
}

static uint64_t wall(struct ph_clock *clock)
{
    return PH_VIRTUAL_EPOCH + monotonic(clock);
}

static void pause_until(struct ph_clock *clock, uint64_t deadline)
{
    *now_of(clock) = MAX(*now_of(clock), deadline);
}

struct ph_stepping_clock ph_stepping_clock(void (*wait)(struct ph_clock *, struct ph_loop *,
                                                        uint64_t))
{
    return (struct ph_stepping_clock){{monotonic, wall, wait, pause_until}, 0};
}

static uint64_t peek(void)
{
    return stepping.now;
}

static void sleep_for(uint64_t duration)
{
    paced = stepping.now += duration;
}

/* Forgets those that were closed, and `reused`. Returns how many are left. */
static size_t count_listeners(int reused)
{
    for (size_t i = listener_count; i--;) {
        int listens = 0;
        getsockopt(listeners[i], SOL_SOCKET, SO_ACCEPTCONN, &listens,
                   &(socklen_t){sizeof(listens)});
        if (!listens || listeners[i] == reused)
            listeners[i] = listeners[--listener_count];
    }
    return listener_count;
}

static int note_listener(const struct ph_world *world, const struct ph_address *address,
                         int backlog, unsigned flags)
{
    int fd = ph_sockets_real.listen(world, address, backlog, flags);
    if (fd >= 0 && count_listeners(fd) < MAX_LISTENERS)
        listeners[listener_count++] = fd;
    return fd;
}

/* Pool work, a request or an open connection. A listener alone expects nothing. */
static bool in_flight(void)
{
    size_t watching = 0;
    PH_EACH_THREAD (thread) {
        struct ph_loop *loop = thread->loop;
        if (loop && ph_pool_busy(loop))
            return true;
        watching += loop ? loop->poller.watching : 0;
    }
    return ph_transfers_under_way() || ph_threads_any_blocked() || watching > count_listeners(-1);
}

/* No thread can run. */
static void let_time_pass(struct ph_loop *loop)
{
    uint64_t earliest = PH_NEVER;
    PH_EACH_THREAD (thread)
        if (!thread->blocked)
            earliest = MIN(earliest, thread->deadline);
    if (earliest != PH_NEVER && !in_flight()) {
        stepping.now = MAX(stepping.now, earliest);
        return;
    }
    uint64_t span = earliest == PH_NEVER ? PH_NEVER : earliest - MIN(stepping.now, earliest);
    /* Only this thread's descriptors can end the wait, so the others need a look now and then. */
    span = ph_threads_only_one() ? span : MIN(span, PH_MS);
    uint64_t before = ph_read_clock(CLOCK_MONOTONIC);
    ph_poller_wait(loop, span);
    uint64_t elapsed = ph_read_clock(CLOCK_MONOTONIC) - before;
    stepping.now += MIN(span, elapsed);
}

/* Whether the loop has something to serve, after a look at its descriptors. */
static bool has_news(struct ph_loop *loop)
{
    ph_poller_wait(loop, 0);
    return loop->poller.woken || !ph_list_empty(&loop->ready) ||
           !ph_list_empty(&loop->poller.behind);
}

static unsigned count_runnable(void)
{
    unsigned count = 0;
    PH_EACH_THREAD (thread)
        count += !thread->blocked;
    return count;
}

static void wait_until(struct ph_clock *clock, struct ph_loop *loop, uint64_t deadline)
{
    (void)clock;
    ph_current_thread->deadline = deadline;
    for (idle_turns = 0; !has_news(loop) && stepping.now < deadline;) {
        /* Twice round, as a thread that ends may have left news for one already asked. */
        if (!ph_threads_only_one() && ++idle_turns < 2 * count_runnable()) {
            ph_threads_switch_to(ph_threads_next());
        } else {
            let_time_pass(loop);
            paced = stepping.now;
            idle_turns = 0;
        }
    }
    ph_current_thread->deadline = 0;
}

/* A busy-wait may not outrun I/O that is in flight. */
static void keep_pace(void)
{
    if (stepping.now > paced && in_flight()) {
        struct timespec lead = ph_timespec(stepping.now - paced);
        nanosleep(&lead, NULL);
    }
    paced = stepping.now;
}

static void busy(void)
{
    keep_pace();
    if (ph_threads_only_one())
        return;
    paced = stepping.now += SLICE;
    idle_turns = 0;
    ph_threads_switch_to(ph_threads_next());
}

static void attach(struct ph_loop *loop)
{
    ph_current_thread->loop = loop;
    loop->clock = &stepping.clock;
}

struct ph_virtual_clock *ph_virtual_clock_begin(struct ph_world *world)
{
    static struct ph_virtual_clock virtual_clock = {peek, attach, ph_threads_detach_loop, busy};
    static struct ph_sockets sockets;
    sockets = ph_sockets_real;
    sockets.listen = note_listener;
    world->sockets = &sockets;
    world->thread = ph_threads_start;
    ph_threads_begin(sleep_for);
    stepping = ph_stepping_clock(wait_until);
    return &virtual_clock;
}
