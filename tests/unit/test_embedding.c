/* Driving the loop from another, through its descriptor and timeout. */
#include "tests/unit/loop_fixture.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>

static bool is_readable(int fd, int timeout)
{
    return poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, timeout) == 1;
}

static void turn(void)
{
    assert_true(ph_loop_run(the_loop, PH_RUN_NOWAIT) >= 0);
}

TEST(the_timeout_says_when_the_loop_is_next_needed)
{
    for (size_t i = 0; i < PH_COUNT(all_modes); i++) {
        use_loop(all_modes[i]);
        assert_int_equal(ph_loop_timeout(the_loop), -1);
        after(20, "timer", NULL);
        the_time += PH_MS / 2;
        assert_int_equal(ph_loop_timeout(the_loop), 20);
        ph_queue_fn *const urgent[] = {ph_next_tick, ph_microtask, ph_pending,
                                       ph_immediate, ph_close,     ph_idle_start};
        for (size_t j = 0; j < PH_COUNT(urgent); j++) {
            struct probe *task = queue(urgent[j], "urgent", NULL);
            assert_int_equal(ph_loop_timeout(the_loop), 0);
            cancel_self(task);
        }
        the_time += 20 * PH_MS;
        assert_int_equal(ph_loop_timeout(the_loop), 0);
        turn();
        assert_notes("timer");
    }
}

TEST(the_descriptor_is_readable_only_while_a_watch_or_wake_up_is)
{
    int fd = ph_loop_fd(the_loop);
    assert_int_equal(ph_loop_fd(the_loop), fd);
    struct ph_wake wake;
    ph_wake_start(the_loop, &wake, run_probe, probe("wake", NULL));
    turn();
    assert_false(is_readable(fd, 0));
    ph_wake_send(&wake);
    assert_true(is_readable(fd, 0));
    turn();
    assert_notes("wake");
    assert_false(is_readable(fd, 0));
    assert_int_equal(ph_loop_timeout(the_loop), -1);

    /* The kernel has not heard of a new watch until the loop has turned. */
    struct ph_watch watch;
    ph_watch_init(&watch, readable_pipe(), run_probe, probe("watch", NULL));
    assert_int_equal(ph_watch_start(the_loop, &watch, PH_READABLE), 0);
    assert_int_equal(ph_loop_timeout(the_loop), 0);
    turn();
    assert_notes("watch");
    assert_true(is_readable(fd, 0));
    ph_watch_stop(the_loop, &watch);
    turn();
    assert_false(is_readable(fd, 0));
}

static void do_nothing(void *data)
{
    (void)data;
}

TEST(a_plain_poll_loop_can_drive_every_mode)
{
    for (size_t i = 0; i < PH_COUNT(all_modes); i++) {
        use_loop(all_modes[i]);
        use_real_clock();
        int fd = ph_loop_fd(the_loop);
        struct ph_work work;
        struct probe *done = probe("done", queue_tick), *timer = after(3, "timer", NULL);
        assert_int_equal(ph_work_submit(the_loop, &work, do_nothing, run_probe, done), 0);
        while (ph_loop_alive(the_loop)) {
            is_readable(fd, ph_loop_timeout(the_loop));
            turn();
        }
        assert_true(done->calls == 1 && timer->calls == 1);
        assert_in_range(the_loop->iteration, 1, 10);
    }
}

TEST(a_loop_claims_no_signal_unasked)
{
    use_real_clock();
    struct ph_work work;
    assert_int_equal(ph_work_submit(the_loop, &work, do_nothing, run_probe, probe("done", NULL)),
                     0);
    assert_run("done");
    const int numbers[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < PH_COUNT(numbers); i++) {
        struct sigaction action;
        sigaction(numbers[i], NULL, &action);
        assert_true(action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN);
    }
}

TEST(the_header_has_the_version_of_the_package)
{
    char joined[32];
    snprintf(joined, sizeof(joined), "%d.%d.%d", PH_VERSION_MAJOR, PH_VERSION_MINOR,
             PH_VERSION_PATCH);
    assert_string_equal(joined, PACKAGE_VERSION);
    assert_string_equal(PH_VERSION, PACKAGE_VERSION);
}

TEST(the_spin_can_be_turned_off)
{
    for (int enabled = 0; enabled < 2; enabled++) {
        use_loop(&ph_mode_node);
        ph_loop_set_spin(the_loop, enabled);
        /* Nothing wakes this wait, so a spin would miss, and back off. */
        ph_poller_wait(the_loop, PH_MS);
        assert_int_equal(the_loop->poller.spin.backoff, enabled);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(the_timeout_says_when_the_loop_is_next_needed),
        CASE(the_descriptor_is_readable_only_while_a_watch_or_wake_up_is),
        CASE(a_plain_poll_loop_can_drive_every_mode),
        CASE(a_loop_claims_no_signal_unasked),
        CASE(the_header_has_the_version_of_the_package),
        CASE(the_spin_can_be_turned_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
