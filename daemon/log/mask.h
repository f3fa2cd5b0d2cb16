/*
 * Keeps secrets out of what the process writes. The set is the process's, and
 * only grows: a run that outlives a reload may still print a former secret.
 * One thread uses it at a time.
 */
#ifndef PH_DAEMON_LOG_MASK_H
#define PH_DAEMON_LOG_MASK_H

#include <stdbool.h>

#include "base/buffer.h"

enum { PH_SHORTEST_SECRET = 6 };

/* Hides each line of the value that has six bytes or more, also as JSON, URLs, forms and quoted
 * strings escape it. */
void ph_mask_add(const char *value);

/* Of the values added since anything was last masked, takes back those that the text holds. */
void ph_mask_spare(const char *text);

/* A piece that is being hidden, for another process to add; or NULL past the last. */
const char *ph_mask_secret(size_t index);

/*
 * Adds the bytes to `out` with *** for each secret, even one that colours split, and returns how
 * many it took: all, unless `more` follow, when it leaves an end that might begin a secret.
 */
size_t ph_mask(struct ph_buffer *out, const char *bytes, size_t size, bool more);

/* A masked copy in valid UTF-8, on one line. The caller frees it. */
char *ph_masked_line(const char *text);

#endif
