/* Decides when a job's channels are told: as it starts failing, while it does, and as it recovers.
 */
#ifndef PH_DAEMON_NOTIFY_NOTIFIER_H
#define PH_DAEMON_NOTIFY_NOTIFIER_H

#include "daemon/jobs/subscriber.h"
#include "daemon/notify/outbox.h"

struct ph_notifier {
    struct ph_jobs *jobs;
    struct ph_subscriber subscriber;
    struct ph_outboxes outboxes;
    struct ph_link failures;
    struct ph_table failures_by_job;
};

/* Call it after ph_alerts_open(), whose verdict on each run it passes on. */
void ph_notifier_open(struct ph_notifier *notifier, struct ph_jobs *jobs);
void ph_notifier_close(struct ph_notifier *notifier);

/* Before the jobs take up a config: tells the channels that it adds to or takes off an incident. */
void ph_notifier_hand_over(struct ph_notifier *notifier);

/* Looks at every job, once they have taken up a config. */
void ph_notifier_review(struct ph_notifier *notifier);

#endif
