#include "process/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "process/memory.h"

enum { CHUNK_SIZE = 16 << 10, MAX_DESCRIPTORS = 1 << 16 };

/* The next sample comes before the closest tree could pass its limit at two bytes a nanosecond. */
#define FIRST_SAMPLE (10 * PH_MS)
#define MIN_SAMPLE_INTERVAL (20 * PH_MS)
#define MAX_SAMPLE_INTERVAL (500 * PH_MS)
enum { FASTEST_GROWTH = 2 };

static struct ph_process_tree *tree_after(struct ph_supervisor *supervisor, struct ph_link *link)
{
    return link->next == &supervisor->trees
               ? NULL
               : PH_CONTAINER(link->next, struct ph_process_tree, link);
}

static struct ph_process_tree *tree_led_by(struct ph_supervisor *supervisor, pid_t pid)
{
    struct ph_process_tree *tree = tree_after(supervisor, &supervisor->trees);
    while (tree && tree->leader.pid != pid)
        tree = tree_after(supervisor, &tree->link);
    return tree;
}

/* ---- Output ---- */

static void close_pipe(struct ph_tree_pipe *pipe)
{
    if (pipe->fd < 0)
        return;
    ph_watch_stop(pipe->tree->supervisor->loop, &pipe->watch);
    close(pipe->fd);
    pipe->fd = -1;
}

static void end_if_drained(struct ph_process_tree *tree)
{
    if (tree->leader.pid)
        return;
    for (int i = 0; i < 2; i++)
        if (!tree->pipes[i].left)
            close_pipe(&tree->pipes[i]);
    if (tree->pipes[0].fd >= 0 || tree->pipes[1].fd >= 0)
        return;
    ph_unlink(&tree->link);
    tree->on_end(tree);
}

static void on_readable(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct ph_tree_pipe *pipe = data;
    struct ph_process_tree *tree = pipe->tree;
    char chunk[CHUNK_SIZE];
    ssize_t size = read(pipe->fd, chunk, sizeof(chunk));
    if (size > 0) {
        pipe->left -= MIN(pipe->left, (size_t)size);
        tree->on_output(tree, STDOUT_FILENO + (int)(pipe - tree->pipes), chunk, (size_t)size);
    } else if (size == 0 || errno != EAGAIN) {
        close_pipe(pipe);
    }
    end_if_drained(tree);
}

/* Returns the end to write to, or a negative errno. */
static int open_pipe(struct ph_tree_pipe *pipe, struct ph_process_tree *tree)
{
    int ends[2] = {-1, -1};
    int error =
        pipe2(ends, O_CLOEXEC) == 0 && fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0 ? 0 : -errno;
    *pipe = (struct ph_tree_pipe){.tree = tree, .fd = ends[0]};
    ph_watch_init(&pipe->watch, ends[0], on_readable, pipe);
    return error ? error : ends[1];
}

static void resume(struct ph_process_tree *tree)
{
    for (int i = 0; i < 2; i++)
        if (tree->pipes[i].fd >= 0)
            ph_watch_start(tree->supervisor->loop, &tree->pipes[i].watch, PH_READABLE);
}

void ph_supervisor_resume(struct ph_supervisor *supervisor)
{
    for (struct ph_process_tree *tree = tree_after(supervisor, &supervisor->trees); tree;
         tree = tree_after(supervisor, &tree->link))
        resume(tree);
}

void ph_process_tree_pause(struct ph_process_tree *tree)
{
    for (int i = 0; i < 2; i++)
        ph_watch_stop(tree->supervisor->loop, &tree->pipes[i].watch);
}

/* ---- Memory ---- */

static bool is_limited(const struct ph_process_tree *tree)
{
    return tree->leader.pid && tree->memory_limit && !tree->too_large;
}

static uint64_t *total_of(pid_t group, void *supervisor)
{
    struct ph_process_tree *tree = tree_led_by(supervisor, group);
    return tree && is_limited(tree) ? &tree->resident : NULL;
}

/* Restarting the sampler would put off the look at the other trees, so it may only come sooner. */
static void sample_within(struct ph_supervisor *supervisor, uint64_t wait)
{
    uint64_t due = ph_loop_now(supervisor->loop) + wait;
    if (ph_task_active(&supervisor->sampler.task) && supervisor->next_sample <= due)
        return;
    supervisor->next_sample = due;
    ph_timer_start(supervisor->loop, &supervisor->sampler, wait);
}

