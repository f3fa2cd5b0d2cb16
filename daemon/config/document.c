/* libyaml's loader has no limits and lets duplicates and cycles through, so this reads events. */
#include "daemon/config/document.h"

#include <string.h>
#include <yaml.h>

#include "daemon/config/yaml_errors.h"
#include "daemon/util/limits.h"
#include "daemon/util/table.h"
#include "loop/list.h"

struct anchor {
    const struct ph_yaml_node *node; /* NULL until its end has been read */
    struct ph_yaml_weight weight;
};

struct document_parser {
    yaml_parser_t yaml;
    yaml_event_t event;
    const char *text;
    struct ph_arena *arena;
    struct ph_config_errors *errors;
    unsigned offset;
    struct ph_table anchors;
    struct ph_yaml_weight total; /* as if every alias were written out */
};

static unsigned event_line(const struct document_parser *parser)
{
    return (unsigned)parser->event.start_mark.line + 1 + parser->offset;
}

static bool advance(struct document_parser *parser)
{
    yaml_event_delete(&parser->event);
    if (yaml_parser_parse(&parser->yaml, &parser->event))
        return true;
    parser->errors->offset = parser->offset;
    ph_yaml_explain(&parser->yaml, parser->text, parser->errors);
    parser->errors->offset = 0;
    return false;
}

static bool weigh(struct document_parser *parser, struct ph_yaml_weight weight)
{
    parser->total.values += weight.values;
    parser->total.bytes += weight.bytes;
    if (parser->total.values <= PH_MAX_VALUES && parser->total.bytes <= PH_MAX_EXPANDED_BYTES)
        return true;
    ph_config_error(
        parser->errors, event_line(parser),
        "the config is over the limit of %d values or %d MiB, counting what aliases repeat",
        PH_MAX_VALUES, PH_MAX_EXPANDED_BYTES / PH_MIB);
    return false;
}

static const struct ph_yaml_node *read_alias(struct document_parser *parser)
{
    const char *name = (const char *)parser->event.data.alias.anchor;
    const struct anchor *anchor = ph_table_get(&parser->anchors, name);
    if (!anchor)
        ph_config_error(parser->errors, event_line(parser),
                        "`*%s` names no anchor: put `&%s` on an earlier value", name, name);
    else if (!anchor->node)
        ph_config_error(parser->errors, event_line(parser),
                        "`*%s` is inside its own anchor, which makes a cycle", name);
    return anchor && anchor->node && weigh(parser, anchor->weight) ? anchor->node : NULL;
}

static bool read_scalar(struct document_parser *parser, struct ph_yaml_node *node)
{
    static const char *const nulls[] = {"", "~", "null", "Null", "NULL"};
    const yaml_event_t *event = &parser->event;
    yaml_scalar_style_t style = event->data.scalar.style;
    node->kind = PH_YAML_TEXT;
    node->text = ph_arena_copy(parser->arena, event->data.scalar.value, event->data.scalar.length);
    node->literal = style == YAML_LITERAL_SCALAR_STYLE;
    node->line += node->literal || style == YAML_FOLDED_SCALAR_STYLE;
    for (size_t i = 0; i < PH_COUNT(nulls); i++)
        if (event->data.scalar.plain_implicit && strcmp(node->text, nulls[i]) == 0)
            node->kind = PH_YAML_NULL;
    if (strlen(node->text) != event->data.scalar.length)
        ph_config_error(parser->errors, node->line,
                        "a value cannot hold a NUL character: remove it");
    return weigh(parser, (struct ph_yaml_weight){0, event->data.scalar.length});
}

/* The entries of a list or map that is being read. */
struct collection {
    struct ph_buffer entries, merges;
    struct ph_table keys;
};

static void merge(struct document_parser *parser, struct collection *into,
                  const struct ph_yaml_node *from, unsigned line)
{
    if (from->kind != PH_YAML_MAP) {
        ph_config_error(parser->errors, line,
                        "`<<` takes a map or a list of maps: write `<<: *name`");
        return;
    }
    for (const struct ph_yaml_entry *entry = from->entries; entry < from->entries + from->count;
         entry++) {
        if (!ph_table_get(&into->keys, entry->key)) {
            ph_table_set(&into->keys, entry->key, entry);
            ph_buffer_add(&into->entries, entry, sizeof(*entry));
        }
    }
}

