/* Where lines break. The numbers here are Node's, since output must match it. */
#include "js/shared/inspect/layout.h"

#include <math.h>
#include <stdlib.h>

enum {
    GAP = 2,           /* a comma and a space */
    STEP = 2,          /* of indentation */
    LINE_RESERVE = 10, /* kept free on a line, for the key before it */
    LONGEST_UNGROUPED = 6,
    MOST_COLUMNS = 15,
};

struct entry {
    const char *bytes;
    size_t size;
};

void ph_entries_free(struct ph_entries *entries)
{
    free(entries->text.bytes);
    free(entries->ends.bytes);
}

static struct entry entry_at(const struct ph_entries *entries, size_t index)
{
    const size_t *ends = (const size_t *)entries->ends.bytes;
    size_t start = index ? ends[index - 1] : 0;
    return (struct entry){entries->text.bytes + start, ends[index] - start};
}

static size_t width_at(const struct ph_entries *entries, size_t index)
{
    struct entry entry = entry_at(entries, index);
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
    ph_text_put(text, same_line ? " " : "\n");
    add_spaces(text, same_line ? 0 : indent);
}

/* A line's length is in UTF-16 units, without colour codes. */
static bool fits_one_line(const struct ph_text *all, size_t count, const struct ph_layout *layout)
{
    size_t length = GAP * count + layout->indent + layout->opening + LINE_RESERVE;
    if ((double)(length + count) > layout->break_length)
        return false;
    for (size_t i = 0; i < all->size; i++) {
        uint8_t byte = (uint8_t)all->bytes[i];
        const char *code_end =
            byte == '\x1b' ? memchr(all->bytes + i, 'm', all->size - i < 5 ? all->size - i : 5)
                           : NULL;
        if (code_end)
            i = (size_t)(code_end - all->bytes);
        else
            length += ((byte & 0xc0) != 0x80) + (byte >= 0xf0);
        if (byte == '\n' || (double)length > layout->break_length)
            return false;
    }
    return true;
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
        struct entry entry = entry_at(entries, i);
        size_t padding = widths[i % columns] - ph_text_width(entry.bytes, entry.size);
        ph_text_put(text, i ? "," : "");
        add_spaces(text, i % columns ? owed : 0);
        add_gap(text, i % columns, layout->indent + STEP);
        add_spaces(text, layout->numeric ? padding : 0);
        ph_text_add(text, entry.bytes, entry.size);
        owed = layout->numeric ? 0 : padding;
    }
}

void ph_text_lay_out(struct ph_text *text, const struct ph_entries *entries,
                     const struct ph_layout *layout)
{
    text->failed |= entries->text.failed || entries->ends.failed;
    if (text->failed)
        return;
    size_t count = entries->ends.size / sizeof(size_t);
    /* The note of how many items were left out stands by itself. */
    size_t cells = count - (count && layout->most_items < (double)count);
    size_t columns = layout->list && layout->compact >= 1 && count > LONGEST_UNGROUPED
                         ? count_columns(entries, count, cells, layout)
                         : 1;
    bool one_line = columns == 1 && layout->shallow && fits_one_line(&entries->text, count, layout);

    if (columns > 1)
        add_grid(text, entries, cells, columns, layout);
    for (size_t i = columns > 1 ? cells : 0; i < count; i++) {
        struct entry entry = entry_at(entries, i);
        ph_text_put(text, i ? "," : "");
        add_gap(text, one_line, layout->indent + STEP);
        ph_text_add(text, entry.bytes, entry.size);
    }
    if (!count) /* a spent iterator has its spaces all the same */
        add_gap(text, one_line, layout->indent + STEP);
    add_gap(text, one_line, layout->indent);
}
