/*
 * Keeps the history of a run, and at its end marks the choices whose other options could lead to
 * another outcome. Where the history cannot tell, every choice matters.
 */
#ifndef PH_INSPECT_SIMULATION_REDUCTION_STEPS_H
#define PH_INSPECT_SIMULATION_REDUCTION_STEPS_H

#include "inspect/simulation/run.h"
#include "loop/files.h"

struct ph_io_event;

/* A choice of any other kind always matters. */
enum ph_choice_kind {
    PH_KIND_OF_OTHER,
    PH_KIND_OF_EVENT, /* the option taken is an event */
    PH_KIND_OF_TURN,  /* the option taken is that the loop goes on, or sleeps */
    PH_KIND_OF_TIME,  /* which of two times is the earlier */
    PH_KIND_OF_FILES, /* whether a request acts ahead of its callback; it always matters too */
    PH_KIND_OF_PAUSE, /* whether a file call returns to the loop half done */
};

void ph_steps_begin(struct ph_js *js);
void ph_steps_end(void);

/* Something has happened whose effects the history cannot show. */
void ph_steps_give_up(void);

/* Of the choice that has just been made. */
void ph_steps_decided(unsigned option);
void ph_steps_note_choice(enum ph_choice_kind kind);

void ph_steps_enqueued(struct ph_task *task);
void ph_steps_cancelled(struct ph_task *task);
void ph_steps_begun(struct ph_task *task);

void ph_steps_event_added(struct ph_io_event *event);
void ph_steps_event_arrives(struct ph_io_event *event);
void ph_steps_note_ready(void); /* it has arrived, and may have queued a task */
void ph_steps_event_dropped(const struct ph_io_event *event);

/* A choice of file_order.c lets this request act now. */
void ph_steps_request_offered(uint32_t serial);

/* So much time may have passed, for which the loop did not wait. */
void ph_steps_note_drift(uint64_t duration);

/* The same for a callback that took so long. */
void ph_steps_note_wait(uint64_t duration);

/* A script has read the clock, which could have been `slack` later. It `moves` if later readings
 * can tell. */
void ph_steps_note_reading(uint64_t slack, bool moves);

void ph_steps_note_random(void);

/* The step has learnt something that no location holds. */
void ph_steps_note_input(uint64_t value);

/* The mock's runtime is about to run, or has run. */
void ph_steps_in_mock(bool inside);

/* ---- states.c ---- */

/* The loop is about to wait in poll, and knows which sockets are ready. */
void ph_states_note(const struct ph_loop *loop, uint64_t deadline);

/* ---- file_uses.c ---- */

uint64_t ph_stir_bytes_in(uint64_t hash, const void *bytes, size_t size);

/* Of what an operation has told its caller. */
uint64_t ph_steps_hash_result(const struct ph_file_op *op, int64_t result);

/* An operation is about to be done. Returns what ph_steps_file_done() takes. */
struct ph_file_names {
    char *names[2];
} ph_steps_file_begins(const struct ph_file_op *op);
void ph_steps_file_done(const struct ph_file_op *op, struct ph_file_names names, int64_t result);

/* ---- socket_uses.c ---- */

/* The same sockets, with their connections kept in the history. */
const struct ph_sockets *ph_steps_follow_sockets(const struct ph_sockets *sockets);

#endif
