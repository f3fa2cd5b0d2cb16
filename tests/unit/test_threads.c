/* Wake-ups, signals and the work pool. */
#include "tests/unit/loop_fixture.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <unistd.h>

enum { ROUND_TRIPS = 500, POOL_THREADS = 4 };

static struct ph_wake wakes[3];

static void start_wake(int i, const char *name, void (*then)(struct probe *))
{
    ph_wake_start(the_loop, &wakes[i], run_probe, probe(name, then));
}

static void assert_turn(const char *expected)
{
    assert_true(ph_loop_run(the_loop, PH_RUN_NOWAIT) >= 0);
    assert_notes(expected);
}

TEST(wake_ups_merge_and_come_in_starting_order)
{
    start_wake(0, "a", queue_tick);
    start_wake(1, "b", NULL);
    ph_wake_send(&wakes[1]);
    ph_wake_send(&wakes[0]);
    ph_wake_send(&wakes[1]);
    assert_turn("a t b");
    assert_turn("");
}

static void start_and_send_another(struct probe *self)
{
    (void)self;
    start_wake(2, "new", NULL);
    ph_wake_send(&wakes[2]);
    ph_wake_send(&wakes[1]);
}

TEST(a_wake_up_started_in_a_visit_waits_for_the_next)
{
    start_wake(0, "a", start_and_send_another);
    start_wake(1, "b", NULL);
    ph_wake_send(&wakes[0]);
    assert_turn("a b");
    assert_turn("new");
}

TEST(wake_ups_take_their_turn_among_descriptors)
{
    struct ph_watch first, second;
    int fd = readable_pipe();
    char byte;
    assert_int_equal(read(fd, &byte, 1), 1);
    ph_watch_init(&second, fd, run_probe, probe("second", NULL));
    assert_int_equal(ph_watch_start(the_loop, &second, PH_READABLE), 0);
    int other = readable_pipe();
    assert_int_equal(read(other, &byte, 1), 1);
    ph_watch_init(&first, other, run_probe, probe("first", NULL));
    assert_int_equal(ph_watch_start(the_loop, &first, PH_READABLE), 0);
    start_wake(0, "wake", NULL);
    assert_turn("");

    assert_int_equal(write(other + 1, "x", 1), 1);
    ph_wake_send(&wakes[0]);
    assert_int_equal(write(fd + 1, "x", 1), 1);
    assert_turn("first wake second");
}

struct rally {
    struct ph_wake wake;
    struct ph_watch quiet;
    sem_t answered;
    int count;
};

static void *serve(void *data)
{
    struct rally *rally = data;
    for (int i = 0; i < ROUND_TRIPS; i++) {
        ph_wake_send(&rally->wake);
        sem_wait(&rally->answered);
    }
    return NULL;
}

/* Switches between sleeping with and without a descriptor, as the next send may be under way. */
static void answer(struct ph_loop *loop, void *data)
{
    struct rally *rally = data;
    if (++rally->count == ROUND_TRIPS)
        ph_wake_stop(loop, &rally->wake);
    sem_post(&rally->answered);
    if (rally->count % 4 == 1)
        assert_int_equal(ph_watch_start(loop, &rally->quiet, PH_WRITABLE), 0);
    else if (rally->count % 4 == 3)
        ph_watch_stop(loop, &rally->quiet);
}

TEST(no_wake_up_from_another_thread_is_lost)
{
    for (size_t i = 0; i < PH_COUNT(all_modes); i++) {
        use_loop(all_modes[i]);
        struct rally rally = {0};
        pthread_t thread;
        sem_init(&rally.answered, 0, 0);
        ph_watch_init(&rally.quiet, readable_pipe(), NULL, NULL);
        ph_wake_start(the_loop, &rally.wake, answer, &rally);
        assert_int_equal(pthread_create(&thread, NULL, serve, &rally), 0);
        assert_run("");
        pthread_join(thread, NULL);
        assert_int_equal(rally.count, ROUND_TRIPS);
    }
}

static bool is_ignored(int number)
{
    struct sigaction action;
    sigaction(number, NULL, &action);
    return action.sa_handler == SIG_IGN;
}

TEST(a_signal_is_a_callback_of_poll_until_it_is_given_back)
{
    struct ph_signal handle, second;
    signal(SIGUSR1, SIG_IGN);
    assert_int_equal(ph_signal_start(the_loop, &handle, SIGUSR1, run_probe, probe("usr1", NULL)),
                     0);
    assert_int_equal(ph_signal_start(the_loop, &second, SIGUSR1, run_probe, NULL), -EBUSY);
    raise(SIGUSR1);
    assert_notes("");
    queue(ph_immediate, "immediate", NULL);
    assert_turn("usr1 immediate");
    ph_signal_stop(the_loop, &handle);
    assert_true(is_ignored(SIGUSR1));

    assert_int_equal(ph_signal_start(the_loop, &second, SIGUSR1, run_probe, NULL), 0);
    assert_false(is_ignored(SIGUSR1));
    use_loop(&ph_mode_node);
    assert_true(is_ignored(SIGUSR1));
}

