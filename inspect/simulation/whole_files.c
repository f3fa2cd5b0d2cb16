#include "inspect/simulation/whole_files.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/param.h>

#include "inspect/simulation/file_calls.h"
#include "inspect/simulation/files.h"
#include "inspect/simulation/run.h"
#include "js/node/fs/jobs.h"

enum { CHUNK_SIZE = 512 << 10 }; /* of Node's readFile, and of writeFile in fs/promises */

struct ph_whole_file ph_whole_file_of(const struct ph_work *work)
{
    static const char *const names[] = {
        [PH_WHOLE_READ] = "readFile", [PH_WHOLE_WRITE] = "writeFile", [PH_WHOLE_COPY] = "copyFile"};
    for (unsigned kind = PH_WHOLE_READ; work->name && kind < PH_COUNT(names); kind++)
        if (strcmp(work->name, names[kind]) == 0)
            return (struct ph_whole_file){.kind = kind};
    return (struct ph_whole_file){.ended = true};
}

/* Of a regular file, or else -1. */
static int64_t size_of(const char *path, int fd, ino_t *inode)
{
    struct ph_file_op op = {PH_FILE_STAT, .path = path, .fd = fd};
    bool regular = (path ? ph_simulated_lookup(&op) : ph_simulated_file(NULL, &op)) == 0 &&
                   S_ISREG(op.stat.st_mode);
    if (inode)
        *inode = op.stat.st_ino;
    return regular ? op.stat.st_size : -1;
}

static size_t next_chunk(const struct ph_whole_file *whole, const struct ph_file_op *op)
{
    size_t left = op->size - whole->done;
    return op->offset & PH_FS_IN_CHUNKS ? MIN(left, CHUNK_SIZE) : left;
}

/* To open a file that stays as it is shows nobody anything. */
static bool opening_shows(const struct ph_file_op *op)
{
    return op->path && (op->flags & O_TRUNC || size_of(op->path, -1, NULL) < 0);
}

bool ph_whole_file_can_pause(const struct ph_whole_file *whole, const struct ph_file_op *op)
{
    ino_t source, target;
    if (whole->ended || !op)
        return false;
    if (whole->kind == PH_WHOLE_WRITE)
        return (!whole->begun && opening_shows(op)) ||
               whole->done + next_chunk(whole, op) < op->size;
    if (whole->kind == PH_WHOLE_COPY)
        return size_of(op->path, -1, &source) > 0 &&
               (size_of(op->other, -1, &target) < 0 || source != target);
    return whole->begun ? whole->bytes.size + CHUNK_SIZE < whole->size
                        : size_of(op->path, op->fd, NULL) >= 0;
}

static int64_t open_path(const char *path, int flags, mode_t mode)
{
    return ph_simulated_file(
        NULL, &(struct ph_file_op){PH_FILE_OPEN, .path = path, .flags = flags, .mode = mode});
}

/* Node reads no more than fstat gave, unless that was nothing. */
static bool read_chunk(struct ph_whole_file *whole)
{
    size_t wanted = whole->size ? MIN(whole->size - whole->bytes.size, CHUNK_SIZE) : CHUNK_SIZE;
    struct ph_file_op op = {PH_FILE_READ, .fd = (int)whole->fd, .bytes = malloc(wanted),
                            .size = wanted, .offset = -1};
    int64_t count = op.bytes ? ph_simulated_file(NULL, &op) : 0;
    ph_buffer_add(&whole->bytes, op.bytes ? op.bytes : "", (size_t)MAX(count, 0));
    free(op.bytes);
    if (!op.bytes || whole->bytes.failed)
        ph_refuse("out of memory");
    whole->error = (int)MIN(count, 0);
    return count > 0 && whole->bytes.size != whole->size;
}

static bool write_chunk(struct ph_whole_file *whole, const struct ph_file_op *op)
{
    int64_t count =
        ph_simulated_file(NULL, &(struct ph_file_op){PH_FILE_WRITE, .fd = (int)whole->fd,
                                                     .bytes = (char *)op->bytes + whole->done,
                                                     .size = next_chunk(whole, op), .offset = -1});
    whole->done += (size_t)MAX(count, 0);
    whole->error = (int)MIN(count, 0);
    return count > 0 && whole->done < op->size;
}

static bool step(struct ph_whole_file *whole, const struct ph_file_op *op)
{
    if (whole->begun)
        return whole->kind == PH_WHOLE_READ ? read_chunk(whole) : write_chunk(whole, op);
    whole->begun = true;
    whole->fd = op->fd;
    if (whole->kind == PH_WHOLE_COPY) {
        whole->fd = open_path(op->other, O_WRONLY | O_CREAT | O_TRUNC | op->flags, S_IRWXU);
        return false;
    }
    bool shows = whole->kind == PH_WHOLE_WRITE && opening_shows(op);
    if (op->path && (whole->fd = open_path(op->path, op->flags, op->mode)) < 0)
        return false;
    if (whole->kind == PH_WHOLE_WRITE)
        return shows || write_chunk(whole, op);
    whole->size = (size_t)MAX(size_of(NULL, (int)whole->fd, NULL), 0);
    return true;
}

bool ph_whole_file_step(struct ph_whole_file *whole, const struct ph_file_op *op)
{
    whole->ended = whole->ended || !step(whole, op);
    return !whole->ended;
}

const char *ph_whole_file_progress(const struct ph_whole_file *whole)
{
    if (whole->kind == PH_WHOLE_READ)
        return whole->bytes.size ? "read only a part of it" : "taken its size but read nothing";
    return whole->done ? "written only a part of it" : "opened it but written nothing";
}

static int64_t hand_over(struct ph_whole_file *whole, struct ph_file_op *op)
{
    size_t count = MIN(op->size, whole->bytes.size - whole->done);
    if (count)
        memcpy(op->bytes, whole->bytes.bytes + whole->done, count);
    whole->done += count;
    return count ? (int64_t)count : whole->error;
}

int64_t ph_whole_file_answer(struct ph_whole_file *whole, struct ph_file_op *op)
{
    bool opens_source = whole->kind == PH_WHOLE_COPY && !(op->flags & O_CREAT);
    if (op->verb == PH_FILE_OPEN && !opens_source)
        return whole->fd;
    if (op->verb == PH_FILE_READ && whole->kind == PH_WHOLE_READ)
        return hand_over(whole, op);
    if (op->verb == PH_FILE_WRITE && whole->done) {
        int64_t written = (int64_t)whole->done;
        whole->done = 0;
        return written;
    }
    return op->verb == PH_FILE_WRITE && whole->error ? whole->error : ph_simulated_file(NULL, op);
}
