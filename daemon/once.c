#include "daemon/once.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/io.h"
#include "daemon/duration.h"
#include "daemon/event.h"
#include "daemon/execution.h"
#include "daemon/mask.h"
#include "daemon/store.h"

struct batch {
    struct ph_config *config;
    const json_t *args;
    struct ph_children children;
    struct ph_signal interrupts[2];
    struct turn *turns;
    size_t count, started, ended;
    struct {
        size_t next;
        unsigned room;
    } lanes[2]; /* for processes, and for HTTP checks */
    json_t *stored, *unsaved;
    struct ph_timer saver;
    struct ph_buffer output[2];
    struct ph_task flusher;
    int status, write_error;
    bool on_terminal; /* stdout is then for a reader, and else it is the jobs' data */
    bool interrupted;
};

struct turn {
    struct batch *batch;
    const struct ph_spec *spec;
    struct ph_execution *execution;
};

static void flush(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct batch *batch = data;
    for (int i = 0; i < 2; i++) {
        int error = ph_write_all(STDOUT_FILENO + i, batch->output[i].bytes, batch->output[i].size);
        if (i == 0 && error && error != -EPIPE)
            batch->write_error = error;
        batch->output[i].size = 0;
    }
}

/* What is added goes out when the running callback ends. */
static struct ph_buffer *output(struct batch *batch, int fd)
{
    ph_next_tick(batch->children.loop, &batch->flusher);
    return &batch->output[fd - STDOUT_FILENO];
}

static bool on_line(void *data, const struct ph_line *line)
{
    const struct turn *turn = data;
    struct ph_buffer *out = output(turn->batch, line->fd);
    if (turn->batch->on_terminal && turn->batch->count > 1)
        ph_buffer_format(out, "[%s] ", turn->spec->name);
    ph_buffer_add(out, line->bytes, line->size);
    ph_buffer_text(out, line->ended || turn->batch->count > 1 ? "\n" : "");
    return true;
}

static const char *state_in(const json_t *stored, const char *name)
{
    const char *state = json_string_value(
        json_object_get(json_object_get(json_object_get(stored, "jobs"), name), "state"));
    return state ? state : "{}";
}

static void complain(struct batch *batch, const char *job, const char *what, const char *why)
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
    bool saved = ph_store_read(folder, &stored, problem) == PH_STORED_SOUND;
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
    struct batch *batch = data;
    struct ph_problem problem;
    if (json_object_size(batch->unsaved) &&
        !merge_into_file(batch->config->state, batch->unsaved, &problem))
        complain(batch, "", "job.state was not saved", problem.text);
    json_object_clear(batch->unsaved);
}

/* Runs that end close together share one save. */
static void keep_state(struct batch *batch, const char *name, const char *state)
{
    if (strcmp(state, state_in(batch->stored, name)) == 0)
        return;
    json_object_set_new(batch->unsaved, name, json_pack("{s:s}", "state", state));
    if (!ph_task_active(&batch->saver.task))
        ph_timer_start(batch->children.loop, &batch->saver, PH_SECOND);
}

static void advance(struct batch *batch);

static void on_end(void *data, const struct ph_outcome *outcome)
{
    struct turn *turn = data;
    struct batch *batch = turn->batch;
    const struct ph_spec *spec = turn->spec;
    if (!outcome->ok) {
        complain(batch, spec->name, " failed", outcome->result);
        batch->status = outcome->status;
    } else if (spec->http) {
        ph_buffer_format(output(batch, STDOUT_FILENO), "%s: %s in %s\n", spec->name,
                         outcome->result, ph_duration_format(outcome->duration).text);
    }
    if (outcome->ok && outcome->state)
        keep_state(batch, spec->name, outcome->state);
    turn->execution = NULL;
    batch->lanes[spec->http != NULL].room++;
    batch->ended++;
    advance(batch);
}

static void start(struct turn *turn)
{
    struct batch *batch = turn->batch;
    json_t *event = ph_event_manual(turn->spec);
    const struct ph_order order = {turn->spec,
                                   json_string_value(event),
                                   state_in(batch->stored, turn->spec->name),
                                   batch->args,
                                   .plain_stdout = !batch->on_terminal,
                                   on_line,
                                   on_end,
                                   turn};
    turn->execution = ph_execute(&batch->children, &order);
    batch->started++;
    json_decref(event);
}

static void advance(struct batch *batch)
{
    for (int http = 0; http < 2 && !batch->interrupted; http++) {
        while (batch->lanes[http].room && batch->lanes[http].next < batch->count) {
            struct turn *turn = &batch->turns[batch->lanes[http].next++];
            if ((turn->spec->http != NULL) == http) {
                batch->lanes[http].room--;
                start(turn);
            }
        }
    }
    if (batch->ended == batch->started)
        ph_loop_stop(batch->children.loop);
}

static void on_interrupt(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct batch *batch = data;
    batch->interrupted = true;
    batch->status = 1;
    for (size_t i = 0; i < batch->count; i++)
        if (batch->turns[i].execution)
            ph_execution_stop(batch->turns[i].execution, "interrupted", PH_KILL_PATIENCE);
}

static void run_batch(struct batch *batch, struct ph_loop *loop)
{
    struct ph_problem problem;
    ph_children_open(&batch->children, loop);
    ph_task_init(&batch->flusher, flush, batch);
    ph_timer_init(&batch->saver, save, batch);
    batch->unsaved = ph_must(json_object());
    ph_signal_start(loop, &batch->interrupts[0], SIGINT, on_interrupt, batch);
    ph_signal_start(loop, &batch->interrupts[1], SIGTERM, on_interrupt, batch);
    if (ph_store_read(batch->config->state, &batch->stored, &problem) != PH_STORED_SOUND)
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
    struct batch batch = {config, args,
                          .lanes = {{0, config->concurrency}, {0, config->http_concurrency}}};
    batch.turns = ph_allocate(config->count, sizeof(struct turn));
    for (const struct ph_spec *spec = config->specs; spec < config->specs + config->count; spec++)
        if (only ? spec == only : spec->every || spec->cron || spec->service)
            batch.turns[batch.count++] = (struct turn){&batch, spec, NULL};
    batch.on_terminal = isatty(STDOUT_FILENO);

    struct ph_loop *loop = NULL;
    ph_spawn_prepare();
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
    free(batch.turns);
    return only && !error ? batch.status : error || batch.status;
}
