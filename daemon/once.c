#include "daemon/once.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/io.h"
#include "daemon/jobs/lock.h"
#include "daemon/kinds/event.h"
#include "daemon/kinds/execution.h"
#include "daemon/log/mask.h"
#include "daemon/store/guest.h"
#include "daemon/time/duration.h"

struct run_batch {
    struct ph_config *config;
    const json_t *args;
    struct ph_supervisor supervisor;
    struct ph_signal interrupts[4];
    struct batch_run *runs;
    size_t count, active;
    struct {
        size_t next;
        unsigned capacity;
    } lanes[2]; /* for processes, and for checks */
    struct ph_guest guest;
    struct ph_buffer output[2];
    struct ph_task flusher;
    int status, write_error;
    bool on_terminal; /* stdout is then for a reader, and else it is the jobs' data */
    bool interrupted;
};

struct batch_run {
    struct run_batch *batch;
    const struct ph_spec *spec;
    struct ph_execution *execution;
    struct ph_timer wait; /* for a run of the job in another process */
    bool has_waited;
    json_t *state; /* that it was given */
};

static void flush(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct run_batch *batch = data;
    for (int i = 0; i < 2; i++) {
        int error = ph_write_all(STDOUT_FILENO + i, batch->output[i].bytes, batch->output[i].size);
        if (i == 0 && error && error != -EPIPE)
            batch->write_error = error;
        ph_buffer_truncate(&batch->output[i], 0);
    }
}

/* What is added goes out when the running callback ends. */
static struct ph_buffer *output(struct run_batch *batch, int fd)
{
    ph_next_tick(batch->supervisor.loop, &batch->flusher);
    return &batch->output[fd - STDOUT_FILENO];
}

static bool on_line(void *data, const struct ph_line *line)
{
    const struct batch_run *run = data;
    struct ph_buffer *out = output(run->batch, line->fd);
    if (run->batch->on_terminal && run->batch->count > 1)
        ph_buffer_format(out, "[%s] ", run->spec->name);
    ph_buffer_add(out, line->bytes, line->size);
    ph_buffer_text(out, line->ended || run->batch->count > 1 ? "\n" : "");
    return true;
}

static void complain(struct run_batch *batch, const char *job, const char *what, const char *why)
{
    char *masked = ph_masked_line(why);
    ph_buffer_format(output(batch, STDERR_FILENO), "phased: %s%s: %s\n", job, what, masked);
    free(masked);
}

static void fail(struct batch_run *run, const char *what, const char *why)
{
    complain(run->batch, run->spec->name, what, why);
    run->batch->status = 1;
}

static void advance(struct run_batch *batch);

static void leave(struct batch_run *run)
{
    struct run_batch *batch = run->batch;
    ph_lock_release(batch->guest.store.lock, run->spec->name);
    json_decref(run->state);
    run->execution = NULL;
    batch->lanes[run->spec->kind->is_check].capacity++;
    batch->active--;
}

static void on_end(void *data, const struct ph_run_outcome *outcome)
{
    struct batch_run *run = data;
    struct run_batch *batch = run->batch;
    const struct ph_spec *spec = run->spec;
    if (outcome->warning)
        complain(batch, spec->name, "", outcome->warning);
    if (!outcome->ok) {
        complain(batch, spec->name, " failed", outcome->result);
        batch->status = outcome->status;
    } else if (spec->kind->describe) {
        spec->kind->describe(spec, outcome, output(batch, STDOUT_FILENO));
    }
    struct ph_problem problem;
    if (outcome->state &&
        !ph_guest_save(&batch->guest, spec->name, run->state, outcome->state, &problem))
        fail(run, " failed to save its job.state", problem.text);
    leave(run);
    advance(batch);
}

/* It is then a log, as in CI or cron's mail, and not the jobs' data. */
static bool stdout_joins_stderr(void)
{
    struct stat out, errors;
    return fstat(STDOUT_FILENO, &out) == 0 && fstat(STDERR_FILENO, &errors) == 0 &&
           out.st_dev == errors.st_dev && out.st_ino == errors.st_ino;
}

static void start(struct batch_run *run)
{
    struct run_batch *batch = run->batch;
    json_t *event = ph_event_manual(run->spec);
    const struct ph_execution_options options = {run->spec,
                                                 json_string_value(event),
                                                 json_string_value(run->state),
                                                 batch->args,
                                                 .plain_stdout =
                                                     !batch->on_terminal && !stdout_joins_stderr(),
                                                 on_line,
                                                 on_end,
                                                 run};
    run->execution = ph_execute(&batch->supervisor, &options);
    json_decref(event);
}

/* Returns false if the run is given up. Waiting for a service would have no end. */
static bool wait_for_turn(struct batch_run *run)
{
    const struct ph_spec *spec = run->spec;
    if (spec->service || spec->overlap == PH_OVERLAP_SKIP) {
        fail(run, " was skipped",
             spec->service ? "it is a service, and is already running"
                           : "it is already running, and has `overlap: skip`");
        return false;
    }
    if (!run->has_waited)
        complain(run->batch, spec->name, " is already running", "waiting for that run to end");
    run->has_waited = true;
    ph_lock_line_up(run->batch->guest.store.lock, spec->name);
    ph_timer_start(run->batch->supervisor.loop, &run->wait, PH_LOCK_POLL);
    return true;
}

