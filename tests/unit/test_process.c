/* Single child processes. The daemon's tests cover trees. */
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "process/process.h"
#include "tests/unit/loop_fixture.h"

static void note_exit(struct ph_process *process)
{
    note(process->pid ? "running" : "exited");
}

static int shell(struct ph_process *process, char *command, struct ph_process_options options)
{
    process->on_exit = note_exit;
    options.program = options.program ? options.program : "/bin/sh";
    options.argv = (char *[]){"sh", "-c", command, NULL};
    options.envp = (char *[]){"WORD=hello", NULL};
    return ph_process_spawn(the_loop, process, &options);
}

TEST(a_child_gets_its_folder_variables_and_descriptors)
{
    use_real_clock();
    int ends[2], fds[10] = {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1};
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    fds[9] = ends[1]; /* below its place, where a careless start would close it */
    struct ph_process process;
    assert_int_equal(shell(&process, "echo $WORD $(pwd) >&9; exit 3",
                           (struct ph_process_options){.folder = "/", .fds = fds, .fd_count = 10}),
                     0);
    close(ends[1]);
    assert_run("exited");
    char text[32] = "";
    assert_true(read(ends[0], text, sizeof(text) - 1) > 0);
    close(ends[0]);
    assert_string_equal(text, "hello /\n");
    assert_int_equal(WEXITSTATUS(process.wait_status), 3);
    assert_int_equal(ph_process_kill(&process, SIGTERM), -ESRCH);
}

TEST(a_child_is_in_the_group_that_was_asked_for_and_takes_signals)
{
    use_real_clock();
    for (enum ph_process_group group = PH_GROUP_SHARED; group <= PH_GROUP_SESSION; group++) {
        struct ph_process process;
        assert_int_equal(
            shell(&process, "exec /bin/sleep 1000", (struct ph_process_options){.group = group}),
            0);
        pid_t pid = process.pid, its_group = getpgid(pid);
        assert_int_equal(ph_process_kill(&process, SIGTERM), 0);
        assert_run("exited");
        assert_int_equal(its_group, group == PH_GROUP_SHARED ? getpgrp() : pid);
        assert_int_equal(WTERMSIG(process.wait_status), SIGTERM);
    }
}

TEST(a_failed_exec_leaves_nothing)
{
    struct ph_process process;
    assert_int_equal(shell(&process, "", (struct ph_process_options){.program = "/missing"}),
                     -ENOENT);
    assert_run("");
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
}

static int pretend_to_spawn(struct ph_process *process, const struct ph_process_options *options)
{
    note(options->argv[2]);
    process->pid = 7;
    return 0;
}

static int pretend_to_kill(struct ph_process *process, int signal)
{
    note(process->pid == 7 && signal == SIGHUP ? "hup" : "other");
    return 0;
}

TEST(a_simulated_world_refuses_processes_unless_it_replaces_them)
{
    static const struct ph_processes pretended = {pretend_to_spawn, pretend_to_kill};
    static struct ph_world world;
    world = ph_world_real;
    world.simulated = true;
    the_loop->world = &world;
    struct ph_process process;
    assert_int_equal(shell(&process, "first", (struct ph_process_options){0}), -EPERM);
    world.processes = &pretended;
    assert_int_equal(shell(&process, "second", (struct ph_process_options){0}), 0);
    assert_int_equal(ph_process_kill(&process, SIGHUP), 0);
    ph_process_exited(&process, 0);
    assert_notes("second hup exited");
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_child_gets_its_folder_variables_and_descriptors),
        CASE(a_child_is_in_the_group_that_was_asked_for_and_takes_signals),
        CASE(a_failed_exec_leaves_nothing),
        CASE(a_simulated_world_refuses_processes_unless_it_replaces_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
