/*
 * Preloaded into a phased under test. While the folder $DISK_FAULTS has a file `full`, SQLite's
 * writes fail, and while it has one called `stuck`, syncs wait. The process is killed at its call
 * number $KILL_AT that changes a disk.
 */
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool has_fault(const char *name)
{
    char path[PATH_MAX];
    const char *folder = getenv("DISK_FAULTS");
    return folder && snprintf(path, sizeof(path), "%s/%s", folder, name) && access(path, F_OK) == 0;
}

static void count_call(void)
{
    static _Atomic long calls;
    const char *last = getenv("KILL_AT");
    if (last && ++calls == strtol(last, NULL, 10))
        raise(SIGKILL);
}

ssize_t pwrite64(int fd, const void *bytes, size_t size, off64_t offset)
{
    count_call();
    if (!has_fault("full"))
        return syscall(SYS_pwrite64, fd, bytes, size, offset);
    errno = ENOSPC;
    return -1;
}

int fsync(int fd)
{
    (void)fd;
    count_call();
    while (has_fault("stuck"))
        usleep(10000);
    return 0;
}

int fdatasync(int fd)
{
    return fsync(fd);
}

int unlinkat(int folder, const char *name, int flags)
{
    count_call();
    return (int)syscall(SYS_unlinkat, folder, name, flags);
}
