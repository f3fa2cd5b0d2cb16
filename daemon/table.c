#include "daemon/table.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"

struct pair {
    const char *name;
    const void *value;
};

static int compare(const void *a, const void *b)
{
    return strcmp(((const struct pair *)a)->name, ((const struct pair *)b)->name);
}

static struct pair *find(const struct ph_table *table, const char *name)
{
    struct pair **found = tfind(&(struct pair){.name = name}, &table->root, compare);
    return found ? *found : NULL;
}

void *ph_table_get(const struct ph_table *table, const char *name)
{
    const struct pair *entry = find(table, name);
    return entry ? (void *)entry->value : NULL;
}

void ph_table_set(struct ph_table *table, const char *name, const void *value)
{
    struct pair *entry = ph_allocate(1, sizeof(*entry));
    *entry = (struct pair){name, value};
    struct pair **kept = ph_must(tsearch(entry, &table->root, compare));
    if (*kept != entry) {
        free(*kept);
        *kept = entry;
    }
}

void ph_table_remove(struct ph_table *table, const char *name)
{
    struct pair *entry = find(table, name);
    if (entry)
        tdelete(entry, &table->root, compare);
    free(entry);
}

void ph_table_free(struct ph_table *table)
{
    tdestroy(table->root, free);
    table->root = NULL;
}
