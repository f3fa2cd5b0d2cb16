/* Where the three modes differ. */
#include "tests/unit/loop_fixture.h"

/* Sets up one scene in each mode, and checks the order in node, node10 and browser. */
#define assert_orders(scene, ...)                                                                  \
    do {                                                                                           \
        const char *const orders[] = {__VA_ARGS__};                                                \
        for (size_t i = 0; i < PH_COUNT(orders); i++) {                                            \
            use_loop(all_modes[i]);                                                                \
            scene();                                                                               \
            assert_run(orders[i]);                                                                 \
        }                                                                                          \
    } while (0)

TEST(modes_are_found_by_name)
{
    for (size_t i = 0; i < PH_COUNT(all_modes); i++)
        assert_ptr_equal(ph_mode_named(ph_mode_name(all_modes[i])), all_modes[i]);
    assert_string_equal(ph_mode_name(&ph_mode_node10), "node10");
    assert_null(ph_mode_named("deno"));
}

static void two_timers_and_two_immediates(void)
{
    after(1, "t1", queue_microtask);
    after(1, "t2", queue_microtask);
    the_time += 2 * PH_MS;
    queue(ph_immediate, "i1", queue_microtask);
    queue(ph_immediate, "i2", queue_microtask);
}

TEST(node10_drains_once_for_a_list_or_a_batch)
{
    assert_orders(two_timers_and_two_immediates, "t1 m t2 m i1 m i2 m", "t1 t2 m m i1 i2 m m",
                  "i1 m i2 m t1 m t2 m");
}

static void a_microtask_then_a_tick(void)
{
    queue_microtask(NULL);
    queue_tick(NULL);
}

TEST(a_browser_has_no_tick_queue)
{
    assert_orders(a_microtask_then_a_tick, "t m", "t m", "m t");
}

static void overdue_timers_of_two_durations(void)
{
    after(10, "a10", NULL);
    after(15, "b15", NULL);
    the_time += 10 * PH_MS;
    after(10, "c20", NULL);
    the_time += 50 * PH_MS;
}

TEST(node_runs_overdue_timers_list_by_list)
{
    assert_orders(overdue_timers_of_two_durations, "a10 c20 b15", "a10 c20 b15", "a10 b15 c20");
}

static void arm_and_outlast(struct probe *self)
{
    (void)self;
    queue(ph_immediate, "immediate", NULL);
    the_time += 10 * PH_MS;
    after(50, "last", NULL);
}

static void a_timer_falls_due_in_the_pass(void)
{
    after(1, "slow", arm_and_outlast);
    after(5, "due", NULL);
}

TEST(node10_lets_a_newly_due_list_into_the_phase)
{
    assert_orders(a_timer_falls_due_in_the_pass, "slow immediate due last",
                  "slow due immediate last");
}

static void queue_pending(struct probe *self)
{
    (void)self;
    queue(ph_immediate, "immediate", NULL);
    queue(ph_pending, "pending", NULL);
}

static void a_completion_from_poll(void)
{
    post(PH_SOURCE_NETWORK, "poll", queue_pending);
}

TEST(node_has_a_second_pending_phase)
{
    assert_orders(a_completion_from_poll, "poll pending immediate", "poll immediate pending");
}

static void again_as_pending(struct probe *self)
{
    if (self->calls < 10)
        ph_pending(the_loop, &self->timer.task);
}

TEST(the_second_pending_phase_stops_after_eight_rounds)
{
    queue(ph_pending, "p", again_as_pending);
    queue(ph_immediate, "immediate", NULL);
    assert_run("p p p p p p p p p immediate p");
}

static void stop_other(struct probe *self)
{
    ph_timer_stop(the_loop, &self->other->timer);
}

static void stop_other_from_a_tick(struct probe *self)
{
    queue(ph_next_tick, "t", stop_other)->other = self->other;
}

static void a_tick_stops_the_next_timer(void)
{
    struct probe *first = after(1, "a", stop_other_from_a_tick);
    first->other = after(1, "b", NULL);
}

TEST(in_node10_a_tick_cannot_cancel_a_sibling)
{
    assert_orders(a_tick_stops_the_next_timer, "a t", "a b t", "a t");
}

