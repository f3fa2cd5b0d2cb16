/* The format of state.json and inbox.jsonl, as docs/service.md gives it. */
#ifndef PH_DAEMON_STORE_STATE_FILE_H
#define PH_DAEMON_STORE_STATE_FILE_H

#include "daemon/jobs/job.h"
#include "daemon/store/store.h"

/* Makes a job, as yet with no settings, of each in the files. `accepted` counts webhooks so far. */
bool ph_state_load(struct ph_jobs *jobs, const struct ph_store *store, uint64_t *accepted,
                   struct ph_problem *problem);

/* Adds every job's record and durable runs to an empty buffer, sharing their text. */
void ph_state_snapshot(struct ph_jobs *jobs, struct ph_buffer *snapshot);

/* For any thread: frees the snapshot, and adds the file's text to `out`. */
void ph_state_format(struct ph_buffer *snapshot, uint64_t accepted, struct ph_buffer *out);

/* Adds a webhook's line for the inbox. */
void ph_state_format_arrival(uint64_t number, const json_t *event, struct ph_buffer *out);

#endif
