#include "daemon/time/deadlines.h"

#include <errno.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "loop/seams.h"

static struct ph_deadline **heap_of(const struct ph_deadline_queue *queue)
{
    return (void *)queue->heap.bytes;
}

static void place(struct ph_deadline_queue *queue, struct ph_deadline *deadline, size_t slot)
{
    heap_of(queue)[slot] = deadline;
    deadline->slot = slot;
}

/* Puts the deadline where it belongs, given a hole at `slot`. */
static void sift(struct ph_deadline_queue *queue, struct ph_deadline *deadline, size_t slot)
{
    struct ph_deadline **heap = heap_of(queue);
    for (; slot && heap[(slot - 1) / 2]->due > deadline->due; slot = (slot - 1) / 2)
        place(queue, heap[(slot - 1) / 2], slot);
    for (size_t child; (child = 2 * slot + 1) < queue->count; slot = child) {
        child += child + 1 < queue->count && heap[child + 1]->due < heap[child]->due;
        if (heap[child]->due >= deadline->due)
            break;
        place(queue, heap[child], slot);
    }
    place(queue, deadline, slot);
}

static void rearm_soon(struct ph_deadline_queue *queue)
{
    ph_pending(queue->loop, &queue->rearm);
}

void ph_deadline_cancel(struct ph_deadline *deadline)
{
    struct ph_deadline_queue *queue = deadline->queue;
    if (!queue)
        return;
    struct ph_deadline *last = heap_of(queue)[--queue->count];
    if (last != deadline)
        sift(queue, last, deadline->slot);
    deadline->queue = NULL;
    rearm_soon(queue);
}

void ph_deadline_set(struct ph_deadline *deadline, struct ph_deadline_queue *queue, uint64_t due)
{
    ph_deadline_cancel(deadline);
    if (queue->count * sizeof(void *) == queue->heap.size)
        ph_buffer_extend(&queue->heap, sizeof(void *));
    *deadline = (struct ph_deadline){queue, due, 0};
    sift(queue, deadline, queue->count++);
    rearm_soon(queue);
}

/* Setting the timer also makes its descriptor stop being readable. */
static void set_timerfd(struct ph_loop *loop, void *data)
{
    (void)loop;
    const struct ph_deadline_queue *queue = data;
    uint64_t now = ph_now(queue->clock), due = queue->count ? heap_of(queue)[0]->due : 0;
    uint64_t wait = !queue->count ? 0 : due > now ? due - now : 1;
    struct itimerspec timer = {.it_value = ph_timespec(wait)};
    timerfd_settime(queue->fd, 0, &timer, NULL);
}

static void on_expired(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct ph_deadline_queue *queue = data;
    uint64_t now = ph_now(queue->clock);
    while (queue->count && heap_of(queue)[0]->due <= now) {
        struct ph_deadline *first = heap_of(queue)[0];
        ph_deadline_cancel(first);
        queue->on_due(first, now);
    }
    rearm_soon(queue);
}

int ph_deadline_queue_open(struct ph_deadline_queue *queue, struct ph_loop *loop, clockid_t clock,
                           void (*on_due)(struct ph_deadline *, uint64_t now))
{
    *queue = (struct ph_deadline_queue){loop, clock, on_due,
                                        .fd = timerfd_create(PH_STEADY, TFD_CLOEXEC)};
    if (queue->fd < 0)
        return -errno;
    ph_task_init(&queue->rearm, set_timerfd, queue);
    ph_watch_init(&queue->watch, queue->fd, on_expired, queue);
    return ph_watch_start(loop, &queue->watch, PH_READABLE);
}

void ph_deadline_queue_close(struct ph_deadline_queue *queue)
{
    if (!ph_task_active(&queue->watch.task))
        return;
    ph_cancel(queue->loop, &queue->rearm);
    ph_watch_stop(queue->loop, &queue->watch);
    close(queue->fd);
    ph_buffer_free(&queue->heap);
}
