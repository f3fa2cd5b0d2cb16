/* A config, read and checked. docs/config.md describes each key. */
#ifndef PH_DAEMON_CONFIG_H
#define PH_DAEMON_CONFIG_H

#include "base/buffer.h"
#include "daemon/cron.h"
#include "daemon/table.h"
#include "phased.h"

enum ph_action { PH_ACTION_SCRIPT, PH_ACTION_FILE, PH_ACTION_COMMAND, PH_ACTION_HTTP };
enum ph_overlap { PH_OVERLAP_SKIP, PH_OVERLAP_QUEUE, PH_OVERLAP_ALLOW, PH_OVERLAP_DEFAULT };
enum ph_restart { PH_RESTART_NEVER, PH_RESTART_ON_FAILURE, PH_RESTART_ALWAYS };
enum ph_edge { PH_ON_FAILURE, PH_ON_RECOVERY, PH_EDGES };

enum { PH_STATUS_LIMIT = 600 };

struct ph_pairs {
    const struct ph_http_header *items;
    size_t count;
};

struct ph_http_spec {
    const char *url, *method, *body, *contains;
    struct ph_pairs headers;
    uint64_t timeout, cert_valid_for; /* 0: none */
    unsigned retries;
    bool expects_redirect;
    uint8_t expected[PH_STATUS_LIMIT / 8]; /* a bit for each status */
};

/* One job's settings. Durations are nanoseconds; 0 and NULL mean none. Paths are absolute. */
struct ph_spec {
    const char *name;
    struct ph_config *config;
    uint64_t fingerprint; /* the same for the same settings, wherever they stand in the file */

    enum ph_action action;
    unsigned line;    /* of an inline script's first */
    const char *text; /* the script, the file's path or the command */
    const struct ph_http_spec *http;
    struct ph_pairs env;
    const struct ph_mode *mode;
    const char *html;
    const char **clicks; /* ends in NULL */
    bool polyfill;

    uint64_t every;
    const struct ph_cron *cron;
    const char *token; /* of its webhook */
    size_t max_body;
    bool run_missed;
    bool called;  /* some job's on_failure or on_recovery names it */
    bool service; /* nothing triggers it, so it starts with the daemon */
    bool at_start;

    enum ph_overlap overlap;
    enum ph_restart restart;
    uint64_t timeout, memory;
    unsigned fail_after;
    const struct ph_spec *on[PH_EDGES];
};

struct ph_config {
    unsigned holders;
    struct ph_arena arena;
    const char *path, *folder;

    struct ph_zone zone;
    const char *timezone; /* NULL for the machine's */
    const char *listen_host, *listen_port;
    const char *state;
    const char *log_file;
    bool log_json;
    uint64_t grace;
    unsigned concurrency, http_concurrency;

    struct ph_spec *specs;
    size_t count;
    struct ph_table by_name;
};

/* Whether the file's name says that it is a config. */
bool ph_config_named(const char *path);

/*
 * `mode`, unless NULL, overrides the file's modes. Returns a config held once,
 * or NULL with every mistake described in `report`.
 */
struct ph_config *ph_config_load(const char *path, const struct ph_mode *mode,
                                 struct ph_buffer *report);

struct ph_config *ph_config_hold(struct ph_config *config);
void ph_config_drop(struct ph_config *config);

/* Returns NULL, and the closest name in `problem`, if there is no such job. */
const struct ph_spec *ph_config_job(const struct ph_config *config, const char *name,
                                    struct ph_problem *problem);

/*
 * A config's state folder, found with no regard for mistakes or unset variables
 * elsewhere in it. The caller frees it. Returns NULL with the reason in `report`.
 */
char *ph_config_locate(const char *path, struct ph_buffer *report);

#endif
