#include "inspect/simulation/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/param.h>
#include <unistd.h>

#include "inspect/simulation/fork_point.h"
#include "inspect/simulation/overlay.h"
#include "inspect/simulation/run.h"
#include "inspect/simulation/timestamps.h"

int64_t (*ph_own_file_call)(const struct ph_world *world, struct ph_file_op *op) = ph_file_real;

bool ph_file_changes(const struct ph_file_op *op)
{
    switch (op->verb) {
    case PH_FILE_OPEN:
        return (op->flags & O_ACCMODE) != O_RDONLY || op->flags & (O_CREAT | O_TRUNC);
    case PH_FILE_STAT:
    case PH_FILE_ACCESS:
    case PH_FILE_LIST:
    case PH_FILE_REALPATH:
    case PH_FILE_READLINK:
    case PH_FILE_CHDIR:
    case PH_FILE_STATFS:
    case PH_FILE_WATCH:
        return false;
    default:
        /* The rest of what takes a descriptor can change only a file that was opened for that. */
        return op->path || op->verb == PH_FILE_CHMOD || op->verb == PH_FILE_CHOWN ||
               op->verb == PH_FILE_UTIMES;
    }
}

static bool follows_link(const struct ph_file_op *op)
{
    bool slash = op->path && op->path[0] && op->path[strlen(op->path) - 1] == '/';
    switch (op->verb) {
    case PH_FILE_LINK:
    case PH_FILE_READLINK:
        return slash;
    case PH_FILE_STATFS:
    case PH_FILE_WATCH:
        return true;
    case PH_FILE_OPEN:
        return slash ? !(op->flags & O_CREAT) : !(op->flags & (O_NOFOLLOW | O_EXCL));
    case PH_FILE_STAT:
    case PH_FILE_CHOWN:
    case PH_FILE_UTIMES:
        return slash || !(op->flags & AT_SYMLINK_NOFOLLOW);
    default:
        return op->verb == PH_FILE_ACCESS || op->verb == PH_FILE_CHDIR ||
               op->verb == PH_FILE_LIST || op->verb == PH_FILE_REALPATH ||
               op->verb == PH_FILE_CHMOD || op->verb == PH_FILE_TRUNCATE;
    }
}

static int64_t do_at(struct ph_file_op *op, const char *path, const char *other)
{
    const char *given = op->path, *given_other = op->other;
    op->path = path;
    op->other = other;
    int64_t result = ph_own_file_call(NULL, op);
    op->path = given;
    op->other = given_other;
    return result;
}

/* `where`, which is its copy or its original, with the slash that it was given with. */
static const char *as_given(const struct ph_overlay_path *path, const char *where,
                            struct ph_overlay_path *room)
{
    snprintf(room->text, sizeof(room->text), "%.*s%s", (int)sizeof(room->text) - 2, where,
             path->slash ? "/" : "");
    return room->text;
}

static int64_t look(struct ph_file_op *op, struct ph_overlay_path *path)
{
    if (op->verb == PH_FILE_LIST)
        return ph_overlay_list(path, &op->output);
    struct ph_overlay_path room;
    const char *where = as_given(path, ph_overlay_locate(path), &room);
    if (op->verb != PH_FILE_REALPATH)
        return do_at(op, where, NULL);
    if (access(where, F_OK) != 0)
        return -errno;
    op->output = strdup(path->real[0] ? path->real : "/");
    return op->output ? (int64_t)strlen(op->output) : -ENOMEM;
}

/* Only the copy will ever change. */
static int64_t watch(struct ph_file_op *op, struct ph_overlay_path *path)
{
    int error = access(ph_overlay_locate(path), R_OK) ? -errno : ph_overlay_copy_up(path, false);
    return error ? error : look(op, path);
}

/* The copy is ours, so the original's permissions have to be asked for. */
static int check_permission(const struct ph_file_op *op, struct ph_overlay_path *path)
{
    if (op->verb == PH_FILE_CHMOD || op->verb == PH_FILE_UTIMES ||
        ph_overlay_locate(path) == path->text)
        return 0;
    bool exists = access(path->real, F_OK) == 0;
    bool in_place = exists && (op->verb == PH_FILE_OPEN || op->verb == PH_FILE_TRUNCATE);
    char *slash = strrchr(path->real, '/');
    if (!slash || (exists && op->verb == PH_FILE_MKDIR))
        return 0;
    *slash = in_place ? '/' : '\0';
    int denied = access(path->real[0] ? path->real : "/", W_OK) != 0 && errno == EACCES;
    *slash = '/';
    return denied ? -EACCES : 0;
}

