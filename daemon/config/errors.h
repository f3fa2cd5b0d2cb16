/* The errors found in one config, to be reported together. Starts zeroed. */
#ifndef PH_DAEMON_CONFIG_ERRORS_H
#define PH_DAEMON_CONFIG_ERRORS_H

#include "base/buffer.h"

/* It comes with text pasted from a web page, and looks like the space that it is not. */
#define PH_NO_BREAK_SPACE "\xc2\xa0"

/* An included file. Its lines are numbered on from those of the files before it. */
struct ph_config_file {
    const char *path, *text;
    unsigned offset;                       /* how many lines come before its first */
    const struct ph_config_file *previous; /* NULL for the first that was included */
};

/* The included file that holds this line, looking back from `last`; NULL for the config itself. */
const struct ph_config_file *ph_config_file_at(const struct ph_config_file *last, unsigned line);

struct ph_config_errors {
    struct ph_config_error *found;
    size_t count;
    const struct ph_config_file *included; /* the last */
    unsigned offset;                       /* added to the line of each new error */
};

/* `line` counts from 1; with 0, the message itself names the file. */
void ph_config_error(struct ph_config_errors *errors, unsigned line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Adds each to `report` in the file's order, masked and with its line of `text`, and frees them. */
void ph_config_errors_report(struct ph_config_errors *errors, const char *file, const char *text,
                             struct ph_buffer *report);

#endif
