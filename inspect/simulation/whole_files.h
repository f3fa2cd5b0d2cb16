/*
 * readFile, writeFile and copyFile are one request here, and several system calls in Node. Others
 * can use the file between those, so a simulated run makes the calls one at a time. The request
 * itself then runs on what they gave.
 */
#ifndef PH_INSPECT_SIMULATION_WHOLE_FILES_H
#define PH_INSPECT_SIMULATION_WHOLE_FILES_H

#include "base/buffer.h"
#include "loop/files.h"

struct ph_whole_file {
    enum { PH_WHOLE_NONE, PH_WHOLE_READ, PH_WHOLE_WRITE, PH_WHOLE_COPY } kind;
    bool begun, ended;
    int64_t fd;  /* or the error of opening it */
    int error;   /* of a read or a write */
    size_t done; /* bytes that were written, or handed to the request */
    size_t size; /* that a reader expects */
    struct ph_buffer bytes;
};

/* Its kind is PH_WHOLE_NONE for any other work. */
struct ph_whole_file ph_whole_file_of(const struct ph_work *work);

/* Whether a call is left that would leave the work unfinished. */
bool ph_whole_file_can_pause(const struct ph_whole_file *whole, const struct ph_file_op *op);

/* Makes the next call. Returns whether another is left. */
bool ph_whole_file_step(struct ph_whole_file *whole, const struct ph_file_op *op);

/* Such as "opened it but written nothing". */
const char *ph_whole_file_progress(const struct ph_whole_file *whole);

/* Does one of the request's own operations, with what the calls so far have given. */
int64_t ph_whole_file_answer(struct ph_whole_file *whole, struct ph_file_op *op);

#endif
