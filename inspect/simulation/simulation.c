#include "inspect/simulation/simulation.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/openssl.h"
#include "inspect/simulation/absences.h"
#include "inspect/simulation/choices.h"
#include "inspect/simulation/clock_readings.h"
#include "inspect/simulation/clues.h"
#include "inspect/simulation/explorer.h"
#include "inspect/simulation/file_calls.h"
#include "inspect/simulation/files.h"
#include "inspect/simulation/monitors.h"
#include "inspect/simulation/reduction/process_uses.h"
#include "inspect/simulation/reduction/socket_uses.h"
#include "inspect/simulation/reduction/steps.h"
#include "inspect/simulation/scheduler.h"
#include "inspect/simulation/symbolic_time.h"
#include "inspect/simulation/threads.h"
#include "inspect/simulation/timer_order.h"
#include "inspect/simulation/virtual_clock.h"
#include "inspect/simulation/world.h"
#include "js/host/builtins.h"
#include "js/host/shared_memory.h"

static struct ph_session session;
static struct ph_js *main_js;
static uint64_t random_state;

/* ---- The end ---- */

static void on_end(bool timed_out)
{
    if ((ph_current_run->timed_out = timed_out))
        ph_current_run->ending = PH_ENDLESS;
    if (ph_js_memory_was_shared)
        ph_current_run->gaps |= PH_GAP_THREADS;
    ph_current_run->used_libcrypto = ph_crypto.OPENSSL_init_crypto;
    ph_current_run->builtin_count = 0;
    for (size_t i = 0; i < main_js->builtin_count && i < PH_COUNT(ph_current_run->builtins); i++)
        ph_current_run->builtins[ph_current_run->builtin_count++] = main_js->builtin_order[i];
    ph_clues_charge("");
    const struct ph_loop *loop = ph_current_thread ? ph_current_thread->loop : NULL;
    if (ph_current_run->ending == PH_ENDLESS && !timed_out && loop && loop->handle_observer)
        ph_clues_note_waits(loop);
    ph_choices_end();
    ph_steps_end();
}

/* ---- Callbacks ---- */

static void on_enqueue(struct ph_observer *observer, struct ph_task *task)
{
    (void)observer;
    ph_origins_enqueued(task);
    ph_timer_order_enqueued(task);
    ph_steps_enqueued(task);
}

static void on_cancel(struct ph_observer *observer, struct ph_task *task)
{
    (void)observer;
    ph_steps_cancelled(task);
}

static void on_begin(struct ph_observer *observer, struct ph_task *task)
{
    (void)observer;
    ph_origins_begun(task);
    struct ph_loop *loop = ph_current_thread->loop;
    if (task->kind == PH_KIND_SCRIPT && ph_current_run->explains && loop->handle_observer)
        ph_clues_watch_awaits(ph_tracker_of(loop));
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
    ph_steps_begun(task);
}

/* ---- The loop's own questions ---- */

static void explain_early_click(const struct ph_loop *loop)
{
    const struct ph_pending_task *each =
        loop->handle_observer ? ph_tracker_of(loop)->pending_tasks : NULL;
    while (each && !(ph_has_ref(each->task) && ph_origin_of(each->task).site))
        each = each->hh.next;
    if (each)
        ph_explain_choice("the user clicked while the page still waited for %s",
                          ph_describe_wait(each->task).text);
    else
        ph_explain_choice("the user clicked before the page had finished its earlier work");
}

static unsigned choose(struct ph_chooser *chooser, enum ph_choice choice, unsigned count)
{
    (void)chooser;
    static const char *const explanations[] = {
        [PH_CHOICE_QUICK_START] =
            "the loop started within the main script's millisecond, before a 1 ms timer was due",
        [PH_CHOICE_TIMER_TURN] = "a fourth delayed timer ran while another task waited",
        [PH_CHOICE_FRAME_LATE] = "the first frame came a whole period after it was requested",
        [PH_CHOICE_FRAME_TURN] = "a frame and a waiting task changed places",
        [PH_CHOICE_IDLE_PUT_OFF] = "an idle period was put off",
        [PH_CHOICE_PARSER_YIELD] = "the parser let waiting tasks run before it went on",
    };
    if (choice == PH_CHOICE_SENDER_SLOW) {
        ph_scheduler_yield();
        return 0;
    }
    /* Ready descriptors are put in order by ph_scheduler_poll(). */
    unsigned option = choice == PH_CHOICE_READY ? 0 : ph_decide(count, NULL);
    if (choice == PH_CHOICE_QUICK_START)
        ph_steps_note_choice(PH_KIND_OF_TIME);
    if (option && choice == PH_CHOICE_EARLY_CLICK && ph_current_run->explains)
        explain_early_click(ph_current_thread->loop);
    if (option && choice < PH_COUNT(explanations) && explanations[choice])
        ph_explain_choice("%s", explanations[choice]);
    return option;
}

