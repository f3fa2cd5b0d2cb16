/* One sentence from a mode's trace: which callback printed a line, and which rule let it go first.
 */
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

#include "inspect/compare/compare.h"

/* The fields of a row of the log; see inspect/trace/log.c. */
enum {
    TYPE,
    THREAD,
    TIME,
    ID,
    PARENT,
    QUEUE,
    NAME,
    DELAY,
    PLACE,
    PHASE,
    TEXT = ID,
    TEXT_PLACE = PARENT
};
enum { PLACE_ID = 1, PLACE_FILE, PLACE_LINE };

struct reader {
    const char *at;
    json_t *places, *begun, *queued; /* rows by their id */
    json_t *running;                 /* a stack of rows */
    size_t line;                     /* of the output so far */
};

struct printer {
    json_t *row;   /* its "begin" */
    json_t *print; /* the place of the call that printed */
};

static const char *text_at(const json_t *row, size_t field)
{
    const char *text = json_string_value(json_array_get(row, field));
    return text ? text : "";
}

static json_int_t number_at(const json_t *row, size_t field)
{
    return json_integer_value(json_array_get(row, field));
}

static bool is(const json_t *row, size_t field, const char *text)
{
    return strcmp(text_at(row, field), text) == 0;
}

struct key {
    char text[24];
};

static struct key key_of(json_int_t id)
{
    struct key key;
    snprintf(key.text, sizeof(key.text), "%" JSON_INTEGER_FORMAT, id);
    return key;
}

static json_t *by_id(const json_t *table, json_int_t id)
{
    return json_object_get(table, key_of(id).text);
}

/* Reads on to the callback that prints line `index`. Its row is NULL if the log ends first. */
static struct printer find_printer(struct reader *reader, size_t index, struct printer last)
{
    while (reader->line <= index && (reader->at = strstr(reader->at, ",\n["))) {
        reader->at += strlen(",\n");
        json_t *row = json_loadb(reader->at, strcspn(reader->at, "\n"),
                                 JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, NULL);
        size_t depth = json_array_size(reader->running);
        if (is(row, TYPE, "place")) {
            json_object_set(reader->places, key_of(number_at(row, PLACE_ID)).text, row);
        } else if (number_at(row, THREAD)) {
            /* A worker's output is printed by the main thread. */
        } else if (is(row, TYPE, "queued")) {
            json_object_set(reader->queued, key_of(number_at(row, ID)).text,
                            json_array_get(row, TIME));
        } else if (is(row, TYPE, "begin")) {
            json_object_set(reader->begun, key_of(number_at(row, ID)).text, row);
            json_array_append(reader->running, row);
        } else if (is(row, TYPE, "end")) {
            json_array_remove(reader->running, depth - 1);
        } else if (is(row, TYPE, "stdout")) {
            const json_t *text = json_array_get(row, TEXT);
            for (size_t i = 0; i < json_string_length(text); i++)
                reader->line += json_string_value(text)[i] == '\n';
            last = (struct printer){json_array_get(reader->running, depth - 1),
                                    by_id(reader->places, number_at(row, TEXT_PLACE))};
        }
        json_decref(row);
    }
    reader->at = reader->at ? reader->at : "";
    return reader->line > index ? last : (struct printer){0};
}

static void put_site(FILE *out, const char *before, const json_t *place)
{
    if (place)
        fprintf(out, "%s%s:%" JSON_INTEGER_FORMAT, before, text_at(place, PLACE_FILE),
                number_at(place, PLACE_LINE));
}

static void put_callback(FILE *out, const struct reader *reader, struct printer printer)
{
    const json_t *place = by_id(reader->places, number_at(printer.row, PLACE));
    fputs("the ", out);
    if (number_at(printer.row, DELAY))
        fprintf(out, "%.12g ms ", (double)number_at(printer.row, DELAY) / 1000);
    fputs(text_at(printer.row, NAME), out);
    put_site(out, place ? " from " : " that logs at ", place ? place : printer.print);
}

static bool is_drained(const json_t *row)
{
    return is(row, QUEUE, "nextTick") || is(row, QUEUE, "microtasks");
}

