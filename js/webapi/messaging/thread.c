/* native:threads, as native.d.ts describes it: a worker is a thread with a loop and a runtime. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "js/host/shared_memory.h"
#include "js/webapi/messaging/activity.h"
#include "js/webapi/messaging/handle.h"

#define MAX_HEAD_START (10 * PH_MS)

enum { MAX_WORKERS = 1024, STACK_SIZE = 24 << 20, EXIT_TERMINATED = 1 };
enum { THREAD_LOCALS = 1 << 20 }; /* they come out of the stack, and a library may have many */

struct worker {
    /* The parent's. */
    struct ph_js_resource resource;
    struct ph_task opener;
    uint32_t id;

    /* The thread's, from its start. */
    struct ph_js_options options;
    struct ph_loop *loop;
    struct ph_port *own_port, *parent_port;
    struct ph_message *last_word; /* made early, as the parent waits for it */
    struct ph_activity *page;     /* NULL unless it is a browser's worker */

    /* Guarded by ph_ports_lock. */
    struct ph_js *js; /* while it may run JavaScript */
    struct ph_wake stop;
    bool may_begin, terminated, ended;
};

static _Thread_local struct worker *this_worker;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static atomic_uint last_id, worker_count;

/* ---- On the worker's thread ---- */

/* Everything reaches the parent through one queue, and so in order. */
static int tell_parent(struct ph_message *message)
{
    if (!message)
        return -ENOMEM;
    pthread_mutex_lock(&ph_ports_lock);
    message = ph_port_push(this_worker->parent_port, message);
    pthread_mutex_unlock(&ph_ports_lock);
    ph_message_free(message);
    return 0;
}

/* The parent writes it in turn, with its own options->write. */
static int write_through_parent(struct ph_js *js, int fd, const char *bytes, size_t size)
{
    int kind = fd == 1 ? PH_MESSAGE_STDOUT : PH_MESSAGE_STDERR;
    return js->exiting ? 0 : tell_parent(ph_message_new(kind, bytes, size));
}

static void on_stop(struct ph_loop *loop, void *data)
{
    (void)data;
    ph_loop_stop(loop);
}

/* Lets the parent interrupt `js`, or nothing. Returns false if it is too late. */
static bool expose(struct worker *worker, struct ph_js *js)
{
    pthread_mutex_lock(&ph_ports_lock);
    worker->js = js;
    bool wanted = !worker->terminated;
    pthread_mutex_unlock(&ph_ports_lock);
    return wanted;
}

/*
 * Real workers are slow to start, and programs count on the code after `new Worker` running
 * first. So this waits for the parent's next task, unless the parent is busy or blocks.
 */
static void give_head_start(struct worker *worker)
{
    /* Under another clock threads take turns, and the parent's comes first. */
    if (worker->loop->clock != &worker->loop->real_clock)
        return;
    struct timespec until = ph_timespec(ph_read_clock(CLOCK_MONOTONIC) + MAX_HEAD_START);
    pthread_mutex_lock(&ph_ports_lock);
    while (!worker->may_begin && !worker->terminated &&
           ph_js_wait(&changed, &ph_ports_lock, &until) == 0)
        continue;
    pthread_mutex_unlock(&ph_ports_lock);
}

static int run_program(struct worker *worker)
{
    struct ph_js *js = ph_js_new(worker->loop, &worker->options);
    if (!js)
        return EXIT_FAILURE;
    JS_SetCanBlock(js->rt, true);
    if (worker->page)
        ph_activity_join(js, worker->page);
    ph_wake_start(worker->loop, &worker->stop, on_stop, NULL);
    ph_unref(worker->loop, &worker->stop.task);

    give_head_start(worker);
    int code = EXIT_SUCCESS;
    if (expose(worker, js)) {
        tell_parent(ph_message_new(PH_MESSAGE_ONLINE, "", 0));
        code = ph_js_run(js);
    }
    if (!expose(worker, NULL))
        code = EXIT_TERMINATED;
    ph_wake_stop(worker->loop, &worker->stop);
    ph_js_free(js);
    return code;
}

/* Frees what the thread owns, whether it ran or not. Then the parent may free the activity. */
static void finish(struct worker *worker, int32_t code)
{
    if (worker->own_port)
        ph_port_close(worker->own_port);
    ph_loop_free(worker->loop);
    memcpy(worker->last_word->bytes, &code, sizeof(code));

    pthread_mutex_lock(&ph_ports_lock);
    worker->last_word = ph_port_push(worker->parent_port, worker->last_word);
    if (worker->page)
        ph_activity_leave(worker->page);
    worker->ended = true;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&ph_ports_lock);
}

static void *run(void *data)
{
    this_worker = data;
    finish(this_worker, run_program(this_worker));
    return NULL;
}

static JSValue take_own_port(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    struct ph_port *port = this_worker->own_port;
    this_worker->own_port = NULL;
    return ph_handle_new(ctx, port);
}

static JSValue fail(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct ph_message *message = ph_message_write(ctx, argv[0], JS_UNDEFINED);
    if (!message)
        return JS_EXCEPTION;
    message->kind = PH_MESSAGE_FAILURE;
    tell_parent(message);
    return JS_UNDEFINED;
}

/* ---- On the parent's thread ---- */

/* The one place where a worker's loop is made, and takes over its parent's seams. */
static int make_loop(struct ph_loop *parent, struct ph_loop **loop)
{
    int error = ph_loop_new(parent->mode, loop);
    if (!error)
        (*loop)->world = parent->world;
    return error;
}

static void let_begin(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct worker *worker = data;
    pthread_mutex_lock(&ph_ports_lock);
    worker->may_begin = true;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&ph_ports_lock);
}