/* A map's own keys win, then those of earlier merges. */
static void apply_merges(struct document_parser *parser, struct collection *map)
{
    const struct ph_yaml_entry *merges = (const void *)map->merges.bytes;
    for (size_t i = 0; i < map->merges.size / sizeof(*merges); i++) {
        const struct ph_yaml_node *from = merges[i].value;
        if (from->kind != PH_YAML_LIST)
            merge(parser, map, from, merges[i].line);
        else
            for (unsigned j = 0; j < from->count; j++)
                merge(parser, map, from->entries[j].value, merges[i].line);
    }
}

static void add_pair(struct document_parser *parser, struct collection *map,
                     const struct ph_yaml_node *key, struct ph_yaml_entry entry)
{
    if (key->kind > PH_YAML_TEXT) {
        ph_config_error(parser->errors, entry.line,
                        "a key must be text: put a value that begins with `{` or `[` in quotes");
        return;
    }
    entry.key = key->text;
    const struct ph_yaml_node *first = ph_table_get(&map->keys, entry.key);
    if (strcmp(entry.key, "<<") == 0) {
        ph_buffer_add(&map->merges, &entry, sizeof(entry));
    } else if (first) {
        ph_config_error(parser->errors, entry.line,
                        "duplicate key `%s`, first on line %u: remove or rename one", entry.key,
                        first->line - parser->offset);
    } else {
        ph_table_set(&map->keys, entry.key, key);
        ph_buffer_add(&map->entries, &entry, sizeof(entry));
    }
}

static const struct ph_yaml_node *read_node(struct document_parser *parser, unsigned depth);

static bool read_entries(struct document_parser *parser, struct collection *into, bool map,
                         unsigned depth)
{
    while (advance(parser)) {
        if (parser->event.type == (map ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT))
            return true;
        struct ph_yaml_entry entry = {.line = event_line(parser)};
        const struct ph_yaml_node *key = map ? read_node(parser, depth) : NULL;
        if ((map && (!key || !advance(parser))) || !(entry.value = read_node(parser, depth)))
            break;
        if (map)
            add_pair(parser, into, key, entry);
        else
            ph_buffer_add(&into->entries, &entry, sizeof(entry));
    }
    return false;
}

static bool read_collection(struct document_parser *parser, struct ph_yaml_node *node,
                            unsigned depth)
{
    if (depth == PH_MAX_DEPTH) {
        ph_config_error(parser->errors, node->line, "this is over the nesting limit of %d levels",
                        PH_MAX_DEPTH);
        return false;
    }
    struct collection collection = {0};
    node->kind = parser->event.type == YAML_MAPPING_START_EVENT ? PH_YAML_MAP : PH_YAML_LIST;
    bool whole = read_entries(parser, &collection, node->kind == PH_YAML_MAP, depth + 1);
    if (whole) {
        apply_merges(parser, &collection);
        node->count = (unsigned)(collection.entries.size / sizeof(struct ph_yaml_entry));
        node->entries =
            ph_arena_copy(parser->arena, collection.entries.bytes, collection.entries.size);
    }
    ph_buffer_free(&collection.entries);
    ph_buffer_free(&collection.merges);
    ph_table_free(&collection.keys);
    return whole;
}

/* Reads from the current event to the node's last. */
static const struct ph_yaml_node *read_node(struct document_parser *parser, unsigned depth)
{
    const yaml_event_t *event = &parser->event;
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(parser);
    bool scalar = event->type == YAML_SCALAR_EVENT, map = event->type == YAML_MAPPING_START_EVENT;
    const char *name = (const char *)(scalar ? event->data.scalar.anchor
                                      : map  ? event->data.mapping_start.anchor
                                             : event->data.sequence_start.anchor);
    const char *tag = (const char *)(scalar ? event->data.scalar.tag
                                     : map  ? event->data.mapping_start.tag
                                            : event->data.sequence_start.tag);
    if (tag && *tag == '!')
        ph_config_error(parser->errors, event_line(parser),
                        "YAML reads `%s` as a tag: put a value that begins with `!` in quotes",
                        tag);

    struct ph_yaml_node *node = ph_arena_take(parser->arena, sizeof(*node));
    *node = (struct ph_yaml_node){.line = event_line(parser), .anchored = name != NULL};
    struct anchor *anchor = name ? ph_arena_take(parser->arena, sizeof(*anchor)) : NULL;
    if (anchor)
        ph_table_set(&parser->anchors, ph_arena_text(parser->arena, name), anchor);
    struct ph_yaml_weight before = parser->total;
    if (!weigh(parser, (struct ph_yaml_weight){1, 0}) ||
        !(scalar ? read_scalar(parser, node) : read_collection(parser, node, depth)))
        return NULL;
    if (anchor)
        *anchor = (struct anchor){
            node, {parser->total.values - before.values, parser->total.bytes - before.bytes}};
    return node;
}

