/* Where lines break. The numbers here are Node's, since output must match it. */
#include "js/shared/inspect/layout.h"

#include <math.h>
#include <stdlib.h>

#include "base/utf8.h"

enum {
    GAP = 2,           /* a comma and a space */
    LINE_RESERVE = 10, /* kept free on a line, for the key before it */
    LONGEST_UNGROUPED = 6,
    MOST_COLUMNS = 15,
};

struct ph_text *ph_entries_next(struct ph_entries *entries)
{
    struct ph_text *text = entries->text;
    ph_text_put(text, ph_entries_count(entries) ? "," : "");
    ph_text_break(text, entries->indent + PH_INDENT_STEP);
    ph_text_add(&entries->starts, &text->size, sizeof(size_t));
    text->failed |= entries->starts.failed;
    return text;
}

struct ph_entry ph_entries_at(const struct ph_entries *entries, size_t index)
{
    const size_t *starts = (const size_t *)entries->starts.bytes;
    size_t separator = strlen(",\n") + entries->indent + PH_INDENT_STEP;
    size_t end =
        index + 1 < ph_entries_count(entries) ? starts[index + 1] - separator : entries->text->size;
    return (struct ph_entry){entries->text->bytes + starts[index], end - starts[index]};
}

bool ph_entries_may_group(const struct ph_entries *entries)
{
    return ph_entries_count(entries) > LONGEST_UNGROUPED;
}

void ph_entries_clear(struct ph_entries *entries)
{
    entries->text->size = entries->start;
    entries->starts.size = 0;
}

void ph_entries_free(struct ph_entries *entries)
{
    free(entries->starts.bytes);
}

static size_t width_at(const struct ph_entries *entries, size_t index)
{
    struct ph_entry entry = ph_entries_at(entries, index);
    return ph_text_width(entry.bytes, entry.size);
}

static void add_spaces(struct ph_text *text, size_t count)
{
    char *spaces = ph_text_extend(text, count);
    if (spaces)
        memset(spaces, ' ', count);
}

/* A space, or a new line with this indentation. */
static void add_gap(struct ph_text *text, bool same_line, size_t indent)
{
    if (same_line)
        ph_text_put(text, " ");
    else
        ph_text_break(text, indent);
}

/* Adds to a line's length: UTF-16 units, without colour codes. False once the line is too long. */
static bool fits(struct ph_entry entry, size_t *length, double most)
{
    for (size_t i = 0; i < entry.size; i++) {
        uint8_t byte = (uint8_t)entry.bytes[i];
        const char *code_end =
            byte == '\x1b' ? memchr(entry.bytes + i, 'm', entry.size - i < 5 ? entry.size - i : 5)
                           : NULL;
        if (code_end)
            i = (size_t)(code_end - entry.bytes);
        else
            *length += ph_utf8_units(byte);
        if (byte == '\n' || (double)*length > most)
            return false;
    }
    return true;
}

static bool fits_one_line(const struct ph_entries *entries, const struct ph_layout *layout)
{
    size_t count = ph_entries_count(entries);
    size_t length = GAP * count + layout->indent + layout->opening + LINE_RESERVE;
    bool fit = !((double)(length + count) > layout->break_length);
    for (size_t i = 0; fit && i < count; i++)
        fit = fits(ph_entries_at(entries, i), &length, layout->break_length);
    return fit;
}

/* Aims at a square block of the first `cells` entries, if they are short and alike in width. */
static size_t count_columns(const struct ph_entries *entries, size_t count, size_t cells,
                            const struct ph_layout *layout)
{
    double total = 0, widest = 0, room = layout->break_length - (double)layout->indent;
    for (size_t i = 0; i < cells && widest * 3 < room; i++) {
        double width = (double)(width_at(entries, i) + GAP);
        total += width;
        widest = fmax(widest, width);
    }
    if (!(widest * 3 < room) || (total / widest <= 5 && widest > 6 + GAP))
        return 1;
    double cell = fmax(widest - 3 - sqrt(widest - total / (double)count), 1);
    double square = round(sqrt(2.5 * cell * (double)cells) / cell);
    return (size_t)fmax(
        1, fmin(fmin(square, floor(room / widest)), fmin(layout->compact * 4, MOST_COLUMNS)));
}

static void add_grid(struct ph_text *text, const struct ph_entries *entries, size_t cells,
                     size_t columns, const struct ph_layout *layout)
{
    size_t widths[MOST_COLUMNS] = {0};
    for (size_t i = 0; i < cells; i++) {
        size_t width = width_at(entries, i);
        if (width > widths[i % columns])
            widths[i % columns] = width;
    }
    for (size_t i = 0, owed = 0; i < cells; i++) {
        struct ph_entry entry = ph_entries_at(entries, i);
        size_t padding = widths[i % columns] - ph_text_width(entry.bytes, entry.size);
        ph_text_put(text, i ? "," : "");
        add_spaces(text, i % columns ? owed : 0);
        add_gap(text, i % columns, layout->indent + PH_INDENT_STEP);
        add_spaces(text, layout->numeric ? padding : 0);
        ph_text_add(text, entry.bytes, entry.size);
        owed = layout->numeric ? 0 : padding;
    }
}

/* Each entry moves down over the line break before it. */
static void close_up(struct ph_entries *entries)
{
    char *end = entries->text->bytes + entries->start;
    for (size_t i = 0; i < ph_entries_count(entries); i++) {
        struct ph_entry entry = ph_entries_at(entries, i);
        end = i ? mempcpy(end, ", ", GAP) : mempcpy(end, " ", 1);
        end = (char *)memmove(end, entry.bytes, entry.size) + entry.size;
    }
    entries->text->size = (size_t)(end - entries->text->bytes);
}

static void regroup(struct ph_entries *entries, size_t cells, size_t columns,
                    const struct ph_layout *layout)
{
    struct ph_text grid = {0};
    add_grid(&grid, entries, cells, columns, layout);
    if (cells < ph_entries_count(entries)) {
        struct ph_entry note = ph_entries_at(entries, cells);
        ph_text_put(&grid, ",");
        ph_text_break(&grid, layout->indent + PH_INDENT_STEP);
        ph_text_add(&grid, note.bytes, note.size);
    }
    ph_entries_clear(entries);
    entries->text->failed |= grid.failed;
    ph_text_add(entries->text, grid.bytes, grid.size);
    free(grid.bytes);
}

void ph_entries_lay_out(struct ph_entries *entries, const struct ph_layout *layout)
{
    size_t count = ph_entries_count(entries);
    /* The note of how many items were left out stands by itself. */
    size_t cells = count - (count && layout->most_items < (double)count);
    size_t columns = layout->list && layout->compact >= 1 && ph_entries_may_group(entries)
                         ? count_columns(entries, count, cells, layout)
                         : 1;
    bool one_line = columns == 1 && layout->shallow && fits_one_line(entries, layout);
    if (columns > 1)
        regroup(entries, cells, columns, layout);
    else if (one_line)
        close_up(entries);
    if (!count) /* a spent iterator has its spaces all the same */
        add_gap(entries->text, one_line, layout->indent + PH_INDENT_STEP);
    add_gap(entries->text, one_line, layout->indent);
}
