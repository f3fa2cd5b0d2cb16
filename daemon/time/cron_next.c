/* When a cron expression next matches. */
#include <sys/param.h>

#include "daemon/time/cron.h"

/* The longest wait for a date to fall on a given weekday is 40 years, for 29 February. */
enum { MAX_YEARS = 41 };

/* The least allowed value from `from` up, or -1. */
static int allowed_from(const struct ph_cron *cron, enum ph_cron_field field, int from)
{
    uint64_t left = cron->allowed[field] >> from;
    return left ? from + __builtin_ctzll(left) : -1;
}

static bool allows(const struct ph_cron *cron, enum ph_cron_field field, int value)
{
    return cron->allowed[field] >> value & 1;
}

/* Either day field may match, unless one of them is starred. */
static bool allows_day(const struct ph_cron *cron, const struct tm *civil)
{
    bool day = allows(cron, PH_CRON_DAY, civil->tm_mday);
    bool weekday = allows(cron, PH_CRON_WEEKDAY, civil->tm_wday);
    return cron->starred & (1u << PH_CRON_DAY | 1u << PH_CRON_WEEKDAY) ? day && weekday
                                                                       : day || weekday;
}

/* Seconds to the next point that might match; 0 if this one does. */
static int distance_in_day(const struct ph_cron *cron, const struct tm *civil)
{
    const int values[] = {civil->tm_sec, civil->tm_min, civil->tm_hour};
    static const int sizes[] = {1, 60, PH_HOUR_SECONDS, PH_DAY_SECONDS};
    int time = civil->tm_hour * PH_HOUR_SECONDS + civil->tm_min * 60 + civil->tm_sec;
    if (!allows_day(cron, civil))
        return PH_DAY_SECONDS - time;
    for (int field = PH_CRON_HOUR; field >= PH_CRON_SECOND; field--) {
        int next = allowed_from(cron, (enum ph_cron_field)field, values[field]);
        if (next != values[field])
            return (next < 0 ? sizes[field + 1] : next * sizes[field]) - time % sizes[field + 1];
    }
    return 0;
}

/* The first match from `local` up to `end`, on a clock with no zone; else a time past all. */
static int64_t match_from(const struct ph_cron *cron, int64_t local, int64_t end)
{
    for (end = MIN(end, local + INT64_C(366) * MAX_YEARS * PH_DAY_SECONDS); local < end;) {
        struct tm civil = ph_civil(local);
        int month = allowed_from(cron, PH_CRON_MONTH, civil.tm_mon + 1);
        if (month != civil.tm_mon + 1) {
            local = ph_midnight(civil.tm_year, month < 0 ? 12 : month - 1, 1);
            continue;
        }
        int distance = distance_in_day(cron, &civil);
        if (!distance)
            return local;
        local += distance;
    }
    return INT64_MAX / 2;
}

int64_t ph_cron_next(const struct ph_cron *cron, const struct ph_zone *zone, int64_t after)
{
    bool fixed = !(cron->starred & (1u << PH_CRON_MINUTE | 1u << PH_CRON_HOUR));
    for (int64_t time = after + 1; time < PH_END_OF_TIME;) {
        struct ph_zone_span span = ph_zone_at(zone, time);
        int64_t from = time + span.offset;
        /* A fixed time goes on where the former clock stopped: into a gap, or past a repeat. */
        if (fixed && (time == span.start || from - span.former_offset < span.start))
            from = span.start + span.former_offset;
        int64_t end = MIN(span.end, PH_END_OF_TIME);
        int64_t match = match_from(cron, from, end + span.offset) - span.offset;
        if (match < end)
            return match < time ? time : match;
        time = span.end;
    }
    return PH_END_OF_TIME;
}
