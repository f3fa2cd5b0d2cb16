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

#include "daemon/jobs/lock.h"
#include "daemon/time/clocks.h"
#include "daemon/util/memory.h"

/* Else `sudo phased run` would leave files that the folder's own daemon cannot open. */
static void give_to_owner(int fd, int folder)
{
    struct stat status;
    if (geteuid() == 0 && fstat(folder, &status) == 0)
        (void)!fchownat(fd, "", status.st_uid, status.st_gid, AT_EMPTY_PATH);
}

static int enter_folder(int parent, const char *name)
{
    int error = mkdirat(parent, name, 0700) == 0 ? 0 : errno;
    int fd = openat(parent, name, O_PATH | O_DIRECTORY | O_CLOEXEC | (error ? 0 : O_NOFOLLOW));
    if (fd >= 0 && !error)
        give_to_owner(fd, parent);
    else if (fd < 0 && error && error != EEXIST)
        errno = error;
    return fd;
}

static int open_folder(const char *path)
{
    char *names = ph_format("%s", path), *rest = names;
    int fd = open("/", O_PATH | O_CLOEXEC);
    for (const char *name; fd >= 0 && (name = strtok_r(rest, "/", &rest));) {
        int parent = fd;
        fd = enter_folder(parent, name);
        close(parent);
    }
    free(names);
    if (fd < 0)
        return -1;
    close(fd);
    return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

bool ph_store_create(const struct ph_store *store, const char *name)
{
    int fd = openat(store->folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0)
        return errno == EEXIST;
    give_to_owner(fd, store->folder);
    close(fd);
    return true;
}

bool ph_store_open(struct ph_store *store, const char *path, struct ph_problem *problem)
{
    *store = (struct ph_store){open_folder(path), -1, NULL};
    if (store->folder >= 0 && ph_store_create(store, "lock") &&
        (store->lock = openat(store->folder, "lock", O_RDWR | O_NOFOLLOW | O_CLOEXEC)) >= 0 &&
        (store->path = realpath(path, NULL)))
        return true;
    ph_problem(problem, "cannot use the state folder %s: %s; choose another with `state`", path,
               strerror(errno));
    ph_store_close(store);
    return false;
}

bool ph_store_claim(const struct ph_store *store, struct ph_problem *problem)
{
    struct flock lock = {.l_type = F_WRLCK, .l_start = PH_LOCK_DAEMON, .l_len = 1};
    if (fcntl(store->lock, F_SETLK, &lock) == 0)
        return true;
    if ((errno == EAGAIN || errno == EACCES) && fcntl(store->lock, F_GETLK, &lock) == 0)
        return ph_problem(problem, "phased is already running (pid %d) with the state folder %s",
                          lock.l_pid, store->path);
    return ph_problem(problem, "cannot lock the state folder %s: %s", store->path, strerror(errno));
}

void ph_store_close(struct ph_store *store)
{
    if (store->lock >= 0)
        close(store->lock);
    if (store->folder >= 0)
        close(store->folder);
    free(store->path);
    *store = (struct ph_store){-1, -1, NULL};
}

void ph_store_set_aside(const struct ph_store *store, const char *name, const char *const *suffixes,
                        const char *what_starts, struct ph_problem *notice)
{
    char *aside = ph_format("%s.damaged-%" PRId64, name, ph_wall_ms());
    for (; suffixes && *suffixes; suffixes++) {
        char *from = ph_format("%s%s", name, *suffixes), *to = ph_format("%s%s", aside, *suffixes);
        renameat(store->folder, from, store->folder, to);
        free(from);
        free(to);
    }
    renameat(store->folder, name, store->folder, aside);
    ph_problem(notice, "%s/%s is damaged: it is kept as %s, and %s afresh", store->path, name,
               aside, what_starts);
    free(aside);
}

struct sockaddr_un ph_store_address(int folder)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof(address.sun_path), "/proc/self/fd/%d/%s", folder,
             PH_SOCKET_NAME);
    return address;
}
