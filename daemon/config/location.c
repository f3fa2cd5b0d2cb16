#include "daemon/config/location.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/sha256.h"
#include "daemon/util/text_file.h"

bool ph_config_named(const char *path)
{
    return ph_has_extension(path, "yaml") || ph_has_extension(path, "yml") ||
           ph_has_extension(path, "json");
}

struct ph_config *ph_config_open(const char *path, struct ph_buffer *text,
                                 struct ph_config_errors *errors)
{
    struct ph_problem problem;
    if (!ph_text_read(path, text, &problem)) {
        ph_config_error(errors, 0, "%s", problem.text);
        return NULL;
    }
    /* The file itself may be a link that each update points elsewhere, so only its folder is
     * resolved. */
    char *copy = ph_format("%s", path), *folder = realpath(dirname(copy), NULL);
    const char *slash = strrchr(path, '/');
    struct ph_config *config = NULL;
    if (folder) {
        config = ph_config_hold(ph_allocate(1, sizeof(*config)));
        config->folder = ph_arena_text(&config->arena, folder);
        config->path = ph_config_path(config, slash ? slash + 1 : path);
    } else {
        ph_config_error(errors, 0, "cannot find the folder of %s: %s", path, strerror(errno));
    }
    free(folder);
    free(copy);
    return config;
}

static const char *default_state(struct ph_config *config)
{
    uint64_t digest;
    ph_sha256(config->path, strlen(config->path), &digest, sizeof(digest));

    const char *base = getenv("XDG_STATE_HOME"), *below = "";
    if (!base || *base != '/') {
        below = "/.local/state";
        base = getenv("HOME");
        const struct passwd *user = base && *base ? NULL : getpwuid(geteuid());
        base = user ? user->pw_dir : base ? base : "";
    }
    char *path = ph_format("%s%s/phased/%.64s-%016" PRIx64, base, below,
                           strrchr(config->path, '/') + 1, digest);
    const char *kept = ph_config_path(config, path);
    free(path);
    return kept;
}

void ph_config_read_place(const struct ph_field *env_file, const struct ph_field *state)
{
    struct ph_reader *reader = state->reader;
    const char *path = ph_field_path(env_file);
    if (path)
        ph_variables_read(&reader->variables, path, &reader->errors, env_file->line);
    reader->config->state = state->value ? ph_field_path(state) : default_state(reader->config);
}

/* A top-level key's value. Where the document is broken, its line is read by itself. */
static struct ph_field salvage(struct ph_reader *reader, const struct ph_yaml_node *root,
                               const char *text, const char *key)
{
    struct ph_arena *arena = &reader->config->arena;
    const struct ph_yaml_entry *entry = ph_yaml_find(root, key);
    unsigned line = entry ? entry->line : 0;
    size_t top = SIZE_MAX; /* the indentation of the first key */
    for (const char *end; !root && !entry && *text; text = end + (*end == '\n')) {
        end = strchrnul(text, '\n');
        line++;
        size_t indent = strspn(text, " \t"), size = (size_t)(end - text) - indent;
        if (top == SIZE_MAX && !strchr("#-%{\n", text[indent]))
            top = indent;
        if (indent != top || !memmem(text + indent, size, key, strlen(key)))
            continue;
        const char *alone = ph_arena_copy(arena, text + indent, size - (end[-1] == ',' && size));
        entry = ph_yaml_find(ph_document_parse(alone, arena, &reader->errors), key);
    }
    return (struct ph_field){reader, "", key, entry ? entry->value : NULL, line, 0};
}

static void salvage_zone(const struct ph_field *zone)
{
    struct ph_config *config = zone->reader->config;
    const char *name = ph_field_filled(zone);
    struct ph_problem problem;
    if (!name || !ph_zone_named(&config->zone, name, &config->arena, &problem))
        ph_zone_of_machine(&config->zone, &config->arena, &problem);
}

struct ph_config *ph_config_locate(const char *path, struct ph_buffer *report)
{
    struct ph_buffer text = {0}, ignored = {0};
    struct ph_reader reader = {0};
    if ((reader.config = ph_config_open(path, &text, &reader.errors))) {
        const struct ph_yaml_node *root =
            ph_document_parse(text.bytes, &reader.config->arena, &reader.errors);
        struct ph_field env_file = salvage(&reader, root, text.bytes, "env_file");
        struct ph_field state = salvage(&reader, root, text.bytes, "state");
        struct ph_field zone = salvage(&reader, root, text.bytes, "timezone");
        ph_config_errors_report(&reader.errors, path, text.bytes, &ignored);
        ph_config_read_place(&env_file, &state);
        if (reader.config->state) {
            salvage_zone(&zone);
        } else {
            ph_config_drop(reader.config);
            reader.config = NULL;
        }
    }
    ph_config_errors_report(&reader.errors, path, text.bytes, reader.config ? &ignored : report);
    ph_variables_free(&reader.variables);
    ph_buffer_free(&ignored);
    ph_buffer_free(&text);
    return reader.config;
}
