#include "daemon/status/table.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "daemon/status/channels.h"
#include "daemon/time/duration.h"
#include "daemon/util/limits.h"

#define TITLES "JOB\tSTATE\tRUNS\tFAILURES\tLAST RUN\tDURATION\tNEXT RUN\tLAST RESULT\n"

enum { MAX_COLUMNS = 16, GAP = 2 };

struct ph_timestamp ph_table_time(const struct ph_zone *zone, int64_t milliseconds)
{
    if (!milliseconds)
        return (struct ph_timestamp){"-"};
    struct ph_timestamp stamp = ph_timestamp(zone, milliseconds, false);
    stamp.text[strlen("2027-03-28")] = ' ';
    stamp.text[strlen("2027-03-28 03:00:00")] = '\0';
    return stamp;
}

static void add_row(const struct ph_daemon_job *job, struct ph_buffer *rows)
{
    const struct ph_record *record = &job->record;
    const struct ph_zone *zone = &job->jobs->config->zone;
    const char *result = json_string_value(record->result);
    bool outdated = result && job->spec->service && job->running_count;
    ph_buffer_format(rows, "%s\t%s%s\t%" PRIu64 "\t%" PRIu64 "\t%s\t%s\t%s\t%s%s%s\n", job->name,
                     ph_status_of(job), record->failing ? ", failing" : "", job->runs,
                     job->failures, ph_table_time(zone, record->last_run).text,
                     record->last_run ? ph_duration_format(record->duration).text : "-",
                     ph_table_time(zone, ph_status_next(job)).text, outdated ? "previous run " : "",
                     !result      ? ""
                     : record->ok ? "ok: "
                                  : "failed: ",
                     result ? result : "-");
}

/* Steps past a cell and its tab, and returns its width. */
static size_t take_cell(const char **at)
{
    size_t characters = 0;
    for (; **at != '\t'; ++*at)
        characters += (**at & 0xc0) != 0x80;
    ++*at;
    return characters;
}

void ph_table_align(const char *rows, struct ph_buffer *out)
{
    size_t widths[MAX_COLUMNS] = {0};
    int padded = 0;
    for (const char *at = rows; *at != '\n'; at++)
        padded += *at == '\t';
    for (const char *at = rows; *at; at = strchr(at, '\n') + 1) {
        for (int column = 0; column < padded; column++) {
            size_t width = take_cell(&at);
            widths[column] = MAX(widths[column], width);
        }
    }
    for (const char *at = rows, *end; *at; at = end) {
        for (int column = 0; column < padded; column++) {
            const char *cell = at;
            size_t padding = widths[column] - take_cell(&at) + GAP;
            ph_buffer_format(out, "%.*s%*s", (int)(at - 1 - cell), cell, (int)padding, "");
        }
        end = strchr(at, '\n') + 1;
        ph_buffer_add(out, at, (size_t)(end - at));
    }
}

/* Takes the rows, which may be none. */
static void add_table(struct ph_buffer *rows, struct ph_buffer *out)
{
    if (rows->size) {
        ph_buffer_text(out, "\n");
        ph_table_align(rows->bytes, out);
    }
    ph_buffer_free(rows);
}

static void add_services(struct ph_jobs *jobs, struct ph_buffer *out)
{
    struct ph_buffer rows = {0};
    PH_EACH_JOB (jobs, job) {
        struct ph_service_usage usage = ph_status_usage(job);
        if (usage.pid)
            ph_buffer_format(&rows, "%s%s\t%d\t%s\t%.1fM\n",
                             rows.size ? "" : "SERVICE\tPID\tUPTIME\tMEMORY\n", job->name,
                             usage.pid, ph_duration_format(usage.uptime).text,
                             (double)usage.memory / PH_MIB);
    }
    add_table(&rows, out);
}

static void add_channels(const struct ph_jobs *jobs, struct ph_buffer *out)
{
    struct ph_buffer rows = {0};
    struct ph_channel_status *all = ph_status_channels(jobs);
    for (const struct ph_channel_status *channel = all; channel->name; channel++)
        ph_buffer_format(&rows, "%s%s\t%zu\t%s\n",
                         rows.size ? "" : "CHANNEL\tUNDELIVERED\tLAST ERROR\n", channel->name,
                         channel->undelivered, channel->error ? channel->error : "-");
    free(all);
    add_table(&rows, out);
}

void ph_status_tabulate(const struct ph_status *status, struct ph_buffer *out)
{
    char *address = ph_status_address(status);
    ph_buffer_format(out, "phased %s, pid %d, %s since %s%s%s\n", PACKAGE_VERSION, getpid(),
                     status->jobs->stopping ? "stopping, up" : "up",
                     ph_table_time(&status->jobs->config->zone, status->started).text,
                     address ? ", listening on " : "", address ? address : "");
    free(address);

    struct ph_buffer rows = {0};
    ph_buffer_text(&rows, TITLES);
    PH_EACH_JOB (status->jobs, job)
        if (job->spec)
            add_row(job, &rows);
    add_table(&rows, out);
    add_services(status->jobs, out);
    add_channels(status->jobs, out);
}
