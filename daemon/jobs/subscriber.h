/* How the folders above hear what happens to jobs, which know none of them. */
#ifndef PH_DAEMON_JOBS_SUBSCRIBER_H
#define PH_DAEMON_JOBS_SUBSCRIBER_H

#include "daemon/jobs/job.h"
#include "daemon/jobs/notice.h"

enum ph_urgency { PH_SAVED, PH_ROUTINE, PH_URGENT };

enum ph_ending {
    PH_RUN_FINISHED,  /* it succeeded, failed or was interrupted, and is in its job's record */
    PH_RUN_STOPPED,   /* the daemon ended it or its job has left the config, so it is neither */
    PH_RUN_CANCELLED, /* it left the queue without starting */
};

struct ph_run_end {
    const struct ph_job_run *run; /* ph_run_output_end(&run->output, …) gives its last lines */
    const struct ph_run_outcome *outcome;
    enum ph_ending how;
    bool new_state; /* it changed `job.state` */
};

/* Any callback may be NULL. One may ph_unlink() its own subscriber, but no other. */
struct ph_subscriber {
    void (*on_start)(struct ph_subscriber *self, const struct ph_job_run *run);
    void (*on_line)(struct ph_subscriber *self, const struct ph_job_run *run,
                    const struct ph_line *line);
    /* Before the run is freed, or queued for another try. */
    void (*on_end)(struct ph_subscriber *self, const struct ph_run_end *end);
    /* A service has stayed up for long enough to count as a success. */
    void (*on_settled)(struct ph_subscriber *self, struct ph_daemon_job *job);
    /* A failed run has lost its retry, and so has joined the streak. A reload may be under way. */
    void (*on_retry_lost)(struct ph_subscriber *self, struct ph_daemon_job *job);
    /* A job's record or state has changed, other than by the end of a run. */
    void (*on_change)(struct ph_subscriber *self, struct ph_daemon_job *job,
                      enum ph_urgency urgency);
    /* A job has left the config, and has nothing to keep but perhaps its `triggered`. */
    void (*on_forget)(struct ph_subscriber *self, struct ph_daemon_job *job);
    /* A durable run is new or has changed; it will not be run again. */
    void (*on_keep)(struct ph_subscriber *self, const struct ph_job_run *run);
    void (*on_release)(struct ph_subscriber *self, const struct ph_job_run *run);
    /* The same for a message to a channel. */
    void (*on_keep_notice)(struct ph_subscriber *self, const struct ph_notice *notice);
    void (*on_release_notice)(struct ph_subscriber *self, const struct ph_notice *notice);
    struct ph_link link;
};

/* Subscribers hear each event in the order in which they subscribed. */
static inline void ph_jobs_subscribe(struct ph_jobs *jobs, struct ph_subscriber *subscriber)
{
    ph_list_append(&jobs->subscribers, &subscriber->link);
}

#define PH_PUBLISH(jobs, callback, ...)                                                            \
    do {                                                                                           \
        struct ph_link *list_ = &(jobs)->subscribers;                                              \
        for (struct ph_link *link_ = list_->next, *next_; link_ != list_; link_ = next_) {         \
            struct ph_subscriber *subscriber_ = PH_CONTAINER(link_, struct ph_subscriber, link);   \
            next_ = link_->next;                                                                   \
            if (subscriber_->callback)                                                             \
                subscriber_->callback(subscriber_, __VA_ARGS__);                                   \
        }                                                                                          \
    } while (0)

#endif
