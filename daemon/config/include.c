#include "daemon/config/include.h"

#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "daemon/config/defaults.h"
#include "daemon/config/secrets.h"
#include "daemon/util/limits.h"
#include "daemon/util/text_file.h"

/* The entries of one top-level key, from all files. */
struct section {
    struct ph_buffer entries;
    struct ph_table names;
};

struct includer {
    struct ph_reader *reader;
    const char *const *keys;
    size_t key_count;
    struct section *sections;
    struct ph_table seen; /* files, by device and inode */
    size_t files, bytes;
    unsigned lines;
};

static bool is_shared(const char *key)
{
    return strcmp(key, "jobs") == 0 || strcmp(key, "channels") == 0;
}

/* Every break that libyaml counts, so that no line of one file is taken for the next file's. */
static unsigned count_lines(const char *text)
{
    unsigned count = 2;
    for (; *text; text++)
        count += strchr("\n\x85\xa8\xa9", *text) != NULL;
    return count;
}

static void add_entries(struct section *section, const struct ph_field *field)
{
    if (!field->value || field->value->kind == PH_YAML_NULL ||
        !ph_field_is_map(field, "{NAME: {...}}"))
        return;
    for (unsigned i = 0; i < field->value->count; i++) {
        const struct ph_yaml_entry *entry = &field->value->entries[i];
        const struct ph_yaml_entry *first = ph_table_get(&section->names, entry->key);
        if (first) {
            struct ph_config_line other = ph_reader_position(field->reader, first->line);
            ph_config_error(&field->reader->errors, entry->line,
                            "`%s` is already among the `%s`, at %s:%u: rename one", entry->key,
                            field->key, other.path, other.line);
        } else {
            ph_table_set(&section->names, entry->key, entry);
            ph_buffer_add(&section->entries, entry, sizeof(*entry));
        }
    }
}

static void read_sections(struct includer *includer, struct ph_included *included,
                          const struct ph_yaml_node *root)
{
    struct ph_field top = {includer->reader, NULL, "", root, root->line, 0};
    if (root->kind == PH_YAML_TEXT || root->kind == PH_YAML_LIST)
        PH_FIELD_ERROR(&top, "an included file has keys such as `jobs:` at its top");
    struct ph_field *fields = ph_allocate(includer->key_count, sizeof(*fields));
    ph_field_split(&top, includer->keys, fields);
    for (size_t i = 0; i < includer->key_count; i++) {
        if (is_shared(includer->keys[i]))
            add_entries(&includer->sections[i], &fields[i]);
        else if (strcmp(includer->keys[i], "defaults") == 0)
            included->defaults = fields[i];
        else
            ph_field_refuse(&fields[i], "is for the whole service: move it to the main config");
    }
    ph_defaults_pass_over_template(&included->defaults);
    free(fields);
}

