#include "daemon/store/rows.h"

#include <string.h>
#include <sys/param.h>

#include "daemon/jobs/job_state.h"
#include "daemon/jobs/queue.h"
#include "daemon/jobs/registry.h"

#define STRING(json) PH_SQL_TEXT(json_string_value(json))
#define NOTICE_COLUMNS "id, channel, job, event, first_failure"
#define JOB_COLUMNS                                                                                \
    "name, triggered, failing, streak, scheduled, beat, running, owed, last_run, last_success, "   \
    "awaited, pinged, incident, notified, duration, ok, paused, result"

void ph_rows_put_job(struct ph_database *database, const struct ph_record *record)
{
    PH_SQL_RUN(database,
               "REPLACE INTO jobs (" JOB_COLUMNS ") VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
               STRING(record->name), PH_SQL_NUMBER(record->triggered),
               PH_SQL_NUMBER(record->failing), PH_SQL_NUMBER(record->streak),
               PH_SQL_NUMBER(record->scheduled), PH_SQL_NUMBER(record->beat),
               PH_SQL_NUMBER(record->running), PH_SQL_NUMBER(record->owed),
               PH_SQL_NUMBER(record->last_run), PH_SQL_NUMBER(record->last_success),
               PH_SQL_NUMBER(record->pings.since), PH_SQL_NUMBER(record->pings.last),
               PH_SQL_NUMBER(record->incident), PH_SQL_NUMBER(record->notified),
               PH_SQL_NUMBER(record->duration), PH_SQL_NUMBER(record->ok),
               PH_SQL_NUMBER(record->paused), STRING(record->result));
}

void ph_rows_delete_job(struct ph_database *database, const json_t *name)
{
    PH_SQL_RUN(database, "DELETE FROM jobs WHERE name = ?", STRING(name));
}

void ph_rows_put_run(struct ph_database *database, const struct ph_queue_row *row)
{
    PH_SQL_RUN(database,
               "REPLACE INTO queue (id, job, about, first_failure, event) VALUES (?,?,?,?,?)",
               PH_SQL_NUMBER(row->id), STRING(row->job), STRING(row->about),
               PH_SQL_NUMBER(row->first_failure), STRING(row->event));
}

void ph_rows_delete_run(struct ph_database *database, int64_t id)
{
    PH_SQL_RUN(database, "DELETE FROM queue WHERE id = ?", PH_SQL_NUMBER(id));
}

void ph_rows_put_delivery(struct ph_database *database, const json_t *key, int64_t accepted)
{
    PH_SQL_RUN(database, "REPLACE INTO deliveries (key, accepted) VALUES (?, ?)", STRING(key),
               PH_SQL_NUMBER(accepted));
}

void ph_rows_delete_delivery(struct ph_database *database, const json_t *key)
{
    PH_SQL_RUN(database, "DELETE FROM deliveries WHERE key = ?", STRING(key));
}

void ph_rows_put_notice(struct ph_database *database, const struct ph_notice_record *notice)
{
    PH_SQL_RUN(database, "REPLACE INTO notices (" NOTICE_COLUMNS ") VALUES (?,?,?,?,?)",
               PH_SQL_NUMBER(notice->id), STRING(notice->channel), STRING(notice->job),
               STRING(notice->event), PH_SQL_NUMBER(notice->first_failure));
}

void ph_rows_delete_notice(struct ph_database *database, int64_t id)
{
    PH_SQL_RUN(database, "DELETE FROM notices WHERE id = ?", PH_SQL_NUMBER(id));
}

static json_t *string_at(sqlite3_stmt *row, int column)
{
    const char *text = (const char *)ph_sqlite.column_text(row, column);
    return text ? ph_must(json_string_nocheck(text)) : NULL;
}

json_t *ph_rows_get_state(struct ph_database *database, const char *job)
{
    json_t *state = NULL;
    sqlite3_stmt *row =
        PH_SQL_QUERY(database, "SELECT state FROM states WHERE job = ?", PH_SQL_TEXT(job));
    while (ph_sql_next(database, row))
        state = string_at(row, 0);
    return state;
}

