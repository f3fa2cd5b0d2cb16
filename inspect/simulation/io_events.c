#include "inspect/simulation/io_events.h"

#include <errno.h>
#include <search.h>
#include <stdlib.h>

#include "inspect/simulation/reduction/steps.h"
#include "inspect/simulation/symbolic_time.h"
#include "inspect/simulation/threads.h"
#include "loop/pool.h"

enum { FIRST_CHAIN = 1 << 16 }; /* below this are those of timers and threads */

struct ph_io_events ph_io_events = {.all = {&ph_io_events.all, &ph_io_events.all}};

static int compare_tasks(const void *a, const void *b)
{
    uintptr_t x = (uintptr_t)((const struct ph_io_event *)a)->task,
              y = (uintptr_t)((const struct ph_io_event *)b)->task;
    return (x > y) - (x < y);
}

static void free_event(struct ph_io_event *event)
{
    if (ph_linked(&event->socket_link)) {
        ph_unlink(&event->socket_link);
        tdelete(event, &ph_current_thread->sockets.by_task, compare_tasks);
    }
    ph_io_event_remove(event);
    free(event);
}

void ph_io_event_add(struct ph_io_event *event, uint64_t delay)
{
    event->thread = ph_current_thread;
    event->earliest = ph_time_now() + delay;
    event->latest = event->earliest + ph_latency();
    event->born = ph_time_peek() + delay;
    event->serial = ++ph_io_events.last_serial;
    /* The first thing that an event's callback starts carries on its chain. */
    event->chain =
        ph_io_events.spare_chain ? ph_io_events.spare_chain : FIRST_CHAIN + event->serial;
    ph_io_events.spare_chain = 0;
    event->passed = 0;
    event->position = 0;
    event->held = false;
    event->told_in = 0;
    ph_list_append(&ph_io_events.all, &event->link);
    ph_steps_event_added(event);
}

bool ph_io_is_pending(void)
{
    return !ph_list_empty(&ph_io_events.all);
}

void ph_io_event_remove(struct ph_io_event *event)
{
    if (!ph_linked(&event->link))
        return;
    ph_unlink(&event->link);
    ph_steps_event_dropped(event);
}

static void finish_work(struct ph_io_event *event)
{
    struct ph_work *work = PH_CONTAINER(event->task, struct ph_work, task);
    ph_effect_finish(&event->effect);
    ph_work_finished(event->thread->loop, work);
    free_event(event);
}

static void serve_socket(struct ph_io_event *event)
{
    struct ph_link *link = (struct ph_link *)&event->task->link;
    ph_unlink(link);
    ph_list_append(&event->thread->loop->ready, link);
    free_event(event);
}

/* A worker's loop ends with whatever it had in flight. */
static void drop_events(struct ph_loop *loop, struct ph_attachment *attachment)
{
    (void)loop;
    for (struct ph_io_event *event = ph_io_event_at(ph_io_events.all.next), *next; event;
         event = next) {
        next = ph_io_event_at(event->link.next);
        if (event->thread == ph_current_thread && (event->socket || event->work)) {
            ph_effect_drop(&event->effect);
            free_event(event);
        }
    }
    free(attachment);
}

static struct ph_io_event *new_event(struct ph_loop *loop, struct ph_io_event model)
{
    struct ph_attachment *attachment = ph_loop_attachment(loop, drop_events);
    if (!attachment && (attachment = malloc(sizeof(*attachment)))) {
        attachment->release = drop_events;
        ph_list_append(&loop->attachments, &attachment->link);
    }
    struct ph_io_event *event = attachment ? malloc(sizeof(*event)) : NULL;
    if (event) {
        *event = model;
        ph_io_event_add(event, 0);
    }
    return event;
}

int ph_simulated_work(const struct ph_world *world, struct ph_loop *loop, struct ph_work *work)
{
    (void)world;
    if (!loop->chooser) {
        work->run(work->task.data);
        ph_work_finished(loop, work);
        return 0;
    }
    struct ph_io_event *event =
        new_event(loop, (struct ph_io_event){finish_work, .task = &work->task, .work = true});
    if (event)
        ph_effect_add(&event->effect, loop, work);
    return event ? 0 : -ENOMEM;
}

/* ---- Sockets: the kernel says which are ready, and each is then an event ---- */

static struct ph_io_event *socket_event_of(const struct ph_task *task)
{
    struct ph_io_event key;
    key.task = task;
    struct ph_io_event **found = tfind(&key, &ph_current_thread->sockets.by_task, compare_tasks);
    return found ? *found : NULL;
}

static bool add_socket_event(struct ph_loop *loop, const struct ph_task *task)
{
    struct ph_io_event *event =
        new_event(loop, (struct ph_io_event){serve_socket, task, .prompt = true, .socket = true});
    if (!event)
        return false;
    if (!tsearch(event, &ph_current_thread->sockets.by_task, compare_tasks)) {
        free_event(event);
        return false;
    }
    if (!ph_current_thread->sockets.events.next)
        ph_list_init(&ph_current_thread->sockets.events);
    ph_list_append(&ph_current_thread->sockets.events, &event->socket_link);
    return true;
}

/* The task of a socket that is no longer held may be gone, so only those that are held are looked
 * at. */
void ph_sockets_forget_unready(void)
{
    if (!ph_current_thread->sockets.by_task)
        return;
    struct ph_link unready;
    ph_list_init(&unready);
    ph_list_move(&unready, &ph_current_thread->sockets.events);
    for (struct ph_link *at = ph_current_thread->sockets.held.next;
         at != &ph_current_thread->sockets.held; at = at->next) {
        struct ph_io_event *event = socket_event_of(ph_task_of(at));
        if (event) {
            ph_unlink(&event->socket_link);
            ph_list_append(&ph_current_thread->sockets.events, &event->socket_link);
        }
    }
    for (struct ph_link *at = unready.next, *next; at != &unready; at = next) {
        next = at->next;
        free_event(PH_CONTAINER(at, struct ph_io_event, socket_link));
    }
}

void ph_sockets_scan(struct ph_loop *loop, uint64_t timeout)
{
    struct ph_link posted;
    ph_list_init(&posted);
    ph_list_move(&posted, &loop->ready);
    if (loop->poller.watching || loop->poller.embedded)
        ph_poller_wait(loop, timeout);
    for (struct ph_task *task; (task = ph_task_shift(&loop->ready));) {
        if (socket_event_of(task) || add_socket_event(loop, task))
            ph_list_append(&ph_current_thread->sockets.held, &task->link);
    }
    ph_list_move(&loop->ready, &posted);
    ph_sockets_forget_unready();
}
