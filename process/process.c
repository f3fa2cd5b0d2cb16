#include "process/process.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "loop/loop.h"
#include "loop/pool.h"

enum { REAPER_STACK_SIZE = 256 << 10 };

void ph_process_close(struct ph_process *process)
{
    ph_watch_stop(process->loop, &process->watch);
    if (process->pidfd >= 0)
        close(process->pidfd);
    process->pidfd = -1;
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
    return kill(process->pid, signal) == 0 ? 0 : -errno;
}

static void on_pidfd(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct ph_process *process = data;
    int wait_status = 0;
    waitpid(process->pid, &wait_status, 0);
    ph_process_exited(process, wait_status);
}

/* Only one loop in a process can have SIGCHLD, but each thread's can watch a pidfd. */
static int spawn_real(struct ph_process *process, const struct ph_process_options *options)
{
    pid_t pid = ph_spawn(options, &process->pidfd);
    if (pid < 0)
        return pid;
    process->pid = pid;
    ph_watch_init(&process->watch, process->pidfd, on_pidfd, process);
    process->watch.task.flags |= PH_TASK_CHILD;
    int error = ph_watch_start(process->loop, &process->watch, PH_READABLE);
    if (error && kill(pid, SIGKILL) == 0)
        waitpid(pid, NULL, 0);
    return error;
}

const struct ph_processes ph_processes_real = {spawn_real, kill_real};

static void *reap(void *pid)
{
    waitpid((pid_t)(intptr_t)pid, NULL, 0);
    return NULL;
}

void ph_process_abandon(struct ph_process *process)
{
    pthread_t thread;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    void *pid = (void *)(intptr_t)process->pid;
    if (process->pidfd >= 0 && ph_thread_start(&thread, reap, pid, REAPER_STACK_SIZE) == 0)
        pthread_detach(thread);
    ph_process_close(process);
}

/* ---- Any world ---- */

/* NULL in a simulated world that has no processes of its own. */
static const struct ph_processes *processes_of(const struct ph_loop *loop)
{
    return loop->world->processes || loop->world->simulated ? loop->world->processes
                                                            : &ph_processes_real;
}

int ph_process_spawn(struct ph_loop *loop, struct ph_process *process,
                     const struct ph_process_options *options)
{
    *process = (struct ph_process){process->on_exit, .loop = loop, .pidfd = -1};
    int error = processes_of(loop) ? processes_of(loop)->spawn(process, options) : -EPERM;
    if (error)
        ph_process_close(process);
    return error;
}

int ph_process_kill(struct ph_process *process, int signal)
{
    return process->pid ? processes_of(process->loop)->kill(process, signal) : -ESRCH;
}
