/* Running the next job, of whichever kind, in its async context. */

/* Takes over `value`. */
static JSValue ph_call_job(JSContext *ctx, struct ph_job *job, JSValue value)
{
    JSValue result;
    if (job->kind == PH_JOB_CALLBACK) {
        result = JS_Call(ctx, value, JS_UNDEFINED, 0, NULL);
    } else if (job->kind == PH_JOB_GENERATOR_AWAIT) {
        JSValue *generator = &((struct ph_generator_await *)job)->generator;
        PH_TOUCHING(ph_touch_contents(JS_VALUE_GET_OBJ(*generator)));
        result = js_async_generator_resolve_function(ctx, JS_UNDEFINED, 1, vc(&value),
                                                     job->rejected, vc(generator));
    } else {
        struct ph_native_job *native = (struct ph_native_job *)job;
        result = native->function(ctx, native->argc, vc(native->argv));
    }
    JS_FreeValue(ctx, value);
    return result;
}

int ph_engine_run_job(JSRuntime *rt)
{
    struct ph_engine *engine = &rt->engine;
    struct ph_job *job = ph_jobs_shift(&rt->job_list), *outer_job = engine->running;
    void *outer_context = engine->context;
    JSContext *ctx = job->realm;
    enum ph_job_kind kind = job->kind;
    engine->jobs_started++;
    engine->running = job;
    engine->context = job->context;

    int status;
    if (kind == PH_JOB_AWAIT)
        status = ph_resume(ctx, ph_function_of(job), job->value, job->rejected);
    else if (kind == PH_JOB_REACTION)
        status = ph_react(ctx, (struct ph_reaction *)job, job->value, job->rejected);
    else
        status = -check_exception_free(ctx, ph_call_job(ctx, job, job->value));

    void *unwanted = status < 0 ? outer_context : engine->context;
    if (likely(status == 0))
        engine->context = outer_context;
    if (unlikely(unwanted))
        JS_FreeValueRT(rt, JS_MKPTR(JS_TAG_OBJECT, unwanted));
    engine->running = outer_job;
    ph_job_free(rt, job, kind);
    return status;
}

/* JS_ExecutePendingJob(), for the engine's own shell and test runner. */
static int ph_run_next_job(JSRuntime *rt, JSContext **realm)
{
    *realm = list_entry(rt->job_list.next, struct ph_job, link)->realm;
    return ph_engine_run_job(rt) < 0 ? -1 : 1;
}
