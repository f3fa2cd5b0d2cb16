/*
 * The JavaScript engine: QuickJS-ng's own interface, and what our patches add to it.
 * This header is also compiled into the engine, so it uses nothing else of ours.
 */
#ifndef PH_JS_ENGINE_ENGINE_H
#define PH_JS_ENGINE_ENGINE_H

#include <pthread.h>
#include <quickjs.h>

/* ---- Runtimes and realms ---- */

struct ph_engine;

enum ph_wait_result { PH_WAIT_WOKEN, PH_WAIT_TIMED_OUT, PH_WAIT_INTERRUPTED };

/* One call of Atomics.waitAsync(). */
struct ph_async_waiter;

struct ph_wait_notice {
    /* Called by Atomics.notify(), on the sender's thread and with the mutex of all waits held. */
    void (*send)(struct ph_wait_notice *notice, struct ph_engine *sender);
};

/* Frees it, and returns whether it was notified. No notice comes after this. */
bool ph_engine_end_wait(JSContext *ctx, struct ph_async_waiter *waiter);

/* What the engine asks of its host. */
struct ph_engine_host {
    int64_t (*now)(struct ph_engine *engine); /* microseconds since 1970, for Date */
    /* Sleeps for Atomics.wait(). `timeout` is in milliseconds, and INT64_MAX for none. */
    enum ph_wait_result (*wait)(struct ph_engine *engine, pthread_cond_t *condition,
                                pthread_mutex_t *mutex, int64_t timeout);
    /*
     * Returns the promise of Atomics.waitAsync() and sets `*notice`, with no JavaScript run. Unless
     * it threw, it keeps `array` until it has ended the wait. `timeout` may be infinite or NaN.
     */
    JSValue (*wait_async)(JSContext *ctx, struct ph_async_waiter *waiter, JSValueConst array,
                          double timeout, struct ph_wait_notice **notice);
};

enum ph_job_kind {
    PH_JOB_REACTION,        /* of a `then` */
    PH_JOB_AWAIT,           /* resumes an async function */
    PH_JOB_GENERATOR_AWAIT, /* resumes an async generator */
    PH_JOB_CALLBACK,        /* of queueMicrotask() */
    PH_JOB_NATIVE,          /* the engine's own, such as a promise adopting a thenable */
};

/* None of these may run JavaScript. */
struct ph_job_observer {
    /* A job is being made, perhaps long before it is queued. Returns what `queued` will get. */
    const void *(*made)(struct ph_job_observer *observer, enum ph_job_kind kind);
    /* Jobs run in the order in which they are queued. */
    void (*queued)(struct ph_job_observer *observer, enum ph_job_kind kind, const void *origin);
};

/* Told as a script's function begins or resumes, and as it returns, throws or is suspended. */
struct ph_call_observer {
    void (*enter)(struct ph_call_observer *observer);
    void (*leave)(struct ph_call_observer *observer, bool threw);
    /* An exception has reached the running function, which threw it or called what did. */
    void (*exception)(struct ph_call_observer *observer, JSValueConst value);
};

struct ph_position {
    int line, column;
};

/* Says where the code at a place in a frame was first written. It may run no JavaScript. */
struct ph_position_mapper {
    struct ph_position (*locate)(struct ph_position_mapper *mapper, JSAtom file,
                                 struct ph_position place);
};

/* Our part of a runtime. One runtime has one heap and one job queue, and any number of realms. */
struct ph_engine {
    JSRuntime *rt;
    const struct ph_engine_host *host;      /* may be NULL */
    struct ph_job_observer *job_observer;   /* may be NULL */
    struct ph_call_observer *call_observer; /* may be NULL */
    struct ph_position_mapper *mapper;      /* may be NULL */
    uint32_t jobs_queued, jobs_started;     /* both wrap round */
    void *context;                          /* the async context: an object, or NULL */
    int kept_count;                         /* see ph_engine_release_kept() */
    void *cleanups; /* not NULL while some wait for ph_engine_queue_cleanups() */

    /* The rest is private to js/engine/. */
    JSValue *kept;
    int kept_capacity;
    uint64_t seed; /* of the newest realm's Math.random() */
    struct ph_job *running;
    struct ph_token_log *token_log;
    JSAtom trace_key; /* the private symbol under which an error keeps its frames */
    void (*capture_stack)(JSContext *ctx, JSValueConst error, JSValueConst above, const char *file,
                          int line, int column);
};

/* On the thread that will run it. Returns NULL if memory ran out. */
struct ph_engine *ph_engine_new(const struct ph_engine_host *host);

/* After JS_FreeContext() on each of its realms. */
void ph_engine_free(struct ph_engine *engine);

struct ph_engine *ph_engine_of(JSRuntime *rt);

/* A global object with the language's built-ins and nothing else. NULL if memory ran out. */
JSContext *ph_realm_new(struct ph_engine *engine);

/*
 * For a realm that has run nothing: its globals are from now on looked for on `sandbox` first, and
 * are written there. Returns -1 if it threw.
 */
int ph_realm_use_sandbox(JSContext *ctx, JSValueConst sandbox);

/* Makes its eval() and its Function() throw an EvalError. */
void ph_realm_forbid_eval(JSContext *ctx);

/* A new reference to its Object.prototype. */
JSValue ph_realm_object_prototype(JSContext *ctx);

/*
 * Registers a class with the runtime, unless it is already. `*id` starts as 0, and becomes the
 * class's number in every runtime and thread. Returns -1 if it threw.
 */
int ph_engine_register_class(JSContext *ctx, JSClassID *id, const JSClassDef *definition);

/*
 * An object of a registered class, with `size` bytes of its own in place of an opaque pointer. The
 * caller fills those in before the engine next allocates. An undefined `prototype` is the class's.
 */
