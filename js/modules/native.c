/* native:modules, as native.d.ts describes it. */
#include "js/engine/modules.h"
#include "js/host/host.h"
#include "js/modules/bytecode.h"

struct importer {
    struct ph_js_resource resource;
    JSValue graph; /* a function that returns it */
};

static JSClassID handle_class;

static void release_importer(struct ph_js *js, struct ph_js_resource *resource)
{
    struct importer *importer = PH_CONTAINER(resource, struct importer, resource);
    JS_FreeValue(js->ctx, importer->graph);
    js_free(js->ctx, importer);
}

static struct importer *importer_of(JSContext *ctx)
{
    /* It was held early, and so is near the front. */
    struct ph_link *resources = &ph_js_of(ctx)->resources;
    for (struct ph_link *link = resources->next; link != resources; link = link->next)
        if (PH_CONTAINER(link, struct ph_js_resource, link)->release == release_importer)
            return PH_CONTAINER(link, struct importer, resource.link);
    return NULL;
}

static JSValue type_among(JSContext *ctx, JSValueConst attributes)
{
    return JS_IsObject(attributes) ? JS_GetPropertyStr(ctx, attributes, "type") : JS_UNDEFINED;
}

static JSValue call_import(JSContext *ctx, struct importer *importer, int argc, JSValueConst *argv)
{
    for (int i = 0; i < argc; i++)
        if (JS_IsException(argv[i]))
            return JS_EXCEPTION;
    /* The function may have itself replaced while it runs. */
    JSValue load = JS_DupValue(ctx, importer->graph);
    JSValue graph = JS_Call(ctx, load, JS_UNDEFINED, 0, NULL);
    JS_FreeValue(ctx, load);
    JSValue method = JS_IsException(graph) ? graph : JS_GetPropertyStr(ctx, graph, "import");
    JSValue result = JS_IsException(method) ? method : JS_Call(ctx, method, graph, argc, argv);
    JS_FreeValue(ctx, method);
    JS_FreeValue(ctx, graph);
    return result;
}

static void import(JSContext *ctx, const char *referrer, const char *specifier, JSValue token,
                   JSValueConst attributes, void *importer)
{
    JSValue argv[5] = {JS_NewString(ctx, specifier), JS_NewString(ctx, referrer),
                       type_among(ctx, attributes)};
    JSValue *settlers = argv + 3;
    ph_module_open_import(ctx, token, settlers);
    JSValue result = call_import(ctx, importer, PH_COUNT(argv), argv);
    if (JS_IsException(result)) {
        JSValue error = JS_GetException(ctx);
        result = JS_Call(ctx, settlers[1], JS_UNDEFINED, 1, &error);
        JS_FreeValue(ctx, error);
    }
    JS_FreeValue(ctx, result);
    for (size_t i = 0; i < PH_COUNT(argv); i++)
        JS_FreeValue(ctx, argv[i]);
}

static JSValue on_import(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct importer *importer = importer_of(ctx);
    JS_FreeValue(ctx, importer->graph);
    importer->graph = JS_DupValue(ctx, argv[0]);
    JS_SetDynamicImportFunc(JS_GetRuntime(ctx), import, importer);
    return JS_UNDEFINED;
}

static JSValue new_handle(JSContext *ctx, JSModuleDef *module)
{
    JSValue handle = module ? JS_NewObjectClass(ctx, (int)handle_class) : JS_EXCEPTION;
    if (!JS_IsException(handle))
        JS_SetOpaque(handle, module);
    return handle;
}

static JSValue run_script(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                          int magic, JSValue *code)
{
    (void)self, (void)argc, (void)argv, (void)magic;
    return JS_EvalFunction(ctx, JS_DupValue(ctx, *code));
}

static JSValue compile(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int goal)
{
    (void)self, (void)argc;
    size_t size;
    const char *source = JS_ToCStringLen(ctx, &size, argv[0]);
    const char *name = source ? JS_ToCString(ctx, argv[1]) : NULL;
    JSValue code =
        name ? ph_bytecode_of(ctx, source, size, name, (enum ph_goal)goal) : JS_EXCEPTION;
    JS_FreeCString(ctx, name);
    JS_FreeCString(ctx, source);
    if (JS_IsException(code))
        return code;
    JSValue result = JS_IsModule(code) ? new_handle(ctx, JS_VALUE_GET_PTR(code))
                                       : JS_NewCFunctionData(ctx, run_script, 0, 0, 1, &code);
    JS_FreeValue(ctx, code);
    return result;
}

static JSValue is_module(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    size_t size;
    const char *source = JS_ToCStringLen(ctx, &size, argv[0]);
    JSValue answer =
        source ? JS_NewBool(ctx, ph_source_is_module(ctx, source, size, argv[1])) : JS_EXCEPTION;
    JS_FreeCString(ctx, source);
    return answer;
}

static JSValue imported_names(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    const JSModuleDef *module = JS_GetOpaque2(ctx, argv[0], handle_class);
    int32_t index;
    return module && JS_ToInt32(ctx, &index, argv[1]) == 0
               ? ph_module_imported_names(ctx, module, index)
               : JS_EXCEPTION;
}

