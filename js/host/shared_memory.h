/* SharedArrayBuffers, whose memory outlives any one runtime, and waits on them. */
#ifndef PH_JS_HOST_SHARED_MEMORY_H
#define PH_JS_HOST_SHARED_MEMORY_H

#include <pthread.h>

#include "js/host/host.h"

/* Before the runtime makes its first SharedArrayBuffer. */
void ph_js_shared_attach(struct ph_js *js);

/* Count the users of a SharedArrayBuffer's bytes. */
void ph_js_shared_keep(void *bytes);
void ph_js_shared_drop(void *bytes);

/* Where a runtime sleeps in Atomics.wait(). */
struct ph_js_sleeper {
    struct ph_js *js;
    pthread_cond_t *condition;
};

/* On the runtime's thread: lets it wait, and ph_js_sleeper_rouse() end that. */
void ph_js_sleeper_attach(struct ph_js_sleeper *sleeper, struct ph_js *js);

/* From any thread, once the runtime's `exiting` is set. */
void ph_js_sleeper_rouse(struct ph_js_sleeper *sleeper);

/* Whether a SharedArrayBuffer has ever been put in a message. */
extern atomic_bool ph_js_memory_was_shared;

/* Every wait on a condition calls ph_js_wait, which a tool may replace. `until` may be NULL. */
typedef int ph_js_wait_fn(pthread_cond_t *condition, pthread_mutex_t *mutex,
                          const struct timespec *until);
ph_js_wait_fn ph_js_plain_wait;
extern ph_js_wait_fn *ph_js_wait;

#endif
