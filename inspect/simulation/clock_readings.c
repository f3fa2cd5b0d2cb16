#include "inspect/simulation/clock_readings.h"

#include <inttypes.h>

#include "inspect/simulation/choices.h"
#include "inspect/simulation/reduction/process_uses.h"
#include "inspect/simulation/symbolic_time.h"
#include "inspect/simulation/threads.h"

/* Jitter alone adds up to a few milliseconds, and would otherwise make every reading a choice. */
#define SMALLEST_LATENESS (10 * PH_MS)

/*
 * A choice at each reading would multiply with all others. So every order is run with no late
 * reading and with all of them late, and the ordinary one also with any one, or all from it on.
 */
static enum lateness { OPEN, ALL_ARE_LATE, ONE_WAS_LATE, LATENESS_COUNT } lateness;
static bool was_asked;
static uint64_t last; /* the symbolic time of the last reading */

/* These only hand the time on, so their caller is the one that reads it. */
static bool hands_time_on(const char *file)
{
    static const char *const starts[] = {
        "phased:webapi/performance/", "phased:webapi/intl/", "phased:webapi/events/event.js",
        "phased:node:perf_hooks",     "phased:node/perf/",   "phased:node:process",
        "phased:format/console/"};
    for (size_t i = 0; i < PH_COUNT(starts); i++)
        if (strncmp(file, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

/* With no other frame, the function is itself the script's callback, as in `then(Date.now)`. */
static bool visit(JSContext *ctx, const struct ph_frame *frame, void *for_script)
{
    const char *file = frame->file == JS_ATOM_NULL ? NULL : JS_AtomToCString(ctx, frame->file);
    bool goes_on = !file || hands_time_on(file);
    *(bool *)for_script = goes_on || !ph_file_is_ours(file);
    JS_FreeCString(ctx, file);
    return goes_on;
}

/* Our own modules read the clock too, as for a Date header, but do not branch on it. */
static bool is_for_script(const struct ph_js *js)
{
    bool for_script = false;
    if (js->ctx)
        ph_engine_walk_stack(js->ctx, JS_UNDEFINED, visit, &for_script);
    return for_script;
}

static void explain(uint64_t late)
{
    struct ph_origin origin = ph_origin_here();
    ph_explain_choice("the clock was %" PRIu64 " ms further on when %s read it%s", late / PH_MS,
                      origin.site ? origin.site : "the program",
                      lateness == ALL_ARE_LATE ? ", and late at each reading after that" : "");
}

static bool choose_lateness(uint64_t late)
{
    if (lateness != OPEN || (was_asked && ph_choices_departures()))
        return lateness == ALL_ARE_LATE;
    was_asked = true;
    lateness = ph_decide(ph_choices_departures() ? ONE_WAS_LATE : LATENESS_COUNT, NULL);
    if (lateness != OPEN && ph_current_run->explains)
        explain(late);
    return lateness != OPEN;
}

void ph_readings_take(bool for_date)
{
    const struct ph_loop *loop = ph_current_thread ? ph_current_thread->loop : NULL;
    if (!ph_current_run || !ph_simulation->explores || !loop || !loop->handle_observer)
        return;
    if (!is_for_script(ph_tracker_of(loop)->js))
        return;
    uint64_t late = ph_time_slack_since(last);
    bool is_late = late >= SMALLEST_LATENESS && choose_lateness(late);
    if (is_late)
        ph_time_make_late(last);
    ph_steps_note_reading(late, is_late || !for_date);
    last = ph_time_now();
}

void ph_readings_begin_test(void)
{
    lateness = OPEN;
    was_asked = false;
}

unsigned ph_readings_state(uint64_t *since)
{
    bool never =
        lateness == ONE_WAS_LATE || (lateness == OPEN && was_asked && ph_choices_departures());
    *since = never ? PH_NEVER : last;
    return never ? ONE_WAS_LATE : lateness;
}

void ph_readings_keep(void (*keep)(uint64_t time))
{
    keep(last);
}