static const char *drain_rule(const struct ph_mode *mode, const json_t *first, const json_t *second)
{
    if (is_drained(first) && is_drained(second)) {
        if (is(first, QUEUE, text_at(second, QUEUE)))
            return "that queue runs in the order in which it was filled";
        return is(first, QUEUE, "nextTick")
                   ? "a drain runs its ticks before its microtasks"
                   : "microtasks, once begun, all run before the next tick";
    }
    if (mode == &ph_mode_browser)
        return is_drained(first)
                   ? "a browser empties the microtask queue after every task and listener"
                   : "microtasks wait until no script is on the stack";
    if (mode == &ph_mode_node)
        return is_drained(first) ? "Node drains ticks and microtasks after every callback"
                                 : "Node skips the drain after a callback that threw";
    if (is_drained(first))
        return "Node 10 drains ticks and microtasks before it leaves a list or phase";
    return is(first, QUEUE, "timers")
               ? "Node 10 runs a whole list of timers before it drains ticks and microtasks"
           : is(first, QUEUE, "check")
               ? "Node 10 runs a whole batch of immediates before it drains ticks and microtasks"
               : "Node 10 skips the drain after a callback that threw";
}

static const char *timer_rule(const struct ph_mode *mode, const json_t *first, const json_t *second)
{
    bool equal = number_at(first, DELAY) == number_at(second, DELAY);
    if (mode == &ph_mode_browser)
        return !number_at(first, DELAY) && !equal
                   ? "a browser queues a zero timer at once, and a delayed one only between tasks"
               : equal ? "timers of equal delay run in the order in which they were set (nested "
                         "ones wait at least 4 ms)"
                       : "a browser runs delayed timers by deadline";
    if (equal)
        return "timers of one duration run in the order in which they were set (any delay under 1 "
               "ms is 1 ms)";
    return mode == &ph_mode_node
               ? "Node keeps a list for each duration, and empties the one that expired first"
               : "Node 10 keeps a list for each uncut delay, and empties the one that expired "
                 "first";
}

static const char *rule(const struct ph_mode *mode, const json_t *first, const json_t *second)
{
    if (is(first, QUEUE, "script"))
        return "a script runs to its end before any callback";
    if (is_drained(first) || is_drained(second))
        return drain_rule(mode, first, second);
    if (is(first, QUEUE, "timers") && is(second, QUEUE, "timers"))
        return timer_rule(mode, first, second);
    if (is(second, QUEUE, "timers") && number_at(second, DELAY))
        return mode == &ph_mode_browser ? "a delayed timer is queued only once it is due"
                                        : "a timer waits for a timers phase that finds it due";
    if (mode == &ph_mode_browser)
        return "a browser runs tasks by priority, and then in the order in which they were queued";
    if (is(first, QUEUE, "timers"))
        return mode == &ph_mode_node10
                   ? "Node 10's timers phase goes on while any list is due, and comes first"
                   : "it was due when the timers phase came round";
    return is(first, QUEUE, text_at(second, QUEUE))
               ? "that phase runs its callbacks in the order in which they became ready"
               : "the phases go pending, poll, check, close, timers";
}

/* Whether `second` was still to be asked for when `first` began. */
static bool came_later(const struct reader *reader, const json_t *first, const json_t *second)
{
    const json_t *queued = by_id(reader->queued, number_at(second, ID));
    const json_t *parent = by_id(reader->begun, number_at(second, PARENT));
    json_int_t began = number_at(first, TIME);
    return queued ? json_integer_value(queued) > began : parent && number_at(parent, TIME) > began;
}

/* The callback on whose account `row` ran, and which was already waiting when `first` began. */
static json_t *waiting_ancestor(const struct reader *reader, const json_t *first, json_t *row)
{
    for (json_t *parent; came_later(reader, first, row) &&
                         (parent = by_id(reader->begun, number_at(row, PARENT))) &&
                         parent != first;)
        row = parent;
    return row;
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
    if (!is(first.row, QUEUE, "script"))
        fprintf(out, " (%s queue)", text_at(first.row, QUEUE));
    if (!second.row || second.row == first.row) {
        fputs(" prints that line.", out);
        return;
    }
    json_t *rival = waiting_ancestor(reader, first.row, second.row);
    fputs(" runs before ", out);
    put_callback(out, reader, second);
    if (rival != second.row) {
        fputs(", which waits on ", out);
        put_callback(out, reader, (struct printer){.row = rival});
    }
    fprintf(out, ": %s.", rule(column->mode, first.row, rival));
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
    struct reader reader = {log.bytes,     json_object(), json_object(),
                            json_object(), json_array(),  0};
    put_sentence(out, column, &reader, index, later);
    json_t *owned[] = {reader.places, reader.begun, reader.queued, reader.running};
    for (size_t i = 0; i < PH_COUNT(owned); i++)
        json_decref(owned[i]);
    if (fclose(out) == 0 && size)
        return sentence;
    free(sentence);
    return NULL;
}
