#include "js/node/fs/jobs.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { COPY_CHUNK = 256 << 10, TRACKED = 1 << 20 };

/*
 * Which descriptors scripts have opened, in any thread, and whose they are. A script that closes
 * one twice would otherwise hit whatever has the number by then, and libev aborts if that is its
 * own.
 */
static const void *_Atomic opened[TRACKED];
static atomic_int highest_opened;

static int64_t open_for_script(const struct ph_world *world, const void *owner,
                               struct ph_file_op *op)
{
    int64_t fd = ph_file(world, op);
    if (fd < 0 || fd >= TRACKED)
        return fd;
    opened[fd] = owner;
    int highest = highest_opened;
    while (fd > highest && !atomic_compare_exchange_weak(&highest_opened, &highest, (int)fd))
        continue;
    return fd;
}

static int64_t close_for_script(const struct ph_world *world, struct ph_file_op *op)
{
    bool known = op->fd < 0 || op->fd >= TRACKED || atomic_exchange(&opened[op->fd], NULL);
    /* All of ours are close-on-exec, and none that the process inherited is. */
    return known || fcntl(op->fd, F_GETFD) == 0 ? ph_file(world, op) : -EBADF;
}

void ph_fs_close_all(const struct ph_world *world, const void *owner)
{
    for (int fd = highest_opened; fd >= 0; fd--) {
        const void *expected = owner;
        if (atomic_compare_exchange_strong(&opened[fd], &expected, NULL))
            ph_file(world, &(struct ph_file_op){.verb = PH_FILE_CLOSE, .fd = fd});
    }
}

static int64_t open_path(const struct ph_world *world, const char *path, int flags, mode_t mode)
{
    return ph_file(world, &(struct ph_file_op){
                              .verb = PH_FILE_OPEN, .path = path, .flags = flags, .mode = mode});
}

static int64_t on_descriptor(const struct ph_world *world, enum ph_file_verb verb, int fd)
{
    return ph_file(world, &(struct ph_file_op){.verb = verb, .fd = fd});
}

static int64_t write_all(const struct ph_world *world, int fd, void *bytes, size_t size)
{
    struct ph_file_op op = {
        .verb = PH_FILE_WRITE, .fd = fd, .bytes = bytes, .size = size, .offset = -1};
    while (op.size > 0) {
        int64_t count = ph_file(world, &op);
        if (count < 0)
            return count;
        op.bytes = (char *)op.bytes + count;
        op.size -= (size_t)count;
    }
    return 0;
}

static int64_t whole_file(const struct ph_world *world, int job, struct ph_file_op *op)
{
    int fd = op->path ? (int)open_path(world, op->path, op->flags, op->mode) : op->fd;
    if (op->path && fd < 0)
        return fd;
    int64_t result = job == PH_FS_READ_FILE ? ph_file_read_rest(world, fd, &op->output)
                                            : write_all(world, fd, op->bytes, op->size);
    if (result == 0 && job == PH_FS_WRITE_FILE && op->offset & PH_FS_FLUSHES)
        result = on_descriptor(world, PH_FILE_SYNC, fd);
    /* Some file systems report a failed write only here. */
    int64_t closed = op->path ? on_descriptor(world, PH_FILE_CLOSE, fd) : 0;
    if (result == 0 && closed < 0)
        result = closed;
    return result < 0 ? result - PH_FS_AFTER_OPEN : result;
}

static int64_t copy_bytes(const struct ph_world *world, int from, int to)
{
    struct ph_file_op op = {.verb = PH_FILE_READ,
                            .fd = from,
                            .bytes = malloc(COPY_CHUNK),
                            .size = COPY_CHUNK,
                            .offset = -1};
    int64_t result = op.bytes ? 0 : -ENOMEM;
    while (result == 0 && (result = ph_file(world, &op)) > 0)
        result = write_all(world, to, op.bytes, (size_t)result);
    free(op.bytes);
    return result;
}

static int64_t copy_into(const struct ph_world *world, const struct ph_file_op *source, int to)
{
    struct ph_file_op target = {.verb = PH_FILE_STAT, .fd = to};
    int64_t result = ph_file(world, &target);
    if (result < 0 ||
        (target.stat.st_dev == source->stat.st_dev && target.stat.st_ino == source->stat.st_ino))
        return result;
    if (S_ISREG(target.stat.st_mode)) {
        /* The mode first: if that is refused, the old content is still there. */
        result = ph_file(world, &(struct ph_file_op){
                                    .verb = PH_FILE_CHMOD, .fd = to, .mode = source->stat.st_mode});
        if (result == 0 && target.stat.st_size > 0)
            result = on_descriptor(world, PH_FILE_TRUNCATE, to);
    }
    return result < 0 ? result : copy_bytes(world, source->fd, to);
}

static int64_t copy_file(const struct ph_world *world, const struct ph_file_op *op)
{
    struct ph_file_op source = {.verb = PH_FILE_STAT,
                                .fd = (int)open_path(world, op->path, O_RDONLY, 0)};
    if (source.fd < 0)
        return source.fd;
    int64_t result = ph_file(world, &source);
    if (result == 0 && S_ISDIR(source.stat.st_mode))
        result = -EISDIR;
    if (result == 0)
        result = open_path(world, op->other, O_WRONLY | O_CREAT | op->flags, source.stat.st_mode);
    if (result >= 0) {
        int to = (int)result;
        result = copy_into(world, &source, to);
        int64_t closed = on_descriptor(world, PH_FILE_CLOSE, to);
        result = result < 0 ? result : closed;
    }
    on_descriptor(world, PH_FILE_CLOSE, source.fd);
    return result;
}

int64_t ph_fs_run(const struct ph_world *world, const void *owner, int job, struct ph_file_op *op)
{
    if (job == PH_FS_COPY_FILE)
        return op->path ? copy_file(world, op) : -EINVAL;
    if (job == PH_FS_READ_FILE || job == PH_FS_WRITE_FILE)
        return whole_file(world, job, op);
    op->verb = (enum ph_file_verb)job;
    return job == PH_FILE_OPEN    ? open_for_script(world, owner, op)
           : job == PH_FILE_CLOSE ? close_for_script(world, op)
                                  : ph_file(world, op);
}
