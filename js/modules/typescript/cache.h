/*
 * Results that outlast the process, in a folder that only this user can enter. It is among the real
 * files, so the runs of `explore` share it. Any failure is only a miss.
 */
#ifndef PH_JS_MODULES_TYPESCRIPT_CACHE_H
#define PH_JS_MODULES_TYPESCRIPT_CACHE_H

#include <stddef.h>

struct ph_cached {
    const char *bytes;
    size_t size;
};

/*
 * Finds the value that `name` was last stored with, if that was under the very same key. Returns
 * the block that holds it, for free(), or NULL.
 */
void *ph_cache_load(const char *name, struct ph_cached key, struct ph_cached *value);

void ph_cache_store(const char *name, struct ph_cached key, struct ph_cached value);

#endif
