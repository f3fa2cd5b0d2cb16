/* Each phase, the drain, and how a run starts and ends. */
#include "tests/unit/loop_fixture.h"

static void queue_one_for_each_phase(void)
{
    queue(ph_close, "close", NULL);
    queue(ph_check_start, "check", cancel_self);
    queue(ph_immediate, "immediate", NULL);
    post(PH_SOURCE_NETWORK, "poll", NULL);
    queue(ph_prepare_start, "prepare", cancel_self);
    queue(ph_idle_start, "idle", cancel_self);
    queue(ph_pending, "pending", NULL);
    after(1, "timer", NULL);
    queue(ph_microtask, "microtask", NULL);
    queue(ph_next_tick, "tick", NULL);
    the_time += PH_MS;
}

TEST(both_node_modes_run_the_six_phases_in_order)
{
    for (int i = 0; i < 2; i++) {
        use_loop(all_modes[i]);
        queue_one_for_each_phase();
        assert_notes("");
        assert_run("tick microtask timer pending idle prepare poll immediate check close");
    }
}

TEST(one_iteration_of_node_ends_with_the_timers)
{
    queue_one_for_each_phase();
    assert_int_equal(ph_loop_run(the_loop, PH_RUN_NOWAIT), 0);
    assert_notes("tick microtask pending idle prepare poll immediate check close timer");
}

static void queue_both(struct probe *self)
{
    queue_microtask(self);
    queue_tick(self);
}

TEST(the_drain_empties_each_queue_before_it_turns_to_the_other)
{
    queue(ph_microtask, "m1", queue_both);
    queue(ph_microtask, "m2", NULL);
    queue(ph_next_tick, "t1", queue_both);
    assert_run("t1 t m1 m2 m m t");
}

TEST(a_drain_follows_each_callback_of_pending_poll_and_close)
{
    for (int i = 0; i < 2; i++) {
        use_loop(all_modes[i]);
        for (int twice = 0; twice < 2; twice++) {
            queue(ph_pending, "pending", queue_tick);
            post(PH_SOURCE_NETWORK, "poll", queue_tick);
            queue(ph_close, "close", queue_tick);
        }
        assert_run("pending t pending t poll t poll t close t close t");
    }
}

static void close_another(struct probe *self)
{
    (void)self;
    queue(ph_close, "later", NULL);
    queue(ph_immediate, "immediate", NULL);
}

TEST(handles_close_last_first_and_one_closed_there_waits)
{
    queue(ph_close, "a", NULL);
    queue(ph_close, "b", close_another);
    assert_run("b a immediate later");
}

static void again_as_immediate(struct probe *self)
{
    if (self->calls < 2)
        ph_immediate(the_loop, &self->timer.task);
}

TEST(an_immediate_queued_in_check_waits_an_iteration)
{
    queue(ph_immediate, "a", again_as_immediate);
    queue(ph_immediate, "b", NULL);
    queue(ph_close, "close", NULL);
    assert_run("a b close a");
}

TEST(a_task_queued_twice_keeps_its_place)
{
    for (size_t i = 0; i < PH_COUNT(all_modes); i++) {
        use_loop(all_modes[i]);
        struct probe *first = queue(ph_immediate, "a", NULL);
        queue(ph_immediate, "b", NULL);
        ph_immediate(the_loop, &first->timer.task);
        ph_next_tick(the_loop, &first->timer.task);
        assert_run("a b");
    }
}

static void cancel_on_third_call(struct probe *self)
{
    if (self->calls == 3)
        cancel_self(self);
}

TEST(an_idle_hook_runs_in_every_iteration_and_keeps_poll_awake)
{
    queue(ph_idle_start, "idle", cancel_on_third_call);
    after(5, "timer", NULL);
    assert_run("idle idle idle timer");
    assert_int_equal(the_loop->iteration, 3);
}

TEST(the_loop_sleeps_until_the_next_timer)
{
    for (size_t i = 0; i < PH_COUNT(all_modes); i++) {
        use_loop(all_modes[i]);
        after(3600 * 1000, "hour", NULL);
        assert_run("hour");
        assert_int_equal(the_time, 3600 * PH_SECOND);
        assert_in_range(the_loop->iteration, 1, 2);
    }
}

