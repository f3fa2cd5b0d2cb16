/* Every limit on input and on what the daemon holds. docs/limits.md states them. */
#ifndef PH_DAEMON_UTIL_LIMITS_H
#define PH_DAEMON_UTIL_LIMITS_H

enum {
    PH_KIB = 1 << 10,
    PH_MIB = 1 << 20,

    PH_MAX_FILE_BYTES = 16 * PH_MIB, /* a config, or its env_file */
    PH_MAX_SEARCHED_BYTES = PH_MIB,  /* a file that a command names */
    PH_MAX_INCLUDED_FILES = 10000,
    PH_MAX_DEPTH = 64,
    PH_MAX_VALUES = 1000000,             /* with aliases expanded */
    PH_MAX_EXPANDED_BYTES = 64 * PH_MIB, /* by aliases, and again by variables */
    PH_MAX_CONFIG_ERRORS = 1000,
    PH_MAX_NAME_BYTES = 128,
    PH_MAX_STATE_PATH_BYTES = 490, /* SQLite takes 512, with its files' names */

    PH_MAX_LINE_BYTES = 64 * PH_KIB,
    PH_MAX_STDERR_BYTES = 2 * PH_KIB,  /* in an alert */
    PH_MAX_KEPT_OUTPUT = 128 * PH_KIB, /* of one run */
    PH_MAX_HISTORY_BACKLOG = 16 * PH_MIB,
    PH_MAX_LOG_BACKLOG = PH_MIB,
    PH_MAX_STATE_BYTES = 4 * PH_MIB, /* one job.state */

    PH_MAX_NOTICE_OUTPUT_BYTES = 2 * PH_KIB,
    PH_MAX_NOTICES = 32, /* about one job, for one channel */

    PH_MAX_WAITING = 256, /* runs of one job */
    PH_MAX_WAITING_BYTES = 32 * PH_MIB,
    PH_MAX_BODY_BYTES = 32 * PH_MIB,        /* that max_body may allow */
    PH_MAX_UNVERIFIED_BYTES = 128 * PH_MIB, /* of bodies whose signatures are yet to be checked */
    PH_MAX_DELIVERIES = 100000,             /* whose ids are remembered */
    PH_MAX_JSON_BYTES = 4 * PH_MIB,         /* of a response that `json` tests */
    PH_MAX_CONNECTIONS = 512,

    PH_MAX_CONTROL_REQUEST = 64 * PH_KIB,
    PH_MAX_CONTROL_BACKLOG = 4 * PH_MIB,
};

#define PH_QUEUE_IS_FULL "the job's queue is at its limit of 256 runs or 32 MiB"

#endif
