#include "process/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "process/orphans.h"

#define SWEEP_INTERVAL (10 * PH_MS)

enum { CHUNK_SIZE = 16 << 10, MAX_DESCRIPTORS = 1 << 16 };

static struct ph_process_tree *tree_after(struct ph_supervisor *supervisor, struct ph_link *link)
{
    return link->next == &supervisor->trees
               ? NULL
               : PH_CONTAINER(link->next, struct ph_process_tree, link);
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
    if (tree->report.stage != PH_TREE_ENDED)
        return;
    for (int i = 0; i < 2; i++)
        if (!tree->pipes[i].left)
            close_pipe(&tree->pipes[i]);
    if (tree->pipes[0].fd >= 0 || tree->pipes[1].fd >= 0)
        return;
    close(tree->socket);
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

/* ---- The keeper ---- */

static void order(struct ph_process_tree *tree, struct ph_keeper_order order)
{
    send(tree->socket, &order, sizeof(order), MSG_NOSIGNAL);
}

static void kill_tree(struct ph_loop *loop, void *tree)
{
    (void)loop;
    order(tree, (struct ph_keeper_order){.action = PH_KEEPER_KILL});
}

static void kill_within(struct ph_process_tree *tree, uint64_t timeout)
{
    struct ph_loop *loop = tree->supervisor->loop;
    if (tree->kill_at && tree->kill_at <= ph_loop_now(loop) + timeout)
        return;
    tree->kill_at = ph_loop_now(loop) + timeout;
    ph_timer_start(loop, &tree->killer, timeout);
}

/* A process that detached may hold the pipes open, so only what is in them now is read. */
static void end(struct ph_process_tree *tree)
{
    ph_watch_stop(tree->supervisor->loop, &tree->watch);
    ph_timer_stop(tree->supervisor->loop, &tree->killer);
    for (int i = 0; i < 2; i++) {
        int waiting = 0;
        if (tree->pipes[i].fd >= 0)
            ioctl(tree->pipes[i].fd, FIONREAD, &waiting);
        tree->pipes[i].left = (size_t)waiting;
    }
    end_if_drained(tree);
}

/* Does a lost keeper's last job. One listing can miss a process whose parent is just ending. */
static void sweep(struct ph_loop *loop, void *data)
{
    struct ph_process_tree *tree = data;
    struct ph_supervisor *supervisor = tree->supervisor;
    struct ph_buffer keepers = {0};
    for (struct ph_process_tree *other = tree_after(supervisor, &supervisor->trees); other;
         other = tree_after(supervisor, &other->link))
        if (!other->keeper_lost)
            ph_buffer_add(&keepers, &other->keeper, sizeof(other->keeper));
    tree->empty_sweeps = ph_orphans_kill(&keepers) ? 0 : tree->empty_sweeps + 1;
    ph_buffer_free(&keepers);
    if (tree->empty_sweeps < 2) {
        ph_timer_start(loop, &tree->killer, SWEEP_INTERVAL);
        return;
    }
    tree->report.stage = PH_TREE_ENDED;
    end(tree);
}

static void on_report(struct ph_loop *loop, void *data)
{
    struct ph_process_tree *tree = data;
    ssize_t size = recv(tree->socket, &tree->report, sizeof(tree->report), MSG_DONTWAIT);
    /* A keeper that exits with an order unread causes one error, ahead of its last reports. */
    if (size < 0)
        return;
    if ((tree->keeper_lost = size == 0)) {
        ph_watch_stop(loop, &tree->watch);
        ph_timer_stop(loop, &tree->killer);
        ph_timer_init(&tree->killer, sweep, tree);
        sweep(loop, tree);
        return;
    }
    if (tree->report.outlived)
        ph_orphans_spare(tree->keeper);
    if (tree->report.stage == PH_TREE_SETTLING)
        tree->on_finish(tree);
    else if (tree->report.stage == PH_TREE_CLEARING)
        kill_within(tree, tree->stop_timeout);
    else if (tree->report.stage == PH_TREE_ENDED)
        end(tree);
}

/* Returns 0 or a negative errno. */
static int start_keeper(struct ph_process_tree *tree, const struct ph_process_options *options)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return -errno;
    tree->socket = ends[0];
    ph_watch_init(&tree->watch, tree->socket, on_report, tree);
    int error = ph_watch_start(tree->supervisor->loop, &tree->watch, PH_READABLE);
    pid_t leader =
        error ? error
              : ph_spawn_kept(options, ends[1], (int[]){tree->pipes[0].fd, tree->pipes[1].fd},
                              &tree->keeper);
    close(ends[1]);
    if (leader < 0) {
        ph_watch_stop(tree->supervisor->loop, &tree->watch);
        close(tree->socket);
        return leader;
    }
    tree->leader = leader;
    order(tree, (struct ph_keeper_order){PH_KEEPER_WATCH, leader, tree->memory_limit});
    return 0;
}

/* ---- Starting and stopping ---- */

static void reap(struct ph_loop *loop, void *data)
{
    (void)loop, (void)data;
    while (waitpid(-1, NULL, WNOHANG) > 0)
        continue;
}

void ph_supervisor_open(struct ph_supervisor *supervisor, struct ph_loop *loop)
{
    struct rlimit *limit = &supervisor->inherited_fd_limit;
    getrlimit(RLIMIT_NOFILE, limit);
    rlim_t raised = MAX(limit->rlim_cur, MIN(limit->rlim_max, MAX_DESCRIPTORS));
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){raised, limit->rlim_max});

    supervisor->loop = loop;
    ph_list_init(&supervisor->trees);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    ph_orphans_spare(0);
    ph_signal_start(loop, &supervisor->ended, SIGCHLD, reap, NULL);
    ph_wake_send(&supervisor->ended.wake); /* for children that this process was born with */

    /* A parent may have left signals blocked. */
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
}

int ph_process_tree_start(struct ph_process_tree *tree, struct ph_supervisor *supervisor,
                          struct ph_process_options *options)
{
    tree->supervisor = supervisor;
    ph_timer_init(&tree->killer, kill_tree, tree);
    options->fd_limit = &supervisor->inherited_fd_limit;
    int *outputs = &options->fds[STDOUT_FILENO];
    for (int i = 0; i < 2; i++)
        outputs[i] = open_pipe(&tree->pipes[i], tree);
    /* Only a pipe's owner may open it again, as `>/dev/stderr` does. All else works without. */
    for (int i = 0; options->credentials && i < 2; i++)
        if (fchown(outputs[i], options->credentials->uid, options->credentials->gid) != 0)
            break;
    int error = outputs[0] < 0   ? outputs[0]
                : outputs[1] < 0 ? outputs[1]
                                 : start_keeper(tree, options);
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
    return 0;
}

void ph_process_tree_stop(struct ph_process_tree *tree, uint64_t timeout)
{
    if (tree->report.stage == PH_TREE_ENDED || tree->keeper_lost)
        return;
    if (!tree->kill_at)
        order(tree, (struct ph_keeper_order){.action = PH_KEEPER_TERMINATE});
    kill_within(tree, timeout);
}
