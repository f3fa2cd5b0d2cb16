/* Reading a cron expression. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "daemon/time/cron.h"
#include "loop/list.h"

#define BLANKS " \t\n"

enum { SUNDAY_AGAIN = 7 };

static const char *const months[] = {"january",  "february", "march",  "april",     "may",
                                     "june",     "july",     "august", "september", "october",
                                     "november", "december", NULL};
static const char *const weekdays[] = {"sunday",   "monday", "tuesday",  "wednesday",
                                       "thursday", "friday", "saturday", NULL};

static const struct field {
    const char *title, *range;
    int min, max;
    const char *const *names; /* from `least` up */
} fields[PH_CRON_FIELDS] = {
    {"second", "0-59", 0, 59, NULL},
    {"minute", "0-59", 0, 59, NULL},
    {"hour", "0-23", 0, 23, NULL},
    {"day of month", "1-31", 1, 31, NULL},
    {"month", "1-12 or jan-dec", 1, 12, months},
    {"day of week", "0-7 or sun-sat", 0, SUNDAY_AGAIN, weekdays},
};

static const char *const nicknames[][2] = {
    {"@yearly", "0 0 1 1 *"}, {"@annually", "0 0 1 1 *"}, {"@monthly", "0 0 1 * *"},
    {"@weekly", "0 0 * * 0"}, {"@daily", "0 0 * * *"},    {"@midnight", "0 0 * * *"},
    {"@hourly", "0 * * * *"},
};

struct cursor {
    const char *at, *start, *end; /* within one field */
    const struct field *field;
    struct ph_problem *problem;
};

static bool take(struct cursor *cursor, const char *any_of)
{
    bool found = cursor->at < cursor->end && strchr(any_of, *cursor->at);
    cursor->at += found;
    return found;
}

static bool malformed(const struct cursor *cursor)
{
    return ph_problem(
        cursor->problem,
        "`%.*s` is not a cron %s: use %s, with `*`, lists (1,3), ranges (1-5) and steps (*/2)",
        (int)(cursor->end - cursor->start), cursor->start, cursor->field->title,
        cursor->field->range);
}

static bool read_value(struct cursor *cursor, int *value)
{
    const struct field *field = cursor->field;
    const char *start = cursor->at;
    if (isdigit((unsigned char)*start)) {
        long number = strtol(start, (char **)&cursor->at, 10);
        *value = (int)number;
        return (number >= field->min && number <= field->max) ||
               ph_problem(cursor->problem, "the cron %s `%.*s` is out of range: use %s",
                          field->title, (int)(cursor->at - start), start, field->range);
    }
    while (isalpha((unsigned char)*cursor->at))
        cursor->at++;
    size_t length = (size_t)(cursor->at - start);
    for (int i = 0; length >= 3 && field->names && field->names[i]; i++) {
        if (strncasecmp(field->names[i], start, length) == 0) {
            *value = field->min + i;
            return true;
        }
    }
    return malformed(cursor);
}

static bool read_step(struct cursor *cursor, int *step)
{
    const struct field *field = cursor->field;
    if (!isdigit((unsigned char)*cursor->at))
        return malformed(cursor);
    const char *start = cursor->at;
    long number = strtol(start, (char **)&cursor->at, 10);
    int max = field->max - field->min + 1;
    *step = (int)number;
    return (number >= 1 && number <= max) ||
           ph_problem(cursor->problem,
                      "the step `%.*s` is out of range for the cron %s: use 1-%d, or `every` for a "
                      "longer beat",
                      (int)(cursor->at - start), start, field->title, max);
}

static bool read_item(struct cursor *cursor, uint64_t *allowed)
{
    const struct field *field = cursor->field;
    int first = field->min, last = field->max, step = 1;
    if (!take(cursor, "*?")) {
        if (!read_value(cursor, &first))
            return false;
        if (*cursor->at != '/')
            last = first;
        if (take(cursor, "-") && !read_value(cursor, &last))
            return false;
    }
    if (take(cursor, "/") && !read_step(cursor, &step))
        return false;
    if (field->names == weekdays && first && !last)
        last = SUNDAY_AGAIN;
    if (first > last)
        return ph_problem(cursor->problem,
                          "the cron %s `%.*s` has a range that runs backwards: write `%d-%d,%d-%d`",
                          field->title, (int)(cursor->end - cursor->start), cursor->start, first,
                          field->max, field->min, last);
    for (int value = first; value <= last; value += step)
        *allowed |= UINT64_C(1) << (field->names == weekdays ? value % SUNDAY_AGAIN : value);
    return true;
}

static bool read_field(struct cursor *cursor, uint64_t *allowed)
{
    do {
        if (!read_item(cursor, allowed))
            return false;
    } while (take(cursor, ","));
    return cursor->at == cursor->end || malformed(cursor);
}

static size_t count_words(const char *text)
{
    size_t count = 0;
    for (; *(text += strspn(text, BLANKS)); text += strcspn(text, BLANKS))
        count++;
    return count;
}

static bool read_nickname(struct ph_cron *cron, const char *text, struct ph_problem *problem)
{
    size_t length = strcspn(text, BLANKS);
    for (size_t i = 0; i < PH_COUNT(nicknames) && count_words(text) == 1; i++)
        if (strlen(nicknames[i][0]) == length && strncasecmp(nicknames[i][0], text, length) == 0)
            return ph_cron_parse(cron, nicknames[i][1], problem);
    return ph_problem(
        problem,
        "unknown cron name `%s`: use @hourly, @daily, @weekly, @monthly, @yearly or @reboot", text);
}

bool ph_cron_parse(struct ph_cron *cron, const char *text, struct ph_problem *problem)
{
    const char *at = text + strspn(text, BLANKS);
    if (*at == '@')
        return read_nickname(cron, at, problem);
    size_t count = count_words(at);
    if (count != PH_CRON_FIELDS && count != PH_CRON_FIELDS - 1)
        return ph_problem(problem,
                          "a cron expression has five fields, and this has %zu: write `minute hour "
                          "day month weekday`, with seconds first for six",
                          count);

    *cron = (struct ph_cron){.allowed[PH_CRON_SECOND] = count < PH_CRON_FIELDS};
    for (size_t i = PH_CRON_FIELDS - count; i < PH_CRON_FIELDS; i++) {
        struct cursor cursor = {at, at, at + strcspn(at, BLANKS), &fields[i], problem};
        if (!read_field(&cursor, &cron->allowed[i]))
            return false;
        cron->starred |= (unsigned)(*at == '*' || *at == '?') << i;
        at = cursor.end + strspn(cursor.end, BLANKS);
    }
    return ph_cron_next(cron, &(struct ph_zone){0}, 0) < PH_END_OF_TIME ||
           ph_problem(problem, "`%s` never runs: choose a day that its months have", text);
}
