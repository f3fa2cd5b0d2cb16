#include "inspect/explore/outcome.h"

#include <stdlib.h>
#include <string.h>

#include "inspect/explore/memory.h"
#include "inspect/simulation/run.h"

static bool next_record(const struct ph_search_outcome *outcome, size_t *at,
                        struct ph_test_result *result)
{
    const char **fields[] = {&result->state, &result->title, &result->message};
    for (size_t i = 0; i < PH_COUNT(fields); i++) {
        if (*at >= outcome->tests.size)
            return false;
        *fields[i] = outcome->tests.bytes + *at;
        *at += strlen(*fields[i]) + 1;
    }
    return true;
}

bool ph_search_next_test(const struct ph_search_outcome *outcome, size_t *at,
                         struct ph_test_result *result)
{
    while (next_record(outcome, at, result))
        if (strcmp(result->state, PH_TEST_BEGUN) != 0)
            return true;
    return false;
}

const char *ph_search_cut_off_test(const struct ph_search_outcome *outcome)
{
    if (!outcome->endless && !outcome->signal)
        return NULL;
    const char **running = NULL;
    size_t count = 0;
    struct ph_test_result record;
    for (size_t at = 0; next_record(outcome, &at, &record);) {
        if (strcmp(record.state, PH_TEST_BEGUN) == 0) {
            running = ph_search_checked(reallocarray(running, count + 1, sizeof(*running)));
            running[count++] = record.title;
            continue;
        }
        size_t after = count;
        while (after && strcmp(running[after - 1], record.title) != 0)
            after--;
        if (after)
            memmove(&running[after - 1], &running[after], (count-- - after) * sizeof(*running));
    }
    const char *title = count ? running[count - 1] : NULL;
    free(running);
    return title;
}

void ph_search_free_outcome(struct ph_search_outcome *outcome)
{
    free(outcome->output.bytes);
    free(outcome->errors.bytes);
    free(outcome->tests.bytes);
    free(outcome->schedule);
    free(outcome->explanation);
    free(outcome->clues.bytes);
}
