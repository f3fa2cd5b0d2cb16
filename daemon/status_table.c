/* The status as a table for people. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "daemon/duration.h"
#include "daemon/status.h"

enum { JOB, STATE, RUNS, FAILURES, LAST_RUN, DURATION, NEXT_RUN, LAST_RESULT, COLUMNS };

static const char *text_in(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "-";
}

/* To the second, and without the offset. */
static char *time_in(const json_t *object, const char *key)
{
    const char *text = text_in(object, key), *time = strchr(text, 'T');
    return time ? ph_format("%.10s %.8s", text, time + 1) : ph_format("-");
}

static void fill_row(char **row, const char *name, const json_t *job)
{
    const json_t *ok = json_object_get(job, "last_ok");
    uint64_t duration =
        (uint64_t)(json_number_value(json_object_get(job, "last_duration")) * (double)PH_SECOND);
    row[JOB] = ph_format("%s", name);
    row[STATE] = ph_format("%s%s", text_in(job, "state"),
                           json_is_true(json_object_get(job, "failing")) ? ", failing" : "");
    row[RUNS] = ph_format("%lld", json_integer_value(json_object_get(job, "runs")));
    row[FAILURES] = ph_format("%lld", json_integer_value(json_object_get(job, "failures")));
    row[LAST_RUN] = time_in(job, "last_run");
    row[DURATION] = ph_format("%s", json_is_boolean(ok) ? ph_duration_format(duration).text : "-");
    row[NEXT_RUN] = time_in(job, "next");
    row[LAST_RESULT] = ph_format("%s%s",
                                 json_is_true(ok)    ? "ok: "
                                 : json_is_false(ok) ? "failed: "
                                                     : "",
                                 text_in(job, "last_result"));
}

static int width_of(const char *text)
{
    int characters = 0;
    for (; *text; text++)
        characters += (*text & 0xc0) != 0x80;
    return characters;
}

void ph_status_tabulate(json_t *status, struct ph_buffer *out)
{
    static const char *const titles[COLUMNS] = {"JOB",      "STATE",    "RUNS",     "FAILURES",
                                                "LAST RUN", "DURATION", "NEXT RUN", "LAST RESULT"};
    char *started = time_in(status, "started");
    const char *listen = json_string_value(json_object_get(status, "listen")), *name;
    ph_buffer_format(out, "phased %s, pid %lld, %s since %s%s%s\n\n", text_in(status, "version"),
                     json_integer_value(json_object_get(status, "pid")),
                     json_is_true(json_object_get(status, "stopping")) ? "stopping, up" : "up",
                     started, listen ? ", listening on " : "", listen ? listen : "");
    free(started);

    json_t *jobs = json_object_get(status, "jobs"), *job;
    char **cells = ph_allocate((json_object_size(jobs) + 1) * COLUMNS, sizeof(char *));
    size_t count = 0;
    for (; count < COLUMNS; count++)
        cells[count] = ph_format("%s", titles[count]);
    json_object_foreach (jobs, name, job) {
        fill_row(cells + count, name, job);
        count += COLUMNS;
    }
    int widths[COLUMNS] = {0};
    for (size_t i = 0; i < count; i++)
        widths[i % COLUMNS] = MAX(widths[i % COLUMNS], width_of(cells[i]));
    for (size_t i = 0; i < count; i++) {
        if (i % COLUMNS == COLUMNS - 1)
            ph_buffer_format(out, "%s\n", cells[i]);
        else
            ph_buffer_format(out, "%s%*s", cells[i], widths[i % COLUMNS] - width_of(cells[i]) + 2,
                             "");
        free(cells[i]);
    }
    free(cells);
}
