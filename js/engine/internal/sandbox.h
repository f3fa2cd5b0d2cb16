/*
 * A global object that stands in front of a sandbox, as a context of Node's `vm` has. The sandbox
 * is asked first. The realm's first global object stays behind it, with the built-ins and the
 * declarations.
 */

struct ph_sandboxed {
    JSValue sandbox, own;
};

static struct ph_sandboxed *ph_sandboxed_of(JSValueConst global)
{
    return JS_VALUE_GET_OBJ(global)->u.opaque;
}

static void ph_sandboxed_free(JSRuntime *rt, JSValueConst global)
{
    JS_FreeValueRT(rt, ph_sandboxed_of(global)->sandbox);
    JS_FreeValueRT(rt, ph_sandboxed_of(global)->own);
    js_free_rt(rt, ph_sandboxed_of(global));
}

static void ph_sandboxed_mark(JSRuntime *rt, JSValueConst global, JS_MarkFunc *mark)
{
    JS_MarkValue(rt, ph_sandboxed_of(global)->sandbox, mark);
    JS_MarkValue(rt, ph_sandboxed_of(global)->own, mark);
}

/* A sandbox may inherit from the global object that it is behind, and so lead back here. */
static int ph_in_sandbox(JSContext *ctx, JSValueConst global, JSAtom key)
{
    if (!js_check_stack_overflow(ctx->rt, 0))
        return JS_HasProperty(ctx, ph_sandboxed_of(global)->sandbox, key);
    JS_ThrowStackOverflow(ctx);
    return -1;
}

static int ph_sandboxed_describe(JSContext *ctx, JSPropertyDescriptor *descriptor,
                                 JSValueConst global, JSAtom key)
{
    const struct ph_sandboxed *both = ph_sandboxed_of(global);
    int found = JS_GetOwnProperty(ctx, descriptor, both->sandbox, key);
    return found ? found : JS_GetOwnProperty(ctx, descriptor, both->own, key);
}

/* As in Node, what the sandbox inherits can be read, but `in` does not find it. */
static int ph_sandboxed_has(JSContext *ctx, JSValueConst global, JSAtom key)
{
    int found = ph_sandboxed_describe(ctx, NULL, global, key);
    JSObject *prototype = JS_VALUE_GET_OBJ(global)->shape->proto;
    return found || !prototype ? found
                               : JS_HasProperty(ctx, JS_MKPTR(JS_TAG_OBJECT, prototype), key);
}

static JSValue ph_sandboxed_get(JSContext *ctx, JSValueConst global, JSAtom key,
                                JSValueConst receiver)
{
    const struct ph_sandboxed *both = ph_sandboxed_of(global);
    int found = ph_in_sandbox(ctx, global, key);
    if (found) {
        JSValue value = found < 0 ? JS_EXCEPTION : JS_GetProperty(ctx, both->sandbox, key);
        if (js_same_value(ctx, value, both->sandbox))
            set_value(ctx, &value, js_dup(global));
        return value;
    }
    JSObject *prototype = JS_VALUE_GET_OBJ(global)->shape->proto;
    bool inherited = prototype && !find_own_property1(JS_VALUE_GET_OBJ(both->own), key);
    return JS_GetPropertyInternal(ctx, inherited ? JS_MKPTR(JS_TAG_OBJECT, prototype) : both->own,
                                  key, receiver, false);
}

static int ph_sandboxed_set(JSContext *ctx, JSValueConst global, JSAtom key, JSValueConst value,
                            JSValueConst receiver, int flags)
{
    const struct ph_sandboxed *both = ph_sandboxed_of(global);
    int found = ph_in_sandbox(ctx, global, key);
    if (found < 0)
        return -1;
    const JSShapeProperty *own = find_own_property1(JS_VALUE_GET_OBJ(both->own), key);
    if (own && (own->flags & JS_PROP_TMASK) != JS_PROP_GETSET && !(own->flags & JS_PROP_WRITABLE))
        return JS_ThrowTypeErrorReadOnly(ctx, flags, key);
    if (!js_same_value(ctx, receiver, global))
        return JS_SetPropertyInternal2(ctx, found ? both->sandbox : both->own, key, js_dup(value),
                                       receiver, flags);
    /* What a sandbox has no room for is kept behind it. */
    int roomy = found ? true : JS_IsExtensible(ctx, both->sandbox);
    return roomy < 0 ? -1
                     : JS_SetPropertyInternal(ctx, roomy ? both->sandbox : both->own, key,
                                              js_dup(value), flags);
}

