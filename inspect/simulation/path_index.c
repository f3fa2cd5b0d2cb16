#include "inspect/simulation/path_index.h"

#include <search.h>
#include <stdlib.h>

#include "inspect/simulation/run.h"

/* Each count is by whether the use writes. */
struct uses {
    const char *name;
    size_t length;
    int here[2], below[2];
};

static void *all; /* a tsearch() tree, which lasts as long as the run */

static int compare_names(const void *first, const void *second)
{
    const struct uses *a = first, *b = second;
    return a->length != b->length ? (a->length < b->length ? -1 : 1)
                                  : memcmp(a->name, b->name, a->length);
}

static struct uses *uses_of(const char *name, const char *end)
{
    struct uses key = {name, .length = (size_t)(end - name)};
    struct uses **found = tfind(&key, &all, compare_names);
    if (found)
        return *found;
    struct uses *uses = malloc(sizeof(*uses) + key.length);
    if (uses) {
        key.name = memcpy(uses + 1, name, key.length);
        *uses = key;
    }
    if (!uses || !tsearch(uses, &all, compare_names))
        ph_refuse("out of memory");
    return uses;
}

void ph_uses_count(const char *name, bool writes, int change)
{
    for (const char *end = name; *end;) {
        struct uses *uses = uses_of(name, end = strchrnul(end + 1, '/'));
        (*end ? uses->below : uses->here)[writes] += change;
    }
}

bool ph_uses_clash(const char *name, bool writes)
{
    for (const char *end = name; *end;) {
        const struct uses *uses = uses_of(name, end = strchrnul(end + 1, '/'));
        if (uses->here[true] || (writes && uses->here[false]) ||
            (!*end && (uses->below[true] || (writes && uses->below[false]))))
            return true;
    }
    return false;
}
