#include "process/memory.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

/* The kernel lists no group's members, so every process is asked for its group. */
void ph_resident_size_by_group(uint64_t *(*total_of)(pid_t group, void *data), void *data)
{
    DIR *all = opendir("/proc");
    for (const struct dirent *entry; all && (entry = readdir(all));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10), group = pid > 0 ? getpgid(pid) : -1;
        uint64_t *total = group > 0 ? total_of(group, data) : NULL;
        if (total)
            *total += ph_resident_size(pid);
    }
    if (all)
        closedir(all);
}
