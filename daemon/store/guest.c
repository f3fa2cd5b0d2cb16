#include "daemon/store/guest.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "daemon/jobs/lock.h"
#include "daemon/jobs/registry.h"
#include "daemon/store/import.h"
#include "daemon/store/rows.h"
#include "daemon/store/schema.h"

bool ph_guest_open(struct ph_guest *guest, const char *folder, struct ph_problem *problem)
{
    *guest = (struct ph_guest){0};
    /* Where there is no folder, as under a read-only home, there is no daemon to disturb. */
    if (!ph_store_open(&guest->store, folder, &guest->absence))
        return access(folder, F_OK) != 0 || ph_problem(problem, "%s", guest->absence.text);
    int pid = ph_lock_old_daemon(guest->store.lock);
    return !pid || ph_problem(problem,
                              "an older phased (pid %d) has the state folder %s: restart it, or "
                              "use `phased ctl CONFIG run JOB`",
                              pid, folder);
}

void ph_guest_close(struct ph_guest *guest)
{
    ph_database_close(&guest->database);
    ph_store_close(&guest->store);
}

bool ph_guest_load(struct ph_guest *guest, const char *job, json_t **state,
                   struct ph_problem *problem)
{
    struct ph_database *database = &guest->database;
    if (!guest->store.path)
        return true;
    if (!database->connection &&
        !ph_schema_open(database, &guest->store, &guest->notice, problem)) {
        ph_database_close(database);
        return false;
    }
    database->error = SQLITE_OK;
    *state = ph_rows_get_state(database, job);
    return !database->error || ph_problem(problem, "cannot read the state in %s: %s",
                                          guest->store.path, database->reason.text);
}

struct update {
    int lock;
    const char *job;
    json_t *base, *state;
};

/* A daemon that sees the new stamp cannot begin its own transaction until this one has ended. */
static void write_update(struct ph_database *database, void *data)
{
    const struct update *update = data;
    json_decref(ph_rows_merge_state(database, update->job, update->base, update->state));
    if (!database->error)
        ph_lock_restamp(update->lock);
}

bool ph_guest_save(struct ph_guest *guest, const char *job, json_t *base, const char *state,
                   struct ph_problem *problem)
{
    if (strcmp(state, base ? json_string_value(base) : "{}") == 0)
        return true;
    if (!guest->store.path)
        return ph_problem(problem, "%s", guest->absence.text);
    struct update update = {guest->store.lock, job, base, ph_must(json_string_nocheck(state))};
    bool saved = ph_database_transact(&guest->database, write_update, &update);
    json_decref(update.state);
    return saved || ph_problem(problem, "%s", guest->database.reason.text);
}

static enum ph_trigger saved_trigger(struct ph_database *database, const json_t *old_jobs,
                                     const char *job)
{
    if (json_object_get(old_jobs, job))
        return ph_import_was_triggered(json_object_get(old_jobs, job));
    enum ph_trigger trigger = PH_NO_TRIGGER;
    sqlite3_stmt *row =
        database->connection
            ? PH_SQL_QUERY(database, "SELECT triggered FROM jobs WHERE name = ?", PH_SQL_TEXT(job))
            : NULL;
    while (ph_sql_next(database, row))
        trigger = ph_sqlite.column_int64(row, 0);
    return trigger;
}

bool ph_guest_approve(const struct ph_config *config, struct ph_buffer *report)
{
    if (!config->state)
        return true;
    size_t before = report->size;
    struct ph_database database = {0};
    json_t *old_jobs = ph_import_read_jobs(config->state);
    char *path = ph_format("%s/%s", config->state, PH_STATE_DATABASE);
    if (access(path, R_OK) == 0)
        ph_database_open_to_read(&database, path);
    for (const struct ph_spec *spec = config->specs; spec < config->specs + config->count; spec++)
        if (ph_jobs_is_implied_service(spec))
            ph_jobs_report_lost_trigger(spec, saved_trigger(&database, old_jobs, spec->name),
                                        report);
    ph_database_close(&database);
    json_decref(old_jobs);
    free(path);
    return report->size == before;
}
