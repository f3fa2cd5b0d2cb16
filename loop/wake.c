/* Wake-ups from other threads. */
#include "loop/loop.h"

void ph_wake_start(struct ph_loop *loop, struct ph_wake *wake, ph_callback callback, void *data)
{
    ph_task_init(&wake->task, callback, data);
    wake->task.source = PH_SOURCE_MESSAGE;
    wake->loop = loop;
    wake->sent = 0;
    ph_list_append(&loop->poller.wakes, &wake->started);
    ph_task_activate(loop, &wake->task, PH_KIND_WAKE, PH_TASK_REPEATS);
}

void ph_wake_send(struct ph_wake *wake)
{
    /* The callback may free `wake` as soon as `sent` is set. */
    struct ph_poller *poller = &wake->loop->poller;
    if (!__atomic_exchange_n(&wake->sent, 1, __ATOMIC_SEQ_CST))
        ph_poller_interrupt(poller);
}

void ph_wake_stop(struct ph_loop *loop, struct ph_wake *wake)
{
    if (!ph_task_active(&wake->task))
        return;
    if (loop->poller.visiting == &wake->started)
        loop->poller.visiting = wake->started.next;
    ph_unlink(&wake->started);
    ph_cancel(loop, &wake->task);
}

struct ph_task *ph_wake_visit(struct ph_poller *poller)
{
    while (poller->visiting && poller->visiting != &poller->wakes) {
        struct ph_wake *wake = PH_CONTAINER(poller->visiting, struct ph_wake, started);
        poller->visiting = poller->visiting->next;
        if (__atomic_load_n(&wake->sent, __ATOMIC_SEQ_CST) &&
            __atomic_exchange_n(&wake->sent, 0, __ATOMIC_SEQ_CST) && !ph_linked(&wake->task.link))
            return &wake->task;
    }
    poller->visiting = NULL;
    return NULL;
}
