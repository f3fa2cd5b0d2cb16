/*
 * Typed values from a config's tree. A field that is absent gives the default.
 * One that is wrong adds a mistake and gives the default, so reading goes on.
 */
#ifndef PH_DAEMON_FIELDS_H
#define PH_DAEMON_FIELDS_H

#include "daemon/config.h"
#include "daemon/document.h"
#include "daemon/variables.h"

struct ph_reader {
    struct ph_config *config;
    struct ph_mistakes mistakes;
    struct ph_variables variables;
    uint64_t fingerprint; /* the sum of a hash of each value read */
};

struct ph_field {
    struct ph_reader *reader;
    const char *parent, *key;
    const struct ph_node *value; /* NULL where it is absent */
    unsigned line, index;
};

#define PH_FIELD_MISTAKE(field, ...)                                                               \
    ph_mistake(&(field)->reader->mistakes, (field)->line, __VA_ARGS__)

/* Whether it is present and a map. `example` shows one. */
bool ph_field_is_map(const struct ph_field *field, const char *example);

/* Fills a field for each of `keys`, which end in NULL. Other keys are mistakes. */
void ph_field_split(const struct ph_field *map, const char *const *keys, struct ph_field *fields);

/* A map's entries, a list's items, or a lone value as a list of one. */
unsigned ph_field_count(const struct ph_field *field);
struct ph_field ph_field_item(const struct ph_field *field, unsigned index);

/* These give NULL by default, and else text that lives as long as the config. */
const char *ph_field_verbatim(const struct ph_field *field);
const char *ph_field_text(const struct ph_field *field);   /* with variables expanded */
const char *ph_field_filled(const struct ph_field *field); /* and not empty */
const char *ph_field_path(const struct ph_field *field);   /* and from the config's folder */

uint64_t ph_field_duration(const struct ph_field *field, uint64_t standard); /* 1 ms or more */
uint64_t ph_field_limit(const struct ph_field *field, uint64_t standard);    /* or 0 for `none` */
uint64_t ph_field_size(const struct ph_field *field, uint64_t standard, uint64_t least,
                       uint64_t most);
unsigned ph_field_number(const struct ph_field *field, unsigned standard, unsigned least,
                         unsigned most);
bool ph_field_flag(const struct ph_field *field);

/* The index of one of `words`, which end in NULL. */
unsigned ph_field_choice(const struct ph_field *field, const char *const *words, unsigned standard);
const struct ph_mode *ph_field_mode(const struct ph_field *field);

/* A map of names to text. `complaint` says what is wrong with a pair, or gives NULL. */
struct ph_pairs ph_field_pairs(const struct ph_field *field,
                               const char *(*complaint)(const char *name, const char *value));

/* An absolute path that lives as long as the config. */
const char *ph_config_path(struct ph_config *config, const char *path);

#endif
