/*
 * Which line of the user's own code is behind a task, even if a library asked for it much later.
 * Only a run that explains its departures keeps this.
 */
#ifndef PH_INSPECT_SIMULATION_ORIGINS_H
#define PH_INSPECT_SIMULATION_ORIGINS_H

#include "inspect/simulation/run.h"

/* The texts last as long as the run, and each may be NULL. */
struct ph_origin {
    const char *site;    /* "file:line"; a library's only if no line of the user's led there */
    const char *package; /* the library that made the call for the user */
    const char *call;    /* of the work pool, by the name that the script used */
    const char *purpose; /* of a timer that no script asked for, such as "timer of --click" */
    uint32_t ordinal;    /* among the tasks of its name from that site, from 1 */
};

/* Of a call that is made now. Its ordinal is 0. */
struct ph_origin ph_origin_here(void);

/* Zeroed if nothing is known. */
struct ph_origin ph_origin_of(const struct ph_task *task);

/* Counts a call of this name, and gives the origin that number. */
void ph_origin_count(struct ph_origin *origin, const char *name);

/* Whether a frame's file is one of the runtime's own. */
bool ph_file_is_ours(const char *file);

/* The name of the library that a file belongs to, within `path`; or NULL for one of the user's. */
const char *ph_package_of(const char *path, size_t *size);

void ph_origins_enqueued(const struct ph_task *task);
void ph_origins_begun(const struct ph_task *task);

#endif
