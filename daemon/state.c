#include <string.h>
#include <sys/param.h>

#include "daemon/daemon.h"
#include "daemon/duration.h"

/* Nanoseconds of pause for each byte written: at most 200 KB/s, or 20 MB/s for urgent changes. */
enum { ROUTINE_PAUSE = 5000, URGENT_PAUSE = 50 };

#define PAUSE_AFTER_ERROR (5 * PH_SECOND)

static void write_snapshot(void *data)
{
    struct ph_daemon *daemon = data;
    struct ph_buffer text = {0};
    ph_state_format(&daemon->state.batch, daemon->state.batch_accepted, &text);
    daemon->state.size = text.size;
    daemon->state.error = ph_store_write(&daemon->store, text.bytes, text.size);
    if (!daemon->state.error)
        ph_store_inbox_clear(&daemon->store);
    ph_buffer_free(&text);
}

static void write_arrivals(void *data)
{
    struct ph_daemon *daemon = data;
    struct ph_state *state = &daemon->state;
    state->error = ph_store_inbox_add(&daemon->store, state->batch.bytes, state->batch.size);
    ph_buffer_free(&state->batch);
}

/* Nanoseconds until the next snapshot may begin. */
static uint64_t pause_left(struct ph_daemon *daemon)
{
    const struct ph_state *state = &daemon->state;
    uint64_t pause =
        MIN(state->size * (state->unsaved == PH_URGENT ? URGENT_PAUSE : ROUTINE_PAUSE), PH_MINUTE);
    if (state->broken && state->unsaved != PH_URGENT)
        pause = MAX(pause, PAUSE_AFTER_ERROR);
    uint64_t now = ph_loop_now(daemon->loop), due = state->saved_at + pause;
    return due > now && !daemon->stopping ? due - now : 0;
}

static void plan(struct ph_daemon *daemon)
{
    struct ph_state *state = &daemon->state;
    if (!state->unsaved || ph_task_active(&state->work.task))
        return;
    uint64_t pause = state->arrivals.size ? 0 : pause_left(daemon);
    if (pause)
        ph_timer_start(daemon->loop, &state->pause, pause);
    else
        ph_immediate(daemon->loop, &state->starter);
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
    struct ph_daemon *daemon = data;
    struct ph_state *state = &daemon->state;
    if (state->error) {
        ph_list_move(&state->waiters, &state->saving_for);
        state->unsaved = PH_URGENT;
    }
    plan(daemon);
    tell_waiters(state);
}

static void on_snapshot_written(struct ph_loop *loop, void *data)
{
    struct ph_daemon *daemon = data;
    struct ph_state *state = &daemon->state;
    if (state->error && !state->broken)
        ph_log(&daemon->log, PH_ERROR, NULL,
               "cannot save the state in %s: %s; it is kept in memory meanwhile",
               daemon->config->state, strerror(-state->error));
    else if (!state->error && state->broken)
        ph_log(&daemon->log, PH_INFO, NULL, "the state is being saved again");
    state->broken = state->error != 0;
    state->errors += state->broken;
    if (state->broken && !daemon->stopping)
        state->unsaved = MAX(state->unsaved, PH_ROUTINE);
    state->saved_at = ph_loop_now(loop);
    plan(daemon);
    tell_waiters(state);
}

/* With no thread to be had, a short wait is better than lost state. */
static void submit(struct ph_daemon *daemon, void (*write)(void *), ph_callback on_written)
{
    if (ph_work_submit(daemon->loop, &daemon->state.work, write, on_written, daemon) != 0) {
        write(daemon);
        on_written(daemon->loop, daemon);
    }
}

static void save(struct ph_loop *loop, void *data)
{
    struct ph_daemon *daemon = data;
    struct ph_state *state = &daemon->state;
    ph_cancel(loop, &state->starter);
    ph_timer_stop(loop, &state->pause);
    ph_list_move(&state->saving_for, &state->senders);
    if (state->arrivals.size && pause_left(daemon)) {
        state->batch = state->arrivals;
        state->arrivals = (struct ph_buffer){0};
        submit(daemon, write_arrivals, on_arrivals_written);
        return;
    }
    ph_buffer_free(&state->arrivals);
    state->unsaved = PH_SAVED;
    ph_list_move(&state->saving_for, &state->waiters);
    state->batch_accepted = state->accepted;
    ph_state_snapshot(daemon, &state->batch);
    submit(daemon, write_snapshot, on_snapshot_written);
}

void ph_state_init(struct ph_daemon *daemon)
{
    struct ph_state *state = &daemon->state;
    ph_task_init(&state->starter, save, daemon);
    ph_timer_init(&state->pause, save, daemon);
    ph_list_init(&state->waiters);
    ph_list_init(&state->saving_for);
    ph_list_init(&state->senders);
}

void ph_state_changed(struct ph_daemon *daemon, enum ph_urgency urgency)
{
    if (urgency <= daemon->state.unsaved && !daemon->stopping)
        return;
    daemon->state.unsaved = urgency;
    plan(daemon);
}

void ph_state_await(struct ph_daemon *daemon, struct ph_state_waiter *waiter)
{
    ph_list_append(&daemon->state.waiters, &waiter->link);
    ph_state_changed(daemon, PH_URGENT);
}

void ph_state_await_webhook(struct ph_daemon *daemon, const json_t *event,
                            struct ph_state_waiter *waiter)
{
    struct ph_state *state = &daemon->state;
    ph_state_format_arrival(++state->accepted, event, &state->arrivals);
    ph_list_append(&state->senders, &waiter->link);
    state->unsaved = MAX(state->unsaved, PH_ROUTINE);
    plan(daemon);
}

bool ph_state_is_idle(const struct ph_daemon *daemon)
{
    return !daemon->state.unsaved && !ph_task_active(&daemon->state.work.task);
}
