/* Making and freeing a loop. */
#include <errno.h>
#include <stdlib.h>

#include "loop/loop.h"
#include "loop/pool.h"

static struct ph_task *next_own_microtask(struct ph_microtasks *source, struct ph_loop *loop)
{
    (void)source;
    return ph_task_shift(&loop->microtask_queue);
}

int ph_loop_new(const struct ph_mode *mode, struct ph_loop **result)
{
    struct ph_loop *loop = calloc(1, sizeof(*loop));
    if (!loop)
        return -ENOMEM;
    int error = ph_poller_open(loop);
    if (error) {
        free(loop);
        return error;
    }

    struct ph_link *lists[] = {
        &loop->tick_queue,      &loop->microtask_queue,
        &loop->pending_queue,   &loop->immediate_queue,
        &loop->close_queue,     &loop->idle_hooks,
        &loop->prepare_hooks,   &loop->check_hooks,
        &loop->ready,           &loop->late,
        &loop->serving,         &loop->attachments,
        &loop->sources.delayed,
    };
    for (size_t i = 0; i < PH_COUNT(lists); i++)
        ph_list_init(lists[i]);
    for (size_t i = 0; i < PH_COUNT(loop->sources.queues); i++)
        ph_list_init(&loop->sources.queues[i]);

    loop->mode = mode;
    loop->real_clock = ph_clock_real();
    loop->clock = &loop->real_clock;
    loop->world = &ph_world_real;
    loop->own_microtasks.next = next_own_microtask;
    loop->microtasks = &loop->own_microtasks;
    loop->timers.origin = loop->timers.lowest = loop->timers.wake = PH_NEVER;
    loop->timers.beat = PH_NEVER;
    *result = loop;
    return 0;
}

void ph_loop_free(struct ph_loop *loop)
{
    if (!loop)
        return;
    ph_pool_close(loop);
    for (struct ph_link *link; (link = ph_list_shift(&loop->attachments));) {
        struct ph_attachment *attachment = PH_CONTAINER(link, struct ph_attachment, link);
        attachment->release(loop, attachment);
    }
    ph_signal_release_all(loop);
    ph_poller_close(loop);
    ph_timer_store_free(&loop->timers.store);
    free(loop);
}
