/* What a task's private fields hold. */
#ifndef PH_LOOP_TASK_H
#define PH_LOOP_TASK_H

#include "loop/list.h"
#include "loop/seams.h"

enum {
    PH_TASK_ACTIVE = 1 << 0, /* counted as alive, unless unreferenced */
    PH_TASK_UNREF = 1 << 1,
    PH_TASK_REPEATS = 1 << 2, /* stays active when it runs: a handle or an interval */
    PH_TIMER_STORED = 1 << 3, /* in a timer list */
    PH_TIMER_ALONE = 1 << 4,  /* node10: shares no list */
    PH_TASK_FILES = 1 << 5,   /* a watch that tells of changed files */
    PH_TASK_CHILD = 1 << 6,   /* a watch that tells of a child process's end */
};

static inline struct ph_task *ph_task_of(struct ph_link *link)
{
    return PH_CONTAINER(link, struct ph_task, link);
}

static inline struct ph_task *ph_task_shift(struct ph_link *queue)
{
    struct ph_link *link = ph_list_shift(queue);
    return link ? ph_task_of(link) : NULL;
}

#endif
