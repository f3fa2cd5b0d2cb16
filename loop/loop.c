/* A loop's tasks, and what keeps it alive. */
#include "loop/loop.h"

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
