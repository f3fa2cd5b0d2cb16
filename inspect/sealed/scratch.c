/*
 * The layer is a folder that mirrors absolute paths. A real file is copied into
 * it before its first change, and the operation is then done there, so that the
 * kernel gives every result and error. What was removed is remembered by path.
 */
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/sendfile.h>
#include <time.h>
#include <unistd.h>

#include "inspect/sealed/instants.h"
#include "inspect/sealed/run.h"
#include "inspect/sealed/world.h"
#include "inspect/time/virtual.h"

enum { MOST_LINKS = 40, OPEN_FOLDERS = 16 };

/* A path without links or dots, behind the layer's own: `text` is the copy and `real` the original.
 */
struct path {
    char text[2 * PATH_MAX];
    char *real;
    bool slash; /* it was given with one at its end */
};

static char layer[PATH_MAX]; /* empty until the first write */
static void *removed;        /* a tsearch() tree of real paths, hidden with all below them */
static int highest_fd;       /* of those that have been opened */

static bool is_in_layer(const char *name)
{
    return layer[0] && strncmp(name, layer, strlen(layer)) == 0;
}

/* A name from the kernel, as the program knows it. */
static void strip_layer(char *name)
{
    if (is_in_layer(name))
        memmove(name, name + strlen(layer), strlen(name + strlen(layer)) + 1);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(a, b);
}

static void start_path(struct path *path, const char *real)
{
    path->real = stpcpy(path->text, layer);
    snprintf(path->real, PATH_MAX, "%s", real);
}

static bool is_hidden(struct path *path)
{
    bool hidden = false;
    for (char *end = path->real; removed && *end && !hidden;) {
        end = strchrnul(end + 1, '/');
        char saved = *end;
        *end = '\0';
        hidden = tfind(path->real, &removed, compare_paths) != NULL;
        *end = saved;
    }
    return hidden;
}

/* Where the path is now. For one that is nowhere, a place where it is not. */
static const char *locate(struct path *path)
{
    struct stat status;
    return lstat(path->text, &status) == 0 || errno == ENOTDIR || is_hidden(path) ? path->text
           : path->real[0]                                                        ? path->real
                                                                                  : "/";
}

/* Resolves links through the layer; the last part's only if `follows`. Returns 0 or a negative
 * errno. */
static int resolve(struct path *path, const char *name, bool follows)
{
    char rest[2 * PATH_MAX], target[PATH_MAX];
    start_path(path, "");
    if (!name[0])
        return -ENOENT;
    if (strlen(name) >= PATH_MAX || (name[0] != '/' && !getcwd(path->real, PATH_MAX)))
        return -ENAMETOOLONG;
    strip_layer(path->real);
    path->slash = name[strlen(name) - 1] == '/';
    char *end = strcmp(path->real, "/") == 0 ? path->real : strchr(path->real, '\0');
    *end = '\0';
    snprintf(rest, sizeof(rest), "%s", name);
    int links = 0;
    for (char *part = rest; *(part += strspn(part, "/"));) {
        size_t length = strcspn(part, "/");
        char *next = part + length, *parent = end;
        bool last = !next[strspn(next, "/")];
        if (strncmp(part, "..", length) == 0) { /* "." too */
            end = length == 2 && end > path->real ? strrchr(path->real, '/') : end;
            *end = '\0';
            part = next;
            continue;
        }
        if ((size_t)(end - path->real) + length + 2 > PATH_MAX)
            return -ENAMETOOLONG;
        end += sprintf(end, "/%.*s", (int)length, part);
        ssize_t size = last && !follows ? -1 : readlink(locate(path), target, sizeof(target) - 1);
        if (size < 0 && !last && errno != EINVAL)
            return -errno;
        part = next;
        if (size < 0)
            continue;
        if (++links > MOST_LINKS || (size_t)size + strlen(next) >= sizeof(rest))
            return -ELOOP;
        memmove(rest + size, next, strlen(next) + 1);
        part = memcpy(rest, target, (size_t)size);
        *(end = target[0] == '/' ? path->real : parent) = '\0';
    }
    return 0;
}

/* ---- Listing ---- */

