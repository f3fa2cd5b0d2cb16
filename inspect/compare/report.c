/* A comparison, for people and as JSON. */
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>
#include <wchar.h>

#include "inspect/compare/comparison.h"

enum {
    MAX_ROWS = 200,
    CONTEXT = 20,
    GAP = 3,
    WIDEST_PADDING = 60,
    NARROWEST = 12,
    MARGIN = 28,
    PROSE_WIDTH = 100
};

struct layout {
    bool colour;
    int room;  /* for a cell */
    int prose; /* the width of a paragraph; 0 to leave its lines whole */
    int widths[PH_MODE_COUNT];
    size_t first, end; /* the rows shown */
};

static const char *style(const struct layout *layout, const char *code)
{
    return layout->colour ? code : "";
}

/* How many of the bytes fit in `room` cells of a terminal. Sets `*width` to the cells that they
 * take. */
static int fit(const char *text, int length, int room, int *width)
{
    int at = 0;
    for (*width = 0; at < length;) {
        wchar_t c = L'?';
        int size = mbtowc(&c, text + at, (size_t)(length - at));
        int cells = MAX(wcwidth(c), 0);
        if (*width + cells > room)
            break;
        *width += cells;
        at += MAX(size, 1);
    }
    return at;
}

static struct layout lay_out(const struct ph_comparison *comparison)
{
    struct winsize window = {0};
    bool terminal = ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0;
    struct layout layout = {
        .colour = terminal && !getenv("NO_COLOR"),
        .room = window.ws_col
                    ? MAX((window.ws_col - MARGIN) / (int)comparison->count - GAP, NARROWEST)
                    : INT32_MAX,
        .prose = MIN(window.ws_col, PROSE_WIDTH),
    };
    for (size_t i = 0; i < comparison->count; i++)
        layout.end = MAX(layout.end, comparison->columns[i].lines.count);
    if (comparison->first_difference != SIZE_MAX &&
        comparison->first_difference + CONTEXT > MAX_ROWS)
        layout.first = comparison->first_difference - CONTEXT;
    bool endless = comparison->columns[0].endless && comparison->first_difference == SIZE_MAX;
    layout.end = MIN(layout.end, layout.first + (endless ? CONTEXT : MAX_ROWS));
    for (size_t i = 0; i < comparison->count; i++) {
        layout.widths[i] = (int)strlen(ph_mode_name(comparison->columns[i].mode));
        for (size_t row = layout.first; row < layout.end; row++) {
            int length, width;
            const char *text = ph_line(&comparison->columns[i].lines, row, &length);
            fit(text, length, MIN(layout.room, WIDEST_PADDING), &width);
            layout.widths[i] = MAX(layout.widths[i], width);
        }
    }
    return layout;
}

static void print_cell(const struct layout *layout, const char *text, int length, int pad_to,
                       const char *code)
{
    int width, shown = fit(text, length, layout->room, &width);
    if (shown < length)
        shown = fit(text, length, layout->room - 1, &width);
    printf("%*s%s%.*s%s%s", GAP, "", style(layout, code), shown, text ? text : "",
           shown < length ? "~" : "", style(layout, "\033[m"));
    printf("%*s", MAX(pad_to - width - (shown < length), 0), "");
}

