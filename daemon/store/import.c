#include "daemon/store/import.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "daemon/store/rows.h"
#include "daemon/time/clocks.h"
#include "loop/files.h"

#define STATE_NAME "state.json"
#define INBOX_NAME "inbox.jsonl"

enum { FILE_VERSION = 1 };

struct old_files {
    json_t *state; /* NULL if there is none */
    char *inbox;
    int64_t inbox_size;
    int64_t last_id;
};

static int64_t number_in(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static void import_event(struct ph_database *database, struct old_files *files, json_t *job,
                         const json_t *event)
{
    const char *type = json_string_value(json_object_get(event, "type"));
    if (!type || !json_is_string(job))
        return;
    char *text = ph_must(json_dumps(event, JSON_COMPACT));
    struct ph_queue_row row = {++files->last_id, job, ph_must(json_string_nocheck(text)),
                               strcmp(type, "webhook") == 0 ? NULL : json_object_get(event, "job"),
                               0};
    ph_rows_put_run(database, &row);
    json_decref(row.event);
    free(text);
}

bool ph_import_was_triggered(const json_t *saved)
{
    return number_in(saved, "scheduled") || json_array_size(json_object_get(saved, "queue"));
}

json_t *ph_import_read_jobs(const char *folder)
{
    char *path = ph_format("%s/%s", folder, STATE_NAME);
    json_t *state = json_load_file(path, JSON_ALLOW_NUL, NULL);
    json_t *jobs = json_incref(json_object_get(state, "jobs"));
    json_decref(state);
    free(path);
    return jobs;
}

static void import_job(struct ph_database *database, struct old_files *files, const char *name,
                       const json_t *saved)
{
    struct ph_record record = {
        .name = ph_must(json_string_nocheck(name)),
        .result = json_object_get(saved, "result"),
        .scheduled = number_in(saved, "scheduled"),
        .last_run = number_in(saved, "last_run"),
        .last_success = number_in(saved, "last_success"),
        .duration = (uint64_t)number_in(saved, "duration"),
        .streak = (unsigned)number_in(saved, "streak"),
        .ok = json_is_true(json_object_get(saved, "ok")),
        .failing = json_is_true(json_object_get(saved, "failing")),
    };
    const json_t *queue = json_object_get(saved, "queue");
    record.triggered = ph_import_was_triggered(saved);
    ph_rows_put_job(database, &record);
    json_t *state = json_object_get(saved, "state");
    if (json_is_string(state))
        json_decref(ph_rows_merge_state(database, name, NULL, state));
    for (size_t i = 0; i < json_array_size(queue); i++)
        import_event(database, files, record.name, json_array_get(queue, i));
    json_decref(record.name);
}

/* A crash may have left lines that are cut short, or zeros, or that state.json has counted. */
static void import_inbox(struct ph_database *database, struct old_files *files)
{
    int64_t accepted = number_in(files->state, "accepted");
    for (int64_t at = 0, size; at < files->inbox_size; at += size + 1) {
        size = (int64_t)strcspn(files->inbox + at, "\n");
        json_t *arrival = json_loadb(files->inbox + at, (size_t)size, JSON_ALLOW_NUL, NULL);
        const json_t *event = json_object_get(arrival, "event");
        if (number_in(arrival, "number") > accepted) {
            accepted = number_in(arrival, "number");
            import_event(database, files, json_object_get(event, "job"), event);
        }
        json_decref(arrival);
    }
}

static void import_files(struct ph_database *database, void *data)
{
    struct old_files *files = data;
    const char *name;
    json_t *saved;
    files->last_id = ph_sql_number(database, "SELECT max(id) FROM queue");
    json_object_foreach (json_object_get(files->state, "jobs"), name, saved)
        import_job(database, files, name, saved);
    import_inbox(database, files);
    ph_sql_script(database, "INSERT INTO flags VALUES ('imported')");
}

/* `*bytes` stays NULL if there is no such file. */
static bool read_file(const struct ph_store *store, const char *name, char **bytes, int64_t *size,
                      struct ph_problem *problem)
{
    char *path = ph_format("%s/%s", store->path, name);
    *size = ph_file_read_all(&ph_world_real, path, bytes);
    bool valid = *size >= 0 || *size == -ENOENT ||
                 ph_problem(problem, "cannot read %s: %s", path, strerror((int)-*size));
    free(path);
    return valid;
}

static bool read_state(const struct ph_store *store, json_t **state, struct ph_problem *notice,
                       struct ph_problem *problem)
{
    char *bytes = NULL;
    int64_t size;
    bool valid = read_file(store, STATE_NAME, &bytes, &size, problem);
    if (size < 0)
        return valid;
    *state = json_loadb(bytes, (size_t)size, JSON_ALLOW_NUL, NULL);
    free(bytes);
    json_int_t version = number_in(*state, "version");
    if (version > FILE_VERSION)
        return ph_problem(problem,
                          "%s/%s has version %lld, and this phased reads version %d: move it away",
                          store->path, STATE_NAME, version, FILE_VERSION);
    if (version != FILE_VERSION || !json_is_object(json_object_get(*state, "jobs"))) {
        ph_store_set_aside(store, STATE_NAME, NULL, "the jobs start", notice);
        json_decref(*state);
        *state = NULL;
    }
    return true;
}

static bool remove_files(const struct ph_store *store, struct ph_problem *problem)
{
    static const char *const names[] = {INBOX_NAME, STATE_NAME, STATE_NAME ".new"};
    for (size_t i = 0; i < PH_COUNT(names); i++)
        if (unlinkat(store->folder, names[i], 0) != 0 && errno != ENOENT)
            return ph_problem(problem, "cannot remove %s/%s: %s", store->path, names[i],
                              strerror(errno));
    fsync(store->folder);
    return true;
}

/* After a return to 0.1.0, its files replace records and keys that the database has. */
static void keep_copy(struct ph_database *database, const struct ph_store *store,
                      struct ph_problem *notice)
{
    if (!ph_sql_number(database, "SELECT 1 FROM jobs UNION SELECT 1 FROM states"))
        return;
    char *name = ph_format("%s.before-import-%" PRId64, PH_STATE_DATABASE, ph_wall_ms());
    char *path = ph_format("%s/%s", store->path, name);
    ph_store_create(store, name);
    PH_SQL_RUN(database, "VACUUM INTO ?", PH_SQL_TEXT(path));
    if (database->error)
        unlinkat(store->folder, name, 0);
    else
        ph_problem(notice,
                   "the files of phased 0.1.0 replace some of what the database held, so a copy of "
                   "it is kept as %s",
                   path);
    free(path);
    free(name);
}

bool ph_import_is_due(const struct ph_store *store)
{
    return faccessat(store->folder, STATE_NAME, F_OK, 0) == 0 ||
           faccessat(store->folder, INBOX_NAME, F_OK, 0) == 0;
}

/* The flag is set with the rows, and cleared when the files are gone. */
bool ph_import(struct ph_database *database, const struct ph_store *store,
               struct ph_problem *notice, struct ph_problem *problem)
{
    struct old_files files = {0};
    bool imported = ph_sql_number(database, "SELECT 1 FROM flags WHERE name = 'imported'");
    bool valid = imported || database->error ||
                 (read_state(store, &files.state, notice, problem) &&
                  read_file(store, INBOX_NAME, &files.inbox, &files.inbox_size, problem));
    if (valid && (files.state || files.inbox)) {
        keep_copy(database, store, notice);
        imported = !database->error && ph_database_transact(database, import_files, &files);
    }
    if (imported && (valid = remove_files(store, problem)))
        ph_sql_script(database, "DELETE FROM flags WHERE name = 'imported'");
    json_decref(files.state);
    free(files.inbox);
    if (database->error)
        return ph_problem(problem, "cannot bring the state in %s up to date: %s", store->path,
                          database->reason.text);
    return valid;
}
