/* A run's output, by line. */
#ifndef PH_INSPECT_COMPARE_LINES_H
#define PH_INSPECT_COMPARE_LINES_H

#include "base/buffer.h"

struct ph_lines {
    struct ph_buffer text;
    size_t count;
    size_t *starts; /* one more than `count`: where the line after the last would start */
};

/* Takes the text over. */
struct ph_lines ph_lines_split(struct ph_buffer text);

/* A line, without its newline; NULL past the end. */
const char *ph_line(const struct ph_lines *lines, size_t index, int *length);
bool ph_same_line(const struct ph_lines *a, size_t in_a, const struct ph_lines *b, size_t in_b);

#endif
