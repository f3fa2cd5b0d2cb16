/* A config, read and checked. docs/config.md describes each key. */
#ifndef PH_DAEMON_CONFIG_CONFIG_H
#define PH_DAEMON_CONFIG_CONFIG_H

#include "daemon/config/kind.h"
#include "daemon/time/cron.h"
#include "daemon/util/table.h"
#include "phased.h"

enum ph_overlap { PH_OVERLAP_SKIP, PH_OVERLAP_QUEUE, PH_OVERLAP_ALLOW, PH_OVERLAP_DEFAULT };
enum ph_restart { PH_RESTART_NEVER, PH_RESTART_ON_FAILURE, PH_RESTART_ALWAYS };
enum ph_edge { PH_ON_FAILURE, PH_ON_RECOVERY, PH_EDGES };

struct ph_pairs {
    const struct ph_http_header *items;
    size_t count;
};

/* One job's settings. Durations are nanoseconds; 0 and NULL mean none. Paths are absolute. */
struct ph_spec {
    const char *name;
    struct ph_config *config;
    uint64_t fingerprint; /* the same for the same settings, wherever they stand in the file */

    const struct ph_job_ops *kind;
    const void *settings; /* the kind's own */
    struct ph_pairs env;
    struct ph_pairs imported; /* from the env_file, because its code names them */

    uint64_t every;
    const struct ph_cron *cron;
    const char *token; /* of its webhook */
    size_t max_body;
    bool run_missed;
    bool called;  /* some job's on_failure or on_recovery names it */
    bool service; /* nothing triggers it, so it starts with the daemon */
    bool at_start;
    bool triggered; /* the file gives it a schedule, a webhook or a caller */
    bool disabled;  /* it then has no schedule and is no service, whatever the file says */
    bool restart_is_written;
    unsigned line;

    enum ph_overlap overlap;
    enum ph_restart restart;
    uint64_t timeout, stop_timeout, memory;
    unsigned fail_after;
    const struct ph_spec *on[PH_EDGES];
};

struct ph_config {
    unsigned holders;
    struct ph_arena arena;
    const char *path, *folder;
    const struct ph_job_ops *const *kinds; /* that it was read with */

    struct ph_zone zone;
    const char *timezone; /* NULL for the machine's */
    const char *listen_host, *listen_port;
    const char *state;
    const char *log_file;
    bool log_json;
    uint64_t grace;
    unsigned concurrency, http_concurrency;

    const char *warnings; /* whole lines, masked; or "" */

    struct ph_spec *specs;
    size_t count;
    struct ph_table by_name;
};

struct ph_config *ph_config_hold(struct ph_config *config);
void ph_config_drop(struct ph_config *config);

/* Returns NULL, and the closest name in `problem`, if there is no such job. */
const struct ph_spec *ph_config_job(const struct ph_config *config, const char *name,
                                    struct ph_problem *problem);

/* An absolute path, from the config's folder, that lives as long as the config. */
const char *ph_config_path(struct ph_config *config, const char *path);

#endif
