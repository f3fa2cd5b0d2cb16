#include "daemon/config/fields.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/sha256.h"
#include "daemon/time/duration.h"
#include "daemon/util/limits.h"
#include "daemon/util/suggest.h"
#include "loop/list.h"
#include "loop/mode.h"

void ph_field_refuse(const struct ph_field *field, const char *reason)
{
    if (field->value)
        PH_FIELD_ERROR(field, "`%s` %s", field->key, reason);
}

struct ph_config_line ph_reader_position(const struct ph_reader *reader, unsigned line)
{
    const struct ph_config_file *file = ph_config_file_at(reader->errors.included, line);
    return file ? (struct ph_config_line){file->path, line - file->offset}
                : (struct ph_config_line){reader->config->path, line};
}

/* ---- Maps and lists ---- */

bool ph_field_is_map(const struct ph_field *field, const char *example)
{
    if (field->value && field->value->kind != PH_YAML_MAP)
        PH_FIELD_ERROR(field, "`%s` takes keys and values, such as `%s`", field->key, example);
    return field->value && field->value->kind == PH_YAML_MAP;
}

unsigned ph_field_count(const struct ph_field *field)
{
    return !field->value ? 0 : field->value->kind > PH_YAML_TEXT ? field->value->count : 1;
}

unsigned ph_field_list_count(const struct ph_field *field)
{
    if (!field->value || field->value->kind != PH_YAML_MAP)
        return ph_field_count(field);
    ph_field_refuse(field, "takes one value or a list, such as `[a, b]`");
    return 0;
}

struct ph_field ph_field_item(const struct ph_field *field, unsigned index)
{
    if (field->value->kind <= PH_YAML_TEXT)
        return *field;
    const struct ph_yaml_entry *entry = &field->value->entries[index];
    return (struct ph_field){field->reader, field->key,  entry->key ? entry->key : field->key,
                             entry->value,  entry->line, entry->key ? 0 : index};
}

static size_t index_of(const char *const *words, const char *word)
{
    size_t index = 0;
    while (words[index] && strcmp(words[index], word) != 0)
        index++;
    return index;
}

/* Reports a word that is none of `words`, and returns the one that was probably meant. */
static const char *reject_word(const struct ph_field *field, const char *what, const char *word,
                               const char *const *words)
{
    struct ph_suggestion suggestion = ph_suggestion_for(word, strlen(word));
    struct ph_buffer list = {0};
    for (size_t i = 0; words[i]; i++) {
        ph_suggestion_offer(&suggestion, words[i]);
        ph_buffer_format(&list, "%s%s", !i ? "" : words[i + 1] ? ", " : " or ", words[i]);
    }
    if (suggestion.best)
        PH_FIELD_ERROR(field, "unknown %s `%s`: did you mean `%s`?", what, word, suggestion.best);
    else
        PH_FIELD_ERROR(field, "unknown %s `%s`: here, use %s", what, word, list.bytes);
    ph_buffer_free(&list);
    return suggestion.best;
}

/* A key that only holds settings for aliases to share. */
static bool is_template(const struct ph_field *map, const struct ph_field *field)
{
    return !map->parent && (field->value->anchored || *field->key == '.' || *field->key == '$' ||
                            strncmp(field->key, "x-", 2) == 0);
}

void ph_field_split(const struct ph_field *map, const char *const *keys, struct ph_field *fields)
{
    for (size_t i = 0; keys[i]; i++)
        fields[i] = (struct ph_field){map->reader, map->key, keys[i], .line = map->line};
    for (unsigned i = 0; map->value && map->value->kind == PH_YAML_MAP && i < map->value->count;
         i++) {
        struct ph_field field = ph_field_item(map, i);
        size_t index = index_of(keys, field.key);
        if (!keys[index]) {
            /* A mistyped key is read as the right one, so that its absence is no second error. */
            const char *meant =
                is_template(map, &field) ? NULL : reject_word(&field, "key", field.key, keys);
            if (!meant || fields[index = index_of(keys, meant)].value)
                continue;
            field.key = meant;
        }
        fields[index] = field;
    }
}

