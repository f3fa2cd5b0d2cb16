#include "daemon/config/defaults.h"

#include <string.h>

#include "daemon/util/table.h"

static const struct ph_yaml_node *merge(struct ph_arena *arena, const struct ph_yaml_node *own,
                                        const struct ph_yaml_node *fallback)
{
    struct ph_yaml_node *map = ph_arena_copy(arena, own, sizeof(*own));
    map->entries = ph_arena_take(arena, (own->count + fallback->count) * sizeof(*map->entries));
    struct ph_table keys = {0};
    for (unsigned i = 0; i < own->count; i++) {
        map->entries[i] = own->entries[i];
        ph_table_set(&keys, own->entries[i].key, own);
    }
    for (unsigned i = 0; i < fallback->count; i++)
        if (!ph_table_get(&keys, fallback->entries[i].key))
            map->entries[map->count++] = fallback->entries[i];
    ph_table_free(&keys);
    return map;
}

void ph_field_inherit(struct ph_field *field, const struct ph_field *fallback,
                      const char *shorthand)
{
    const struct ph_yaml_node *own = field->value;
    struct ph_arena *arena = field->reader->scratch;
    if (!own) {
        field->value = fallback->value;
        field->line = fallback->line;
    } else if (fallback->value->kind == PH_YAML_MAP && own->kind == PH_YAML_MAP) {
        field->value = merge(arena, own, fallback->value);
    } else if (fallback->value->kind == PH_YAML_MAP && own->kind == PH_YAML_TEXT && shorthand) {
        struct ph_yaml_entry entry = {shorthand, own, field->line};
        field->value =
            merge(arena, &(struct ph_yaml_node){PH_YAML_MAP, own->line, 1, .entries = &entry},
                  fallback->value);
    }
}

void ph_defaults_pass_over_template(struct ph_field *defaults)
{
    if (!defaults->value || !defaults->value->anchored)
        return;
    PH_FIELD_WARNING(defaults, "`defaults` has an anchor, so only the jobs that merge it get it: "
                               "remove the anchor to apply it to all, or rename it `x-defaults`");
    defaults->value = NULL;
}

/* `~` is left out, because `cwd: ~` means the home folder. */
bool ph_field_is_null(const struct ph_field *field)
{
    return field->value && field->value->kind == PH_YAML_NULL &&
           strcmp(field->value->text, "~") != 0;
}
