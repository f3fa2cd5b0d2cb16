/* How much memory processes use, from /proc. */
#ifndef PH_PROCESS_MEMORY_H
#define PH_PROCESS_MEMORY_H

#include <stdint.h>
#include <sys/types.h>

/* A process's resident bytes, or 0 if it has gone. */
uint64_t ph_resident_size(pid_t pid);

/* Adds each process's resident bytes to the total that its group has, unless that is NULL. */
void ph_resident_size_by_group(uint64_t *(*total_of)(pid_t group, void *data), void *data);

#endif
