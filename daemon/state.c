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
    ph_state_format(&daemon->state.snapshot, &text);
    daemon->state.size = text.size;
    daemon->state.error = ph_store_write(&daemon->store, text.bytes, text.size);
    ph_buffer_free(&text);
}

static void plan(struct ph_daemon *daemon)
{
    struct ph_state *state = &daemon->state;
    if (!state->unsaved || ph_task_active(&state->work.task))
        return;
    uint64_t pause =
        MIN(state->size * (state->unsaved == PH_URGENT ? URGENT_PAUSE : ROUTINE_PAUSE), PH_MINUTE);
    if (state->broken && state->unsaved != PH_URGENT)
        pause = MAX(pause, PAUSE_AFTER_ERROR);
    uint64_t now = ph_loop_now(daemon->loop), due = state->saved_at + pause;
    if (due > now && !daemon->stopping)
        ph_timer_start(daemon->loop, &state->pause, due - now);
    else
        ph_immediate(daemon->loop, &state->starter);
}

static void on_written(struct ph_loop *loop, void *data)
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
    for (struct ph_link *link; (link = ph_list_shift(&state->saving_for));) {
        struct ph_state_waiter *waiter = PH_CONTAINER(link, struct ph_state_waiter, link);
        waiter->on_saved(waiter);
    }
}

static void save(struct ph_loop *loop, void *data)
{
    struct ph_daemon *daemon = data;
    struct ph_state *state = &daemon->state;
    ph_cancel(loop, &state->starter);
    ph_timer_stop(loop, &state->pause);
    state->unsaved = PH_SAVED;
    ph_list_move(&state->saving_for, &state->waiters);
    ph_state_snapshot(daemon, &state->snapshot);
    /* With no thread to be had, a short wait is better than lost state. */
    if (ph_work_submit(loop, &state->work, write_snapshot, on_written, daemon) != 0) {
        write_snapshot(daemon);
        on_written(loop, daemon);
    }
}

void ph_state_init(struct ph_daemon *daemon)
{
    struct ph_state *state = &daemon->state;
    ph_task_init(&state->starter, save, daemon);
    ph_timer_init(&state->pause, save, daemon);
    ph_list_init(&state->waiters);
    ph_list_init(&state->saving_for);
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

bool ph_state_is_idle(const struct ph_daemon *daemon)
{
    return !daemon->state.unsaved && !ph_task_active(&daemon->state.work.task);
}
