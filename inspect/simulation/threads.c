#include "inspect/simulation/threads.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "js/host/shared_memory.h"

struct ph_link ph_sim_threads = {&ph_sim_threads, &ph_sim_threads};
_Thread_local struct ph_sim_thread *ph_current_thread;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct ph_sim_thread *holder; /* NULL while all are blocked */
static void (*sleep_alone)(uint64_t duration);

struct ph_sim_thread *ph_threads_next(void)
{
    for (struct ph_link *at = ph_current_thread->link.next; at != &ph_current_thread->link;
         at = at->next)
        if (at != &ph_sim_threads && !PH_CONTAINER(at, struct ph_sim_thread, link)->blocked)
            return PH_CONTAINER(at, struct ph_sim_thread, link);
    return ph_current_thread;
}

bool ph_threads_any_blocked(void)
{
    PH_EACH_THREAD (thread)
        if (thread->blocked)
            return true;
    return false;
}

void ph_threads_detach_loop(void)
{
    ph_current_thread->loop = NULL;
}

static void take(void)
{
    pthread_mutex_lock(&lock);
    ph_current_thread->blocked = false;
    while (holder && holder != ph_current_thread)
        ph_js_plain_wait(&ph_current_thread->given, &lock, NULL);
    holder = ph_current_thread;
    pthread_mutex_unlock(&lock);
}

void ph_threads_switch_to(struct ph_sim_thread *other)
{
    pthread_mutex_lock(&lock);
    holder = other;
    pthread_cond_signal(&other->given);
    pthread_mutex_unlock(&lock);
    take();
}

/* Gives up the turn without waiting for it to come back. */
static void step_aside(bool for_good)
{
    pthread_mutex_lock(&lock);
    ph_current_thread->blocked = true;
    holder = ph_threads_next() == ph_current_thread ? NULL : ph_threads_next();
    if (for_good)
        ph_unlink(&ph_current_thread->link);
    if (holder)
        pthread_cond_signal(&holder->given);
    pthread_mutex_unlock(&lock);
}

static int wait_aside(pthread_cond_t *condition, pthread_mutex_t *mutex,
                      const struct timespec *until)
{
    bool aside = ph_current_thread && !ph_threads_only_one();
    if (aside)
        step_aside(false);
    int result = ph_js_plain_wait(condition, mutex, until);
    if (aside) {
        ph_current_thread->deadline = 0;
        pthread_mutex_unlock(mutex);
        take();
        pthread_mutex_lock(mutex);
    }
    return result;
}

static int wait_in_turn(pthread_cond_t *condition, pthread_mutex_t *mutex,
                        const struct timespec *until)
{
    if (!until || !ph_current_thread || !ph_threads_only_one())
        return wait_aside(condition, mutex, until);
    uint64_t end = (uint64_t)until->tv_sec * PH_SECOND + (uint64_t)until->tv_nsec;
    uint64_t now = ph_read_clock(CLOCK_MONOTONIC);
    /* A wait counts whole milliseconds, from a moment ago. */
    sleep_alone(end > now ? (end - now + PH_MS - 1) / PH_MS * PH_MS : 0);
    return ETIMEDOUT;
}

struct start {
    struct ph_sim_thread thread;
    void *(*run)(void *);
    void *data;
};

static void *run_in_turn(void *data)
{
    struct start *start = data;
    ph_current_thread = &start->thread;
    take();
    start->run(start->data);
    step_aside(true);
    free(start);
    return NULL;
}

int ph_threads_start(const struct ph_world *world, void *(*run)(void *), void *data, size_t stack)
{
    static unsigned started;
    struct start *start = calloc(1, sizeof(*start));
    if (!start)
        return -ENOMEM;
    *start = (struct start){.thread = {.number = ++started, .given = PTHREAD_COND_INITIALIZER},
                            .run = run,
                            .data = data};
    int error = ph_world_real.thread(world, run_in_turn, start, stack);
    if (error)
        free(start);
    else
        ph_list_append(&ph_sim_threads, &start->thread.link);
    return error;
}

void ph_threads_begin(void (*sleep)(uint64_t duration))
{
    static struct ph_sim_thread first = {.given = PTHREAD_COND_INITIALIZER};
    sleep_alone = sleep;
    ph_js_wait = wait_in_turn;
    holder = ph_current_thread = &first;
    ph_list_append(&ph_sim_threads, &first.link);
}
