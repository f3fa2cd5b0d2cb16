/* phased ctl history and logs. They read history.db, once any daemon has brought it up to date. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "cli/config.h"
#include "daemon/config/load.h"
#include "daemon/control/client.h"
#include "daemon/control/protocol.h"
#include "daemon/history/file.h"
#include "daemon/history/read.h"
#include "daemon/jobs/run.h"
#include "daemon/kinds/kinds.h"
#include "daemon/status/table.h"
#include "daemon/time/duration.h"

enum { DEFAULT_ROWS = 50, DEFAULT_JSON_ROWS = 1000 };

struct reader {
    const struct ph_cli *cli;
    json_t *request;
    const char *job; /* may be NULL */
    struct ph_config *place;
    struct ph_database database;
    bool served, has_file;
    struct ph_buffer text;
    int64_t id; /* of the run that `logs` found */
    bool running;
};

static bool parse_number(const char *option, const char *text, int64_t *number)
{
    if (!text)
        return true;
    char *end;
    errno = 0;
    *number = strtoll(text, &end, 10);
    return (!errno && !*end && *number > 0 && *number < INT64_MAX) ||
           !ph_cli_error("%s takes a whole number above 0, not '%s'", option, text);
}

static int ask(struct reader *reader, const char *command)
{
    json_object_set_new(reader->request, "command", json_string(command));
    return ph_control_try(reader->place->state, reader->request);
}

/* Returns 0 or an exit status. */
static int refresh(struct reader *reader)
{
    int status = ask(reader, "flush");
    reader->served = status != PH_CONTROL_NO_DAEMON;
    if (!reader->has_file)
        ph_database_close(&reader->database);
    reader->has_file =
        reader->has_file || ph_history_file_peek(&reader->database, reader->place->state);
    return reader->served ? status : 0;
}

static int open_reader(struct reader *reader, const struct ph_cli *cli, json_t *request)
{
    *reader = (struct reader){cli, request, cli->operands[2],
                              .place = ph_control_locate(cli->operands[0])};
    return reader->place ? refresh(reader) : PH_EXIT_USAGE;
}

static int close_reader(struct reader *reader, int status)
{
    if (reader->database.error) {
        ph_cli_error("cannot read %s/%s: %s", reader->place->state, PH_HISTORY_NAME,
                     reader->database.reason.text);
        status = PH_EXIT_FAILED;
    }
    ph_database_close(&reader->database);
    ph_config_drop(reader->place);
    ph_buffer_free(&reader->text);
    return status;
}

static size_t read_runs(struct reader *reader, int64_t before, int64_t limit,
                        void (*visit)(const struct ph_history_run *, void *))
{
    struct ph_history_filter filter = {reader->job, before, limit};
    return reader->has_file ? ph_history_runs(&reader->database, filter, visit, reader) : 0;
}

/* For a job with no runs. Says so if the config can be read, and lacks it too. */
static bool is_mistyped(const struct reader *reader)
{
    struct ph_buffer report = {0};
    struct ph_problem problem;
    struct ph_config *config =
        reader->job ? ph_config_load(reader->cli->operands[0], ph_job_kinds, NULL, &report) : NULL;
    bool mistyped = config && !ph_config_job(config, reader->job, &problem);
    if (mistyped)
        ph_cli_error("%s", problem.text);
    ph_config_drop(config);
    ph_buffer_free(&report);
    return mistyped;
}

/* With no daemon, nothing is running, whatever the last one wrote. */
static struct ph_history_run as_of_now(const struct reader *reader, struct ph_history_run run)
{
    if (!reader->served && strcmp(run.state, "running") == 0) {
        run.state = "failed";
        run.result = PH_RUN_INTERRUPTED;
    }
    return run;
}

/* ---- history ---- */

static void add_json(const struct ph_history_run *stored, void *data)
{
    struct reader *reader = data;
    struct ph_buffer *out = &reader->text;
    struct ph_history_run run = as_of_now(reader, *stored);
    ph_buffer_format(out, "%s{\"id\":%" PRId64, out->size ? "," : "", run.id);
    struct ph_timestamp started = ph_timestamp(&reader->place->zone, run.started, true);
    const char *const texts[][2] = {{"job", run.job},
                                    {"cause", run.cause},
                                    {"state", run.state},
                                    {"started", started.text},
                                    {"result", run.result}};
    for (size_t i = 0; i < PH_COUNT(texts); i++) {
        PH_BUFFER_TEXTS(out, ",\"", texts[i][0], "\":");
        ph_buffer_quote(out, texts[i][1]);
    }
    if (strcmp(run.state, "running") == 0)
        ph_buffer_text(out, ",\"ok\":null,\"duration\":null,\"longest\":null");
    else
        ph_buffer_format(out, ",\"ok\":%s,\"duration\":%.6f,\"longest\":%.6f",
                         strcmp(run.state, "ok") == 0 ? "true" : "false",
                         ph_seconds((uint64_t)run.duration), ph_seconds((uint64_t)run.longest));
    ph_buffer_format(out, ",\"count\":%" PRId64 "}", run.count);
}

