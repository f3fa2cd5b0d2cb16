/* Finds the time zone that a config or the machine names. */
#ifndef PH_DAEMON_TIME_ZONE_H
#define PH_DAEMON_TIME_ZONE_H

#include "base/time/tzif.h"
#include "daemon/util/memory.h"
#include "daemon/util/problem.h"

/* By a name such as Europe/Berlin, or a POSIX rule. What the zone points to is in `arena`. */
bool ph_zone_named(struct ph_zone *zone, const char *name, struct ph_arena *arena,
                   struct ph_problem *problem);

/* From $TZ or /etc/localtime, or else UTC. Returns false, with UTC, if $TZ means nothing. */
bool ph_zone_of_machine(struct ph_zone *zone, struct ph_arena *arena, struct ph_problem *problem);

/* The same as ph_tzif_parse(), on a copy of the bytes in `arena`. */
bool ph_zone_parse(struct ph_zone *zone, const void *bytes, size_t size, struct ph_arena *arena);

#endif