static int64_t list_at(const char *folder, char **entries)
{
    struct ph_file_op op = {.verb = PH_FILE_LIST, .path = folder};
    int64_t size = ph_file_real(NULL, &op);
    *entries = op.output;
    return size;
}

static const char *next_entry(const char *entry)
{
    return strchr(entry + 1, '\0') + 1;
}

static bool child_of(const struct path *folder, const char *entry, struct path *child)
{
    start_path(child, folder->real);
    size_t used = strlen(child->real);
    return (size_t)snprintf(child->real + used, PATH_MAX - used, "/%s", entry + 1) <
           PATH_MAX - used;
}

/* The layer's entries, and the real ones that show through. */
static int64_t list(struct path *path, char **entries)
{
    const char *where = locate(path);
    int64_t size = list_at(where, entries);
    if (size < 0 || where != path->text || is_hidden(path))
        return size;
    char *real = NULL;
    int64_t real_size = list_at(path->real[0] ? path->real : "/", &real);
    char *all = real_size > 0 ? realloc(*entries, (size_t)(size + real_size)) : NULL;
    struct path child;
    for (const char *entry = real; all && entry < real + real_size; entry = next_entry(entry)) {
        size_t length = (size_t)(next_entry(entry) - entry);
        if (child_of(path, entry, &child) && locate(&child) != child.text) {
            memcpy(all + size, entry, length);
            size += (int64_t)length;
        }
    }
    *entries = all ? all : *entries;
    free(real);
    return size;
}

/* ---- Copying up ---- */

enum depth { CONTENTS, TREE };

/* What has the original open for reading must see the changes to the copy. */
static void redirect_readers(const char *copy, const struct stat *original)
{
    struct stat status;
    for (int fd = STDERR_FILENO + 1; fd <= highest_fd; fd++) {
        if (fstat(fd, &status) != 0 || status.st_ino != original->st_ino ||
            status.st_dev != original->st_dev)
            continue;
        int fresh = open(copy, O_RDONLY | O_CLOEXEC);
        if (fresh >= 0 && lseek(fresh, lseek(fd, 0, SEEK_CUR), SEEK_SET) >= 0)
            dup3(fresh, fd, O_CLOEXEC);
        close(fresh);
    }
}

static int copy_file(struct path *path, const struct stat *status)
{
    int to = open(path->text, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRWXU);
    int from = to >= 0 && S_ISREG(status->st_mode) ? open(path->real, O_RDONLY | O_CLOEXEC) : -1;
    ssize_t count = 0;
    while (from >= 0 && (count = sendfile(to, from, NULL, INT_MAX)) > 0)
        continue;
    int error = to < 0 || count < 0 || fchmod(to, status->st_mode) < 0 ? -errno : 0;
    futimens(to, (struct timespec[]){status->st_atim, status->st_mtim});
    close(from);
    close(to);
    return error;
}

static int copy_up(struct path *path, enum depth depth);

static int copy_parent(struct path *path)
{
    char *slash = strrchr(path->real, '/');
    if (!slash || slash == path->real)
        return 0;
    *slash = '\0';
    int error = copy_up(path, CONTENTS);
    *slash = '/';
    return error;
}

static int copy_children(struct path *path)
{
    char *entries = NULL;
    struct path *child = malloc(sizeof(*child));
    int64_t size = list(path, &entries);
    int error = child ? 0 : -ENOMEM;
    for (const char *entry = entries; !error && size > 0 && entry < entries + size;
         entry = next_entry(entry))
        error = child_of(path, entry, child) ? copy_up(child, TREE) : -ENAMETOOLONG;
    free(child);
    free(entries);
    return error;
}

/* Gives the layer the path's folders, and the path itself if it exists. */
static int copy_up(struct path *path, enum depth depth)
{
    struct stat status;
    char target[PATH_MAX] = "";
    int error = 0;
    if (lstat(path->text, &status) != 0 && !(error = copy_parent(path)) && !is_hidden(path) &&
        lstat(path->real, &status) == 0) {
        if (S_ISDIR(status.st_mode))
            error = mkdir(path->text, status.st_mode | S_IRWXU) < 0 ? -errno : 0;
        else if (S_ISLNK(status.st_mode) && readlink(path->real, target, sizeof(target) - 1) > 0)
            error = symlink(target, path->text) < 0 ? -errno : 0;
        else
            error = copy_file(path, &status);
        if (!error && (S_ISDIR(status.st_mode) || S_ISREG(status.st_mode)))
            redirect_readers(path->text, &status);
    }
    bool folder = depth == TREE && lstat(path->text, &status) == 0 && S_ISDIR(status.st_mode);
    return error ? error : folder ? copy_children(path) : 0;
}

