#include "inspect/trace/session.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <strings.h>
#include <time.h>
#include <unistd.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#include "base/terminal.h"
#include "inspect/trace/stuck.h"
#include "inspect/trace/transfers.h"
#include "js/program.h"

/* A plain run is watched only until it proves busy; with a timeout, its stacks are for longer. */
enum { PLAIN_CAPTURES = 128, TIMEOUT_CAPTURES = 20000 };

enum { LONGEST_NOTE = 1 << 20 };

#define TIMEOUT_SIGNAL (SIGRTMIN + 1)
#define NOTABLE_HOLD_UP (50 * PH_MS)

static struct ph_session *session;
static struct ph_js *main_js;
static struct ph_tracker main_tracker;
static struct ph_trace *trace;
static uint64_t started;
static bool running;
static _Thread_local bool in_worker; /* known only under a virtual clock */
static volatile sig_atomic_t asked, timed_out, fatal_signal, attended;

const struct ph_trace_format *ph_trace_format_for(const char *target)
{
    const char *dot = strrchr(target, '.');
    if (!dot)
        return strcmp(target, "-") == 0 ? &ph_trace_text : NULL;
    if (strcasecmp(dot, ".json") == 0)
        return &ph_trace_chrome;
    return strcasecmp(dot, ".html") == 0 || strcasecmp(dot, ".htm") == 0 ? &ph_trace_page : NULL;
}

/* ---- Ending ---- */

static void close_trace(void)
{
    int error = trace ? ph_trace_close(trace) : 0;
    if (error && error != -EPIPE)
        fprintf(stderr, "phased: cannot write the trace: %s\n", strerror(-error));
}

/* `location` may be NULL. */
static void note_exit(const char *reason, int status, const struct ph_location *location)
{
    struct ph_event event = {.type = PH_EVENT_EXIT,
                             .time = main_tracker.time,
                             .number = (uint8_t)status,
                             .location = location,
                             .text = reason,
                             .size = strlen(reason)};
    if (trace && in_worker)
        ph_trace_write(trace, &event);
    else if (trace)
        ph_tracker_write(&main_tracker, &event);
}

static _Noreturn void end(const char *reason, int status, const struct ph_location *location)
{
    note_exit(reason, status, location);
    if (trace && !in_worker)
        ph_tracker_unwind(&main_tracker);
    ph_terminal_restore();
    close_trace();
    if (session->ended)
        session->ended(timed_out);
    _exit(status);
}

void ph_session_end(int status)
{
    end("stopped", status, NULL);
}

static void on_exit_call(struct ph_js *js, int code)
{
    end("exit", code, trace ? ph_location_here(js) : NULL);
}

static _Noreturn void die_of(int number)
{
    note_exit("signal", 128 + number, NULL);
    if (trace)
        ph_tracker_unwind(&main_tracker);
    ph_terminal_restore();
    close_trace();
    signal(number, SIG_DFL);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    _exit(128 + number);
}

/* ---- Signals: acted on by the main thread, between callbacks or at the engine's interrupt ---- */

static struct ph_wake signal_wake;
static struct ph_diagnosis diagnosis;
static timer_t alarm_timer;

static void conclude(void)
{
    asked = false;
    if (timed_out)
        fprintf(stderr, "phased: timed out after %s.\n", session->timeout_text);
    else
        fprintf(stderr, "phased: %s is still running.\n", ph_short_path(session->program->file));
    ph_diagnosis_report(&diagnosis, stderr);
    if (timed_out)
        end("timeout", session->timeout_status, NULL);
    diagnosis.tracker = NULL;
    main_tracker.stepped = NULL;
    ph_tracker_watch_jobs(&main_tracker, trace != NULL);
}

static void attend(bool in_script);

static void on_step(struct ph_tracker *tracker)
{
    (void)tracker;
    attend(false);
}

static void attend(bool in_script)
{
    attended = true;
    if (fatal_signal)
        die_of(fatal_signal);
    if (!asked || main_js->exiting)
        return;
    if (!diagnosis.tracker) {
        diagnosis = ph_diagnosis_open(&main_tracker);
        main_tracker.stepped = on_step;
    }
    if (ph_diagnosis_done(&diagnosis, in_script))
        conclude();
}

static void on_wake(struct ph_loop *loop, void *data)
{
    (void)loop, (void)data;
    attend(false);
}

/* A second has gone by inside one call of the engine or the system, so nothing else is under way.
 */
