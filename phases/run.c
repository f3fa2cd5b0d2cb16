/* Running a loop, by itself or under another. */
#include <errno.h>
#include <limits.h>

#include "phases/phases.h"

static void iterate(struct ph_loop *loop)
{
    loop->iteration++;
    loop->mode->iterate(loop);
}

int ph_loop_resume(struct ph_loop *loop, enum ph_run how)
{
    loop->running = true;
    loop->may_sleep = how != PH_RUN_NOWAIT && !loop->stopped;
    if (how != PH_RUN_ALL) {
        iterate(loop);
    } else if (loop->alive && !loop->stopped) {
        if (loop->mode->begin)
            loop->mode->begin(loop);
        if (!loop->stopped)
            do
                iterate(loop);
            while (loop->alive && !loop->stopped);
    }
    ph_phase_enter(loop, PH_PHASE_NONE);
    loop->running = loop->stopped = false;

    int error = loop->error;
    loop->error = 0;
    return error ? error : ph_loop_alive(loop);
}

int ph_loop_run(struct ph_loop *loop, enum ph_run how)
{
    if (loop->running)
        return -EBUSY;
    loop->running = true;
    ph_drain(loop);
    return ph_loop_resume(loop, how);
}

void ph_loop_stop(struct ph_loop *loop)
{
    loop->stopped = true;
    loop->may_sleep = false;
}

int ph_loop_timeout(struct ph_loop *loop)
{
    if ((loop->poller.embedded && loop->poller.changed) || atomic_load(&loop->poller.woken))
        return 0;
    uint64_t deadline = ph_poll_deadline(loop);
    if (deadline == PH_NEVER)
        return -1;
    uint64_t now = ph_loop_now(loop);
    uint64_t wait = deadline > now ? (deadline - now + PH_MS - 1) / PH_MS : 0;
    return wait < INT_MAX ? (int)wait : INT_MAX;
}
