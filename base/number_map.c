#include "base/number_map.h"

#include <stdbool.h>
#include <stdlib.h>

enum { MIN_CAPACITY = 16 };

/* The key's entry, or the empty one where it would go. */
static struct ph_number_entry *probe(const struct ph_number_map *map, uintptr_t key)
{
    for (size_t at = key * UINT64_C(0x9e3779b97f4a7c15) >> 32;; at++) {
        struct ph_number_entry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->key || entry->key == key)
            return entry;
    }
}

static bool grow(struct ph_number_map *map)
{
    struct ph_number_map grown = *map;
    grown.capacity = map->capacity ? 4 * map->capacity : MIN_CAPACITY;
    if (!(grown.entries = calloc(grown.capacity, sizeof(*grown.entries))))
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].key)
            *probe(&grown, map->entries[i].key) = map->entries[i];
    free(map->entries);
    *map = grown;
    return true;
}

const struct ph_number_entry *ph_number_map_find(const struct ph_number_map *map, uintptr_t key)
{
    const struct ph_number_entry *entry = map->count ? probe(map, key) : NULL;
    return entry && entry->key ? entry : NULL;
}

struct ph_number_entry *ph_number_map_add(struct ph_number_map *map, uintptr_t key, uint32_t number)
{
    if (map->count >= map->capacity / 4 * 3 && !grow(map))
        return NULL;
    struct ph_number_entry *entry = probe(map, key);
    if (!entry->key) {
        *entry = (struct ph_number_entry){key, number};
        map->count++;
    }
    return entry;
}

void ph_number_map_free(struct ph_number_map *map)
{
    free(map->entries);
    *map = (struct ph_number_map){0};
}