static void give_up(void)
{
    if (trace && pthread_mutex_trylock(&trace->lock) == 0)
        pthread_mutex_unlock(&trace->lock);
    else
        trace = NULL;
    if (fatal_signal)
        die_of(fatal_signal);
    main_js->exiting = true;
    if (!diagnosis.tracker)
        diagnosis = ph_diagnosis_open(&main_tracker);
    conclude();
}

static void set_alarm(uint64_t delay)
{
    struct itimerspec when = {{1, 0}, ph_timespec(delay)};
    timer_settime(alarm_timer, 0, &when, NULL);
}

/* How long the main thread has waited for a processor since the last call; 0 if the kernel does not
 * say. */
static uint64_t newly_held_up(void)
{
    static uint64_t before;
    char text[64] = "";
    int fd = open("/proc/self/schedstat", O_RDONLY | O_CLOEXEC);
    const char *field = fd >= 0 && read(fd, text, sizeof(text) - 1) > 0 ? strchr(text, ' ') : NULL;
    close(fd);
    uint64_t last = before;
    before = field ? strtoull(field, NULL, 10) : before;
    return before - last;
}

static void on_alarm(void)
{
    bool overtime = timed_out || fatal_signal;
    uint64_t held_up = newly_held_up();
    if ((overtime || session->excludes_cpu_wait) && held_up > NOTABLE_HOLD_UP) {
        set_alarm(held_up);
        return;
    }
    if (overtime && !attended)
        give_up();
    attended = false;
    timed_out = asked = true;
}

void ph_session_stop_timeout(bool stopped)
{
    static struct itimerspec left;
    if (session->timeout)
        timer_settime(alarm_timer, 0, stopped ? &(struct itimerspec){0} : &left,
                      stopped ? &left : NULL);
}

void ph_session_restart_timeout(uint64_t timeout)
{
    timer_create(CLOCK_MONOTONIC,
                 &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = TIMEOUT_SIGNAL},
                 &alarm_timer);
    if (timeout)
        set_alarm(timeout);
}

static void on_signal(int number)
{
    int saved = errno;
    if (number == TIMEOUT_SIGNAL) {
        on_alarm();
    } else if (number == SIGUSR1) {
        asked = true;
    } else {
        fatal_signal = number;
        attended = false;
        set_alarm(PH_SECOND);
    }
    if (asked || fatal_signal)
        ph_wake_send(&signal_wake);
    errno = saved;
}

/* A script that listens for one of these takes it over. */
static void catch_signal(int number)
{
    struct sigaction former;
    sigaction(number, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART},
              &former);
    if (former.sa_handler == SIG_IGN && number != SIGUSR1)
        sigaction(number, &former, NULL);
}

static void listen_for_signals(void)
{
    ph_wake_start(main_js->loop, &signal_wake, on_wake, NULL);
    ph_unref(main_js->loop, &signal_wake.task);
    catch_signal(SIGUSR1);
    if (!trace && !session->timeout)
        return;
    catch_signal(TIMEOUT_SIGNAL);
    ph_session_restart_timeout(session->timeout);
    const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; trace && i < PH_COUNT(endings); i++)
        catch_signal(endings[i]);
}

/* ---- Each runtime ---- */

static uint64_t elapsed(void)
{
    return session->clock ? session->clock->peek() : ph_read_clock(CLOCK_MONOTONIC) - started;
}

static void track(struct ph_tracker *tracker, struct ph_js *js, unsigned thread)
{
    bool all_locations = trace || session->all_locations;
    *tracker = (struct ph_tracker){
        .trace = trace,
        .now = elapsed,
        .thread = thread,
        .captures = all_locations            ? UINT64_MAX
                    : session->next_observer ? 0
                    : session->timeout       ? TIMEOUT_CAPTURES
                                             : PLAIN_CAPTURES,
        .may_detach = !all_locations && !session->timeout && !session->next_observer,
        .next_observer = session->next_observer,
        .calls.detail = session->calls                       ? PH_CALLS_ALL
                        : trace && trace->format->for_viewer ? PH_CALLS_SOME
                                                             : PH_CALLS_NONE,
    };
    js->tracing = trace && !session->no_paints;
    ph_tracker_start(tracker, js);
}

static void on_enter(struct ph_js *js)
{
    static atomic_uint workers;
    if (session->clock) {
        in_worker = running;
        session->clock->attach(js->loop);
    }
    struct ph_tracker *tracker =
        running && (trace || session->next_observer) ? malloc(sizeof(*tracker)) : NULL;
    if (tracker)
        track(tracker, js, ++workers);
}

static void on_leave(struct ph_js *js)
{
    if (js->loop->handle_observer) {
        struct ph_tracker *tracker = ph_tracker_of(js->loop);
        ph_tracker_stop(tracker);
        if (js != main_js)
            free(tracker);
    }
    in_worker = false;
    if (session->clock)
        session->clock->detach();
}

