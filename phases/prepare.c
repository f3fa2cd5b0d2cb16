/* The idle and prepare phase: hooks that run in every iteration, before poll. */
#include "phases/phases.h"

void ph_idle_start(struct ph_loop *loop, struct ph_task *task)
{
    ph_task_queue(loop, loop->idle_hooks.prev, task, PH_KIND_IDLE, PH_TASK_REPEATS);
}

void ph_prepare_start(struct ph_loop *loop, struct ph_task *task)
{
    ph_task_queue(loop, loop->prepare_hooks.prev, task, PH_KIND_PREPARE, PH_TASK_REPEATS);
}

void ph_run_hooks(struct ph_loop *loop, struct ph_link *hooks)
{
    struct ph_link batch;
    ph_list_init(&batch);
    ph_list_move(&batch, hooks);
    for (struct ph_task *task; (task = ph_task_shift(&batch));) {
        ph_list_append(hooks, &task->link);
        ph_dispatch_and_drain(loop, task);
    }
}

void ph_phase_prepare(struct ph_loop *loop)
{
    ph_phase_enter(loop, PH_PHASE_PREPARE);
    if (!ph_list_empty(&loop->idle_hooks))
        ph_run_hooks(loop, &loop->idle_hooks);
    if (!ph_list_empty(&loop->prepare_hooks))
        ph_run_hooks(loop, &loop->prepare_hooks);
}
