/*
 * Deadlines on one clock: a heap behind one timerfd. The loop's
 * own timers count whole milliseconds from now, which would make beats late.
 */
#ifndef PH_DAEMON_TIME_DEADLINES_H
#define PH_DAEMON_TIME_DEADLINES_H

#include "base/buffer.h"
#include "daemon/time/clocks.h"

/* Starts zeroed. */
struct ph_deadline {
    struct ph_deadline_queue *queue; /* NULL unless it is set */
    uint64_t due;
    size_t slot;
};

struct ph_deadline_queue {
    struct ph_loop *loop;
    clockid_t clock;
    void (*on_due)(struct ph_deadline *deadline, uint64_t now);
    struct ph_buffer heap; /* of pointers to deadlines */
    size_t count;
    int fd;
    struct ph_watch watch;
    struct ph_task rearm;
};

/* `on_due` is given a deadline that is no longer set. Returns 0 or a negative errno. */
int ph_deadline_queue_open(struct ph_deadline_queue *queue, struct ph_loop *loop, clockid_t clock,
                           void (*on_due)(struct ph_deadline *, uint64_t now));
void ph_deadline_queue_close(struct ph_deadline_queue *queue);

void ph_deadline_set(struct ph_deadline *deadline, struct ph_deadline_queue *queue, uint64_t due);
void ph_deadline_cancel(struct ph_deadline *deadline);

#endif
