/* The Gregorian calendar, in days and seconds since 1970. */
#ifndef PH_DAEMON_CALENDAR_H
#define PH_DAEMON_CALENDAR_H

#include <stdint.h>
#include <time.h>

enum { PH_DAY_SECONDS = 86400, PH_HOUR_SECONDS = 3600 };

/* The first second of the year 10000, where schedules end. */
#define PH_END_OF_TIME INT64_C(253402300800)

static inline struct tm ph_civil(int64_t seconds)
{
    struct tm civil;
    gmtime_r(&(time_t){seconds}, &civil);
    return civil;
}

/* The first second of a day. `year` and `month` are as in struct tm, and may overflow as there. */
static inline int64_t ph_midnight(int year, int month, int day)
{
    return timegm(&(struct tm){.tm_year = year, .tm_mon = month, .tm_mday = day});
}

#endif
