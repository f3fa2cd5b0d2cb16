#include "inspect/explore/outcome.h"

#include <stdlib.h>
#include <string.h>

#include "loop/list.h"

bool ph_search_next_test(const struct ph_search_outcome *outcome, size_t *at,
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

void ph_search_free_outcome(struct ph_search_outcome *outcome)
{
    free(outcome->output.bytes);
    free(outcome->errors.bytes);
    free(outcome->tests.bytes);
    free(outcome->schedule);
    free(outcome->explanation);
    free(outcome->clues.bytes);
}
