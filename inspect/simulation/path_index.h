/* Counts the pending reads and writes of each path, so that they need not be compared in pairs. */
#ifndef PH_INSPECT_SIMULATION_PATH_INDEX_H
#define PH_INSPECT_SIMULATION_PATH_INDEX_H

#include <stdbool.h>

/* `change` is 1 for a new use, and -1 for one that is over. */
void ph_path_index_count(const char *name, bool writes, int change);

/* Whether the name, one above it or one below it is in use, and one of the two uses writes. */
bool ph_path_index_conflicts(const char *name, bool writes);

#endif
