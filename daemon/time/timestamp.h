/* Times as RFC 3339 text. */
#ifndef PH_DAEMON_TIME_TIMESTAMP_H
#define PH_DAEMON_TIME_TIMESTAMP_H

#include "daemon/time/zone.h"

struct ph_timestamp {
    char text[48];
};

/* From Unix milliseconds: 2027-03-28T03:00:00+02:00, with .250 where needed or `precise`. */
struct ph_timestamp ph_timestamp(const struct ph_zone *zone, int64_t milliseconds, bool precise);

/* To Unix seconds. What follows the date is optional; with no offset, the time is the zone's. */
bool ph_timestamp_parse(const struct ph_zone *zone, const char *text, int64_t *seconds);

#endif
