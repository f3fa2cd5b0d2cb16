/*
 * A kind of job: how its settings are read, how it runs, and how a run is described. Each is
 * defined in daemon/kinds/, and all other code knows a kind only through this table.
 */
#ifndef PH_DAEMON_CONFIG_KIND_H
#define PH_DAEMON_CONFIG_KIND_H

#include <stdint.h>

#include "base/buffer.h"

struct ph_execution;
struct ph_imports;
struct ph_job_source;
struct ph_run_outcome;
struct ph_spec;

struct ph_job_ops {
    const char *key;       /* the key that makes a job one of this kind */
    const char *shorthand; /* the key of its map that a bare value stands for, or NULL */
    /*
     * More keys that stand beside that one and fit only this kind, ending in NULL; or NULL.
     * Kinds that are neighbours in the list may share one array.
     */
    const char *const *options;
    /*
     * A check runs on the daemon's loop, with no process, `memory` or `job.event`. It counts
     * against `http_concurrency`, and only the first of its successes in a row is logged.
     */
    bool is_check;
    bool is_pinged; /* its settings are a ph_heartbeat, and pings are its only trigger */
    bool is_script; /* it can be traced, compared and explored */

    /* Returns the spec's `settings`, from the config's arena, and reports errors to the fields. */
    const void *(*parse)(const struct ph_spec *spec, const struct ph_job_source *source);

    /* Hands the code in the settings to imports.h. NULL if it has none. */
    void (*import)(const void *settings, struct ph_imports *imports);

    size_t execution_size; /* of a struct that begins with a ph_execution */
    /* Each returns true if the kind will call ph_execution_end(), from a later callback. */
    bool (*start)(struct ph_execution *execution);
    bool (*stop)(struct ph_execution *execution, uint64_t timeout);
    void (*release)(struct ph_execution *execution);

    /* Adds the line that a success shows to whoever ran it by hand. NULL if it has output. */
    void (*describe)(const struct ph_spec *spec, const struct ph_run_outcome *outcome,
                     struct ph_buffer *out);
};

/* What parse() reads. */
struct ph_job_source {
    const struct ph_field *field;   /* that `key` names */
    const struct ph_field *options; /* one for each of the kind's */
    const struct ph_mode *mode;     /* the job's own `mode`; like the next two, it may be NULL */
    const struct ph_mode *forced_mode, *default_mode;
    struct ph_syntax *syntax;
};

#endif
