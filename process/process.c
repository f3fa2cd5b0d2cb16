#include "process/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "loop/loop.h"

void ph_process_close(struct ph_process *process)
{
    ph_watch_stop(process->loop, &process->watch);
    int *fds[] = {&process->pidfd, &process->lifeline[0], &process->lifeline[1]};
    for (size_t i = 0; i < PH_COUNT(fds); i++) {
        if (*fds[i] >= 0)
            close(*fds[i]);
        *fds[i] = -1;
    }
    process->pid = 0;
}

void ph_process_exited(struct ph_process *process, int wait_status)
{
    ph_process_close(process);
    process->wait_status = wait_status;
    process->on_exit(process);
}

/* ---- The real world ---- */

static int kill_real(struct ph_process *process, int signal)
{
    pid_t target = process->group == PH_GROUP_TREE ? -process->pid : process->pid;
    return kill(target, signal) == 0 ? 0 : -errno;
}

void ph_process_reap(struct ph_process *process)
{
    /* Until the leader is reaped, no other group can have its number. */
    if (process->group == PH_GROUP_TREE)
        kill_real(process, SIGKILL);
    int wait_status = 0;
    waitpid(process->pid, &wait_status, 0);
    ph_process_exited(process, wait_status);
}

static void on_pidfd(struct ph_loop *loop, void *process)
{
    (void)loop;
    ph_process_reap(process);
}

/* Only one loop in a process can have SIGCHLD, but each thread's can watch a pidfd. */
static int spawn_real(struct ph_process *process, const struct ph_process_options *options)
{
    bool tree = options->group == PH_GROUP_TREE;
    if (tree && pipe2(process->lifeline, O_CLOEXEC) != 0)
        return -errno;
    pid_t pid = ph_spawn(options, process->lifeline, tree ? NULL : &process->pidfd);
    if (pid < 0)
        return pid;
    process->pid = pid;
    ph_watch_init(&process->watch, process->pidfd, on_pidfd, process);
    int error = tree ? 0 : ph_watch_start(process->loop, &process->watch, PH_READABLE);
    if (error && kill(pid, SIGKILL) == 0)
        waitpid(pid, NULL, 0);
    return error;
}

/* ---- Any world ---- */

/* NULL in a simulated world that has no processes of its own. */
static const struct ph_processes *processes_of(const struct ph_loop *loop)
{
    static const struct ph_processes real = {spawn_real, kill_real};
    return loop->world->processes || loop->world->simulated ? loop->world->processes : &real;
}

int ph_process_spawn(struct ph_loop *loop, struct ph_process *process,
                     const struct ph_process_options *options)
{
    *process = (struct ph_process){process->on_exit, .loop = loop, .group = options->group,
                                   .pidfd = -1, .lifeline = {-1, -1}};
    int error = processes_of(loop) ? processes_of(loop)->spawn(process, options) : -EPERM;
    if (error)
        ph_process_close(process);
    return error;
}

int ph_process_kill(struct ph_process *process, int signal)
{
    return process->pid ? processes_of(process->loop)->kill(process, signal) : -ESRCH;
}
