/* The program's own file operations, which may meet a fault and are kept in the history. */
#ifndef PH_INSPECT_SIMULATION_FILE_CALLS_H
#define PH_INSPECT_SIMULATION_FILE_CALLS_H

#include "loop/files.h"

/* The request whose operations are being done, or NULL for a synchronous call. */
extern const struct ph_task *ph_file_caller;

int64_t ph_simulated_file(const struct ph_world *world, struct ph_file_op *op);

#endif
