/* A loop's own worker threads, started as work arrives. */
#ifndef PH_LOOP_POOL_H
#define PH_LOOP_POOL_H

#include <pthread.h>

#include "phased.h"

int ph_pool_submit(struct ph_loop *loop, struct ph_work *work);

/* Appends the tasks of the work that has finished to `queue`, in finishing order. */
void ph_pool_collect(struct ph_loop *loop, struct ph_link *queue);

/* Whether any work waits, runs or has yet to be collected. */
bool ph_pool_busy(struct ph_loop *loop);

/* Waits for the work that has begun and ends the threads. No more callbacks come. */
void ph_pool_close(struct ph_loop *loop);

/* On the loop's thread: queues the work's callback for the next poll phase. */
void ph_work_finished(struct ph_loop *loop, struct ph_work *work);

/* Starts a joinable thread with every signal blocked. */
int ph_thread_start(pthread_t *thread, void *(*run)(void *), void *data, size_t stack);

#endif
