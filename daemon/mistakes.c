#include "daemon/mistakes.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/escape.h"
#include "daemon/limits.h"
#include "daemon/mask.h"
#include "daemon/memory.h"

enum { MOST_SHOWN = 200 };

struct ph_mistake {
    unsigned line;
    char *message;
};

void ph_mistake(struct ph_mistakes *mistakes, unsigned line, const char *format, ...)
{
    if (mistakes->count == PH_MOST_MISTAKES)
        return;
    if (!mistakes->found)
        mistakes->found = ph_allocate(PH_MOST_MISTAKES, sizeof(struct ph_mistake));
    struct ph_buffer message = {0};
    va_list values;
    va_start(values, format);
    ph_buffer_vformat(&message, format, values);
    va_end(values);

    /* A mistake under an anchor is found once for each alias. */
    size_t place = mistakes->count;
    while (place && mistakes->found[place - 1].line > line)
        place--;
    for (size_t i = place; i && mistakes->found[i - 1].line == line; i--) {
        if (strcmp(mistakes->found[i - 1].message, message.bytes) == 0) {
            ph_buffer_free(&message);
            return;
        }
    }
    memmove(mistakes->found + place + 1, mistakes->found + place,
            (mistakes->count++ - place) * sizeof(struct ph_mistake));
    mistakes->found[place] = (struct ph_mistake){line, message.bytes};
}

static void add_masked(struct ph_buffer *report, const char *bytes, size_t size, size_t most)
{
    struct ph_buffer masked = {0};
    ph_mask(&masked, bytes, size, false);
    ph_buffer_escape(report, masked.bytes, MIN(masked.size, most), PH_ESCAPE_CONTROLS);
    ph_buffer_text(report, masked.size > most ? "...\n" : "\n");
    ph_buffer_free(&masked);
}

void ph_mistakes_report(struct ph_mistakes *mistakes, const char *file, const char *text,
                        struct ph_buffer *report)
{
    unsigned line = 1;
    for (size_t i = 0; i < mistakes->count; i++) {
        struct ph_mistake *mistake = &mistakes->found[i];
        for (const char *end; line < mistake->line && (end = strchr(text, '\n')) && end[1]; line++)
            text = end + 1;
        if (mistake->line)
            ph_buffer_format(report, "%s:%u: ", file, line);
        else
            ph_buffer_text(report, "phased: ");
        add_masked(report, mistake->message, strlen(mistake->message), PH_KIB);
        if (mistake->line) {
            ph_buffer_format(report, "%5u | ", line);
            size_t size = strnlen(text, 8 * (size_t)PH_KIB);
            const char *end = memchr(text, '\n', size);
            size = end ? (size_t)(end - text) : size;
            add_masked(report, text, size, MOST_SHOWN);
            if (memmem(text, size, PH_NO_BREAK_SPACE, strlen(PH_NO_BREAK_SPACE)))
                ph_buffer_text(report,
                               "      | this line has a no-break space: make it an ordinary one\n");
        }
        free(mistake->message);
    }
    if (mistakes->count == PH_MOST_MISTAKES)
        ph_buffer_format(report, "%s: stopped at the limit of %d mistakes\n", file,
                         PH_MOST_MISTAKES);
    free(mistakes->found);
    *mistakes = (struct ph_mistakes){0};
}
