/* native:modules, as native.d.ts describes it. */
#include "js/host/host.h"

/*
 * The engine frees a module whose import fails, even while others in its cycle
 * point to it. So it is told that every import succeeds: a failed one gets an
 * empty module, and compile() throws the failure afterwards.
 */
struct compilation {
    bool failed;
    JSValue failure;
};

struct loader {
    struct ph_js_resource resource;
    JSValue hooks;
    struct compilation *compilation; /* the innermost; NULL for import() */
    JSModuleDef *empty;
};

static const char empty_name[] = "phased:empty";
static JSClassID handle_class;

static void release_loader(struct ph_js *js, struct ph_js_resource *resource)
{
    struct loader *loader = PH_CONTAINER(resource, struct loader, resource);
    JS_FreeValue(js->ctx, loader->hooks);
    js_free(js->ctx, loader);
}

static struct loader *loader_of(JSContext *ctx)
{
    /* It was held early, and so is near the front. */
    struct ph_link *resources = &ph_js_of(ctx)->resources;
    for (struct ph_link *link = resources->next; link != resources; link = link->next)
        if (PH_CONTAINER(link, struct ph_js_resource, link)->release == release_loader)
            return PH_CONTAINER(link, struct loader, resource.link);
    return NULL;
}

/* Frees the two arguments. */
static JSValue call_hook(JSContext *ctx, const char *name, JSValue first, JSValue second)
{
    JSValue hooks = JS_IsException(first) || JS_IsException(second)
                        ? JS_EXCEPTION
                        : JS_Call(ctx, loader_of(ctx)->hooks, JS_UNDEFINED, 0, NULL);
    JSAtom atom = JS_NewAtom(ctx, name);
    JSValue result = JS_IsException(hooks)
                         ? hooks
                         : JS_Invoke(ctx, hooks, atom, 2, (JSValueConst[]){first, second});
    JS_FreeAtom(ctx, atom);
    JS_FreeValue(ctx, hooks);
    JS_FreeValue(ctx, first);
    JS_FreeValue(ctx, second);
    return result;
}

/* Puts off the pending exception until the compilation ends. Returns false if there is none. */
static bool defer_failure(JSContext *ctx, struct compilation *compilation)
{
    if (compilation && !compilation->failed)
        *compilation = (struct compilation){true, JS_GetException(ctx)};
    return compilation != NULL;
}

static char *resolve(JSContext *ctx, const char *referrer, const char *specifier, void *data)
{
    struct compilation *compilation = ((struct loader *)data)->compilation;
    if (compilation && compilation->failed)
        return js_strdup(ctx, empty_name);
    JSValue result =
        call_hook(ctx, "resolve", JS_NewString(ctx, specifier), JS_NewString(ctx, referrer));
    const char *name = JS_IsException(result) ? NULL : JS_ToCString(ctx, result);
    JS_FreeValue(ctx, result);
    if (!name)
        return defer_failure(ctx, compilation) ? js_strdup(ctx, empty_name) : NULL;
    char *copy = js_strdup(ctx, name);
    JS_FreeCString(ctx, name);
    return copy;
}

static JSModuleDef *load_typed(JSContext *ctx, const char *name, struct loader *loader,
                               JSValue type)
{
    JSValue handle = call_hook(ctx, "load", JS_NewString(ctx, name), type);
    JSModuleDef *module = JS_IsException(handle) ? NULL : JS_GetOpaque2(ctx, handle, handle_class);
    JS_FreeValue(ctx, handle);
    return !module && defer_failure(ctx, loader->compilation) ? loader->empty : module;
}

static JSModuleDef *load(JSContext *ctx, const char *name, void *data, JSValueConst attributes)
{
    return load_typed(ctx, name, data,
                      JS_IsObject(attributes) ? JS_GetPropertyStr(ctx, attributes, "type")
                                              : JS_UNDEFINED);
}

static int fill(JSContext *ctx, JSModuleDef *module)
{
    JSAtom name = JS_GetModuleName(ctx, module);
    JSValue result = call_hook(ctx, "fill", JS_AtomToString(ctx, name), JS_UNDEFINED);
    JS_FreeAtom(ctx, name);
    JS_FreeValue(ctx, result);
    return JS_IsException(result) ? -1 : 0;
}

static JSValue on_import(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct loader *loader = loader_of(ctx);
    JS_FreeValue(ctx, loader->hooks);
    loader->hooks = JS_DupValue(ctx, argv[0]);
    JS_SetModuleLoaderFunc2(JS_GetRuntime(ctx), resolve, load, NULL, loader);
    return JS_UNDEFINED;
}

static JSValue new_handle(JSContext *ctx, JSModuleDef *module)
{
    JSValue handle = module ? JS_NewObjectClass(ctx, (int)handle_class) : JS_EXCEPTION;
    if (!JS_IsException(handle))
        JS_SetOpaque(handle, module);
    return handle;
}

