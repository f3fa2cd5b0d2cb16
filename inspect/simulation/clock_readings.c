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

struct caller_search {
    unsigned wrappers; /* how many of our own functions may still stand between */
    bool found;
};

static bool visit(JSContext *ctx, const struct ph_frame *frame, void *data)
{
    struct caller_search *search = data;
    if (frame->file == JS_ATOM_NULL)
        return true;
    const char *file = JS_AtomToCString(ctx, frame->file);
    search->found = file && strncmp(file, "phased:", strlen("phased:")) != 0;
    JS_FreeCString(ctx, file);
    return !search->found && search->wrappers--;
}

/* Our own modules read the clock too, as for a Date header, but do not branch on it. */
static bool is_for_script(const struct ph_js *js, bool for_date)
{
    struct caller_search search = {.wrappers = for_date ? 0 : 2};
    if (js->ctx)
        ph_engine_walk_stack(js->ctx, JS_UNDEFINED, visit, &search);
    return search.found;
}

static void explain(struct ph_js *js, uint64_t late)
{
    (void)js;
    struct ph_origin origin = ph_origin_here();
    ph_explain_choice("the clock was %" PRIu64 " ms further on when %s read it%s", late / PH_MS,
                      origin.site ? origin.site : "the program",
                      lateness == ALL_ARE_LATE ? ", and late at each reading after that" : "");
}

static bool choose_lateness(struct ph_js *js, uint64_t late)
{
    if (lateness != OPEN || (was_asked && ph_choices_departed()))
        return lateness == ALL_ARE_LATE;
    was_asked = true;
    lateness = ph_decide(ph_choices_departed() ? ONE_WAS_LATE : LATENESS_COUNT, NULL);
    if (lateness != OPEN && ph_current_run->explains)
        explain(js, late);
    return lateness != OPEN;
}

void ph_readings_take(bool for_date)
{
    const struct ph_loop *loop = ph_current_thread ? ph_current_thread->loop : NULL;
    if (!ph_current_run || !ph_simulation->explores || !loop || !loop->handle_observer)
        return;
    struct ph_js *js = ph_tracker_of(loop)->js;
    if (!is_for_script(js, for_date))
        return;
    uint64_t late = ph_time_slack_since(last);
    bool is_late = late >= SMALLEST_LATENESS && choose_lateness(js, late);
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
        lateness == ONE_WAS_LATE || (lateness == OPEN && was_asked && ph_choices_departed());
    *since = never ? PH_NEVER : last;
    return never ? ONE_WAS_LATE : lateness;
}

void ph_readings_keep(void (*keep)(uint64_t time))
{
    keep(last);
}
