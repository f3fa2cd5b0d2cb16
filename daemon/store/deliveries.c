#include "daemon/store/deliveries.h"

#include <stdlib.h>
#include <string.h>

#include "base/digits.h"
#include "base/sha256.h"
#include "daemon/store/change.h"
#include "daemon/store/state.h"
#include "daemon/util/limits.h"

/* Senders try again for up to three days. */
#define KEEP_MS (7 * 1000LL * PH_DAY_SECONDS)

enum { KEY_BYTES = 16 };

struct delivery_key {
    char text[PH_HEX_LENGTH(KEY_BYTES) + 1];
};

static struct delivery_key key_of(const char *job, const char *id)
{
    struct ph_sha256 hash;
    uint8_t digest[KEY_BYTES];
    struct delivery_key key = {""};
    ph_sha256_start(&hash);
    ph_sha256_add(&hash, job, strlen(job) + 1);
    ph_sha256_add(&hash, id, strlen(id));
    ph_sha256_finish(&hash, digest, sizeof(digest));
    ph_hex_write(key.text, digest, sizeof(digest));
    return key;
}

static struct ph_delivery *remember(struct ph_deliveries *deliveries, const char *key,
                                    int64_t accepted)
{
    struct ph_delivery *delivery = ph_allocate(1, sizeof(*delivery));
    delivery->key = ph_must(json_string_nocheck(key));
    delivery->accepted = accepted;
    ph_table_set(&deliveries->by_key, json_string_value(delivery->key), delivery);
    ph_list_append(&deliveries->list, &delivery->link);
    deliveries->count++;
    return delivery;
}

static void forget(struct ph_deliveries *deliveries, struct ph_delivery *delivery)
{
    ph_table_remove(&deliveries->by_key, json_string_value(delivery->key));
    ph_unlink(&delivery->link);
    deliveries->count--;
    json_decref(delivery->key);
    free(delivery);
}

static struct ph_delivery *oldest(const struct ph_deliveries *deliveries)
{
    return deliveries->count ? PH_CONTAINER(deliveries->list.next, struct ph_delivery, link) : NULL;
}

void ph_deliveries_load(struct ph_state *state)
{
    struct ph_database *database = &state->database;
    sqlite3_stmt *row =
        ph_sql_query(database, "SELECT key, accepted FROM deliveries ORDER BY accepted", NULL, 0);
    while (ph_sql_next(database, row)) {
        const char *key = (const char *)ph_sqlite.column_text(row, 0);
        if (key)
            remember(&state->deliveries, key, ph_sqlite.column_int64(row, 1));
    }
}

void ph_deliveries_free(struct ph_deliveries *deliveries)
{
    while (deliveries->count)
        forget(deliveries, oldest(deliveries));
}

void ph_deliveries_remove(struct ph_state *state, struct ph_delivery *delivery, bool stored)
{
    if (stored)
        ph_state_change(state,
                        &(struct ph_change){PH_DELETE_DELIVERY, .delivery.key = delivery->key});
    forget(&state->deliveries, delivery);
}

const struct ph_delivery *ph_deliveries_find(struct ph_state *state, const char *job,
                                             const char *id)
{
    struct ph_deliveries *deliveries = &state->deliveries;
    int64_t limit = ph_wall_ms() - KEEP_MS;
    for (struct ph_delivery *old; (old = oldest(deliveries)) && !old->unconfirmed &&
                                  (old->accepted < limit || deliveries->count > PH_MAX_DELIVERIES);)
        ph_deliveries_remove(state, old, true);
    return ph_table_get(&deliveries->by_key, key_of(job, id).text);
}

struct ph_delivery *ph_deliveries_add(struct ph_state *state, const char *job, const char *id)
{
    struct ph_delivery *delivery = remember(&state->deliveries, key_of(job, id).text, ph_wall_ms());
    delivery->unconfirmed = true;
    ph_state_change(state, &(struct ph_change){PH_PUT_DELIVERY,
                                               .delivery = {delivery->key, delivery->accepted}});
    return delivery;
}
