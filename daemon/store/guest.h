/* The state folder as `phased run CONFIG` uses it, whether or not a daemon has it. Calls block. */
#ifndef PH_DAEMON_STORE_GUEST_H
#define PH_DAEMON_STORE_GUEST_H

#include <jansson.h>

#include "daemon/config/config.h"
#include "daemon/store/database.h"
#include "daemon/store/store.h"

struct ph_guest {
    struct ph_store store;       /* closed if there is no folder and none can be made */
    struct ph_problem absence;   /* why not */
    struct ph_database database; /* opened for the first script */
    struct ph_problem notice;    /* of a damaged file, or empty */
};

/* Close it either way. */
bool ph_guest_open(struct ph_guest *guest, const char *folder, struct ph_problem *problem);
void ph_guest_close(struct ph_guest *guest);

/* Gives a reference to the job's `job.state`, or NULL if it has none. */
bool ph_guest_load(struct ph_guest *guest, const char *job, json_t **state,
                   struct ph_problem *problem);

/* Saves the keys in which `state` differs from `base`, which ph_guest_load() gave. */
bool ph_guest_save(struct ph_guest *guest, const char *job, json_t *base, const char *state,
                   struct ph_problem *problem);

/* As ph_jobs_approve() would, by what can be read of the state folder. It changes nothing. */
bool ph_guest_approve(const struct ph_config *config, struct ph_buffer *report);

#endif
