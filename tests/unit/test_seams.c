/* The observer, the chooser and the world. Every other test brings its own clock. */
#include "tests/unit/loop_fixture.h"

#include "loop/pool.h"

static void note_task(const char *event, const struct ph_task *task)
{
    note(event);
    note(((const struct probe *)task->data)->name);
}

static void on_enqueue(struct ph_observer *observer, struct ph_task *task)
{
    (void)observer;
    note_task("+", task);
}

static void on_cancel(struct ph_observer *observer, struct ph_task *task)
{
    (void)observer;
    note_task("-", task);
}

static void on_phase(struct ph_observer *observer, enum ph_phase phase)
{
    (void)observer;
    note((const char *[]){"NONE", "TIMERS", "PENDING", "PREPARE", "POLL", "CHECK", "CLOSE"}[phase]);
}

static void on_begin(struct ph_observer *observer, struct ph_task *task)
{
    (void)observer, (void)task;
    note("(");
}

static void on_end(struct ph_observer *observer)
{
    (void)observer;
    note(")");
}

TEST(the_observer_hears_of_every_enqueue_phase_and_callback)
{
    static struct ph_observer observer = {on_enqueue, on_cancel, on_phase, on_begin, on_end};
    the_loop->observer = &observer;
    queue(ph_immediate, "i", queue_tick);
    ph_timer_stop(the_loop, &after(5, "gone", NULL)->timer);
    assert_run(
        "+ i + gone - gone TIMERS PENDING PREPARE POLL CHECK ( i + t ) ( t ) CLOSE TIMERS NONE");
}

static unsigned choose_last(struct ph_chooser *chooser, enum ph_choice choice, unsigned count)
{
    (void)chooser;
    assert_int_equal(choice, PH_CHOICE_READY);
    return count - 1;
}

static const char *order_of_three_watches(struct ph_chooser *chooser)
{
    static struct ph_watch watches[3];
    use_loop(&ph_mode_node);
    the_loop->chooser = chooser;
    for (size_t i = 0; i < PH_COUNT(watches); i++) {
        const char *names[] = {"a", "b", "c"};
        ph_watch_init(&watches[i], readable_pipe(), run_probe, probe(names[i], NULL));
        assert_int_equal(ph_watch_start(the_loop, &watches[i], PH_READABLE), 0);
    }
    assert_int_equal(ph_loop_run(the_loop, PH_RUN_ONCE), 1);
    return take_notes();
}

TEST(the_chooser_orders_the_descriptors_of_one_poll)
{
    static struct ph_chooser chooser = {.choose = choose_last};
    assert_string_equal(order_of_three_watches(NULL), "a b c");
    assert_string_equal(order_of_three_watches(&chooser), "c b a");
}

static unsigned start_quickly(struct ph_chooser *chooser, enum ph_choice choice, unsigned count)
{
    (void)chooser, (void)count;
    return choice == PH_CHOICE_QUICK_START;
}

static const char *order_of_timeout_and_immediate(struct ph_chooser *chooser)
{
    use_loop(&ph_mode_node);
    the_loop->chooser = chooser;
    after(0, "timeout", NULL);
    queue(ph_immediate, "immediate", NULL);
    the_loop->mode->after_script(the_loop, true);
    assert_int_equal(ph_loop_run(the_loop, PH_RUN_ALL), 0);
    return take_notes();
}

TEST(the_chooser_settles_the_race_after_the_main_script)
{
    static struct ph_chooser chooser = {.choose = start_quickly};
    assert_string_equal(order_of_timeout_and_immediate(NULL), "timeout immediate");
    assert_string_equal(order_of_timeout_and_immediate(&chooser), "immediate timeout");
}

static int work_at_once(const struct ph_world *world, struct ph_loop *loop, struct ph_work *work)
{
    (void)world;
    work->run(work->task.data);
    ph_work_finished(loop, work);
    return 0;
}

static void note_running(void *data)
{
    (void)data;
    note("run");
}

TEST(pool_work_goes_through_the_world)
{
    static const struct ph_world world = {.work = work_at_once};
    the_loop->world = &world;
    struct ph_work work;
    assert_int_equal(ph_work_submit(the_loop, &work, note_running, run_probe, probe("done", NULL)),
                     0);
    assert_notes("run");
    assert_run("done");
    assert_null(the_loop->pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(the_observer_hears_of_every_enqueue_phase_and_callback),
        CASE(the_chooser_orders_the_descriptors_of_one_poll),
        CASE(the_chooser_settles_the_race_after_the_main_script),
        CASE(pool_work_goes_through_the_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