JSValue ph_engine_new_with_payload(JSContext *ctx, JSValueConst prototype, JSClassID class,
                                   size_t size);

/* Those bytes, or NULL for a value of any other class. */
void *ph_engine_payload(JSValueConst value, JSClassID class);

/* The file that the engine gives to code from eval() or new Function(). */
#define PH_ENGINE_EVAL_FILE "<input>"

/* Like JS_Eval(), with a number for the first line, which may be 0. */
JSValue ph_engine_eval(JSContext *ctx, const char *source, size_t size, const char *file,
                       int first_line, int flags);

/* Where a token is in its source, in bytes. */
struct ph_token {
    uint32_t start, size;
};

/*
 * Only parses, as a JS_EVAL_TYPE_GLOBAL or _MODULE. Returns the tokens, for js_free(), or NULL if
 * it threw. A regular expression is there as its first '/'.
 */
struct ph_token *ph_engine_tokenize(JSContext *ctx, const char *source, size_t size, int first_line,
                                    int type, size_t *count);

/* ---- Jobs ---- */

static inline bool ph_engine_has_jobs(const struct ph_engine *engine)
{
    return engine->jobs_queued != engine->jobs_started;
}

/* Runs the oldest job, of which there must be one. If it throws, returns -1 in the job's context.
 */
int ph_engine_run_job(JSRuntime *rt);

/* Queues the callbacks of FinalizationRegistries whose targets are gone. For a task to call. */
void ph_engine_queue_cleanups(JSRuntime *rt);

/* queueMicrotask(). Returns -1 if it threw. */
int ph_engine_queue_callback(JSContext *ctx, JSValueConst callback);

/* Lets go of the `kept_count` values that WeakRefs were given or gave. For when no job is left. */
void ph_engine_release_kept(JSRuntime *rt);

/* ---- The async context: each job runs in the one that was current when it was made ---- */

/* Borrowed. Undefined if there is none. */
static inline JSValueConst ph_engine_context(const struct ph_engine *engine)
{
    return engine->context ? JS_MKPTR(JS_TAG_OBJECT, engine->context) : JS_UNDEFINED;
}

/* Takes over `context`, an object or undefined, and hands over the one that it replaces. */
static inline JSValue ph_engine_swap_context(struct ph_engine *engine, JSValue context)
{
    JSValue former = ph_engine_context(engine);
    engine->context = JS_IsObject(context) ? JS_VALUE_GET_PTR(context) : NULL;
    return former;
}

static inline void ph_engine_set_context(struct ph_engine *engine, JSValue context)
{
    JSValue former = ph_engine_swap_context(engine, context);
    if (JS_IsObject(former))
        JS_FreeValueRT(engine->rt, former);
}

/* ---- The call stack ---- */

/* An atom that does not apply is JS_ATOM_NULL. */
struct ph_frame {
    JSAtom name;
    JSAtom type; /* of `this`, in a method */
    JSAtom file; /* none for a function written in C */
    int line, column;
    int index; /* of the promise that a combinator such as Promise.all() waits for; else -1 */
    bool is_async, is_constructor, is_eval;
    bool is_top_level; /* a script or a module, or the wrapper of a CommonJS file */
};

/* Returns false to end the walk. The frame's atoms are borrowed. */
typedef bool ph_frame_visitor(JSContext *ctx, const struct ph_frame *frame, void *data);

/*
 * Visits the running functions, innermost first, and returns whether it came to the last. If
 * `above` is an object, the walk begins at that function's caller. No JavaScript runs.
 */
bool ph_engine_walk_stack(JSContext *ctx, JSValueConst above, ph_frame_visitor *visit, void *data);

/* The same for the async functions that wait for the running job, nearest first. */
void ph_engine_walk_awaiters(JSContext *ctx, ph_frame_visitor *visit, void *data);

/* The same for one frame, which says where a function is written. */
void ph_engine_visit_function(JSContext *ctx, JSValueConst function, ph_frame_visitor *visit,
                              void *data);

/* The object for a frame that Error.prepareStackTrace() would get. */
JSValue ph_engine_call_site(JSContext *ctx, const struct ph_frame *frame);

/* Of a syntax error, or of another error's innermost frame. Zeros if it has none. */
struct ph_position ph_engine_error_position(JSContext *ctx, JSValueConst error);

/* ---- What the language hides about a value ---- */

/* Whether it is an object with no internal slots: no array, function, date or such. */
bool ph_engine_is_ordinary(JSValueConst value);

/* Gives an object, even a frozen one, a field under a private symbol. Returns false if it threw. */
bool ph_engine_mark(JSContext *ctx, JSValueConst object, JSAtom symbol);

/* The name of the engine's class for an object, such as "Map Iterator"; else JS_ATOM_NULL. */
JSAtom ph_engine_class_name(JSContext *ctx, JSValueConst value);

/* Whether a property key is an array index. */
bool ph_engine_atom_index(JSContext *ctx, JSAtom key, uint32_t *index);

/*
 * An array of what a Map's or Set's iterator has yet to give, without moving it. `*pairs` says
 * whether those are entries. Throws for any other value.
 */
JSValue ph_engine_preview_iterator(JSContext *ctx, JSValueConst iterator, bool *pairs);

/* ---- Buffers ---- */

/*
 * A new ArrayBuffer that takes over a block from malloc(), which counts towards the next
 * collection. If it threw, the block is freed.
 */
JSValue ph_engine_adopt_buffer(JSContext *ctx, void *block, size_t size);

/*
 * Detaches an ArrayBuffer, and returns its bytes in a block for free(). An adopted block is not
 * copied. Returns NULL if it threw.
 */
void *ph_engine_take_buffer(JSContext *ctx, JSValueConst buffer, size_t *size);

#endif
