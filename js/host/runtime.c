/* Making a runtime, running its program and freeing it. */
#include "js/host/host.h"

#include <stdlib.h>
#include <string.h>

#include "js/host/builtins.h"
#include "js/host/shared_memory.h"
#include "loop/pool.h"
#include "phases/phases.h"

enum { STACK_RESERVE = 512 << 10 }; /* for the C code that the deepest call may enter */

const struct ph_js_inspector *ph_js_inspector;

/* ---- Running ---- */

struct step {
    struct ph_js *js;
    const char *name;
};

static void on_step(struct ph_loop *loop, void *data)
{
    (void)loop;
    const struct step *step = data;
    ph_js_call_lifecycle(step->js, step->name, 0, NULL);
}

/* Runs one step of the `Lifecycle` as a callback of the loop. Returns false if it threw. */
static bool run_step(struct ph_js *js, const char *name)
{
    struct ph_task task;
    ph_task_init(&task, on_step, &(struct step){js, name});
    return ph_dispatch(js->loop, &task);
}

int ph_js_run(struct ph_js *js)
{
    struct ph_loop *loop = js->loop;
    js->lifecycle = ph_js_require(js->ctx, js->options->entry);
    if (JS_IsException(js->lifecycle)) {
        ph_js_die(js);
        return js->exit_code;
    }

    loop->mode->after_script(loop, run_step(js, "main"));
    do {
        if (!js->exiting && ph_loop_resume(loop, PH_RUN_ALL) < 0) {
            JS_ThrowOutOfMemory(js->ctx);
            ph_js_report(js);
            loop->threw = false;
        }
        if (!loop->alive && run_step(js, "idle"))
            ph_drain(loop);
    } while (loop->alive && !js->exiting);

    run_step(js, "finish");
    /* Of a drain, only the microtasks and the report of rejections are left. */
    for (;;) {
        struct ph_task *task = js->microtasks.next(&js->microtasks, loop);
        if (!task && !js->exiting && js->rejection_count)
            task = &js->judge;
        if (!task)
            break;
        ph_dispatch(loop, task);
    }
    return ph_js_leave(js, js->exit_code);
}

/* ---- Making and freeing ---- */

/*
 * An async generator or a promise's executor turns an interrupt into a rejection, and its caller
 * goes on. With no stack left neither can run again, so an interrupt reaches the caller itself.
 */
static int should_interrupt(JSContext *ctx, void *data)
{
    struct ph_js *js = data;
    if (js->inspector)
        js->inspector->interrupt(js);
    if (js->deadline && ph_read_clock(CLOCK_MONOTONIC) >= js->deadline)
        js->overdue = true;
    if (!js->exiting && !js->overdue)
        return false;
    JS_SetMaxStackSize(JS_GetRuntime(ctx), 1);
    return true;
}

void ph_js_resume(struct ph_js *js)
{
    size_t size = js->options->stack_size;
    js->overdue = false;
    JS_SetMaxStackSize(js->rt, size > 2 * (size_t)STACK_RESERVE ? size - STACK_RESERVE
                                                                : JS_DEFAULT_STACK_SIZE);
}

static int64_t wall_time(struct ph_engine *engine)
{
    struct ph_clock *clock = ((struct ph_js *)JS_GetRuntimeOpaque(engine->rt))->loop->clock;
    return (int64_t)(clock->wall(clock) / 1000);
}

static bool open_runtime(struct ph_js *js)
{
    static const struct ph_engine_host host = {wall_time, ph_js_atomics_wait,
                                               ph_js_atomics_wait_async};
    if (!(js->engine = ph_engine_new(&host)))
        return false;
    js->rt = js->engine->rt;
    JS_SetRuntimeOpaque(js->rt, js);
    JS_SetCanBlock(js->rt, !js->loop->mode->has_task_sources); /* a page may not Atomics.wait() */
    JS_SetInterruptHandler(js->rt, should_interrupt, js);
    ph_js_resume(js);
    return true;
}

JSContext *ph_js_realm_new(struct ph_js *js)
{
    JSContext *ctx = ph_realm_new(js->engine);
    if (!ctx)
        return NULL;
    JS_SetContextOpaque(ctx, js);
    if (ph_js_intl_install(ctx))
        return ctx;
    JS_FreeContext(ctx);
    return NULL;
}

struct ph_js *ph_js_new(struct ph_loop *loop, const struct ph_js_options *options)
{
    struct ph_js *js = calloc(1, sizeof(*js));
    if (!js)
        return NULL;
    js->loop = loop;
    js->options = options;
    js->lifecycle = js->rejections = js->scheduled_by_id = JS_UNDEFINED;
    js->timeout_prototype = js->immediate_prototype = JS_UNDEFINED;
    ph_list_init(&js->resources);
    if (!open_runtime(js)) {
        free(js);
        return NULL;
    }

    js->inspector = options->private ? NULL : ph_js_inspector;
    if (js->inspector)
        js->inspector->enter(js);
    js->started = ph_loop_now(loop);
    if (!(js->ctx = ph_js_realm_new(js)) || !ph_js_builtins_open(js)) {
        ph_js_free(js);
        return NULL;
    }
    ph_js_jobs_attach(js);
    ph_js_shared_attach(js);
    return js;
}

void ph_js_free(struct ph_js *js)
{
    js->exiting = true;
    if (js->inspector)
        js->inspector->leave(js);
    ph_cancel(js->loop, &js->cleanup);
    ph_pool_close(js->loop);
    for (struct ph_link *link; (link = ph_list_shift(&js->resources));) {
        struct ph_js_resource *resource = PH_CONTAINER(link, struct ph_js_resource, link);
        resource->release(js, resource);
    }
    if (js->ctx) {
        JS_FreeValues(js->ctx, js->lifecycle, js->rejections, js->scheduled_by_id,
                      js->timeout_prototype, js->immediate_prototype, js->binder);
        ph_js_builtins_close(js);
        JS_FreeContext(js->ctx);
        js->ctx = NULL;
    }
    ph_engine_free(js->engine);
    js->loop->microtasks = &js->loop->own_microtasks;
    free(js);
}
