#include "inspect/trace/stuck.h"

#include <stdlib.h>
#include <time.h>

#include "js/host/scheduled.h"

#define WATCH_TIME (25 * PH_MS)

enum { CHAIN = 500, ITERATIONS = 3, MOST_LINES = 20, CAPTURES = 2000 };

/* This thread's own time, so that a busy machine does not cut the watch short. */
static uint64_t time_run(void)
{
    return ph_read_clock(CLOCK_THREAD_CPUTIME_ID);
}

struct ph_inquiry ph_inquiry_open(struct ph_tracker *tracker)
{
    tracker->js->loop->observer = &tracker->observer;
    ph_tracker_watch_jobs(tracker, true);
    if (tracker->captures < CAPTURES)
        tracker->captures = CAPTURES;
    return (struct ph_inquiry){tracker, tracker->begun, tracker->js->loop->iteration, time_run(),
                               NULL};
}

bool ph_inquiry_done(struct ph_inquiry *inquiry, bool running)
{
    struct ph_tracker *tracker = inquiry->tracker;
    struct ph_loop *loop = tracker->js->loop;
    const struct ph_place *place = running ? ph_place_here(tracker->js) : NULL;
    if (place)
        inquiry->sample = place;
    bool resting = !running && tracker->phase == PH_PHASE_POLL && !tracker->depth &&
                   !tracker->phase_used && !loop->immediates;
    return resting || loop->iteration >= inquiry->iteration + ITERATIONS ||
           time_run() - inquiry->opened >= WATCH_TIME;
}

static void print_callback(FILE *out, const char *name, uint64_t delay,
                           const struct ph_place *place, bool direct)
{
    fputs(name, out);
    if (delay)
        fprintf(out, " (%.12g ms)", (double)delay / (double)PH_MS);
    if (place && direct && place->api)
        fprintf(out, ", from %s at %s", place->api, place->site);
    else if (place)
        fprintf(out, ", %s %s", direct ? "at" : "going back to", place->site);
}

/* ---- What is alive ---- */

struct lines {
    struct line {
        const char *name;
        uint64_t delay;
        const struct ph_place *place;
        bool direct;
        size_t count;
    } lines[MOST_LINES];
    size_t used, counted;
};

static void count(struct lines *all, struct line line)
{
    size_t at = 0;
    while (at < all->used &&
           (all->lines[at].name != line.name || all->lines[at].place != line.place))
        at++;
    if (at == MOST_LINES)
        return;
    if (at == all->used)
        all->lines[all->used++] = line;
    all->lines[at].count++;
    all->counted++;
}

/* A timer that was set while nobody watched still knows where its callback is written. */
static void count_timer(struct ph_tracker *tracker, struct lines *all, struct ph_timer *timer)
{
    const struct ph_waiter *waiter = ph_waiters_find(&tracker->waiters, &timer->task);
    if (!ph_has_ref(&timer->task) || (waiter && waiter->callback.place))
        return;
    JSValue callback = ph_js_scheduled_callback(&timer->task);
    const struct ph_place *place = JS_IsObject(callback) && all->used < MOST_LINES
                                       ? ph_place_of_function(tracker->js, callback)
                                       : NULL;
    count(all, (struct line){ph_task_name(&timer->task), ph_timer_delay(timer),
                             place || !waiter ? place : waiter->origin, place != NULL, 0});
}

void ph_report_alive(struct ph_tracker *tracker, FILE *out)
{
    struct ph_loop *loop = tracker->js->loop;
    struct lines all = {0};
    for (struct ph_link *at = tracker->waiters.all.next; at != &tracker->waiters.all;
         at = at->next) {
        const struct ph_waiter *waiter = PH_CONTAINER(at, struct ph_waiter, link);
        const struct ph_callback *callback = &waiter->callback;
        if (ph_has_ref(waiter->task) &&
            (callback->place || !(waiter->task->flags & PH_TIMER_STORED)))
            count(&all, (struct line){callback->name, callback->delay, waiter->origin,
                                      callback->place != NULL, 0});
    }
    for (uint32_t slot = 0; slot < loop->timers.store.count; slot++) {
        struct ph_link *timers = &loop->timers.store.heap[slot].list->timers;
        for (struct ph_link *at = timers->next; at != timers; at = at->next)
            count_timer(tracker, &all, ph_timer_of(at));
    }

    if (loop->alive)
        fputs("The loop is kept alive by:\n", out);
    for (const struct line *line = all.lines; line < all.lines + all.used; line++) {
        fputs("  ", out);
        print_callback(out, line->name, line->delay, line->place, line->direct);
        fprintf(out, line->count > 1 ? ", %zu times\n" : "\n", line->count);
    }
    if (loop->alive > all.counted)
        fprintf(out, "  %zu %s\n", loop->alive - all.counted,
                all.used ? "more" : "tasks or requests");
}

/* ---- What is running ---- */

static void report_chain(const struct ph_inquiry *inquiry, FILE *out)
{
    const struct ph_tracker *tracker = inquiry->tracker;
    const struct ph_place *place = tracker->last_link ? tracker->last_link : inquiry->sample;
    fprintf(out,
            "A %s chain is starving the loop: each one queues the next, so the drain never ends.\n",
            tracker->ticking ? "nextTick" : "microtask");
    if (place)
        fprintf(out, "  It runs at %s\n", place->site);
}

static void report_block(const struct ph_inquiry *inquiry, FILE *out)
{
    const struct ph_tracker *tracker = inquiry->tracker;
    fputs("The loop is blocked by running code", out);
    if (tracker->depth && tracker->depth <= PH_MOST_NESTED) {
        const struct ph_callback *callback = &tracker->running[tracker->depth - 1].callback;
        bool script = callback->queue == PH_QUEUE_SCRIPT;
        fputs(", in the ", out);
        print_callback(out, script ? "script" : callback->name, callback->delay, callback->place,
                       true);
    }
    fputs(inquiry->sample ? ":\n" : ".\n", out);
    for (const char *at = inquiry->sample ? inquiry->sample->stack : ""; *at;) {
        int length = (int)strcspn(at, "\n");
        fprintf(out, "  at %.*s\n", length, at);
        at += length + 1;
    }
}

void ph_inquiry_report(const struct ph_inquiry *inquiry, FILE *out)
{
    struct ph_tracker *tracker = inquiry->tracker;
    bool turning = tracker->js->loop->iteration != inquiry->iteration;
    uint64_t seen = tracker->begun - inquiry->begun;
    if (tracker->streak >= CHAIN || (!turning && seen > 2 && tracker->streak >= seen))
        report_chain(inquiry, out);
    else if (!turning && (inquiry->sample || tracker->depth))
        report_block(inquiry, out);
    ph_report_alive(tracker, out);
}
