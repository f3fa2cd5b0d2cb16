#include "daemon/time/duration.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "loop/list.h"

#define LONGEST (36525 * PH_DAY)

static const struct unit {
    uint64_t size;
    const char *names[5];
} units[] = {
    {7 * PH_DAY, {"w", "week", "weeks"}},
    {PH_DAY, {"d", "day", "days"}},
    {PH_HOUR, {"h", "hr", "hrs", "hour", "hours"}},
    {PH_MINUTE, {"m", "min", "mins", "minute", "minutes"}},
    {PH_SECOND, {"s", "sec", "secs", "second", "seconds"}},
    {PH_MS, {"ms", "msec", "millisecond", "milliseconds"}},
};

static uint64_t unit_named(const char *name, size_t length)
{
    for (const struct unit *unit = units; unit < units + PH_COUNT(units); unit++)
        for (size_t i = 0; i < PH_COUNT(unit->names) && unit->names[i]; i++)
            if (strlen(unit->names[i]) == length && strncasecmp(unit->names[i], name, length) == 0)
                return unit->size;
    return 0;
}

/* A decimal number times a unit, without rounding. Past LONGEST, some value that is too. */
static uint64_t scale(const char *digit, uint64_t unit)
{
    uint64_t total = 0;
    for (; isdigit((unsigned char)*digit); digit++) {
        if (total > LONGEST / 10)
            return LONGEST + 1;
        total = total * 10 + (uint64_t)(*digit - '0') * unit;
    }
    if (*digit == '.')
        while (isdigit((unsigned char)*++digit))
            total += (uint64_t)(*digit - '0') * (unit /= 10);
    return total;
}

static const char *skip_blanks(const char *at)
{
    return at + strspn(at, " \t\n");
}

static const char *skip_number(const char *at)
{
    const char *end = at + strspn(at, "0123456789");
    if (*end == '.' && isdigit((unsigned char)end[1]))
        end += 1 + strspn(end + 1, "0123456789");
    return end;
}

bool ph_duration_parse(const char *text, uint64_t *duration, struct ph_problem *problem)
{
    uint64_t total = 0, larger = UINT64_MAX;
    const char *at = skip_blanks(text);
    do {
        const char *number = at, *name = skip_blanks(skip_number(at));
        for (at = name; isalpha((unsigned char)*at);)
            at++;
        if (name == number || (at == name && *at))
            return ph_problem(
                problem, "`%s` is not a duration: write one like `30s`, `1.5h` or `1m30s`", text);
        if (at == name && larger == UINT64_MAX && scale(number, PH_SECOND) == 0)
            break;
        if (at == name)
            return ph_problem(problem, "`%s` has no unit: write `%s%s`", text, text,
                              larger == PH_HOUR  ? "m"
                              : larger == PH_DAY ? "h"
                                                 : "s");
        if (at == name + 1 && *name == 'M')
            return ph_problem(
                problem,
                "`%s` could mean minutes or months: write `m` for minutes, or count days with `d`",
                text);

        uint64_t unit = unit_named(name, (size_t)(at - name));
        if (!unit)
            return ph_problem(problem, "`%s` has an unknown unit: use ms, s, m, h, d or w", text);
        if (unit >= larger)
            return ph_problem(
                problem, "`%s` must name each unit once, the largest first, as in `1m30s`", text);
        larger = unit;
        if ((total += scale(number, unit)) > LONGEST)
            return ph_problem(problem, "`%s` is over the limit of 100 years", text);
    } while (*(at = skip_blanks(at)));
    *duration = total;
    return true;
}

struct ph_duration_text ph_duration_format(uint64_t duration)
{
    struct ph_duration_text out;
    if (duration < PH_MINUTE) {
        bool seconds = duration >= PH_SECOND - PH_MS / 2;
        uint64_t microseconds = duration / 1000;
        snprintf(out.text, sizeof(out.text), "%.3g%s", (double)microseconds / (seconds ? 1e6 : 1e3),
                 seconds ? "s" : "ms");
        return out;
    }
    const struct unit *large = &units[1];
    while (duration < large->size)
        large++;
    uint64_t remainder = duration % large->size / large[1].size;
    int length = snprintf(out.text, sizeof(out.text), "%" PRIu64 "%s", duration / large->size,
                          large->names[0]);
    if (remainder)
        snprintf(out.text + length, sizeof(out.text) - (size_t)length, "%" PRIu64 "%s", remainder,
                 large[1].names[0]);
    return out;
}
