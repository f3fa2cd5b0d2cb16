/* The pending phase: completions that may not run inside the call that started them. */
#include "phases/phases.h"

void ph_pending(struct ph_loop *loop, struct ph_task *task)
{
    ph_task_queue(loop, loop->pending_queue.prev, task, PH_KIND_PENDING, 0);
}

void ph_phase_pending(struct ph_loop *loop)
{
    ph_phase_enter(loop, PH_PHASE_PENDING);
    loop->pending_phases++;
    if (!ph_list_empty(&loop->pending_queue))
        ph_run_batch(loop, &loop->pending_queue);
}
