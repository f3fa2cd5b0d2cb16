#include "daemon/time/zone.h"

#include <endian.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "daemon/time/calendar.h"
#include "daemon/util/suggest.h"
#include "daemon/util/text_file.h"

#define LOCAL_FILE "/etc/localtime"

enum { HEADER_SIZE = 44, COUNTS_AT = 20, TYPE_SIZE = 6 };

struct ph_zone_change {
    int64_t at;
    int32_t offset;
};

/* One of a file's two data blocks. */
struct tzif_block {
    size_t changes, types;
    const uint8_t *times, *indexes, *records, *end;
};

static uint32_t read32(const uint8_t *at)
{
    uint32_t value;
    memcpy(&value, at, sizeof(value));
    return be32toh(value);
}

static bool find_block(struct tzif_block *block, const uint8_t *at, const uint8_t *end,
                       uint64_t time_size)
{
    enum { UT_FLAGS, STANDARD_FLAGS, LEAPS, CHANGES, TYPES, CHARACTERS, COUNTS };
    if (end - at < HEADER_SIZE || memcmp(at, "TZif", 4) != 0)
        return false;
    uint64_t count[COUNTS];
    for (size_t i = 0; i < COUNTS; i++)
        count[i] = read32(at + COUNTS_AT + 4 * i);
    uint64_t size = HEADER_SIZE + count[CHANGES] * (time_size + 1) + count[TYPES] * TYPE_SIZE +
                    count[CHARACTERS] + count[LEAPS] * (time_size + 4) + count[STANDARD_FLAGS] +
                    count[UT_FLAGS];
    if (size > (uint64_t)(end - at) || !count[TYPES])
        return false;
    *block = (struct tzif_block){count[CHANGES], count[TYPES], at + HEADER_SIZE, .end = at + size};
    block->indexes = block->times + block->changes * time_size;
    block->records = block->indexes + block->changes;
    return true;
}

static bool read_offset(const struct tzif_block *block, size_t type, int32_t *offset)
{
    if (type >= block->types)
        return false;
    *offset = (int32_t)read32(block->records + type * TYPE_SIZE);
    return *offset > -PH_DAY_SECONDS && *offset < PH_DAY_SECONDS;
}

bool ph_zone_parse(struct ph_zone *zone, const void *bytes, size_t size, struct ph_arena *arena)
{
    const uint8_t *end = (const uint8_t *)bytes + size;
    struct tzif_block block;
    struct ph_zone parsed = {0};
    if (!find_block(&block, bytes, end, 4) || !find_block(&block, block.end, end, 8) ||
        !read_offset(&block, 0, &parsed.first_offset))
        return false;
    struct ph_zone_change *changes = ph_arena_take(arena, block.changes * sizeof(*changes));
    for (size_t i = 0; i < block.changes; i++) {
        const uint8_t *time = block.times + 8 * i;
        changes[i].at = (int64_t)((uint64_t)read32(time) << 32 | read32(time + 4));
        if (!read_offset(&block, block.indexes[i], &changes[i].offset) ||
            (i && changes[i].at <= changes[i - 1].at))
            return false;
    }
    parsed.changes = changes;
    parsed.count = block.changes;

    if (end - block.end < 2 || *block.end != '\n' || end[-1] != '\n')
        return false;
    const char *footer = ph_arena_copy(arena, block.end + 1, (size_t)(end - block.end) - 2);
    parsed.has_rule = *footer != '\0';
    if (parsed.has_rule && !ph_zone_rule_parse(&parsed.rule, footer))
        return false;
    *zone = parsed;
    return true;
}

static char *database_path(const char *name)
{
    const char *folder = getenv("TZDIR");
    return *name == '/'
               ? ph_format("%s", name)
               : ph_format("%s/%s", folder && *folder ? folder : "/usr/share/zoneinfo", name);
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

struct ph_zone_span ph_zone_at(const struct ph_zone *zone, int64_t time)
{
    size_t passed = 0, high = zone->count;
    while (passed < high) {
        size_t middle = (passed + high) / 2;
        if (zone->changes[middle].at <= time)
            passed = middle + 1;
        else
            high = middle;
    }
    struct ph_zone_span span = {INT64_MIN, INT64_MAX, zone->first_offset, zone->first_offset};
    if (passed) {
        span.start = zone->changes[passed - 1].at;
        span.offset = zone->changes[passed - 1].offset;
    }
    if (passed > 1)
        span.former_offset = zone->changes[passed - 2].offset;
    if (passed < zone->count) {
        span.end = zone->changes[passed].at;
    } else if (zone->has_rule) {
        struct ph_zone_span ruled = ph_zone_rule_at(&zone->rule, time);
        if (!passed || ruled.start > span.start)
            return ruled;
        span.end = ruled.end;
    }
    return span;
}
