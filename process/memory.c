#include "process/memory.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "process/proc_file.h"

/* Adds up the file's lines such as "VmRSS: 12 kB" that have one of the labels. */
static bool add_up(pid_t pid, const char *file, const char *const *labels, uint64_t *size)
{
    struct ph_buffer text = {0};
    int folder = ph_proc_open(pid);
    bool found = folder >= 0 && ph_proc_read(folder, file, &text);
    for (; found && *labels; labels++) {
        const char *line = strstr(text.bytes, *labels);
        *size += line ? strtoull(line + strlen(*labels), NULL, 10) << 10 : 0;
    }
    if (folder >= 0)
        close(folder);
    ph_buffer_free(&text);
    return found;
}

uint64_t ph_resident_size(pid_t pid)
{
    uint64_t size = 0;
    add_up(pid, "status", (const char *const[]){"\nVmRSS:", NULL}, &size);
    return size;
}

uint64_t ph_proportional_size(pid_t pid)
{
    uint64_t size = 0;
    /* Only a process that we may trace shows its shares. */
    if (!add_up(pid, "smaps_rollup", (const char *const[]){"\nPss_Anon:", "\nPss_Shmem:", NULL},
                &size))
        add_up(pid, "status", (const char *const[]){"\nRssAnon:", "\nRssShmem:", NULL}, &size);
    return size;
}
