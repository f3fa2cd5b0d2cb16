/* The drain: nextTick callbacks and microtasks. */
#include "phases/phases.h"

void ph_next_tick(struct ph_loop *loop, struct ph_task *task)
{
    loop->mode->next_tick(loop, task);
}

void ph_queue_tick(struct ph_loop *loop, struct ph_task *task)
{
    ph_task_queue(loop, loop->tick_queue.prev, task, PH_KIND_TICK, 0);
}

void ph_microtask(struct ph_loop *loop, struct ph_task *task)
{
    if (ph_linked(&task->link))
        return;
    ph_task_queue(loop, loop->microtask_queue.prev, task, PH_KIND_MICROTASK, 0);
    if (loop->microtasks->queued)
        loop->microtasks->queued(loop->microtasks, task);
}

static bool drain(struct ph_loop *loop)
{
    struct ph_microtasks *source = loop->microtasks;
    for (;;) {
        struct ph_task *task;
        while ((task = ph_task_shift(&loop->tick_queue)))
            if (!ph_dispatch(loop, task))
                return false;
        while ((task = source->next(source, loop)))
            ph_dispatch(loop, task);
        if (!ph_list_empty(&loop->tick_queue))
            continue;
        if (!(task = source->epilogue))
            return true;
        source->epilogue = NULL;
        if (!ph_dispatch(loop, task))
            return false;
    }
}

bool ph_drain(struct ph_loop *loop)
{
    if (loop->draining)
        return true;
    loop->draining = true;
    bool whole = drain(loop);
    loop->draining = false;
    return whole;
}

void ph_run_batch(struct ph_loop *loop, struct ph_link *queue)
{
    struct ph_link batch;
    ph_list_init(&batch);
    ph_list_move(&batch, queue);
    for (struct ph_task *task; (task = ph_task_shift(&batch));)
        ph_dispatch_and_drain(loop, task);
}