/* So that the kernel sees that a folder is not empty. */
static int copy_an_entry(struct path *path)
{
    struct stat status;
    struct path child;
    char *entries = NULL;
    bool any =
        lstat(path->text, &status) == 0 && S_ISDIR(status.st_mode) && list(path, &entries) > 0;
    int error = any && child_of(path, entries, &child) ? copy_up(&child, CONTENTS) : 0;
    free(entries);
    return error;
}

static void hide(const struct path *path)
{
    char *copy = tfind(path->real, &removed, compare_paths) ? NULL : strdup(path->real);
    if (copy)
        tsearch(copy, &removed, compare_paths);
}

/* ---- Times: those of the layer follow the run's clock, so that they repeat ---- */

static time_t layer_made;
static dev_t layer_device;

/* With no path, the descriptor's file. */
static void stamp(int fd, const char *path)
{
    const struct timespec times[] = {{0, UTIME_OMIT},
                                     ph_timespec(PH_VIRTUAL_EPOCH + ph_instants_peek())};
    if (path)
        utimensat(AT_FDCWD, path, times, AT_SYMLINK_NOFOLLOW);
    else
        futimens(fd, times);
}

static bool is_real_time(struct timespec when)
{
    return when.tv_sec >= layer_made - 1 && when.tv_sec <= time(NULL) + 1;
}

/* Stamps it if the kernel has just given it the real time. */
static void restamp(const char *path)
{
    struct stat status;
    if (lstat(path, &status) == 0 && is_real_time(status.st_mtim))
        stamp(-1, path);
}

static void stamp_change(struct path *path)
{
    restamp(path->text);
    char *slash = strrchr(path->real, '/');
    if (!slash)
        return;
    *slash = '\0';
    restamp(path->text);
    *slash = '/';
}

/* The kernel lets nobody set the others. */
static void hide_real_times(struct ph_file_op *op)
{
    struct timespec *times[] = {&op->stat.st_mtim, &op->stat.st_atim, &op->stat.st_ctim, &op->born};
    const struct timespec start = ph_timespec(PH_VIRTUAL_EPOCH);
    for (size_t i = 0; i < PH_COUNT(times); i++)
        if (is_real_time(*times[i]))
            *times[i] = i ? op->stat.st_mtim : start;
}

/* ---- Operations ---- */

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
    int64_t result = ph_file_real(NULL, op);
    op->path = given;
    op->other = given_other;
    return result;
}

/* `where`, which is its copy or its original, with the slash that it was given with. */
static const char *as_given(const struct path *path, const char *where, struct path *room)
{
    snprintf(room->text, sizeof(room->text), "%.*s%s", (int)sizeof(room->text) - 2, where,
             path->slash ? "/" : "");
    return room->text;
}

static int64_t look(struct ph_file_op *op, struct path *path)
{
    if (op->verb == PH_FILE_LIST)
        return list(path, &op->output);
    struct path room;
    const char *where = as_given(path, locate(path), &room);
    if (op->verb != PH_FILE_REALPATH)
        return do_at(op, where, NULL);
    if (access(where, F_OK) != 0)
        return -errno;
    op->output = strdup(path->real[0] ? path->real : "/");
    return op->output ? (int64_t)strlen(op->output) : -ENOMEM;
}