/* `argv` holds the source and its name. */
static JSValue compile_as(JSContext *ctx, JSValueConst *argv, int first_line, int type)
{
    size_t size;
    const char *source = JS_ToCStringLen(ctx, &size, argv[0]);
    const char *name = source ? JS_ToCString(ctx, argv[1]) : NULL;
    JSValue code =
        name ? ph_engine_eval(ctx, source, size, name, first_line, type | JS_EVAL_FLAG_COMPILE_ONLY)
             : JS_EXCEPTION;
    JS_FreeCString(ctx, name);
    JS_FreeCString(ctx, source);
    return code;
}

static JSValue run_script(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                          int magic, JSValue *code)
{
    (void)self, (void)argc, (void)argv, (void)magic;
    return JS_EvalFunction(ctx, JS_DupValue(ctx, *code));
}

static JSValue compile_script(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    int32_t first_line = 1;
    if (!JS_IsUndefined(argv[2]) && JS_ToInt32(ctx, &first_line, argv[2]) < 0)
        return JS_EXCEPTION;
    JSValue code = compile_as(ctx, argv, first_line, JS_EVAL_TYPE_GLOBAL);
    JSValue run =
        JS_IsException(code) ? code : JS_NewCFunctionData(ctx, run_script, 0, 0, 1, &code);
    JS_FreeValue(ctx, code);
    return run;
}

static JSValue compile(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct loader *loader = loader_of(ctx);
    struct compilation compilation = {0}, *outer = loader->compilation;
    loader->compilation = &compilation;
    JSValue code = compile_as(ctx, argv, 1, JS_EVAL_TYPE_MODULE);
    loader->compilation = outer;

    JSModuleDef *module = JS_IsException(code) ? NULL : JS_VALUE_GET_PTR(code);
    JS_FreeValue(ctx, code); /* the context holds it too */
    return compilation.failed ? JS_Throw(ctx, compilation.failure) : new_handle(ctx, module);
}

static int add_exports(JSContext *ctx, JSModuleDef *module, JSValueConst names)
{
    for (uint32_t i = 0;; i++) {
        JSValue value = JS_GetPropertyUint32(ctx, names, i);
        if (!JS_IsString(value)) {
            JS_FreeValue(ctx, value);
            return JS_IsException(value) ? -1 : 0;
        }
        const char *name = JS_ToCString(ctx, value);
        int status = name ? JS_AddModuleExport(ctx, module, name) : -1;
        JS_FreeCString(ctx, name);
        JS_FreeValue(ctx, value);
        if (status < 0)
            return -1;
    }
}

static JSValue declare(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    const char *name = JS_ToCString(ctx, argv[0]);
    JSModuleDef *module = name ? JS_NewCModule(ctx, name, fill) : NULL;
    JS_FreeCString(ctx, name);
    return new_handle(ctx, module && add_exports(ctx, module, argv[1]) == 0 ? module : NULL);
}

static JSValue set_export(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    JSModuleDef *module = JS_GetOpaque2(ctx, argv[0], handle_class);
    const char *name = module ? JS_ToCString(ctx, argv[1]) : NULL;
    if (!name)
        return JS_EXCEPTION;
    int status = JS_SetModuleExport(ctx, module, name, JS_DupValue(ctx, argv[2]));
    JS_FreeCString(ctx, name);
    return status < 0 ? JS_ThrowReferenceError(ctx, "no such export") : JS_UNDEFINED;
}

enum use { EVALUATE, NAMESPACE, META };

static JSValue use_module(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int use)
{
    (void)self, (void)argc;
    JSModuleDef *module = JS_GetOpaque2(ctx, argv[0], handle_class);
    if (!module)
        return JS_EXCEPTION;
    if (use == EVALUATE)
        return JS_EvalFunction(ctx, JS_DupValue(ctx, JS_MKPTR(JS_TAG_MODULE, module)));
    return use == META ? JS_GetImportMeta(ctx, module) : JS_GetModuleNamespace(ctx, module);
}

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_DEF("onImport", 1, on_import),
    JS_CFUNC_DEF("compileScript", 3, compile_script),
    JS_CFUNC_DEF("compile", 2, compile),
    JS_CFUNC_DEF("declare", 2, declare),
    JS_CFUNC_DEF("setExport", 3, set_export),
    JS_CFUNC_MAGIC_DEF("evaluate", 1, use_module, EVALUATE),
    JS_CFUNC_MAGIC_DEF("namespace", 1, use_module, NAMESPACE),
    JS_CFUNC_MAGIC_DEF("meta", 1, use_module, META),
};

PH_JS_NATIVE(modules)
{
    static const JSClassDef definition = {.class_name = "Module"};
    if (ph_js_class(ctx, &handle_class, &definition, NULL, 0) < 0)
        return JS_EXCEPTION;
    JSModuleDef *empty = JS_NewCModule(ctx, empty_name, fill);
    struct loader *loader = empty ? js_malloc(ctx, sizeof(*loader)) : NULL;
    if (!loader)
        return JS_EXCEPTION;
    *loader = (struct loader){.hooks = JS_UNDEFINED, .empty = empty};
    ph_js_hold(ph_js_of(ctx), &loader->resource, release_loader);
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