TEST(a_signal_ends_a_sleep)
{
#ifdef __SANITIZE_THREAD__
    skip(); /* It holds a signal back until the next library call, and we sleep in a bare futex. */
#endif
    struct ph_signal handle;
    assert_int_equal(ph_signal_start(the_loop, &handle, SIGALRM, run_probe, probe("alarm", NULL)),
                     0);
    ualarm(2000, 0);
    assert_int_equal(ph_loop_run(the_loop, PH_RUN_ONCE), 1);
    assert_notes("alarm");
    ph_signal_stop(the_loop, &handle);
}

TEST(a_signal_that_cannot_be_caught_is_refused)
{
    const int numbers[] = {0, -1, NSIG, SIGKILL, SIGKILL};
    struct ph_signal handle;
    for (size_t i = 0; i < PH_COUNT(numbers); i++)
        assert_int_equal(ph_signal_start(the_loop, &handle, numbers[i], run_probe, NULL), -EINVAL);
    assert_false(ph_loop_alive(the_loop));
}

struct job {
    struct ph_work work;
    pthread_t thread;
    int ran, done;
};

static sem_t begun, gate;

static void run_job(void *data)
{
    struct job *job = data;
    job->thread = pthread_self();
    job->ran++;
}

static void run_behind_gate(void *data)
{
    sem_post(&begun);
    sem_wait(&gate);
    run_job(data);
}

static void job_done(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct job *job = data;
    assert_int_equal(job->ran, 1);
    assert_false(pthread_equal(job->thread, pthread_self()));
    job->done++;
}

static void submit(struct job *job, void (*run)(void *))
{
    assert_int_equal(ph_work_submit(the_loop, &job->work, run, job_done, job), 0);
}

TEST(each_piece_of_work_runs_once_on_another_thread)
{
    for (size_t mode = 0; mode < PH_COUNT(all_modes); mode++) {
        use_loop(all_modes[mode]);
        struct job jobs[ROUND_TRIPS] = {0};
        for (size_t i = 0; i < PH_COUNT(jobs); i++)
            submit(&jobs[i], run_job);
        assert_run("");
        for (size_t i = 0; i < PH_COUNT(jobs); i++)
            assert_int_equal(jobs[i].done, 1);
    }
}

static void occupy_the_pool(struct job *jobs)
{
    sem_init(&begun, 0, 0);
    sem_init(&gate, 0, 0);
    for (int i = 0; i < POOL_THREADS; i++)
        submit(&jobs[i], run_behind_gate);
    for (int i = 0; i < POOL_THREADS; i++)
        sem_wait(&begun);
}

static void open_the_gate(void)
{
    for (int i = 0; i < POOL_THREADS; i++)
        sem_post(&gate);
}

TEST(four_run_at_once_and_only_waiting_work_can_be_cancelled)
{
    struct job jobs[POOL_THREADS] = {0}, fifth = {0};
    occupy_the_pool(jobs);
    submit(&fifth, run_job);
    assert_int_equal(ph_work_cancel(the_loop, &jobs[0].work), -EBUSY);
    assert_int_equal(ph_work_cancel(the_loop, &fifth.work), 0);
    open_the_gate();
    assert_run("");
    assert_int_equal(jobs[0].done, 1);
    assert_int_equal(fifth.ran + fifth.done, 0);
}

TEST(freeing_the_loop_waits_for_work_that_has_begun)
{
    struct job jobs[POOL_THREADS] = {0};
    occupy_the_pool(jobs);
    open_the_gate();
    use_loop(&ph_mode_node);
    for (int i = 0; i < POOL_THREADS; i++)
        assert_true(jobs[i].ran == 1 && jobs[i].done == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(wake_ups_merge_and_come_in_starting_order),
        CASE(a_wake_up_started_in_a_visit_waits_for_the_next),
        CASE(wake_ups_take_their_turn_among_descriptors),
        CASE(no_wake_up_from_another_thread_is_lost),
        CASE(a_signal_is_a_callback_of_poll_until_it_is_given_back),
        CASE(a_signal_ends_a_sleep),
        CASE(a_signal_that_cannot_be_caught_is_refused),
        CASE(each_piece_of_work_runs_once_on_another_thread),
        CASE(four_run_at_once_and_only_waiting_work_can_be_cancelled),
        CASE(freeing_the_loop_waits_for_work_that_has_begun),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
