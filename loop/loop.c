/* Making and freeing a loop, and the liveness of its tasks. */
#include "loop/loop.h"

#include <errno.h>
#include <stdlib.h>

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

struct ph_attachment *ph_loop_attachment(struct ph_loop *loop,
                                         void (*release)(struct ph_loop *, struct ph_attachment *))
{
    for (struct ph_link *at = loop->attachments.next; at != &loop->attachments; at = at->next) {
        struct ph_attachment *attachment = PH_CONTAINER(at, struct ph_attachment, link);
        if (attachment->release == release)
            return attachment;
    }
    return NULL;
}

bool ph_loop_alive(const struct ph_loop *loop)
{
    return loop->alive > 0;
}

uint64_t ph_loop_now(struct ph_loop *loop)
{
    return loop->clock->monotonic(loop->clock);
}

void ph_task_init(struct ph_task *task, ph_callback callback, void *data)
{
    *task = (struct ph_task){.callback = callback, .data = data, .source = PH_SOURCE_NETWORK};
}

bool ph_task_active(const struct ph_task *task)
{
    return task->flags & PH_TASK_ACTIVE;
}

void ph_ref(struct ph_loop *loop, struct ph_task *task)
{
    ph_task_set_flags(loop, task, task->flags & ~PH_TASK_UNREF);
}

void ph_unref(struct ph_loop *loop, struct ph_task *task)
{
    ph_task_set_flags(loop, task, task->flags | PH_TASK_UNREF);
    if (task->kind == PH_KIND_TIMER && loop->mode->timer_unref)
        loop->mode->timer_unref(loop, PH_CONTAINER(task, struct ph_timer, task));
}

bool ph_has_ref(const struct ph_task *task)
{
    return !(task->flags & PH_TASK_UNREF);
}

void ph_cancel(struct ph_loop *loop, struct ph_task *task)
{
    if (!ph_task_active(task))
        return;
    if (ph_linked(&task->link))
        ph_unlink(&task->link);
    ph_task_deactivate(loop, task);
    if (task->flags & PH_TASK_REPEATS && loop->handle_observer && !loop->observer)
        loop->handle_observer->cancel(loop->handle_observer, task);
    PH_OBSERVE(loop, cancel, task);
}
