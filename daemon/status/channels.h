/* How each notification channel is doing. */
#ifndef PH_DAEMON_STATUS_CHANNELS_H
#define PH_DAEMON_STATUS_CHANNELS_H

#include "daemon/jobs/job.h"

struct ph_channel_status {
    const char *name;
    size_t undelivered;
    const char *error; /* of the latest try at any of those, on one line; or NULL */
    uint64_t tried;    /* when that was, on the monotonic clock */
};

/* For free(). They are in the config's order, up to one with no name, and borrow their text. */
struct ph_channel_status *ph_status_channels(const struct ph_jobs *jobs);

#endif
