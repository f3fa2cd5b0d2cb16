/*
 * What a run did, as far as its order could matter: its steps, what caused each, and what each
 * read and wrote. A step is a callback with the ticks and microtasks that follow it.
 */
#ifndef PH_INSPECT_SIMULATION_REDUCTION_HISTORY_H
#define PH_INSPECT_SIMULATION_REDUCTION_HISTORY_H

#include "base/buffer.h"
#include "inspect/simulation/run.h"
#include "js/engine/touches.h"
#include "loop/watch.h"

enum { PH_MAX_STEPS = 4096, PH_MAX_USES = 1 << 22 };

#define PH_NONE UINT32_MAX
#define PH_UNBOUNDED (UINT64_C(1) << 50) /* a delay; thousands of them add up without overflow */

/* A choice of any other kind always matters. */
enum ph_choice_kind {
    PH_KIND_OF_OTHER,
    PH_KIND_OF_EVENT, /* the option taken is an event */
    PH_KIND_OF_TURN,  /* the option taken is that the loop goes on, or sleeps */
    PH_KIND_OF_TIME,  /* which of two times is the earlier */
    PH_KIND_OF_FILES, /* whether a request acts ahead of its callback; it always matters too */
    PH_KIND_OF_PAUSE, /* whether a file call returns to the loop half done */
};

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
    bool in_poll;                  /* it ran in the poll phase */
    bool is_work;                  /* an event of the pool */
    bool starts_work;              /* it made a pool request */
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
    uint64_t drift;        /* the most that jitter and busy callbacks have added to the clock */
    uint64_t hash;         /* of all steps so far; the same for all equivalent orders */
    bool saw_file_times;   /* of a file that the run has changed */
    bool is_paused;        /* the last step has ended, and the next has yet to begin */
    bool in_poll;          /* the loop is in its poll phase */
    uint32_t event_choice; /* that has just taken an event, or PH_NONE */
    uint8_t choice_kinds[PH_MAX_CHOICES];
} ph_history;

#define PH_ITEMS(buffer, type) ((type *)(void *)(buffer).bytes)
#define PH_ITEM_COUNT(buffer, type) ((uint32_t)((buffer).size / sizeof(type)))

static inline uint32_t ph_this_step(void)
{
    return ph_history.step_count - 1;
}

/* Something has happened whose effects the history cannot show. */
void ph_steps_give_up(void);

/* Of the choice that has just been made. */
void ph_steps_decided(unsigned option);
void ph_steps_note_choice(enum ph_choice_kind kind);

/* A choice of file_order.c lets this request act now. */
void ph_steps_request_offered(uint32_t serial);

/* So much time may have passed, for which the loop did not wait. */
void ph_steps_note_drift(uint64_t duration);

/* The step has learnt something that no location holds. */
void ph_steps_note_input(uint64_t value);

/* Makes the last choice an input of the step that is running, unless its kind shows otherwise. */
void ph_steps_take_decision(void);

/* Closes the history if memory has run out. */
static inline void ph_history_add(struct ph_buffer *buffer, const void *item, size_t size)
{
    ph_buffer_add(buffer, item, size);
    if (buffer->failed)
        ph_steps_give_up();
}

#endif
