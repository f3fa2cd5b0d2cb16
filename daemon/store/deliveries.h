/* The ids of the webhooks that were accepted lately, so that a repeated one runs only once. */
#ifndef PH_DAEMON_STORE_DELIVERIES_H
#define PH_DAEMON_STORE_DELIVERIES_H

#include <jansson.h>

#include "daemon/util/table.h"
#include "loop/list.h"

struct ph_state;

struct ph_delivery {
    struct ph_link link;
    json_t *key;      /* a digest of the job's name and the id */
    int64_t accepted; /* Unix milliseconds */
    bool unconfirmed; /* until it is saved; only its owner removes it meanwhile */
};

struct ph_deliveries {
    struct ph_table by_key;
    struct ph_link list; /* oldest first */
    size_t count;
};

/* From the state's open database. */
void ph_deliveries_load(struct ph_state *state);
void ph_deliveries_free(struct ph_deliveries *deliveries);

/* Returns NULL for one that is new. */
const struct ph_delivery *ph_deliveries_find(struct ph_state *state, const char *job,
                                             const char *id);

/* It is saved in one transaction with a run that is kept in the same callback, or lost with it. */
struct ph_delivery *ph_deliveries_add(struct ph_state *state, const char *job, const char *id);

/* `stored` is false if the write of it has failed. */
void ph_deliveries_remove(struct ph_state *state, struct ph_delivery *delivery, bool stored);

#endif
