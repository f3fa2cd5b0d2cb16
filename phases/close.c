/* The close phase: the last callback of each handle, last closed first. */
#include "phases/phases.h"

void ph_close(struct ph_loop *loop, struct ph_task *task)
{
    /* A closing handle is alive, whatever it was before. */
    ph_ref(loop, task);
    ph_task_queue(loop, &loop->close_queue, task, PH_KIND_CLOSE, 0);
}

void ph_phase_close(struct ph_loop *loop)
{
    ph_phase_enter(loop, PH_PHASE_CLOSE);
    if (!ph_list_empty(&loop->close_queue))
        ph_run_batch(loop, &loop->close_queue);
}
