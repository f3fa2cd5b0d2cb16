/* One child process, started and signalled through the world of its loop. */
#ifndef PH_PROCESS_PROCESS_H
#define PH_PROCESS_PROCESS_H

#include "phased.h"
#include "process/spawn.h"

struct ph_process {
    /* Set by the caller. It is called once, from the loop, and may free the process. */
    void (*on_exit)(struct ph_process *process);

    /* For the caller to read. */
    pid_t pid; /* 0 once it has ended */
    int wait_status;
    struct ph_watch watch; /* keeps the loop alive until then, unless it is given to ph_unref() */

    struct ph_loop *loop;
    int pidfd; /* -1 where it has none */
};

/* Returns 0, or a negative errno, such as that of the exec. A simulated world may give -EPERM. */
int ph_process_spawn(struct ph_loop *loop, struct ph_process *process,
                     const struct ph_process_options *options);

/* Returns 0 or a negative errno, which is -ESRCH once it has ended. */
int ph_process_kill(struct ph_process *process, int signal);

/* Lets go of a process that is still running. on_exit is then never called. */
void ph_process_close(struct ph_process *process);

/* The same, and a thread of its own reaps it. */
void ph_process_abandon(struct ph_process *process);

/* ---- For worlds ---- */

struct ph_processes {
    /* Sets the pid. A later callback of the loop calls ph_process_exited(). */
    int (*spawn)(struct ph_process *process, const struct ph_process_options *options);
    int (*kill)(struct ph_process *process, int signal);
};

extern const struct ph_processes ph_processes_real;

void ph_process_exited(struct ph_process *process, int wait_status);

#endif
