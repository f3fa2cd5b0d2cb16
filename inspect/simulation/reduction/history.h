/*
 * What a run did, as far as its order could matter: its steps, what caused each, and what each
 * read and wrote. A step is a callback with the ticks and microtasks that follow it.
 */
#ifndef PH_INSPECT_SIMULATION_REDUCTION_HISTORY_H
#define PH_INSPECT_SIMULATION_REDUCTION_HISTORY_H

#include "base/buffer.h"
#include "inspect/simulation/reduction/steps.h"
#include "js/engine/touches.h"
#include "loop/watch.h"

enum { PH_MAX_STEPS = 4096, PH_MAX_USES = 1 << 22 };

#define PH_NONE UINT32_MAX
#define PH_UNBOUNDED (UINT64_C(1) << 50) /* a delay; thousands of them add up without overflow */

enum ph_step_kind {
    PH_STEP_SCRIPT, /* the main script, or a listener for the end; it follows all before it */
    PH_STEP_EVENT,  /* something arrives from outside, whenever the schedule says */
    PH_STEP_QUEUED, /* the loop's rules say when, once its cause has run */
    PH_STEP_TIMER,
    PH_STEP_JOIN, /* the rest of a step, from where it completed a Promise.all() */
};

struct ph_step {
    enum ph_step_kind kind;
    uint32_t cause;                /* the step that started it; others may have enabled it */
    uint32_t root;                 /* the event or script from which the loop's rules lead to it */
    uint32_t first_cause;          /* in `causes` */
    uint32_t first_use;            /* in `uses` */
    uint32_t first_choice;         /* that was made after it had begun */
    uint32_t choice;               /* that took this event, or PH_NONE */
    uint64_t min_delay, max_delay; /* after its causes */
    uint64_t time, born;           /* the earliest that it ran, and that an event was on its way */
    uint32_t serial;               /* of an event's file request, or 0 */
    uint64_t hash;                 /* of what started it, and of the steps whose writes it read */
    bool wants_delay;              /* it read the clock, and its order left no time to pass first */
};

/* A callback that never ran, and might have in another order. */
struct ph_lost_step {
    uint32_t cause;
    uint32_t enabler; /* of a socket that was ready */
    uint32_t by;      /* the step that prevented it, or PH_NONE if the loop ended without it */
    uint64_t min_delay;
};

/* A request that was offered the chance to act during a step, ahead of its own. */
struct ph_offer {
    uint32_t serial, step;
};

struct ph_use {
    uint32_t location;
    enum ph_touch how; /* never PH_TOUCH_COMPARE */
};

extern struct ph_history {
    bool open; /* it is being kept, and nothing has happened that it cannot show */
    struct ph_step *steps;
    uint32_t step_count;
    struct ph_buffer causes; /* of uint32_t: for each step, all that must come before it */
    struct ph_buffer uses, lost_steps, offers;
    struct ph_buffer file_locations; /* of uint32_t */
    uint32_t location_count;
    uint64_t drift; /* the most that jitter and busy callbacks have added to the clock */
    uint64_t hash;  /* of all steps so far; the same for all equivalent orders */
    uint8_t choice_kinds[PH_MAX_CHOICES];
} ph_history;

#define PH_ITEMS(buffer, type) ((type *)(void *)(buffer).bytes)
#define PH_ITEM_COUNT(buffer, type) ((uint32_t)((buffer).size / sizeof(type)))

static inline uint32_t ph_this_step(void)
{
    return ph_history.step_count - 1;
}

/* Closes the history if memory has run out. */
static inline void ph_history_add(struct ph_buffer *buffer, const void *item, size_t size)
{
    ph_buffer_add(buffer, item, size);
    if (buffer->failed)
        ph_steps_give_up();
}

/* ---- steps.c ---- */

/* Names what a step that has ended started as its nth, in the same way in every order. */
uint64_t ph_steps_name(uint32_t cause, uint32_t ordinal);
uint64_t ph_steps_name_of(const struct ph_task *task);

/* Brings the hashes up to date. Returns false if no step is new, or the last has jobs left. */
bool ph_steps_pause(void);

/* ---- file_uses.c ---- */

/* Of every change to the files. */
uint64_t ph_file_uses_hash(void);

/* ---- footprints.c: a location is anything that steps can share ---- */

/* Every step reads the first, so one that writes it conflicts with all others. */
enum {
    PH_AT_EVERYTHING,
    PH_AT_LIVENESS, /* every step reads it too, but learns nothing from it */
    PH_AT_OUTPUT,
    PH_AT_CLOCK,
    PH_AT_RANDOM,
    PH_AT_MOCK,
    PH_AT_PORTS,
    PH_FIXED_LOCATIONS
};

void ph_footprints_begin(struct ph_js *js, bool (*join)(uint32_t location, bool last));

uint32_t ph_location_new(void);

/* One that no step's hash depends on. */
uint32_t ph_location_of_file(void);
uint32_t ph_location_of_contents(void *object);

/* Of the host's object whose method is running, or PH_NONE. */
uint32_t ph_location_of_host(void);

/* By the step that is running. */
void ph_use(uint32_t location, enum ph_touch how);

/* Logs the uses since the last call, and returns the step's `hash` with its reads added. */
uint64_t ph_footprints_flush(uint64_t hash);

/* ---- socket_uses.c ---- */

void ph_socket_uses_begin(void);

/* The step that made the watch ready, and how long after that it may be served. */
uint32_t ph_socket_enabler(const struct ph_watch *watch, unsigned ready, uint64_t *max_delay);

/* The watch is served, or stops. */
void ph_socket_watched(const struct ph_watch *watch, bool stops);

/* ---- races.c ---- */

/* Sets PH_MATTERS on each choice of the run that might. Returns false if memory ran out. */
bool ph_mark_choices(struct ph_sim_run *run);

#endif
