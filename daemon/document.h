/* A YAML document as a tree, with aliases and `<<` merges resolved. */
#ifndef PH_DAEMON_DOCUMENT_H
#define PH_DAEMON_DOCUMENT_H

#include <stdbool.h>

#include "daemon/memory.h"
#include "daemon/mistakes.h"

enum ph_node_kind { PH_NODE_NULL, PH_NODE_TEXT, PH_NODE_LIST, PH_NODE_MAP };

/* Aliases share nodes, and never form a cycle. */
struct ph_node {
    enum ph_node_kind kind;
    unsigned line; /* where its content begins, from 1 */
    unsigned count;
    bool anchored;
    bool literal; /* a `|` block, whose lines are the file's */
    union {
        const char *text; /* of a null too, as it was written */
        struct ph_entry *entries;
    };
};

/* A map's keys are distinct, and a list's are NULL. */
struct ph_entry {
    const char *key;
    const struct ph_node *value;
    unsigned line;
};

/* Returns NULL if the text is not one YAML document within the limits. */
const struct ph_node *ph_document_parse(const char *text, struct ph_arena *arena,
                                        struct ph_mistakes *mistakes);

/* The entry with this key if `node` is a map that has one, else NULL. */
const struct ph_entry *ph_node_find(const struct ph_node *node, const char *key);

#endif
