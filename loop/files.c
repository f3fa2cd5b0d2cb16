#include "loop/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#define ROOM_LIMIT ((size_t)INT32_MAX + 2)

/* These helpers fail as system calls do: -1 and errno. */

static int64_t list(struct ph_file_op *op)
{
    DIR *folder = opendir(op->path);
    if (!folder)
        return -1;
    size_t size = 0;
    FILE *out = open_memstream(&op->output, &size);
    int error = out ? 0 : ENOMEM;
    while (!error) {
        errno = 0;
        const struct dirent *entry = readdir(folder);
        if (!entry) {
            error = errno;
            break;
        }
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
            fprintf(out, "%c%s%c", entry->d_type, entry->d_name, 0) < 0)
            error = ENOMEM;
    }
    if (out && fclose(out) != 0)
        error = ENOMEM;
    closedir(folder);
    if (!error)
        return (int64_t)size;
    free(op->output);
    op->output = NULL;
    errno = error;
    return -1;
}

static int64_t give_text(struct ph_file_op *op, char *text)
{
    op->output = text;
    return text ? (int64_t)strlen(text) : -1;
}

static int64_t read_link(struct ph_file_op *op)
{
    char target[PATH_MAX];
    ssize_t size = readlink(op->path, target, sizeof(target));
    return size < 0 ? -1 : give_text(op, strndup(target, (size_t)size));
}

static struct timespec time_of(struct statx_timestamp time)
{
    return (struct timespec){time.tv_sec, time.tv_nsec};
}

/* Only statx() knows when a file was made. */
static int64_t status(struct ph_file_op *op, int fd, const char *path, int flags)
{
    struct statx found = {0};
    if (statx(fd, path, flags, STATX_BASIC_STATS | STATX_BTIME, &found) < 0)
        return -1;
    op->born = time_of(found.stx_btime);
    op->stat = (struct stat){
        .st_dev = makedev(found.stx_dev_major, found.stx_dev_minor),
        .st_rdev = makedev(found.stx_rdev_major, found.stx_rdev_minor),
        .st_ino = found.stx_ino,
        .st_mode = found.stx_mode,
        .st_nlink = found.stx_nlink,
        .st_uid = found.stx_uid,
        .st_gid = found.stx_gid,
        .st_size = (off_t)found.stx_size,
        .st_blksize = found.stx_blksize,
        .st_blocks = (blkcnt_t)found.stx_blocks,
        .st_atim = time_of(found.stx_atime),
        .st_mtim = time_of(found.stx_mtime),
        .st_ctim = time_of(found.stx_ctime),
    };
    if (op->identity_only) {
        op->born = (struct timespec){0};
        op->stat = (struct stat){
            .st_dev = op->stat.st_dev, .st_ino = found.stx_ino, .st_mode = found.stx_mode & S_IFMT};
    }
    return 0;
}

static int64_t call_on_descriptor(struct ph_file_op *op)
{
    switch (op->verb) {
    case PH_FILE_CLOSE:
        return close(op->fd) == 0 || errno == EINTR ? 0 : -1;
    case PH_FILE_READ:
        return op->offset < 0 ? read(op->fd, op->bytes, op->size)
                              : pread(op->fd, op->bytes, op->size, op->offset);
    case PH_FILE_WRITE:
        return op->offset < 0 ? write(op->fd, op->bytes, op->size)
                              : pwrite(op->fd, op->bytes, op->size, op->offset);
    case PH_FILE_STAT:
        return status(op, op->fd, "", AT_EMPTY_PATH);
    case PH_FILE_CHMOD:
        return fchmod(op->fd, op->mode);
    case PH_FILE_CHOWN:
        return fchown(op->fd, op->stat.st_uid, op->stat.st_gid);
    case PH_FILE_UTIMES:
        return futimens(op->fd, (struct timespec[]){op->stat.st_atim, op->stat.st_mtim});
    case PH_FILE_TRUNCATE:
        return ftruncate(op->fd, op->offset);
    case PH_FILE_SYNC:
        return fsync(op->fd);
    default:
        errno = EINVAL;
        return -1;
    }
}

