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

static void serve_all(struct ph_loop *loop, struct ph_link *queue)
{
    for (struct ph_task *task;
         (task = ph_task_shift(&loop->serving)) || (task = ph_task_shift(queue));)
        loop->mode->serve(loop, task);
}

/* As in libuv, this serves all that has come by now, and not only what ended the wait. */
static void serve_wake_up(struct ph_loop *loop)
{
    struct ph_poller *poller = &loop->poller;
    atomic_exchange(&poller->woken, false);
    ph_pool_collect(loop, &loop->serving);
    ph_list_move(&poller->unvisited, &poller->wakes);
    for (struct ph_task *task;
         (task = ph_task_shift(&loop->serving)) || (task = ph_wake_visit(poller));)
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
    bool woken = atomic_load_explicit(&poller->woken, memory_order_relaxed);
    if (!woken && ph_list_empty(&loop->ready) && ph_list_empty(&poller->behind))
        return;
    ph_list_move(&loop->serving, &loop->ready);
    serve_all(loop, &loop->serving);
    if (woken)
        serve_wake_up(loop);
    serve_all(loop, &poller->behind);
}