/* ---- The clock ---- */

static uint64_t read_clock(bool for_date)
{
    ph_readings_take(for_date);
    if (ph_time_tick() && ph_current_run)
        ph_scheduler_pause();
    ph_steps_note_input(ph_time_peek() / PH_MS);
    return ph_time_peek();
}

static uint64_t monotonic(struct ph_clock *clock)
{
    (void)clock;
    return read_clock(false);
}

static uint64_t wall(struct ph_clock *clock)
{
    (void)clock;
    /* A new engine's first reading seeds its Math.random. */
    struct ph_loop *loop = ph_current_thread ? ph_current_thread->loop : NULL;
    if (loop && loop->microtasks == &loop->own_microtasks)
        return (random_state = ph_mix(random_state)) >> 2;
    return PH_VIRTUAL_EPOCH + read_clock(true);
}

static void pause_until(struct ph_clock *clock, uint64_t deadline)
{
    (void)clock;
    ph_time_advance_to(deadline);
}

static void sleep_for(uint64_t duration)
{
    ph_time_advance_to(ph_time_now() + duration);
    ph_steps_note_wait(duration);
}

static void attach(struct ph_loop *loop)
{
    static struct ph_chooser chooser = {choose, ph_scheduler_poll};
    static struct ph_clock clock = {monotonic, wall, NULL, pause_until};
    ph_current_thread->loop = loop;
    loop->clock = &clock;
    loop->chooser = &chooser;
    loop->timers.origin = 0;
    loop->timers.store.symbolic_clock = &ph_simulated_clock;
}

static int fill_random(const struct ph_world *world, void *bytes, size_t size)
{
    (void)world;
    ph_steps_note_random();
    for (size_t at = 0; at < size; at++)
        ((uint8_t *)bytes)[at] = (uint8_t)(random_state = ph_mix(random_state));
    return 0;
}

static int start_thread(const struct ph_world *world, void *(*run)(void *), void *data,
                        size_t stack)
{
    ph_steps_give_up();
    return ph_threads_start(world, run, data, stack);
}

static int send_signal(const struct ph_world *world, int pid, int number)
{
    if (number)
        ph_steps_give_up();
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
    static struct ph_virtual_clock virtual_clock = {ph_time_peek, attach, ph_threads_detach_loop,
                                                    ph_scheduler_busy};
    static struct ph_observer next_observer = {
        .enqueue = on_enqueue, .cancel = on_cancel, .begin = on_begin};
    ph_simulation = simulation;
    if (simulation->explores)
        ph_explorer_install();
    random_state = seed;
    setenv("TZ", "UTC", !simulation->program->job);
    tzset();
    ph_threads_begin(sleep_for);
    session = (struct ph_session){
        .mode = mode,
        .program = simulation->program,
        .world = {ph_file_order_perform, ph_simulated_work, start_thread, fill_random, send_signal,
                  ph_steps_follow_sockets(&ph_simulated_sockets), &ph_simulated_http,
                  &ph_simulated_processes, &ph_simulated_monitors, .simulated = true},
        .clock = &virtual_clock,
        .excludes_cpu_wait = true,
        .timeout_status = PH_EXIT_UNFINISHED,
        .next_observer = &next_observer,
        .ended = on_end,
    };
    return main_js = ph_session_open(&session);
}

/* The module loader does not need the file, so a name that cannot be written is no error. */
static void save_source(const struct ph_js_options *program)
{
    const struct ph_world *world = &session.world;
    char path[PATH_MAX];
    snprintf(path, sizeof(path), "%s", program->file);
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        ph_simulated_file(world, &(struct ph_file_op){PH_FILE_MKDIR, path, .mode = 0777});
    }
    struct ph_file_op open = {PH_FILE_OPEN, path, .flags = O_WRONLY | O_CREAT | O_TRUNC,
                              .mode = 0666};
    int fd = (int)ph_simulated_file(world, &open);
    if (fd < 0)
        return;
    ph_simulated_file(world, &(struct ph_file_op){PH_FILE_WRITE, .fd = fd,
                                                  .bytes = (char *)program->source,
                                                  .size = strlen(program->source)});
    ph_simulated_file(world, &(struct ph_file_op){PH_FILE_CLOSE, .fd = fd});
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
    if (ph_simulation->saves_source)
        save_source(ph_simulation->program);

    snprintf(timeout, sizeof(timeout), "%.3g s", (double)run->timeout / (double)PH_SECOND);
    session.timeout = run->timeout;
    session.timeout_text = timeout;
    session.all_locations = run->explains;
    session.no_paints = !run->paints;
    session.format = run->format;
    session.trace_fd = run->trace_fd;
    ph_traffic_begin();
    if (ph_simulation->explores && session.mode == &ph_mode_node)
        ph_absences_watch(main_js);
    if (ph_simulation->reduces && !run->explains)
        ph_steps_begin(main_js);
    ph_session_run();
}
