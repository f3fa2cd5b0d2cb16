/*
 * Things due at instants of one clock: a heap behind one timerfd. The loop's
 * own timers count whole milliseconds from now, which would make beats late.
 */
#ifndef PH_DAEMON_AGENDA_H
#define PH_DAEMON_AGENDA_H

#include "daemon/clocks.h"

/* Starts zeroed. */
struct ph_appointment {
    struct ph_agenda *agenda; /* NULL unless it is set */
    uint64_t due;
    size_t slot;
};

struct ph_agenda {
    struct ph_loop *loop;
    clockid_t clock;
    void (*on_due)(struct ph_appointment *appointment, uint64_t now);
    struct ph_appointment **heap;
    size_t count, room;
    int fd;
    struct ph_watch watch;
    struct ph_task winder;
};

/* `on_due` is given an appointment that is no longer set. Returns 0 or a negative errno. */
int ph_agenda_open(struct ph_agenda *agenda, struct ph_loop *loop, clockid_t clock,
                   void (*on_due)(struct ph_appointment *, uint64_t now));
void ph_agenda_close(struct ph_agenda *agenda);

void ph_appointment_set(struct ph_appointment *appointment, struct ph_agenda *agenda, uint64_t due);
void ph_appointment_cancel(struct ph_appointment *appointment);

#endif
