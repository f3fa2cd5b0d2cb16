/* A uthash table of pointers by name. Starts zeroed, and borrows its names. */
#ifndef PH_DAEMON_UTIL_TABLE_H
#define PH_DAEMON_UTIL_TABLE_H

struct ph_table {
    struct ph_table_entry *entries;
};

void *ph_table_get(const struct ph_table *table, const char *name);
void ph_table_set(struct ph_table *table, const char *name, const void *value);
void ph_table_remove(struct ph_table *table, const char *name);
void ph_table_free(struct ph_table *table);

#endif