static JSValue list_requests(JSContext *ctx, JSModuleDef *module)
{
    JSValue list = JS_NewArray(ctx);
    for (int i = 0; !JS_IsException(list) && i < ph_module_request_count(module); i++) {
        JSValueConst attributes;
        JSValue specifier = JS_AtomToString(ctx, ph_module_request(module, i, &attributes));
        JSValue request =
            JS_IsException(specifier)
                ? specifier
                : JS_NewArrayFrom(ctx, 2, (JSValue[]){specifier, type_among(ctx, attributes)});
        if (JS_IsException(request) ||
            JS_DefinePropertyValueUint32(ctx, list, (uint32_t)i, request, JS_PROP_C_W_E) < 0) {
            JS_FreeValue(ctx, list);
            return JS_EXCEPTION;
        }
    }
    return list;
}

static JSValue satisfy(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    JSModuleDef *module = JS_GetOpaque2(ctx, argv[0], handle_class);
    JSModuleDef *imported = module ? JS_GetOpaque2(ctx, argv[2], handle_class) : NULL;
    int32_t index;
    if (!imported || JS_ToInt32(ctx, &index, argv[1]) < 0)
        return JS_EXCEPTION;
    if (index < 0 || index >= ph_module_request_count(module))
        return JS_ThrowRangeError(ctx, "no such request");
    return ph_module_satisfy(ctx, module, index, imported) < 0 ? JS_EXCEPTION : JS_UNDEFINED;
}

static int fill(JSContext *ctx, JSModuleDef *module)
{
    JSValue callback = JS_GetModulePrivateValue(ctx, module);
    JSValue result = JS_Call(ctx, callback, JS_UNDEFINED, 0, NULL);
    JS_FreeValue(ctx, callback);
    JS_FreeValue(ctx, result);
    return JS_IsException(result) ? -1 : 0;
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
    if (!module || add_exports(ctx, module, argv[1]) < 0)
        return JS_EXCEPTION;
    JS_SetModulePrivateValue(ctx, module, JS_DupValue(ctx, argv[2]));
    return new_handle(ctx, module);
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

enum use { REQUESTS, STATE, AWAITS, META, PASS_TYPES, EVALUATE, NAMESPACE };

static JSValue use_module(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int use)
{
    (void)self, (void)argc;
    JSModuleDef *module = JS_GetOpaque2(ctx, argv[0], handle_class);
    if (!module)
        return JS_EXCEPTION;
    switch (use) {
    case REQUESTS:
        return list_requests(ctx, module);
    case STATE:
        return JS_NewInt32(ctx, (int32_t)ph_module_state(module));
    case AWAITS:
        return JS_NewBool(ctx, ph_module_awaits(module));
    case META:
        return JS_DupValue(ctx, ph_module_meta(module));
    case PASS_TYPES:
        ph_module_pass_types(module);
        return JS_UNDEFINED;
    case EVALUATE:
        return JS_EvalFunction(ctx, JS_DupValue(ctx, JS_MKPTR(JS_TAG_MODULE, module)));
    default:
        return JS_GetModuleNamespace(ctx, module);
    }
}

static const JSCFunctionListEntry exports[] = {
    JS_PROP_STRING_DEF("EVAL_FILE", PH_ENGINE_EVAL_FILE, 0),
    JS_CFUNC_DEF("onImport", 1, on_import),
    JS_CFUNC_MAGIC_DEF("compileScript", 2, compile, PH_GOAL_SCRIPT),
    JS_CFUNC_MAGIC_DEF("compileCommonJs", 2, compile, PH_GOAL_COMMONJS),
    JS_CFUNC_DEF("isModule", 2, is_module),
    JS_CFUNC_DEF("importedNames", 2, imported_names),
    JS_CFUNC_MAGIC_DEF("compile", 2, compile, PH_GOAL_MODULE),
    JS_CFUNC_DEF("satisfy", 3, satisfy),
    JS_CFUNC_DEF("declare", 3, declare),
    JS_CFUNC_DEF("setExport", 3, set_export),
    JS_CFUNC_MAGIC_DEF("requests", 1, use_module, REQUESTS),
    JS_CFUNC_MAGIC_DEF("state", 1, use_module, STATE),
    JS_CFUNC_MAGIC_DEF("awaits", 1, use_module, AWAITS),
    JS_CFUNC_MAGIC_DEF("meta", 1, use_module, META),
    JS_CFUNC_MAGIC_DEF("passTypes", 1, use_module, PASS_TYPES),
    JS_CFUNC_MAGIC_DEF("evaluate", 1, use_module, EVALUATE),
    JS_CFUNC_MAGIC_DEF("namespace", 1, use_module, NAMESPACE),
};

PH_JS_NATIVE(modules)
{
    static const JSClassDef definition = {.class_name = "Module"};
    if (ph_js_class(ctx, &handle_class, &definition, NULL, 0) < 0)
        return JS_EXCEPTION;
    struct importer *importer = js_malloc(ctx, sizeof(*importer));
    if (!importer)
        return JS_EXCEPTION;
    *importer = (struct importer){.graph = JS_UNDEFINED};
    ph_js_hold(ph_js_of(ctx), &importer->resource, release_importer);
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
