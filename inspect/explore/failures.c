#include "inspect/explore/failures.h"

#include <search.h>
#include <stdlib.h>

#include "base/hash.h"

enum { MAX_USUAL_LINES = 100000, MAX_FAILURES_SHOWN = 100 };

/* ---- What passing runs print ---- */

static int compare_lines(const void *first, const void *second)
{
    const struct ph_span *a = first, *b = second;
    return a->size != b->size ? (a->size < b->size ? -1 : 1) : memcmp(a->bytes, b->bytes, a->size);
}

bool ph_failures_is_usual(const struct ph_failures *failures, struct ph_span line)
{
    return !line.size || tfind(&line, &failures->usual_lines, compare_lines);
}

static void add_usual_lines(struct ph_failures *failures, struct ph_span text, size_t *count)
{
    for (struct ph_span line; *count < MAX_USUAL_LINES && ph_take_line(&text, &line);) {
        if (ph_failures_is_usual(failures, line))
            continue;
        struct ph_span *copy = ph_search_checked(malloc(sizeof(*copy) + line.size));
        *copy = (struct ph_span){memcpy(copy + 1, line.bytes, line.size), line.size};
        ph_search_checked(tsearch(copy, &failures->usual_lines, compare_lines));
        ++*count;
    }
}

/* ---- Causes ---- */

/* A program that fails without an error has often printed why, in a line that no passing run has.
 */
static bool next_cause(const struct ph_failures *failures, struct ph_cause_reader *reader,
                       struct ph_cause *cause)
{
    const struct ph_search_outcome *outcome = reader->outcome;
    if (!ph_next_cause(reader, cause))
        return false;
    bool is_named = cause->error.size && !ph_failures_is_usual(failures, cause->error);
    if (cause->test || outcome->endless || outcome->signal || is_named)
        return true;
    struct ph_span message = cause->message, text = ph_span_of(&outcome->output), line;
    for (struct ph_span errors = cause->errors; ph_take_line(&errors, &line);)
        if (line.bytes <= message.bytes && message.bytes < line.bytes + line.size &&
            !ph_failures_is_usual(failures, line))
            return true;
    *cause = (struct ph_cause){.errors = cause->errors};
    while (!ph_line_tells_of_failure(cause->message) && ph_take_line(&text, &line))
        if (!ph_failures_is_usual(failures, line))
            cause->message = line;
    cause->key = ph_cause_key_add((uint64_t)outcome->status, cause->message);
    return true;
}

bool ph_failures_find_cause(const struct ph_failures *failures,
                            const struct ph_search_outcome *outcome, uint64_t key,
                            struct ph_cause *cause)
{
    for (struct ph_cause_reader reader = {.outcome = outcome};
         next_cause(failures, &reader, cause);)
        if (cause->key == key)
            return true;
    return false;
}

struct ph_cause ph_failure_cause(const struct ph_failures *failures,
                                 const struct ph_failure *failure)
{
    struct ph_cause cause = {0};
    ph_failures_find_cause(failures, failure->outcome, failure->key, &cause);
    return cause;
}

/* ---- Grouping ---- */

struct group {
    UT_hash_handle hh;
    struct ph_failure failure;
    const char *test;
    const struct ph_search_outcome *last; /* that was counted */
};

static struct group *add_group(struct group **groups, const struct ph_cause *cause)
{
    struct group *group = ph_search_checked(calloc(1, sizeof(*group)));
    group->failure = (struct ph_failure){.key = cause->key, .found = HASH_COUNT(*groups)};
    group->test = cause->test;
    HASH_ADD(hh, *groups, failure.key, sizeof(cause->key), group);
    ph_search_checked(group->hh.tbl);
    return group;
}

static void count_in(struct group *group, struct ph_search_outcome *outcome)
{
    struct ph_failure *failure = &group->failure;
    if (group->last == outcome)
        return;
    group->last = outcome;
    failure->schedules += outcome->count;
    failure->outcomes++;
    if (!failure->outcome || outcome->schedule->count < failure->outcome->schedule->count)
        failure->outcome = outcome;
}

/* From 1, in the ordinary run if that has the test. What no test is charged with comes first. */
static size_t place_of(const struct ph_search *search, const struct group *group)
{
    const struct ph_search_outcome *outcomes[] = {search->outcomes, group->failure.outcome};
    size_t place = 0;
    for (size_t i = 0; group->test && i < PH_COUNT(outcomes); i++) {
        struct ph_test_result result;
        for (size_t at = 0; ph_search_next_test(outcomes[i], &at, &result);)
            if (place++, strcmp(result.title, group->test) == 0)
                return place;
    }
    return place;
}

static int compare_failures(const void *first, const void *second)
{
    const struct ph_failure *a = first, *b = second;
    uint32_t a_count = a->outcome->schedule->count, b_count = b->outcome->schedule->count;
    return a->test != b->test   ? (a->test < b->test ? -1 : 1)
           : a_count != b_count ? (a_count < b_count ? -1 : 1)
                                : (a->found > b->found) - (a->found < b->found);
}

static void choose_shown(struct ph_failures *failures)
{
    for (size_t i = 0, of_test = 0, shown = 0; i < failures->count; i++) {
        struct ph_failure *failure = &failures->all[i];
        of_test = i && failure->test == failure[-1].test ? of_test + 1 : 0;
        failure->is_shown = !of_test || (of_test < PH_OUTCOMES_SHOWN && shown < MAX_FAILURES_SHOWN);
        shown += failure->is_shown;
    }
}

void ph_failures_collect(struct ph_failures *failures, struct ph_search *search)
{
    *failures = (struct ph_failures){.search = search};
    struct ph_search_outcome *outcomes = search->outcomes, *end = outcomes + search->outcome_count;
    size_t line_count = 0;
    for (struct ph_search_outcome *each = outcomes; search->failure_count && each < end; each++) {
        if (each->status)
            continue;
        add_usual_lines(failures, ph_span_of(&each->output), &line_count);
        add_usual_lines(failures, ph_span_of(&each->errors), &line_count);
    }
    struct group *groups = NULL, *group;
    for (struct ph_search_outcome *each = outcomes; each < end; each++) {
        struct ph_cause cause;
        for (struct ph_cause_reader reader = {.outcome = each};
             next_cause(failures, &reader, &cause);) {
            HASH_FIND(hh, groups, &cause.key, sizeof(cause.key), group);
            count_in(group ? group : add_group(&groups, &cause), each);
        }
    }
    failures->all = ph_search_checked(calloc(HASH_COUNT(groups) + 1, sizeof(*failures->all)));
    group = groups;
    HASH_CLEAR(hh, groups);
    for (struct group *next; group; group = next) {
        group->failure.test = place_of(search, group);
        failures->all[failures->count++] = group->failure;
        next = group->hh.next;
        free(group);
    }
    qsort(failures->all, failures->count, sizeof(*failures->all), compare_failures);
    choose_shown(failures);
}

void ph_failures_free(struct ph_failures *failures)
{
    tdestroy(failures->usual_lines, free);
    free(failures->all);
}
