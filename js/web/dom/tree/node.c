/* The life of a node, and of its two objects. */
#include <string.h>

#include "js/web/dom/tree/observe.h"

enum { MAX_WALK = 256 }; /* past it, siblings are numbered */

/* A record points at its node, and an api at its record: either may be finalized first. */
static JSClassID record_class, api_class;

/* ---- Making ---- */

struct ph_node *ph_node_new(struct ph_dom *dom, const struct ph_node *model)
{
    JSContext *ctx = dom->ctx;
    struct ph_node *node = js_malloc(ctx, sizeof(*node));
    if (!node)
        return NULL;
    *node = (struct ph_node){
        .type = model->type,
        .html = model->html,
        .started = model->started,
        .handler = model->handler,
        .name = JS_DupAtom(ctx, model->name),
        .qualified = JS_DupAtom(ctx, model->qualified ? model->qualified : model->name),
        .ns = JS_DupAtom(ctx, model->ns),
        .data = JS_DupValue(ctx, model->data),
        .doc = model->type == PH_DOCUMENT ? NULL : model->doc,
        .line = model->line,
    };
    ph_list_init(&node->observers);
    return node;
}

struct ph_node *ph_node_create(struct ph_dom *dom, const struct ph_node *model)
{
    struct ph_node *node = ph_node_new(dom, model);
    if (!node)
        return NULL;
    bool complete = true;
    dom->has_details |= node->name == dom->atoms[PH_ATOM_DETAILS];
    if (node->type == PH_ATTRIBUTE) {
        const char *name = JS_AtomToCString(dom->ctx, node->qualified);
        complete = name != NULL;
        node->handler = complete && strncmp(name, "on", 2) == 0;
        JS_FreeCString(dom->ctx, name);
    } else if (node->name == dom->atoms[PH_ATOM_TEMPLATE] && ph_node_is_html(dom, node)) {
        struct ph_node fragment = {
            .type = PH_FRAGMENT, .doc = node->doc, .name = dom->atoms[PH_ATOM_FRAGMENT]};
        struct ph_node *content = ph_node_new(dom, &fragment);
        if ((complete = content != NULL))
            ph_node_attach(dom, node, content, NULL);
    }
    if (complete)
        return node;
    ph_node_drop(JS_GetRuntime(dom->ctx), node);
    return NULL;
}

/* ---- Links ---- */

static struct ph_chain *chain_for(struct ph_node *up, const struct ph_node *node)
{
    return node->type == PH_ATTRIBUTE ? &up->attributes : &up->children;
}

/* For a node with a record. */
static void hold_up(JSContext *ctx, const struct ph_node *node)
{
    node->up->recorded++;
    JS_DupValue(ctx, ph_dom_object(node->up->record));
}

void ph_node_attach(struct ph_dom *dom, struct ph_node *up, struct ph_node *node,
                    struct ph_node *next)
{
    dom->edits++;
    node->up = up;
    if (node->record)
        hold_up(dom->ctx, node);
    if (node->type == PH_FRAGMENT) {
        up->content = node;
        return;
    }
    struct ph_chain *chain = chain_for(up, node);
    node->next = next;
    node->prev = next ? next->prev : chain->last;
    *(node->prev ? &node->prev->next : &chain->first) = node;
    *(next ? &next->prev : &chain->last) = node;
    node->ordinal = node->prev ? node->prev->ordinal + 1 : 0;
    if (next || node->ordinal == UINT32_MAX)
        up->numbered = false;
}

void ph_node_detach(JSRuntime *rt, struct ph_node *node)
{
    struct ph_node *up = node->up;
    if (node->type == PH_FRAGMENT) {
        up->content = NULL;
    } else {
        struct ph_chain *chain = chain_for(up, node);
        *(node->prev ? &node->prev->next : &chain->first) = node->next;
        *(node->next ? &node->next->prev : &chain->last) = node->prev;
    }
    node->up = node->prev = node->next = NULL;
    if (!node->record)
        return;
    up->recorded--;
    JS_FreeValueRT(rt, ph_dom_object(up->record));
}

static struct ph_node *first_owned(const struct ph_node *node)
{
    if (node->attributes.first)
        return node->attributes.first;
    return node->content ? node->content : node->children.first;
}

/* The one after `node` among those that its owner has. */
static struct ph_node *owned_after(const struct ph_node *node)
{
    if (node->next || (node->type != PH_ATTRIBUTE && node->type != PH_FRAGMENT))
        return node->next;
    return node->type == PH_ATTRIBUTE && node->up->content ? node->up->content
                                                           : node->up->children.first;
}

struct ph_node *ph_node_next_owned(const struct ph_node *node, const struct ph_node *root)
{
    struct ph_node *next = first_owned(node);
    for (; !next && node != root; node = node->up)
        next = owned_after(node);
    return next;
}