static void interrupt(struct worker *worker)
{
    pthread_mutex_lock(&ph_ports_lock);
    worker->terminated = true;
    pthread_cond_broadcast(&changed);
    if (worker->js) {
        worker->js->exiting = true;
        ph_wake_send(&worker->stop);
        ph_js_end_wait(worker->js);
    }
    pthread_mutex_unlock(&ph_ports_lock);
}

static void free_worker(struct worker *worker)
{
    free((char *)worker->options.entry);
    free((char *)worker->options.file);
    ph_message_free(worker->last_word);
    free(worker);
    worker_count--;
}

/* Ends the thread if it still runs, and waits for that. */
static void release(struct ph_js *js, struct ph_js_resource *resource)
{
    struct worker *worker = PH_CONTAINER(resource, struct worker, resource);
    ph_cancel(js->loop, &worker->opener);
    interrupt(worker);
    pthread_mutex_lock(&ph_ports_lock);
    while (!worker->ended)
        ph_js_wait(&changed, &ph_ports_lock, NULL);
    pthread_mutex_unlock(&ph_ports_lock);
    ph_port_release(worker->parent_port);
    free_worker(worker);
}

static char *copy_text(JSContext *ctx, JSValueConst value)
{
    const char *text = JS_ToCString(ctx, value);
    char *copy = text ? strdup(text) : NULL;
    JS_FreeCString(ctx, text);
    return copy;
}

/* Returns 0 or a negative errno. */
static int prepare(JSContext *ctx, struct worker *worker, JSValueConst entry, JSValueConst file)
{
    const struct ph_js *parent = ph_js_of(ctx);
    worker->options = (struct ph_js_options){
        .entry = copy_text(ctx, entry),
        .file = copy_text(ctx, file),
        .preloads = parent->options->preloads,
        .polyfill = parent->options->polyfill,
        .stack_size = STACK_SIZE - THREAD_LOCALS,
        .write = write_through_parent,
        .owner = parent->options->owner,
    };
    worker->last_word = ph_message_new(PH_MESSAGE_EXIT, &(int32_t){0}, sizeof(int32_t));
    if (++worker_count > MAX_WORKERS)
        return -EUSERS;
    if (!worker->options.entry || !worker->options.file || !worker->last_word)
        return -ENOMEM;
    return make_loop(parent->loop, &worker->loop);
}

static JSClassID thread_class;

static JSValue start(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct ph_js *js = ph_js_of(ctx);
    struct ph_port *parent_port = ph_handle_port(ctx, argv[0]);
    if (!parent_port || !ph_handle_port(ctx, argv[1]))
        return JS_EXCEPTION;
    JSValue thread = JS_NewObjectClass(ctx, (int)thread_class);
    if (JS_IsException(thread))
        return thread;
    struct worker *worker = calloc(1, sizeof(*worker));
    int error = worker ? prepare(ctx, worker, argv[2], argv[3]) : -ENOMEM;
    if (!error) {
        worker->id = ++last_id;
        worker->own_port = ph_handle_detach(ctx, argv[1]);
        ph_port_keep(worker->parent_port = parent_port);
        worker->page = JS_ToBool(ctx, argv[4]) ? ph_activity_expect(js) : NULL;
        error = js->loop->world->thread(js->loop->world, run, worker, STACK_SIZE);
        if (error) {
            finish(worker, EXIT_FAILURE);
            ph_port_release(parent_port);
        }
    }
    if (error) {
        if (worker)
            free_worker(worker);
        JS_FreeValue(ctx, thread);
        return JS_NewInt32(ctx, error);
    }
    ph_js_hold(js, &worker->resource, release);
    ph_task_init(&worker->opener, let_begin, worker);
    ph_post(js->loop, &worker->opener, PH_SOURCE_MESSAGE);
    JS_SetOpaque(thread, worker);
    JS_DefinePropertyValueStr(ctx, thread, "id", JS_NewUint32(ctx, worker->id), 0);
    return thread;
}

static JSValue terminate(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)ctx, (void)argc, (void)argv;
    struct worker *worker = JS_GetOpaque(self, thread_class);
    if (worker)
        interrupt(worker);
    return JS_UNDEFINED;
}

static JSValue forget(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)argc, (void)argv;
    struct worker *worker = JS_GetOpaque(self, thread_class);
    JS_SetOpaque(self, NULL);
    if (worker) {
        ph_js_unhold(&worker->resource);
        release(ph_js_of(ctx), &worker->resource);
    }
    return JS_UNDEFINED;
}

static JSValue get_id(JSContext *ctx, JSValueConst self)
{
    (void)self;
    return JS_NewUint32(ctx, this_worker ? this_worker->id : 0);
}

static const JSCFunctionListEntry methods[] = {
    JS_CFUNC_DEF("terminate", 0, terminate),
    JS_CFUNC_DEF("forget", 0, forget),
};

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_DEF("start", 5, start),
    JS_CFUNC_DEF("takeOwnPort", 0, take_own_port),
    JS_CFUNC_DEF("fail", 1, fail),
    JS_CGETSET_DEF("id", get_id, NULL),
    JS_PROP_INT32_DEF("MAX_WORKERS", MAX_WORKERS, 0),
    JS_PROP_INT32_DEF("TOO_MANY", -EUSERS, 0),
};

PH_JS_NATIVE(threads)
{
    static const JSClassDef definition = {.class_name = "Thread"};
    return ph_js_class(ctx, &thread_class, &definition, methods, PH_COUNT(methods)) < 0
               ? JS_EXCEPTION
               : ph_js_object(ctx, exports, PH_COUNT(exports));
}
