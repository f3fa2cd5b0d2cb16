/*
 * What a run knows of its failure and the program does not print: the call behind an error that
 * has no stack, and where a hang waits, and for what. Only a run that explains itself keeps these.
 */
#ifndef PH_INSPECT_SIMULATION_CLUES_H
#define PH_INSPECT_SIMULATION_CLUES_H

#include "inspect/simulation/descriptions.h"

/* The kinds of clue. */
#define PH_CLUE_CALL "call"   /* a file call that failed */
#define PH_CLUE_WAIT "wait"   /* a task that keeps the loop alive */
#define PH_CLUE_AWAIT "await" /* the "file:line" of an await that has not resumed */

/* In a run's `clues`, each has these fields in turn, and each field ends in a NUL. */
struct ph_clue {
    const char *kind;
    const char *test; /* its title; empty for the program as a whole */
    const char *subject;
    /* Empty but for a call. `syscall` is as its error names it, without a stat's l or f. */
    const char *code, *path, *syscall;
};

/* `caller` is the request that it belongs to, or NULL. */
void ph_clues_note_failed_call(const struct ph_file_op *op, const struct ph_task *caller,
                               int error);

/* Charges the latest failed calls and open awaits to a test that has failed, or to "", the program.
 */
void ph_clues_charge(const char *test);

/* Forgets those, when a test has passed. */
void ph_clues_forget(void);

/* From now on, counts the awaits of this thread. Its tracker must watch jobs already. */
void ph_clues_watch_awaits(struct ph_tracker *tracker);

/* Notes what keeps the loop alive. */
void ph_clues_note_waits(const struct ph_loop *loop);

#endif
