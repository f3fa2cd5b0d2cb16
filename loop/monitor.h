/* News of changes to files, as inotify gives it. One monitor serves any number of paths. */
#ifndef PH_LOOP_MONITOR_H
#define PH_LOOP_MONITOR_H

#include <sys/inotify.h>

#include "loop/loop.h"

struct ph_monitor {
    struct ph_watch watch; /* its task runs in each poll phase that finds events to read */
    struct ph_loop *loop;
    int fd; /* for PH_FILE_WATCH of loop/files.h, which adds a path */
};

/* A world's way to get the events of a monitor's descriptor to its loop. */
struct ph_monitors {
    int (*start)(struct ph_monitor *monitor);
    size_t (*read)(struct ph_monitor *monitor, void *events, size_t room);
    void (*stop)(struct ph_monitor *monitor);
};

/* The loop borrows it until it is closed. Returns 0 or a negative errno. */
int ph_monitor_open(struct ph_loop *loop, struct ph_monitor *monitor, ph_callback callback,
                    void *data);

/* Takes whole `struct inotify_event`s, and returns their size: 0 if none waits. */
size_t ph_monitor_read(struct ph_monitor *monitor, void *events, size_t room);

/* `number` is what PH_FILE_WATCH returned. */
void ph_monitor_remove(struct ph_monitor *monitor, int number);

void ph_monitor_close(struct ph_monitor *monitor);

#endif