TEST(what_is_unreferenced_runs_only_while_something_else_is_alive)
{
    for (size_t i = 0; i < PH_COUNT(all_modes); i++) {
        use_loop(all_modes[i]);
        struct ph_task *late = &after(9, "late", NULL)->timer.task;
        ph_unref(the_loop, late);
        ph_unref(the_loop, late);
        ph_unref(the_loop, &after(2, "early", NULL)->timer.task);
        assert_false(ph_has_ref(late));
        assert_run("");
        after(5, "held", NULL);
        assert_run("early held");
        assert_true(ph_task_active(late));
        ph_ref(the_loop, late);
        assert_run("late");
    }
}

TEST(an_unreferenced_immediate_lets_poll_sleep)
{
    ph_unref(the_loop, &queue(ph_immediate, "immediate", NULL)->timer.task);
    after(5, "timer", NULL);
    assert_int_equal(ph_loop_run(the_loop, PH_RUN_ONCE), 0);
    assert_notes("immediate timer");
}

static void stop_loop(struct probe *self)
{
    (void)self;
    assert_int_equal(ph_loop_run(the_loop, PH_RUN_NOWAIT), -EBUSY);
    ph_loop_stop(the_loop);
}

TEST(a_stop_ends_the_run_after_its_iteration_without_sleeping)
{
    queue(ph_pending, "stop", stop_loop);
    after(5, "timer", NULL);
    assert_int_equal(ph_loop_run(the_loop, PH_RUN_ALL), 1);
    assert_notes("stop");
    assert_int_equal(the_time, 0);
    assert_run("timer");
}

TEST(a_run_without_waiting_lets_no_time_pass)
{
    after(5, "timer", NULL);
    assert_int_equal(ph_loop_run(the_loop, PH_RUN_NOWAIT), 1);
    assert_int_equal(the_time, 0);
    assert_notes("");
}

TEST(a_watch_reports_only_the_events_that_are_ready)
{
    struct ph_watch watch;
    ph_watch_init(&watch, readable_pipe(), run_probe, probe("ready", NULL));
    assert_int_equal(ph_watch_start(the_loop, &watch, PH_WRITABLE), 0);
    assert_int_equal(ph_loop_run(the_loop, PH_RUN_NOWAIT), 1);
    assert_notes("");
    assert_int_equal(ph_watch_start(the_loop, &watch, PH_READABLE | PH_WRITABLE), 0);
    for (int twice = 0; twice < 2; twice++) {
        assert_int_equal(ph_loop_run(the_loop, PH_RUN_ONCE), 1);
        assert_notes("ready");
        assert_int_equal(watch.ready, PH_READABLE);
    }
    ph_watch_stop(the_loop, &watch);
    assert_run("");
}

TEST(a_watch_refuses_a_bad_descriptor_or_event)
{
    struct ph_watch watch;
    ph_watch_init(&watch, -1, run_probe, NULL);
    assert_int_equal(ph_watch_start(the_loop, &watch, PH_READABLE), -EBADF);
    ph_watch_init(&watch, readable_pipe(), run_probe, NULL);
    assert_int_equal(ph_watch_start(the_loop, &watch, 0), -EINVAL);
    assert_int_equal(ph_watch_start(the_loop, &watch, 4), -EINVAL);
    assert_false(ph_loop_alive(the_loop));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(both_node_modes_run_the_six_phases_in_order),
        CASE(one_iteration_of_node_ends_with_the_timers),
        CASE(the_drain_empties_each_queue_before_it_turns_to_the_other),
        CASE(a_drain_follows_each_callback_of_pending_poll_and_close),
        CASE(handles_close_last_first_and_one_closed_there_waits),
        CASE(an_immediate_queued_in_check_waits_an_iteration),
        CASE(a_task_queued_twice_keeps_its_place),
        CASE(an_idle_hook_runs_in_every_iteration_and_keeps_poll_awake),
        CASE(the_loop_sleeps_until_the_next_timer),
        CASE(what_is_unreferenced_runs_only_while_something_else_is_alive),
        CASE(an_unreferenced_immediate_lets_poll_sleep),
        CASE(a_stop_ends_the_run_after_its_iteration_without_sleeping),
        CASE(a_run_without_waiting_lets_no_time_pass),
        CASE(a_watch_reports_only_the_events_that_are_ready),
        CASE(a_watch_refuses_a_bad_descriptor_or_event),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