static void print_rows(const struct ph_comparison *comparison, const struct layout *layout)
{
    const struct ph_column *columns = comparison->columns;
    int digits = snprintf(NULL, 0, "%zu", layout->end);
    size_t last = comparison->count - 1, longest = 0;
    printf("%*s", digits, "");
    for (size_t i = 0; i <= last; i++) {
        const char *name = ph_mode_name(columns[i].mode);
        print_cell(layout, name, (int)strlen(name), i < last ? layout->widths[i] : 0, "\033[1;4m");
        longest = MAX(longest, columns[i].lines.count);
    }
    putchar('\n');
    for (size_t row = layout->first; row < layout->end; row++) {
        printf("%s%*zu%s", style(layout, "\033[2m"), digits, row + 1, style(layout, "\033[m"));
        size_t final = last;
        while (row != comparison->first_difference && final && row >= columns[final].lines.count)
            final--;
        for (size_t i = 0; i <= final; i++) {
            int length;
            const char *text = ph_line(&columns[i].lines, row, &length);
            bool differs = !ph_same_line(&columns[0].lines, row, &columns[i].lines, row);
            print_cell(layout, text, length,
                       i < final || row == comparison->first_difference ? layout->widths[i] : 0,
                       differs ? "\033[33m" : "");
        }
        if (row == comparison->first_difference)
            printf("%*s%s<- first difference%s", GAP, "", style(layout, "\033[1;31m"),
                   style(layout, "\033[m"));
        putchar('\n');
    }
    if (layout->end < longest)
        printf("... up to line %zu; --json has them all.\n", longest);
}

static void print_paragraph(const struct layout *layout, const char *text)
{
    for (int indent = 0; *text; indent = 2) {
        int length = (int)strlen(text);
        const char *space = layout->prose && length > layout->prose - indent
                                ? memrchr(text, ' ', (size_t)(layout->prose - indent))
                                : NULL;
        length = space ? (int)(space - text) : length;
        printf("%*s%.*s\n", indent, "", length, text);
        text += length + (space != NULL);
    }
}

static void print_note(const struct layout *layout, const struct ph_column *column,
                       void (*add)(struct ph_buffer *, const struct ph_column *))
{
    struct ph_buffer note = {0};
    add(&note, column);
    if (note.size)
        print_paragraph(layout, note.bytes);
    ph_buffer_free(&note);
}

void ph_comparison_print(const struct ph_comparison *comparison)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    struct layout layout = lay_out(comparison);
    print_rows(comparison, &layout);
    putchar('\n');
    struct ph_buffer verdict = ph_comparison_verdict(comparison);
    if (verdict.size)
        puts(verdict.bytes);
    ph_buffer_free(&verdict);
    for (size_t i = 0; i < comparison->count; i++)
        if (comparison->columns[i].explanation)
            print_paragraph(&layout, comparison->columns[i].explanation);
    for (size_t i = 0; i < comparison->count; i++) {
        print_note(&layout, &comparison->columns[i], ph_column_add_failure);
        print_note(&layout, &comparison->columns[i], ph_column_add_other_order);
    }
}

static void put_member(struct ph_writer *out, const char *key, const char *text)
{
    if (!text)
        return;
    ph_put(out, key);
    ph_put_quoted(out, text);
}

void ph_comparison_print_json(const struct ph_comparison *comparison)
{
    static struct ph_writer writer, *out = &writer;
    out->fd = STDOUT_FILENO;
    ph_put(out, comparison->same ? "{\"same\": true" : "{\"same\": false");
    if (comparison->first_difference != SIZE_MAX) {
        ph_put(out, ", \"first_difference\": ");
        ph_put_number(out, comparison->first_difference + 1);
    }
    for (size_t i = 0; i < comparison->count; i++) {
        const struct ph_column *column = &comparison->columns[i];
        put_member(out, i ? ",\n  " : ", \"modes\": {\n  ", ph_mode_name(column->mode));
        ph_put(out, ": {\"stdout\": ");
        ph_put_lines(out, column->lines.text.bytes, column->lines.text.size);
        ph_put(out, ", \"exit\": ");
        ph_put_number(out, (uint64_t)column->status);
        ph_put(out, column->endless ? ", \"endless\": true, \"stderr\": " : ", \"stderr\": ");
        ph_put_lines(out, column->errors.bytes, column->errors.size);
        put_member(out, ", \"lacks\": ", column->lacks[0] ? column->lacks : NULL);
        put_member(out, ", \"other_order\": ", column->other_order);
        put_member(out, ", \"explanation\": ", column->explanation);
        ph_put(out, "}");
    }
    ph_put(out, "}}\n");
    ph_writer_flush(out);
}
