/* The status as a table for people. */
#ifndef PH_DAEMON_STATUS_TABLE_H
#define PH_DAEMON_STATUS_TABLE_H

#include "daemon/status/status.h"

void ph_status_tabulate(const struct ph_status *status, struct ph_buffer *out);

/* Pads the cells, which tabs part. Each row has those of the first; only its last may hold a tab.
 */
void ph_table_align(const char *rows, struct ph_buffer *out);

/* To the second and without the offset, or "-" for 0. */
struct ph_timestamp ph_table_time(const struct ph_zone *zone, int64_t milliseconds);

#endif
