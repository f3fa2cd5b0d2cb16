/* What one runtime's nodes share. */
#include "js/web/dom/tree/node.h"

static const char *const atom_names[PH_ATOM_COUNT] = {
    [PH_ATOM_HTML] = "http://www.w3.org/1999/xhtml",
    [PH_ATOM_SVG] = "http://www.w3.org/2000/svg",
    [PH_ATOM_MATHML] = "http://www.w3.org/1998/Math/MathML",
    [PH_ATOM_TEXT] = "#text",
    [PH_ATOM_COMMENT] = "#comment",
    [PH_ATOM_FRAGMENT] = "#document-fragment",
    [PH_ATOM_DOCUMENT] = "#document",
    [PH_ATOM_SCRIPT] = "script",
    [PH_ATOM_DETAILS] = "details",
    [PH_ATOM_OPEN] = "open",
    [PH_ATOM_TEMPLATE] = "template",
    [PH_ATOM_EMBED] = "embed",
    [PH_ATOM_FORM] = "form",
    [PH_ATOM_IMG] = "img",
    [PH_ATOM_OBJECT] = "object",
    [PH_ATOM_INPUT] = "input",
    [PH_ATOM_ID] = "id",
    [PH_ATOM_NAME] = "name",
    [PH_ATOM_SRC] = "src",
    [PH_ATOM_STATE] = "state",
};

/* Its one object stands where the context keeps the class's prototype. */
static JSClassID dom_class;

static void free_value(JSRuntime *rt, JSValueConst value, JS_MarkFunc *unused)
{
    (void)unused;
    JS_FreeValueRT(rt, value);
}

static void each_value(JSRuntime *rt, struct ph_dom *dom,
                       void (*act)(JSRuntime *, JSValueConst, JS_MarkFunc *), JS_MarkFunc *visit)
{
    act(rt, dom->page, visit);
    act(rt, dom->prototypes, visit);
    act(rt, dom->woken_observers.values, visit);
    act(rt, dom->arrived_scripts.values, visit);
    act(rt, dom->toggled_details.values, visit);
    act(rt, dom->regrouped_details.values, visit);
    for (size_t i = 0; i < PH_COUNT(dom->followed); i++)
        act(rt, dom->followed[i], visit);
}

static void mark_dom(JSRuntime *rt, JSValueConst object, JS_MarkFunc *visit)
{
    struct ph_dom *dom = JS_GetOpaque(object, dom_class);
    if (dom)
        each_value(rt, dom, JS_MarkValue, visit);
}

static void finalize_dom(JSRuntime *rt, JSValue object)
{
    struct ph_dom *dom = JS_GetOpaque(object, dom_class);
    if (!dom)
        return;
    each_value(rt, dom, free_value, NULL);
    for (size_t i = 0; i < PH_COUNT(dom->atoms); i++)
        JS_FreeAtomRT(rt, dom->atoms[i]);
    js_free_rt(rt, dom->buckets);
    js_free_rt(rt, dom);
}

struct ph_dom *ph_dom_of(JSContext *ctx)
{
    JSValue object = JS_GetClassProto(ctx, dom_class);
    struct ph_dom *dom = JS_GetOpaque(object, dom_class);
    JS_FreeValue(ctx, object);
    return dom;
}

static bool furnish(struct ph_dom *dom)
{
    for (size_t i = 0; i < PH_COUNT(dom->atoms); i++)
        if (!(dom->atoms[i] = JS_NewAtom(dom->ctx, atom_names[i])))
            return false;
    JSValue prototype = ph_node_record_prototype(dom->ctx);
    JS_FreeValue(dom->ctx, prototype);
    if (JS_IsException(prototype) ||
        JS_IsException(dom->prototypes = JS_NewObjectProto(dom->ctx, JS_NULL)))
        return false;
    struct ph_node model = {
        .type = PH_DOCUMENT, .name = dom->atoms[PH_ATOM_DOCUMENT], .html = true};
    if (JS_IsException(dom->page = ph_node_give(dom->ctx, ph_node_new(dom, &model))))
        return false;
    ph_node_of(dom->page)->live = true;
    return true;
}

struct ph_dom *ph_dom_open(JSContext *ctx)
{
    static const JSClassDef definition = {"Dom", .finalizer = finalize_dom, .gc_mark = mark_dom};
    if (ph_js_class(ctx, &dom_class, &definition, NULL, 0) < 0)
        return NULL;
    struct ph_dom *dom = ph_dom_of(ctx);
    if (dom)
        return dom;
    JSValue object = JS_NewObjectProtoClass(ctx, JS_NULL, dom_class);
    if (!JS_IsException(object) && (dom = js_mallocz(ctx, sizeof(*dom)))) {
        dom->ctx = ctx;
        JS_SetOpaque(object, dom);
        if (furnish(dom)) {
            JS_SetClassProto(ctx, dom_class, object);
            return dom;
        }
    }
    JS_FreeValue(ctx, object);
    return NULL;
}

struct ph_dom *ph_dom_for_change(JSContext *ctx)
{
    struct ph_dom *dom = ph_dom_of(ctx);
    if (!dom->locks)
        return dom;
    JS_ThrowTypeError(ctx, "A tree cannot change while a selector is being matched.");
    return NULL;
}

void ph_dom_push(struct ph_dom *dom, struct ph_dom_array *array, JSValue value)
{
    if (!JS_IsObject(array->values))
        array->values = JS_NewArray(dom->ctx);
    if (JS_IsException(value) || JS_IsException(array->values)) {
        JS_FreeValue(dom->ctx, value);
        dom->failed = true;
    } else if (JS_DefinePropertyValueUint32(dom->ctx, array->values, array->count, value,
                                            JS_PROP_C_W_E) < 0) {
        dom->failed = true;
    } else {
        array->count++;
    }
}

JSValue ph_dom_take(JSContext *ctx, struct ph_dom_array *array)
{
    JSValue values = array->values;
    *array = (struct ph_dom_array){0};
    return JS_IsObject(values) ? values : JS_NewArray(ctx);
}

/* Takes `values`, which is an array if there are any. */
static void hand_over(JSContext *ctx, JSValue *result, JSValue values, const char *path,
                      const char *name)
{
    if (!JS_IsObject(values))
        return;
    if (!JS_IsException(*result)) {
        JSValue answer = ph_js_call_builtin(ctx, path, name, 1, &values);
        JS_FreeValue(ctx, JS_IsException(answer) ? *result : answer);
        if (JS_IsException(answer))
            *result = answer;
    }
    JS_FreeValue(ctx, values);
}

JSValue ph_dom_finish(struct ph_dom *dom, JSValue result)
{
    if (dom->failed) {
        dom->failed = false;
        dom->changes++; /* a list may have miscounted */
        JS_FreeValue(dom->ctx, result);
        return JS_EXCEPTION;
    }
    JSValue woken = dom->woken_observers.values, scripts = dom->arrived_scripts.values;
    JSValue toggled = dom->toggled_details.values, regrouped = dom->regrouped_details.values;
    dom->woken_observers = dom->arrived_scripts = (struct ph_dom_array){0};
    dom->toggled_details = dom->regrouped_details = (struct ph_dom_array){0};
    hand_over(dom->ctx, &result, woken, "web/dom/tree/watch.js", "wakeAll");
    hand_over(dom->ctx, &result, toggled, "web/dom/input/details.js", "toggled");
    hand_over(dom->ctx, &result, regrouped, "web/dom/input/details.js", "regrouped");
    hand_over(dom->ctx, &result, scripts, "web/page/scripts.js", "prepareInserted");
    return result;
}
