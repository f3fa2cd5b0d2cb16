/*
 * The keeper is a process that stands between a supervisor and the leader of one tree. It adopts
 * the tree's orphans, so the tree is exactly the keeper's descendants, whatever groups and
 * sessions they make. It signals them, samples their memory, and kills them if the supervisor dies.
 */
#ifndef PH_PROCESS_KEEPER_H
#define PH_PROCESS_KEEPER_H

#include "process/descendants.h"

/* Its argv[0]. It leaves out the program's name, so that `pkill -9` of that spares the keepers. */
#define PH_KEEPER_NAME "ph-keeper"

/* Its descriptors. */
enum {
    PH_KEEPER_SOCKET, /* to the supervisor, for one order or report in each packet */
    PH_KEEPER_OUTPUT, /* the reading ends of the tree's stdout and stderr */
    PH_KEEPER_LIFELINE = PH_KEEPER_OUTPUT + 2, /* see ph_spawn_kept() */
    PH_KEEPER_FDS = PH_KEEPER_LIFELINE + 2
};

struct ph_keeper_order {
    enum { PH_KEEPER_WATCH, PH_KEEPER_TERMINATE, PH_KEEPER_KILL } action; /* WATCH comes first */
    pid_t leader;
    uint64_t memory_limit;
};

/* Some of a tree's processes. */
struct ph_process_tally {
    unsigned count;
    char name[PH_PROCESS_NAME_SIZE]; /* of the first */
};

struct ph_tree_report {
    enum ph_tree_stage {
        PH_TREE_RUNNING,
        PH_TREE_STOPPING, /* it was cut short, and every process has had a signal */
        PH_TREE_SETTLING, /* the leader ended by itself, and others may be about to detach */
        PH_TREE_CLEARING, /* those that did not have had SIGTERM */
        PH_TREE_ENDED,
    } stage;
    int wait_status;                  /* the leader's */
    bool outlived;                    /* at its end, the keeper still had children */
    bool leader_immune;               /* so it has no status */
    bool too_large;                   /* it was killed for its memory */
    struct ph_process_tally leftover; /* when the leader had ended by itself */
    struct ph_process_tally detached; /* with a session of their own, and left running */
    struct ph_process_tally killed;   /* at PH_KEEPER_KILL */
    struct ph_process_tally immune;   /* still running, as a user whom we may not signal */
};

/* A program that starts trees calls this, in place of all else, if it has the keeper's name. */
int ph_keeper_main(void);

#endif
