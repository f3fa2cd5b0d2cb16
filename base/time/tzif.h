/* Time zones from TZif files (RFC 8536), apart from the C library's one process-wide zone. */
#ifndef PH_BASE_TIME_TZIF_H
#define PH_BASE_TIME_TZIF_H

#include <stddef.h>

#include "base/time/zone_rule.h"

/* Zeroed, it is UTC. */
struct ph_zone {
    size_t count;                             /* of its changes */
    const uint8_t *times, *indexes, *records; /* in the bytes of its file */
    int32_t first_offset;
    bool has_rule; /* for the time after the last change */
    struct ph_zone_rule rule;
};

/* Returns false unless the bytes are a TZif file of version 2 or later. The zone borrows them. */
bool ph_tzif_parse(struct ph_zone *zone, const void *bytes, size_t size);

/* Where the system keeps those files. */
const char *ph_zone_folder(void);

/* The span that holds this Unix time. */
struct ph_zone_span ph_zone_at(const struct ph_zone *zone, int64_t time);

#endif
