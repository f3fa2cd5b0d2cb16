#include "inspect/trace/tracker.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

/* A poll shorter than this that served nothing is left out of the trace. */
#define NOTABLE_SLEEP (PH_MS / 10)

enum { PLAIN_CALLBACKS = 1000 }; /* after which a tracker that may detach does so */
enum { PLAIN_LOCATIONS = 1000 }; /* for requests, and for intervals; then one a millisecond */

static atomic_uint_fast64_t last_id;

/* ---- Events ---- */

static struct ph_running *top(struct ph_tracker *tracker)
{
    return tracker->depth && tracker->depth <= PH_MAX_NESTED ? &tracker->running[tracker->depth - 1]
                                                             : NULL;
}

static void emit(struct ph_tracker *tracker, struct ph_event *event)
{
    event->thread = tracker->thread;
    event->phase = tracker->phase;
    event->iteration = tracker->phase_iteration;
    if (event->callback)
        event->queue_length = tracker->lengths[event->callback->queue];
    ph_trace_write(tracker->trace, event);
}

/* A callback is written only once it is known to be the program's, and to have a name. */
static void show(struct ph_tracker *tracker)
{
    struct ph_running *running = top(tracker);
    if (!running || running->shown)
        return;
    struct ph_callback *callback = &running->callback;
    running->shown = tracker->phase_used = true;
    if (!callback->id)
        callback->id = ++last_id;
    if (callback->queue == PH_QUEUE_SCRIPT)
        callback->name = ph_step_name(tracker->js->step);
    if (tracker->trace)
        emit(tracker, &(struct ph_event){.type = PH_EVENT_BEGIN,
                                         .time = callback->began,
                                         .callback = callback,
                                         .depth = tracker->depth - 1});
}

static void report(struct ph_tracker *tracker, struct ph_event event)
{
    event.depth = tracker->depth;
    if (tracker->trace)
        emit(tracker, &event);
}

static uint64_t now(struct ph_tracker *tracker)
{
    uint64_t time = tracker->trace ? tracker->now() : 0;
    return tracker->time = time > tracker->time ? time : tracker->time + 1;
}

/* The location of a call that the running callback makes now. */
static const struct ph_location *capture(struct ph_tracker *tracker)
{
    const struct ph_location *location = ph_location_here(tracker->js);
    struct ph_running *running = top(tracker);
    if (running && !running->callback.first)
        running->callback.first = location;
    return location;
}

struct ph_callback *ph_tracker_running(struct ph_tracker *tracker)
{
    return top(tracker) ? &top(tracker)->callback : NULL;
}

void ph_tracker_write(struct ph_tracker *tracker, struct ph_event *event)
{
    show(tracker);
    event->time = now(tracker);
    event->callback = ph_tracker_running(tracker);
    report(tracker, *event);
}

void ph_tracker_note(struct ph_tracker *tracker, enum ph_event_type type, uint64_t number,
                     const char *text, size_t size)
{
    if (tracker->trace)
        ph_tracker_write(tracker, &(struct ph_event){.type = type,
                                                     .number = number,
                                                     .location = capture(tracker),
                                                     .text = text,
                                                     .size = size});
}

/* ---- Pending tasks ---- */

struct ph_pending_task *ph_tracker_find(const struct ph_tracker *tracker,
                                        const struct ph_task *task)
{
    struct ph_pending_task *pending;
    HASH_FIND_PTR(tracker->pending_tasks, &task, pending);
    return pending;
}

static struct ph_pending_task *remember(struct ph_tracker *tracker, struct ph_task *task)
{
    struct ph_pending_task *pending = malloc(sizeof(*pending));
    if (!pending)
        return NULL;
    pending->task = task;
    HASH_ADD_PTR(tracker->pending_tasks, task, pending);
    if (pending->hh.tbl)
        return pending;
    free(pending);
    return NULL;
}

