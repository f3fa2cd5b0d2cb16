/* PROGRAM WORKLOAD COUNT WIDTH: prints the workload's tally, and its time on stderr. */
#include <arpa/inet.h>
#include <err.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <time.h>

#include "bench/core/workloads.h"

/* One thread is timed by the CPU that it uses, which leaves out its sleep until timers are due. */
static const struct {
    const char *name;
    workload *run;
    clockid_t clock;
} workloads[] = {
    {"fire", fire_timers, CLOCK_PROCESS_CPUTIME_ID},
    {"restart", restart_timers, CLOCK_PROCESS_CPUTIME_ID},
    {"iterate", iterate, CLOCK_PROCESS_CPUTIME_ID},
    {"echo", echo, CLOCK_PROCESS_CPUTIME_ID},
    {"wake", wake_up, CLOCK_MONOTONIC},
    {"work", run_work, CLOCK_MONOTONIC},
};

static clockid_t clock_id;
static double started;

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(clock_id, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

void start_clock(void)
{
    started = milliseconds();
}

void *allocate(size_t count, size_t size)
{
    void *block = calloc(count, size);
    if (!block)
        err(1, "calloc");
    return block;
}

void check(long result)
{
    if (result < 0)
        err(1, "a call returned %ld", result);
}

void connect_pair(int ends[2])
{
    static int listener = -1;
    static struct sockaddr_in address = {.sin_family = AF_INET};
    struct sockaddr *any = (struct sockaddr *)&address;
    if (listener < 0) {
        struct rlimit files;
        check(getrlimit(RLIMIT_NOFILE, &files));
        check(setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max}));
        address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
        check(listener = socket(AF_INET, SOCK_STREAM, 0));
        check(bind(listener, any, sizeof(address)));
        check(getsockname(listener, any, &(socklen_t){sizeof(address)}));
        check(listen(listener, 1));
    }
    check(ends[0] = socket(AF_INET, SOCK_STREAM, 0));
    check(connect(ends[0], any, sizeof(address)));
    check(ends[1] = accept(listener, NULL, NULL));
    for (int i = 0, on = 1; i < 2; i++) {
        check(ioctl(ends[i], FIONBIO, &on));
        check(setsockopt(ends[i], IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on)));
    }
}

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 4 && i < sizeof(workloads) / sizeof(*workloads); i++) {
        if (strcmp(argv[1], workloads[i].name) != 0)
            continue;
        clock_id = workloads[i].clock;
        start_clock();
        long tally = workloads[i].run(strtol(argv[2], NULL, 10), strtol(argv[3], NULL, 10));
        fprintf(stderr, "elapsed_ms=%f\n", milliseconds() - started);
        printf("%ld\n", tally);
        return 0;
    }
    errx(2, "usage: %s WORKLOAD COUNT WIDTH", argv[0]);
}
