#include "inspect/simulation/reduction/steps.h"

#include <poll.h>
#include <stdlib.h>

#include "base/hash.h"
#include "inspect/simulation/io_events.h"
#include "inspect/simulation/reduction/footprints.h"
#include "inspect/simulation/reduction/process_uses.h"
#include "inspect/simulation/reduction/races.h"
#include "inspect/simulation/reduction/socket_uses.h"
#include "inspect/simulation/symbolic_time.h"
#include "inspect/simulation/threads.h"
#include "js/host/builtins.h"
#include "js/host/scheduled.h"

/* A task that is active. */
struct waiting {
    UT_hash_handle hh;
    const struct ph_task *task;
    uint32_t cause, ordinal;
    uint64_t delay; /* of a timer */
    uint32_t owner; /* the location of the object that it acts on, or PH_NONE */
    bool is_ready;  /* of a transfer, which is active for as long as it lasts */
};

/* A step that has counted off in a Promise.all(). */
struct arrival {
    uint32_t counter, step;
};

static struct ph_js *js;
static struct waiting *waiting;
static struct ph_buffer arrivals;
static const struct ph_task *running;
static uint32_t running_owner = PH_NONE;
static uint32_t started; /* tasks and events, by this step */

/* ---- Steps ---- */

static void add_cause(uint32_t step)
{
    ph_history_add(&ph_history.causes, &step, sizeof(step));
}

static void end_step(void)
{
    if (!ph_history.open || !ph_history.step_count)
        return;
    ph_steps_take_decision();
    ph_steps_note_ready();
    struct ph_step *step = &ph_history.steps[ph_this_step()];
    uint64_t hash = ph_footprints_flush(step->hash);
    if (!ph_history.is_paused)
        ph_history.hash += ph_mix(step->hash = hash);
}

uint64_t ph_steps_name(uint32_t cause, uint32_t ordinal)
{
    return ph_stir_in(ph_history.steps[cause].hash, ordinal);
}

/* Returns NULL if the history has had to be closed. */
static struct ph_step *begin_step(enum ph_step_kind kind, uint32_t cause, uint32_t ordinal)
{
    end_step();
    ph_history.is_paused = false;
    started = 0;
    if (ph_history.step_count == PH_MAX_STEPS || !ph_threads_only_one())
        ph_steps_give_up();
    if (!ph_history.open)
        return NULL;
    uint32_t number = ph_history.step_count++;
    bool is_root = kind == PH_STEP_SCRIPT || kind == PH_STEP_EVENT;
    struct ph_step *step = &ph_history.steps[number];
    *step = (struct ph_step){.kind = kind,
                             .cause = cause,
                             .root = is_root ? number : ph_history.steps[cause].root,
                             .first_cause = PH_ITEM_COUNT(ph_history.causes, uint32_t),
                             .first_use = PH_ITEM_COUNT(ph_history.uses, struct ph_use),
                             .first_choice = ph_current_run->choice_count,
                             .choice = PH_NONE,
                             .in_poll = ph_history.in_poll,
                             .time = ph_time_earliest(ph_time_now())};
    step->born = step->time;
    step->hash =
        kind == PH_STEP_SCRIPT || kind == PH_STEP_JOIN ? kind : ph_steps_name(cause, ordinal);
    for (uint32_t each = kind == PH_STEP_SCRIPT ? 0 : cause; number && each <= cause; each++)
        add_cause(each);
    ph_use(PH_AT_EVERYTHING, PH_TOUCH_READ);
    ph_use(PH_AT_LIVENESS, PH_TOUCH_READ);
    return step;
}

static void lose(struct ph_lost_step lost)
{
    if (lost.cause != lost.by)
        ph_history_add(&ph_history.lost_steps, &lost, sizeof(lost));
}

static bool has_jobs(void)
{
    const struct ph_loop *loop = js->loop;
    return !ph_list_empty(&loop->tick_queue) || !ph_list_empty(&loop->microtask_queue) ||
           ph_engine_has_jobs(js->engine) || loop->microtasks->epilogue;
}

static bool join(uint32_t counter, bool last)
{
    struct arrival arrival = {counter, ph_this_step()};
    if (has_jobs() || !arrival.step)
        return false;
    ph_use(counter, PH_TOUCH_COUNT);
    if (!last) {
        ph_history_add(&arrivals, &arrival, sizeof(arrival));
    } else if (begin_step(PH_STEP_JOIN, arrival.step, 0)) {
        ph_use(counter, PH_TOUCH_READ);
        for (uint32_t i = 0; i < PH_ITEM_COUNT(arrivals, struct arrival); i++)
            if (PH_ITEMS(arrivals, struct arrival)[i].counter == counter)
                add_cause(PH_ITEMS(arrivals, struct arrival)[i].step);
    }
    return ph_history.open;
}

bool ph_steps_pause(void)
{
    if (!ph_history.open || !ph_history.step_count || ph_history.is_paused || has_jobs())
        return false;
    end_step();
    ph_history.is_paused = true;
    return ph_history.open;
}

/* ---- Tasks ---- */

