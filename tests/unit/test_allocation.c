/* When the loop allocates, and what it does when that fails. */
#include "tests/unit/failing_allocator.h"
#include "tests/unit/loop_fixture.h"

enum { DURATIONS = 40 };

TEST(a_duration_in_use_and_the_queues_need_no_allocation)
{
    for (size_t i = 0; i < PH_COUNT(all_modes); i++) {
        use_loop(all_modes[i]);
        after(10, "first", NULL);
        long before = allocations();
        for (int j = 0; j < 100; j++) {
            struct ph_timer *timer = &after(10, "more", NULL)->timer;
            assert_int_equal(ph_timer_restart(the_loop, timer), 0);
            ph_timer_stop(the_loop, timer);
        }
        queue(ph_immediate, "immediate", queue_tick);
        assert_run("immediate t first");
        assert_int_equal(allocations(), before);
    }
}

static void count_call(struct ph_loop *loop, void *data)
{
    (void)loop;
    ++*(int *)data;
}

static void do_nothing(void *data)
{
    (void)data;
}

static const struct ph_mode *mode;

/* Does all that allocates. Whatever was accepted must still call back, and nothing else. */
static void use_everything(void)
{
    struct ph_loop *loop;
    int error = ph_loop_new(mode, &loop);
    if (error) {
        assert_int_equal(error, -ENOMEM);
        return;
    }
    loop->clock = the_loop->clock;
    int accepted = 0, called = 0;
    struct ph_timer timers[DURATIONS];
    for (int i = 0; i < DURATIONS; i++) {
        ph_timer_init(&timers[i], count_call, &called);
        error = ph_timer_start(loop, &timers[i], (i + 1) * PH_MS);
        assert_int_equal(error, ph_task_active(&timers[i].task) ? 0 : -ENOMEM);
        accepted += !error;
    }
    if (accepted > 1)
        ph_unref(loop, &timers[0].task);
    struct ph_work work;
    error = ph_work_submit(loop, &work, do_nothing, count_call, &called);
    assert_int_equal(error, ph_task_active(&work.task) ? 0 : -ENOMEM);
    assert_int_equal(ph_loop_run(loop, PH_RUN_ALL), 0);
    assert_int_equal(called, accepted + !error);
    ph_loop_free(loop);
}

TEST(each_allocation_may_fail_without_a_leak_or_a_lost_callback)
{
    for (size_t i = 0; i < PH_COUNT(all_modes); i++) {
        mode = all_modes[i];
        assert_true(fail_each_allocation(use_everything) >= DURATIONS);
    }
}

/* Deletes the interval's empty list, and lets a new duration take its memory. */
static void lose_own_list(struct probe *self)
{
    (void)self;
    ph_timer_stop(the_loop, &after(5, "never", NULL)->timer);
    after(50, "other", NULL);
    fail_next_allocation();
}

TEST(an_interval_that_cannot_be_armed_again_ends_the_run_with_an_error)
{
    for (int i = 0; i < 2; i++) {
        use_loop(all_modes[i]);
        struct probe *interval = every(5, "beat", lose_own_list);
        assert_int_equal(ph_loop_run(the_loop, PH_RUN_ALL), -ENOMEM);
        assert_false(ph_task_active(&interval->timer.task));
        assert_run("beat other");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_duration_in_use_and_the_queues_need_no_allocation),
        CASE(each_allocation_may_fail_without_a_leak_or_a_lost_callback),
        CASE(an_interval_that_cannot_be_armed_again_ends_the_run_with_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
