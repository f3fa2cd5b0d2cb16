/*
 * Keeps the history of a run, and at its end marks the choices whose other options could lead to
 * another outcome. Where the history cannot tell, every choice matters.
 */
#ifndef PH_INSPECT_SIMULATION_REDUCTION_STEPS_H
#define PH_INSPECT_SIMULATION_REDUCTION_STEPS_H

#include "inspect/simulation/run.h"

struct ph_io_event;

void ph_steps_begin(struct ph_js *js);
void ph_steps_end(void);

void ph_steps_enqueued(struct ph_task *task);
void ph_steps_cancelled(struct ph_task *task);
void ph_steps_begun(struct ph_task *task);

void ph_steps_event_added(struct ph_io_event *event);
void ph_steps_event_arrives(struct ph_io_event *event);
void ph_steps_note_ready(void); /* it has arrived, and may have queued a task */
void ph_steps_event_dropped(const struct ph_io_event *event);

/* Names what a step that has ended started as its nth, in the same way in every order. */
uint64_t ph_steps_name(uint32_t cause, uint32_t ordinal);
uint64_t ph_steps_name_of(const struct ph_task *task);

/* Brings the hashes up to date. Returns false if no step is new, or the last has jobs left. */
bool ph_steps_pause(void);

#endif
