#include "daemon/time/zone.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "daemon/util/suggest.h"
#include "daemon/util/text_file.h"

#define LOCAL_FILE "/etc/localtime"

bool ph_zone_parse(struct ph_zone *zone, const void *bytes, size_t size, struct ph_arena *arena)
{
    return size && ph_tzif_parse(zone, memcpy(ph_arena_take(arena, size), bytes, size), size);
}

static char *database_path(const char *name)
{
    return *name == '/' ? ph_format("%s", name) : ph_format("%s/%s", ph_zone_folder(), name);
}

static bool load(struct ph_zone *zone, const char *name, struct ph_arena *arena)
{
    struct ph_buffer file = {0};
    struct ph_problem ignored;
    char *path = database_path(name);
    bool loaded =
        ph_bytes_read(path, &file, &ignored) && ph_zone_parse(zone, file.bytes, file.size, arena);
    free(path);
    ph_buffer_free(&file);
    return loaded;
}

static bool explain_unknown(const char *name, struct ph_problem *problem)
{
    struct ph_buffer table = {0};
    char *path = database_path("zone.tab"), *next_token = NULL;
    bool installed = ph_bytes_read(path, &table, problem);
    struct ph_suggestion suggestion = ph_suggestion_for(name, strlen(name));
    for (char *word = strtok_r(table.bytes, "\t\n", &next_token); word;
         word = strtok_r(NULL, "\t\n", &next_token)) {
        if (strchr(word, '/') && !strchr(word, ' ')) {
            ph_suggestion_offer(&suggestion, word);
            if (strcasecmp(strrchr(word, '/') + 1, name) == 0)
                suggestion.best = word;
        }
    }
    if (suggestion.best)
        ph_problem(problem, "unknown time zone `%s`: did you mean `%s`?", name, suggestion.best);
    else
        ph_problem(problem, "unknown time zone `%s`: %s", name,
                   installed ? "write a name such as `Europe/Berlin` or `UTC`" : "install tzdata");
    ph_buffer_free(&table);
    free(path);
    return false;
}

bool ph_zone_named(struct ph_zone *zone, const char *name, struct ph_arena *arena,
                   struct ph_problem *problem)
{
    *zone = (struct ph_zone){0};
    bool in_database = *name != '/' && !strstr(name, "..");
    if (strcasecmp(name, "UTC") == 0 || (in_database && load(zone, name, arena)))
        return true;
    /* A rule with no summer time is refused, since POSIX reads UTC+2 as two hours behind UTC. */
    struct ph_zone_rule rule;
    if ((zone->has_rule = ph_zone_rule_parse(&rule, name) && rule.has_daylight))
        zone->rule = rule;
    return zone->has_rule || explain_unknown(name, problem);
}

bool ph_zone_of_machine(struct ph_zone *zone, struct ph_arena *arena, struct ph_problem *problem)
{
    /* These mean UTC even where their files are missing. */
    static const char *const plain[] = {LOCAL_FILE, "", "UTC", "Etc/UTC", "GMT"};
    const char *name = getenv("TZ");
    name = name ? name + (*name == ':') : LOCAL_FILE;
    *zone = (struct ph_zone){0};
    if (load(zone, name, arena) || (zone->has_rule = ph_zone_rule_parse(&zone->rule, name)))
        return true;
    *zone = (struct ph_zone){0};
    for (size_t i = 0; i < sizeof(plain) / sizeof(*plain); i++)
        if (strcasecmp(name, plain[i]) == 0)
            return true;
    return explain_unknown(name, problem);
}
