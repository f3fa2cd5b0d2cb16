/* The functions of js/engine/modules.h, and what the engine does differently for their modules. */
#include "js/engine/modules.h"

enum { EVAL_FLAG_HOST_LINKS = 1 << 15 };

/* Left to itself, the engine would do this in a recursion over the graph with no limit. */
static int make_module_function(JSContext *ctx, JSModuleDef *module)
{
    module->func_created = js_create_module_bytecode_function(ctx, module) == 0;
    return module->func_created ? 0 : -1;
}

JSModuleDef *ph_module_compile(JSContext *ctx, const char *source, size_t size, const char *name)
{
    JSValue code = JS_Eval(ctx, source, size, name,
                           JS_EVAL_TYPE_MODULE | JS_EVAL_FLAG_COMPILE_ONLY | EVAL_FLAG_HOST_LINKS);
    if (JS_IsException(code))
        return NULL;
    JSModuleDef *module = JS_VALUE_GET_PTR(code);
    JS_FreeValue(ctx, code); /* the realm holds it too */
    return make_module_function(ctx, module) < 0 ? NULL : module;
}

int ph_module_request_count(const JSModuleDef *module)
{
    return module->req_module_entries_count;
}

JSAtom ph_module_request(const JSModuleDef *module, int index, JSValueConst *attributes)
{
    *attributes = module->req_module_entries[index].attributes;
    return module->req_module_entries[index].module_name;
}

static void append_name(JSContext *ctx, JSValue *names, JSAtom name)
{
    JSValue text = JS_IsException(*names) ? JS_EXCEPTION : JS_AtomToString(ctx, name);
    if (JS_IsException(text) || JS_IsException(js_array_push(ctx, *names, 1, vc(&text), false)))
        set_value(ctx, names, JS_EXCEPTION);
    JS_FreeValue(ctx, text);
}

JSValue ph_module_imported_names(JSContext *ctx, const JSModuleDef *module, int index)
{
    JSValue names = JS_NewArray(ctx);
    for (int i = 0; i < module->import_entries_count; i++)
        if (module->import_entries[i].req_module_idx == index)
            append_name(ctx, &names, module->import_entries[i].import_name);
    for (int i = 0; i < module->export_entries_count; i++) {
        const JSExportEntry *entry = &module->export_entries[i];
        if (entry->export_type == JS_EXPORT_TYPE_INDIRECT && entry->u.req_module_idx == index)
            append_name(ctx, &names, entry->local_name);
    }
    for (int i = 0; i < module->star_export_entries_count; i++)
        if (module->star_export_entries[i].req_module_idx == index)
            append_name(ctx, &names, JS_ATOM__star_);
    return names;
}

int ph_module_satisfy(JSContext *ctx, JSModuleDef *module, int index, JSModuleDef *imported)
{
    module->req_module_entries[index].module = imported;
    return js_create_module_function(ctx, imported); /* for one from JS_NewCModule() */
}

enum ph_module_state ph_module_state(const JSModuleDef *module)
{
    switch (module->status) {
    case JS_MODULE_STATUS_LINKED:
        return PH_MODULE_LINKED;
    case JS_MODULE_STATUS_EVALUATING:
        return PH_MODULE_EVALUATING;
    case JS_MODULE_STATUS_EVALUATING_ASYNC:
    case JS_MODULE_STATUS_EVALUATED:
        return PH_MODULE_EVALUATED;
    default:
        return module->mislinked ? PH_MODULE_MISLINKED : PH_MODULE_UNLINKED;
    }
}

bool ph_module_awaits(const JSModuleDef *module)
{
    return module->has_tla;
}

JSValueConst ph_module_meta(const JSModuleDef *module)
{
    return module->meta_obj;
}

void ph_module_open_import(JSContext *ctx, JSValue token, JSValue settlers[2])
{
    settlers[0] = JS_GetProperty(ctx, token, JS_ATOM_resolve);
    settlers[1] = JS_GetProperty(ctx, token, JS_ATOM_reject);
    JS_FreeValue(ctx, token);
}

/* The object is a constant, so that nothing has to search for the module by its name. */
static int emit_import_meta(JSParseState *s)
{
    JSFunctionDef *top = s->cur_func;
    while (top->parent)
        top = top->parent;
    if (!top->module->resolved) {
        emit_op(s, OP_special_object);
        emit_u8(s, OP_SPECIAL_OBJECT_IMPORT_META);
        return 0;
    }
    JSValue meta = JS_GetImportMeta(s->ctx, top->module);
    int status = JS_IsException(meta) ? -1 : emit_push_const(s, meta, false);
    JS_FreeValue(s->ctx, meta);
    return status;
}

void ph_module_pass_types(JSModuleDef *module)
{
    module->passes_types = true;
}

static bool ph_is_type(const JSModuleDef *module, JSResolveResultEnum result)
{
    return module->passes_types &&
           (result == JS_RESOLVE_RES_NOT_FOUND || result == JS_RESOLVE_RES_CIRCULAR);
}

static bool ph_passes_on(const JSModuleDef *module, const JSImportEntry *import)
{
    for (int i = 0; i < module->export_entries_count; i++) {
        const JSExportEntry *entry = &module->export_entries[i];
        if (entry->export_type == JS_EXPORT_TYPE_INDIRECT &&
            entry->local_name == import->import_name &&
            entry->u.req_module_idx == import->req_module_idx)
            return true;
    }
    return false;
}

/* In V8's words, which name a module as its importer does. */
static void throw_link_error(JSContext *ctx, JSResolveResultEnum result, JSModuleDef *importer,
                             int request, JSAtom import_name)
{
    if (result == JS_RESOLVE_RES_EXCEPTION)
        return;
    importer->mislinked = true;
    const char *module = JS_AtomToCString(ctx, importer->req_module_entries[request].module_name);
    const char *name = module ? JS_AtomToCString(ctx, import_name) : NULL;
    if (name && result == JS_RESOLVE_RES_CIRCULAR)
        JS_ThrowSyntaxError(ctx, "Detected cycle while resolving name '%s' in '%s'", name, module);
    else if (name)
        JS_ThrowSyntaxError(ctx, "The requested module '%s' %s '%s'", module,
                            result == JS_RESOLVE_RES_AMBIGUOUS
                                ? "contains conflicting star exports for name"
                                : "does not provide an export named",
                            name);
    JS_FreeCString(ctx, name);
    JS_FreeCString(ctx, module);
}
