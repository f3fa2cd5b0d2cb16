#include "inspect/simulation/overlay.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "inspect/simulation/run.h"

enum { MAX_LINKS = 40, OPEN_FOLDERS = 16 };

static char overlay[PATH_MAX]; /* empty until the first write */
static void *removed;          /* a tsearch() tree of real paths, hidden with all below them */
static int highest_fd;         /* of those that have been opened */

bool ph_overlay_holds(const char *name)
{
    return overlay[0] && strncmp(name, overlay, strlen(overlay)) == 0;
}

void ph_overlay_strip(char *name)
{
    if (ph_overlay_holds(name))
        memmove(name, name + strlen(overlay), strlen(name + strlen(overlay)) + 1);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(a, b);
}

static void start_path(struct ph_overlay_path *path, const char *real)
{
    path->real = stpcpy(path->text, overlay);
    snprintf(path->real, PATH_MAX, "%s", real);
}

static bool is_hidden(struct ph_overlay_path *path)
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

const char *ph_overlay_locate(struct ph_overlay_path *path)
{
    struct stat status;
    return lstat(path->text, &status) == 0 || errno == ENOTDIR || is_hidden(path) ? path->text
           : path->real[0]                                                        ? path->real
                                                                                  : "/";
}

int ph_overlay_resolve(struct ph_overlay_path *path, const char *name, bool follows)
{
    char rest[2 * PATH_MAX], target[PATH_MAX];
    start_path(path, "");
    if (!name[0])
        return -ENOENT;
    if (strlen(name) >= PATH_MAX || (name[0] != '/' && !getcwd(path->real, PATH_MAX)))
        return -ENAMETOOLONG;
    ph_overlay_strip(path->real);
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
        ssize_t size =
            last && !follows ? -1 : readlink(ph_overlay_locate(path), target, sizeof(target) - 1);
        if (size < 0 && !last && errno != EINVAL)
            return -errno;
        part = next;
        if (size < 0)
            continue;
        if (++links > MAX_LINKS || (size_t)size + strlen(next) >= sizeof(rest))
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

static bool child_of(const struct ph_overlay_path *folder, const char *entry,
                     struct ph_overlay_path *child)
{
    start_path(child, folder->real);
    size_t used = strlen(child->real);
    return (size_t)snprintf(child->real + used, PATH_MAX - used, "/%s", entry + 1) <
           PATH_MAX - used;
}

int64_t ph_overlay_list(struct ph_overlay_path *path, char **entries)
{
    const char *where = ph_overlay_locate(path);
    int64_t size = list_at(where, entries);
    if (size < 0 || where != path->text || is_hidden(path))
        return size;
    char *real = NULL;
    int64_t real_size = list_at(path->real[0] ? path->real : "/", &real);
    char *all = real_size > 0 ? realloc(*entries, (size_t)(size + real_size)) : NULL;
    struct ph_overlay_path child;
    for (const char *entry = real; all && entry < real + real_size; entry = next_entry(entry)) {
        size_t length = (size_t)(next_entry(entry) - entry);
        if (child_of(path, entry, &child) && ph_overlay_locate(&child) != child.text) {
            memcpy(all + size, entry, length);
            size += (int64_t)length;
        }
    }
    *entries = all ? all : *entries;
    free(real);
    return size;
}

/* ---- Copying up ---- */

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

static int copy_file(struct ph_overlay_path *path, const struct stat *status)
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

static int copy_parent(struct ph_overlay_path *path)
{
    char *slash = strrchr(path->real, '/');
    if (!slash || slash == path->real)
        return 0;
    *slash = '\0';
    int error = ph_overlay_copy_up(path, false);
    *slash = '/';
    return error;
}

static int copy_children(struct ph_overlay_path *path)
{
    char *entries = NULL;
    struct ph_overlay_path *child = malloc(sizeof(*child));
    int64_t size = ph_overlay_list(path, &entries);
    int error = child ? 0 : -ENOMEM;
    for (const char *entry = entries; !error && size > 0 && entry < entries + size;
         entry = next_entry(entry))
        error = child_of(path, entry, child) ? ph_overlay_copy_up(child, true) : -ENAMETOOLONG;
    free(child);
    free(entries);
    return error;
}

int ph_overlay_copy_up(struct ph_overlay_path *path, bool tree)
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
    bool folder = tree && lstat(path->text, &status) == 0 && S_ISDIR(status.st_mode);
    return error ? error : folder ? copy_children(path) : 0;
}

int ph_overlay_copy_an_entry(struct ph_overlay_path *path)
{
    struct stat status;
    struct ph_overlay_path child;
    char *entries = NULL;
    bool any = lstat(path->text, &status) == 0 && S_ISDIR(status.st_mode) &&
               ph_overlay_list(path, &entries) > 0;
    int error = any && child_of(path, entries, &child) ? ph_overlay_copy_up(&child, false) : 0;
    free(entries);
    return error;
}

void ph_overlay_hide(const struct ph_overlay_path *path)
{
    char *copy = tfind(path->real, &removed, compare_paths) ? NULL : strdup(path->real);
    if (copy)
        tsearch(copy, &removed, compare_paths);
}

void ph_overlay_note_open(int fd)
{
    highest_fd = MAX(highest_fd, fd);
}

/* ---- Making and removing it ---- */

bool ph_overlay_exists(void)
{
    return overlay[0];
}

static void name_overlay(char name[PATH_MAX], const char *folder, pid_t run)
{
    snprintf(name, PATH_MAX, "%s/files-%d", folder, (int)run);
}

void ph_overlay_make(struct stat *status)
{
    name_overlay(overlay, ph_simulation->folder, getpid());
    if (mkdir(overlay, S_IRWXU) != 0 || stat(overlay, status) != 0)
        ph_refuse("cannot make %s: %s", overlay, strerror(errno));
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

void ph_overlay_remove(const char *folder, pid_t run)
{
    char name[PATH_MAX];
    name_overlay(name, folder, run);
    ph_remove_tree(name);
}
