/* A child process with all that it starts: their output, their memory and their end. */
#ifndef PH_PROCESS_TREE_H
#define PH_PROCESS_TREE_H

#include "loop/list.h"
#include "phased.h"
#include "process/keeper.h"
#include "process/spawn.h"

struct ph_supervisor {
    struct ph_loop *loop;
    struct ph_link trees;
    struct ph_signal ended;
    struct rlimit inherited_fd_limit;
};

struct ph_tree_pipe {
    struct ph_watch watch;
    struct ph_process_tree *tree;
    int fd;      /* -1 once closed */
    size_t left; /* to read, once the tree has ended */
};

struct ph_process_tree {
    /* Set by the caller. */
    void (*on_output)(struct ph_process_tree *tree, int fd, const char *bytes, size_t size);
    /* The leader has ended by itself, and what it left behind is being ended. */
    void (*on_finish)(struct ph_process_tree *tree);
    /* Last, when its processes have ended or detached, and all their output is read. */
    void (*on_end)(struct ph_process_tree *tree);
    uint64_t memory_limit; /* 0: none */
    uint64_t stop_timeout; /* from SIGTERM to SIGKILL, for what the leader leaves behind */

    /* For the caller to read. */
    pid_t leader; /* while the report says that it is running */
    struct ph_tree_report report;
    bool keeper_lost; /* something killed its keeper, so all its processes get SIGKILL */

    struct ph_supervisor *supervisor;
    struct ph_link link;
    struct ph_tree_pipe pipes[2];
    struct ph_watch watch;
    pid_t keeper;
    int socket; /* to the keeper */
    unsigned empty_sweeps;
    uint64_t kill_at;
    struct ph_timer killer;
};

/*
 * Takes over SIGCHLD and reaps every child, orphaned grandchildren too, so this process may start
 * nothing but trees. Raises its limit on descriptors, which the trees do not inherit.
 */
void ph_supervisor_open(struct ph_supervisor *supervisor, struct ph_loop *loop);

/* Undoes every ph_process_tree_pause(). */
void ph_supervisor_resume(struct ph_supervisor *supervisor);

/* Fills in the options' fd_limit, fds[1] and fds[2]. Returns 0 or a negative errno. */
int ph_process_tree_start(struct ph_process_tree *tree, struct ph_supervisor *supervisor,
                          struct ph_process_options *options);

/* Leaves its output unread, so that it waits when its pipes are full. */
void ph_process_tree_pause(struct ph_process_tree *tree);

/*
 * Sends every process SIGTERM, and SIGKILL after `timeout`. A later call can only bring that
 * forward. If the leader has already ended by itself, those that detached are spared.
 */
void ph_process_tree_stop(struct ph_process_tree *tree, uint64_t timeout);

#endif
