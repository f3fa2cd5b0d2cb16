/* Durations as people write them: 250ms, 90 s, 1m30s, 1.5h, 2 days. */
#ifndef PH_DAEMON_TIME_DURATION_H
#define PH_DAEMON_TIME_DURATION_H

#include "daemon/util/problem.h"
#include "phased.h"

#define PH_MINUTE (60 * PH_SECOND)
#define PH_HOUR (60 * PH_MINUTE)
#define PH_DAY (24 * PH_HOUR)

/* Gives nanoseconds, from 0 to 100 years. For an error, returns false and says how to mend it. */
bool ph_duration_parse(const char *text, uint64_t *duration, struct ph_problem *problem);

struct ph_duration_text {
    char text[32];
};

/* To about three digits, in a form that parses: 0.4ms, 12ms, 1.5s, 2m30s, 3d4h. */
struct ph_duration_text ph_duration_format(uint64_t duration);

#endif
