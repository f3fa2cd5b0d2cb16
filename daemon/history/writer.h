/* The history's thread, and what waits for it. */
#ifndef PH_DAEMON_HISTORY_WRITER_H
#define PH_DAEMON_HISTORY_WRITER_H

#include "daemon/history/entry.h"
#include "daemon/history/file.h"
#include "daemon/history/history.h"

struct ph_history_writer {
    struct ph_jobs *jobs;
    const struct ph_store *store;
    int64_t last_id;
    bool has_ids; /* the file has been open, so `last_id` is known */
    bool broken;  /* the last write failed */
    bool urgent;

    struct ph_buffer entries;
    size_t backlog; /* bytes that they and the batch hold */
    uint64_t dropped;
    struct ph_link queries;
    struct ph_timer timer;
    bool due_soon; /* else the timer is for the next pruning */

    /* The thread's, while `work` is active. */
    struct ph_work work;
    struct ph_database database;
    struct {
        struct ph_buffer entries;
        struct ph_link queries;
        struct ph_history_limits limits;
        int64_t last_id;
        bool only_reads, opened, written, prunes_on;
        struct ph_problem problem, notice;
    } batch;
};

/* Blocks while it opens the file. */
void ph_history_writer_open(struct ph_history_writer *writer, struct ph_jobs *jobs,
                            const struct ph_store *store);
/* Not while `work` is active. */
void ph_history_writer_close(struct ph_history_writer *writer);

/* The next id for a run, or 0 while there is no file to keep it in. */
int64_t ph_history_writer_id(struct ph_history_writer *writer);

/* Takes the entry, and writes it within a second. */
void ph_history_writer_add(struct ph_history_writer *writer, struct ph_history_entry entry);

/* Has the thread take its next turn now. */
void ph_history_writer_hurry(struct ph_history_writer *writer);

/* The same, but a query that reads causes no transaction unless there is something to write. */
void ph_history_writer_ask(struct ph_history_writer *writer, struct ph_history_query *query);

#endif
