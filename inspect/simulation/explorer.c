#include "inspect/simulation/explorer.h"

#include "base/io.h"
#include "inspect/simulation/clock_readings.h"
#include "inspect/simulation/clues.h"
#include "inspect/simulation/faults.h"
#include "inspect/simulation/fork_point.h"
#include "inspect/simulation/io_events.h"
#include "inspect/simulation/reduction/history.h"
#include "inspect/simulation/short_runs.h"
#include "inspect/simulation/threads.h"
#include "inspect/simulation/timer_order.h"
#include "js/host/explorer.h"

static bool has_work_left(const struct ph_loop *loop)
{
    return ph_io_is_pending() || !ph_threads_only_one() || loop->poller.watching ||
           loop->timers.store.count || !ph_loop_has_no_tasks(loop);
}

static void tell_of_test(const char *state, const char *title, const char *message)
{
    const char *fields[] = {state, title, message};
    for (size_t i = 0; i < PH_COUNT(fields); i++)
        ph_write_all(ph_current_run->tests_fd, fields[i], strlen(fields[i]) + 1);
}

static void test_began(const char *title, bool alone, bool is_subtest)
{
    tell_of_test(PH_TEST_BEGUN, title, "");
    if (!alone || ph_current_thread->number)
        return;
    ph_choices_begin_test(has_work_left(ph_current_thread->loop));
    ph_readings_begin_test();
    if (!is_subtest)
        ph_short_run_begin_test(ph_current_thread->loop);
    ph_fork_point_begin_test();
}

static void test_ended(const char *state, const char *title, const char *message)
{
    tell_of_test(state, title, message);
    if (!ph_current_thread->number)
        ph_short_run_end_test(state);
    if (strcmp(state, "failed") != 0) {
        ph_clues_forget();
        return;
    }
    ph_clues_charge(title);
    /* The timers that a slow event loses to from here on are no part of this failure. */
    PH_EACH_IO_EVENT (event)
        event->told_in = 0;
}

static unsigned choose(unsigned count)
{
    return ph_decide(count, NULL);
}

static void explain(const char *sentence)
{
    ph_explain_choice("%s", sentence);
}

static bool pause_call(const char *path)
{
    bool pauses = ph_decide(2, NULL);
    ph_steps_note_choice(PH_KIND_OF_PAUSE);
    if (pauses && ph_current_run->explains)
        ph_explain_choice("%s was half done when the next callback ran",
                          ph_describe_file_step(path).text);
    return pauses;
}

static void lacks(const char *feature)
{
    const struct ph_loop *loop = ph_current_thread->loop;
    const struct ph_location *location =
        loop && loop->handle_observer ? ph_location_here(ph_tracker_of(loop)->js) : NULL;
    ph_refuse("%s is not supported by phased, and %s uses it.\n"
              "Node would take another path there, so no search of this program can be trusted.",
              feature, location ? location->site : "the program");
}

static void refuse(const char *reason)
{
    ph_refuse("%s", reason);
}

void ph_explorer_install(void)
{
    static struct ph_js_explorer explorer = {
        .test_began = test_began,
        .test_ended = test_ended,
        .choose = choose,
        .departures = ph_choices_departures,
        .explain = explain,
        .pause = pause_call,
        .lacks = lacks,
        .split = ph_fault_split_plaintext,
        .refuse = refuse,
    };
    explorer.grep = ph_simulation->grep;
    explorer.async_mocks = ph_simulation->async_mocks;
    ph_js_explorer = &explorer;
}
