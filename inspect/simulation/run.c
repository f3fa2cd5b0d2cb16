#include "inspect/simulation/run.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "inspect/simulation/choices.h"
#include "inspect/simulation/scheduler.h"
#include "inspect/simulation/symbolic_time.h"
#include "inspect/simulation/threads.h"
#include "inspect/simulation/world.h"
#include "inspect/trace/stuck.h"
#include "js/host/builtins.h"
#include "js/host/shared_memory.h"

const struct ph_simulation *ph_simulation;
struct ph_sim_run *ph_current_run;

static struct ph_session session;
static struct ph_js *main_js;
static uint64_t random_state;

/* ---- Endings ---- */

void ph_refuse(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(ph_current_run->explanation, sizeof(ph_current_run->explanation), format, values);
    va_end(values);
    ph_current_run->ending = PH_REFUSED;
    ph_session_end(EXIT_FAILURE);
}

void ph_give_up(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fputs("phased: ", stderr);
    vfprintf(stderr, format, values);
    fputs("\n", stderr);
    va_end(values);
    if (ph_current_thread->loop && ph_current_thread->loop->handle_observer)
        ph_report_alive(ph_tracker_of(ph_current_thread->loop), stderr);
    ph_current_run->ending = PH_ENDLESS;
    ph_session_end(PH_EXIT_UNFINISHED);
}

static void on_end(bool timed_out)
{
    if ((ph_current_run->timed_out = timed_out))
        ph_current_run->ending = PH_ENDLESS;
    if (ph_js_memory_was_shared)
        ph_current_run->gaps |= PH_GAP_THREADS;
    ph_current_run->builtin_count = 0;
    for (size_t i = 0; i < main_js->builtin_count && i < PH_COUNT(ph_current_run->builtins); i++)
        ph_current_run->builtins[ph_current_run->builtin_count++] = main_js->builtin_order[i];
    ph_choices_end();
}

/* ---- Callbacks ---- */

static void on_enqueue(struct ph_observer *observer, struct ph_task *task)
{
    (void)observer;
    ph_timer_order_enqueued(task);
}

static void on_begin(struct ph_observer *observer, struct ph_task *task)
{
    (void)observer;
    if (task->kind == PH_KIND_TICK || task->kind == PH_KIND_MICROTASK) {
        if (++ph_current_run->jobs > PH_MAX_JOBS)
            ph_give_up("stopped after %d ticks and microtasks.", PH_MAX_JOBS);
        return;
    }
    if (++ph_current_run->callbacks > PH_MAX_CALLBACKS)
        ph_give_up("stopped after %d callbacks.", PH_MAX_CALLBACKS);
    ph_fingerprint_add(task->kind);
    ph_timer_order_begun(task);
    ph_scheduler_begun();
}

/* ---- The clock ---- */

static uint64_t monotonic(struct ph_clock *clock)
{
    (void)clock;
    if (ph_time_tick() && ph_current_run)
        ph_scheduler_pause();
    return ph_time_peek();
}

static uint64_t wall(struct ph_clock *clock)
{
    /* A new engine's first reading seeds its Math.random. */
    struct ph_loop *loop = ph_current_thread ? ph_current_thread->loop : NULL;
    if (loop && loop->microtasks == &loop->own_microtasks)
        return (random_state = ph_mix(random_state)) >> 2;
    return PH_VIRTUAL_EPOCH + monotonic(clock);
}

static void pause_until(struct ph_clock *clock, uint64_t deadline)
{
    (void)clock;
    ph_time_advance_to(deadline);
}

static void sleep_for(uint64_t duration)
{
    ph_time_advance_to(ph_time_now() + duration);
}

static void attach(struct ph_loop *loop)
{
    static struct ph_chooser chooser = {ph_choices_choose, ph_scheduler_poll};
    static struct ph_clock clock = {monotonic, wall, NULL, pause_until};
    loop->clock = &clock;
    loop->chooser = &chooser;
    loop->timers.origin = 0;
    loop->timers.store.symbolic_clock = &ph_simulated_clock;
}

static int fill_random(const struct ph_world *world, void *bytes, size_t size)
{
    (void)world;
    for (size_t at = 0; at < size; at++)
        ((uint8_t *)bytes)[at] = (uint8_t)(random_state = ph_mix(random_state));
    return 0;
}

static int send_signal(const struct ph_world *world, int pid, int number)
{
    pid = pid == PH_SIMULATED_PID ? getpid() : pid;
    if (pid == PH_SIMULATED_PID - 1)
        return number ? -EPERM : 0;
    if (number && pid != getpid() && !ph_simulation->live)
        ph_refuse("the program sends a signal to process %d.\n" PH_REFUSAL_ADVICE, pid);
    return ph_world_real.signal(world, pid, number);
}

/* ---- Starting ---- */

struct ph_js *ph_simulation_open(const struct ph_simulation *simulation, const struct ph_mode *mode,
                                 uint32_t seed)
{
    static struct ph_virtual_clock virtual_clock = {ph_time_peek, attach, ph_scheduler_busy};
    static struct ph_observer next_observer = {.enqueue = on_enqueue, .begin = on_begin};
    ph_simulation = simulation;
    random_state = seed;
    setenv("TZ", "UTC", !simulation->program->job);
    tzset();
    ph_threads_begin(sleep_for);
    session = (struct ph_session){
        .mode = mode,
        .program = simulation->program,
        .world = {ph_file_order_perform, ph_simulated_work, ph_threads_start, fill_random,
                  send_signal, &ph_simulated_sockets, &ph_simulated_http, .simulated = true},
        .clock = &virtual_clock,
        .excludes_cpu_wait = true,
        .timeout_status = PH_EXIT_UNFINISHED,
        .next_observer = &next_observer,
        .ended = on_end,
    };
    return main_js = ph_session_open(&session);
}

void ph_simulation_run(struct ph_sim_run *run)
{
    static char timeout[32];
    ph_current_run = run;
    run->gaps = ph_simulation->live ? PH_GAP_LIVE : 0;
    /* The descriptors of the process that we were forked from are shared with every other run. */
    ph_poller_close(main_js->loop);
    if (ph_poller_open(main_js->loop) < 0)
        ph_refuse("there are no descriptors left for a run");

    snprintf(timeout, sizeof(timeout), "%.3g s", (double)run->timeout / (double)PH_SECOND);
    session.timeout = run->timeout;
    session.timeout_text = timeout;
    session.all_locations = run->explains;
    session.no_paints = !run->paints;
    session.format = run->format;
    session.trace_fd = run->trace_fd;
    ph_session_run();
}