static void on_interrupt(struct ph_js *js)
{
    if (js == main_js && running)
        attend(true);
    if (session->clock && running)
        session->clock->busy();
}

static bool on_output(struct ph_js *js, int fd, const char *bytes, size_t size)
{
    /* A worker's output comes by again, when its parent writes it. */
    if (!trace || js != main_js || !js->loop->handle_observer)
        return false;
    ph_tracker_note(ph_tracker_of(js->loop), PH_EVENT_OUTPUT, (uint64_t)fd, bytes, size);
    return trace->format->shows_output;
}

static void on_child(struct ph_js *js, bool ended, const char *text)
{
    if (!js->loop->handle_observer)
        return;
    struct ph_tracker *tracker = ph_tracker_of(js->loop);
    tracker->child_site = ended ? NULL : ph_location_here(js);
    tracker->child = ended ? NULL : text;
    ph_tracker_note(tracker, ended ? PH_EVENT_WAITED : PH_EVENT_WAIT, 0, text, strlen(text));
}

static void on_note(struct ph_js *js, enum ph_js_note kind, JSValueConst value)
{
    if (!trace || !js->loop->handle_observer ||
        (kind != PH_NOTE_PAINT && !trace->format->for_viewer))
        return;
    struct ph_tracker *tracker = ph_tracker_of(js->loop);
    if (kind == PH_NOTE_UNCAUGHT || kind == PH_NOTE_UNHANDLED) {
        ph_calls_uncaught(tracker, value, kind == PH_NOTE_UNHANDLED);
        return;
    }
    size_t size;
    const char *text = JS_ToCStringLen(js->ctx, &size, value);
    if (text && size <= LONGEST_NOTE)
        ph_tracker_note(tracker, kind == PH_NOTE_PAINT ? PH_EVENT_PAINT : PH_EVENT_PAGE, 0, text,
                        size);
    JS_FreeCString(js->ctx, text);
}

static bool is_traced(struct ph_js *js)
{
    (void)js;
    return session->format != NULL;
}

static uint64_t on_exchange(struct ph_js *js, bool served, const char *method, const char *url)
{
    return ph_transfers_note_start(js->loop, served ? PH_EVENT_SERVE : PH_EVENT_REQUEST, method,
                                   url);
}

static void on_exchange_end(struct ph_js *js, uint64_t number, const char *how)
{
    ph_transfers_note_end(js->loop, number, how);
}

struct ph_js *ph_session_open(struct ph_session *opened)
{
    static const struct ph_js_inspector inspector = {on_enter,  on_leave,    on_interrupt,
                                                     on_output, on_child,    on_note,
                                                     is_traced, on_exchange, on_exchange_end};
    session = opened;
    ph_js_inspector = &inspector;
    session->program->exit = on_exit_call;
    if (session->clock || session->format)
        ph_transfers_observe(&session->world);

    struct ph_loop *loop;
    int error = ph_loop_new(session->mode, &loop);
    if (!error) {
        loop->world = &session->world;
        main_js = ph_program_new(loop, session->program);
    }
    if (!main_js)
        fprintf(stderr, "phased: cannot start: %s\n", strerror(error ? -error : ENOMEM));
    return main_js;
}

void ph_session_run(void)
{
    if (session->format && !(trace = ph_trace_open(session->format, session->trace_fd,
                                                   session->mode, session->program))) {
        fputs("phased: out of memory\n", stderr);
        _exit(EXIT_FAILURE);
    }
    listen_for_signals();
    started = session->clock ? 0 : elapsed();
    track(&main_tracker, main_js, 0);
    main_tracker.ignored = &signal_wake.task;
    running = true;
    int status = ph_js_run(main_js);
    if (timed_out && diagnosis.tracker)
        conclude();
#if defined(__SANITIZE_ADDRESS__) || defined(PH_ORDERLY_EXIT)
    /* Otherwise the end of the process frees everything, faster than we could. */
    if (!session->clock) {
        struct ph_loop *loop = main_js->loop;
        note_exit("idle", status, NULL);
        ph_js_free(main_js);
        signal(SIGUSR1, SIG_IGN);
        ph_loop_free(loop);
        close_trace();
#ifdef __SANITIZE_ADDRESS__
        /* Now, since OpenSSL's exit handler orphans the state of a worker's thread as it ends. */
        __lsan_do_leak_check();
#endif
        exit(status);
    }
#endif
    end("idle", status, NULL);
}
