#include "daemon/config/config.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/util/suggest.h"

struct ph_config *ph_config_hold(struct ph_config *config)
{
    config->holders++;
    return config;
}

void ph_config_drop(struct ph_config *config)
{
    if (!config || --config->holders)
        return;
    ph_table_free(&config->by_name);
    ph_table_free(&config->channels_by_name);
    ph_arena_free(&config->arena);
    free(config);
}

const struct ph_spec *ph_config_job(const struct ph_config *config, const char *name,
                                    struct ph_problem *problem)
{
    const struct ph_spec *spec = ph_table_get(&config->by_name, name);
    if (spec)
        return spec;
    struct ph_suggestion suggestion = ph_suggestion_for(name, strlen(name));
    for (size_t i = 0; i < config->count; i++)
        ph_suggestion_offer(&suggestion, config->specs[i].name);
    if (suggestion.best)
        ph_problem(problem, "unknown job `%s`: did you mean `%s`?", name, suggestion.best);
    else
        ph_problem(problem, "unknown job `%s`: name one that stands under `jobs`", name);
    return NULL;
}

const char *ph_config_path(struct ph_config *config, const char *path)
{
    const char *home = getenv("HOME"), *base = *path == '/' ? "" : config->folder;
    if (home && strncmp(path, "~/", 2) == 0) {
        base = home;
        path++;
    }
    while (*path == '/' || strncmp(path, "./", 2) == 0)
        path++;
    char *joined = ph_format("%s/%s", strcmp(base, "/") == 0 ? "" : base, path);
    const char *kept = ph_arena_text(&config->arena, joined);
    free(joined);
    return kept;
}
