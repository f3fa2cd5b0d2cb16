/* Cron expressions, and when they next match in a time zone. */
#ifndef PH_DAEMON_TIME_CRON_H
#define PH_DAEMON_TIME_CRON_H

#include "base/time/calendar.h"
#include "daemon/time/zone.h"

enum ph_cron_field {
    PH_CRON_SECOND,
    PH_CRON_MINUTE,
    PH_CRON_HOUR,
    PH_CRON_DAY,
    PH_CRON_MONTH,
    PH_CRON_WEEKDAY,
    PH_CRON_FIELDS
};

struct ph_cron {
    uint64_t allowed[PH_CRON_FIELDS]; /* a bit for each value */
    unsigned starred;                 /* a bit for each field that begins with `*` */
};

/* Five fields, six with seconds first, or @daily and its kin. Refuses one that never matches. */
bool ph_cron_parse(struct ph_cron *cron, const char *text, struct ph_problem *problem);

/*
 * The first Unix time after `after` at which it runs, or PH_END_OF_TIME.
 *
 * A local time that the zone skips runs once, where the gap ends, and one that
 * it repeats runs the first time. With a starred minute or hour, it just
 * follows the local clock.
 */
int64_t ph_cron_next(const struct ph_cron *cron, const struct ph_zone *zone, int64_t after);

#endif
