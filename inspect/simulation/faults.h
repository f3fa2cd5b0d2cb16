/*
 * With --faults, one operation of a run may go wrong. That is a choice like any other, so a
 * schedule repeats it, and of a kind that the search never leaves out.
 */
#ifndef PH_INSPECT_SIMULATION_FAULTS_H
#define PH_INSPECT_SIMULATION_FAULTS_H

#include "inspect/simulation/descriptions.h"

/* Begins the line of the explanation that names the fault. */
#define PH_FAULT_LABEL "fault: "

/* Whether the run may still have its fault. */
bool ph_fault_is_possible(void);

/* Returns 0, or which of `count` faults strikes here, from 1. */
unsigned ph_fault_choose(unsigned count);

/* What befalls bytes that are about to arrive. */
struct ph_cut {
    enum { PH_CUT_NONE, PH_CUT_SPLITS, PH_CUT_RESETS } kind;
    size_t at; /* how many of them arrive first */
    size_t size;
};

/* The faults that a caller can carry out. */
enum {
    PH_MAY_SPLIT = 1 << 0,
    PH_MAY_RESET = 1 << 1,
    PH_MAY_RESET_AFTER = 1 << 2, /* the connection outlives these bytes */
};

struct ph_cut ph_fault_cut(const uint8_t *bytes, size_t size, unsigned allowed);

/* `subject` names the bytes. */
void ph_fault_explain_cut(struct ph_cut cut, const char *subject);

/* Returns where a message that TLS has decrypted is parted, or 0. */
size_t ph_fault_split_plaintext(const uint8_t *bytes, size_t size);

/* ---- disk_faults.c ---- */

/* Has `perform` do the operation, or as much of it as there is room for on the disk. */
int64_t ph_disk_fault(struct ph_file_op *op, const struct ph_task *caller,
                      int64_t (*perform)(struct ph_file_op *op));

#endif
