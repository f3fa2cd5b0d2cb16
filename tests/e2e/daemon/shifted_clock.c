/*
 * Preloaded into a daemon under test. The file named by $CLOCK_SHIFTS holds three
 * 64-bit counts of milliseconds, to add to the wall, boot and monotonic clocks.
 * With $CLOCK_STEPS, a timer that waits for the wall clock to be set fires again and again.
 */
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

static const volatile int64_t *shifts;

__attribute__((constructor)) static void map_shifts(void)
{
    const char *path = getenv("CLOCK_SHIFTS");
    int fd = path ? open(path, O_RDONLY) : -1;
    if (fd < 0)
        return;
    shifts = mmap(NULL, 3 * sizeof(int64_t), PROT_READ, MAP_SHARED, fd, 0);
    close(fd);
}

int clock_gettime(clockid_t clock, struct timespec *now)
{
    int result = (int)syscall(SYS_clock_gettime, clock, now);
    int index = clock == CLOCK_REALTIME    ? 0
                : clock == CLOCK_BOOTTIME  ? 1
                : clock == CLOCK_MONOTONIC ? 2
                                           : -1;
    if (shifts && index >= 0) {
        int64_t time = now->tv_sec * 1000000000 + now->tv_nsec + shifts[index] * 1000000;
        *now = (struct timespec){time / 1000000000, time % 1000000000};
    }
    return result;
}

int timerfd_settime(int fd, int flags, const struct itimerspec *value, struct itimerspec *former)
{
    static const struct itimerspec often = {{0, 20000000}, {0, 20000000}};
    if (flags & TFD_TIMER_CANCEL_ON_SET && getenv("CLOCK_STEPS"))
        return (int)syscall(SYS_timerfd_settime, fd, 0, &often, former);
    return (int)syscall(SYS_timerfd_settime, fd, flags, value, former);
}
