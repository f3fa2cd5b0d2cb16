/*
 * The Gregorian calendar, in days and seconds since 1970. gmtime_r() and timegm() would take a
 * lock, step through the years, and count leap seconds where $TZ asks for that.
 */
#ifndef PH_DAEMON_CALENDAR_H
#define PH_DAEMON_CALENDAR_H

#include <stdint.h>
#include <time.h>

enum { PH_DAY_SECONDS = 86400, PH_HOUR_SECONDS = 3600 };

/* The first second of the year 10000, where schedules end. */
#define PH_END_OF_TIME INT64_C(253402300800)

/* The first second of a day. `year` and `month` are as in struct tm, and may overflow upward. */
static inline int64_t ph_midnight(int year, int month, int day)
{
    enum { DAYS_TO_1970 = 719468 };
    /* Years that begin in March end with their leap day, and have 153 days to five months. */
    int64_t months = (year + INT64_C(1900)) * 12 + month - 2, years = months / 12;
    int64_t days =
        365 * years + years / 4 - years / 100 + years / 400 + (months % 12 * 153 + 2) / 5;
    return (days + day - 1 - DAYS_TO_1970) * PH_DAY_SECONDS;
}

/* Fills in the date, the weekday and the time, for the years from 1 on. */
static inline struct tm ph_civil(int64_t seconds)
{
    enum { AVERAGE_MONTH = 2629746, THURSDAY = 4 };
    int months = (int)(seconds / AVERAGE_MONTH) + 1900 * 12 + 70 * 12 + 1;
    int64_t first;
    while ((first = ph_midnight(-1900, months, 1)) > seconds)
        months--;
    int day = (int)(seconds - first) / PH_DAY_SECONDS,
        time = (int)(seconds - first) % PH_DAY_SECONDS;
    return (struct tm){.tm_year = months / 12 - 1900,
                       .tm_mon = months % 12,
                       .tm_mday = day + 1,
                       .tm_wday = (int)((first / PH_DAY_SECONDS + day) % 7 + 7 + THURSDAY) % 7,
                       .tm_hour = time / PH_HOUR_SECONDS,
                       .tm_min = time / 60 % 60,
                       .tm_sec = time % 60};
}

#endif
