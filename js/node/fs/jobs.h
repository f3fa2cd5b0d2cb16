/* What one fs request does. It blocks, on any thread, and knows nothing of JavaScript. */
#ifndef PH_JS_NODE_FS_JOBS_H
#define PH_JS_NODE_FS_JOBS_H

#include "loop/files.h"

/* A job is a verb of loop/files.h, or one of these series of them. */
enum {
    PH_FS_READ_FILE = PH_FILE_SYNC + 1, /* flags; output */
    PH_FS_WRITE_FILE,                   /* flags, mode, bytes, size; offset: the bits below */
    PH_FS_COPY_FILE,                    /* other: the copy; flags: O_EXCL or none */
    PH_FS_JOB_COUNT,
};

enum {
    PH_FS_FLUSHES = 1 << 0,
    PH_FS_IN_CHUNKS =
        1 << 1, /* Node would write it piece by piece, which a simulated run does too */
};

/* Subtracted from a series' negative errno if the file had been opened by then. */
enum { PH_FS_AFTER_OPEN = 1 << 16 };

/* `owner` stands for the runtime that asks. */
int64_t ph_fs_run(const struct ph_world *world, const void *owner, int job, struct ph_file_op *op);

/* Closes the files that it left open. */
void ph_fs_close_all(const struct ph_world *world, const void *owner);

#endif
