#include "js/webapi/messaging/activity.h"

#include "js/webapi/messaging/port.h"
#include "phases/phases.h"

static _Thread_local struct ph_activity here;

struct ph_activity *ph_activity_here(void)
{
    return &here;
}

static void set_idle(struct ph_activity *activity, bool idle)
{
    if (activity->idle == idle)
        return;
    activity->idle = idle;
    if (!idle)
        activity->page->busy++;
    else
        ph_activity_leave(activity->page);
}

void ph_activity_leave(struct ph_activity *page)
{
    if (--page->busy == 0 && page != &here)
        ph_wake_send(&page->keeper);
}

void ph_activity_wake(struct ph_activity *other)
{
    set_idle(other, false);
    if (here.page)
        ph_ref(here.js->loop, &here.keeper.task);
}

static void before_poll(struct ph_loop *loop, void *data)
{
    (void)data;
    bool idle = loop->alive == ph_has_ref(&here.keeper.task) && ph_poll_deadline(loop) != 0;
    pthread_mutex_lock(&ph_ports_lock);
    set_idle(&here, idle && !loop->poller.woken);
    bool over = here.page == &here && !here.busy;
    pthread_mutex_unlock(&ph_ports_lock);
    (over ? ph_unref : ph_ref)(loop, &here.keeper.task);
}

static void look_again(struct ph_loop *loop, void *data)
{
    (void)loop, (void)data;
}

static void release(struct ph_js *js, struct ph_js_resource *resource)
{
    (void)resource;
    /* It stays busy until it has left, so nobody wakes the keeper of a page that has ended. */
    pthread_mutex_lock(&ph_ports_lock);
    set_idle(&here, false);
    here.page = NULL;
    pthread_mutex_unlock(&ph_ports_lock);
    ph_wake_stop(js->loop, &here.keeper);
    ph_cancel(js->loop, &here.hook);
}

void ph_activity_join(struct ph_js *js, struct ph_activity *page)
{
    here.js = js;
    here.page = page;
    here.busy = 1;
    ph_js_hold(js, &here.resource, release);
    ph_wake_start(js->loop, &here.keeper, look_again, NULL);
    ph_task_init(&here.hook, before_poll, NULL);
    ph_unref(js->loop, &here.hook);
    ph_prepare_start(js->loop, &here.hook);
}

struct ph_activity *ph_activity_expect(struct ph_js *parent)
{
    if (!here.page)
        ph_activity_join(parent, &here);
    ph_ref(parent->loop, &here.keeper.task);
    pthread_mutex_lock(&ph_ports_lock);
    here.page->busy++;
    pthread_mutex_unlock(&ph_ports_lock);
    return here.page;
}
