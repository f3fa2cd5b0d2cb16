#include "daemon/once.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/io.h"
#include "daemon/kinds/event.h"
#include "daemon/kinds/execution.h"
#include "daemon/log/mask.h"
#include "daemon/store/store.h"
#include "daemon/time/duration.h"

struct run_batch {
    struct ph_config *config;
    const json_t *args;
    struct ph_supervisor supervisor;
    struct ph_signal interrupts[2];
    struct batch_run *runs;
    size_t count, started, ended;
    struct {
        size_t next;
        unsigned capacity;
    } lanes[2]; /* for processes, and for checks */
    json_t *stored, *unsaved;
    struct ph_timer saver;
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

static const char *state_in(const json_t *stored, const char *name)
{
    const char *state = json_string_value(
        json_object_get(json_object_get(json_object_get(stored, "jobs"), name), "state"));
    return state ? state : "{}";
}

static void complain(struct run_batch *batch, const char *job, const char *what, const char *why)
{
    char *masked = ph_masked_line(why);
    ph_buffer_format(output(batch, STDERR_FILENO), "phased: %s%s: %s\n", job, what, masked);
    free(masked);
}

/* Changes nothing else in the file, and holds the lock only meanwhile. */
static bool merge_into_file(const char *folder, json_t *changes, struct ph_problem *problem)
{
    struct ph_store store;
    if (!ph_store_open(&store, folder, problem))
        return false;
    json_t *stored;
    bool saved = ph_store_read(folder, &stored, problem) == PH_STORED_VALID;
    if (saved) {
        json_object_update_recursive(json_object_get(stored, "jobs"), changes);
        char *text = ph_must(json_dumps(stored, JSON_COMPACT));
        int error = ph_store_write(&store, text, strlen(text));
        saved = !error || ph_problem(problem, "%s", strerror(-error));
        free(text);
    }
    json_decref(stored);
    ph_store_close(&store);
    return saved;
}

static void save(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct run_batch *batch = data;
    struct ph_problem problem;
    if (json_object_size(batch->unsaved) &&
        !merge_into_file(batch->config->state, batch->unsaved, &problem))
        complain(batch, "", "job.state was not saved", problem.text);
    json_object_clear(batch->unsaved);
}

/* Runs that end close together share one save. */
static void keep_state(struct run_batch *batch, const char *name, const char *state)
{
    if (strcmp(state, state_in(batch->stored, name)) == 0)
        return;
    json_object_set_new(batch->unsaved, name, json_pack("{s:s}", "state", state));
    if (!ph_task_active(&batch->saver.task))
        ph_timer_start(batch->supervisor.loop, &batch->saver, PH_SECOND);
}

static void advance(struct run_batch *batch);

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
    if (outcome->ok && outcome->state)
        keep_state(batch, spec->name, outcome->state);
    run->execution = NULL;
    batch->lanes[spec->kind->is_check].capacity++;
    batch->ended++;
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
                                                 state_in(batch->stored, run->spec->name),
                                                 batch->args,
                                                 .plain_stdout =
                                                     !batch->on_terminal && !stdout_joins_stderr(),
                                                 on_line,
                                                 on_end,
                                                 run};
    run->execution = ph_execute(&batch->supervisor, &options);
    batch->started++;
    json_decref(event);
}

static void advance(struct run_batch *batch)
{
    for (int lane = 0; lane < 2 && !batch->interrupted; lane++) {
        while (batch->lanes[lane].capacity && batch->lanes[lane].next < batch->count) {
            struct batch_run *run = &batch->runs[batch->lanes[lane].next++];
            if (run->spec->kind->is_check == lane) {
                batch->lanes[lane].capacity--;
                start(run);
            }
        }
    }
    if (batch->ended == batch->started)
        ph_loop_stop(batch->supervisor.loop);
}

static void on_interrupt(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct run_batch *batch = data;
    for (size_t i = 0; i < batch->count; i++)
        if (batch->runs[i].execution)
            ph_execution_stop(batch->runs[i].execution, "interrupted",
                              batch->interrupted ? 0 : batch->runs[i].spec->stop_timeout);
    batch->interrupted = true;
    batch->status = 1;
}

static void run_batch(struct run_batch *batch, struct ph_loop *loop)
{
    struct ph_problem problem;
    ph_supervisor_open(&batch->supervisor, loop);
    ph_task_init(&batch->flusher, flush, batch);
    ph_timer_init(&batch->saver, save, batch);
    batch->unsaved = ph_must(json_object());
    ph_signal_start(loop, &batch->interrupts[0], SIGINT, on_interrupt, batch);
    ph_signal_start(loop, &batch->interrupts[1], SIGTERM, on_interrupt, batch);
    if (ph_store_read(batch->config->state, &batch->stored, &problem) != PH_STORED_VALID)
        complain(batch, "", "jobs start with no job.state", problem.text);
    advance(batch);
    ph_loop_run(loop, PH_RUN_ALL);
    save(loop, batch);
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
            batch.runs[batch.count++] = (struct batch_run){&batch, spec, NULL};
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
    json_decref(batch.stored);
    json_decref(batch.unsaved);
    ph_buffer_free(&batch.output[0]);
    ph_buffer_free(&batch.output[1]);
    free(batch.runs);
    return only && !error ? batch.status : error || batch.status;
}
