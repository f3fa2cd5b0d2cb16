/* The check phase: immediates, then check hooks. */
#include "phases/phases.h"

void ph_immediate(struct ph_loop *loop, struct ph_task *task)
{
    loop->mode->immediate(loop, task);
}

void ph_queue_immediate(struct ph_loop *loop, struct ph_task *task)
{
    ph_task_queue(loop, loop->immediate_queue.prev, task, PH_KIND_IMMEDIATE, 0);
}

void ph_check_start(struct ph_loop *loop, struct ph_task *task)
{
    ph_task_queue(loop, loop->check_hooks.prev, task, PH_KIND_CHECK, PH_TASK_REPEATS);
}

void ph_phase_check(struct ph_loop *loop, void (*immediates)(struct ph_loop *loop))
{
    ph_phase_enter(loop, PH_PHASE_CHECK);
    if (!ph_list_empty(&loop->immediate_queue))
        immediates(loop);
    if (!ph_list_empty(&loop->check_hooks))
        ph_run_hooks(loop, &loop->check_hooks);
}
