/* A message about a job that one channel has yet to take. `jobs->notices` has all, oldest first. */
#ifndef PH_DAEMON_JOBS_NOTICE_H
#define PH_DAEMON_JOBS_NOTICE_H

#include "daemon/jobs/job.h"

/* What is saved of it. Text is in jansson strings, which the saving thread shares. */
struct ph_notice_record {
    int64_t id;
    json_t *channel, *job;
    json_t *event;         /* JSON, as docs/notifications.md describes it */
    int64_t first_failure; /* Unix milliseconds, or 0 */
};

struct ph_notice {
    struct ph_link link;
    struct ph_notice_record record;
    unsigned failures; /* since the daemon started */
    char *error;       /* of the last try, masked; or NULL */
    uint64_t tried;    /* when that ended, on the monotonic clock; or 0 */
    struct ph_link in_outbox;
};

/* Takes the record's references. */
struct ph_notice *ph_notice_add(struct ph_jobs *jobs, struct ph_notice_record record);
void ph_notice_free(struct ph_notice *notice);

/* The notice that follows `link` in the list, or NULL. */
struct ph_notice *ph_notice_after(const struct ph_jobs *jobs, const struct ph_link *link);

#define PH_EACH_NOTICE(jobs, notice)                                                               \
    for (struct ph_notice * (notice) = ph_notice_after(jobs, &(jobs)->notices); (notice);          \
         (notice) = ph_notice_after(jobs, &(notice)->link))

#endif
