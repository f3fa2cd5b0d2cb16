/*
 * The `memory` limit. A script can catch its engine's out-of-memory error, and
 * an rlimit binds one process, so each group's resident size is sampled.
 */
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "daemon/process.h"

/* The next look comes before the closest group could pass its limit at two bytes a nanosecond. */
#define SHORTEST_WAIT (20 * PH_MS)
#define LONGEST_WAIT (500 * PH_MS)
enum { FASTEST_GROWTH = 2 };

uint64_t ph_resident_size(pid_t pid)
{
    char path[32], text[128] = "";
    snprintf(path, sizeof(path), "/proc/%d/statm", pid);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return 0;
    const char *second = read(fd, text, sizeof(text) - 1) > 0 ? strchr(text, ' ') : NULL;
    close(fd);
    return second ? strtoull(second, NULL, 10) * (uint64_t)getpagesize() : 0;
}

static bool is_limited(const struct ph_process *process)
{
    return process->pid && process->memory_limit && !process->too_large;
}

/* The kernel lists no group's members, so every process is asked for its group. */
static void add_up(struct ph_children *children)
{
    DIR *all = opendir("/proc");
    for (const struct dirent *entry; all && (entry = readdir(all));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10), group = pid > 0 ? getpgid(pid) : -1;
        struct ph_process *process = group > 0 ? ph_children_find(children, group) : NULL;
        if (process && is_limited(process))
            process->resident += ph_resident_size(pid);
    }
    if (all)
        closedir(all);
}

void ph_children_sample(struct ph_loop *loop, void *data)
{
    struct ph_children *children = data;
    uint64_t wait = UINT64_MAX;
    add_up(children);
    for (struct ph_link *link = children->processes.next; link != &children->processes;
         link = link->next) {
        struct ph_process *process = PH_CONTAINER(link, struct ph_process, link);
        if (!is_limited(process))
            continue;
        if ((process->too_large = process->resident > process->memory_limit))
            kill(-process->pid, SIGKILL);
        else
            wait = MIN(wait, (process->memory_limit - process->resident) / FASTEST_GROWTH);
        process->resident = 0;
    }
    if (wait == UINT64_MAX)
        return;
    wait = MIN(MAX(wait, SHORTEST_WAIT), LONGEST_WAIT);
    children->next_sample = ph_loop_now(loop) + wait;
    ph_timer_start(loop, &children->sampler, wait);
}
