/* Files as locations. Each path has one for its file and one for its list of entries. */
#ifndef PH_INSPECT_SIMULATION_REDUCTION_FILE_USES_H
#define PH_INSPECT_SIMULATION_REDUCTION_FILE_USES_H

#include "loop/files.h"

uint64_t ph_stir_bytes_in(uint64_t hash, const void *bytes, size_t size);

/* Of what an operation has told its caller. */
uint64_t ph_steps_hash_result(const struct ph_file_op *op, int64_t result);

/* An operation is about to be done. Returns what ph_steps_file_done() takes. */
struct ph_file_names {
    char *names[2];
} ph_steps_file_begins(const struct ph_file_op *op);
void ph_steps_file_done(const struct ph_file_op *op, struct ph_file_names names, int64_t result);

/* Of every change to the files. */
uint64_t ph_file_uses_hash(void);

#endif
