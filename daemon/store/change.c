#include "daemon/store/change.h"

static void each_text(const struct ph_change *change, void (*visit)(json_t *))
{
    visit(change->job);
    if (change->type == PH_PUT_JOB) {
        visit(change->record.result);
    } else if (change->type == PH_PUT_RUN) {
        visit(change->run.event);
        visit(change->run.about);
    } else if (change->type == PH_PUT_DELIVERY || change->type == PH_DELETE_DELIVERY) {
        visit(change->delivery.key);
    } else if (change->type == PH_PUT_NOTICE) {
        visit(change->notice.channel);
        visit(change->notice.event);
    } else if (change->type == PH_MERGE_STATE) {
        visit(change->state.base);
        visit(change->state.ours);
        visit(change->state.merged);
    }
}

static void hold(json_t *text)
{
    json_incref(text);
}

void ph_changes_add(struct ph_buffer *changes, struct ph_change change)
{
    each_text(&change, hold);
    ph_buffer_add(changes, &change, sizeof(change));
}

void ph_changes_free(struct ph_buffer *changes)
{
    PH_EACH_CHANGE (changes, change)
        each_text(change, json_decref);
    ph_buffer_free(changes);
}

static void write_change(struct ph_database *database, struct ph_change *change)
{
    switch (change->type) {
    case PH_PUT_JOB:
        ph_rows_put_job(database, &change->record);
        break;
    case PH_DELETE_JOB:
        ph_rows_delete_job(database, change->job);
        break;
    case PH_MERGE_STATE:
        json_decref(change->state.merged);
        change->state.merged = ph_rows_merge_state(database, json_string_value(change->job),
                                                   change->state.base, change->state.ours);
        break;
    case PH_PUT_DELIVERY:
        ph_rows_put_delivery(database, change->delivery.key, change->delivery.accepted);
        break;
    case PH_DELETE_DELIVERY:
        ph_rows_delete_delivery(database, change->delivery.key);
        break;
    case PH_PUT_NOTICE:
        ph_rows_put_notice(database, &change->notice);
        break;
    case PH_DELETE_NOTICE:
        ph_rows_delete_notice(database, change->notice.id);
        break;
    case PH_PUT_RUN:
        ph_rows_put_run(database, &change->run);
        break;
    case PH_DELETE_RUN:
        ph_rows_delete_run(database, change->run.id);
        break;
    }
}

void ph_changes_write(struct ph_database *database, void *changes)
{
    PH_EACH_CHANGE ((struct ph_buffer *)changes, change)
        write_change(database, change);
}
