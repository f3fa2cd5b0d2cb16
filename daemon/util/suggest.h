/* "Did you mean": the known word closest to a mistyped one. */
#ifndef PH_DAEMON_UTIL_SUGGEST_H
#define PH_DAEMON_UTIL_SUGGEST_H

#include <stddef.h>

struct ph_suggestion {
    const char *word;
    size_t length;
    size_t distance;  /* that a better candidate must stay under */
    const char *best; /* NULL while nothing offered is close */
};

struct ph_suggestion ph_suggestion_for(const char *word, size_t length);
void ph_suggestion_offer(struct ph_suggestion *suggestion, const char *candidate);

#endif