static void forget(struct ph_tracker *tracker, struct ph_pending_task *pending)
{
    assert(!tracker->pending_tasks->hh.prev); /* which the analyzer cannot see for itself */
    HASH_DEL(tracker->pending_tasks, pending);
    free(pending);
}

/* Gives the callback its number and parent, and writes that it waits. `here` may be NULL. */
static void announce(struct ph_tracker *tracker, struct ph_callback *callback,
                     const struct ph_location *here, bool again)
{
    show(tracker);
    callback->id = ++last_id;
    callback->parent = top(tracker) ? top(tracker)->callback.id : 0;
    callback->queued = now(tracker);
    callback->announced = true;
    tracker->lengths[callback->queue]++;
    report(tracker, (struct ph_event){.type = PH_EVENT_QUEUED,
                                      .time = callback->queued,
                                      .number = again,
                                      .callback = callback,
                                      .location = here});
}

static struct ph_callback describe(const struct ph_tracker *tracker, struct ph_task *task)
{
    return (struct ph_callback){
        .name = ph_task_name(task),
        .queue = ph_queue_of(tracker->js->loop, task),
        .delay = task->kind == PH_KIND_TIMER && task->source != PH_SOURCE_INPUT
                     ? ph_timer_delay(PH_CONTAINER(task, struct ph_timer, task))
                     : 0,
    };
}

/* From here on the loop tells only of handles and intervals, which costs it next to nothing. */
static void detach(struct ph_tracker *tracker)
{
    tracker->js->loop->observer = NULL;
    tracker->depth = 0;
    for (struct ph_pending_task *pending = tracker->pending_tasks, *next; pending; pending = next) {
        next = pending->hh.next;
        if (!(pending->task->flags & PH_TASK_REPEATS))
            forget(tracker, pending);
    }
}

/* ---- Promise jobs ---- */

struct queued_job {
    struct ph_link link;
    uint32_t number; /* of jobs that the engine had queued before it */
    struct ph_callback callback;
};

static const void *on_job_made(struct ph_job_observer *observer, enum ph_job_kind kind)
{
    struct ph_tracker *tracker = PH_CONTAINER(observer, struct ph_tracker, job_observer);
    bool awaits = kind == PH_JOB_AWAIT || kind == PH_JOB_GENERATOR_AWAIT;
    const struct ph_location *here =
        awaits ? ph_location_of_await(tracker->js) : ph_location_here(tracker->js);
    /* A job that no call made, as when a handler returns a promise, goes on from the running one.
     */
    const struct ph_callback *running = ph_tracker_running(tracker);
    return !here && running && running->queue == PH_QUEUE_MICROTASKS ? running->location : here;
}

static void on_job_queued(struct ph_job_observer *observer, enum ph_job_kind kind,
                          const void *origin)
{
    struct ph_tracker *tracker = PH_CONTAINER(observer, struct ph_tracker, job_observer);
    struct queued_job *job = malloc(sizeof(*job));
    if (!job)
        return;
    job->number = tracker->js->engine->jobs_queued - 1;
    job->callback = (struct ph_callback){
        .name = kind == PH_JOB_CALLBACK ? "microtask" : "promise job",
        .queue = PH_QUEUE_MICROTASKS,
        .location = origin,
    };
    bool shows_stack = tracker->trace && ph_calls_are_traced(&tracker->calls);
    announce(tracker, &job->callback, shows_stack ? ph_location_here(tracker->js) : NULL, false);
    ph_list_append(&tracker->jobs, &job->link);
}

/* Describes the job that is about to run. */
static struct ph_callback take_job(struct ph_tracker *tracker)
{
    struct ph_callback callback = {.name = "promise job", .queue = PH_QUEUE_MICROTASKS};
    struct queued_job *job = ph_list_empty(&tracker->jobs)
                                 ? NULL
                                 : PH_CONTAINER(tracker->jobs.next, struct queued_job, link);
    if (job && job->number == tracker->js->engine->jobs_started) {
        callback = job->callback;
        ph_unlink(&job->link);
        free(job);
    }
    return callback;
}

