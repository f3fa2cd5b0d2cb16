#include "inspect/compare/lines.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

struct ph_lines ph_lines_split(struct ph_buffer text)
{
    struct ph_lines lines = {text, text.size && text.bytes[text.size - 1] != '\n', NULL};
    for (size_t at = 0; at < text.size; at++)
        lines.count += text.bytes[at] == '\n';
    if (!(lines.starts = calloc(lines.count + 1, sizeof(*lines.starts))))
        errx(EXIT_FAILURE, "out of memory");
    lines.starts[lines.count] = text.size + 1;
    for (size_t at = 0, line = 1; at < text.size; at++)
        if (text.bytes[at] == '\n')
            lines.starts[line++] = at + 1;
    return lines;
}

const char *ph_line(const struct ph_lines *lines, size_t index, int *length)
{
    *length = index < lines->count ? (int)(lines->starts[index + 1] - lines->starts[index] - 1) : 0;
    return index < lines->count ? lines->text.bytes + lines->starts[index] : NULL;
}

bool ph_same_line(const struct ph_lines *a, size_t in_a, const struct ph_lines *b, size_t in_b)
{
    int a_length, b_length;
    const char *first = ph_line(a, in_a, &a_length), *second = ph_line(b, in_b, &b_length);
    return first && second ? a_length == b_length && memcmp(first, second, (size_t)a_length) == 0
                           : first == second;
}
