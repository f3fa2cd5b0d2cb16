/* A config, read and checked. docs/config.md describes each key. */
#ifndef PH_DAEMON_CONFIG_CONFIG_H
#define PH_DAEMON_CONFIG_CONFIG_H

#include "daemon/config/kind.h"
#include "daemon/time/cron.h"
#include "daemon/util/table.h"
#include "phased.h"
#include "process/spawn.h"

enum ph_overlap { PH_OVERLAP_SKIP, PH_OVERLAP_QUEUE, PH_OVERLAP_ALLOW, PH_OVERLAP_DEFAULT };
enum ph_restart { PH_RESTART_NEVER, PH_RESTART_ON_FAILURE, PH_RESTART_ALWAYS };
enum ph_edge { PH_ON_FAILURE, PH_ON_RECOVERY, PH_ON_SUCCESS, PH_EDGES };

enum ph_dashboard { PH_DASHBOARD_PRIVATE, PH_DASHBOARD_READABLE, PH_DASHBOARD_OFF };
#define PH_DASHBOARD_IS_OFF "the config has `dashboard: off`"

struct ph_pairs {
    const struct ph_http_header *items;
    size_t count;
};

/* The jobs that an `on_*` key names. */
struct ph_targets {
    const struct ph_spec **specs;
    size_t count;
};

struct ph_user {
    const char *name, *home;
    struct ph_credentials credentials;
};

struct ph_heartbeat {
    const char *token;
    uint64_t within;
};

struct ph_window {
    struct ph_cron start;
    uint64_t length;
};

struct ph_alerting {
    const char **channels; /* their names */
    size_t channel_count;
    uint64_t remind;
    struct ph_window *windows; /* of maintenance */
    size_t window_count;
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
    const struct ph_user *user;
    const char *cwd;
    const char *timezone;       /* its own or the config's; NULL for the machine's */
    const struct ph_zone *zone; /* never NULL */

    uint64_t every, jitter;
    const struct ph_cron *cron;
    const char *token; /* of its webhook */
    size_t max_body;
    const struct ph_heartbeat *heartbeat; /* the settings, if its kind is pinged */
    bool run_missed;
    bool called;  /* some job's `on_*` names it */
    bool service; /* nothing triggers it, so it starts with the daemon */
    bool at_start;
    bool triggered; /* the file gives it a schedule, a webhook or a caller */
    bool disabled;  /* it then has no schedule and is no service, whatever the file says */
    bool restart_is_written;
    bool is_public;   /* it is on /status */
    const char *file; /* the config, or the included file that holds the job */
    unsigned line;

    enum ph_overlap overlap;
    enum ph_restart restart;
    uint64_t timeout, stop_timeout, memory;
    unsigned fail_after, retries;
    struct ph_targets on[PH_EDGES];
    struct ph_alerting alerting;
};

struct ph_config {
    unsigned holders;
    struct ph_arena arena;
    const char *path, *folder;
    const struct ph_job_ops *const *kinds; /* that it was read with */

    struct ph_zone zone;
    const char *timezone; /* NULL for the machine's */
    const char *listen_host, *listen_port;
    enum ph_dashboard dashboard;
    const char *state;
    const char *log_file;
    bool log_json;
    uint64_t grace;
    uint64_t history_keep, history_size;
    unsigned concurrency, http_concurrency;

    const char *warnings; /* whole lines, masked; or "" */

    const struct ph_channel *channels; /* the first of a list */
    struct ph_table channels_by_name;

    struct ph_spec *specs;
    size_t count;
    struct ph_table by_name;
};

/* Where the job's process starts. */
static inline const char *ph_spec_folder(const struct ph_spec *spec)
{
    return spec->cwd ? spec->cwd : spec->config->folder;
}

struct ph_config *ph_config_hold(struct ph_config *config);
void ph_config_drop(struct ph_config *config);

/* Returns NULL, and the closest name in `problem`, if there is no such job. */
const struct ph_spec *ph_config_job(const struct ph_config *config, const char *name,
                                    struct ph_problem *problem);

/* An absolute path, from the config's folder, that lives as long as the config. */
const char *ph_config_path(struct ph_config *config, const char *path);

#endif
