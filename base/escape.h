/* Adding any bytes to a buffer so that they stay text: in JSON, in a page or on a terminal. */
#ifndef PH_BASE_ESCAPE_H
#define PH_BASE_ESCAPE_H

#include "base/buffer.h"

enum ph_escape {
    PH_ESCAPE_NOTHING,
    PH_ESCAPE_CONTROLS,     /* as \x1b, but for tabs: the text stays on its line of a terminal */
    PH_ESCAPE_JSON,         /* for the inside of a string */
    PH_ESCAPE_JSON_IN_HTML, /* and '<' too, so that the string cannot end a <script> */
    PH_ESCAPE_HTML,         /* for an element's text */
};

/* Adds valid UTF-8: any byte that is not becomes U+FFFD. */
void ph_buffer_escape(struct ph_buffer *buffer, const char *bytes, size_t size, enum ph_escape how);

/* Adds a JSON string, with its quotes. */
void ph_buffer_quote(struct ph_buffer *buffer, const char *text);

/* The length of the terminal's control sequence (ECMA-48) that starts here, or 0 if no whole one
 * does. */
size_t ph_control_sequence_length(const char *escape, const char *end);

/* Adds the bytes without such sequences, of which colours are the commonest. */
void ph_buffer_add_plain(struct ph_buffer *buffer, const char *bytes, size_t size);

#endif
