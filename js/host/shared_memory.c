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

/*
 * ---- Waits ----
 *
 * The engine's Atomics.wait() sleeps on a condition of its own, which no
 * interrupt reaches. The linker sends that sleep through here, so that we learn
 * the condition. The engine's one mutex for all waits guards our copy of it.
 */

static _Thread_local struct ph_js_sleeper *this_threads_sleeper;
static _Thread_local bool in_atomics_wait;
static pthread_mutex_t *_Atomic engine_mutex;

// NOLINTBEGIN(bugprone-reserved-identifier)
__typeof__(pthread_cond_wait) __real_pthread_cond_wait, __wrap_pthread_cond_wait;
__typeof__(pthread_cond_timedwait) __real_pthread_cond_timedwait, __wrap_pthread_cond_timedwait;

int ph_js_plain_wait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                     const struct timespec *until)
{
    return until ? __real_pthread_cond_timedwait(condition, mutex, until)
                 : __real_pthread_cond_wait(condition, mutex);
}

ph_js_wait_fn *ph_js_wait = ph_js_plain_wait;

static int sleep_on(pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *until)
{
    struct ph_js_sleeper *sleeper = in_atomics_wait ? this_threads_sleeper : NULL;
    if (sleeper) {
        engine_mutex = mutex;
        if (sleeper->js->exiting)
            return 0;
        sleeper->condition = condition;
    }
    int result = ph_js_wait(condition, mutex, until);
    if (sleeper)
        sleeper->condition = NULL;
    return result;
}

int __wrap_pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex)
{
    return sleep_on(condition, mutex, NULL);
}

int __wrap_pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                  const struct timespec *until)
{
    return sleep_on(condition, mutex, until);
}
// NOLINTEND(bugprone-reserved-identifier)

static JSValue wait(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int magic,
                    JSValue *engine_wait)
{
    (void)magic;
    struct ph_js *js = ph_js_of(ctx);
    in_atomics_wait = true;
    JSValue result = JS_Call(ctx, *engine_wait, self, argc, argv);
    in_atomics_wait = false;
    if (!js->exiting)
        return result;
    JS_FreeValue(ctx, result);
    return ph_js_exit(js, js->exit_code);
}

void ph_js_sleeper_attach(struct ph_js_sleeper *sleeper, struct ph_js *js)
{
    JSContext *ctx = js->ctx;
    sleeper->js = js;
    this_threads_sleeper = sleeper;
    JS_SetCanBlock(js->rt, true);

    JSValue global = JS_GetGlobalObject(ctx);
    JSValue atomics = JS_GetPropertyStr(ctx, global, "Atomics");
    JSValue engine_wait = JS_GetPropertyStr(ctx, atomics, "wait");
    JSValue ours = JS_NewCFunctionData(ctx, wait, 4, 0, 1, &engine_wait);
    if (!JS_IsException(ours))
        JS_SetPropertyStr(ctx, atomics, "wait", ours);
    JS_FreeValue(ctx, engine_wait);
    JS_FreeValue(ctx, atomics);
    JS_FreeValue(ctx, global);
}

void ph_js_sleeper_rouse(struct ph_js_sleeper *sleeper)
{
    /* If this is NULL, a wait that begins now will see `exiting`. */
    pthread_mutex_t *mutex = engine_mutex;
    if (!mutex)
        return;
    pthread_mutex_lock(mutex);
    if (sleeper->condition)
        pthread_cond_signal(sleeper->condition);
    pthread_mutex_unlock(mutex);
}
