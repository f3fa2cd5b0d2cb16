#include "daemon/util/suggest.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

enum { LONGEST = 64, SHORTEST_BEGINNING = 4, MAX_LEFT_OFF = 4 };

static bool same(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, changes and swaps of neighbours, whatever the case. */
static size_t distance(const char *a, size_t rows, const char *b, size_t columns)
{
    unsigned char cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            int min = (int)(i + j);
            if (i && j) {
                min = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
                min = MIN(min, cost[i - 1][j - 1] + !same(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1]))
                min = MIN(min, cost[i - 2][j - 2] + 1);
            cost[i][j] = (unsigned char)min;
        }
    }
    return cost[rows][columns];
}

struct ph_suggestion ph_suggestion_for(const char *word, size_t length)
{
    return (struct ph_suggestion){word, length, .distance = length < 3 ? 1 : length < 6 ? 2 : 3};
}

void ph_suggestion_offer(struct ph_suggestion *suggestion, const char *candidate)
{
    size_t length = strlen(candidate);
    if (length > LONGEST || suggestion->length > LONGEST)
        return;
    size_t found = distance(suggestion->word, suggestion->length, candidate, length);
    /* A word that lacks its ending counts as one slip. */
    if (found > 1 && found <= MAX_LEFT_OFF && suggestion->length >= SHORTEST_BEGINNING &&
        strncasecmp(suggestion->word, candidate, suggestion->length) == 0)
        found = 1;
    if (found < suggestion->distance) {
        suggestion->distance = found;
        suggestion->best = candidate;
    }
}
