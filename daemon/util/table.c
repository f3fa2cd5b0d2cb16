#include "daemon/util/table.h"

#include <stdlib.h>

#include "base/hash.h"
#include "daemon/util/memory.h"

struct ph_table_entry {
    const void *value;
    UT_hash_handle hh;
};

static struct ph_table_entry *find(const struct ph_table *table, const char *name)
{
    struct ph_table_entry *entry;
    HASH_FIND_STR(table->entries, name, entry);
    return entry;
}

void *ph_table_get(const struct ph_table *table, const char *name)
{
    const struct ph_table_entry *entry = find(table, name);
    return entry ? (void *)entry->value : NULL;
}

void ph_table_set(struct ph_table *table, const char *name, const void *value)
{
    ph_table_remove(table, name);
    struct ph_table_entry *entry = ph_allocate(1, sizeof(*entry));
    entry->value = value;
    HASH_ADD_KEYPTR(hh, table->entries, name, strlen(name), entry);
    ph_must(entry->hh.tbl);
}

void ph_table_remove(struct ph_table *table, const char *name)
{
    struct ph_table_entry *entry = find(table, name);
    if (entry)
        HASH_DEL(table->entries, entry);
    free(entry);
}

void ph_table_free(struct ph_table *table)
{
    struct ph_table_entry *entry = table->entries;
    HASH_CLEAR(hh, table->entries);
    for (struct ph_table_entry *next; entry; entry = next) {
        next = entry->hh.next;
        free(entry);
    }
}
