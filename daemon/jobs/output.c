#include "daemon/jobs/output.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "base/escape.h"
#include "base/utf8.h"
#include "daemon/util/limits.h"

enum { HALF = PH_MAX_KEPT_OUTPUT / 2 };

/* Both cut at a line's end if one is near, and else between characters. */

static size_t head_of(const char *bytes)
{
    const char *end = memrchr(bytes + HALF / 2, '\n', HALF / 2);
    return end ? (size_t)(end + 1 - bytes)
               : HALF - ph_utf8_unfinished((const uint8_t *)bytes, HALF);
}

static size_t tail_of(const char *bytes, size_t size, size_t max)
{
    if (size <= max)
        return size;
    const char *start = bytes + size - max, *end = memchr(start - 1, '\n', max / 2);
    for (int i = 0; i < 3 && start < bytes + size && (*start & 0xc0) == 0x80; i++)
        start++;
    return (size_t)(bytes + size - (end ? end + 1 : start));
}

static void make_plain(struct ph_buffer *kept, size_t start)
{
    struct ph_buffer plain = {0};
    ph_buffer_add_plain(&plain, kept->bytes + start, kept->size - start);
    ph_buffer_truncate(kept, start);
    ph_buffer_add(kept, plain.bytes, plain.size);
    ph_buffer_free(&plain);
}

void ph_run_output_add(struct ph_run_output *output, const struct ph_line *line)
{
    struct ph_buffer *kept = &output->kept;
    size_t before = kept->size;
    if (output->open_fd && output->open_fd != line->fd)
        ph_buffer_text(kept, "\n");
    size_t start = kept->size;
    ph_buffer_add(kept, line->bytes, line->size);
    /* A long line comes in pieces, and a sequence may lie across two. */
    if (output->open_fd == line->fd)
        make_plain(kept, start - MIN(start - output->head, HALF / 2));
    else if (line->size && memchr(line->bytes, '\x1b', line->size))
        make_plain(kept, start);
    ph_buffer_text(kept, line->ended ? "\n" : "");
    output->open_fd = line->ended ? 0 : line->fd;
    output->size = output->size - before + kept->size;
    if (!output->head && kept->size > PH_MAX_KEPT_OUTPUT)
        output->head = head_of(kept->bytes);
    if (kept->size > 3 * (size_t)HALF) {
        /* One byte more shows whether the tail begins a line. */
        memmove(kept->bytes + output->head, kept->bytes + kept->size - HALF - 1, HALF + 1);
        ph_buffer_truncate(kept, output->head + HALF + 1);
    }
}

void ph_run_output_text(const struct ph_run_output *output, struct ph_buffer *out)
{
    const struct ph_buffer *kept = &output->kept;
    if (!kept->size)
        return;
    size_t head = output->head;
    size_t tail = head ? tail_of(kept->bytes + head, kept->size - head, HALF) : kept->size;
    if (head) {
        ph_buffer_add(out, kept->bytes, head);
        ph_buffer_format(out, "%s[phased: %" PRIu64 " bytes are left out here]\n",
                         kept->bytes[head - 1] == '\n' ? "" : "\n", output->size - head - tail);
    }
    ph_buffer_add(out, kept->bytes + kept->size - tail, tail);
}

char *ph_run_output_end(const struct ph_run_output *output, size_t max)
{
    const struct ph_buffer *kept = &output->kept;
    struct ph_buffer text = {0};
    ph_buffer_text(&text, "");
    size_t left = tail_of(kept->bytes, kept->size, max < HALF ? max : HALF);
    while (left) {
        const char *line = kept->bytes + kept->size - left, *end = memchr(line, '\n', left);
        size_t size = end ? (size_t)(end - line) : left;
        ph_buffer_escape(&text, line, size - (size && line[size - 1] == '\r'), PH_ESCAPE_CONTROLS);
        ph_buffer_text(&text, end ? "\n" : "");
        left -= size + (end != NULL);
    }
    return text.bytes;
}
