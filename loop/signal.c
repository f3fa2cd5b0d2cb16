/* Signals as wake-ups. The kernel has one action per signal, so this table is process-wide. */
#include <errno.h>
#include <sched.h>
#include <signal.h>

#include "loop/loop.h"

static struct {
    _Atomic(struct ph_loop *) loop;
    _Atomic(struct ph_wake *) wake;
    atomic_int handling;
    struct sigaction former;
} taken[NSIG];

static void on_signal(int number)
{
    int saved = errno;
    taken[number].handling++;
    struct ph_wake *wake = taken[number].wake;
    if (wake)
        ph_wake_send(wake);
    taken[number].handling--;
    errno = saved;
}

static void give_back(int number)
{
    sigaction(number, &taken[number].former, NULL);
    taken[number].wake = NULL;
    /* Another thread may be inside the handler, holding the old pointer. */
    while (taken[number].handling)
        sched_yield();
    taken[number].loop = NULL;
}

int ph_signal_start(struct ph_loop *loop, struct ph_signal *handle, int number,
                    ph_callback callback, void *data)
{
    if (number <= 0 || number >= NSIG)
        return -EINVAL;
    struct ph_loop *nobody = NULL;
    if (!atomic_compare_exchange_strong(&taken[number].loop, &nobody, loop))
        return -EBUSY;

    handle->number = number;
    ph_wake_start(loop, &handle->wake, callback, data);
    taken[number].wake = &handle->wake;
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    if (sigaction(number, &action, &taken[number].former) == 0)
        return 0;
    ph_signal_stop(loop, handle);
    return -EINVAL;
}

void ph_signal_stop(struct ph_loop *loop, struct ph_signal *handle)
{
    if (!ph_task_active(&handle->wake.task))
        return;
    give_back(handle->number);
    ph_wake_stop(loop, &handle->wake);
}

void ph_signal_release_all(struct ph_loop *loop)
{
    for (int number = 1; number < NSIG; number++)
        if (taken[number].loop == loop)
            give_back(number);
}
