#include "base/time/zone_rule.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/time/calendar.h"

/* Each reader steps past what it read, and returns false at anything else. */

static bool take(const char **at, char wanted)
{
    bool found = **at == wanted;
    *at += found;
    return found;
}

static bool read_number(const char **at, int min, int max, int *number)
{
    if (!isdigit((unsigned char)**at))
        return false;
    long value = strtol(*at, (char **)at, 10);
    *number = (int)value;
    return value >= min && value <= max;
}

static bool read_name(const char **at)
{
    const char *start = *at;
    if (take(at, '<')) {
        *at = strchrnul(*at, '>');
        return take(at, '>');
    }
    while (isalpha((unsigned char)**at))
        ++*at;
    return *at - start >= 3;
}

static bool read_time(const char **at, int max_hours, int32_t *time)
{
    int sign = !take(at, '+') && take(at, '-') ? -1 : 1, hours, minutes = 0, seconds = 0;
    if (!read_number(at, 0, max_hours, &hours) ||
        (take(at, ':') && !read_number(at, 0, 59, &minutes)) ||
        (take(at, ':') && !read_number(at, 0, 59, &seconds)))
        return false;
    *time = sign * (hours * PH_HOUR_SECONDS + minutes * 60 + seconds);
    return true;
}

static bool read_date(const char **at, struct ph_zone_date *date)
{
    if (!take(at, ','))
        return false;
    *date = (struct ph_zone_date){.form = **at, .time = 2 * PH_HOUR_SECONDS};
    bool valid;
    if (take(at, 'M'))
        valid = read_number(at, 1, 12, &date->month) && take(at, '.') &&
                read_number(at, 1, 5, &date->week) && take(at, '.') &&
                read_number(at, 0, 6, &date->day);
    else
        valid = read_number(at, take(at, 'J'), 365, &date->day);
    return valid && (!take(at, '/') || read_time(at, 167, &date->time));
}

bool ph_zone_rule_parse(struct ph_zone_rule *rule, const char *text)
{
    int32_t west;
    if (!read_name(&text) || !read_time(&text, 24, &west))
        return false;
    *rule = (struct ph_zone_rule){.standard = -west, .has_daylight = *text != '\0'};
    if (!rule->has_daylight)
        return true;
    west -= PH_HOUR_SECONDS;
    if (!read_name(&text) || (*text && *text != ',' && !read_time(&text, 24, &west)))
        return false;
    rule->daylight = -west;
    /* POSIX leaves these to the implementation. They are glibc's, which the jobs' programs use. */
    if ((rule->dates_assumed = !*text))
        text = ",M3.2.0,M11.1.0";
    return read_date(&text, &rule->start) && read_date(&text, &rule->end) && !*text;
}

static int64_t midnight_of(const struct ph_zone_date *date, int year)
{
    enum { DAYS_TO_MARCH = 59 };
    if (date->form == 'J' && date->day > DAYS_TO_MARCH)
        return ph_midnight(year, 2, date->day - DAYS_TO_MARCH);
    if (date->form != 'M')
        return ph_midnight(year, 0, date->day + (date->form != 'J'));
    int64_t first = ph_midnight(year, date->month - 1, 1);
    int days = (date->day - ph_civil(first).tm_wday + 7) % 7 + 7 * (date->week - 1);
    int64_t midnight = first + days * PH_DAY_SECONDS;
    /* The fifth week means the last. */
    return midnight < ph_midnight(year, date->month, 1) ? midnight : midnight - 7 * PH_DAY_SECONDS;
}

static void narrow(struct ph_zone_span *span, int64_t time, int64_t local, int32_t from, int32_t to)
{
    int64_t change = local - from;
    if (change > time && change < span->end)
        span->end = change;
    if (change <= time && change >= span->start)
        *span = (struct ph_zone_span){change, span->end, to,
                                      change == span->start ? span->former_offset : from};
}

struct ph_zone_span ph_zone_rule_at(const struct ph_zone_rule *rule, int64_t time)
{
    struct ph_zone_span span = {INT64_MIN, INT64_MAX, rule->standard, rule->standard};
    int now = ph_civil(time).tm_year;
    /* A change may lie a week outside its own year. */
    for (int year = now - 2; rule->has_daylight && year <= now + 2; year++) {
        narrow(&span, time, midnight_of(&rule->start, year) + rule->start.time, rule->standard,
               rule->daylight);
        narrow(&span, time, midnight_of(&rule->end, year) + rule->end.time, rule->daylight,
               rule->standard);
    }
    return span;
}
