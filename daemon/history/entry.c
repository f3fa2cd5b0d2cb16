#include "daemon/history/entry.h"

static void add_period(struct ph_database *database, const char *job, int64_t span,
                       const struct ph_history_period *period)
{
    PH_SQL_RUN(database,
               "INSERT INTO periods (span, start, job, runs, failures, total, longest, up, down)"
               " VALUES (?1, ?2 - ?2 % ?1, ?3, ?4, ?5, ?6, ?7, ?8, ?9)"
               " ON CONFLICT (span, start, job) DO UPDATE SET runs = runs + ?4,"
               " failures = failures + ?5, total = total + ?6, longest = max(longest, ?7),"
               " up = up + ?8, down = down + ?9",
               PH_SQL_NUMBER(span), PH_SQL_NUMBER(period->start), PH_SQL_TEXT(job),
               PH_SQL_NUMBER(period->runs), PH_SQL_NUMBER(period->failures),
               PH_SQL_NUMBER(period->total), PH_SQL_NUMBER(period->longest),
               PH_SQL_NUMBER(period->up), PH_SQL_NUMBER(period->down));
}

/* A run that a crash cut short is there already, unless it had only just begun. */
static bool is_known(struct ph_database *database, const char *job, int64_t started)
{
    bool known = false;
    sqlite3_stmt *row = PH_SQL_QUERY(
        database, "SELECT 1 FROM runs WHERE job = ? AND started = ? ORDER BY id DESC LIMIT 1",
        PH_SQL_TEXT(job), PH_SQL_NUMBER(started));
    while (ph_sql_next(database, row))
        known = true;
    return known;
}

void ph_history_entry_write(struct ph_database *database, const struct ph_history_entry *entry)
{
    const char *job = json_string_value(entry->job);
    const struct ph_history_run *run = &entry->run;
    if (entry->type == PH_ENTRY_PERIOD) {
        add_period(database, job, PH_HISTORY_HOUR, &entry->period);
        add_period(database, job, PH_HISTORY_DAY, &entry->period);
        return;
    }
    if (entry->type == PH_ENTRY_LOST_RUN && is_known(database, job, run->started))
        return;
    PH_SQL_RUN(database,
               "INSERT INTO runs (id, job, cause, state, result, started, count, duration, longest)"
               " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT (id) DO UPDATE"
               " SET state = ?4, result = ?5, count = ?7, duration = ?8, longest = ?9",
               PH_SQL_NUMBER(run->id), PH_SQL_TEXT(job), PH_SQL_TEXT(run->cause),
               PH_SQL_TEXT(run->state),
               PH_SQL_TEXT(entry->result ? json_string_value(entry->result) : ""),
               PH_SQL_NUMBER(run->started), PH_SQL_NUMBER(run->count), PH_SQL_NUMBER(run->duration),
               PH_SQL_NUMBER(run->longest));
    if (entry->output.size)
        PH_SQL_RUN(database, "REPLACE INTO outputs (id, output) VALUES (?, ?)",
                   PH_SQL_NUMBER(run->id), PH_SQL_BLOB(entry->output.bytes, entry->output.size));
}

void ph_history_entry_free(struct ph_history_entry *entry)
{
    json_decref(entry->job);
    json_decref(entry->result);
    ph_buffer_free(&entry->output);
}
