/*
 * When a page with workers has nothing left to do. A browser's worker waits for
 * messages for ever, so the page lives until every thread is idle with no
 * message on its way. All of this is guarded by ph_ports_lock.
 */
#ifndef PH_JS_WEBAPI_MESSAGING_ACTIVITY_H
#define PH_JS_WEBAPI_MESSAGING_ACTIVITY_H

#include "js/host/host.h"

/* One thread's part. */
struct ph_activity {
    struct ph_activity *page; /* NULL on a thread that takes no part */
    size_t busy;              /* in the page's: the threads that are not idle */
    bool idle;
    struct ph_js *js;
    struct ph_js_resource resource;
    struct ph_wake keeper; /* keeps the loop alive */
    struct ph_task hook;
};

struct ph_activity *ph_activity_here(void);

/* Before a thread starts: counts it as busy, and returns what it must join. */
struct ph_activity *ph_activity_expect(struct ph_js *parent);

/* On that thread. */
void ph_activity_join(struct ph_js *js, struct ph_activity *page);

/* With the lock held: that thread has ended, or never began. */
void ph_activity_leave(struct ph_activity *page);

/* With the lock held: this thread wakes `other`. */
void ph_activity_wake(struct ph_activity *other);

#endif
