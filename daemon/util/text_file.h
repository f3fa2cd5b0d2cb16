/* Reading the files that people edit. */
#ifndef PH_DAEMON_UTIL_TEXT_FILE_H
#define PH_DAEMON_UTIL_TEXT_FILE_H

#include "base/buffer.h"
#include "daemon/util/problem.h"

/* Fills an empty buffer with the bytes of a file, or for NULL of stdin. The caller frees it. */
bool ph_bytes_read(const char *path, struct ph_buffer *bytes, struct ph_problem *problem);

/* The same, as UTF-8 without a byte order mark and with lines that end in LF. */
bool ph_text_read(const char *path, struct ph_buffer *text, struct ph_problem *problem);

/* Whether the path ends in a dot and this, whatever the case. */
bool ph_has_extension(const char *path, const char *extension);

/* Whether its name says that it is an HTML page. */
bool ph_page_named(const char *path);

#endif
