#include "js/host/shared_memory.h"

#include <stdalign.h>
#include <stdlib.h>

/* ---- Memory ---- */

struct block {
    atomic_size_t users;
    alignas(max_align_t) uint8_t bytes[];
};

atomic_bool ph_js_memory_was_shared;

void ph_js_shared_keep(void *bytes)
{
    ph_js_memory_was_shared = true;
    PH_CONTAINER(bytes, struct block, bytes)->users++;
}

void ph_js_shared_drop(void *bytes)
{
    struct block *block = PH_CONTAINER(bytes, struct block, bytes);
    if (--block->users == 0)
        free(block);
}

static void *allocate(void *ctx, size_t size)
{
    struct block *block = malloc(sizeof(*block) + size);
    if (!block) {
        JS_ThrowOutOfMemory(ctx);
        return NULL;
    }
    atomic_init(&block->users, 1);
    return block->bytes;
}

static void keep(void *ctx, void *bytes)
{
    (void)ctx;
    ph_js_shared_keep(bytes);
}

static void drop(void *ctx, void *bytes)
{
    (void)ctx;
    ph_js_shared_drop(bytes);
}

void ph_js_shared_attach(struct ph_js *js)
{
    JS_SetSharedArrayBufferFunctions(
        js->rt, &(JSSharedArrayBufferFunctions){allocate, drop, keep, js->ctx});
}

/* ---- Waits ---- */

/* The engine has one mutex for all waits, which also guards each runtime's `sleeping_on`. */
static pthread_mutex_t *_Atomic engine_mutex;

int ph_js_plain_wait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                     const struct timespec *until)
{
    return until ? pthread_cond_clockwait(condition, mutex, CLOCK_MONOTONIC, until)
                 : pthread_cond_wait(condition, mutex);
}

ph_js_wait_fn *ph_js_wait = ph_js_plain_wait;

enum ph_wait_result ph_js_atomics_wait(struct ph_engine *engine, pthread_cond_t *condition,
                                       pthread_mutex_t *mutex, int64_t timeout)
{
    struct ph_js *js = JS_GetRuntimeOpaque(engine->rt);
    bool ends = timeout < (int64_t)(INT64_MAX / PH_MS);
    struct timespec until =
        ph_timespec(ends ? ph_read_clock(CLOCK_MONOTONIC) + (uint64_t)timeout * PH_MS : 0);
    engine_mutex = mutex;
    js->sleeping_on = condition;
    int error = js->exiting ? 0 : ph_js_wait(condition, mutex, ends ? &until : NULL);
    js->sleeping_on = NULL;
    return js->exiting ? PH_WAIT_INTERRUPTED : error ? PH_WAIT_TIMED_OUT : PH_WAIT_WOKEN;
}

void ph_js_end_wait(struct ph_js *js)
{
    /* If this is NULL, a wait that begins now will see `exiting`. */
    pthread_mutex_t *mutex = engine_mutex;
    if (!mutex)
        return;
    pthread_mutex_lock(mutex);
    if (js->sleeping_on)
        pthread_cond_signal(js->sleeping_on);
    pthread_mutex_unlock(mutex);
}
