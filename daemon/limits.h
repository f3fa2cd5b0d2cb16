/* Every limit on input and on what the daemon holds. docs/limits.md states them. */
#ifndef PH_DAEMON_LIMITS_H
#define PH_DAEMON_LIMITS_H

enum {
    PH_KIB = 1 << 10,
    PH_MIB = 1 << 20,

    PH_MOST_FILE_BYTES = 16 * PH_MIB, /* a config, or its env_file */
    PH_MOST_DEPTH = 64,
    PH_MOST_VALUES = 1000000,             /* with aliases expanded */
    PH_MOST_EXPANDED_BYTES = 64 * PH_MIB, /* by aliases, and again by variables */
    PH_MOST_MISTAKES = 1000,
    PH_MOST_NAME_BYTES = 128,

    PH_MOST_LINE_BYTES = 64 * PH_KIB,
    PH_MOST_STDERR_BYTES = 2 * PH_KIB, /* in an alert */
    PH_MOST_LOG_BACKLOG = PH_MIB,
    PH_MOST_STATE_BYTES = 4 * PH_MIB, /* one job.state */

    PH_MOST_WAITING = 256, /* runs of one job */
    PH_MOST_WAITING_BYTES = 32 * PH_MIB,
    PH_MOST_BODY_BYTES = 32 * PH_MIB, /* that max_body may allow */
    PH_MOST_CONNECTIONS = 512,

    PH_MOST_CONTROL_REQUEST = 64 * PH_KIB,
    PH_MOST_CONTROL_BACKLOG = 4 * PH_MIB,
};

#define PH_QUEUE_IS_FULL "the job's queue is at its limit of 256 runs or 32 MiB"

#endif
