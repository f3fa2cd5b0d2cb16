/* One QuickJS runtime on one loop, and what every binding needs from it. */
#ifndef PH_JS_HOST_HOST_H
#define PH_JS_HOST_HOST_H

#include <stdatomic.h>

#include "js/engine/engine.h"
#include "loop/loop.h"

struct ph_js;

/* See `notePaint` and its kin in host.d.ts. */
enum ph_js_note { PH_NOTE_PAINT, PH_NOTE_PAGE, PH_NOTE_UNCAUGHT, PH_NOTE_UNHANDLED };

/* What a tool is told of each runtime in the process, on that runtime's thread. */
struct ph_js_inspector {
    void (*enter)(struct ph_js *js); /* before its realm exists */
    void (*leave)(struct ph_js *js);
    void (*interrupt)(struct ph_js *js); /* now and then, inside running code */
    /* Returns true if it has been shown. */
    bool (*output)(struct ph_js *js, int fd, const char *bytes, size_t size);
    /* Before a wait for a child, with a name that lasts that long; after it, with its end. */
    void (*child)(struct ph_js *js, bool ended, const char *text);
    void (*note)(struct ph_js *js, enum ph_js_note kind, JSValueConst value);
    /* Whether the next two are worth calling. They tell of node:http's exchanges, by number. */
    bool (*is_traced)(struct ph_js *js);
    uint64_t (*exchange)(struct ph_js *js, bool served, const char *method, const char *url);
    void (*exchange_end)(struct ph_js *js, uint64_t number, const char *how);
};

/* Set before the first runtime is made. May be NULL. */
extern const struct ph_js_inspector *ph_js_inspector;

/* Borrowed for the runtime's life. Scripts see it as `options` in host.d.ts. */
struct ph_js_options {
    const char *entry;  /* the built-in module that exports a `Lifecycle`, such as "node/main.js" */
    const char *file;   /* the program's path, or the name to show for `source` */
    const char *source; /* its text; NULL to read `file` */
    char *const *args;  /* NULL-terminated, or NULL */
    const char *html;
    char *const *clicks;   /* NULL-terminated, or NULL */
    char *const *preloads; /* the modules of --require; NULL-terminated, or NULL */
    bool polyfill;
    bool test_globals; /* Mocha's */
    const char *job;   /* the `job` global as JSON, or NULL */
    int job_state_fd;  /* takes `job.state` at a clean end; 0 for none */
    bool private;      /* a tool's own runtime, which the inspector does not see */
    size_t stack_size; /* of the thread that runs it */

    /* Replaces the write to descriptor 1 or 2. May be NULL. */
    int (*write)(struct ph_js *js, int fd, const char *bytes, size_t size);
    /* Told of a script's call to exit. If it returns, the script is unwound. May be NULL. */
    void (*exit)(struct ph_js *js, int code);
    void *owner;
};

struct ph_js {
    struct ph_loop *loop;
    struct ph_engine *engine;
    JSRuntime *rt;
    JSContext *ctx; /* the main realm, which holds our modules */
    const struct ph_js_options *options;

    const struct ph_js_inspector *inspector; /* may be NULL */
    bool tracing;                            /* it wants notes about the page */
    bool overdue;      /* it has met its deadline, and no call succeeds until ph_js_resume() */
    uint64_t deadline; /* on the real clock, when running code is interrupted; 0 for never */

    JSValue lifecycle;
    const char *step;        /* the method of that that the loop called last */
    JSValue *builtins;       /* each built-in's `module`, once loaded */
    uint16_t *builtin_order; /* their numbers, as they began to load */
    size_t builtin_count;
    JSAtom exports_name;
    JSAtom uncloneable; /* a private symbol, made on first use */
    struct ph_link resources;
    uint64_t started; /* on the loop's clock */
    int exit_code;
    /* Called once at the end, while JavaScript still runs. Returns the code. May be NULL. */
    int (*leaving)(struct ph_js *js, int code);
    atomic_bool exiting;         /* no more JavaScript runs; another thread may set it */
    pthread_cond_t *sleeping_on; /* in Atomics.wait(); see shared_memory.c */

    struct ph_microtasks microtasks;
    struct ph_task job, judge, cleanup;
    JSValue rejections; /* promise, handled, promise, handled... */
    /* Told at once that a rejected promise has gained a handler. It must run no JavaScript. */
    void (*handled)(struct ph_js *js, JSValueConst promise);
    uint32_t rejection_count;

    JSValue scheduled_by_id;
    uint32_t last_id;
    JSValue timeout_prototype, immediate_prototype;
    JSValue binder; /* an object once setBinder() of host.d.ts has been called */
};

/* ---- Life (runtime.c) ---- */

/* On the thread that will run it. Returns NULL if memory ran out. */
struct ph_js *ph_js_new(struct ph_loop *loop, const struct ph_js_options *options);

/* Another global object in this runtime, with only the language's built-ins. May be NULL. */
JSContext *ph_js_realm_new(struct ph_js *js);

/* Runs the program and its loop to the end, and returns the exit code. */
int ph_js_run(struct ph_js *js);

/* Lets JavaScript run again, once the code that met the `deadline` has unwound. */
void ph_js_resume(struct ph_js *js);