/* ---- Text ---- */

static const char *scalar(const struct ph_field *field)
{
    if (!field->value)
        return NULL;
    if (field->value->kind == PH_YAML_TEXT)
        return field->value->text;
    if (field->value->kind == PH_YAML_NULL)
        PH_FIELD_ERROR(field, "`%s` has no value: give it one, in quotes if it begins with `#`",
                       field->key);
    else
        PH_FIELD_ERROR(field,
                       "`%s` takes one value, not a list or map: put text that begins with `[` "
                       "or `{` in quotes",
                       field->key);
    return NULL;
}

const char *ph_field_note(const struct ph_field *field, const char *text)
{
    if (!text)
        return NULL;
    /* The parent tells a variable from a header of the same name. */
    const char *parts[] = {field->parent, field->key, text};
    struct ph_sha256 hash;
    ph_sha256_start(&hash);
    ph_sha256_add(&hash, &field->index, sizeof(field->index));
    for (size_t i = 0; i < PH_COUNT(parts); i++)
        ph_sha256_add(&hash, parts[i], strlen(parts[i]) + 1);
    uint64_t digest;
    ph_sha256_finish(&hash, &digest, sizeof(digest));
    field->reader->fingerprint += digest;
    return text;
}

const char *ph_field_verbatim(const struct ph_field *field)
{
    const char *text = ph_field_note(field, scalar(field));
    return text ? ph_arena_text(&field->reader->config->arena, text) : NULL;
}

const char *ph_field_text(const struct ph_field *field)
{
    struct ph_reader *reader = field->reader;
    const char *text = scalar(field);
    return text ? ph_field_note(field, ph_variables_expand(&reader->variables, text,
                                                           &reader->config->arena, &reader->errors,
                                                           field->line))
                : NULL;
}

const char *ph_field_filled(const struct ph_field *field)
{
    const char *text = ph_field_text(field);
    if (!text || *text)
        return text;
    PH_FIELD_ERROR(field, "`%s` is empty: give it a value", field->key);
    return NULL;
}

const char *ph_field_path(const struct ph_field *field)
{
    const char *text = ph_field_filled(field);
    return text ? ph_config_path(field->reader->config, text) : NULL;
}

const char *ph_field_token(const struct ph_field *field, const struct ph_field *owner)
{
    if (!field->value)
        ph_field_refuse(owner, "needs a token: add `token: \"${TOKEN}\"`");
    const char *token = ph_field_filled(field);
    if (token && (strpbrk(token, "\r\n") || *token == ' ' || strchr(token, '\0')[-1] == ' '))
        ph_field_refuse(
            field, "has a line break or a space at one end, which no request can send: remove it");
    return token;
}

struct ph_pairs ph_field_pairs(const struct ph_field *field,
                               const char *(*complaint)(const char *name, const char *value))
{
    if (!field->value || field->value->kind == PH_YAML_NULL ||
        !ph_field_is_map(field, "{NAME: value}"))
        return (struct ph_pairs){0};
    struct ph_arena *arena = &field->reader->config->arena;
    unsigned count = ph_field_count(field);
    struct ph_http_header *items = ph_arena_take(arena, count * sizeof(*items));
    for (unsigned i = 0; i < count; i++) {
        struct ph_field item = ph_field_item(field, i);
        const char *value =
            item.value->kind == PH_YAML_NULL ? ph_field_note(&item, "") : ph_field_text(&item);
        items[i] = (struct ph_http_header){ph_arena_text(arena, item.key), value ? value : ""};
        const char *wrong = complaint(items[i].name, items[i].value);
        if (wrong)
            PH_FIELD_ERROR(&item, "`%s` %s", item.key, wrong);
    }
    return (struct ph_pairs){items, count};
}

/* ---- Quantities ---- */