static size_t depth_of(const struct ph_node *node)
{
    size_t depth = 0;
    while ((node = ph_node_parent(node)))
        depth++;
    return depth;
}

/* Walking on from both siblings finds those that are close together, or close to the end. */
static bool precedes(const struct ph_node *node, const struct ph_node *other)
{
    struct ph_node *parent = node->up;
    const struct ph_node *a = node->next, *b = other->next;
    for (int steps = 0; !parent->numbered && steps < MAX_WALK; steps++) {
        if (a == other || !b || b == node || !a)
            return a == other || !b;
        a = a->next;
        b = b->next;
    }
    uint32_t ordinal = 0;
    for (struct ph_node *each = parent->children.first; each && !parent->numbered;
         each = each->next)
        each->ordinal = ordinal++;
    parent->numbered = true;
    return node->ordinal < other->ordinal;
}

int ph_node_position(struct ph_node *node, struct ph_node *other)
{
    size_t depth = depth_of(node), other_depth = depth_of(other);
    for (size_t i = depth; i > other_depth; i--)
        node = node->up;
    for (size_t i = other_depth; i > depth; i--)
        other = other->up;
    if (node == other && depth != other_depth)
        return depth > other_depth ? PH_CONTAINS | PH_PRECEDING : PH_CONTAINED_BY | PH_FOLLOWING;
    if (node == other)
        return 0;
    for (; ph_node_parent(node) != ph_node_parent(other); other = other->up)
        node = node->up;
    if (!ph_node_parent(node))
        return PH_DISCONNECTED;
    return precedes(node, other) ? PH_FOLLOWING : PH_PRECEDING;
}

/* ---- Freeing ---- */

static void free_node(JSRuntime *rt, struct ph_node *node)
{
    JS_FreeAtomRT(rt, node->name);
    JS_FreeAtomRT(rt, node->qualified);
    JS_FreeAtomRT(rt, node->ns);
    JS_FreeAtomRT(rt, node->key);
    JS_FreeValueRT(rt, node->data);
    js_free_rt(rt, node);
}

void ph_node_drop(JSRuntime *rt, struct ph_node *node)
{
    if (node->record) {
        JS_FreeValueRT(rt, ph_dom_object(node->record));
        return;
    }
    for (struct ph_node *up; node; node = up) {
        for (struct ph_node *below; (below = first_owned(node));)
            node = below;
        if ((up = node->up))
            ph_node_detach(rt, node);
        free_node(rt, node);
    }
}

/* A tree is finalized in any order, so each node cuts all of its links as it goes. */
static void finalize_record(JSRuntime *rt, JSValue record)
{
    struct ph_node *node = JS_GetOpaque(record, record_class);
    if (!node)
        return;
    if (node->up) {
        ph_node_detach(rt, node);
        JS_FreeValueRT(rt, record);
    }
    for (struct ph_node *below; (below = first_owned(node));) {
        ph_node_detach(rt, below);
        ph_node_drop(rt, below);
    }
    ph_observers_release(rt, node);
    if (node->type != PH_DOCUMENT)
        JS_FreeValueRT(rt, ph_dom_object(node->doc));
    JS_FreeValueRT(rt, ph_dom_object(node->api));
    free_node(rt, node);
}

static void mark_record(JSRuntime *rt, JSValueConst record, JS_MarkFunc *visit)
{
    struct ph_node *node = JS_GetOpaque(record, record_class);
    if (!node)
        return;
    if (node->up)
        JS_MarkValue(rt, ph_dom_object(node->up->record), visit);
    struct ph_node *below = first_owned(node);
    for (uint32_t left = node->recorded; below && left; below = owned_after(below)) {
        if (!below->record)
            continue;
        JS_MarkValue(rt, ph_dom_object(below->record), visit);
        left--;
    }
    ph_observers_mark(rt, node, visit);
    if (node->type != PH_DOCUMENT)
        JS_MarkValue(rt, ph_dom_object(node->doc), visit);
    JS_MarkValue(rt, ph_dom_object(node->api), visit);
}

static void finalize_api(JSRuntime *rt, JSValue api)
{
    JS_FreeValueRT(rt, ph_dom_object(JS_GetOpaque(api, api_class)));
}

static void mark_api(JSRuntime *rt, JSValueConst api, JS_MarkFunc *visit)
{
    JS_MarkValue(rt, ph_dom_object(JS_GetOpaque(api, api_class)), visit);
}

/* ---- Records ---- */

JSValue ph_node_record_prototype(JSContext *ctx)
{
    static const JSClassDef record = {"Record", .finalizer = finalize_record,
                                      .gc_mark = mark_record};
    static const JSClassDef api = {"Node", .finalizer = finalize_api, .gc_mark = mark_api};
    if (ph_js_class(ctx, &record_class, &record, NULL, 0) < 0 ||
        ph_js_class(ctx, &api_class, &api, NULL, 0) < 0)
        return JS_EXCEPTION;
    return JS_GetClassProto(ctx, record_class);
}

