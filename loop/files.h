/* File operations as data, so that a world can run, redirect or delay them. */
#ifndef PH_LOOP_FILES_H
#define PH_LOOP_FILES_H

#include <sys/stat.h>
#include <sys/statfs.h>

#include "loop/seams.h"

/* Each takes `path`, or `fd` where `path` is NULL, and the fields named here. */
enum ph_file_verb {
    PH_FILE_OPEN, /* flags, mode; returns a descriptor */
    PH_FILE_CLOSE,
    PH_FILE_READ,     /* bytes, size, offset; returns a count */
    PH_FILE_WRITE,    /* bytes, size, offset; returns a count */
    PH_FILE_STAT,     /* flags (AT_SYMLINK_NOFOLLOW); fills stat and born */
    PH_FILE_ACCESS,   /* mode */
    PH_FILE_LIST,     /* output: for each entry a d_type byte, the name and a NUL */
    PH_FILE_REALPATH, /* output */
    PH_FILE_READLINK, /* output */
    PH_FILE_MKDIR,    /* mode */
    PH_FILE_RMDIR,
    PH_FILE_UNLINK,
    PH_FILE_RENAME,   /* other: the new name */
    PH_FILE_LINK,     /* other: the new name */
    PH_FILE_SYMLINK,  /* other: what the link at `path` says */
    PH_FILE_CHMOD,    /* mode */
    PH_FILE_CHOWN,    /* flags (AT_SYMLINK_NOFOLLOW), stat.st_uid, stat.st_gid */
    PH_FILE_UTIMES,   /* flags (AT_SYMLINK_NOFOLLOW), stat.st_atim, stat.st_mtim */
    PH_FILE_TRUNCATE, /* offset: the new length */
    PH_FILE_CHDIR,
    PH_FILE_STATFS, /* fills system */
    PH_FILE_WATCH,  /* flags: a monitor's descriptor; returns the number that its events carry */
    PH_FILE_SYNC,
};

struct ph_file_op {
    enum ph_file_verb verb;
    const char *path, *other;
    int fd, flags;
    mode_t mode;
    void *bytes;
    size_t size;
    int64_t offset; /* negative: at the descriptor's position */
    union {
        struct stat stat;
        struct statfs system;
    };
    bool identity_only;   /* a stat fills in no more than the device, the inode and the type */
    struct timespec born; /* zero where the file system does not say */
    char *output;         /* the caller frees it; its length is the result */
};

/* Does it to the real files. Returns a result of 0 or more, or a negative errno. */
int64_t ph_file_real(const struct ph_world *world, struct ph_file_op *op);

static inline int64_t ph_file(const struct ph_world *world, struct ph_file_op *op)
{
    return world->file(world, op);
}

/*
 * Reads `fd` to its end into a NUL-terminated block that the caller frees.
 * Returns its size, or a negative errno: -EFBIG from 2 GiB on.
 */
int64_t ph_file_read_rest(const struct ph_world *world, int fd, char **bytes);

/* The same for a whole file. */
int64_t ph_file_read_all(const struct ph_world *world, const char *path, char **bytes);

#endif
