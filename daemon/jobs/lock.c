#include "daemon/jobs/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#include "base/sha256.h"

/* Each job has two bytes, at a place that its name decides. */
enum { RUNNING, IN_LINE, JOB_BYTES };

static off_t place_of(const char *job)
{
    uint64_t digest;
    ph_sha256(job, strlen(job), &digest, sizeof(digest));
    return PH_LOCK_FIRST_JOB + (off_t)(digest >> (64 - 8 * sizeof(off_t) + 3)) * JOB_BYTES;
}

/* Only another's lock is a reason to hold a run back. */
static bool set(int fd, short type, off_t start, off_t size)
{
    struct flock lock = {.l_type = type, .l_start = start, .l_len = size};
    return fcntl(fd, F_SETLK, &lock) == 0 || (errno != EAGAIN && errno != EACCES);
}

static struct flock holder_of(int fd, off_t byte)
{
    struct flock lock = {.l_type = F_WRLCK, .l_start = byte, .l_len = 1};
    if (fcntl(fd, F_GETLK, &lock) != 0)
        lock.l_type = F_UNLCK;
    return lock;
}

bool ph_lock_take(int fd, const char *job)
{
    off_t place = place_of(job);
    return set(fd, F_WRLCK, place, JOB_BYTES) && set(fd, F_UNLCK, place + IN_LINE, 1);
}

void ph_lock_line_up(int fd, const char *job)
{
    set(fd, F_WRLCK, place_of(job) + IN_LINE, 1);
}

void ph_lock_release(int fd, const char *job)
{
    set(fd, F_UNLCK, place_of(job), JOB_BYTES);
}

bool ph_lock_is_taken(int fd, const char *job)
{
    return holder_of(fd, place_of(job) + RUNNING).l_type != F_UNLCK;
}

int ph_lock_old_daemon(int fd)
{
    struct flock lock = holder_of(fd, PH_LOCK_DAEMON);
    return lock.l_type != F_UNLCK && !lock.l_len ? lock.l_pid : 0;
}

uint64_t ph_lock_stamp(int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 ? (uint64_t)status.st_mtime : 0;
}

/* The file's time serves as a counter, which needs no room on the disk. */
void ph_lock_restamp(int fd)
{
    futimens(fd, (struct timespec[]){{.tv_nsec = UTIME_OMIT}, {(time_t)ph_lock_stamp(fd) + 1, 0}});
}
