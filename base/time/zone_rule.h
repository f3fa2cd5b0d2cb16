/* POSIX TZ rules such as CET-1CEST,M3.5.0,M10.5.0/3, which carry a zone past its last change. */
#ifndef PH_BASE_TIME_ZONE_RULE_H
#define PH_BASE_TIME_ZONE_RULE_H

#include <stdbool.h>
#include <stdint.h>

/* A stretch of Unix time with one offset. Offsets are seconds east of UTC. */
struct ph_zone_span {
    int64_t start, end; /* INT64_MIN and INT64_MAX where it has none; `end` is outside it */
    int32_t offset, former_offset;
};

struct ph_zone_date {
    char form; /* 'M': a weekday of a month; 'J': a day, without leap days; else a day from 0 */
    int month, week, day;
    int32_t time;
};

struct ph_zone_rule {
    int32_t standard, daylight;
    bool has_daylight;
    bool dates_assumed; /* it has summer time, and does not say when */
    struct ph_zone_date start, end;
};

bool ph_zone_rule_parse(struct ph_zone_rule *rule, const char *text);
struct ph_zone_span ph_zone_rule_at(const struct ph_zone_rule *rule, int64_t time);

#endif
