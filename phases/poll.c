/* The poll phase: the only place where the loop sleeps. */
#include "loop/pool.h"
#include "phases/phases.h"

void ph_post(struct ph_loop *loop, struct ph_task *task, enum ph_source source)
{
    if (ph_linked(&task->link))
        return;
    task->source = (uint8_t)source;
    ph_task_activate(loop, task, PH_KIND_POSTED, 0);
    loop->mode->post(loop, task);
}

void ph_queue_for_poll(struct ph_loop *loop, struct ph_task *task)
{
    ph_list_append(&loop->ready, &task->link);
}

void ph_queue_first_in_poll(struct ph_loop *loop, struct ph_task *task)
{
    ph_link_after(&loop->serving, &task->link);
}

uint64_t ph_poll_deadline(struct ph_loop *loop)
{
    bool busy = loop->immediates || !ph_list_empty(&loop->ready) || !ph_list_empty(&loop->late) ||
                !ph_list_empty(&loop->pending_queue) || !ph_list_empty(&loop->close_queue) ||
                !ph_list_empty(&loop->idle_hooks) || !ph_list_empty(&loop->tick_queue) ||
                !ph_list_empty(&loop->microtask_queue);
    return busy ? 0 : loop->mode->next_due(loop);
}

static void serve_chosen(struct ph_loop *loop, uint64_t deadline)
{
    ph_list_move(&loop->ready, &loop->late);
    for (struct ph_task *task; (task = ph_task_shift(&loop->serving)) ||
                               (task = loop->chooser->poll(loop->chooser, loop, deadline));)
        loop->mode->serve(loop, task);
}

void ph_phase_poll(struct ph_loop *loop)
{
    struct ph_poller *poller = &loop->poller;
    ph_phase_enter(loop, PH_PHASE_POLL);

    uint64_t deadline = loop->may_sleep && loop->alive ? ph_poll_deadline(loop) : 0;
    if (loop->chooser && loop->chooser->poll) {
        serve_chosen(loop, deadline);
        return;
    }
    if (deadline)
        loop->clock->wait(loop->clock, loop, deadline);
    else if (poller->watching || poller->embedded)
        ph_poller_wait(loop, 0);

    ph_list_move(&poller->behind, &loop->late);
    if (atomic_load_explicit(&poller->woken, memory_order_relaxed) &&
        atomic_exchange(&poller->woken, false)) {
        ph_pool_collect(loop);
        ph_list_move(&poller->unvisited, &poller->wakes);
    } else if (ph_list_empty(&loop->ready) && ph_list_empty(&poller->behind)) {
        return;
    }
    ph_list_move(&loop->serving, &loop->ready);
    for (struct ph_task *task; (task = ph_task_shift(&loop->serving)) ||
                               (task = ph_wake_visit(poller)) ||
                               (task = ph_task_shift(&poller->behind));)
        loop->mode->serve(loop, task);
}
