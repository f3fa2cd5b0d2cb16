/* What the checks share: a time limit, and a verdict that any callback may give. */
#ifndef PH_DAEMON_KINDS_CHECK_H
#define PH_DAEMON_KINDS_CHECK_H

#include "daemon/config/fields.h"
#include "daemon/kinds/execution.h"

#define PH_CHECK_TIMEOUT (10 * PH_SECOND)

struct ph_check {
    struct ph_execution execution;
    struct ph_config *config; /* held, since a reload may come before the verdict */
    const void *settings;
    uint64_t began, timeout;
    const char *awaited; /* for the message at the timeout, such as "a connection" */
    struct ph_timer timer;
    struct ph_task reporter;
    struct ph_run_outcome outcome;
    char *result; /* NULL until the verdict */
};

enum ph_verdict {
    PH_CHECK_PASSED,
    PH_CHECK_WRONG, /* an answer came, and so there is a response time */
    PH_CHECK_UNANSWERED
};

void ph_check_begin(struct ph_check *check);

/* Makes it fail after `timeout`. */
void ph_check_limit(struct ph_check *check, uint64_t timeout, const char *awaited);

/* Ends the run in a later callback. Only the first verdict counts, and none after a stop. */
void ph_check_conclude(struct ph_check *check, enum ph_verdict verdict, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* For a kind's table. A kind that holds more calls ph_check_release() last. */
bool ph_check_stop(struct ph_execution *execution, uint64_t timeout);
void ph_check_release(struct ph_execution *execution);
void ph_check_describe(const struct ph_spec *spec, const struct ph_run_outcome *outcome,
                       struct ph_buffer *out);

#endif
