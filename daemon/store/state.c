#include "daemon/store/state.h"

#include <string.h>
#include <sys/param.h>

#include "daemon/store/state_file.h"
#include "daemon/time/duration.h"

/* Nanoseconds of pause for each byte written: at most 200 KB/s, or 20 MB/s for urgent changes. */
enum { ROUTINE_PAUSE = 5000, URGENT_PAUSE = 50 };

#define PAUSE_AFTER_ERROR (5 * PH_SECOND)

static void write_snapshot(void *data)
{
    struct ph_state *state = data;
    struct ph_buffer text = {0};
    ph_state_format(&state->batch, state->batch_accepted, &text);
    state->size = text.size;
    state->error = ph_store_write(&state->store, text.bytes, text.size);
    if (!state->error)
        ph_store_inbox_clear(&state->store);
    ph_buffer_free(&text);
}

static void write_arrivals(void *data)
{
    struct ph_state *state = data;
    state->error = ph_store_inbox_add(&state->store, state->batch.bytes, state->batch.size);
    ph_buffer_free(&state->batch);
}

/* Nanoseconds until the next snapshot may begin. */
static uint64_t pause_left(struct ph_state *state)
{
    uint64_t pause =
        MIN(state->size * (state->unsaved == PH_URGENT ? URGENT_PAUSE : ROUTINE_PAUSE), PH_MINUTE);
    if (state->broken && state->unsaved != PH_URGENT)
        pause = MAX(pause, PAUSE_AFTER_ERROR);
    uint64_t now = ph_loop_now(state->jobs->loop), due = state->saved_at + pause;
    return due > now && !state->jobs->stopping ? due - now : 0;
}

static void plan(struct ph_state *state)
{
    if (!state->unsaved || ph_task_active(&state->work.task))
        return;
    uint64_t pause = state->arrivals.size ? 0 : pause_left(state);
    if (pause)
        ph_timer_start(state->jobs->loop, &state->pause, pause);
    else
        ph_immediate(state->jobs->loop, &state->starter);
}

static void tell_waiters(struct ph_state *state)
{
    for (struct ph_link *link; (link = ph_list_shift(&state->saving_for));) {
        struct ph_state_waiter *waiter = PH_CONTAINER(link, struct ph_state_waiter, link);
        waiter->on_saved(waiter);
    }
}

/* What the inbox would not take, a snapshot may. */
static void on_arrivals_written(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct ph_state *state = data;
    if (state->error) {
        ph_list_move(&state->waiters, &state->saving_for);
        state->unsaved = PH_URGENT;
    }
    plan(state);
    tell_waiters(state);
}

static void on_snapshot_written(struct ph_loop *loop, void *data)
{
    struct ph_state *state = data;
    if (state->error && !state->broken)
        ph_log(state->jobs->log, PH_ERROR, NULL,
               "cannot save the state in %s: %s; it is kept in memory meanwhile",
               state->jobs->config->state, strerror(-state->error));
    else if (!state->error && state->broken)
        ph_log(state->jobs->log, PH_INFO, NULL, "the state is being saved again");
    state->broken = state->error != 0;
    state->errors += state->broken;
    if (state->broken && !state->jobs->stopping)
        state->unsaved = MAX(state->unsaved, PH_ROUTINE);
    state->saved_at = ph_loop_now(loop);
    plan(state);
    tell_waiters(state);
}

/* With no thread to be had, a short wait is better than lost state. */
static void submit(struct ph_state *state, void (*write)(void *), ph_callback on_written)
{
    if (ph_work_submit(state->jobs->loop, &state->work, write, on_written, state) != 0) {
        write(state);
        on_written(state->jobs->loop, state);
    }
}

static void save(struct ph_loop *loop, void *data)
{
    struct ph_state *state = data;
    ph_cancel(loop, &state->starter);
    ph_timer_stop(loop, &state->pause);
    ph_list_move(&state->saving_for, &state->senders);
    if (state->arrivals.size && pause_left(state)) {
        state->batch = state->arrivals;
        state->arrivals = (struct ph_buffer){0};
        submit(state, write_arrivals, on_arrivals_written);
        return;
    }
    ph_buffer_free(&state->arrivals);
    state->unsaved = PH_SAVED;
    ph_list_move(&state->saving_for, &state->waiters);
    state->batch_accepted = state->accepted;
    ph_state_snapshot(state->jobs, &state->batch);
    submit(state, write_snapshot, on_snapshot_written);
}

static void changed(struct ph_state *state, enum ph_urgency urgency)
{
    if (urgency <= state->unsaved && !state->jobs->stopping)
        return;
    state->unsaved = urgency;
    plan(state);
}

static void on_change(struct ph_subscriber *self, enum ph_urgency urgency)
{
    changed(PH_CONTAINER(self, struct ph_state, subscriber), urgency);
}

static void on_end(struct ph_subscriber *self, const struct ph_run_end *end)
{
    if (end->how != PH_RUN_CANCELLED)
        on_change(self, end->new_state || ph_run_is_durable(end->run) ? PH_URGENT : PH_ROUTINE);
}

void ph_state_init(struct ph_state *state, struct ph_jobs *jobs)
{
    state->jobs = jobs;
    state->subscriber = (struct ph_subscriber){.on_end = on_end, .on_change = on_change};
    ph_jobs_subscribe(jobs, &state->subscriber);
    ph_task_init(&state->starter, save, state);
    ph_timer_init(&state->pause, save, state);
    ph_list_init(&state->waiters);
    ph_list_init(&state->saving_for);
    ph_list_init(&state->senders);
}

void ph_state_await(struct ph_state *state, struct ph_state_waiter *waiter)
{
    ph_list_append(&state->waiters, &waiter->link);
    changed(state, PH_URGENT);
}

void ph_state_await_webhook(struct ph_state *state, const json_t *event,
                            struct ph_state_waiter *waiter)
{
    ph_state_format_arrival(++state->accepted, event, &state->arrivals);
    ph_list_append(&state->senders, &waiter->link);
    state->unsaved = MAX(state->unsaved, PH_ROUTINE);
    plan(state);
}

bool ph_state_is_idle(const struct ph_state *state)
{
    return !state->unsaved && !ph_task_active(&state->work.task);
}
