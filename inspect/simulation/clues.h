/*
 * What a run knows of its failure and the program does not print: the call behind an error that
 * has no stack, and what a hang waits for. Only a run that explains itself keeps these.
 */
#ifndef PH_INSPECT_SIMULATION_CLUES_H
#define PH_INSPECT_SIMULATION_CLUES_H

#include "inspect/simulation/descriptions.h"

/* In a run's `clues`, each has these fields in turn, and each field ends in a NUL. */
struct ph_clue {
    const char *test;        /* its title; empty for the program as a whole */
    const char *code, *path; /* of a file call that failed; the code is empty for a wait */
    const char *syscall;     /* as its error names it, apart from the l or f of a stat; or empty */
    const char *subject;     /* the call, or what is waited for */
};

/* `caller` is the request that it belongs to, or NULL. */
void ph_clues_note_failed_call(const struct ph_file_op *op, const struct ph_task *caller,
                               int error);

/* Charges the calls that have failed lately to a test that has failed, or to "", the program. */
void ph_clues_charge(const char *test);

/* Forgets those calls, when a test has passed. */
void ph_clues_forget(void);

/* Notes what keeps the loop alive. */
void ph_clues_note_waits(const struct ph_loop *loop);

#endif
