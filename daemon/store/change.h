/* One thing to write to the database. It holds its text, so that any thread can write it. */
#ifndef PH_DAEMON_STORE_CHANGE_H
#define PH_DAEMON_STORE_CHANGE_H

#include "daemon/store/rows.h"

enum ph_change_type {
    PH_PUT_JOB,
    PH_DELETE_JOB,
    PH_MERGE_STATE,
    PH_PUT_DELIVERY,
    PH_DELETE_DELIVERY,
    PH_PUT_RUN,
    PH_DELETE_RUN,
    PH_PUT_NOTICE,
    PH_DELETE_NOTICE
};

struct ph_change {
    enum ph_change_type type;
    json_t *job; /* its name */
    union {
        struct ph_record record;
        struct ph_queue_row run;
        struct ph_notice_record notice;
        struct {
            json_t *key;
            int64_t accepted;
        } delivery;
        struct {
            json_t *base, *ours;
            json_t *merged; /* what the database has once this is written */
            uint64_t stamp;
        } state;
    };
};

/* Adds it to a buffer of changes, with references of its own. */
void ph_changes_add(struct ph_buffer *changes, struct ph_change change);
void ph_changes_free(struct ph_buffer *changes);

/* For ph_database_transact(), with such a buffer. */
void ph_changes_write(struct ph_database *database, void *changes);

#define PH_EACH_CHANGE(changes, change)                                                            \
    for (struct ph_change * (change) = (void *)(changes)->bytes;                                   \
         (change) && (char *)(change) < (changes)->bytes + (changes)->size; (change)++)

#endif
