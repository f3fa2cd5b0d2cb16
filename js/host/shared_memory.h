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

/* The engine's `wait`. */
enum ph_wait_result ph_js_atomics_wait(struct ph_engine *engine, pthread_cond_t *condition,
                                       pthread_mutex_t *mutex, int64_t timeout);

/* Its `wait_async`, in async_wait.c. */
JSValue ph_js_atomics_wait_async(JSContext *ctx, struct ph_async_waiter *waiter, JSValueConst array,
                                 double timeout, struct ph_wait_notice **notice);

/* Wakes a runtime from Atomics.wait(). From any thread, once its `exiting` is set. */
void ph_js_end_wait(struct ph_js *js);

/* Whether a SharedArrayBuffer has ever been put in a message. */
extern atomic_bool ph_js_memory_was_shared;

/*
 * A script's thread waits on a condition through ph_js_wait, which a tool may replace. `until` is
 * on the monotonic clock, or NULL.
 */
typedef int ph_js_wait_fn(pthread_cond_t *condition, pthread_mutex_t *mutex,
                          const struct timespec *until);
ph_js_wait_fn ph_js_plain_wait;
extern ph_js_wait_fn *ph_js_wait;

#endif
