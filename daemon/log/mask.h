/*
 * Keeps secrets out of what the process writes. The set is the process's, and
 * only grows: a run that outlives a reload may still print a former secret.
 * One thread uses it at a time.
 */
#ifndef PH_DAEMON_LOG_MASK_H
#define PH_DAEMON_LOG_MASK_H

#include <stdbool.h>

#include "base/buffer.h"

/* Hides each line of the value that has six bytes or more, also as JSON and URLs escape it. */
void ph_mask_add(const char *value);

/* The pieces being hidden, for another process to add. */
const char *const *ph_mask_secrets(size_t *count);

/*
 * Adds the bytes to `out` with *** for each secret, and returns how many it took:
 * all, unless `more` follow, when it leaves an end that might begin a secret.
 */
size_t ph_mask(struct ph_buffer *out, const char *bytes, size_t size, bool more);

/* A masked copy in valid UTF-8, on one line. The caller frees it. */
char *ph_masked_line(const char *text);

#endif
