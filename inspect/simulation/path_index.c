#include "inspect/simulation/path_index.h"

#include <search.h>
#include <stdlib.h>

#include "inspect/simulation/run.h"

/* Each count is by whether the use writes. */
struct path_entry {
    const char *name;
    size_t length;
    int here[2], below[2];
};

static void *all; /* a tsearch() tree, which lasts as long as the run */

static int compare_names(const void *first, const void *second)
{
    const struct path_entry *a = first, *b = second;
    return a->length != b->length ? (a->length < b->length ? -1 : 1)
                                  : memcmp(a->name, b->name, a->length);
}

static struct path_entry *entry_of(const char *name, const char *end)
{
    struct path_entry key = {name, .length = (size_t)(end - name)};
    struct path_entry **found = tfind(&key, &all, compare_names);
    if (found)
        return *found;
    struct path_entry *entry = malloc(sizeof(*entry) + key.length);
    if (entry) {
        key.name = memcpy(entry + 1, name, key.length);
        *entry = key;
    }
    if (!entry || !tsearch(entry, &all, compare_names))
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
