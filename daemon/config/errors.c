#include "daemon/config/errors.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/escape.h"
#include "daemon/log/mask.h"
#include "daemon/util/limits.h"
#include "daemon/util/memory.h"

enum { MAX_SHOWN = 200 };

struct ph_config_error {
    unsigned line;
    char *message;
};

const struct ph_config_file *ph_config_file_at(const struct ph_config_file *last, unsigned line)
{
    while (last && last->offset >= line)
        last = last->previous;
    return last;
}

void ph_config_error(struct ph_config_errors *errors, unsigned line, const char *format, ...)
{
    if (errors->count == PH_MAX_CONFIG_ERRORS)
        return;
    if (!errors->found)
        errors->found = ph_allocate(PH_MAX_CONFIG_ERRORS, sizeof(struct ph_config_error));
    line += errors->offset;
    struct ph_buffer message = {0};
    va_list values;
    va_start(values, format);
    ph_buffer_vformat(&message, format, values);
    va_end(values);

    /* An error under an anchor is found once for each alias. */
    size_t place = errors->count;
    while (place && errors->found[place - 1].line > line)
        place--;
    for (size_t i = place; i && errors->found[i - 1].line == line; i--) {
        if (strcmp(errors->found[i - 1].message, message.bytes) == 0) {
            ph_buffer_free(&message);
            return;
        }
    }
    memmove(errors->found + place + 1, errors->found + place,
            (errors->count++ - place) * sizeof(struct ph_config_error));
    errors->found[place] = (struct ph_config_error){line, message.bytes};
}

static void add_masked(struct ph_buffer *report, const char *bytes, size_t size, size_t max)
{
    struct ph_buffer masked = {0};
    ph_mask(&masked, bytes, size, false);
    ph_buffer_escape(report, masked.bytes, MIN(masked.size, max), PH_ESCAPE_CONTROLS);
    ph_buffer_text(report, masked.size > max ? "...\n" : "\n");
    ph_buffer_free(&masked);
}

void ph_config_errors_report(struct ph_config_errors *errors, const char *file, const char *text,
                             struct ph_buffer *report)
{
    unsigned line = 1;
    const struct ph_config_file *current = NULL;
    for (size_t i = 0; i < errors->count; i++) {
        struct ph_config_error *error = &errors->found[i];
        const struct ph_config_file *holder = ph_config_file_at(errors->included, error->line);
        if (holder != current) {
            current = holder;
            text = holder ? holder->text : text;
            line = 1;
        }
        unsigned wanted = error->line - (holder ? holder->offset : 0);
        for (const char *end; line < wanted && (end = strchr(text, '\n')) && end[1]; line++)
            text = end + 1;
        if (error->line)
            ph_buffer_format(report, "%s:%u: ", holder ? holder->path : file, line);
        else
            ph_buffer_text(report, "phased: ");
        add_masked(report, error->message, strlen(error->message), PH_KIB);
        if (error->line) {
            ph_buffer_format(report, "%5u | ", line);
            size_t size = strnlen(text, 8 * (size_t)PH_KIB);
            const char *end = memchr(text, '\n', size);
            size = end ? (size_t)(end - text) : size;
            add_masked(report, text, size, MAX_SHOWN);
            if (memmem(text, size, PH_NO_BREAK_SPACE, strlen(PH_NO_BREAK_SPACE)))
                ph_buffer_text(report,
                               "      | this line has a no-break space: make it an ordinary one\n");
        }
        free(error->message);
    }
    if (errors->count == PH_MAX_CONFIG_ERRORS)
        ph_buffer_format(report, "%s: stopped at the limit of %d mistakes\n", file,
                         PH_MAX_CONFIG_ERRORS);
    free(errors->found);
    *errors = (struct ph_config_errors){0};
}