/*
 * Each new object may start a collection, or fail. So they are all made first, the highest last,
 * and none is joined to its node until then. Returns false if it threw.
 */
static bool make_records(JSContext *ctx, struct ph_node *node)
{
    struct ph_node *end = node;
    for (; end && !end->record; end = end->up) {
        JSValue record = JS_NewObjectClass(ctx, (int)record_class);
        if (JS_IsException(record))
            break;
        end->record = JS_VALUE_GET_PTR(record);
    }
    bool made = !end || end->record;
    for (; node && node != end; node = node->up) {
        if (!made) {
            JS_FreeValue(ctx, ph_dom_object(node->record));
            node->record = NULL;
            continue;
        }
        JS_SetOpaque(ph_dom_object(node->record), node);
        if (node->type == PH_DOCUMENT)
            node->doc = node->record;
        else
            JS_DupValue(ctx, ph_dom_object(node->doc));
        if (node->up)
            hold_up(ctx, node);
    }
    return made;
}

JSValue ph_node_record(JSContext *ctx, struct ph_node *node)
{
    if (!node)
        return JS_NULL;
    if (!node->record && !make_records(ctx, node))
        return JS_EXCEPTION;
    return JS_DupValue(ctx, ph_dom_object(node->record));
}

JSValue ph_node_give(JSContext *ctx, struct ph_node *node)
{
    if (!node)
        return JS_EXCEPTION;
    JSValue record = ph_node_record(ctx, node);
    ph_node_drop(JS_GetRuntime(ctx), node);
    return record;
}

struct ph_node *ph_node_of(JSValueConst value)
{
    void *record = JS_GetOpaque(value, api_class);
    return JS_GetOpaque(record ? ph_dom_object(record) : value, record_class);
}

struct ph_node *ph_node_argument(JSContext *ctx, JSValueConst value)
{
    struct ph_node *node = ph_node_of(value);
    if (!node)
        JS_ThrowTypeError(ctx, "The value is not of type 'Node'.");
    return node;
}

/* ---- Apis ---- */

JSValue ph_node_new_api(JSContext *ctx, struct ph_node *node, JSValueConst prototype)
{
    if (!node->api) {
        JSValue api = JS_NewObjectProtoClass(ctx, prototype, api_class);
        if (JS_IsException(api))
            return api;
        JS_SetOpaque(api, JS_VALUE_GET_PTR(JS_DupValue(ctx, ph_dom_object(node->record))));
        node->api = JS_VALUE_GET_PTR(api);
    }
    return JS_DupValue(ctx, ph_dom_object(node->api));
}

static JSValue prototype_for(struct ph_dom *dom, const struct ph_node *node)
{
    JSContext *ctx = dom->ctx;
    bool by_name = ph_node_is_html(dom, node) || node->type == PH_TEXT || node->type == PH_COMMENT;
    JSValue prototype = by_name ? JS_GetProperty(ctx, dom->prototypes, node->name) : JS_UNDEFINED;
    if (!JS_IsUndefined(prototype))
        return prototype;
    JSValueConst record = ph_dom_object(node->record);
    prototype = ph_js_call_builtin(ctx, "web/dom/api/interfaces.js", "prototypeOf", 1, &record);
    if (!by_name || JS_IsException(prototype) ||
        JS_SetProperty(ctx, dom->prototypes, node->name, JS_DupValue(ctx, prototype)) >= 0)
        return prototype;
    JS_FreeValue(ctx, prototype);
    return JS_EXCEPTION;
}

static bool has_handler(const struct ph_node *node)
{
    const struct ph_node *attribute = node->attributes.first;
    while (attribute && !attribute->handler)
        attribute = attribute->next;
    return attribute != NULL;
}

JSValue ph_node_api(JSContext *ctx, struct ph_node *node)
{
    if (!node || node->api)
        return JS_DupValue(ctx, ph_dom_object(node ? node->api : NULL));
    JSValue record = ph_node_record(ctx, node);
    JSValue prototype = JS_IsException(record) ? record : prototype_for(ph_dom_of(ctx), node);
    JSValue api = JS_IsException(prototype) ? prototype : ph_node_new_api(ctx, node, prototype);
    if (!JS_IsException(api) && has_handler(node) &&
        JS_IsException(
            ph_js_call_builtin(ctx, "web/dom/api/handlers.js", "followAttributes", 1, &record))) {
        JS_FreeValue(ctx, api);
        api = JS_EXCEPTION;
    }
    JS_FreeValue(ctx, prototype);
    JS_FreeValue(ctx, record);
    return api;
}