static struct waiting *find(const struct ph_task *task)
{
    struct waiting *found;
    HASH_FIND_PTR(waiting, &task, found);
    return found;
}

uint64_t ph_steps_name_of(const struct ph_task *task)
{
    const struct waiting *each = find(task);
    return each ? ph_steps_name(each->cause, each->ordinal) : 0;
}

static void forget(struct waiting *each)
{
    HASH_DEL(waiting, each);
    free(each);
}

static void carry_on(struct waiting *each)
{
    each->cause = ph_this_step();
    each->ordinal = 0;
    each->is_ready = false;
}

void ph_steps_note_ready(void)
{
    if (!ph_history.open)
        return;
    const struct ph_link *ready = &js->loop->ready;
    for (struct ph_link *at = ready->prev; at != ready; at = at->prev) {
        struct waiting *each = ph_task_of(at)->kind == PH_KIND_HTTP ? find(ph_task_of(at)) : NULL;
        if (!each || each->is_ready)
            continue;
        /* A reader has asked for what came earlier, and nothing says which event brought that. */
        if (running && running != each->task)
            ph_use(PH_AT_EVERYTHING, PH_TOUCH_WRITE);
        each->cause = ph_this_step();
        each->ordinal = ++started;
        each->is_ready = true;
    }
}

/* The drain is part of its callback's step, with the report of rejections at its end. */
static bool is_followed(const struct ph_task *task)
{
    return ph_history.open && task->kind != PH_KIND_TICK && task->kind != PH_KIND_MICROTASK &&
           task != &js->judge;
}

static const struct ph_watch *watch_of(const struct ph_task *task)
{
    return task->kind == PH_KIND_IO ? PH_CONTAINER(task, struct ph_watch, task) : NULL;
}

static uint64_t delay_of(const struct ph_task *task)
{
    return task->kind == PH_KIND_TIMER ? ph_timer_delay(PH_CONTAINER(task, struct ph_timer, task))
                                       : 0;
}

static void lose_task(const struct waiting *each, uint32_t by)
{
    const struct ph_watch *watch = watch_of(each->task);
    struct pollfd ready = watch ? ph_watch_pollfd(watch) : (struct pollfd){0};
    if (each->task->kind == PH_KIND_WAKE || (watch && poll(&ready, 1, 0) <= 0))
        return;
    uint32_t enabler =
        watch && ready.events == POLLIN ? ph_socket_enabler(watch, PH_READABLE, &(uint64_t){0}) : 0;
    if (!enabler || enabler != by)
        lose((struct ph_lost_step){each->cause, enabler, by, each->delay});
}

static uint32_t owner_for(const struct ph_task *task)
{
    if (!JS_IsUndefined(ph_js_scheduled_callback(task)))
        return ph_location_of_contents(task->data);
    uint32_t host = ph_location_of_host();
    return host != PH_NONE || task->kind == PH_KIND_WORK ? host : running_owner;
}

void ph_steps_enqueued(struct ph_task *task)
{
    if (!is_followed(task) || !ph_history.step_count)
        return;
    struct waiting *each = find(task);
    if (each && task->kind == PH_KIND_TIMER)
        lose_task(each, ph_this_step());
    if (!each && (each = calloc(1, sizeof(*each)))) {
        each->task = task;
        HASH_ADD_PTR(waiting, task, each);
    }
    if (!each || !each->hh.tbl) {
        ph_steps_give_up();
        return;
    }
    each->cause = ph_this_step();
    each->ordinal = ++started;
    each->delay = delay_of(task);
    each->owner = owner_for(task);
}

void ph_steps_cancelled(struct ph_task *task)
{
    struct waiting *each = is_followed(task) ? find(task) : NULL;
    if (!each)
        return;
    if (watch_of(task) && task != running)
        ph_socket_watched(watch_of(task), true);
    if (task != running)
        lose_task(each, ph_this_step());
    forget(each);
}

void ph_steps_begun(struct ph_task *task)
{
    if (!is_followed(task))
        return;
    /* After an exception, one callback's jobs run behind the next callback. */
    bool inherits = ph_history.step_count && has_jobs();
    if (inherits)
        ph_use(PH_AT_EVERYTHING, PH_TOUCH_WRITE);
    struct waiting *each = find(task);
    uint32_t last = ph_history.step_count ? ph_this_step() : 0;
    struct ph_step *step = begin_step(task->kind == PH_KIND_SCRIPT  ? PH_STEP_SCRIPT
                                      : task->kind == PH_KIND_TIMER ? PH_STEP_TIMER
                                                                    : PH_STEP_QUEUED,
                                      each ? each->cause : last, each ? each->ordinal : 0);
    if (!step)
        return;
    step->min_delay = step->max_delay = delay_of(task);
    running = task;
    running_owner = each ? each->owner : PH_NONE;
    if (task->kind == PH_KIND_WAKE || (!each && task->kind != PH_KIND_SCRIPT))
        ph_steps_give_up();
    if (inherits)
        ph_use(PH_AT_EVERYTHING, PH_TOUCH_WRITE);
    /* Whether one that is unreferenced runs at all depends on every other. */
    if (!ph_has_ref(task))
        ph_use(PH_AT_LIVENESS, PH_TOUCH_WRITE);
    if (running_owner != PH_NONE)
        ph_use(running_owner, PH_TOUCH_WRITE);
    if (task->kind == PH_KIND_TIMER)
        ph_steps_note_sleep();
    if (watch_of(task))
        ph_socket_watched(watch_of(task), false);
    if (each && ph_task_active(task))
        carry_on(each);
    else if (each)
        forget(each);
}

