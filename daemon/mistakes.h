/* The mistakes found in one config, to be reported together. Starts zeroed. */
#ifndef PH_DAEMON_MISTAKES_H
#define PH_DAEMON_MISTAKES_H

#include "base/buffer.h"

/* It comes with text pasted from a web page, and looks like the space that it is not. */
#define PH_NO_BREAK_SPACE "\xc2\xa0"

struct ph_mistakes {
    struct ph_mistake *found;
    size_t count;
};

/* `line` counts from 1; with 0, the message itself names the file. */
void ph_mistake(struct ph_mistakes *mistakes, unsigned line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Adds each to `report` in the file's order, masked and with its line of `text`, and frees them. */
void ph_mistakes_report(struct ph_mistakes *mistakes, const char *file, const char *text,
                        struct ph_buffer *report);

#endif
