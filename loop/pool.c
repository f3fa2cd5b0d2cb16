#include "loop/pool.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>

#include "loop/loop.h"

enum { THREADS = 4, STACK_SIZE = 8 << 20 };

/*
 * Waking a thread costs far more than most work. So one idle thread at a time is the scout: it
 * is on its way to the queue, or spins there, and wakes the next only if it leaves work behind.
 */
struct ph_pool {
    pthread_mutex_t lock; /* guards all below, and each work's `place` and `taken` */
    pthread_cond_t arrived;
    struct ph_link waiting, finished;
    atomic_int waiting_count; /* a scout reads it without the lock */
    int idle, asleep;
    struct ph_spin spin; /* the scout's */
    bool has_scout, spinning, closing;
    struct ph_poller *poller;
    int started;
    pthread_t threads[THREADS];
};

static struct ph_work *shift_work(struct ph_link *list)
{
    struct ph_link *link = ph_list_shift(list);
    return link ? PH_CONTAINER(link, struct ph_work, place) : NULL;
}

/* Unlocks, and wakes a scout if work waits with none on the way. */
static void unlock_and_call_scout(struct ph_pool *pool)
{
    bool needed = pool->waiting_count && pool->asleep && !pool->has_scout && !pool->spinning;
    pool->has_scout |= needed;
    pthread_mutex_unlock(&pool->lock);
    if (needed)
        pthread_cond_signal(&pool->arrived);
}

/* With the lock held. Returns NULL once the pool is closing. */
static struct ph_work *take_work(struct ph_pool *pool)
{
    if (!pool->waiting_count && !pool->has_scout && !pool->spinning && !pool->poller->never_spins) {
        pool->spinning = true;
        pthread_mutex_unlock(&pool->lock);
        ph_spin_on(&pool->spin, &pool->waiting_count);
        pthread_mutex_lock(&pool->lock);
        pool->spinning = false;
    }
    while (!pool->waiting_count && !pool->closing) {
        pool->asleep++;
        pthread_cond_wait(&pool->arrived, &pool->lock);
        pool->asleep--;
        pool->has_scout = false;
    }
    return pool->closing ? NULL : shift_work(&pool->waiting);
}

static void *serve(void *data)
{
    struct ph_pool *pool = data;
    pthread_mutex_lock(&pool->lock);
    for (struct ph_work *work; (work = take_work(pool));) {
        work->taken = true;
        pool->waiting_count--;
        pool->idle--;
        unlock_and_call_scout(pool);

        work->run(work->task.data);

        pthread_mutex_lock(&pool->lock);
        pool->idle++;
        bool is_first = ph_list_empty(&pool->finished);
        ph_list_append(&pool->finished, &work->place);
        if (is_first) {
            pthread_mutex_unlock(&pool->lock);
            ph_poller_interrupt(pool->poller);
            pthread_mutex_lock(&pool->lock);
        }
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

int ph_thread_start(pthread_t *thread, void *(*run)(void *), void *data, size_t stack)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack);
    sigset_t all, former;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &former);
    int error = pthread_create(thread, &attributes, run, data);
    pthread_sigmask(SIG_SETMASK, &former, NULL);
    pthread_attr_destroy(&attributes);
    return -error;
}

static struct ph_pool *open_pool(struct ph_loop *loop)
{
    struct ph_pool *pool = calloc(1, sizeof(*pool));
    if (!pool)
        return NULL;
    /* A spinning scout comes for the lock a moment before it is free. */
    pool->lock = (pthread_mutex_t)PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
    pthread_cond_init(&pool->arrived, NULL);
    ph_list_init(&pool->waiting);
    ph_list_init(&pool->finished);
    pool->poller = &loop->poller;
    return pool;
}

int ph_pool_submit(struct ph_loop *loop, struct ph_work *work)
{
    if (!loop->pool && !(loop->pool = open_pool(loop)))
        return -ENOMEM;
    struct ph_pool *pool = loop->pool;
    pthread_mutex_lock(&pool->lock);
    if (pool->waiting_count >= pool->idle && pool->started < THREADS &&
        ph_thread_start(&pool->threads[pool->started], serve, pool, STACK_SIZE) == 0) {
        pool->started++;
        pool->idle++;
    }
    bool served = pool->started > 0;
    if (served) {
        work->taken = false;
        ph_list_append(&pool->waiting, &work->place);
        pool->waiting_count++;
    }
    unlock_and_call_scout(pool);
    return served ? 0 : -EAGAIN;
}

void ph_pool_collect(struct ph_loop *loop, struct ph_link *queue)
{
    struct ph_pool *pool = loop->pool;
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    for (struct ph_work *work; (work = shift_work(&pool->finished));)
        ph_list_append(queue, &work->task.link);
    pthread_mutex_unlock(&pool->lock);
}

bool ph_pool_busy(struct ph_loop *loop)
{
    struct ph_pool *pool = loop->pool;
    if (!pool)
        return false;
    pthread_mutex_lock(&pool->lock);
    bool busy =
        pool->waiting_count || pool->idle < pool->started || !ph_list_empty(&pool->finished);
    pthread_mutex_unlock(&pool->lock);
    return busy;
}

void ph_pool_close(struct ph_loop *loop)
{
    struct ph_pool *pool = loop->pool;
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->arrived);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->started; i++)
        pthread_join(pool->threads[i], NULL);
    pthread_cond_destroy(&pool->arrived);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
    loop->pool = NULL;
}

void ph_work_finished(struct ph_loop *loop, struct ph_work *work)
{
    ph_list_append(&loop->ready, &work->task.link);
}

int ph_work_submit(struct ph_loop *loop, struct ph_work *work, void (*run)(void *data),
                   ph_callback done, void *data)
{
    return ph_work_submit_named(loop, work, NULL, run, done, data);
}

int ph_work_submit_named(struct ph_loop *loop, struct ph_work *work, const char *name,
                         void (*run)(void *data), ph_callback done, void *data)
{
    ph_task_init(&work->task, done, data);
    work->name = name;
    work->file = NULL;
    work->run = run;
    work->taken = true; /* until a pool queues it: other worlds cannot cancel */
    ph_task_activate(loop, &work->task, PH_KIND_WORK, 0);
    int error = loop->world->work(loop->world, loop, work);
    if (error)
        ph_cancel(loop, &work->task);
    return error;
}

int ph_work_cancel(struct ph_loop *loop, struct ph_work *work)
{
    struct ph_pool *pool = loop->pool;
    if (!pool)
        return -EBUSY;
    pthread_mutex_lock(&pool->lock);
    bool waiting = !work->taken;
    if (waiting) {
        work->taken = true;
        ph_unlink(&work->place);
        pool->waiting_count--;
    }
    pthread_mutex_unlock(&pool->lock);
    if (!waiting)
        return -EBUSY;
    ph_cancel(loop, &work->task);
    return 0;
}