static int64_t call_on_path(struct ph_file_op *op)
{
    switch (op->verb) {
    case PH_FILE_OPEN:
        return open(op->path, op->flags | O_CLOEXEC, op->mode);
    case PH_FILE_STAT:
        return status(op, AT_FDCWD, op->path, op->flags);
    case PH_FILE_ACCESS:
        return access(op->path, (int)op->mode);
    case PH_FILE_LIST:
        return list(op);
    case PH_FILE_REALPATH:
        return give_text(op, realpath(op->path, NULL));
    case PH_FILE_READLINK:
        return read_link(op);
    case PH_FILE_MKDIR:
        return mkdir(op->path, op->mode);
    case PH_FILE_RMDIR:
        return rmdir(op->path);
    case PH_FILE_UNLINK:
        return unlink(op->path);
    case PH_FILE_RENAME:
        return rename(op->path, op->other);
    case PH_FILE_LINK:
        return link(op->path, op->other);
    case PH_FILE_SYMLINK:
        return symlink(op->other, op->path);
    case PH_FILE_CHMOD:
        return chmod(op->path, op->mode);
    case PH_FILE_CHOWN:
        return fchownat(AT_FDCWD, op->path, op->stat.st_uid, op->stat.st_gid, op->flags);
    case PH_FILE_UTIMES:
        return utimensat(AT_FDCWD, op->path,
                         (struct timespec[]){op->stat.st_atim, op->stat.st_mtim}, op->flags);
    case PH_FILE_TRUNCATE:
        return truncate(op->path, op->offset);
    case PH_FILE_CHDIR:
        return chdir(op->path);
    case PH_FILE_STATFS:
        return statfs(op->path, &op->system);
    case PH_FILE_WATCH:
        return inotify_add_watch(op->flags, op->path,
                                 IN_ATTRIB | IN_CREATE | IN_MODIFY | IN_DELETE | IN_DELETE_SELF |
                                     IN_MOVE | IN_MOVE_SELF);
    default:
        errno = EINVAL;
        return -1;
    }
}

int64_t ph_file_real(const struct ph_world *world, struct ph_file_op *op)
{
    (void)world;
    int64_t result;
    do
        result = op->path ? call_on_path(op) : call_on_descriptor(op);
    while (result < 0 && errno == EINTR);
    return result < 0 ? -errno : result;
}

int64_t ph_file_read_rest(const struct ph_world *world, int fd, char **bytes)
{
    struct ph_file_op op = {.verb = PH_FILE_STAT, .fd = fd, .offset = -1};
    int64_t count = ph_file(world, &op);
    if (count < 0)
        return count;
    /* Two spare bytes: the NUL, and room for the read that finds the end. */
    size_t size = 0, room = op.stat.st_size > 0 ? (size_t)op.stat.st_size + 2 : BUFSIZ;
    char *block = NULL;
    op.verb = PH_FILE_READ;
    for (;; room *= 2) {
        if (room > ROOM_LIMIT && size + 1 < ROOM_LIMIT && op.stat.st_size <= INT32_MAX)
            room = ROOM_LIMIT;
        char *larger = room > ROOM_LIMIT ? NULL : realloc(block, room);
        if (!larger) {
            free(block);
            return room > ROOM_LIMIT ? -EFBIG : -ENOMEM;
        }
        block = larger;
        while (size + 1 < room) {
            op.bytes = block + size;
            op.size = room - size - 1;
            count = ph_file(world, &op);
            if (count < 0) {
                free(block);
                return count;
            }
            size += (size_t)count;
            /* A short read that ends where the file does has found the end already. */
            if (count == 0 || ((size_t)count < op.size && size == (size_t)op.stat.st_size)) {
                block[size] = '\0';
                *bytes = block;
                return (int64_t)size;
            }
        }
    }
}

int64_t ph_file_read_all(const struct ph_world *world, const char *path, char **bytes)
{
    int64_t fd =
        ph_file(world, &(struct ph_file_op){.verb = PH_FILE_OPEN, .path = path, .flags = O_RDONLY});
    if (fd < 0)
        return fd;
    int64_t size = ph_file_read_rest(world, (int)fd, bytes);
    ph_file(world, &(struct ph_file_op){.verb = PH_FILE_CLOSE, .fd = (int)fd});
    return size;
}
