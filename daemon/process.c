#include "daemon/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHUNK_SIZE = 16 << 10 };

#define FIRST_SAMPLE (10 * PH_MS)

static void close_pipe(struct ph_pipe *pipe)
{
    if (pipe->fd < 0)
        return;
    ph_watch_stop(pipe->process->children->loop, &pipe->watch);
    close(pipe->fd);
    pipe->fd = -1;
}

static void end_if_drained(struct ph_process *process)
{
    if (process->pid)
        return;
    for (int i = 0; i < 2; i++)
        if (!process->pipes[i].left)
            close_pipe(&process->pipes[i]);
    if (process->pipes[0].fd >= 0 || process->pipes[1].fd >= 0)
        return;
    ph_unlink(&process->link);
    process->on_end(process);
}

static void on_readable(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct ph_pipe *pipe = data;
    struct ph_process *process = pipe->process;
    char chunk[CHUNK_SIZE];
    ssize_t size = read(pipe->fd, chunk, sizeof(chunk));
    if (size > 0) {
        pipe->left -= MIN(pipe->left, (size_t)size);
        process->on_output(process, STDOUT_FILENO + (int)(pipe - process->pipes), chunk,
                           (size_t)size);
    } else if (size == 0 || errno != EAGAIN) {
        close_pipe(pipe);
    }
    end_if_drained(process);
}

/* Something that left the group may hold the pipes open, so only what is in them now is read. */
static void leader_ended(struct ph_process *process, int wait_status)
{
    process->pid = 0;
    process->wait_status = wait_status;
    ph_timer_stop(process->children->loop, &process->killer);
    for (int i = 0; i < 2; i++) {
        int waiting = 0;
        close(process->lifeline[i]);
        if (process->pipes[i].fd >= 0)
            ioctl(process->pipes[i].fd, FIONREAD, &waiting);
        process->pipes[i].left = (size_t)waiting;
    }
    end_if_drained(process);
}

struct ph_process *ph_children_find(struct ph_children *children, pid_t pid)
{
    for (struct ph_link *link = children->processes.next; link != &children->processes;
         link = link->next)
        if (PH_CONTAINER(link, struct ph_process, link)->pid == pid)
            return PH_CONTAINER(link, struct ph_process, link);
    return NULL;
}

static void reap(struct ph_loop *loop, void *data)
{
    (void)loop;
    for (siginfo_t info = {0};
         waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid;
         info.si_pid = 0) {
        struct ph_process *process = ph_children_find(data, info.si_pid);
        /* Until the leader is reaped, no other group can have its number. */
        if (process)
            kill(-info.si_pid, SIGKILL);
        int wait_status = 0;
        waitpid(info.si_pid, &wait_status, 0);
        if (process)
            leader_ended(process, wait_status);
    }
}

void ph_children_open(struct ph_children *children, struct ph_loop *loop)
{
    children->loop = loop;
    ph_list_init(&children->processes);
    ph_timer_init(&children->sampler, ph_children_sample, children);
    ph_unref(loop, &children->sampler.task);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    ph_signal_start(loop, &children->ended, SIGCHLD, reap, children);
    ph_wake_send(&children->ended.wake); /* for children that this process was born with */

    /* A parent may have left signals blocked. */
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
}

static void resume(struct ph_process *process)
{
    for (int i = 0; i < 2; i++)
        if (process->pipes[i].fd >= 0)
            ph_watch_start(process->children->loop, &process->pipes[i].watch, PH_READABLE);
}

void ph_children_resume(struct ph_children *children)
{
    for (struct ph_link *link = children->processes.next; link != &children->processes;
         link = link->next)
        resume(PH_CONTAINER(link, struct ph_process, link));
}

void ph_process_pause(struct ph_process *process)
{
    for (int i = 0; i < 2; i++)
        ph_watch_stop(process->children->loop, &process->pipes[i].watch);
}

static void kill_group(struct ph_loop *loop, void *data)
{
    (void)loop;
    const struct ph_process *process = data;
    kill(-process->pid, SIGKILL);
}

/* Returns the end to write to, or a negative errno. */
static int open_pipe(struct ph_pipe *pipe, struct ph_process *process)
{
    int ends[2] = {-1, -1};
    int error =
        pipe2(ends, O_CLOEXEC) == 0 && fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0 ? 0 : -errno;
    *pipe = (struct ph_pipe){.process = process, .fd = ends[0]};
    ph_watch_init(&pipe->watch, ends[0], on_readable, pipe);
    return error ? error : ends[1];
}

int ph_process_start(struct ph_process *process, struct ph_children *children,
                     struct ph_spawn *spawn)
{
    process->children = children;
    ph_timer_init(&process->killer, kill_group, process);
    int *outputs = &spawn->fds[STDOUT_FILENO];
    for (int i = 0; i < 2; i++)
        outputs[i] = open_pipe(&process->pipes[i], process);
    pid_t pid = outputs[0] < 0   ? outputs[0]
                : outputs[1] < 0 ? outputs[1]
                                 : ph_spawn(spawn, process->lifeline);
    for (int i = 0; i < 2; i++) {
        if (outputs[i] >= 0)
            close(outputs[i]);
        if (pid < 0)
            close_pipe(&process->pipes[i]);
    }
    if (pid < 0)
        return pid;
    process->pid = pid;
    ph_list_append(&children->processes, &process->link);
    resume(process);
    /* Restarting the sampler would put off the look at the others, so it may only come sooner. */
    if (process->memory_limit &&
        (!ph_task_active(&children->sampler.task) ||
         children->next_sample > ph_loop_now(children->loop) + FIRST_SAMPLE)) {
        children->next_sample = ph_loop_now(children->loop) + FIRST_SAMPLE;
        ph_timer_start(children->loop, &children->sampler, FIRST_SAMPLE);
    }
    return 0;
}

void ph_process_stop(struct ph_process *process, uint64_t patience)
{
    if (!process->pid)
        return;
    struct ph_loop *loop = process->children->loop;
    if (!ph_task_active(&process->killer.task)) {
        kill(-process->pid, SIGTERM);
        kill(-process->pid, SIGCONT);
    } else if (process->kill_at <= ph_loop_now(loop) + patience) {
        return;
    }
    process->kill_at = ph_loop_now(loop) + patience;
    ph_timer_start(loop, &process->killer, patience);
}
