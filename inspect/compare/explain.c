/* One sentence from a mode's trace: which callback printed a line, and why it went first. */
#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

#include "inspect/compare/compare.h"

/* The fields of a row of the log; see inspect/trace/log.c. */
enum { TYPE, THREAD, TIME, ID, PARENT, QUEUE, NAME, DELAY, PLACE };
enum { TEXT = ID, TEXT_PLACE, PLACE_ID = 1, PLACE_FILE, PLACE_LINE };

/* A row is where its text starts, as a log may have millions and few need parsing. NULL is none. */
struct rows {
    const char **items;
    size_t size;
};

struct reader {
    const char *at;
    struct rows locations, begun, queued; /* by their id */
    struct rows running;
    size_t depth;
    size_t line; /* of the output so far */
};

struct printer {
    const char *row;   /* its "begin" */
    const char *print; /* the location of the call that printed */
};

/* ---- Rows ---- */

static const char *row_at(const struct rows *rows, size_t index)
{
    return index < rows->size ? rows->items[index] : NULL;
}

/* Without memory the row is left out, and the sentence says less. */
static void keep_row(struct rows *rows, size_t index, const char *row)
{
    if (index >= rows->size) {
        size_t size = 2 * index + 1;
        const char **items = reallocarray(rows->items, size, sizeof(*items));
        if (!items)
            return;
        memset(items + rows->size, 0, (size - rows->size) * sizeof(*items));
        *rows = (struct rows){items, size};
    }
    rows->items[index] = row;
}

/* The writer escapes each quote inside a text as \u0022, so the next one ends it. */
static const char *field_at(const char *row, size_t field)
{
    const char *at = row + strlen("[");
    for (; field && *at; field--) {
        at = strchrnul(*at == '"' ? strchrnul(at + 1, '"') : at, ',');
        at += *at != '\0';
    }
    return at;
}

static uint64_t number_at(const char *row, size_t field)
{
    return strtoull(field_at(row, field), NULL, 10);
}

static bool is(const char *row, size_t field, const char *text)
{
    const char *at = field_at(row, field);
    return *at && strncmp(at + 1, text, strlen(text)) == 0 && at[1 + strlen(text)] == '"';
}

static void put_text(FILE *out, const char *row, size_t field)
{
    json_t *text = json_loads(field_at(row, field), JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, NULL);
    fputs(json_is_string(text) ? json_string_value(text) : "", out);
    json_decref(text);
}

/* Reads on to the callback that prints line `index`. Its row is NULL if the log ends first. */
static struct printer find_printer(struct reader *reader, size_t index, struct printer last)
{
    while (reader->line <= index && (reader->at = strchr(reader->at, '\n'))) {
        const char *row = ++reader->at;
        if (!*row)
            break;
        if (is(row, TYPE, "place")) {
            keep_row(&reader->locations, number_at(row, PLACE_ID), row);
        } else if (number_at(row, THREAD)) {
            /* A worker's output is printed by the main thread. */
        } else if (is(row, TYPE, "queued")) {
            keep_row(&reader->queued, number_at(row, ID), row);
        } else if (is(row, TYPE, "begin")) {
            keep_row(&reader->begun, number_at(row, ID), row);
            keep_row(&reader->running, reader->depth++, row);
        } else if (is(row, TYPE, "end")) {
            reader->depth--;
        } else if (is(row, TYPE, "stdout")) {
            for (const char *at = row, *end = field_at(row, TEXT_PLACE); at < end; at++)
                reader->line += at[0] == '\\' && at[1] == 'n';
            last = (struct printer){row_at(&reader->running, reader->depth - 1),
                                    row_at(&reader->locations, number_at(row, TEXT_PLACE))};
        }
    }
    reader->at = reader->at ? reader->at : "";
    return reader->line > index ? last : (struct printer){0};
}

/* ---- The sentence ---- */

static void put_site(FILE *out, const char *before, const char *location)
{
    if (!location)
        return;
    fputs(before, out);
    put_text(out, location, PLACE_FILE);
    fprintf(out, ":%" PRIu64, number_at(location, PLACE_LINE));
}

static void put_callback(FILE *out, const struct reader *reader, struct printer printer)
{
    const char *location = row_at(&reader->locations, number_at(printer.row, PLACE));
    fputs("the ", out);
    if (number_at(printer.row, DELAY))
        fprintf(out, "%.12g ms ", (double)number_at(printer.row, DELAY) / 1000);
    put_text(out, printer.row, NAME);
    bool by_output = !location || (printer.print && is(printer.row, NAME, "promise job"));
    put_site(out, by_output ? " that logs at " : " from ", by_output ? printer.print : location);
}

/* Whether `second` was still to be asked for when `first` began. */
static bool came_later(const struct reader *reader, const char *first, const char *second)
{
    const char *queued = row_at(&reader->queued, number_at(second, ID));
    const char *parent = row_at(&reader->begun, number_at(second, PARENT));
    const char *asked = queued ? queued : parent;
    return asked && number_at(asked, TIME) > number_at(first, TIME);
}

/* The callback on whose account `row` ran, and which was already waiting when `first` began. */
static const char *waiting_ancestor(const struct reader *reader, const char *first, const char *row)
{
    for (const char *parent; came_later(reader, first, row) &&
                             (parent = row_at(&reader->begun, number_at(row, PARENT))) &&
                             parent != first;)
        row = parent;
    return row;
}

static struct ph_contender contender_of(const char *row)
{
    struct ph_contender contender = {PH_QUEUE_SCRIPT, number_at(row, DELAY)};
    while (contender.queue < PH_QUEUE_COUNT - 1 && !is(row, QUEUE, ph_queue_name(contender.queue)))
        contender.queue++;
    return contender;
}

static void put_sentence(FILE *out, const struct ph_column *column, struct reader *reader,
                         size_t index, size_t later)
{
    struct printer first = find_printer(reader, index, (struct printer){0});
    if (!first.row)
        return;
    struct printer second =
        later < column->lines.count ? find_printer(reader, later, first) : (struct printer){0};
    fprintf(out, "In %s, ", ph_mode_name(column->mode));
    put_callback(out, reader, first);
    if (!is(first.row, QUEUE, "script")) {
        fputs(" (", out);
        put_text(out, first.row, QUEUE);
        fputs(" queue)", out);
    }
    if (!second.row || second.row == first.row) {
        fputs(" prints that line.", out);
        return;
    }
    const char *rival = waiting_ancestor(reader, first.row, second.row);
    fputs(" runs before ", out);
    put_callback(out, reader, second);
    if (rival != second.row) {
        fputs(", which waits on ", out);
        put_callback(out, reader, (struct printer){.row = rival});
    }
    fprintf(out, ": %s.", ph_rule(column->mode, contender_of(first.row), contender_of(rival)));
}

char *ph_explain(const struct ph_column *column, struct ph_text log, const struct ph_column *rival,
                 size_t index)
{
    size_t later = index + 1, size;
    while (later < column->lines.count &&
           !ph_same_line(&column->lines, later, &rival->lines, index))
        later++;
    char *sentence = NULL;
    FILE *out = open_memstream(&sentence, &size);
    if (!out)
        return NULL;
    struct reader reader = {.at = log.bytes};
    put_sentence(out, column, &reader, index, later);
    const struct rows owned[] = {reader.locations, reader.begun, reader.queued, reader.running};
    for (size_t i = 0; i < PH_COUNT(owned); i++)
        free(owned[i].items);
    if (fclose(out) == 0 && size)
        return sentence;
    free(sentence);
    return NULL;
}