/* A script can catch its engine's out-of-memory error, and an rlimit binds only one process. */
static void sample(struct ph_loop *loop, void *data)
{
    struct ph_supervisor *supervisor = data;
    ph_timer_stop(loop, &supervisor->sampler);
    ph_resident_size_by_group(total_of, supervisor);
    for (struct ph_process_tree *tree = tree_after(supervisor, &supervisor->trees); tree;
         tree = tree_after(supervisor, &tree->link)) {
        if (!is_limited(tree))
            continue;
        uint64_t wait = (tree->memory_limit - tree->resident) / FASTEST_GROWTH;
        if ((tree->too_large = tree->resident > tree->memory_limit))
            ph_process_kill(&tree->leader, SIGKILL);
        else
            sample_within(supervisor, MIN(MAX(wait, MIN_SAMPLE_INTERVAL), MAX_SAMPLE_INTERVAL));
        tree->resident = 0;
    }
}

/* ---- Starting and ending ---- */

/* Something that left the group may hold the pipes open, so only what is in them now is read. */
static void on_leader_exit(struct ph_process *leader)
{
    struct ph_process_tree *tree = PH_CONTAINER(leader, struct ph_process_tree, leader);
    ph_timer_stop(tree->supervisor->loop, &tree->killer);
    for (int i = 0; i < 2; i++) {
        int waiting = 0;
        if (tree->pipes[i].fd >= 0)
            ioctl(tree->pipes[i].fd, FIONREAD, &waiting);
        tree->pipes[i].left = (size_t)waiting;
    }
    end_if_drained(tree);
}

static void reap(struct ph_loop *loop, void *supervisor)
{
    (void)loop;
    for (siginfo_t info = {0};
         waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid;
         info.si_pid = 0) {
        struct ph_process_tree *tree = tree_led_by(supervisor, info.si_pid);
        if (tree)
            ph_process_reap(&tree->leader);
        else
            waitpid(info.si_pid, NULL, 0);
    }
}

void ph_supervisor_open(struct ph_supervisor *supervisor, struct ph_loop *loop)
{
    struct rlimit *limit = &supervisor->inherited_fd_limit;
    getrlimit(RLIMIT_NOFILE, limit);
    rlim_t raised = MAX(limit->rlim_cur, MIN(limit->rlim_max, MAX_DESCRIPTORS));
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){raised, limit->rlim_max});

    supervisor->loop = loop;
    ph_list_init(&supervisor->trees);
    ph_timer_init(&supervisor->sampler, sample, supervisor);
    ph_unref(loop, &supervisor->sampler.task);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    ph_signal_start(loop, &supervisor->ended, SIGCHLD, reap, supervisor);
    ph_wake_send(&supervisor->ended.wake); /* for children that this process was born with */

    /* A parent may have left signals blocked. */
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
}

static void kill_tree(struct ph_loop *loop, void *leader)
{
    (void)loop;
    ph_process_kill(leader, SIGKILL);
}

int ph_process_tree_start(struct ph_process_tree *tree, struct ph_supervisor *supervisor,
                          struct ph_process_options *options)
{
    tree->supervisor = supervisor;
    tree->leader.on_exit = on_leader_exit;
    ph_timer_init(&tree->killer, kill_tree, &tree->leader);
    options->group = PH_GROUP_TREE;
    options->fd_limit = &supervisor->inherited_fd_limit;
    int *outputs = &options->fds[STDOUT_FILENO];
    for (int i = 0; i < 2; i++)
        outputs[i] = open_pipe(&tree->pipes[i], tree);
    int error = outputs[0] < 0   ? outputs[0]
                : outputs[1] < 0 ? outputs[1]
                                 : ph_process_spawn(supervisor->loop, &tree->leader, options);
    for (int i = 0; i < 2; i++) {
        if (outputs[i] >= 0)
            close(outputs[i]);
        if (error)
            close_pipe(&tree->pipes[i]);
    }
    if (error)
        return error;
    ph_list_append(&supervisor->trees, &tree->link);
    resume(tree);
    if (tree->memory_limit)
        sample_within(supervisor, FIRST_SAMPLE);
    return 0;
}

void ph_process_tree_stop(struct ph_process_tree *tree, uint64_t timeout)
{
    if (!tree->leader.pid)
        return;
    struct ph_loop *loop = tree->supervisor->loop;
    if (!ph_task_active(&tree->killer.task)) {
        ph_process_kill(&tree->leader, SIGTERM);
        ph_process_kill(&tree->leader, SIGCONT);
    } else if (tree->kill_at <= ph_loop_now(loop) + timeout) {
        return;
    }
    tree->kill_at = ph_loop_now(loop) + timeout;
    ph_timer_start(loop, &tree->killer, timeout);
}
