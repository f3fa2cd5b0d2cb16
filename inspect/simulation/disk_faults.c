/* A full disk: a new file or folder is refused, or a write is, at once or half-way. */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "inspect/simulation/choices.h"
#include "inspect/simulation/faults.h"

enum { AT_ONCE = 1, HALF_WAY };

/* As from the kernel, a write that fills the disk is short, and only the next one fails. */
static int filled_fd = -1;

/* Any other error comes before the lack of room. */
static bool can_be_made(const char *path, int64_t (*perform)(struct ph_file_op *op))
{
    struct ph_file_op op = {PH_FILE_STAT, .path = path, .flags = AT_SYMLINK_NOFOLLOW};
    if (perform(&op) != -ENOENT || !*path)
        return false;
    char folder[PATH_MAX];
    snprintf(folder, sizeof(folder), "%s", path);
    return perform(&(struct ph_file_op){PH_FILE_ACCESS, .path = dirname(folder), .mode = W_OK}) ==
           0;
}

/* Those are files in a search, but need not be in its replay. */
static bool is_standard_output(const struct stat *file)
{
    struct stat output;
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
        if (fstat(fd, &output) == 0 && output.st_dev == file->st_dev &&
            output.st_ino == file->st_ino)
            return true;
    return false;
}

static bool writes_to_disk(const struct ph_file_op *op)
{
    struct stat status;
    int flags = fcntl(op->fd, F_GETFL);
    return op->size && flags >= 0 && (flags & O_ACCMODE) != O_RDONLY &&
           fstat(op->fd, &status) == 0 && S_ISREG(status.st_mode) && !is_standard_output(&status);
}

static unsigned count_faults(const struct ph_file_op *op, int64_t (*perform)(struct ph_file_op *op))
{
    if (op->verb == PH_FILE_WRITE)
        return !writes_to_disk(op) ? 0 : op->size > 1 ? HALF_WAY : AT_ONCE;
    bool creates = op->verb == PH_FILE_MKDIR || op->verb == PH_FILE_SYMLINK ||
                   (op->verb == PH_FILE_OPEN && op->flags & O_CREAT);
    return creates && op->path && can_be_made(op->path, perform) ? AT_ONCE : 0;
}

static void explain(const struct ph_file_op *op, const struct ph_task *caller, unsigned fault)
{
    const char *name = op->verb == PH_FILE_WRITE ? "write" : "creation";
    struct ph_origin origin = caller ? ph_origin_of(caller) : ph_origin_here();
    origin.ordinal = origin.ordinal > 1 ? origin.ordinal : 0;
    struct ph_description call = ph_describe_file_call(
        origin, caller && op->verb == PH_FILE_WRITE ? ph_task_name(caller) : name, op);
    if (fault == HALF_WAY)
        ph_explain_choice(PH_FAULT_LABEL
                          "the disk was full (ENOSPC) after %zu of the %zu bytes of %s",
                          op->size / 2, op->size, call.text);
    else
        ph_explain_choice(PH_FAULT_LABEL "the disk was full (ENOSPC) for %s", call.text);
}

int64_t ph_disk_fault(struct ph_file_op *op, const struct ph_task *caller,
                      int64_t (*perform)(struct ph_file_op *op))
{
    if (!op->path && op->fd == filled_fd && filled_fd >= 0 &&
        (op->verb == PH_FILE_WRITE || op->verb == PH_FILE_CLOSE)) {
        filled_fd = -1;
        return op->verb == PH_FILE_WRITE ? -ENOSPC : perform(op);
    }
    unsigned fault = ph_fault_is_possible() ? ph_fault_choose(count_faults(op, perform)) : 0;
    if (fault && ph_current_run->explains)
        explain(op, caller, fault);
    if (fault != HALF_WAY)
        return fault ? -ENOSPC : perform(op);
    struct ph_file_op half = *op;
    half.size /= 2;
    filled_fd = op->fd;
    return perform(&half);
}
