#include "daemon/store/guest.h"

#include <string.h>
#include <unistd.h>

#include "daemon/jobs/lock.h"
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
