/* How much memory a process uses, from /proc. Each gives 0 for one that has gone. */
#ifndef PH_PROCESS_MEMORY_H
#define PH_PROCESS_MEMORY_H

#include <stdint.h>
#include <sys/types.h>

uint64_t ph_resident_size(pid_t pid);

/*
 * Its resident bytes, with each shared page divided among those who share it, and without the
 * pages of files, which the kernel can drop. This walks its page tables, so it is slow.
 */
uint64_t ph_proportional_size(pid_t pid);

#endif
