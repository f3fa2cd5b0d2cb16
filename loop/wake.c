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
    /* Writing the flag, even unchanged, is what publishes the sender's earlier writes. */
    int sent = 1;
    if (__atomic_load_n(&wake->sent, __ATOMIC_RELAXED) &&
        __atomic_compare_exchange_n(&wake->sent, &sent, 1, false, __ATOMIC_SEQ_CST,
                                    __ATOMIC_SEQ_CST))
        return;
    /* Once it is set, the callback may free `wake`, and only the count holds the loop. */
    struct ph_poller *poller = &wake->loop->poller;
    poller->senders++;
    if (!__atomic_exchange_n(&wake->sent, 1, __ATOMIC_SEQ_CST))
        ph_poller_interrupt(poller);
    poller->senders--;
}

void ph_wake_stop(struct ph_loop *loop, struct ph_wake *wake)
{
    if (!ph_task_active(&wake->task))
        return;
    ph_unlink(&wake->started);
    ph_cancel(loop, &wake->task);
}

struct ph_task *ph_wake_visit(struct ph_poller *poller)
{
    for (struct ph_link *link; (link = ph_list_shift(&poller->unvisited));) {
        struct ph_wake *wake = PH_CONTAINER(link, struct ph_wake, started);
        ph_list_append(&poller->wakes, link);
        if (__atomic_load_n(&wake->sent, __ATOMIC_SEQ_CST) &&
            __atomic_exchange_n(&wake->sent, 0, __ATOMIC_SEQ_CST) && !ph_linked(&wake->task.link))
            return &wake->task;
    }
    return NULL;
}
