#include "inspect/trace/stuck.h"

#include <time.h>

#include "js/host/scheduled.h"

#define WATCH_TIME (25 * PH_MS)

enum { CHAIN = 500, ITERATIONS = 3, MAX_LINES = 20, CAPTURES = 2000 };

/* This thread's own time, so that a busy machine does not cut the watch short. */
static uint64_t time_run(void)
{
    return ph_read_clock(CLOCK_THREAD_CPUTIME_ID);
}

struct ph_diagnosis ph_diagnosis_open(struct ph_tracker *tracker)
{
    tracker->js->loop->observer = &tracker->observer;
    ph_tracker_watch_jobs(tracker, true);
    if (tracker->captures < CAPTURES)
        tracker->captures = CAPTURES;
    return (struct ph_diagnosis){tracker, tracker->begun, tracker->js->loop->iteration, time_run(),
                                 NULL};
}

bool ph_diagnosis_done(struct ph_diagnosis *diagnosis, bool running)
{
    struct ph_tracker *tracker = diagnosis->tracker;
    struct ph_loop *loop = tracker->js->loop;
    const struct ph_location *location = running ? ph_location_here(tracker->js) : NULL;
    if (location)
        diagnosis->sample = location;
    bool resting = !running && tracker->phase == PH_PHASE_POLL && !tracker->depth &&
                   !tracker->phase_used && !loop->immediates;
    return resting || loop->iteration >= diagnosis->iteration + ITERATIONS ||
           time_run() - diagnosis->opened >= WATCH_TIME;
}

static void print_callback(FILE *out, const char *name, uint64_t delay,
                           const struct ph_location *location, bool direct)
{
    fputs(name, out);
    if (delay)
        fprintf(out, " (%.12g ms)", (double)delay / (double)PH_MS);
    if (location && direct && location->api)
        fprintf(out, ", from %s at %s", location->api, location->site);
    else if (location)
        fprintf(out, ", %s %s", direct ? "at" : "going back to", location->site);
}

/* ---- What is alive ---- */

struct lines {
    struct line {
        const char *name;
        uint64_t delay;
        const struct ph_location *location;
        bool direct;
        size_t count;
    } lines[MAX_LINES];
    size_t used, counted;
};

static void count(struct lines *all, struct line line)
{
    size_t at = 0;
    while (at < all->used &&
           (all->lines[at].name != line.name || all->lines[at].location != line.location))
        at++;
    if (at == MAX_LINES)
        return;
    if (at == all->used)
        all->lines[all->used++] = line;
    all->lines[at].count++;
    all->counted++;
}

/* A timer that was set while nobody watched still knows where its callback is written. */
static void count_timer(struct ph_tracker *tracker, struct lines *all, struct ph_timer *timer)
{
    const struct ph_pending_task *pending = ph_tracker_find(tracker, &timer->task);
    if (!ph_has_ref(&timer->task) || (pending && pending->callback.location))
        return;
    JSValue callback = ph_js_scheduled_callback(&timer->task);
    const struct ph_location *location = JS_IsObject(callback) && all->used < MAX_LINES
                                             ? ph_location_of_function(tracker->js, callback)
                                             : NULL;
    count(all,
          (struct line){ph_task_name(&timer->task), ph_timer_delay(timer),
                        location || !pending ? location : pending->origin, location != NULL, 0});
}

void ph_report_alive(struct ph_tracker *tracker, FILE *out)
{
    struct ph_loop *loop = tracker->js->loop;
    struct lines all = {0};
    for (const struct ph_pending_task *pending = tracker->pending_tasks; pending;
         pending = pending->hh.next) {
        const struct ph_callback *callback = &pending->callback;
        if (ph_has_ref(pending->task) &&
            (callback->location || !(pending->task->flags & PH_TIMER_STORED)))
            count(&all, (struct line){callback->name, callback->delay, pending->origin,
                                      callback->location != NULL, 0});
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
        print_callback(out, line->name, line->delay, line->location, line->direct);
        fprintf(out, line->count > 1 ? ", %zu times\n" : "\n", line->count);
    }
    if (loop->alive > all.counted)
        fprintf(out, "  %zu %s\n", loop->alive - all.counted,
                all.used ? "more" : "tasks or requests");
}

/* ---- What is running ---- */

static void report_chain(const struct ph_diagnosis *diagnosis, FILE *out)
{
    const struct ph_tracker *tracker = diagnosis->tracker;
    const struct ph_location *location =
        tracker->last_link ? tracker->last_link : diagnosis->sample;
    fprintf(out,
            "A %s chain is starving the loop: each one queues the next, so the drain never ends.\n",
            tracker->ticking ? "nextTick" : "microtask");
    if (location)
        fprintf(out, "  It runs at %s\n", location->site);
}

static void report_block(const struct ph_diagnosis *diagnosis, FILE *out)
{
    const struct ph_tracker *tracker = diagnosis->tracker;
    fputs("The loop is blocked by running code", out);
    if (tracker->depth && tracker->depth <= PH_MAX_NESTED) {
        const struct ph_callback *callback = &tracker->running[tracker->depth - 1].callback;
        bool script = callback->queue == PH_QUEUE_SCRIPT;
        fputs(", in the ", out);
        print_callback(out, script ? "script" : callback->name, callback->delay, callback->location,
                       true);
    }
    fputs(diagnosis->sample ? ":\n" : ".\n", out);
    for (const char *at = diagnosis->sample ? diagnosis->sample->stack : ""; *at;) {
        int length = (int)strcspn(at, "\n");
        fprintf(out, "  at %.*s\n", length, at);
        at += length + 1;
    }
}

static void report_child(const struct ph_tracker *tracker, FILE *out)
{
    fprintf(out, "The loop is blocked until %s ends: ", tracker->child);
    print_callback(out, "a synchronous child process", 0, tracker->child_site, true);
    fputs(".\n", out);
}

void ph_diagnosis_report(const struct ph_diagnosis *diagnosis, FILE *out)
{
    struct ph_tracker *tracker = diagnosis->tracker;
    bool turning = tracker->js->loop->iteration != diagnosis->iteration;
    uint64_t seen = tracker->begun - diagnosis->begun;
    if (tracker->child)
        report_child(tracker, out);
    else if (tracker->streak >= CHAIN || (!turning && seen > 2 && tracker->streak >= seen))
        report_chain(diagnosis, out);
    else if (!turning && (diagnosis->sample || tracker->depth))
        report_block(diagnosis, out);
    ph_report_alive(tracker, out);
}
