#include "process/proc_file.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int ph_proc_open(pid_t pid)
{
    char path[32];
    snprintf(path, sizeof(path), "/proc/%d", pid);
    return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

bool ph_proc_read(int folder, const char *name, struct ph_buffer *text)
{
    int fd = openat(folder, name, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    char chunk[4096];
    size_t former = text->size;
    for (ssize_t size; (size = read(fd, chunk, sizeof(chunk))) > 0;)
        ph_buffer_add(text, chunk, (size_t)size);
    close(fd);
    return text->size > former;
}