static uint64_t read_duration(const struct ph_field *field, uint64_t fallback, bool optional)
{
    const char *text = ph_field_text(field);
    struct ph_problem problem;
    uint64_t duration;
    if (!text)
        return fallback;
    if (optional && strcasecmp(text, "none") == 0)
        return 0;
    if (!ph_duration_parse(text, &duration, &problem))
        PH_FIELD_ERROR(field, "%s", problem.text);
    else if (duration < PH_MS)
        PH_FIELD_ERROR(field, "`%s` is too short: write `1ms` or more%s", field->key,
                       optional ? ", or `none`" : "");
    else
        return duration;
    return fallback;
}

uint64_t ph_field_duration(const struct ph_field *field, uint64_t fallback)
{
    return read_duration(field, fallback, false);
}

uint64_t ph_field_limit(const struct ph_field *field, uint64_t fallback)
{
    return read_duration(field, fallback, true);
}

uint64_t ph_field_size(const struct ph_field *field, uint64_t fallback, uint64_t min, uint64_t max)
{
    static const char prefixes[] = "bkmg";
    const char *text = ph_field_filled(field);
    if (!text)
        return fallback;
    char *unit;
    double size = strtod(text, &unit);
    unit += strspn(unit, " ");
    const char *prefix = *unit ? strchr(prefixes, tolower((unsigned char)*unit)) : NULL;
    bool known = prefix && (!unit[1] || (prefix > prefixes && (strcasecmp(unit + 1, "b") == 0 ||
                                                               strcasecmp(unit + 1, "i") == 0 ||
                                                               strcasecmp(unit + 1, "ib") == 0)));
    size *= known ? 1 << 10 * (prefix - prefixes) : 1;
    if (!isdigit((unsigned char)*text) || (*unit && !known))
        PH_FIELD_ERROR(field, "`%s` is not a size: write one like `512K`, `64M` or `1.5G`", text);
    else if (size < (double)min && !*unit)
        PH_FIELD_ERROR(field, "`%s` has no unit: write `%sM`", text, text);
    else if (size < (double)min)
        PH_FIELD_ERROR(field, "`%s` is too small: write `%" PRIu64 "B` or more", text, min);
    else if (size > (double)max)
        PH_FIELD_ERROR(field, "`%s` is over the limit of %" PRIu64 "M", text, max / PH_MIB);
    else
        return (uint64_t)size;
    return fallback;
}

unsigned ph_field_number(const struct ph_field *field, unsigned fallback, unsigned min,
                         unsigned max)
{
    const char *text = ph_field_filled(field);
    if (!text)
        return fallback;
    char *end;
    long long number = strtoll(text, &end, 10);
    if (!*end && number >= min && number <= max)
        return (unsigned)number;
    PH_FIELD_ERROR(field, "`%s` cannot be `%s`: write a whole number from %u to %u", field->key,
                   text, min, max);
    return fallback;
}

/* ---- Words ---- */

unsigned ph_field_choice(const struct ph_field *field, const char *const *words, unsigned fallback)
{
    const char *text = ph_field_filled(field);
    for (unsigned i = 0; text && words[i]; i++)
        if (strcasecmp(words[i], text) == 0)
            return i;
    if (text)
        reject_word(field, field->key, text, words);
    return fallback;
}

bool ph_field_flag(const struct ph_field *field)
{
    return ph_field_choice(
               field, (const char *const[]){"false", "true", "no", "yes", "off", "on", NULL}, 0) %
           2;
}

const struct ph_mode *ph_field_mode(const struct ph_field *field)
{
    const char *names[PH_MODE_COUNT + 1] = {0};
    for (size_t i = 0; i < PH_MODE_COUNT; i++)
        names[i] = ph_mode_name(ph_modes[i]);
    unsigned index = ph_field_choice(field, names, PH_MODE_COUNT);
    return index < PH_MODE_COUNT ? ph_modes[index] : NULL;
}
