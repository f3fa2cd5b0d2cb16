#include "inspect/simulation/reduction/history.h"

struct ph_history ph_history;

static uint64_t decision; /* the last choice, if it is an input of the step's */

void ph_steps_give_up(void)
{
    ph_history.open = ph_touching = false;
}

void ph_steps_note_input(uint64_t value)
{
    if (!ph_history.open || !ph_history.step_count || ph_history.is_paused)
        return;
    struct ph_step *step = &ph_history.steps[ph_this_step()];
    step->hash = ph_stir_in(step->hash, value);
}

void ph_steps_take_decision(void)
{
    if (decision)
        ph_steps_note_input(decision);
    decision = 0;
}

void ph_steps_decided(unsigned option)
{
    ph_steps_take_decision();
    decision = 1 + option;
}

void ph_steps_note_choice(enum ph_choice_kind kind)
{
    if (!ph_history.open)
        return;
    /* The loop's queues, the times and the files show what came of these. */
    decision = kind == PH_KIND_OF_PAUSE ? decision : 0;
    ph_history.choice_kinds[ph_current_run->choice_count - 1] = kind;
    ph_history.event_choice = kind == PH_KIND_OF_EVENT ? ph_current_run->choice_count - 1 : PH_NONE;
}

void ph_steps_request_offered(uint32_t serial)
{
    if (ph_history.open)
        ph_history_add(&ph_history.offers, &(struct ph_offer){serial, ph_this_step()},
                       sizeof(struct ph_offer));
}

void ph_steps_note_drift(uint64_t duration)
{
    ph_history.drift += duration;
}
