#include "daemon/agenda.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "daemon/memory.h"
#include "loop/seams.h"

static void place(struct ph_agenda *agenda, struct ph_appointment *appointment, size_t slot)
{
    agenda->heap[slot] = appointment;
    appointment->slot = slot;
}

/* Puts the appointment where it belongs, given a hole at `slot`. */
static void settle(struct ph_agenda *agenda, struct ph_appointment *appointment, size_t slot)
{
    struct ph_appointment **heap = agenda->heap;
    for (; slot && heap[(slot - 1) / 2]->due > appointment->due; slot = (slot - 1) / 2)
        place(agenda, heap[(slot - 1) / 2], slot);
    for (size_t child; (child = 2 * slot + 1) < agenda->count; slot = child) {
        child += child + 1 < agenda->count && heap[child + 1]->due < heap[child]->due;
        if (heap[child]->due >= appointment->due)
            break;
        place(agenda, heap[child], slot);
    }
    place(agenda, appointment, slot);
}

static void set_alarm(struct ph_agenda *agenda)
{
    ph_pending(agenda->loop, &agenda->winder);
}

void ph_appointment_cancel(struct ph_appointment *appointment)
{
    struct ph_agenda *agenda = appointment->agenda;
    if (!agenda)
        return;
    struct ph_appointment *last = agenda->heap[--agenda->count];
    if (last != appointment)
        settle(agenda, last, appointment->slot);
    appointment->agenda = NULL;
    set_alarm(agenda);
}

void ph_appointment_set(struct ph_appointment *appointment, struct ph_agenda *agenda, uint64_t due)
{
    ph_appointment_cancel(appointment);
    if (agenda->count == agenda->room) {
        agenda->room = 2 * agenda->room + 16;
        agenda->heap =
            ph_must(reallocarray(agenda->heap, agenda->room, sizeof(struct ph_appointment *)));
    }
    *appointment = (struct ph_appointment){agenda, due, 0};
    settle(agenda, appointment, agenda->count++);
    set_alarm(agenda);
}

/* Setting the timer also makes its descriptor stop being readable. */
static void wind(struct ph_loop *loop, void *data)
{
    (void)loop;
    const struct ph_agenda *agenda = data;
    uint64_t now = ph_now(agenda->clock), due = agenda->count ? agenda->heap[0]->due : 0;
    uint64_t wait = !agenda->count ? 0 : due > now ? due - now : 1;
    struct itimerspec timer = {.it_value = ph_timespec(wait)};
    timerfd_settime(agenda->fd, 0, &timer, NULL);
}

static void on_ring(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct ph_agenda *agenda = data;
    uint64_t now = ph_now(agenda->clock);
    while (agenda->count && agenda->heap[0]->due <= now) {
        struct ph_appointment *first = agenda->heap[0];
        ph_appointment_cancel(first);
        agenda->on_due(first, now);
    }
    set_alarm(agenda);
}

int ph_agenda_open(struct ph_agenda *agenda, struct ph_loop *loop, clockid_t clock,
                   void (*on_due)(struct ph_appointment *, uint64_t now))
{
    *agenda = (struct ph_agenda){loop, clock, on_due, .fd = timerfd_create(PH_STEADY, TFD_CLOEXEC)};
    if (agenda->fd < 0)
        return -errno;
    ph_task_init(&agenda->winder, wind, agenda);
    ph_watch_init(&agenda->watch, agenda->fd, on_ring, agenda);
    return ph_watch_start(loop, &agenda->watch, PH_READABLE);
}

void ph_agenda_close(struct ph_agenda *agenda)
{
    if (!ph_task_active(&agenda->watch.task))
        return;
    ph_cancel(agenda->loop, &agenda->winder);
    ph_watch_stop(agenda->loop, &agenda->watch);
    close(agenda->fd);
    free(agenda->heap);
}
