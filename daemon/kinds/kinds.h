/* The kinds of job. */
#ifndef PH_DAEMON_KINDS_KINDS_H
#define PH_DAEMON_KINDS_KINDS_H

#include "daemon/config/kind.h"

/* In the order in which messages name them, and then NULL. */
extern const struct ph_job_ops *const ph_job_kinds[];

#endif