static void add_row(const struct ph_history_run *stored, void *data)
{
    struct reader *reader = data;
    struct ph_buffer *out = &reader->text;
    struct ph_history_run run = as_of_now(reader, *stored);
    if (!out->size)
        ph_buffer_text(out, "ID\tJOB\tCAUSE\tSTARTED\tDURATION\tRESULT\n");
    bool running = strcmp(run.state, "running") == 0;
    ph_buffer_format(out, "%" PRId64 "\t", run.id);
    const struct ph_timestamp started = ph_table_time(&reader->place->zone, run.started);
    const struct ph_duration_text duration = ph_duration_format((uint64_t)run.duration);
    bool says_state = strncmp(run.result, "stopped,", strlen("stopped,")) == 0 &&
                      strcmp(run.state, "stopped") == 0;
    const char *const cells[] = {run.job,
                                 "\t",
                                 run.cause,
                                 "\t",
                                 started.text,
                                 "\t",
                                 running ? "-" : duration.text,
                                 "\t",
                                 says_state ? "" : run.state,
                                 running || says_state ? "" : ": ",
                                 run.result};
    for (size_t i = 0; i < PH_COUNT(cells); i++)
        ph_buffer_escape(out, cells[i], strlen(cells[i]), PH_ESCAPE_CONTROLS);
    if (run.count > 1)
        ph_buffer_format(out, " (%" PRId64 " runs, the longest %s)", run.count,
                         ph_duration_format((uint64_t)run.longest).text);
    ph_buffer_text(out, "\n");
}

static int list_runs(struct reader *reader, int64_t limit)
{
    bool json = reader->cli->json;
    size_t count = read_runs(reader, 0, limit, json ? add_json : add_row);
    if (reader->database.error)
        return PH_EXIT_FAILED;
    if (!count && is_mistyped(reader))
        return PH_EXIT_USAGE;
    struct ph_buffer table = {0};
    if (count && !json)
        ph_table_align(reader->text.bytes, &table);
    if (json)
        printf("{\"runs\":[%s]}\n", count ? reader->text.bytes : "");
    else
        fputs(count ? table.bytes : "No runs are in the history.\n", stdout);
    ph_buffer_free(&table);
    return 0;
}

int ph_ctl_history(const struct ph_cli *cli, json_t *request)
{
    int64_t limit = cli->json ? DEFAULT_JSON_ROWS : DEFAULT_ROWS;
    if (!parse_number("--limit", cli->limit, &limit))
        return PH_EXIT_USAGE;
    struct reader reader;
    int status = open_reader(&reader, cli, request);
    return close_reader(&reader, status ? status : list_runs(&reader, limit));
}

/* ---- logs ---- */

static void note_run(const struct ph_history_run *stored, void *data)
{
    struct reader *reader = data;
    struct ph_history_run run = as_of_now(reader, *stored);
    reader->id = run.id;
    reader->running = strcmp(run.state, "running") == 0;
    ph_buffer_truncate(&reader->text, 0);
    ph_buffer_escape(&reader->text, run.result, strlen(run.result), PH_ESCAPE_CONTROLS);
}

/* The job's run of that id, or its last for 0. */
static bool find_run(struct reader *reader, int64_t id)
{
    return read_runs(reader, id ? id + 1 : 0, 1, note_run) && (!id || reader->id == id);
}

static void print_output(struct reader *reader)
{
    struct ph_buffer output = {0};
    ph_history_output(&reader->database, reader->job, reader->id, &output);
    if (output.size)
        fwrite(output.bytes, 1, output.size, stdout);
    else if (!reader->database.error)
        ph_cli_error("run %" PRId64 " has no output%s%s", reader->id,
                     reader->running ? " yet" : "; it ended with: ",
                     reader->text.size ? reader->text.bytes : "");
    fflush(stdout);
    ph_buffer_free(&output);
}

static int follow(struct reader *reader, int64_t id)
{
    json_object_set_new(reader->request, "run", json_integer(id));
    json_object_set_new(reader->request, "onward", json_boolean(!reader->cli->run_id));
    int status = ask(reader, "follow");
    if (status == PH_CONTROL_NO_DAEMON) {
        ph_cli_error("there is nothing to follow, since the daemon is not running");
        return PH_EXIT_FAILED;
    }
    if (status != PH_CONTROL_RUN_OVER)
        return status;
    if (!(status = refresh(reader)) && find_run(reader, id))
        print_output(reader);
    return status;
}

static int show_logs(struct reader *reader, int64_t id)
{
    bool found = find_run(reader, id), follows = reader->cli->follow;
    if (reader->database.error)
        return PH_EXIT_FAILED;
    if (!found && is_mistyped(reader))
        return PH_EXIT_USAGE;
    if (found && follows && reader->running)
        return follow(reader, reader->id);
    if (found)
        print_output(reader);
    if (follows && !id)
        return follow(reader, 0);
    if (!found && id)
        ph_cli_error("the history has no run %" PRId64 " of %s", id, reader->job);
    else if (!found)
        ph_cli_error("the history has no run of %s", reader->job);
    return found ? 0 : PH_EXIT_FAILED;
}

int ph_ctl_logs(const struct ph_cli *cli, json_t *request)
{
    int64_t id = 0;
    if (!parse_number("--run", cli->run_id, &id))
        return PH_EXIT_USAGE;
    struct reader reader;
    int status = open_reader(&reader, cli, request);
    return close_reader(&reader, status ? status : show_logs(&reader, id));
}
