/* Child process groups: their output, their memory and their end. */
#ifndef PH_DAEMON_PROCESS_H
#define PH_DAEMON_PROCESS_H

#include "daemon/spawn.h"
#include "loop/list.h"

struct ph_children {
    struct ph_loop *loop;
    struct ph_link processes;
    struct ph_signal ended;
    struct ph_timer sampler;
    uint64_t next_sample;
};

struct ph_pipe {
    struct ph_watch watch;
    struct ph_process *process;
    int fd;      /* -1 once closed */
    size_t left; /* to read, once the process has ended */
};

struct ph_process {
    /* Set by the caller. */
    void (*on_output)(struct ph_process *process, int fd, const char *bytes, size_t size);
    /* Last, when the leader has ended, the rest are killed and all their output is read. */
    void (*on_end)(struct ph_process *process);
    uint64_t memory_limit; /* 0: none */

    /* For the caller to read. */
    pid_t pid; /* 0 once it has ended */
    int wait_status;
    bool too_large; /* it was killed for its memory */

    struct ph_children *children;
    struct ph_link link;
    struct ph_pipe pipes[2];
    int lifeline[2];
    uint64_t resident, kill_at;
    struct ph_timer killer;
};

/* Takes over SIGCHLD and reaps every child, orphaned grandchildren too. */
void ph_children_open(struct ph_children *children, struct ph_loop *loop);

/* The running process with this pid, or NULL. */
struct ph_process *ph_children_find(struct ph_children *children, pid_t pid);

/* Undoes every ph_process_pause(). */
void ph_children_resume(struct ph_children *children);

/* Fills in spawn->fds[1] and [2]. Returns 0 or a negative errno. */
int ph_process_start(struct ph_process *process, struct ph_children *children,
                     struct ph_spawn *spawn);

/* Leaves its output unread, so that it waits when its pipes are full. */
void ph_process_pause(struct ph_process *process);

/* Sends the group SIGTERM, and SIGKILL after `patience`. */
void ph_process_stop(struct ph_process *process, uint64_t patience);

/* process_memory.c: a process's resident bytes, or 0 if it has gone. */
uint64_t ph_resident_size(pid_t pid);

/* Kills each group that is over its limit, and arranges the next look. */
void ph_children_sample(struct ph_loop *loop, void *children);

#endif