/* ---- Events ---- */

void ph_steps_event_added(struct ph_io_event *event)
{
    if (ph_history.open && ph_history.step_count && event->work)
        ph_history.steps[ph_this_step()].starts_work = true;
    event->cause = ph_this_step();
    event->ordinal = event->task ? 0 : ++started;
    event->delay = event->earliest - ph_time_now();
    event->owner = !ph_history.open                   ? PH_NONE
                   : ph_location_of_host() != PH_NONE ? ph_location_of_host()
                   : event->description               ? running_owner
                                                      : PH_NONE;
}

void ph_steps_event_arrives(struct ph_io_event *event)
{
    struct waiting *each = ph_history.open && event->task ? find(event->task) : NULL;
    struct ph_step *step = begin_step(PH_STEP_EVENT, each ? each->cause : event->cause,
                                      each ? each->ordinal : event->ordinal);
    if (!step)
        return;
    step->choice = ph_history.event_choice;
    ph_history.event_choice = PH_NONE;
    step->is_work = event->work;
    step->serial = event->work ? event->effect.serial : 0;
    step->min_delay = event->delay;
    step->max_delay = event->delay + ph_latency();
    step->born = ph_time_earliest(event->earliest);
    if (event->delay)
        ph_steps_note_sleep();
    running = NULL;
    running_owner = each ? each->owner : event->owner;
    if (running_owner != PH_NONE)
        ph_use(running_owner, PH_TOUCH_WRITE);
    if (each)
        carry_on(each);
    if (event->socket && event->task && watch_of(event->task))
        add_cause(ph_socket_enabler(watch_of(event->task), watch_of(event->task)->ready,
                                    &step->max_delay));
    else if (event->socket)
        ph_steps_give_up();
}

void ph_steps_event_dropped(const struct ph_io_event *event)
{
    if (ph_history.open && !event->socket)
        lose((struct ph_lost_step){event->cause, 0, ph_this_step(), event->delay});
}

/* ---- The run ---- */

void ph_steps_begin(struct ph_js *main_js)
{
    js = main_js;
    if (js->loop->mode != &ph_mode_node || ph_simulation->live ||
        !(ph_history.steps = malloc(PH_MAX_STEPS * sizeof(*ph_history.steps))))
        return;
    ph_history.open = true;
    ph_history.event_choice = PH_NONE;
    ph_history.drift = 2 * PH_MS;
    ph_socket_uses_begin();
    ph_footprints_begin(js, join);
}

/*
 * These keep all that a script can change in its own objects, or where the history sees it. Any
 * other native module may have state of its own.
 */
static bool is_understood(const struct ph_js_builtin *builtin)
{
    static const char understood[] =
        " addresses buffer_numbers bytes cache catalog certificate child_process cipher clone "
        "codec "
        "compression crypto dns esbuild explorer fetch flags fs host http_fields http_parser "
        "http_trace iconv "
        "intl ip job lazy module_files modules net node_timers operations os path print process "
        "process_identity process_sources reflect schedule source_maps stack threads tls tokens "
        "url v8_reader v8_writer vm websocket ";
    if (!builtin->native)
        return true;
    const char *name = builtin->path + strlen("native:");
    for (const char *at = understood; (at = strstr(at + 1, name));)
        if (at[-1] == ' ' && at[strlen(name)] == ' ')
            return true;
    return false;
}

static void lose_the_rest(void)
{
    uint32_t last = ph_this_step();
    bool cut_short = !last || ph_history.steps[last].kind != PH_STEP_SCRIPT;
    if (cut_short)
        ph_use(PH_AT_EVERYTHING, PH_TOUCH_WRITE);
    for (struct waiting *each = waiting; each; each = each->hh.next)
        lose_task(each, cut_short ? last : PH_NONE);
    PH_EACH_IO_EVENT (event)
        if (!event->task)
            lose((struct ph_lost_step){event->cause, 0, cut_short ? last : PH_NONE, event->delay});
}

void ph_steps_end(void)
{
    struct ph_sim_run *run = ph_current_run;
    for (size_t i = 0; ph_history.open && i < js->builtin_count; i++)
        if (!is_understood(&ph_js_builtins[js->builtin_order[i]]))
            ph_steps_give_up();
    if (!ph_history.open || !ph_history.step_count || run->ending != PH_ENDED || run->gaps ||
        run->used_curl)
        return;
    lose_the_rest();
    end_step();
    ph_touching = false;
    run->analysed = ph_history.open && ph_mark_choices(run);
}
