/* What explore found, for people and as JSON. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "inspect/explore/search.h"

enum { MAX_LINES = 12 };

static void print_lines(const char *prefix, const char *bytes, size_t size)
{
    size_t total = 0, count = 0;
    for (size_t i = 0; i < size; i++)
        total += bytes[i] == '\n' || i + 1 == size;
    for (const char *at = bytes, *stop = at + size; at < stop; count++) {
        const char *end = memchr(at, '\n', (size_t)(stop - at));
        end = end ? end : stop;
        if (count == MAX_LINES / 2 && total > MAX_LINES)
            printf("%s... (%zu more)\n", prefix, total - MAX_LINES);
        if (count < MAX_LINES / 2 || count + MAX_LINES / 2 >= total)
            printf("%s%.*s\n", prefix, (int)(end - at), at);
        at = end + 1;
    }
}

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static void print_outcome(const struct ph_search_outcome *outcome, size_t number,
                          const char *replay_tail)
{
    printf("Outcome %zu: ", number);
    if (outcome->endless)
        printf("FAILS, never ends");
    else if (outcome->signal)
        printf("FAILS, crashes (%s)", strsignal(outcome->signal));
    else
        printf(outcome->status ? "FAILS, exit %d" : "exit %d", outcome->status);
    printf(", %" PRIu64 " schedule%s%s\n", outcome->count, plural(outcome->count),
           outcome->schedule->count ? "" : ", the ordinary order among them");
    print_lines("  > ", outcome->output.bytes, outcome->output.size);
    if (outcome->status)
        print_lines("  ! ", outcome->errors.bytes, outcome->errors.size);
    if (outcome->explanation) {
        puts("  Unlike in the ordinary order:");
        print_lines("    - ", outcome->explanation, strlen(outcome->explanation));
    }
    char *id = ph_schedule_id(outcome->schedule);
    printf("  Replay: phased run --schedule %s %s\n\n", id ? id : "", replay_tail);
    free(id);
}

static const char *why_incomplete(const struct ph_search *search)
{
    if (!search->exhausted && ph_interrupted)
        return "it was interrupted";
    if (!search->schedules && search->shards == 1)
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

void ph_search_print(const struct ph_search *search, const char *replay_tail)
{
    /* Failures come last, next to the verdict. */
    size_t hidden = 0;
    for (int failing = 0; failing < 2; failing++) {
        for (size_t i = 0, shown = 0; i < search->outcome_count; i++) {
            if ((search->outcomes[i].status != 0) != failing)
                continue;
            if (shown++ < PH_OUTCOMES_SHOWN)
                print_outcome(&search->outcomes[i], i + 1, replay_tail);
            else
                hidden++;
        }
    }
    if (hidden)
        printf("... and %zu more; --json lists them all.\n\n", hidden);
    printf("%" PRIu64 " schedule%s in %.2f s: %zu outcome%s, %zu failing.\n", search->schedules,
           plural(search->schedules), (double)search->elapsed / (double)PH_SECOND,
           search->outcome_count, plural(search->outcome_count), search->failure_count);
    if (ph_search_complete(search))
        printf("The search is complete%s, for mode %s with --jitter %" PRIu32
               "ms and --latency %" PRIu32 "ms.\n",
               search->shards > 1 ? " in this shard" : "", ph_mode_name(search->settings.mode),
               search->settings.jitter, search->settings.latency);
    else if (ph_search_reached_depth(search))
        printf("The search is complete to depth %" PRIu32 ", as --depth asked.\n",
               search->max_depth);
    else
        printf("Other outcomes may exist: %s.\n", why_incomplete(search));
    if (!search->exhausted && search->schedules && !search->gaps)
        printf("It proved depth %" PRIu32 ", which is every order with at most %" PRIu32
               " departure%s from the ordinary one, and ran %" PRIu64 " schedules at random.\n",
               search->depth, search->depth, plural(search->depth), search->random_schedules);
}

static void put_outcome(struct ph_writer *out, const struct ph_search_outcome *outcome)
{
    char *id = ph_schedule_id(outcome->schedule);
    ph_put(out, "{\"stdout\": ");
    ph_put_lines(out, outcome->output.bytes, outcome->output.size);
    ph_put(out, ", \"exit\": ");
    ph_put_number(out, (uint64_t)outcome->status);
    ph_put(out, ", \"schedule\": ");
    ph_put_quoted(out, id ? id : "");
    ph_put(out, ", \"count\": ");
    ph_put_number(out, outcome->count);
    ph_put(out, outcome->endless ? ", \"endless\": true, \"stderr\": " : ", \"stderr\": ");
    ph_put_lines(out, outcome->errors.bytes, outcome->errors.size);
    if (outcome->explanation) {
        ph_put(out, ", \"decisions\": ");
        ph_put_lines(out, outcome->explanation, strlen(outcome->explanation));
    }
    ph_put(out, "}");
    free(id);
}

void ph_search_print_json(const struct ph_search *search)
{
    static struct ph_writer writer, *out = &writer;
    out->fd = STDOUT_FILENO;
    ph_put(out, ph_search_complete(search) ? "{\"complete\": true"
                                           : "{\"complete\": false, \"reason\": ");
    if (!ph_search_complete(search))
        ph_put_quoted(out, why_incomplete(search));
    ph_put(out, ", \"file\": ");
    ph_put_quoted(out, search->simulation->program->file);
    if (!search->exhausted && search->schedules && !search->gaps) {
        ph_put(out, ", \"depth\": ");
        ph_put_number(out, search->depth);
    }
    ph_put(out, ", \"schedules\": ");
    ph_put_number(out, search->schedules);
    ph_put(out, ", \"random_schedules\": ");
    ph_put_number(out, search->random_schedules);
    ph_put(out, ", \"milliseconds\": ");
    ph_put_thousandths(out, search->elapsed / 1000);
    if (search->failure_count) {
        ph_put(out, ", \"first_failure_milliseconds\": ");
        ph_put_thousandths(out, search->first_failure / 1000);
    }
    ph_put(out, ", \"outcomes\": [");
    for (size_t i = 0; i < search->outcome_count; i++) {
        ph_put(out, i ? ",\n  " : "\n  ");
        put_outcome(out, &search->outcomes[i]);
    }
    ph_put(out, "]}\n");
    ph_writer_flush(out);
}