static int64_t change(struct ph_file_op *op, struct ph_overlay_path *path)
{
    bool removes = op->verb == PH_FILE_UNLINK || op->verb == PH_FILE_RMDIR;
    bool moves = op->verb == PH_FILE_RENAME, two = moves || op->verb == PH_FILE_LINK;
    struct ph_overlay_path other, rooms[2];
    int error = check_permission(op, path);
    struct stat status;
    /* The kernel looks at the first path first. */
    if (!error && two && lstat(ph_overlay_locate(path), &status) != 0 &&
        (!moves || errno == ENOTDIR))
        error = -errno;
    if (!error && two && !(error = ph_overlay_resolve(&other, op->other, false)))
        error = strcmp(other.real, path->real) ? ph_overlay_copy_up(&other, false) : 0;
    if (!error)
        error = ph_overlay_copy_up(path, moves);
    if (!error && (moves || op->verb == PH_FILE_RMDIR))
        error = ph_overlay_copy_an_entry(moves ? &other : path);
    if (error)
        return error;

    bool only_opens =
        op->verb == PH_FILE_OPEN && !(op->flags & O_TRUNC) && lstat(path->text, &status) == 0;
    int64_t result = do_at(op, as_given(path, path->text, &rooms[0]),
                           two ? as_given(&other, other.text, &rooms[1]) : op->other);
    if (result >= 0 && !only_opens)
        ph_timestamps_note_change(path);
    if (result >= 0 && two)
        ph_timestamps_note_change(&other);
    if (result >= 0 && (removes || moves))
        ph_overlay_hide(path);
    if (result >= 0 && moves)
        ph_overlay_hide(&other);
    return result;
}

/* Writing to these changes nothing. Returns a descriptor, or -1 for any other path. */
static int open_device(const char *path)
{
    if (strcmp(path, "/dev/null") == 0)
        return open(path, O_RDWR | O_CLOEXEC);
    int fd = strcmp(path, "/dev/stdout") == 0   ? STDOUT_FILENO
             : strcmp(path, "/dev/stderr") == 0 ? STDERR_FILENO
                                                : -1;
    return fd < 0 ? -1 : fcntl(fd, F_DUPFD_CLOEXEC, 0);
}

/* Empty if it is not open. */
static char *name_descriptor(int fd, char name[PATH_MAX])
{
    char link[sizeof("/proc/self/fd/-2147483648")];
    snprintf(link, sizeof(link), "/proc/self/fd/%d", fd);
    ssize_t size = readlink(link, name, PATH_MAX - 1);
    name[MAX(size, 0)] = '\0';
    return name;
}

static int64_t redirect(struct ph_file_op *op)
{
    bool writes = ph_file_changes(op);
    if (!writes && op->verb != PH_FILE_WATCH && (!ph_overlay_exists() || !op->path))
        return ph_own_file_call(NULL, op);
    int device = op->verb == PH_FILE_OPEN ? open_device(op->path) : -1;
    if (device >= 0)
        return device;
    if (!ph_overlay_exists()) {
        struct stat status;
        ph_fork_point();
        ph_overlay_make(&status);
        ph_timestamps_begin(&status);
    }

    char name[PATH_MAX];
    if (!op->path && !name_descriptor(op->fd, name)[0])
        return -EBADF;
    if (!op->path && ph_overlay_holds(name))
        return ph_own_file_call(NULL, op);

    struct ph_overlay_path path;
    int error = ph_overlay_resolve(&path, op->path ? op->path : name, follows_link(op));
    if (!error && op->verb == PH_FILE_WATCH)
        return watch(op, &path);
    return error ? error : writes ? change(op, &path) : look(op, &path);
}

int64_t ph_simulated_lookup(struct ph_file_op *op)
{
    int64_t result = redirect(op);
    char name[PATH_MAX];
    if (result >= 0 && op->verb == PH_FILE_OPEN)
        ph_overlay_note_open((int)result);
    if (result < 0 || !ph_overlay_exists())
        return result;
    if (op->verb == PH_FILE_STAT)
        ph_timestamps_hide_real(op);
    else if (!op->path && (op->verb == PH_FILE_WRITE || op->verb == PH_FILE_TRUNCATE) &&
             ph_overlay_holds(name_descriptor(op->fd, name)))
        ph_timestamps_touch(op->fd, NULL);
    return result;
}

char *ph_simulated_path(const struct ph_file_op *op, bool other)
{
    struct ph_overlay_path path;
    char name[PATH_MAX];
    const char *given = other ? op->other : op->path;
    if (!given)
        ph_overlay_strip(name_descriptor(op->fd, name));
    else if (ph_overlay_resolve(&path, given, follows_link(op)) < 0 && path.real[0])
        /* A folder on the way is missing, and whatever makes it counts. */
        snprintf(name, sizeof(name), "%.*s/%s", PATH_MAX / 2, path.real, basename(given));
    else
        snprintf(name, sizeof(name), "%s", path.real);
    char *copy = strdup(name);
    if (!copy)
        ph_refuse("out of memory");
    return copy;
}
