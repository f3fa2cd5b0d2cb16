/* The kinds of job, what each holds, and the queue. */

struct ph_reaction {
    struct ph_job job;
    JSValue handlers[2]; /* for fulfilment and for rejection; each a function or undefined */
    /*
     * Where the result goes: a resolve and a reject function, or nowhere. A promise whose resolving
     * functions no script could see has none made, and stands first in their place.
     */
    JSValue targets[2];
};

struct ph_generator_await {
    struct ph_job job;
    JSValue generator;
};

struct ph_native_job {
    struct ph_job job;
    JSJobFunc *function;
    int argc;
    JSValue argv[];
};

/* An async function waits for one thing at a time, so it holds its own job. */
static inline JSAsyncFunctionData *ph_function_of(struct ph_job *job)
{
    return container_of(job, JSAsyncFunctionData, job);
}

static inline void ph_job_init(JSRuntime *rt, struct ph_job *job, enum ph_job_kind kind)
{
    struct ph_job_observer *observer = rt->engine.job_observer;
    job->kind = kind;
    job->value = JS_UNDEFINED;
    job->context = rt->engine.context;
    if (unlikely(job->context))
        JS_REF_COUNT(job->context)++;
    job->origin = unlikely(observer) ? observer->made(observer, kind) : NULL;
}

/* Returns NULL if it threw. */
static inline void *ph_job_new(JSContext *ctx, size_t size, enum ph_job_kind kind)
{
    struct ph_job *job = js_malloc(ctx, size);
    if (job)
        ph_job_init(ctx->rt, job, kind);
    return job;
}

/* Takes over `value`. */
static inline void ph_job_queue(JSContext *ctx, struct ph_job *job, JSValue value, bool rejected)
{
    JSRuntime *rt = ctx->rt;
    struct ph_job_observer *observer = rt->engine.job_observer;
    job->realm = ctx;
    job->value = value;
    job->rejected = rejected;
    list_add_tail(&job->link, &rt->job_list);
    rt->engine.jobs_queued++;
    if (unlikely(observer))
        observer->queued(observer, job->kind, job->origin);
}

/* Fills in all but its `job`. Returns NULL if it threw. */
static struct ph_native_job *ph_native_new(JSContext *ctx, JSJobFunc *function, int argc,
                                           JSValueConst *argv)
{
    struct ph_native_job *native = js_malloc(ctx, sizeof(*native) + argc * sizeof(*argv));
    if (!native)
        return NULL;
    native->function = function;
    native->argc = argc;
    for (int i = 0; i < argc; i++)
        native->argv[i] = js_dup(argv[i]);
    return native;
}

static int ph_queue_native(JSContext *ctx, JSJobFunc *function, int argc, JSValueConst *argv)
{
    struct ph_native_job *native = ph_native_new(ctx, function, argc, argv);
    if (!native)
        return -1;
    ph_job_init(ctx->rt, &native->job, PH_JOB_NATIVE);
    ph_job_queue(ctx, &native->job, JS_UNDEFINED, false);
    return 0;
}

/* A FinalizationRegistry's callback waits for the host, if there is one, and has no context. */
static void ph_hold_cleanup(JSContext *ctx, JSJobFunc *function, int argc, JSValueConst *argv)
{
    struct ph_engine *engine = &ctx->rt->engine;
    struct ph_native_job *native = ph_native_new(ctx, function, argc, argv);
    if (!native)
        return;
    native->job = (struct ph_job){.kind = PH_JOB_NATIVE, .value = JS_UNDEFINED, .realm = ctx};
    native->job.link.next = engine->cleanups;
    engine->cleanups = &native->job.link;
    if (!engine->host)
        ph_engine_queue_cleanups(ctx->rt);
}

void ph_engine_queue_cleanups(JSRuntime *rt)
{
    struct list_head *oldest = NULL;
    for (struct list_head *link; (link = rt->engine.cleanups); oldest = link) {
        rt->engine.cleanups = link->next;
        link->next = oldest;
    }
    while (oldest) {
        struct ph_job *job = list_entry(oldest, struct ph_job, link);
        oldest = oldest->next;
        ph_job_queue(job->realm, job, JS_UNDEFINED, false);
    }
}

int ph_engine_queue_callback(JSContext *ctx, JSValueConst callback)
{
    struct ph_job *job = ph_job_new(ctx, sizeof(*job), PH_JOB_CALLBACK);
    if (!job)
        return -1;
    ph_job_queue(ctx, job, js_dup(callback), false);
    return 0;
}

/* Frees all but its value and its context, which running a job uses up. */
static inline void ph_job_free(JSRuntime *rt, struct ph_job *job, enum ph_job_kind kind)
{
    if (kind == PH_JOB_AWAIT) {
        js_async_function_free(rt, ph_function_of(job));
        return;
    }
    if (kind == PH_JOB_REACTION) {
        struct ph_reaction *reaction = (struct ph_reaction *)job;
        for (int i = 0; i < 2; i++) {
            JS_FreeValueRT(rt, reaction->handlers[i]);
            JS_FreeValueRT(rt, reaction->targets[i]);
        }
    } else if (kind == PH_JOB_GENERATOR_AWAIT) {
        JS_FreeValueRT(rt, ((struct ph_generator_await *)job)->generator);
    } else if (kind == PH_JOB_NATIVE) {
        struct ph_native_job *native = (struct ph_native_job *)job;
        for (int i = 0; i < native->argc; i++)
            JS_FreeValueRT(rt, native->argv[i]);
    }
    js_free_rt(rt, job);
}

/* For a job that will never run, and is in no list. */
static void ph_job_discard(JSRuntime *rt, struct ph_job *job)
{
    JS_FreeValueRT(rt, job->value);
    if (job->context)
        JS_FreeValueRT(rt, JS_MKPTR(JS_TAG_OBJECT, job->context));
    ph_job_free(rt, job, job->kind);
}

static inline struct ph_job *ph_jobs_shift(struct list_head *jobs)
{
    struct ph_job *job = list_entry(jobs->next, struct ph_job, link);
    list_del(&job->link);
    return job;
}

static void ph_jobs_free(JSRuntime *rt, struct list_head *jobs)
{
    while (!list_empty(jobs))
        ph_job_discard(rt, ph_jobs_shift(jobs));
}

/* For the jobs that wait on a promise. Those in the queue are roots, so nothing marks them. */
static void ph_jobs_mark(JSRuntime *rt, struct list_head *jobs, JS_MarkFunc *mark)
{
    for (struct list_head *at = jobs->next; at != jobs; at = at->next) {
        struct ph_job *job = list_entry(at, struct ph_job, link);
        if (job->context)
            mark(rt, job->context);
        if (job->kind == PH_JOB_AWAIT) {
            mark(rt, &ph_function_of(job)->header);
        } else if (job->kind == PH_JOB_GENERATOR_AWAIT) {
            JS_MarkValue(rt, ((struct ph_generator_await *)job)->generator, mark);
        } else {
            for (int i = 0; i < 2; i++) {
                JS_MarkValue(rt, ((struct ph_reaction *)job)->handlers[i], mark);
                JS_MarkValue(rt, ((struct ph_reaction *)job)->targets[i], mark);
            }
        }
    }
}
