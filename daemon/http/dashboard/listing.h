/* One page of jobs, with the failing ones first, so that an answer's size is bounded. */
#ifndef PH_DAEMON_HTTP_DASHBOARD_LISTING_H
#define PH_DAEMON_HTTP_DASHBOARD_LISTING_H

#include "daemon/http/dashboard/view.h"

enum { PH_PAGE_JOBS = 50 };

struct ph_listing {
    size_t matches, failing; /* on all pages */
    size_t from, count;
    struct ph_daemon_job *jobs[PH_PAGE_JOBS]; /* only until the loop's callback returns */
    const char *names[PH_PAGE_JOBS];
};

/*
 * Lists the jobs whose names contain `find`, from the place that the request's `from` gives, and
 * brings their history up to date. The listing lives as long as the view.
 */
const struct ph_listing *ph_list_jobs(struct ph_view *view, const char *find, bool only_public);

/* Such as "99.95%", rounded down so that only a job with no failure has 100%; or "". */
void ph_add_uptime(struct ph_buffer *out, const struct ph_history_period *period);

#endif
