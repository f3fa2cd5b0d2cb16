/* A YAML document as a tree, with aliases and `<<` merges resolved. */
#ifndef PH_DAEMON_CONFIG_DOCUMENT_H
#define PH_DAEMON_CONFIG_DOCUMENT_H

#include <stdbool.h>

#include "daemon/config/errors.h"
#include "daemon/util/memory.h"

enum ph_yaml_kind { PH_YAML_NULL, PH_YAML_TEXT, PH_YAML_LIST, PH_YAML_MAP };

/* Aliases share nodes, and never form a cycle. */
struct ph_yaml_node {
    enum ph_yaml_kind kind;
    unsigned line; /* where its content begins, from 1 */
    unsigned count;
    bool anchored;
    bool literal; /* a `|` block, whose lines are the file's */
    union {
        const char *text; /* of a null too, as it was written */
        struct ph_yaml_entry *entries;
    };
};

/* A map's keys are distinct, and a list's are NULL. */
struct ph_yaml_entry {
    const char *key;
    const struct ph_yaml_node *value;
    unsigned line;
};

/* Returns NULL if the text is not one YAML document within the limits. */
const struct ph_yaml_node *ph_document_parse(const char *text, struct ph_arena *arena,
                                             struct ph_config_errors *errors);

/* What the files of one config have come to so far, as if every alias were written out. */
struct ph_yaml_weight {
    size_t values, bytes;
};

/* The same for one of several files: it adds to `total`, and `offset` is added to its lines. */
const struct ph_yaml_node *ph_document_parse_part(const char *text, unsigned offset,
                                                  struct ph_yaml_weight *total,
                                                  struct ph_arena *arena,
                                                  struct ph_config_errors *errors);

/* The entry with this key if `node` is a map that has one, else NULL. */
const struct ph_yaml_entry *ph_yaml_find(const struct ph_yaml_node *node, const char *key);

#endif