void ph_tracker_watch_jobs(struct ph_tracker *tracker, bool watch)
{
    tracker->js->engine->job_observer = watch ? &tracker->job_observer : NULL;
    for (struct ph_link *link; !watch && (link = ph_list_shift(&tracker->jobs));)
        free(PH_CONTAINER(link, struct queued_job, link));
}

/* ---- The observer ---- */

static struct ph_tracker *tracker_of(struct ph_observer *observer)
{
    return PH_CONTAINER(observer, struct ph_tracker, observer);
}

static void withdraw(struct ph_tracker *tracker, struct ph_task *task)
{
    struct ph_pending_task *pending = ph_tracker_find(tracker, task);
    if (!pending)
        return;
    show(tracker);
    tracker->lengths[pending->callback.queue]--;
    report(tracker,
           (struct ph_event){.type = PH_EVENT_CANCELLED,
                             .time = now(tracker),
                             .callback = &pending->callback,
                             .location = tracker->trace ? ph_location_here(tracker->js) : NULL});
    forget(tracker, pending);
}

/* Taking the stack costs an eighth of a quick request, and many times an interval. */
static bool affords_capture(struct ph_tracker *tracker, const struct ph_task *task)
{
    bool is_interval = task->kind == PH_KIND_TIMER && task->flags & PH_TASK_REPEATS;
    if (!tracker->may_detach || (task->kind != PH_KIND_HTTP && !is_interval))
        return true;
    uint64_t *located = is_interval ? &tracker->located_intervals : &tracker->located_requests;
    bool affords = *located < PLAIN_LOCATIONS + tracker->now() / PH_MS;
    *located += affords;
    return affords;
}

static void on_enqueue(struct ph_observer *observer, struct ph_task *task)
{
    struct ph_tracker *tracker = tracker_of(observer);
    if (tracker->next_observer)
        tracker->next_observer->enqueue(tracker->next_observer, task);
    /* A user's click is nothing that the program asked for, or can see coming. */
    if (task->source == PH_SOURCE_INPUT)
        return;
    struct ph_callback callback = describe(tracker, task);
    bool lasting = task->flags & PH_TASK_REPEATS;
    const struct ph_pending_task *former = ph_tracker_find(tracker, task);
    const struct ph_location *origin = former         ? former->origin
                                       : top(tracker) ? top(tracker)->origin
                                                      : NULL;
    if (former && lasting && !tracker->trace)
        return;
    withdraw(tracker, task);
    if (lasting || tracker->captures) {
        tracker->captures -= tracker->captures > 0;
        callback.location = affords_capture(tracker, task) ? capture(tracker) : NULL;
    } else if (tracker->may_detach && !tracker->stepped) {
        detach(tracker);
        return;
    }
    struct ph_pending_task *pending = remember(tracker, task);
    if (!pending)
        return;
    pending->callback = callback;
    pending->origin = callback.location ? callback.location : origin;
    announce(tracker, &pending->callback, callback.location, false);
}

static void on_cancel(struct ph_observer *observer, struct ph_task *task)
{
    struct ph_tracker *tracker = tracker_of(observer);
    if (tracker->next_observer)
        tracker->next_observer->cancel(tracker->next_observer, task);
    withdraw(tracker, task);
}

static void on_begin(struct ph_observer *observer, struct ph_task *task)
{
    struct ph_tracker *tracker = tracker_of(observer);
    if (tracker->next_observer)
        tracker->next_observer->begin(tracker->next_observer, task);
    uint64_t time = now(tracker);
    show(tracker);
    tracker->begun++;
    tracker->streak =
        task->kind == PH_KIND_TICK || task->kind == PH_KIND_MICROTASK ? tracker->streak + 1 : 0;
    tracker->depth++;
    struct ph_running *running = top(tracker);
    if (!running)
        return;

    struct ph_pending_task *pending = ph_tracker_find(tracker, task);
    *running = (struct ph_running){
        .callback = pending                     ? pending->callback
                    : task == &tracker->js->job ? take_job(tracker)
                                                : describe(tracker, task),
        .origin = pending ? pending->origin : NULL,
    };
    running->callback.began = time;
    running->ignored = task == tracker->ignored;
    tracker->ticking = task->kind == PH_KIND_TICK;
    tracker->last_link = !tracker->streak ? NULL
                         : pending        ? pending->origin
                                          : running->callback.location;
    tracker->lengths[running->callback.queue] -= running->callback.announced;
    if (pending && task->flags & PH_TASK_REPEATS)
        announce(tracker, &pending->callback, NULL, true);
    else if (pending)
        forget(tracker, pending);
}