/* Before its loop is freed. */
void ph_js_free(struct ph_js *js);

/* ---- Calling and ending (call.c) ---- */

/* Calls `leaving`, once, and returns the exit code that it gives. */
int ph_js_leave(struct ph_js *js, int code);

/* Prints the pending exception, which JavaScript could not report, and ends the program. */
void ph_js_die(struct ph_js *js);

/* Ends the program. Returns an exception that no script can catch, for the binding to return. */
JSValue ph_js_exit(struct ph_js *js, int code);

static inline struct ph_js *ph_js_of(JSContext *ctx)
{
    return JS_GetContextOpaque(ctx);
}

/* Every callback of the loop enters JavaScript here. An exception is reported as uncaught. */
void ph_js_call(struct ph_js *js, JSValueConst fn, JSValueConst self, int argc, JSValueConst *argv);

/* Reports the pending exception as uncaught, and tells the loop that its callback threw. */
void ph_js_report(struct ph_js *js);

/* The same as ph_js_call(), for a method of the `Lifecycle`. */
void ph_js_call_lifecycle(struct ph_js *js, const char *name, int argc, JSValueConst *argv);

/*
 * Something outside the engine that holds JavaScript values: a request, a
 * socket. If it is still held when the runtime ends, `release` is called, with
 * the pool's threads ended, and must stop it and free those values.
 */
struct ph_js_resource {
    struct ph_link link;
    void (*release)(struct ph_js *js, struct ph_js_resource *resource);
};

static inline void ph_js_hold(struct ph_js *js, struct ph_js_resource *resource,
                              void (*release)(struct ph_js *, struct ph_js_resource *))
{
    resource->release = release;
    ph_list_append(&js->resources, &resource->link);
}

static inline void ph_js_unhold(struct ph_js_resource *resource)
{
    if (ph_linked(&resource->link))
        ph_unlink(&resource->link);
}

/* ---- Built-in modules (builtins.c) ---- */

/* The exports of a file below js/, such as "format/errors.js", or of a "native:NAME". */
JSValue ph_js_require(JSContext *ctx, const char *path);

/* Calls one of those exports. */
JSValue ph_js_call_builtin(JSContext *ctx, const char *path, const char *name, int argc,
                           JSValueConst *argv);

/* Defines what `require('native:NAME')` returns. The build finds it by that call. */
#define PH_JS_NATIVE(name)                                                                         \
    JSValue ph_js_native_##name(JSContext *ctx);                                                   \
    JSValue ph_js_native_##name(JSContext *ctx)

/* ---- Values (values.c) ---- */

/* A new object with these functions and properties. */
JSValue ph_js_object(JSContext *ctx, const JSCFunctionListEntry *entries, size_t count);

/* Registers a class, and gives it a prototype in this realm, once. Returns -1 if it threw. */
int ph_js_class(JSContext *ctx, JSClassID *id, const JSClassDef *definition,
                const JSCFunctionListEntry *methods, size_t count);

/* The bytes of a typed array, valid until JavaScript next runs. Returns NULL if it threw. */
uint8_t *ph_js_bytes(JSContext *ctx, JSValueConst view, size_t *size);

/* A new ArrayBuffer that takes over a block of the engine's. If it threw, the block is freed. */
JSValue ph_js_buffer_over(JSContext *ctx, void *block, size_t size);

/* A new Uint8Array of all of `buffer`, which it frees. An exception is passed on. */
JSValue ph_js_view_of(JSContext *ctx, JSValue buffer);

/* A new Uint8Array with a copy of these bytes. */
JSValue ph_js_new_bytes(JSContext *ctx, const void *bytes, size_t size);

/* Throws Node's error for a negative errno, with `code`, `errno`, `syscall` and `path` or NULL. */
JSValue ph_js_throw_errno(JSContext *ctx, int error, const char *syscall, const char *path);

/* Throws ERR_INVALID_ARG_TYPE. */
JSValue ph_js_throw_type(JSContext *ctx, const char *name, const char *expected,
                         JSValueConst actual);

/* ---- Output (output.c) ---- */

/* Writes all of it to descriptor 1 or 2, however slow the reader. Returns 0 or a negative errno. */
int ph_js_write(struct ph_js *js, int fd, const char *bytes, size_t size);

/* ---- The async context (context.c) ---- */

/*
 * A new reference to what a binding should keep, and call later, in a callback's place: it runs the
 * callback in the async context of this moment.
 */
JSValue ph_js_in_context(JSContext *ctx, JSValueConst callback);

/* The same, in place of the value in `slot`. Returns -1 if it threw. */
int ph_js_keep_callback(JSContext *ctx, JSValue *slot, JSValueConst callback);

/* The same for a script's own callback, which first goes through the binder of host.d.ts. */
JSValue ph_js_bound(JSContext *ctx, JSValueConst callback);

/* The callback that ph_js_in_context() was given. Borrowed. */
JSValueConst ph_js_unbound(JSValueConst callback);

/* ---- Promise jobs (jobs.c) ---- */

/* Makes the engine's job queue the loop's microtask queue. */
void ph_js_jobs_attach(struct ph_js *js);

JSCFunction ph_js_queue_microtask, ph_js_take_rejections;

#endif
