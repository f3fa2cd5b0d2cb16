#include "inspect/simulation/reduction/process_uses.h"

#include "inspect/simulation/reduction/footprints.h"

void ph_steps_note_sleep(void)
{
    ph_use(PH_AT_CLOCK, PH_TOUCH_COUNT);
    ph_use(PH_AT_FILE_CLOCK, PH_TOUCH_COUNT);
}

void ph_steps_note_wait(uint64_t duration)
{
    ph_steps_note_drift(duration);
    ph_use(PH_AT_CLOCK, PH_TOUCH_WRITE);
    ph_use(PH_AT_FILE_CLOCK, PH_TOUCH_COUNT);
}

void ph_steps_note_reading(uint64_t slack, bool moves)
{
    static uint32_t last_reader;
    if (!ph_history.open)
        return;
    ph_use(PH_AT_CLOCK, moves ? PH_TOUCH_WRITE : PH_TOUCH_READ);
    if (moves)
        ph_use(PH_AT_FILE_CLOCK, PH_TOUCH_COUNT);
    /* No order puts time between two readings of one step. */
    if (last_reader != ph_this_step())
        ph_history.steps[ph_this_step()].wants_delay = slack < ph_latency() / 2;
    last_reader = ph_this_step();
}

void ph_steps_note_random(void)
{
    ph_use(PH_AT_RANDOM, PH_TOUCH_WRITE);
}

void ph_steps_in_mock(bool inside)
{
    ph_use(PH_AT_MOCK, PH_TOUCH_WRITE);
    ph_touching = ph_history.open && !inside;
}