static int ph_sandboxed_define(JSContext *ctx, JSValueConst global, JSAtom key, JSValueConst value,
                               JSValueConst getter, JSValueConst setter, int flags)
{
    const struct ph_sandboxed *both = ph_sandboxed_of(global);
    const JSShapeProperty *own = find_own_property1(JS_VALUE_GET_OBJ(both->own), key);
    bool fixed = own && !(own->flags & (JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE));
    return JS_DefineProperty(ctx, fixed ? both->own : both->sandbox, key, value, getter, setter,
                             flags);
}

static int ph_sandboxed_delete(JSContext *ctx, JSValueConst global, JSAtom key)
{
    const struct ph_sandboxed *both = ph_sandboxed_of(global);
    const JSShapeProperty *own = find_own_property1(JS_VALUE_GET_OBJ(both->own), key);
    if (own && !(own->flags & JS_PROP_CONFIGURABLE))
        return false;
    int deleted = JS_DeleteProperty(ctx, both->sandbox, key, 0);
    return deleted > 0 ? JS_DeleteProperty(ctx, both->own, key, 0) : deleted;
}

static int ph_sandboxed_keys(JSContext *ctx, JSPropertyEnum **keys, uint32_t *count,
                             JSValueConst global)
{
    const struct ph_sandboxed *both = ph_sandboxed_of(global);
    const int kinds = JS_GPN_STRING_MASK | JS_GPN_SYMBOL_MASK;
    JSPropertyEnum *added;
    uint32_t added_count;
    if (JS_GetOwnPropertyNames(ctx, &added, &added_count, both->sandbox, kinds) < 0)
        return -1;
    JSPropertyEnum *all = NULL;
    if (JS_GetOwnPropertyNames(ctx, keys, count, both->own, kinds) == 0 &&
        !(all = js_realloc(ctx, *keys, sizeof(*all) * (*count + added_count + 1))))
        js_free_prop_enum(ctx, *keys, *count);
    for (uint32_t i = 0; all && i < added_count; i++)
        if (!find_own_property1(JS_VALUE_GET_OBJ(both->own), added[i].atom))
            all[(*count)++] = (JSPropertyEnum){.atom = JS_DupAtom(ctx, added[i].atom)};
    js_free_prop_enum(ctx, added, added_count);
    *keys = all;
    return all ? 0 : -1;
}

const JSClassDef *ph_sandboxed_definition(void)
{
    static const JSClassExoticMethods methods = {
        ph_sandboxed_describe, ph_sandboxed_keys, ph_sandboxed_delete, ph_sandboxed_define,
        ph_sandboxed_has,      ph_sandboxed_get,  ph_sandboxed_set,
    };
    static const JSClassDef definition = {"Object", ph_sandboxed_free, ph_sandboxed_mark, NULL,
                                          (JSClassExoticMethods *)&methods};
    return &definition;
}

int ph_realm_replace_global(JSContext *ctx, JSClassID class, JSValueConst sandbox)
{
    struct ph_sandboxed *both = js_malloc(ctx, sizeof(*both));
    if (!both)
        return -1;
    JSValue global = JS_NewObjectProtoClass(ctx, ctx->class_proto[JS_CLASS_OBJECT], class);
    if (JS_IsException(global)) {
        js_free(ctx, both);
        return -1;
    }
    *both = (struct ph_sandboxed){js_dup(sandbox), ctx->global_obj};
    JS_SetOpaque(global, both);
    ctx->global_obj = global;
    return JS_SetProperty(ctx, both->own, JS_ATOM_globalThis, js_dup(global)) < 0 ? -1 : 0;
}

void ph_realm_forbid_eval(JSContext *ctx)
{
    ctx->forbids_eval = true;
}

/* ---- For the engine's global variables ---- */

static JSObject *ph_declaring_global(JSContext *ctx)
{
    JSObject *global = JS_VALUE_GET_OBJ(ctx->global_obj);
    return global->is_exotic ? JS_VALUE_GET_OBJ(ph_sandboxed_of(ctx->global_obj)->own) : global;
}

static JSValue ph_sandboxed_variable(JSContext *ctx, JSAtom name, bool must_exist)
{
    JSValue value = ph_sandboxed_get(ctx, ctx->global_obj, name, ctx->global_obj);
    if (!JS_IsUndefined(value) || !must_exist)
        return value;
    int found = ph_in_sandbox(ctx, ctx->global_obj, name);
    if (!found)
        found = JS_HasProperty(ctx, ctx->global_obj, name);
    return found > 0 ? value : found ? JS_EXCEPTION : JS_ThrowReferenceErrorNotDefined(ctx, name);
}

static JSValue ph_refuse_eval(JSContext *ctx)
{
    return JS_Throw(ctx, JS_MakeError2(ctx, JS_EVAL_ERROR, true,
                                       "Code generation from strings disallowed for this context"));
}
