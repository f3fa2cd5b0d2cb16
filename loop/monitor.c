#include "loop/monitor.h"

#include <errno.h>
#include <unistd.h>

static int start_really(struct ph_monitor *monitor)
{
    return ph_watch_start(monitor->loop, &monitor->watch, PH_READABLE);
}

static size_t read_really(struct ph_monitor *monitor, void *events, size_t room)
{
    ssize_t size = read(monitor->fd, events, room);
    return size < 0 ? 0 : (size_t)size;
}

static void stop_really(struct ph_monitor *monitor)
{
    ph_watch_stop(monitor->loop, &monitor->watch);
}

static const struct ph_monitors *table_of(const struct ph_monitor *monitor)
{
    static const struct ph_monitors real = {start_really, read_really, stop_really};
    const struct ph_monitors *table = monitor->loop->world->monitors;
    return table ? table : &real;
}

int ph_monitor_open(struct ph_loop *loop, struct ph_monitor *monitor, ph_callback callback,
                    void *data)
{
    monitor->loop = loop;
    if ((monitor->fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) < 0)
        return -errno;
    ph_watch_init(&monitor->watch, monitor->fd, callback, data);
    monitor->watch.task.flags |= PH_TASK_FILES;
    int error = table_of(monitor)->start(monitor);
    if (error)
        close(monitor->fd);
    return error;
}

size_t ph_monitor_read(struct ph_monitor *monitor, void *events, size_t room)
{
    return table_of(monitor)->read(monitor, events, room);
}

void ph_monitor_remove(struct ph_monitor *monitor, int number)
{
    inotify_rm_watch(monitor->fd, number);
}

void ph_monitor_close(struct ph_monitor *monitor)
{
    table_of(monitor)->stop(monitor);
    close(monitor->fd);
}
