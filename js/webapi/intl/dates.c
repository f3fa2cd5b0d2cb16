/* The bindings for dates, calendars and time zones. */
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "base/time/tzif.h"
#include "js/webapi/intl/icu.h"

/* A little past what a Date can hold, in milliseconds. */
#define MAX_TIME 8.65e15

enum { MAX_ZONE_FILE = 1 << 20 };

static bool check_time(struct ph_icu_call *call, double time)
{
    if (!(fabs(time) <= MAX_TIME))
        call->status = U_ILLEGAL_ARGUMENT_ERROR;
    return U_SUCCESS(call->status);
}

/* ---- Patterns ---- */

static JSValue open_generator(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    return ph_icu_wrap(call, PH_ICU_GENERATOR, ph_icu.udatpg_open(args[0].bytes, &call->status),
                       NULL);
}

static JSValue best_pattern(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    PH_ICU_WRITE(call,
                 ph_icu.udatpg_getBestPatternWithOptions(
                     args[0].handle->object, args[1].chars, args[1].length,
                     UDATPG_MATCH_HOUR_FIELD_LENGTH, call->text, call->capacity, &call->status));
    return ph_icu_written(call);
}

static JSValue skeleton_of(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    PH_ICU_WRITE(call, ph_icu.udatpg_getSkeleton(NULL, args[0].chars, args[0].length, call->text,
                                                 call->capacity, &call->status));
    return ph_icu_written(call);
}

static JSValue field_name(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    PH_ICU_WRITE(call, ph_icu.udatpg_getFieldDisplayName(args[0].handle->object, args[1].integer,
                                                         args[2].integer, call->text,
                                                         call->capacity, &call->status));
    return ph_icu_written(call);
}

static JSValue style_pattern(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    UDateFormat *format = ph_icu.udat_open(args[2].integer - 1, args[1].integer - 1, args[0].bytes,
                                           u"UTC", -1, NULL, 0, &call->status);
    if (U_SUCCESS(call->status))
        PH_ICU_WRITE(
            call, ph_icu.udat_toPattern(format, false, call->text, call->capacity, &call->status));
    ph_icu.udat_close(format);
    return ph_icu_written(call);
}

/* ---- Formatting ---- */

static JSValue open_dates(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    UDateFormat *format =
        ph_icu.udat_open(UDAT_PATTERN, UDAT_PATTERN, args[0].bytes, args[2].chars, args[2].length,
                         args[1].chars, args[1].length, &call->status);
    UCalendar *calendar =
        format ? ph_icu.ucal_clone(ph_icu.udat_getCalendar(format), &call->status) : NULL;
    /* JavaScript has no Julian dates. Other calendars than the Gregorian refuse this. */
    if (calendar)
        ph_icu.ucal_setGregorianChange(calendar, -2 * MAX_TIME, &(UErrorCode){U_ZERO_ERROR});
    return ph_icu_wrap(call, PH_ICU_DATES, format, calendar);
}

static JSValue calendar_offset(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    UCalendar *calendar = args[0].handle->extra;
    if (!check_time(call, args[1].number))
        return JS_UNDEFINED;
    ph_icu.ucal_setMillis(calendar, args[1].number, &call->status);
    int32_t standard = ph_icu.ucal_get(calendar, UCAL_ZONE_OFFSET, &call->status);
    int32_t summer = ph_icu.ucal_get(calendar, UCAL_DST_OFFSET, &call->status);
    return JS_NewInt32(call->ctx, (standard + summer) / 1000);
}

static JSValue format_date(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    const struct ph_icu_handle *dates = args[0].handle;
    if (!check_time(call, args[1].number))
        return JS_UNDEFINED;
    UFieldPositionIterator *fields =
        args[2].integer ? ph_icu.ufieldpositer_open(&call->status) : NULL;
    ph_icu.ucal_setMillis(dates->extra, args[1].number, &call->status);
    PH_ICU_WRITE(call, ph_icu.udat_formatCalendarForFields(dates->object, dates->extra, call->text,
                                                           call->capacity, fields, &call->status));
    /* As in V8, because too many programs expect a plain space before AM and PM. */
    for (int32_t i = 0; U_SUCCESS(call->status) && i < call->length; i++)
        if (call->text[i] == u'\u202f')
            call->text[i] = ' ';
    JSValue result = ph_icu_written(call);
    if (fields && JS_IsString(result)) {
        result = JS_NewArrayFrom(call->ctx, 1, &result);
        int32_t field[4] = {UFIELD_CATEGORY_DATE};
        for (uint32_t count = 1;
             (field[1] = ph_icu.ufieldpositer_next(fields, &field[2], &field[3])) >= 0;)
            ph_icu_append(call->ctx, result, &count, field);
    }
    ph_icu.ufieldpositer_close(fields);
    return result;
}

static JSValue open_intervals(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    UDateIntervalFormat *format = ph_icu.udtitvfmt_open(
        args[0].bytes, args[1].chars, args[1].length, args[2].chars, args[2].length, &call->status);
    return ph_icu_wrap(call, PH_ICU_INTERVALS, format, ph_icu.udtitvfmt_openResult(&call->status));
}

