#include "inspect/simulation/monitors.h"

#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/buffer.h"
#include "inspect/simulation/files.h"
#include "inspect/simulation/io_events.h"
#include "inspect/simulation/overlay.h"
#include "inspect/simulation/threads.h"

struct inbox {
    struct ph_link link;
    struct ph_monitor *monitor;
    struct ph_sim_thread *thread;
    struct ph_buffer events;
    size_t taken, last;      /* where the first unread event and the last event begin */
    void *paths;             /* a tsearch() tree of all that it has watched */
    struct ph_io_event news; /* wakes its thread for another thread's change */
};

static struct ph_link inboxes = {&inboxes, &inboxes};

static struct inbox *inbox_at(struct ph_link *link)
{
    return link == &inboxes ? NULL : PH_CONTAINER(link, struct inbox, link);
}

#define EACH_INBOX(inbox)                                                                          \
    for (struct inbox * (inbox) = inbox_at(inboxes.next); (inbox);                                 \
         (inbox) = inbox_at((inbox)->link.next))

static struct inbox *inbox_of(int fd)
{
    struct inbox *inbox = inbox_at(inboxes.next);
    while (inbox && inbox->monitor->fd != fd)
        inbox = inbox_at(inbox->link.next);
    return inbox;
}

static size_t size_of(const char *event)
{
    struct inotify_event head;
    memcpy(&head, event, sizeof(head));
    return sizeof(head) + head.len;
}

/* ---- From the kernel ---- */

/* As in the kernel, an event merges with its like at the end of the queue. */
static void keep(struct inbox *inbox, const char *event)
{
    struct ph_buffer *events = &inbox->events;
    size_t size = size_of(event);
    if (events->size - inbox->last == size && memcmp(events->bytes + inbox->last, event, size) == 0)
        return;
    inbox->last = events->size;
    ph_buffer_add(events, event, size);
    if (events->failed)
        ph_refuse("out of memory");
    if (inbox->thread != ph_current_thread && !ph_linked(&inbox->news.link)) {
        ph_io_event_add(&inbox->news, 0);
        inbox->news.thread = inbox->thread;
    }
}

static void collect(bool keeps)
{
    char events[4096];
    EACH_INBOX(inbox)
    for (ssize_t size; (size = read(inbox->monitor->fd, events, sizeof(events))) > 0;)
        for (const char *event = events; keeps && event < events + size; event += size_of(event))
            keep(inbox, event);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(a, b);
}

static void note_path(struct inbox *inbox, const char *private_path)
{
    char *path = strdup(private_path);
    if (path)
        ph_overlay_strip(path);
    char **found = path ? tsearch(path, &inbox->paths, compare_paths) : NULL;
    if (!found)
        ph_refuse("out of memory");
    if (*found != path)
        free(path);
}

static int64_t call_and_collect(const struct ph_world *world, struct ph_file_op *op)
{
    collect(false);
    int64_t result = ph_file_real(world, op);
    collect(true);
    if (op->verb == PH_FILE_WATCH && result >= 0 && inbox_of(op->flags))
        note_path(inbox_of(op->flags), op->path);
    return result;
}

/* ---- To the loop ---- */

bool ph_monitors_exist(void)
{
    return !ph_list_empty(&inboxes);
}

static void look_at(const void *node, VISIT visit, int depth)
{
    (void)depth;
    if (visit == postorder || visit == leaf)
        ph_file_order_observe(&(struct ph_file_op){PH_FILE_WATCH, .path = *(char *const *)node});
}

void ph_monitors_look(struct ph_loop *loop)
{
    EACH_INBOX(inbox)
    if (inbox->monitor->loop == loop && ph_io_is_pending())
        twalk(inbox->paths, look_at);
    ph_monitors_post(loop);
}

void ph_monitors_post(struct ph_loop *loop)
{
    EACH_INBOX(inbox)
    {
        struct ph_link *link = &inbox->monitor->watch.task.link;
        if (inbox->monitor->loop == loop && inbox->events.size && !ph_linked(link)) {
            ph_io_event_remove(&inbox->news);
            ph_link_after(&loop->ready, link);
        }
    }
}

/* ---- The world's table ---- */

static void news_arrives(struct ph_io_event *event)
{
    ph_monitors_post(event->thread->loop);
}

static int start(struct ph_monitor *monitor)
{
    struct inbox *inbox = malloc(sizeof(*inbox));
    if (!inbox)
        return -ENOMEM;
    *inbox = (struct inbox){.monitor = monitor,
                            .thread = ph_current_thread,
                            .news = {news_arrives, &monitor->watch.task, .prompt = true}};
    ph_list_append(&inboxes, &inbox->link);
    ph_own_file_call = call_and_collect;
    ph_task_activate(monitor->loop, &monitor->watch.task, PH_KIND_IO, PH_TASK_REPEATS);
    return 0;
}

static size_t take(struct ph_monitor *monitor, void *events, size_t room)
{
    struct inbox *inbox = inbox_of(monitor->fd);
    size_t size = 0;
    while (inbox->taken < inbox->events.size) {
        const char *event = inbox->events.bytes + inbox->taken;
        if (size + size_of(event) > room)
            return size;
        memcpy((char *)events + size, event, size_of(event));
        size += size_of(event);
        inbox->taken += size_of(event);
    }
    inbox->events.size = inbox->taken = inbox->last = 0;
    return size;
}

static void stop(struct ph_monitor *monitor)
{
    struct inbox *inbox = inbox_of(monitor->fd);
    ph_cancel(monitor->loop, &monitor->watch.task);
    ph_io_event_remove(&inbox->news);
    ph_unlink(&inbox->link);
    tdestroy(inbox->paths, free);
    ph_buffer_free(&inbox->events);
    free(inbox);
}

const struct ph_monitors ph_simulated_monitors = {start, take, stop};
