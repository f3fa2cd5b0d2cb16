#include "inspect/simulation/short_runs.h"

#include <unistd.h>

#include "inspect/simulation/choices.h"
#include "inspect/simulation/io_events.h"
#include "inspect/simulation/threads.h"

static uint64_t results; /* a hash of the tests' states, and of stdout up to `hashed` */
static off_t hashed;

void ph_short_run_end_test(const char *state)
{
    results = ph_stir_in(results, (uint8_t)*state);
}

static void hash_output(void)
{
    uint8_t bytes[4096];
    for (ssize_t count; (count = pread(STDOUT_FILENO, bytes, sizeof(bytes), hashed)) > 0;
         hashed += count)
        for (ssize_t i = 0; i < count; i++)
            results = results * 31 + bytes[i];
}

static bool has_referenced_timer(const struct ph_timer_store *store)
{
    for (uint32_t slot = 0; slot < store->count; slot++) {
        const struct ph_link *list = &store->heap[slot].list->timers;
        for (struct ph_link *at = list->next; at != list; at = at->next)
            if (ph_has_ref(ph_task_of(at)))
                return true;
    }
    return false;
}

/* Sockets do not count, because the test just before has most often left some to close. */
static bool has_work_under_way(const struct ph_loop *loop)
{
    PH_EACH_IO_EVENT (event)
        if (!event->socket)
            return true;
    return !ph_threads_only_one() || has_referenced_timer(&loop->timers.store);
}

/* An unhandled rejection fails a test only after the drain, in which further tests may begin. */
static bool departures_have_settled(void)
{
    static uint32_t callbacks; /* at the first test after the last departure */
    if (!ph_choices_followed_all())
        return false;
    callbacks = callbacks ? callbacks : ph_current_run->callbacks;
    return ph_current_run->callbacks > callbacks;
}

void ph_short_run_begin_test(const struct ph_loop *loop)
{
    struct ph_sim_run *run = ph_current_run;
    uint32_t test = run->test_count++;
    if (!(run->surveys || run->may_fork) || test >= PH_COUNT(run->ordinary_results))
        return;
    hash_output();
    uint64_t standing = ph_stir_in(ph_stir_in(results, loop->alive), loop->poller.watching);
    if (run->surveys)
        run->ordinary_results[test] = standing;
    if (!run->is_short || !departures_have_settled() || !run->window_end ||
        run->ordinary_results[test] != standing || has_work_under_way(loop))
        return;
    run->ended_early = true;
    ph_session_end(0);
}
