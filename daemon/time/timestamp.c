#include "daemon/time/timestamp.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/time/calendar.h"

struct ph_timestamp ph_timestamp(const struct ph_zone *zone, int64_t milliseconds, bool precise)
{
    struct ph_timestamp out;
    int offset = ph_zone_at(zone, milliseconds / 1000).offset / 60;
    struct tm local = ph_civil(milliseconds / 1000 + offset * 60);
    char *at = out.text + strftime(out.text, sizeof(out.text), "%Y-%m-%dT%H:%M:%S", &local);
    if (precise || milliseconds % 1000)
        at += sprintf(at, ".%03d", (int)(milliseconds % 1000));
    sprintf(at, "%c%02d:%02d", offset < 0 ? '-' : '+', abs(offset) / 60, abs(offset) % 60);
    return out;
}

/* A repeated local time means the first, and a skipped one is read by the offset before the gap. */
static int64_t from_local(const struct ph_zone *zone, int64_t local)
{
    struct ph_zone_span span = ph_zone_at(zone, local - PH_DAY_SECONDS);
    while (local - span.offset >= span.end)
        span = ph_zone_at(zone, span.end);
    return local - (local - span.offset < span.start ? span.former_offset : span.offset);
}

bool ph_timestamp_parse(const struct ph_zone *zone, const char *text, int64_t *seconds)
{
    struct tm civil = {0};
    const char *at = strptime(text, "%Y-%m-%d", &civil);
    if (at && *at && strchr("Tt ", *at))
        at = strptime(at + 1, "%H:%M", &civil);
    if (at && *at == ':')
        at = strptime(at + 1, "%S", &civil);
    if (at && *at == '.')
        at += 1 + strspn(at + 1, "0123456789");
    bool local = at && !*at;
    if (at && *at)
        at = strptime(at, "%z", &civil);
    *seconds = ph_midnight(civil.tm_year, civil.tm_mon, civil.tm_mday) +
               civil.tm_hour * PH_HOUR_SECONDS + civil.tm_min * 60 + civil.tm_sec;
    if (!at || *at || ph_civil(*seconds).tm_mday != civil.tm_mday)
        return false;
    *seconds = local ? from_local(zone, *seconds) : *seconds - civil.tm_gmtoff;
    return *seconds >= 0;
}
