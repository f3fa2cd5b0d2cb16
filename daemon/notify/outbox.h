/*
 * Each channel's waiting messages. An outbox sends one at a time, at its service's rate, and
 * retries by itself. One job's messages keep their order, and the jobs take turns.
 */
#ifndef PH_DAEMON_NOTIFY_OUTBOX_H
#define PH_DAEMON_NOTIFY_OUTBOX_H

#include "daemon/jobs/job.h"

struct ph_outboxes {
    struct ph_jobs *jobs;
    struct ph_link list;
    struct ph_table by_channel;
    struct ph_timer grace;
};

void ph_outboxes_open(struct ph_outboxes *outboxes, struct ph_jobs *jobs);
void ph_outboxes_close(struct ph_outboxes *outboxes);

/* Follows the jobs' config. The first call also takes up the messages that the store has loaded. */
void ph_outboxes_adopt(struct ph_outboxes *outboxes);

/* Saves and queues a message for one of the config's channels. */
void ph_outboxes_add(struct ph_outboxes *outboxes, const char *channel, json_t *job, json_t *event);

/* Whether a message about the job is waiting for that channel. */
bool ph_outboxes_have(const struct ph_outboxes *outboxes, const char *channel, const char *job);

/* For a daemon that is stopping: what is under way gets this long, and else stays saved. */
void ph_outboxes_stop(struct ph_outboxes *outboxes, uint64_t grace);
bool ph_outboxes_are_sending(const struct ph_outboxes *outboxes);

#endif
