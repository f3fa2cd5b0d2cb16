/* Reading and writing the rows of state.db. Errors are left in the database. */
#ifndef PH_DAEMON_STORE_ROWS_H
#define PH_DAEMON_STORE_ROWS_H

#include "daemon/jobs/job.h"
#include "daemon/jobs/notice.h"
#include "daemon/store/database.h"

/* An alert or a webhook whose run has not ended. */
struct ph_queue_row {
    int64_t id; /* its place in the order */
    json_t *job, *event;
    json_t *about; /* NULL for a webhook */
    int64_t first_failure;
};

void ph_rows_put_job(struct ph_database *database, const struct ph_record *record);
void ph_rows_delete_job(struct ph_database *database, const json_t *name);

void ph_rows_put_run(struct ph_database *database, const struct ph_queue_row *row);
void ph_rows_delete_run(struct ph_database *database, int64_t id);

void ph_rows_put_delivery(struct ph_database *database, const json_t *key, int64_t accepted);
void ph_rows_delete_delivery(struct ph_database *database, const json_t *key);
void ph_rows_put_notice(struct ph_database *database, const struct ph_notice_record *notice);
void ph_rows_delete_notice(struct ph_database *database, int64_t id);

/* These return the job's saved `job.state` as a new reference, or NULL if it has none. */
json_t *ph_rows_get_state(struct ph_database *database, const char *job);
/* Saves the keys in which `state` differs from `base`. Call it in a transaction. */
json_t *ph_rows_merge_state(struct ph_database *database, const char *job, json_t *base,
                            json_t *state);

/* Makes a job, as yet with no settings, of each that has rows, and queues its runs. */
void ph_rows_load(struct ph_database *database, struct ph_jobs *jobs);

#endif
