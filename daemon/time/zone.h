/* Time zones from TZif files (RFC 8536), apart from the C library's one process-wide zone. */
#ifndef PH_DAEMON_TIME_ZONE_H
#define PH_DAEMON_TIME_ZONE_H

#include "daemon/time/zone_rule.h"
#include "daemon/util/memory.h"
#include "daemon/util/problem.h"

/* Zeroed, it is UTC. */
struct ph_zone {
    size_t count;
    const struct ph_zone_change *changes;
    int32_t first_offset;
    bool has_rule; /* for the time after the last change */
    struct ph_zone_rule rule;
};

/* By a name such as Europe/Berlin, or a POSIX rule. What the zone points to is in `arena`. */
bool ph_zone_named(struct ph_zone *zone, const char *name, struct ph_arena *arena,
                   struct ph_problem *problem);

/* From $TZ or /etc/localtime, or else UTC. Returns false, with UTC, if $TZ means nothing. */
bool ph_zone_of_machine(struct ph_zone *zone, struct ph_arena *arena, struct ph_problem *problem);

/* Returns false unless the bytes are a TZif file of version 2 or later. */
bool ph_zone_parse(struct ph_zone *zone, const void *bytes, size_t size, struct ph_arena *arena);

/* The span that holds this Unix time. */
struct ph_zone_span ph_zone_at(const struct ph_zone *zone, int64_t time);

#endif
