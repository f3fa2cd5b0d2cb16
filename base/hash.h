/*
 * The hash table is uthash. Include this header in place of its own, which would end the process
 * when memory runs out. Here, an item that HASH_ADD could not add is left with a NULL `hh.tbl`.
 */
#ifndef PH_BASE_HASH_H
#define PH_BASE_HASH_H

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

#endif
