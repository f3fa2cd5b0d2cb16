/* A simulated run's files. Reads see the real ones, and changes go to copies in the overlay. */
#ifndef PH_INSPECT_SIMULATION_FILES_H
#define PH_INSPECT_SIMULATION_FILES_H

#include "loop/files.h"

/* Meets no fault, and is no part of the run's history. file_calls.h has the program's own. */
int64_t ph_simulated_lookup(struct ph_file_op *op);

/* Whether it takes a copy of its file in the overlay. */
bool ph_file_changes(const struct ph_file_op *op);

/* The absolute path of its file, or of its `other`, for free(). Empty if there is none. */
char *ph_simulated_path(const struct ph_file_op *op, bool other);

/* Makes the one system call that stands for the program's operation. Watchers replace it. */
extern int64_t (*ph_own_file_call)(const struct ph_world *world, struct ph_file_op *op);

#endif