static void take_3_ms(struct probe *self)
{
    if (self->calls == 4)
        ph_timer_stop(the_loop, &self->timer);
    else
        the_time += 3 * PH_MS;
}

TEST(an_interval_counts_from_the_start_of_its_callback)
{
    for (size_t i = 0; i < PH_COUNT(all_modes); i++) {
        use_loop(all_modes[i]);
        every(10, "beat", take_3_ms);
        assert_run("beat beat beat beat");
        assert_int_equal(the_time, 40 * PH_MS);
    }
}

static void a_restarted_timer(void)
{
    struct probe *first = after(10, "a", NULL);
    after(10, "b", NULL);
    the_time += 5 * PH_MS;
    assert_int_equal(ph_timer_restart(the_loop, &first->timer), 0);
}

TEST(a_restart_counts_from_now)
{
    assert_orders(a_restarted_timer, "b a", "b a", "b a");
    assert_int_equal(the_time, 15 * PH_MS);
}

TEST(a_timer_takes_a_new_delay_and_can_start_again_once_fired)
{
    for (size_t i = 0; i < PH_COUNT(all_modes); i++) {
        use_loop(all_modes[i]);
        struct ph_timer *timer = &after(1000, "a", NULL)->timer;
        assert_int_equal(ph_timer_start(the_loop, timer, 7 * PH_MS), 0);
        assert_run("a");
        assert_int_equal(ph_timer_restart(the_loop, timer), 0);
        assert_run("a");
        assert_int_equal(the_time, 14 * PH_MS);
    }
}

TEST(the_longest_delay_does_not_wrap_round)
{
    for (size_t i = 0; i < PH_COUNT(all_modes); i++) {
        use_loop(all_modes[i]);
        the_time = 1000 * PH_SECOND;
        assert_int_equal(ph_timer_start(the_loop, &probe("never", NULL)->timer, UINT64_MAX), 0);
        assert_int_equal(ph_loop_run(the_loop, PH_RUN_NOWAIT), 1);
        assert_int_equal(ph_loop_timeout(the_loop), INT32_MAX);
        assert_notes("");
    }
}

static void a_task_from_each_source(void)
{
    post(PH_SOURCE_IDLE, "idle", NULL);
    post(PH_SOURCE_BACKGROUND, "background", NULL);
    post(PH_SOURCE_NETWORK, "network", NULL);
    post(PH_SOURCE_MESSAGE, "message", NULL);
    post(PH_SOURCE_BLOCKING, "blocking", NULL);
    post(PH_SOURCE_INPUT, "input", NULL);
}

TEST(only_a_browser_ranks_its_sources)
{
    const char *as_posted = "idle background network message blocking input";
    assert_orders(a_task_from_each_source, as_posted, as_posted,
                  "input blocking network message background idle");
}

static void nest_eight_deep(struct probe *self)
{
    if (self->calls < 8)
        assert_int_equal(ph_timer_start(the_loop, &self->timer, 0), 0);
}

TEST(a_browser_clamps_from_the_seventh_nested_timer)
{
    use_loop(&ph_mode_browser);
    after(0, "t", nest_eight_deep);
    assert_run("t t t t t t t t");
    assert_int_equal(the_time, 8 * PH_MS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(modes_are_found_by_name),
        CASE(node10_drains_once_for_a_list_or_a_batch),
        CASE(a_browser_has_no_tick_queue),
        CASE(node_runs_overdue_timers_list_by_list),
        CASE(node10_lets_a_newly_due_list_into_the_phase),
        CASE(node_has_a_second_pending_phase),
        CASE(the_second_pending_phase_stops_after_eight_rounds),
        CASE(in_node10_a_tick_cannot_cancel_a_sibling),
        CASE(an_interval_counts_from_the_start_of_its_callback),
        CASE(a_restart_counts_from_now),
        CASE(a_timer_takes_a_new_delay_and_can_start_again_once_fired),
        CASE(the_longest_delay_does_not_wrap_round),
        CASE(only_a_browser_ranks_its_sources),
        CASE(a_browser_clamps_from_the_seventh_nested_timer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
