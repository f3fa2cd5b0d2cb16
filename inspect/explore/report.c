/* The report for people. */
#include "inspect/explore/report.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONG_DELAY = 50 }; /* milliseconds, which a local operation seldom takes */

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/* ---- One outcome ---- */

static void add_heading(const struct ph_search *search, const struct ph_search_outcome *outcome,
                        uint64_t schedules, uint64_t outcomes, struct ph_buffer *out)
{
    ph_buffer_format(out, "Outcome %td: ", outcome - search->outcomes + 1);
    if (outcome->endless)
        ph_buffer_text(out, "FAILS, never ends");
    else if (outcome->signal)
        ph_buffer_format(out, "FAILS, crashes (%s)", strsignal(outcome->signal));
    else
        ph_buffer_format(out, "%sexit %d", outcome->status ? "FAILS, " : "", outcome->status);
    ph_buffer_format(out, ", %" PRIu64 " schedule%s", schedules, plural(schedules));
    if (outcomes > 1)
        ph_buffer_format(out, " in %" PRIu64 " outcomes with this cause", outcomes);
    if (!outcome->schedule->count)
        PH_BUFFER_TEXTS(out, ", the ordinary order", schedules > 1 ? " among them" : "");
    ph_buffer_text(out, "\n");
}

static void add_decisions(const struct ph_search_outcome *outcome, struct ph_buffer *out)
{
    if (!outcome->explanation || !outcome->schedule->count)
        return;
    ph_buffer_text(out, "  Unlike in the ordinary order:\n");
    struct ph_span text = {outcome->explanation, strlen(outcome->explanation)};
    for (struct ph_span line; ph_take_line(&text, &line);)
        ph_buffer_format(out, "    - %.*s\n", PH_SPAN(line));
}

static void add_clues(const struct ph_search_outcome *outcome, const struct ph_cause *cause,
                      struct ph_buffer *out)
{
    const char *call = ph_cause_failed_call(cause, outcome);
    if (call)
        ph_buffer_format(out, "  The error comes from %s.\n", call);
    size_t at = 0;
    for (const char *site; (site = ph_cause_next_await(cause, outcome, &at));)
        ph_buffer_format(out, "  The await at %s has not resumed.\n", site);
    at = 0;
    for (const char *wait; (wait = ph_cause_next_wait(cause, outcome, &at));)
        ph_buffer_format(out, "  It is kept alive by %s.\n", wait);
}

static void add_replay(const struct ph_search_outcome *outcome, const char *replay_tail,
                       struct ph_buffer *out)
{
    char *id = ph_search_checked(ph_schedule_id(outcome->schedule));
    PH_BUFFER_TEXTS(out, "  Replay: phased run --schedule ", id, " ", replay_tail, "\n");
    free(id);
}

static void add_delay(const struct ph_failure *failure, const struct ph_cause *cause,
                      struct ph_buffer *out)
{
    if (failure->delay_is == PH_DELAY_UNKNOWN)
        return;
    if (!failure->delay) {
        ph_buffer_text(out, "  It needs no delay: it also happens with --latency 0ms.\n");
        return;
    }
    ph_buffer_format(out,
                     failure->delay_is == PH_DELAY_SHORTEST
                         ? "  The shortest delay that it needs is %" PRIu32 " ms."
                         : "  A delay of %" PRIu32 " ms is enough for it.",
                     failure->delay);
    bool is_timeout = ph_cause_tells_of_timeout(cause);
    if (is_timeout && failure->delay_is != PH_DELAY_SHORTEST)
        ph_buffer_text(out, "\n  A slow operation outlasts a timeout. If none can be that slow, "
                            "lower --latency.");
    else if (failure->delay_is == PH_DELAY_SHORTEST && (is_timeout || failure->delay >= LONG_DELAY))
        ph_buffer_format(out, "\n  %s If none can be that slow, set --latency below %" PRIu32 "ms.",
                         is_timeout ? "A slow operation outlasts a timeout."
                                    : "Only a slow operation leads to it.",
                         failure->delay);
    ph_buffer_text(out, "\n");
}

void ph_report_failure(const struct ph_failures *failures, const struct ph_failure *failure,
                       const char *replay_tail, struct ph_buffer *out)
{
    struct ph_cause cause = ph_failure_cause(failures, failure);
    if (cause.message.size)
        ph_buffer_format(out, "  Cause: %.*s%s%.*s%s\n", PH_SPAN(cause.message),
                         cause.site.size ? " (" : "", PH_SPAN(cause.site),
                         cause.site.size ? ")" : "");
    ph_report_output(failures, failure->outcome, &cause, out);
    add_clues(failure->outcome, &cause, out);
    add_decisions(failure->outcome, out);
    if (!failure->outcome->schedule->count)
        ph_buffer_text(out, "  It fails in the ordinary order, so it may not be a race.\n");
    add_delay(failure, &cause, out);
    add_replay(failure->outcome, replay_tail, out);
}

/* ---- All of them. Each returns how many it left out. ---- */