static JSValue format_interval(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    const struct ph_icu_handle *intervals = args[0].handle;
    if (!check_time(call, args[2].number) || !check_time(call, args[3].number))
        return JS_UNDEFINED;
    UCalendar *from = args[1].handle->extra, *to = ph_icu.ucal_clone(from, &call->status);
    if (!to)
        return JS_UNDEFINED;
    ph_icu.ucal_setMillis(from, args[2].number, &call->status);
    ph_icu.ucal_setMillis(to, args[3].number, &call->status);
    ph_icu.udtitvfmt_formatCalendarToResult(intervals->object, from, to, intervals->extra,
                                            &call->status);
    ph_icu.ucal_close(to);
    return ph_icu_formatted(call, ph_icu.udtitvfmt_resultAsValue(intervals->extra, &call->status),
                            true);
}

static JSValue week_of(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    UCalendar *calendar = ph_icu.ucal_open(u"UTC", -1, args[0].bytes, UCAL_DEFAULT, &call->status);
    if (!calendar)
        return JS_UNDEFINED;
    int32_t weekend = 0;
    for (int day = UCAL_SUNDAY; day <= UCAL_SATURDAY; day++)
        weekend |= (ph_icu.ucal_getDayOfWeekType(calendar, day, &call->status) != UCAL_WEEKDAY)
                   << day;
    int32_t first = ph_icu.ucal_getAttribute(calendar, UCAL_FIRST_DAY_OF_WEEK);
    ph_icu.ucal_close(calendar);
    return JS_NewArrayFrom(
        call->ctx, 2, (JSValue[]){JS_NewInt32(call->ctx, first), JS_NewInt32(call->ctx, weekend)});
}

/* ---- ICU's names for time zones ---- */

static JSValue canonical_zone(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    UBool known = false;
    PH_ICU_WRITE(call, ph_icu.ucal_getCanonicalTimeZoneID(args[0].chars, args[0].length, call->text,
                                                          call->capacity, &known, &call->status));
    call->status = U_ZERO_ERROR;
    return known ? ph_icu_written(call) : JS_UNDEFINED;
}

static JSValue host_zone(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    (void)args;
    PH_ICU_WRITE(call, ph_icu.ucal_getHostTimeZone(call->text, call->capacity, &call->status));
    return ph_icu_written(call);
}

static JSValue zones(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    const char *region = args[1].length ? args[1].bytes : NULL;
    return ph_icu_list(
        call, ph_icu.ucal_openTimeZoneIDEnumeration(args[0].integer, region, NULL, &call->status));
}

/* ---- The system's rules for them, which Date follows ---- */

/* A file of the zone database, after `room` bytes of a block for free(). NULL if there is none. */
static char *read_database(const char *name, size_t room, size_t *size)
{
    char path[PATH_MAX];
    snprintf(path, sizeof(path), "%s/%s", ph_zone_folder(), name);
    FILE *file = strstr(name, "..") ? NULL : fopen(path, "re");
    if (!file)
        return NULL;
    struct stat about;
    bool fits = fstat(fileno(file), &about) == 0 && about.st_size <= MAX_ZONE_FILE;
    char *block = fits ? malloc(room + (size_t)about.st_size) : NULL;
    *size = block ? fread(block + room, 1, (size_t)about.st_size, file) : 0;
    fclose(file);
    return block;
}

static JSValue zone_table(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    (void)args;
    size_t size = 0;
    char *table = read_database("zone.tab", 0, &size);
    JSValue text = JS_NewStringLen(call->ctx, table ? table : "", size);
    free(table);
    return text;
}

static JSValue open_zone(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    size_t size;
    struct ph_zone *zone = (void *)read_database(args[0].bytes, sizeof(*zone), &size);
    if (zone && ph_tzif_parse(zone, zone + 1, size))
        return ph_icu_wrap(call, PH_ICU_ZONE, zone, NULL);
    free(zone);
    return JS_UNDEFINED;
}

static JSValue zone_offset(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    if (!check_time(call, args[1].number))
        return JS_UNDEFINED;
    int64_t seconds = (int64_t)floor(args[1].number / 1000);
    return JS_NewInt32(call->ctx, ph_zone_at(args[0].handle->object, seconds).offset);
}

static JSValue local_offset(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    struct tm fields = {0};
    if (check_time(call, args[0].number))
        localtime_r(&(time_t){(time_t)floor(args[0].number / 1000)}, &fields);
    return JS_NewInt64(call->ctx, fields.tm_gmtoff);
}

const struct ph_icu_binding ph_icu_date_bindings[] = {
    {"openGenerator", "s", open_generator},
    {"bestPattern", "Gu", best_pattern},
    {"skeletonOf", "u", skeleton_of},
    {"fieldName", "Gi2", field_name},
    {"stylePattern", "s44", style_pattern},
    {"openDates", "suu", open_dates},
    {"calendarOffset", "Dd", calendar_offset},
    {"formatDate", "Ddb", format_date},
    {"openIntervals", "suu", open_intervals},
    {"formatInterval", "IDdd", format_interval},
    {"weekOf", "s", week_of},
    {"canonicalZone", "u", canonical_zone},
    {"hostZone", "", host_zone},
    {"zones", "2s", zones},
    {"zoneTable", "", zone_table},
    {"openZone", "s", open_zone},
    {"zoneOffset", "Zd", zone_offset},
    {"localOffset", "d", local_offset},
    {"", "", NULL},
};