/* Documents with nothing in them, such as a last `---` makes, do not count. */
static const struct ph_yaml_node *read_stream(struct document_parser *parser)
{
    static const struct ph_yaml_node nothing = {.kind = PH_YAML_NULL, .line = 1, .text = ""};
    const struct ph_yaml_node *root = &nothing;
    while (advance(parser)) {
        if (parser->event.type == YAML_STREAM_END_EVENT)
            return root;
        if (parser->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        unsigned line = event_line(parser);
        const struct ph_yaml_node *node = advance(parser) ? read_node(parser, 0) : NULL;
        if (!node)
            break;
        if (root == &nothing && node->kind != PH_YAML_NULL)
            root = node;
        else if (node->kind != PH_YAML_NULL)
            ph_config_error(
                parser->errors, line,
                "a config is one YAML document, and a second begins here: remove the `---`");
    }
    return NULL;
}

/* JSON writes a character past U+FFFF as two escapes, which libyaml refuses, and YAML as one. */
static const char *join_surrogates(const char *json, struct ph_arena *arena)
{
    enum { PAIR = sizeof("\\ud83d\\ude00") - 1 };
    char *joined = ph_arena_text(arena, json), *out = joined;
    while (*json) {
        char pair[PAIR + 1] = "", *end = pair;
        unsigned long high = 0, low = 0;
        if (*json == '\\' && strncpy(pair, json, PAIR)[1] == 'u' &&
            strncmp(pair + 6, "\\u", 2) == 0) {
            high = strtoul(pair + 2, NULL, 16);
            low = strtoul(pair + 8, &end, 16);
        }
        if (high >> 10 == 0x36 && low >> 10 == 0x37 && end == pair + PAIR) {
            out += sprintf(out, "\\U%08lx", 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff)));
            json += PAIR;
        } else if ((*out++ = *json++) == '\\' && *json) {
            *out++ = *json++;
        }
    }
    *out = '\0';
    return joined;
}

const struct ph_yaml_node *ph_document_parse_part(const char *text, unsigned offset,
                                                  struct ph_yaml_weight *total,
                                                  struct ph_arena *arena,
                                                  struct ph_config_errors *errors)
{
    if (text[strspn(text, " \t\n")] == '{')
        text = join_surrogates(text, arena);
    struct document_parser parser = {
        .text = text, .arena = arena, .errors = errors, .offset = offset, .total = *total};
    ph_must(yaml_parser_initialize(&parser.yaml) ? &parser : NULL);
    yaml_parser_set_input_string(&parser.yaml, (const unsigned char *)text, strlen(text));
    const struct ph_yaml_node *root = read_stream(&parser);
    yaml_event_delete(&parser.event);
    yaml_parser_delete(&parser.yaml);
    ph_table_free(&parser.anchors);
    *total = parser.total;
    return root;
}

const struct ph_yaml_node *ph_document_parse(const char *text, struct ph_arena *arena,
                                             struct ph_config_errors *errors)
{
    return ph_document_parse_part(text, 0, &(struct ph_yaml_weight){0}, arena, errors);
}

const struct ph_yaml_entry *ph_yaml_find(const struct ph_yaml_node *node, const char *key)
{
    for (unsigned i = 0; node && node->kind == PH_YAML_MAP && i < node->count; i++)
        if (strcmp(node->entries[i].key, key) == 0)
            return &node->entries[i];
    return NULL;
}
