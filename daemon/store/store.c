#include "daemon/store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/io.h"
#include "daemon/time/clocks.h"
#include "daemon/util/memory.h"
#include "loop/files.h"

#define STATE_NAME "state.json"
#define DRAFT_NAME "state.json.new"
#define INBOX_NAME "inbox.jsonl"

static int open_folder(const char *path)
{
    char *partial = ph_format("%s/", path);
    int error = 0;
    for (char *slash = partial; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(partial, 0700) != 0 && errno != EEXIST && !error)
            error = errno;
        *slash = '/';
    }
    free(partial);
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0 && error)
        errno = error;
    return fd;
}

bool ph_store_open(struct ph_store *store, const char *path, struct ph_problem *problem)
{
    struct flock lock = {.l_type = F_WRLCK};
    store->folder = open_folder(path);
    store->lock = store->folder < 0 ? -1
                                    : openat(store->folder, "lock",
                                             O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (store->lock >= 0 && fcntl(store->lock, F_SETLK, &lock) == 0)
        return true;
    if (store->lock >= 0 && (errno == EAGAIN || errno == EACCES) &&
        fcntl(store->lock, F_GETLK, &lock) == 0)
        ph_problem(problem, "phased is already running (pid %d) with the state folder %s",
                   lock.l_pid, path);
    else
        ph_problem(problem, "cannot use the state folder %s: %s; choose another with `state`", path,
                   strerror(errno));
    ph_store_close(store);
    return false;
}

void ph_store_close(struct ph_store *store)
{
    if (store->lock >= 0)
        close(store->lock);
    if (store->folder >= 0)
        close(store->folder);
    *store = (struct ph_store){-1, -1};
}

struct sockaddr_un ph_store_address(int folder)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof(address.sun_path), "/proc/self/fd/%d/%s", folder,
             PH_SOCKET_NAME);
    return address;
}

enum ph_stored ph_store_read(const char *path, json_t **content, struct ph_problem *problem)
{
    char *file = ph_format("%s/%s", path, STATE_NAME), *bytes = NULL;
    int64_t size = ph_file_read_all(&ph_world_real, file, &bytes);
    *content = size < 0 ? NULL : json_loadb(bytes, (size_t)size, JSON_ALLOW_NUL, NULL);
    json_int_t version = json_integer_value(json_object_get(*content, "version"));
    bool whole = version == PH_STATE_VERSION && json_is_object(json_object_get(*content, "jobs"));
    enum ph_stored verdict = PH_STORED_UNUSABLE;
    if (whole || size == -ENOENT) {
        verdict = PH_STORED_VALID;
    } else if (size < 0) {
        ph_problem(problem, "cannot read %s: %s", file, strerror((int)-size));
    } else if (version > PH_STATE_VERSION) {
        ph_problem(
            problem,
            "%s has version %lld, and this phased reads version %d: upgrade, or move the file away",
            file, version, PH_STATE_VERSION);
    } else {
        ph_problem(problem, "%s is damaged", file);
        verdict = PH_STORED_DAMAGED;
    }
    if (!whole) {
        json_decref(*content);
        *content = ph_must(json_pack("{s:i,s:{}}", "version", PH_STATE_VERSION, "jobs"));
    }
    free(bytes);
    free(file);
    return verdict;
}

char *ph_store_set_aside(const struct ph_store *store)
{
    char *name = ph_format("%s.damaged-%" PRId64, STATE_NAME, ph_wall_ms());
    renameat(store->folder, STATE_NAME, store->folder, name);
    return name;
}

/* Else a `sudo phased run` would leave a file that the folder's own daemon cannot read. */
static bool give_to_owner(int fd, int folder)
{
    struct stat status;
    return geteuid() == 0 && fstat(folder, &status) == 0 && fchown(fd, status.st_uid, -1) == 0;
}

int ph_store_write(const struct ph_store *store, const char *bytes, size_t size)
{
    unlinkat(store->folder, DRAFT_NAME, 0);
    int fd = openat(store->folder, DRAFT_NAME, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0)
        return -errno;
    give_to_owner(fd, store->folder);
    int error = ph_write_all(fd, bytes, size);
    if (!error &&
        (fdatasync(fd) != 0 || renameat(store->folder, DRAFT_NAME, store->folder, STATE_NAME) != 0))
        error = -errno;
    close(fd);
    if (error)
        unlinkat(store->folder, DRAFT_NAME, 0);
    else
        fsync(store->folder);
    return error;
}

int ph_store_inbox_add(const struct ph_store *store, const char *bytes, size_t size)
{
    int fd = openat(store->folder, INBOX_NAME,
                    O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (fd < 0)
        return -errno;
    bool is_new = lseek(fd, 0, SEEK_END) == 0;
    int error = ph_write_all(fd, bytes, size);
    if (!error && fdatasync(fd) != 0)
        error = -errno;
    close(fd);
    if (is_new)
        fsync(store->folder);
    return error;
}

bool ph_store_inbox_read(const char *path, char **text, struct ph_problem *problem)
{
    char *file = ph_format("%s/%s", path, INBOX_NAME);
    *text = NULL;
    int64_t size = ph_file_read_all(&ph_world_real, file, text);
    bool valid = size >= 0 || size == -ENOENT ||
                 ph_problem(problem, "cannot read %s: %s", file, strerror((int)-size));
    /* A power cut may leave zeros where a line was to be. */
    for (int64_t i = 0; i < size; i++)
        if (!(*text)[i])
            (*text)[i] = '\n';
    free(file);
    return valid;
}

void ph_store_inbox_clear(const struct ph_store *store)
{
    unlinkat(store->folder, INBOX_NAME, 0);
}
