/*
 * What was made of a source, kept beyond the process in a folder that only this user can enter. It
 * is among the real files, so the runs of `explore` share it. Any failure is only a miss.
 */
#ifndef PH_JS_MODULES_CACHE_H
#define PH_JS_MODULES_CACHE_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct ph_cached {
    const char *bytes;
    size_t size;
};

/* The cache has one entry for a name and a build, which is good while its input is the same. */
struct ph_cache_key {
    uint64_t name, input[2];
};

/* Returns false if there is none. */
bool ph_cache_folder(char path[PATH_MAX]);

struct ph_cache_key ph_cache_key(const char *name, struct ph_cached input);

/* Returns the block that holds the value, for free(), or NULL. */
void *ph_cache_load(const struct ph_cache_key *key, struct ph_cached *value);

void ph_cache_store(const struct ph_cache_key *key, struct ph_cached value);

#endif