/* The copy is ours, so the original's permissions have to be asked for. */
static int check_permission(const struct ph_file_op *op, struct path *path)
{
    if (op->verb == PH_FILE_CHMOD || op->verb == PH_FILE_UTIMES || locate(path) == path->text)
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

static int64_t change(struct ph_file_op *op, struct path *path)
{
    bool removes = op->verb == PH_FILE_UNLINK || op->verb == PH_FILE_RMDIR;
    bool moves = op->verb == PH_FILE_RENAME, two = moves || op->verb == PH_FILE_LINK;
    struct path other, rooms[2];
    int error = check_permission(op, path);
    struct stat status;
    /* The kernel looks at the first path first. */
    if (!error && two && lstat(locate(path), &status) != 0 && (!moves || errno == ENOTDIR))
        error = -errno;
    if (!error && two && !(error = resolve(&other, op->other, false)))
        error = strcmp(other.real, path->real) ? copy_up(&other, CONTENTS) : 0;
    if (!error)
        error = copy_up(path, moves ? TREE : CONTENTS);
    if (!error && (moves || op->verb == PH_FILE_RMDIR))
        error = copy_an_entry(moves ? &other : path);
    if (error)
        return error;

    int64_t result = do_at(op, as_given(path, path->text, &rooms[0]),
                           two ? as_given(&other, other.text, &rooms[1]) : op->other);
    if (result >= 0)
        stamp_change(path);
    if (result >= 0 && two)
        stamp_change(&other);
    if (result >= 0 && (removes || moves))
        hide(path);
    if (result >= 0 && moves)
        hide(&other);
    return result;
}

static void name_layer(char name[PATH_MAX], const char *folder, pid_t run)
{
    snprintf(name, PATH_MAX, "%s/files-%d", folder, (int)run);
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

static void make_layer(void)
{
    struct stat status;
    name_layer(layer, ph_seal->folder, getpid());
    if (mkdir(layer, S_IRWXU) != 0 || stat(layer, &status) != 0)
        ph_refuse("cannot make %s: %s", layer, strerror(errno));
    layer_made = status.st_mtim.tv_sec;
    layer_device = status.st_dev;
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
    if (!writes && (!layer[0] || !op->path))
        return ph_file_real(NULL, op);
    int device = op->verb == PH_FILE_OPEN ? open_device(op->path) : -1;
    if (device >= 0)
        return device;
    if (!layer[0])
        make_layer();

    char name[PATH_MAX];
    if (!op->path && !name_descriptor(op->fd, name)[0])
        return -EBADF;
    if (!op->path && is_in_layer(name))
        return ph_file_real(NULL, op);

    struct path path;
    int error = resolve(&path, op->path ? op->path : name, follows_link(op));
    return error ? error : writes ? change(op, &path) : look(op, &path);
}

int64_t ph_scratch_file(const struct ph_world *world, struct ph_file_op *op)
{
    (void)world;
    int64_t result = redirect(op);
    char name[PATH_MAX];
    if (result >= 0 && op->verb == PH_FILE_OPEN)
        highest_fd = MAX(highest_fd, (int)result);
    if (result < 0 || !layer[0])
        return result;
    if (op->verb == PH_FILE_STAT && op->stat.st_dev == layer_device)
        hide_real_times(op);
    else if (!op->path && (op->verb == PH_FILE_WRITE || op->verb == PH_FILE_TRUNCATE) &&
             is_in_layer(name_descriptor(op->fd, name)))
        stamp(op->fd, NULL);
    return result;
}

char *ph_scratch_name(const struct ph_file_op *op, bool other)
{
    struct path path;
    char name[PATH_MAX];
    const char *given = other ? op->other : op->path;
    if (!given)
        strip_layer(name_descriptor(op->fd, name));
    else if (resolve(&path, given, follows_link(op)) < 0 && path.real[0])
        /* A folder on the way is missing, and whatever makes it counts. */
        snprintf(name, sizeof(name), "%.*s/%s", PATH_MAX / 2, path.real, basename(given));
    else
        snprintf(name, sizeof(name), "%s", path.real);
    char *copy = strdup(name);
    if (!copy)
        ph_refuse("out of memory");
    return copy;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)walk;
    if (type == FTW_DNR && chmod(path, S_IRWXU) == 0)
        ph_remove_tree(path);
    remove(path);
    return 0;
}

void ph_remove_tree(const char *path)
{
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

void ph_scratch_remove(const char *folder, pid_t run)
{
    char name[PATH_MAX];
    name_layer(name, folder, run);
    ph_remove_tree(name);
}