static size_t add_passing(const struct ph_failures *failures, const char *replay_tail,
                          struct ph_buffer *out)
{
    const struct ph_search *search = failures->search;
    size_t count = 0;
    for (size_t i = 0; i < search->outcome_count; i++) {
        const struct ph_search_outcome *outcome = &search->outcomes[i];
        if (outcome->status || count++ >= PH_OUTCOMES_SHOWN)
            continue;
        add_heading(search, outcome, outcome->count, 1, out);
        ph_report_output(failures, outcome, NULL, out);
        add_decisions(outcome, out);
        add_replay(outcome, replay_tail, out);
        ph_buffer_text(out, "\n");
    }
    return count > PH_OUTCOMES_SHOWN ? count - PH_OUTCOMES_SHOWN : 0;
}

static size_t add_failing(const struct ph_failures *failures, const char *replay_tail,
                          struct ph_buffer *out)
{
    const struct ph_failure *all = failures->all, *end = all + failures->count;
    size_t hidden = 0;
    for (const struct ph_failure *each = all; each < end; each++) {
        if (each->test && (each == all || each->test != each[-1].test)) {
            size_t causes = 1;
            while (each + causes < end && each[causes].test == each->test)
                causes++;
            ph_buffer_format(out, "Test: %s (%zu cause%s)\n\n",
                             ph_failure_cause(failures, each).test, causes, plural(causes));
        }
        hidden += !each->is_shown;
        if (!each->is_shown)
            continue;
        add_heading(failures->search, each->outcome, each->schedules, each->outcomes, out);
        ph_report_failure(failures, each, replay_tail, out);
        ph_buffer_text(out, "\n");
    }
    return hidden;
}

/* ---- The verdict ---- */

const char *ph_report_why_incomplete(const struct ph_search *search)
{
    if (!search->exhausted && ph_interrupted)
        return "it was interrupted";
    if (!search->schedules)
        return "the time ran out before the first run had ended";
    if (!search->exhausted && search->bails && search->failure_count)
        return "--bail stopped it at the first failure";
    if (ph_search_reached_depth(search))
        return "--depth stopped it";
    if (!search->exhausted && ph_search_full(search))
        return "a search keeps at most 10,000 outcomes, or 512 MiB of their output";
    if (search->gaps & PH_GAP_THREADS)
        return "threads share memory or were cut off inside a callback, and those orders are not "
               "explored";
    if (search->gaps & PH_GAP_LIVE)
        return "the program depends on something outside, which does not repeat";
    if (search->gaps & PH_GAP_CLOCK)
        return "the clock can vary between only about 250 timers that wait at once";
    if (search->gaps & PH_GAP_CHOICES)
        return "a run had too many choices to follow them all: over 20,000, or over 220 events to "
               "choose from";
    return "schedules are left; a longer --timeout or --shard runs more";
}

static void print_depth(const struct ph_search *search)
{
    if (search->depth)
        printf("It proved depth %" PRIu32 ", which is every order with at most %" PRIu32
               " departure%s from the ordinary one",
               search->depth, search->depth, plural(search->depth));
    else
        printf("It proved depth 0, which is only the ordinary order");
    if (search->random_schedules)
        printf(", and ran %" PRIu64 " schedule%s at random", search->random_schedules,
               plural(search->random_schedules));
    printf(".\n");
}

static void print_short_runs(const struct ph_search *search)
{
    printf("It also ran %" PRIu64 " short schedule%s, without the rest of the file",
           search->short_schedules, plural(search->short_schedules));
    if (ph_search_has_short_depth(search) && search->short_depth == PH_MAX_DEPARTURES)
        printf(", and so covered every order within each test");
    else if (ph_search_has_short_depth(search))
        printf(", and so proved depth %" PRIu32 " within each test", search->short_depth);
    printf(".\n");
}

static void print_verdict(const struct ph_search *search)
{
    printf("%" PRIu64 " schedule%s in %.2f s: %zu outcome%s, %zu failing.\n", search->schedules,
           plural(search->schedules), (double)search->elapsed / (double)PH_SECOND,
           search->outcome_count, plural(search->outcome_count), search->failure_count);
    bool is_complete = ph_search_complete(search);
    if (!is_complete && !ph_search_reached_depth(search)) {
        printf("Other outcomes may exist: %s.\n", ph_report_why_incomplete(search));
        if (!search->exhausted && search->schedules && !search->gaps)
            print_depth(search);
        if (!search->exhausted && search->short_schedules)
            print_short_runs(search);
        return;
    }
    if (search->outcome_count && search->outcomes[0].tests.size)
        puts("Each test was searched by itself.");
    printf("The search is complete");
    if (!is_complete)
        printf(" to depth %" PRIu32, search->max_depth);
    printf("%s, for mode %s with --jitter %" PRIu32 "ms and --latency %" PRIu32 "ms%s.\n",
           search->shards > 1 ? " in this shard" : "", ph_mode_name(search->settings.mode),
           search->settings.jitter, search->settings.latency,
           search->settings.faults ? ", and with --faults" : "");
}

void ph_report_print(const struct ph_failures *failures, const char *replay_tail)
{
    /* Failures come last, next to the verdict. */
    struct ph_buffer text = {0};
    size_t hidden = add_passing(failures, replay_tail, &text);
    hidden += add_failing(failures, replay_tail, &text);
    if (hidden)
        ph_buffer_format(&text, "... and %zu more; --json lists them all.\n\n", hidden);
    if (text.size)
        fwrite(text.bytes, 1, text.size, stdout);
    ph_buffer_free(&text);
    print_verdict(failures->search);
}
