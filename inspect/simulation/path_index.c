#include "inspect/simulation/path_index.h"

#include <stdlib.h>

#include "base/hash.h"
#include "inspect/simulation/run.h"

/* Each count is by whether the use writes. */
struct path_entry {
    UT_hash_handle hh;
    int here[2], below[2];
    char name[];
};

static struct path_entry *entries; /* they last as long as the run */

static struct path_entry *entry_of(const char *name, const char *end)
{
    size_t length = (size_t)(end - name);
    struct path_entry *entry;
    HASH_FIND(hh, entries, name, length, entry);
    if (!entry && (entry = calloc(1, sizeof(*entry) + length))) {
        memcpy(entry->name, name, length);
        HASH_ADD(hh, entries, name, length, entry);
    }
    if (!entry || !entry->hh.tbl)
        ph_refuse("out of memory");
    return entry;
}

void ph_path_index_count(const char *name, bool writes, int change)
{
    for (const char *end = name; *end;) {
        struct path_entry *entry = entry_of(name, end = strchrnul(end + 1, '/'));
        (*end ? entry->below : entry->here)[writes] += change;
    }
}

bool ph_path_index_conflicts(const char *name, bool writes)
{
    for (const char *end = name; *end;) {
        const struct path_entry *entry = entry_of(name, end = strchrnul(end + 1, '/'));
        if (entry->here[true] || (writes && entry->here[false]) ||
            (!*end && (entry->below[true] || (writes && entry->below[false]))))
            return true;
    }
    return false;
}
