/* The processes below this one, from /proc. */
#ifndef PH_PROCESS_DESCENDANTS_H
#define PH_PROCESS_DESCENDANTS_H

#include <stdint.h>
#include <sys/types.h>

#include "base/buffer.h"

enum { PH_PROCESS_NAME_SIZE = 16 };

struct ph_descendant {
    pid_t pid, parent, group, session;
    uint64_t started; /* tells it from a later process with the same pid */
    uint64_t resident;
    char name[PH_PROCESS_NAME_SIZE];
    bool busy; /* it is running, or waits for a processor or a disk */
    bool ended;
    bool has_children;
    size_t parent_index; /* SIZE_MAX for a child of this process */
};

/* Starts zeroed. */
struct ph_descendants {
    struct ph_descendant *items;
    size_t count;
    struct ph_buffer memory;
};

/*
 * Lists them afresh, each parent before its children. One that starts or loses its parent
 * meanwhile may be left out, but no other process is ever let in.
 */
void ph_descendants_list(struct ph_descendants *list);

/* The resident bytes of all that are below another process. */
uint64_t ph_descendants_resident(pid_t pid);

/* Returns false if it has gone, or may not be signalled. */
bool ph_descendant_kill(const struct ph_descendant *process, int signal);

#endif