json_t *ph_rows_merge_state(struct ph_database *database, const char *job, json_t *base,
                            json_t *state)
{
    json_t *stored = ph_rows_get_state(database, job);
    json_t *merged = ph_job_state_merge(base, state, stored);
    if (merged && merged != stored)
        PH_SQL_RUN(database, "REPLACE INTO states (job, state) VALUES (?, ?)", PH_SQL_TEXT(job),
                   STRING(merged));
    json_decref(stored);
    return merged;
}

/* ---- Loading ---- */

/* People edit the database, so a number may be anything. */
static int64_t number_at(sqlite3_stmt *row, int column, int64_t max)
{
    int64_t number = ph_sqlite.column_int64(row, column);
    return number < 0 || number > max ? 0 : number;
}

static int64_t time_at(sqlite3_stmt *row, int column)
{
    return number_at(row, column, 1000 * PH_END_OF_TIME);
}

static void load_job(struct ph_daemon_job *job, sqlite3_stmt *row)
{
    struct ph_record *record = &job->record;
    int column = 1;
    record->triggered = number_at(row, column++, PH_CALLER);
    record->failing = number_at(row, column++, 1);
    record->streak = (unsigned)number_at(row, column++, INT32_MAX);
    record->scheduled = number_at(row, column++, PH_END_OF_TIME);
    record->beat = time_at(row, column++);
    record->running = time_at(row, column++);
    record->owed = time_at(row, column++);
    record->last_run = time_at(row, column++);
    record->last_success = time_at(row, column++);
    record->pings.since = time_at(row, column++);
    record->pings.last = time_at(row, column++);
    record->incident = time_at(row, column++);
    record->notified = time_at(row, column++);
    record->duration = (uint64_t)number_at(row, column++, INT64_MAX);
    record->ok = number_at(row, column++, 1);
    record->paused = number_at(row, column++, 1);
    const char *result = (const char *)ph_sqlite.column_text(row, column);
    if (result && !strchr(result, '\n'))
        ph_record_set(&record->result, result);
}

static void load_state(struct ph_daemon_job *job, sqlite3_stmt *row)
{
    job->state = string_at(row, 1);
    job->saved_state = json_incref(job->state);
}

static void load_run(struct ph_daemon_job *job, sqlite3_stmt *row)
{
    json_t *about = string_at(row, 2);
    struct ph_job_run *run =
        ph_queue_add(job, about ? PH_CAUSE_ALERT : PH_CAUSE_WEBHOOK, string_at(row, 4));
    run->id = ph_sqlite.column_int64(row, 1);
    run->about = about;
    run->first_failure = time_at(row, 3);
    job->jobs->last_id = MAX(job->jobs->last_id, run->id);
}

/* The query's first column is a job's name. */
static void load_each(struct ph_database *database, struct ph_jobs *jobs, const char *sql,
                      void (*load)(struct ph_daemon_job *, sqlite3_stmt *))
{
    for (sqlite3_stmt *row = ph_sql_query(database, sql, NULL, 0); ph_sql_next(database, row);) {
        const char *name = (const char *)ph_sqlite.column_text(row, 0);
        if (name)
            load(ph_job_named(jobs, name), row);
    }
}

static void load_notices(struct ph_database *database, struct ph_jobs *jobs)
{
    sqlite3_stmt *row =
        ph_sql_query(database, "SELECT " NOTICE_COLUMNS " FROM notices ORDER BY id", NULL, 0);
    while (ph_sql_next(database, row))
        ph_notice_add(jobs, (struct ph_notice_record){ph_sqlite.column_int64(row, 0),
                                                      string_at(row, 1), string_at(row, 2),
                                                      string_at(row, 3), time_at(row, 4)});
}

void ph_rows_load(struct ph_database *database, struct ph_jobs *jobs)
{
    load_each(database, jobs, "SELECT " JOB_COLUMNS " FROM jobs", load_job);
    load_each(database, jobs, "SELECT job, state FROM states", load_state);
    load_each(database, jobs, "SELECT job, id, about, first_failure, event FROM queue ORDER BY id",
              load_run);
    load_notices(database, jobs);
}