/* A file that two patterns match, or the config itself, is not read again. */
static bool is_new(struct includer *includer, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return true;
    char *key = ph_format("%jx:%jx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    bool fresh = !ph_table_get(&includer->seen, key);
    if (fresh)
        ph_table_set(&includer->seen, ph_arena_text(includer->reader->scratch, key), includer);
    free(key);
    return fresh;
}

static void read_text(struct includer *includer, const char *path, const char *text)
{
    struct ph_reader *reader = includer->reader;
    struct ph_included *included = ph_arena_take(reader->scratch, sizeof(*included));
    included->file = (struct ph_config_file){ph_arena_text(&reader->config->arena, path),
                                             ph_arena_text(reader->scratch, text), includer->lines,
                                             reader->errors.included};
    reader->errors.included = reader->warnings.included = &included->file;
    includer->lines += count_lines(text);
    const struct ph_yaml_node *root = ph_document_parse_part(
        text, included->file.offset, &reader->weight, reader->scratch, &reader->errors);
    included->root = root;
    if (root)
        read_sections(includer, included, root);
}

static void read_file(struct includer *includer, const struct ph_field *item, const char *path)
{
    struct ph_buffer text = {0};
    struct ph_problem problem;
    if (includer->files > PH_MAX_INCLUDED_FILES || includer->bytes > PH_MAX_FILE_BYTES ||
        !is_new(includer, path))
        return;
    if (!ph_text_read(path, &text, &problem))
        PH_FIELD_ERROR(item, "%s", problem.text);
    else if (++includer->files > PH_MAX_INCLUDED_FILES ||
             (includer->bytes += text.size) > PH_MAX_FILE_BYTES)
        PH_FIELD_ERROR(item, "the included files are over the limit of %d files or %d MiB in all",
                       PH_MAX_INCLUDED_FILES, PH_MAX_FILE_BYTES / PH_MIB);
    else
        read_text(includer, path, text.bytes);
    ph_buffer_free(&text);
}

/* To pass over a folder that cannot be read would remove its jobs. */
static int is_fatal(const char *path, int error)
{
    (void)path;
    return error != ENOENT && error != ENOTDIR;
}

static void read_pattern(struct includer *includer, const struct ph_field *item)
{
    const char *text = ph_field_filled(item);
    if (!text)
        return;
    const char *path = ph_config_path(includer->reader->config, text);
    const char *wild = strpbrk(text, "*?[");
    if (!wild) {
        read_file(includer, item, path);
        return;
    }
    /* The name of the config's folder is no pattern, whatever it holds. */
    struct ph_buffer pattern = {0};
    for (const char *end = strchr(path, '\0') - strlen(wild); path < end; path++)
        ph_buffer_format(&pattern, "%s%c", strchr("*?[\\", *path) ? "\\" : "", *path);
    ph_buffer_text(&pattern, wild);
    glob_t found;
    int error = glob(pattern.bytes, 0, is_fatal, &found);
    if (error && error != GLOB_NOMATCH)
        PH_FIELD_ERROR(item, "cannot list the files of `%s`: %s", text, strerror(errno));
    for (size_t i = 0; !error && i < found.gl_pathc; i++)
        read_file(includer, item, found.gl_pathv[i]);
    globfree(&found);
    ph_buffer_free(&pattern);
}

static void join(struct section *section, struct ph_field *field)
{
    struct ph_buffer *entries = &section->entries;
    struct ph_arena *arena = field->reader->scratch;
    struct ph_yaml_node *map = ph_arena_take(arena, sizeof(*map));
    *map = (struct ph_yaml_node){PH_YAML_MAP, field->line,
                                 (unsigned)(entries->size / sizeof(struct ph_yaml_entry)),
                                 .entries = ph_arena_copy(arena, entries->bytes, entries->size)};
    field->value = map;
    ph_buffer_free(entries);
    ph_table_free(&section->names);
}

void ph_config_include(const struct ph_field *include, const char *text, const char *const *keys,
                       struct ph_field *fields)
{
    if (!include->value)
        return;
    struct includer includer = {include->reader, keys, .lines = count_lines(text)};
    while (keys[includer.key_count])
        includer.key_count++;
    includer.sections = ph_must(calloc(includer.key_count + 1, sizeof(struct section)));
    for (size_t i = 0; keys[i]; i++)
        if (is_shared(keys[i]))
            add_entries(&includer.sections[i], &fields[i]);
    is_new(&includer, include->reader->config->path);
    unsigned count = ph_field_list_count(include);
    for (unsigned i = 0; i < count; i++) {
        struct ph_field item = ph_field_item(include, i);
        read_pattern(&includer, &item);
    }
    for (size_t i = 0; keys[i]; i++)
        if (is_shared(keys[i]))
            join(&includer.sections[i], &fields[i]);
    free(includer.sections);
    ph_table_free(&includer.seen);
}

const struct ph_field *ph_included_defaults(const struct ph_field *field)
{
    const struct ph_config_file *file =
        ph_config_file_at(field->reader->errors.included, field->line);
    return file ? &((const struct ph_included *)file)->defaults : NULL;
}

void ph_included_spare(const struct ph_reader *reader)
{
    for (const struct ph_config_file *file = reader->errors.included; file; file = file->previous)
        if (((const struct ph_included *)file)->root)
            ph_secrets_spare(((const struct ph_included *)file)->root);
}