static void try_to_start(struct batch_run *run)
{
    struct ph_guest *guest = &run->batch->guest;
    const struct ph_spec *spec = run->spec;
    struct ph_problem problem;
    if (ph_lock_is_needed(spec) && !ph_lock_take(guest->store.lock, spec->name)) {
        if (!wait_for_turn(run))
            leave(run);
    } else if (spec->kind->is_script && !ph_guest_load(guest, spec->name, &run->state, &problem)) {
        fail(run, " was not run", problem.text);
        leave(run);
    } else {
        start(run);
    }
}

static void on_waited(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct batch_run *run = data;
    try_to_start(run);
    advance(run->batch);
}

static void advance(struct run_batch *batch)
{
    for (int lane = 0; lane < 2 && !batch->interrupted; lane++) {
        while (batch->lanes[lane].capacity && batch->lanes[lane].next < batch->count) {
            struct batch_run *run = &batch->runs[batch->lanes[lane].next++];
            if (run->spec->kind->is_check == lane) {
                batch->lanes[lane].capacity--;
                batch->active++;
                ph_timer_init(&run->wait, on_waited, run);
                try_to_start(run);
            }
        }
    }
    if (!batch->active)
        ph_loop_stop(batch->supervisor.loop);
}

static void on_interrupt(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct run_batch *batch = data;
    for (size_t i = 0; i < batch->count; i++)
        if (batch->runs[i].execution)
            ph_execution_interrupt(batch->runs[i].execution, "interrupted",
                                   batch->interrupted ? 0 : batch->runs[i].spec->stop_timeout);
    batch->interrupted = true;
    batch->status = 1;
    for (struct batch_run *run = batch->runs; run < batch->runs + batch->count; run++) {
        if (ph_task_active(&run->wait.task)) {
            ph_timer_stop(batch->supervisor.loop, &run->wait);
            leave(run);
        }
    }
    advance(batch);
}

/* A terminal that closes can cause two, and the second is no order to hurry. */
static void on_hang_up(struct ph_loop *loop, void *data)
{
    if (!((struct run_batch *)data)->interrupted)
        on_interrupt(loop, data);
}

/* As under nohup. */
static bool is_ignored(int number)
{
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

static void run_batch(struct run_batch *batch, struct ph_loop *loop)
{
    struct ph_problem problem;
    ph_supervisor_open(&batch->supervisor, loop);
    ph_task_init(&batch->flusher, flush, batch);
    ph_signal_start(loop, &batch->interrupts[0], SIGINT, on_interrupt, batch);
    ph_signal_start(loop, &batch->interrupts[1], SIGTERM, on_interrupt, batch);
    if (!is_ignored(SIGQUIT))
        ph_signal_start(loop, &batch->interrupts[2], SIGQUIT, on_interrupt, batch);
    if (!is_ignored(SIGHUP))
        ph_signal_start(loop, &batch->interrupts[3], SIGHUP, on_hang_up, batch);
    if (ph_guest_open(&batch->guest, batch->config->state, &problem)) {
        advance(batch);
    } else {
        complain(batch, "", "no job was run", problem.text);
        batch->status = 1;
    }
    if (batch->active)
        ph_loop_run(loop, PH_RUN_ALL);
    if (*batch->guest.notice.text)
        complain(batch, "", "warning", batch->guest.notice.text);
    ph_guest_close(&batch->guest);
    flush(loop, batch);
    if (batch->write_error) {
        fprintf(stderr, "phased: cannot write the output: %s\n", strerror(-batch->write_error));
        batch->status = 1;
    }
}

int ph_run_once(struct ph_config *config, const struct ph_spec *only, const json_t *args)
{
    struct run_batch batch = {config, args,
                              .lanes = {{0, config->concurrency}, {0, config->http_concurrency}}};
    batch.runs = ph_allocate(config->count, sizeof(struct batch_run));
    for (const struct ph_spec *spec = config->specs; spec < config->specs + config->count; spec++)
        if (only ? spec == only : spec->every || spec->cron || spec->service)
            batch.runs[batch.count++] = (struct batch_run){.batch = &batch, spec};
    batch.on_terminal = isatty(STDOUT_FILENO);

    struct ph_loop *loop = NULL;
    int error = batch.count ? ph_loop_new(&ph_mode_node, &loop) : 0;
    if (error)
        fprintf(stderr, "phased: cannot start: %s\n", strerror(-error));
    else if (!batch.count)
        fputs("phased: every job here waits to be called; run one with --job NAME\n", stderr);
    else
        run_batch(&batch, loop);
    ph_loop_free(loop);
    ph_buffer_free(&batch.output[0]);
    ph_buffer_free(&batch.output[1]);
    free(batch.runs);
    return only && !error ? batch.status : error || batch.status;
}
