/*
 * Typed values from a config's tree. A field that is absent gives the default.
 * One that is wrong adds an error and gives the default, so reading goes on.
 */
#ifndef PH_DAEMON_CONFIG_FIELDS_H
#define PH_DAEMON_CONFIG_FIELDS_H

#include "daemon/config/config.h"
#include "daemon/config/document.h"
#include "daemon/config/variables.h"

struct ph_reader {
    struct ph_config *config;
    struct ph_config_errors errors, warnings;
    struct ph_variables variables;
    struct ph_arena *scratch; /* lasts while the config is being read */
    struct ph_yaml_weight weight;
    uint64_t fingerprint; /* the sum of a hash of each value read */
};

struct ph_field {
    struct ph_reader *reader;
    const char *parent, *key;
    const struct ph_yaml_node *value; /* NULL where it is absent */
    unsigned line, index;
};

#define PH_FIELD_ERROR(field, ...)                                                                 \
    ph_config_error(&(field)->reader->errors, (field)->line, __VA_ARGS__)

#define PH_FIELD_WARNING(field, ...)                                                               \
    ph_config_error(&(field)->reader->warnings, (field)->line, "warning: " __VA_ARGS__)

/* A line as the user knows it. The path lives as long as the config. */
struct ph_config_line {
    const char *path;
    unsigned line;
};

struct ph_config_line ph_reader_position(const struct ph_reader *reader, unsigned line);

/* Reports the field, if it is present, as "`key` reason". */
void ph_field_refuse(const struct ph_field *field, const char *reason);

/* Whether it is present and a map. `example` shows one. */
bool ph_field_is_map(const struct ph_field *field, const char *example);

/* Fills a field for each of `keys`, which end in NULL. Other keys are errors. */
void ph_field_split(const struct ph_field *map, const char *const *keys, struct ph_field *fields);

/* A map's entries, a list's items, or a lone value as a list of one. */
unsigned ph_field_count(const struct ph_field *field);
unsigned ph_field_list_count(const struct ph_field *field); /* refuses a map */
struct ph_field ph_field_item(const struct ph_field *field, unsigned index);

/* Adds the text, unless it is NULL, to the reader's fingerprint. Returns it. */
const char *ph_field_note(const struct ph_field *field, const char *text);

/* These give NULL by default, and else text that lives as long as the config. */
const char *ph_field_verbatim(const struct ph_field *field);
const char *ph_field_text(const struct ph_field *field);   /* with variables expanded */
const char *ph_field_filled(const struct ph_field *field); /* and not empty */
const char *ph_field_path(const struct ph_field *field);   /* and from the config's folder */

/* The required `token` of `owner`, which the listener will ask of requests. */
const char *ph_field_token(const struct ph_field *field, const struct ph_field *owner);

uint64_t ph_field_duration(const struct ph_field *field, uint64_t fallback); /* 1 ms or more */
uint64_t ph_field_limit(const struct ph_field *field, uint64_t fallback);    /* or 0 for `none` */
uint64_t ph_field_size(const struct ph_field *field, uint64_t fallback, uint64_t min, uint64_t max);
unsigned ph_field_number(const struct ph_field *field, unsigned fallback, unsigned min,
                         unsigned max);
bool ph_field_flag(const struct ph_field *field);

/* The index of one of `words`, which end in NULL. */
unsigned ph_field_choice(const struct ph_field *field, const char *const *words, unsigned fallback);
const struct ph_mode *ph_field_mode(const struct ph_field *field);

/* A map of names to text. `complaint` says what is wrong with a pair, or gives NULL. */
struct ph_pairs ph_field_pairs(const struct ph_field *field,
                               const char *(*complaint)(const char *name, const char *value));

#endif
