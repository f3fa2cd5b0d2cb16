#include "base/time/tzif.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "base/time/calendar.h"

enum { HEADER_SIZE = 44, COUNTS_AT = 20, TYPE_SIZE = 6, MAX_RULE = 128 };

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

static int64_t change_time(const struct ph_zone *zone, size_t change)
{
    const uint8_t *time = zone->times + 8 * change;
    return (int64_t)((uint64_t)read32(time) << 32 | read32(time + 4));
}

static int32_t type_offset(const struct ph_zone *zone, size_t type)
{
    return (int32_t)read32(zone->records + type * TYPE_SIZE);
}

bool ph_tzif_parse(struct ph_zone *zone, const void *bytes, size_t size)
{
    const uint8_t *end = (const uint8_t *)bytes + size;
    struct tzif_block block;
    if (!find_block(&block, bytes, end, 4) || !find_block(&block, block.end, end, 8))
        return false;
    struct ph_zone parsed = {.count = block.changes,
                             .times = block.times,
                             .indexes = block.indexes,
                             .records = block.records};
    parsed.first_offset = type_offset(&parsed, 0);
    for (size_t i = 0; i < block.types; i++)
        if (labs(type_offset(&parsed, i)) >= PH_DAY_SECONDS)
            return false;
    for (size_t i = 0; i < block.changes; i++)
        if (block.indexes[i] >= block.types ||
            (i && change_time(&parsed, i) <= change_time(&parsed, i - 1)))
            return false;

    ptrdiff_t length = end - block.end - 2;
    if (length < 0 || length >= MAX_RULE || *block.end != '\n' || end[-1] != '\n')
        return false;
    char footer[MAX_RULE] = "";
    memcpy(footer, block.end + 1, (size_t)length);
    parsed.has_rule = *footer != '\0';
    if (parsed.has_rule && !ph_zone_rule_parse(&parsed.rule, footer))
        return false;
    *zone = parsed;
    return true;
}

const char *ph_zone_folder(void)
{
    const char *folder = getenv("TZDIR");
    return folder && *folder ? folder : "/usr/share/zoneinfo";
}

struct ph_zone_span ph_zone_at(const struct ph_zone *zone, int64_t time)
{
    size_t passed = 0, high = zone->count;
    while (passed < high) {
        size_t middle = (passed + high) / 2;
        if (change_time(zone, middle) <= time)
            passed = middle + 1;
        else
            high = middle;
    }
    struct ph_zone_span span = {INT64_MIN, INT64_MAX, zone->first_offset, zone->first_offset};
    if (passed) {
        span.start = change_time(zone, passed - 1);
        span.offset = type_offset(zone, zone->indexes[passed - 1]);
    }
    if (passed > 1)
        span.former_offset = type_offset(zone, zone->indexes[passed - 2]);
    if (passed < zone->count) {
        span.end = change_time(zone, passed);
    } else if (zone->has_rule) {
        struct ph_zone_span ruled = ph_zone_rule_at(&zone->rule, time);
        if (!passed || ruled.start > span.start)
            return ruled;
        span.end = ruled.end;
    }
    return span;
}
