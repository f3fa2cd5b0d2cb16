/*
 * `measure PROGRAM ARG...` runs a program and writes "WALL_NS CPU_NS PEAK_KB" to descriptor 3.
 * A child inherits its parent's peak memory, so only a parent this small can tell the truth.
 */
#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { REPORT_FD = 3, NOT_RUN = 127, SIGNALLED = 128 };

static long long now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static long long nanoseconds(struct timeval time)
{
    return time.tv_sec * 1000000000LL + time.tv_usec * 1000LL;
}

int main(int argc, char **argv)
{
    if (argc < 2 || fcntl(REPORT_FD, F_SETFD, FD_CLOEXEC) < 0)
        errx(2, "usage: measure PROGRAM ARG... 3>REPORT");
    long long start = now();
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        execvp(argv[1], argv + 1);
        err(NOT_RUN, "%s", argv[1]);
    }
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0)
        err(NOT_RUN, "%s", argv[1]);
    dprintf(REPORT_FD, "%lld %lld %ld\n", now() - start,
            nanoseconds(usage.ru_utime) + nanoseconds(usage.ru_stime), usage.ru_maxrss);
    return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status);
}
