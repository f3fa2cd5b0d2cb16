/* Making runtimes and realms. */
#include "js/engine/private.h"

/* The engine's own first collection comes while our modules are still loading. */
enum { FIRST_COLLECTION = 2 << 20 };

struct ph_engine *ph_engine_new(const struct ph_engine_host *host)
{
    JSRuntime *rt = JS_NewRuntime();
    if (!rt)
        return NULL;
    JS_SetGCThreshold(rt, FIRST_COLLECTION);
    struct ph_engine *engine = ph_engine_of(rt);
    engine->rt = rt;
    engine->host = host;
    return engine;
}

void ph_engine_free(struct ph_engine *engine)
{
    ph_engine_set_context(engine, JS_UNDEFINED);
    /* The runtime frees the jobs in its queue. */
    engine->host = NULL;
    ph_engine_queue_cleanups(engine->rt);
    JS_FreeAtomRT(engine->rt, engine->trace_key);
    JS_FreeRuntime(engine->rt);
}

/* Takes over `object`. Returns -1 if it threw. */
static int remove_members(JSContext *ctx, JSValue object, const char *const *names)
{
    int status = 0;
    for (; status >= 0 && *names; names++) {
        JSAtom key = JS_NewAtom(ctx, *names);
        status = key == JS_ATOM_NULL ? -1 : JS_DeleteProperty(ctx, object, key, 0);
        JS_FreeAtom(ctx, key);
    }
    JS_FreeValue(ctx, object);
    return status < 0 ? -1 : 0;
}

/* What only this engine has. Its getters would keep a script from setting `Class.fileName`. */
static int remove_extras(JSContext *ctx)
{
    static const char *const globals[] = {"InternalError", "queueMicrotask", NULL};
    static const char *const getters[] = {"fileName", "lineNumber", "columnNumber", NULL};
    return remove_members(ctx, JS_GetGlobalObject(ctx), globals) < 0
               ? -1
               : remove_members(ctx, JS_GetFunctionProto(ctx), getters);
}

JSContext *ph_realm_new(struct ph_engine *engine)
{
    static int (*const parts[])(JSContext *) = {
        JS_AddIntrinsicBaseObjects,
        JS_AddIntrinsicDate,
        JS_AddIntrinsicEval,
        JS_AddIntrinsicRegExp,
        JS_AddIntrinsicJSON,
        JS_AddIntrinsicProxy,
        JS_AddIntrinsicMapSet,
        JS_AddIntrinsicPromise,
        JS_AddIntrinsicTypedArrays,
        JS_AddIntrinsicWeakRef,
        ph_realm_keep_shapes,
        ph_stack_install,
        remove_extras,
    };
    JSContext *ctx = JS_NewContextRaw(engine->rt);
    if (!ctx)
        return NULL;
    bool whole = true;
    for (size_t i = 0; whole && i < sizeof(parts) / sizeof(*parts); i++)
        whole = parts[i](ctx) == 0;
    if (!whole) {
        JS_FreeContext(ctx);
        return NULL;
    }
    /*
     * So that on a clock that repeats, Math.random() repeats too. A later realm's seed follows
     * from the first, by Knuth's generator, and not from the time at which it is made.
     */
    if (engine->host) {
        engine->seed = engine->seed ? engine->seed * 6364136223846793005U + 1442695040888963407U
                                    : (uint64_t)engine->host->now(engine);
        ph_realm_seed(ctx, engine->seed);
    }
    return ctx;
}

int ph_realm_use_sandbox(JSContext *ctx, JSValueConst sandbox)
{
    static JSClassID class;
    return ph_engine_register_class(ctx, &class, ph_sandboxed_definition()) < 0
               ? -1
               : ph_realm_replace_global(ctx, class, sandbox);
}

/* The engine counts class numbers in each runtime, so two threads would give one number twice. */
int ph_engine_register_class(JSContext *ctx, JSClassID *id, const JSClassDef *definition)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static JSClassID given;
    pthread_mutex_lock(&lock);
    if (!*id)
        *id = ph_engine_first_free_class() + given++;
    pthread_mutex_unlock(&lock);
    JSRuntime *rt = JS_GetRuntime(ctx);
    if (JS_IsRegisteredClass(rt, *id) || JS_NewClass(rt, *id, definition) == 0)
        return 0;
    JS_ThrowOutOfMemory(ctx);
    return -1;
}
