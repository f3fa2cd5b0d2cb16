/*
 * The Gregorian calendar, in Unix seconds. Where $TZ names a zone under right/, gmtime_r() and
 * timegm() count leap seconds. So they are asked only about noon, which those keep within its day.
 */
#ifndef PH_BASE_TIME_CALENDAR_H
#define PH_BASE_TIME_CALENDAR_H

#include <stdint.h>
#include <time.h>

enum { PH_DAY_SECONDS = 86400, PH_HOUR_SECONDS = 3600 };

/* The first second of the year 10000, where schedules end. */
#define PH_END_OF_TIME INT64_C(253402300800)

static inline int ph_time_of_day(int64_t seconds)
{
    return (int)(seconds % PH_DAY_SECONDS + PH_DAY_SECONDS) % PH_DAY_SECONDS;
}

/* The first second of a day. The arguments are as in struct tm, and may overflow. */
static inline int64_t ph_midnight(int year, int month, int day)
{
    time_t noon =
        timegm(&(struct tm){.tm_year = year, .tm_mon = month, .tm_mday = day, .tm_hour = 12});
    return noon - ph_time_of_day(noon);
}

static inline struct tm ph_civil(int64_t seconds)
{
    struct tm civil = {0};
    int time = ph_time_of_day(seconds);
    gmtime_r(&(time_t){seconds - time + 12 * PH_HOUR_SECONDS}, &civil);
    civil.tm_hour = time / PH_HOUR_SECONDS;
    civil.tm_min = time / 60 % 60;
    civil.tm_sec = time % 60;
    return civil;
}

#endif