static void finish(struct ph_tracker *tracker)
{
    struct ph_running *running = top(tracker);
    bool silent = running && running->callback.queue == PH_QUEUE_SCRIPT && tracker->begun > 1;
    now(tracker);
    if (running && !running->ignored && !silent)
        show(tracker);
    tracker->depth--;
    if (running && running->shown)
        report(tracker, (struct ph_event){.type = PH_EVENT_END,
                                          .time = ++tracker->time,
                                          .callback = &running->callback});
}

static void on_end(struct ph_observer *observer)
{
    struct ph_tracker *tracker = tracker_of(observer);
    if (tracker->depth)
        finish(tracker);
    if (tracker->stepped)
        tracker->stepped(tracker);
    else if (tracker->may_detach && tracker->begun > PLAIN_CALLBACKS)
        detach(tracker);
}

static void on_phase(struct ph_observer *observer, enum ph_phase phase)
{
    struct ph_tracker *tracker = tracker_of(observer);
    /* An empty phase takes no time worth reading the clock for. */
    if (tracker->trace && (tracker->phase_used || tracker->phase == PH_PHASE_POLL)) {
        uint64_t time = now(tracker);
        if (tracker->phase != PH_PHASE_NONE &&
            (tracker->phase_used || time - tracker->phase_began > NOTABLE_SLEEP))
            emit(tracker, &(struct ph_event){
                              .type = PH_EVENT_PHASE, .time = time, .since = tracker->phase_began});
        tracker->phase_began = time;
    }
    tracker->phase = phase;
    tracker->phase_iteration = tracker->js->loop->iteration;
    tracker->phase_used = false;
    tracker->streak = 0;
    if (tracker->stepped)
        tracker->stepped(tracker);
}

void ph_tracker_start(struct ph_tracker *tracker, struct ph_js *js)
{
    tracker->observer = (struct ph_observer){on_enqueue, on_cancel, on_phase, on_begin, on_end};
    tracker->js = js;
    ph_list_init(&tracker->jobs);
    tracker->job_observer = (struct ph_job_observer){on_job_made, on_job_queued};
    ph_tracker_watch_jobs(tracker, tracker->trace != NULL);
    ph_calls_start(tracker);
    js->loop->observer = js->loop->handle_observer = &tracker->observer;

    char name[sizeof("worker 4294967295")] = "main";
    if (tracker->thread)
        snprintf(name, sizeof(name), "worker %u", tracker->thread);
    ph_tracker_note(tracker, PH_EVENT_THREAD, 0, name, strlen(name));
}

void ph_tracker_unwind(struct ph_tracker *tracker)
{
    tracker->stepped = NULL;
    while (tracker->depth)
        finish(tracker);
    on_phase(&tracker->observer, PH_PHASE_NONE);
}

void ph_tracker_stop(struct ph_tracker *tracker)
{
    ph_tracker_unwind(tracker);
    tracker->js->loop->observer = tracker->js->loop->handle_observer = NULL;
    tracker->js->engine->call_observer = NULL;
    ph_tracker_watch_jobs(tracker, false);
    struct ph_pending_task *pending = tracker->pending_tasks;
    HASH_CLEAR(hh, tracker->pending_tasks);
    for (struct ph_pending_task *next; pending; pending = next) {
        next = pending->hh.next;
        free(pending);
    }
}
