/*
 * Numbers by an address or another nonzero integer, in one block. A map starts zeroed, and only
 * grows. It is for tables that are filled and dropped within one call, where uthash's allocation
 * for each item would be much of the cost. Use base/hash.h for all others.
 */
#ifndef PH_BASE_NUMBER_MAP_H
#define PH_BASE_NUMBER_MAP_H

#include <stddef.h>
#include <stdint.h>

struct ph_number_map {
    struct ph_number_entry {
        uintptr_t key; /* 0 in an empty entry */
        uint32_t number;
    } * entries;
    size_t count, capacity;
};

/* Returns NULL if the key is not there. */
const struct ph_number_entry *ph_number_map_find(const struct ph_number_map *map, uintptr_t key);

/* Returns the key's entry, which gets `number` only if it is new. NULL if memory ran out. */
struct ph_number_entry *ph_number_map_add(struct ph_number_map *map, uintptr_t key,
                                          uint32_t number);

/* Leaves the map zeroed. */
void ph_number_map_free(struct ph_number_map *map);

#endif
