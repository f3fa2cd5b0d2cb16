/* The C workloads. phased.c and libuv.c each do all of them, and main.c runs one. */
#ifndef PH_BENCH_CORE_WORKLOADS_H
#define PH_BENCH_CORE_WORKLOADS_H

#include <stdbool.h>
#include <stddef.h>

enum { MESSAGE_SIZE = 64 };

/* Each does `count` operations among `width` delays, timers, jobs or sockets, and returns a tally.
 */
typedef long workload(long count, long width);
workload fire_timers, restart_timers, iterate, wake_up, run_work, echo;

/* The same numbers in both programs. */
static inline unsigned long draw(unsigned long below)
{
    static unsigned long long state = 1;
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return ((state >> 32) * below) >> 32;
}

/* Zeroed memory, for the life of the process. */
void *allocate(size_t count, size_t size);

/* Ends the process if `result` is negative. */
void check(long result);

/* Leaves what came before out of the time. */
void start_clock(void);

/* Two ends of a new loopback connection: non-blocking, with no Nagle delay. */
void connect_pair(int ends[2]);

#endif
