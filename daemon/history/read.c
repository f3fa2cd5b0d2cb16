#include "daemon/history/read.h"

#include <sys/param.h>

#define RUNS "SELECT id, job, cause, state, result, started, count, duration, longest FROM runs "

static const char *text_at(sqlite3_stmt *row, int column)
{
    const char *text = (const char *)ph_sqlite.column_text(row, column);
    return text ? text : "";
}

size_t ph_history_runs(struct ph_database *database, struct ph_history_filter filter,
                       void (*visit)(const struct ph_history_run *run, void *data), void *data)
{
    struct ph_sql_value before = PH_SQL_NUMBER(filter.before ? filter.before : INT64_MAX);
    sqlite3_stmt *row =
        filter.job
            ? PH_SQL_QUERY(database, RUNS "WHERE job = ? AND id < ? ORDER BY id DESC LIMIT ?",
                           PH_SQL_TEXT(filter.job), before, PH_SQL_NUMBER(filter.limit))
            : PH_SQL_QUERY(database, RUNS "WHERE id < ? ORDER BY id DESC LIMIT ?", before,
                           PH_SQL_NUMBER(filter.limit));
    size_t count = 0;
    for (; ph_sql_next(database, row); count++) {
        struct ph_history_run run;
        int column = 0;
        run.id = ph_sqlite.column_int64(row, column++);
        run.job = text_at(row, column++);
        run.cause = text_at(row, column++);
        run.state = text_at(row, column++);
        run.result = text_at(row, column++);
        run.started = ph_sqlite.column_int64(row, column++);
        run.count = ph_sqlite.column_int64(row, column++);
        run.duration = ph_sqlite.column_int64(row, column++);
        run.longest = ph_sqlite.column_int64(row, column);
        visit(&run, data);
    }
    return count;
}

bool ph_history_output(struct ph_database *database, const char *job, int64_t id,
                       struct ph_buffer *out)
{
    bool found = false;
    sqlite3_stmt *row = PH_SQL_QUERY(
        database, "SELECT output FROM runs LEFT JOIN outputs USING (id) WHERE id = ? AND job = ?",
        PH_SQL_NUMBER(id), PH_SQL_TEXT(job));
    for (; ph_sql_next(database, row); found = true) {
        const void *bytes = ph_sqlite.column_blob(row, 0);
        if (bytes)
            ph_buffer_add(out, bytes, (size_t)ph_sqlite.column_bytes(row, 0));
    }
    return found;
}

struct ph_history_period ph_history_periods(struct ph_database *database, const char *job,
                                            enum ph_history_span span, int64_t now, size_t count,
                                            struct ph_history_period *periods)
{
    struct ph_history_period sum = {.start = (now / span + 1 - (int64_t)count) * span};
    for (size_t i = 0; i < count; i++) {
        struct ph_history_period period = {.start = sum.start + (int64_t)i * span};
        sqlite3_stmt *row =
            PH_SQL_QUERY(database,
                         "SELECT runs, failures, total, longest, up, down FROM periods"
                         " WHERE span = ? AND start = ? AND job = ?",
                         PH_SQL_NUMBER(span), PH_SQL_NUMBER(period.start), PH_SQL_TEXT(job));
        while (ph_sql_next(database, row)) {
            int column = 0;
            sum.runs += period.runs = ph_sqlite.column_int64(row, column++);
            sum.failures += period.failures = ph_sqlite.column_int64(row, column++);
            sum.total += period.total = ph_sqlite.column_int64(row, column++);
            period.longest = ph_sqlite.column_int64(row, column++);
            sum.longest = MAX(sum.longest, period.longest);
            sum.up += period.up = ph_sqlite.column_int64(row, column++);
            sum.down += period.down = ph_sqlite.column_int64(row, column);
        }
        if (periods)
            periods[i] = period;
    }
    return sum;
}
