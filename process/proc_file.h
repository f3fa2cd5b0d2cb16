/* Reading a process's files in /proc. */
#ifndef PH_PROCESS_PROC_FILE_H
#define PH_PROCESS_PROC_FILE_H

#include <sys/types.h>

#include "base/buffer.h"

/* A descriptor of its folder, or -1. */
int ph_proc_open(pid_t pid);

/* Adds the file to `text`. Returns whether it had anything. */
bool ph_proc_read(int folder, const char *name, struct ph_buffer *text);

#endif
