/* native:changes, as change.d.ts describes it. */
#include "js/web/dom/tree/change.h"

#include "js/web/dom/tree/observe.h"

/* ---- Coming and going ---- */

/* Names may compare differently in another document, so lists and selectors start again. */
static void adopt(struct ph_dom *dom, struct ph_node *root, void *doc)
{
    JSContext *ctx = dom->ctx;
    if (root->doc == doc)
        return;
    dom->edits++;
    dom->changes++;
    for (struct ph_node *node = root; node; node = ph_node_next_owned(node, root)) {
        JSValue old = ph_dom_object(node->doc);
        node->doc = doc;
        if (node->record) {
            JS_DupValue(ctx, ph_dom_object(doc));
            JS_FreeValue(ctx, old);
        }
    }
}

/* A script runs once it is in the page and has something to run. */
static void offer_script(struct ph_dom *dom, struct ph_node *node)
{
    if (node->name == dom->atoms[PH_ATOM_SCRIPT] && node->type == PH_ELEMENT && node->live &&
        !node->started)
        ph_dom_push(dom, &dom->arrived_scripts, ph_node_record(dom->ctx, node));
}

static bool is_details(struct ph_dom *dom, const struct ph_node *node)
{
    return node->name == dom->atoms[PH_ATOM_DETAILS] && node->type == PH_ELEMENT &&
           ph_node_is_html(dom, node);
}

/* An open <details> may have come to a group in which another is open. */
static void offer_details(struct ph_dom *dom, struct ph_node *node)
{
    if (is_details(dom, node) && ph_node_attribute(node, dom->atoms[PH_ATOM_OPEN]))
        ph_dom_push(dom, &dom->regrouped_details, ph_node_record(dom->ctx, node));
}

static void set_live(struct ph_dom *dom, struct ph_node *root, bool live)
{
    for (struct ph_node *node = root; node; node = ph_node_following(node, root)) {
        node->live = live;
        for (struct ph_node *each = node->attributes.first; each; each = each->next)
            (live ? ph_dom_index : ph_dom_unindex)(dom, each);
        offer_script(dom, node);
    }
}

/* Passes a loose node to `parent`. */
static void enter(struct ph_change *change, struct ph_node *node, struct ph_node *next)
{
    struct ph_dom *dom = change->dom;
    struct ph_node *parent = change->target;
    adopt(dom, node, parent->doc);
    ph_node_attach(dom, parent, node, next);
    if (parent->live)
        set_live(dom, node, true);
    for (struct ph_node *each = node; each && dom->has_details;
         each = ph_node_following(each, node))
        offer_details(dom, each);
    ph_lists_follow_node(dom, node, 1);
    ph_change_note(change, PH_CHANGE_ADDED, node);
}

/* Leaves the node loose. The caller holds its parent's record. */
static void leave(struct ph_dom *dom, struct ph_node *node)
{
    ph_lists_follow_node(dom, node, -1);
    if (node->live)
        set_live(dom, node, false);
    dom->edits++;
    ph_node_detach(JS_GetRuntime(dom->ctx), node);
}

static void discard(struct ph_change *change, struct ph_node *child)
{
    ph_change_note(change, PH_CHANGE_REMOVED, child);
    leave(change->dom, child);
    ph_node_drop(JS_GetRuntime(change->dom->ctx), child);
}

/* The caller holds the node's record. */
static void remove_child(struct ph_dom *dom, struct ph_node *node)
{
    if (!ph_node_parent(node))
        return;
    JSValue parent = ph_node_record(dom->ctx, node->up);
    struct ph_change change;
    ph_change_begin(&change, dom, PH_CHANGE_CHILDREN, node->up);
    ph_change_note(&change, PH_CHANGE_PREV, node->prev);
    ph_change_note(&change, PH_CHANGE_NEXT, node->next);
    discard(&change, node);
    ph_change_end(&change, JS_NULL);
    JS_FreeValue(dom->ctx, parent);
}

void ph_dom_append(struct ph_dom *dom, struct ph_node *parent, struct ph_node *node)
{
    struct ph_change change;
    ph_change_begin(&change, dom, PH_CHANGE_CHILDREN, parent);
    ph_change_note(&change, PH_CHANGE_PREV, parent->children.last);
    enter(&change, node, NULL);
    ph_change_end(&change, JS_NULL);
}

/* ---- Where a node may go ---- */

/* `node` goes before `next`, in the place of the child `replaced` or of all the children. */
struct splice {
    struct ph_node *parent, *node, *next, *replaced;
    bool replaces_all;
};

/* A node holds no deeper a descendant than it has nodes, so the shorter walk ends this. */
static bool encloses(const struct ph_node *outer, const struct ph_node *inner)
{
    for (const struct ph_node *left = outer; inner && left; inner = inner->up) {
        if (inner == outer)
            return true;
        left = ph_node_next_owned(left, outer);
    }
    return false;
}

/* A document holds one doctype, then one element, and no text. */
static bool may_follow(const struct ph_node *node, int *rank)
{
    int before = *rank;
    if (node->type != PH_DOCTYPE && node->type != PH_ELEMENT)
        return node->type != PH_TEXT;
    *rank = node->type == PH_DOCTYPE ? 1 : 2;
    return *rank > before;
}

static bool suits_document(const struct splice *splice)
{
    const struct ph_node *node = splice->node;
    bool suits = true;
    int rank = 0;
    for (const struct ph_node *child = splice->parent->children.first;; child = child->next) {
        if (child == splice->next && node->type != PH_FRAGMENT)
            suits &= may_follow(node, &rank);
        else if (child == splice->next)
            for (const struct ph_node *each = node->children.first; each; each = each->next)
                suits &= may_follow(each, &rank);
        if (!child)
            return suits;
        if (!splice->replaces_all && child != splice->replaced)
            suits &= may_follow(child, &rank);
    }
}

/* The key of rules.js for what is wrong, or NULL. */
static const char *fault_of(const struct splice *splice)
{
    const struct ph_node *parent = splice->parent, *node = splice->node;
    if (parent->type != PH_ELEMENT && parent->type != PH_FRAGMENT && parent->type != PH_DOCUMENT)
        return "leaf";
    if (!node)
        return NULL;
    if (encloses(node, parent))
        return "cycle";
    if (splice->next && ph_node_parent(splice->next) != parent)
        return "reference";
    if (node->type == PH_DOCUMENT || node->type == PH_ATTRIBUTE ||
        (node->type == PH_DOCTYPE && parent->type != PH_DOCUMENT))
        return "type";
    return parent->type == PH_DOCUMENT && !suits_document(splice) ? "document" : NULL;
}

static JSValue refuse(JSContext *ctx, const char *fault, struct ph_node *parent,
                      struct ph_node *node)
{
    JSValue argv[] = {JS_NewString(ctx, fault), ph_dom_object(parent->record),
                      ph_dom_object(node ? node->record : NULL)};
    JSValue result = JS_IsException(argv[0])
                         ? JS_EXCEPTION
                         : ph_js_call_builtin(ctx, "web/dom/tree/rules.js", "refuse", 3, argv);
    JS_FreeValue(ctx, argv[0]);
    return result;
}

/* ---- Children ---- */

static void tell_emptied(struct ph_dom *dom, struct ph_node *fragment)
{
    struct ph_change change;
    ph_change_begin(&change, dom, PH_CHANGE_CHILDREN, fragment);
    for (struct ph_node *child = fragment->children.first; child; child = child->next)
        ph_change_note(&change, PH_CHANGE_REMOVED, child);
    ph_change_end(&change, JS_NULL);
}

/* The caller holds the records of its nodes. A new node without one is taken. */
static JSValue perform(struct ph_dom *dom, const struct splice *splice)
{
    struct ph_node *parent = splice->parent, *node = splice->node, *next = splice->next;
    while (next && (next == node || next == splice->replaced))
        next = next->next;
    bool many = node && node->type == PH_FRAGMENT;
    if (many)
        tell_emptied(dom, node);
    else if (node && !(splice->replaces_all && node->up == parent))
        remove_child(dom, node); /* Chromium counts a child that stays among the removed */

    struct ph_change change;
    ph_change_begin(&change, dom, PH_CHANGE_CHILDREN, parent);
    if (splice->replaced && splice->replaced != node)
        discard(&change, splice->replaced);
    while (splice->replaces_all && parent->children.first)
        discard(&change, parent->children.first);
    ph_change_note(&change, PH_CHANGE_PREV, next ? next->prev : parent->children.last);
    ph_change_note(&change, PH_CHANGE_NEXT, next);
    offer_script(dom, parent);
    for (struct ph_node *child; many && (child = node->children.first);) {
        leave(dom, child);
        enter(&change, child, next);
    }
    if (node && !many) {
        JS_DupValue(dom->ctx, ph_dom_object(node->record));
        enter(&change, node, next);
    }
    ph_change_end(&change, JS_NULL);
    return ph_dom_finish(dom, JS_UNDEFINED);
}

enum place { BEFORE, INSTEAD_OF, INSTEAD_OF_ALL };

static JSValue insert(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int place)
{
    (void)self, (void)argc;
    struct ph_dom *dom = ph_dom_for_change(ctx);
    struct splice splice = {.replaces_all = place == INSTEAD_OF_ALL};
    bool has_next = place == INSTEAD_OF || !(JS_IsNull(argv[2]) || JS_IsUndefined(argv[2]));
    if (!dom || !(splice.parent = ph_node_argument(ctx, argv[0])) ||
        !(splice.node = ph_node_argument(ctx, argv[1])) ||
        (has_next && !(splice.next = ph_node_argument(ctx, argv[2]))))
        return JS_EXCEPTION;
    if (place == INSTEAD_OF)
        splice.replaced = splice.next;
    const char *fault = fault_of(&splice);
    return fault ? refuse(ctx, fault, splice.parent, splice.node) : perform(dom, &splice);
}

static JSValue set_text(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct ph_dom *dom = ph_dom_for_change(ctx);
    struct splice splice = {.parent = dom ? ph_node_argument(ctx, argv[0]) : NULL,
                            .replaces_all = true};
    if (!splice.parent)
        return JS_EXCEPTION;
    if (splice.parent->type != PH_ELEMENT && splice.parent->type != PH_FRAGMENT)
        return refuse(ctx, "leaf", splice.parent, NULL);
    JSValue text = JS_ToString(ctx, argv[1]);
    bool failed = JS_IsException(text);
    if (!failed && JS_ToBool(ctx, text)) {
        struct ph_node model = {.type = PH_TEXT,
                                .doc = splice.parent->doc,
                                .name = dom->atoms[PH_ATOM_TEXT],
                                .data = text};
        failed = !(splice.node = ph_node_new(dom, &model));
    }
    JS_FreeValue(ctx, text);
    return failed ? JS_EXCEPTION : perform(dom, &splice);
}

static JSValue remove_node(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self;
    struct ph_dom *dom = ph_dom_for_change(ctx);
    struct ph_node *node = dom ? ph_node_argument(ctx, argv[0]) : NULL;
    struct ph_node *parent = node && argc > 1 ? ph_node_argument(ctx, argv[1]) : NULL;
    if (!node || (argc > 1 && !parent))
        return JS_EXCEPTION;
    if (parent && ph_node_parent(node) != parent)
        return refuse(ctx, "child", parent, node);
    remove_child(dom, node);
    return ph_dom_finish(dom, JS_UNDEFINED);
}

static JSValue move_to(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct ph_dom *dom = ph_dom_for_change(ctx);
    struct ph_node *node = dom ? ph_node_argument(ctx, argv[0]) : NULL;
    struct ph_node *doc = node ? ph_node_argument(ctx, argv[1]) : NULL;
    if (!doc)
        return JS_EXCEPTION;
    remove_child(dom, node);
    if (!node->up && node->type != PH_DOCUMENT)
        adopt(dom, node, doc->doc);
    return ph_dom_finish(dom, JS_UNDEFINED);
}

/* ---- Data and attributes ---- */

/* Returns the former. */
static JSValue swap_data(JSContext *ctx, struct ph_node *node, JSValueConst data)
{
    JSValue old = node->data;
    node->data = JS_DupValue(ctx, data);
    return old;
}

static JSValue follow_handler(struct ph_dom *dom, struct ph_node *element, JSValue name)
{
    JSValueConst argv[] = {ph_dom_object(element->record), name};
    JSValue result = ph_dom_finish(dom, JS_IsException(name) ? JS_EXCEPTION : JS_UNDEFINED);
    if (!JS_IsException(result))
        result =
            ph_js_call_builtin(dom->ctx, "web/dom/api/handlers.js", "followAttribute", 2, argv);
    JS_FreeValue(dom->ctx, name);
    return result;
}

/*
 * `added`, which is loose and is taken, goes in the place of `old`. Either may be NULL. If they are
 * the same, it stays and gets `value`. The caller holds the element's record.
 */
static JSValue change_attribute(struct ph_dom *dom, struct ph_node *element, struct ph_node *old,
                                struct ph_node *added, JSValueConst value)
{
    JSContext *ctx = dom->ctx;
    struct ph_node *changed = added ? added : old;
    JSValue former = JS_NULL;
    ph_lists_follow_attributes(dom, element, -1);
    dom->edits++;
    if (old) {
        ph_dom_unindex(dom, old);
        former = old == added ? swap_data(ctx, old, value) : JS_DupValue(ctx, old->data);
    }
    if (added && added != old) {
        adopt(dom, added, element->doc);
        ph_node_attach(dom, element, added, old);
    }
    if (old && old != added)
        ph_node_detach(JS_GetRuntime(ctx), old);
    if (added && element->live)
        ph_dom_index(dom, added);
    ph_lists_follow_attributes(dom, element, 1);

    struct ph_change change;
    ph_change_begin(&change, dom, PH_CHANGE_ATTRIBUTE, element);
    ph_change_note(&change, PH_CHANGE_ATTR, changed);
    ph_change_end(&change, former);
    JS_FreeValue(ctx, former);
    if (changed->qualified == dom->atoms[PH_ATOM_SRC])
        offer_script(dom, element);
    if (changed->qualified == dom->atoms[PH_ATOM_NAME])
        offer_details(dom, element);
    if (changed->qualified == dom->atoms[PH_ATOM_OPEN] && is_details(dom, element))
        ph_dom_push(dom, &dom->toggled_details, ph_node_record(ctx, element));
    JSValue handler = changed->handler ? JS_AtomToString(ctx, changed->qualified) : JS_UNDEFINED;
    if (old && old != added)
        ph_node_drop(JS_GetRuntime(ctx), old);
    return JS_IsUndefined(handler) ? ph_dom_finish(dom, JS_UNDEFINED)
                                   : follow_handler(dom, element, handler);
}

/* A doctype passes for an element, since it keeps its ids as attributes. */
static struct ph_node *typed_argument(JSContext *ctx, JSValueConst value, enum ph_node_type type)
{
    struct ph_node *node = ph_node_of(value);
    if (node && (node->type == type || (node->type == PH_DOCTYPE && type == PH_ELEMENT)))
        return node;
    JS_ThrowTypeError(ctx, "The value is not of type '%s'.",
                      type == PH_ELEMENT ? "Element" : "Attr");
    return NULL;
}

static JSValue set_named(struct ph_dom *dom, struct ph_node *element, JSAtom name,
                         JSValueConst value)
{
    struct ph_node *old = ph_node_attribute(element, name);
    if (old)
        return change_attribute(dom, element, old, JS_IsNull(value) ? NULL : old, value);
    if (JS_IsNull(value))
        return JS_UNDEFINED;
    struct ph_node model = {.type = PH_ATTRIBUTE, .doc = element->doc, .name = name, .data = value};
    struct ph_node *added = ph_node_create(dom, &model);
    return added ? change_attribute(dom, element, NULL, added, value) : JS_EXCEPTION;
}

static JSValue set_attribute(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct ph_dom *dom = ph_dom_for_change(ctx);
    struct ph_node *element = dom ? typed_argument(ctx, argv[0], PH_ELEMENT) : NULL;
    JSAtom name = element ? JS_ValueToAtom(ctx, argv[1]) : JS_ATOM_NULL;
    if (!name)
        return JS_EXCEPTION;
    JSValue value = JS_IsNull(argv[2]) ? JS_NULL : JS_ToString(ctx, argv[2]);
    JSValue result = JS_IsException(value) ? value : set_named(dom, element, name, value);
    JS_FreeValue(ctx, value);
    JS_FreeAtom(ctx, name);
    return result;
}

static JSValue add_attribute(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct ph_dom *dom = ph_dom_for_change(ctx);
    struct ph_node *element = dom ? typed_argument(ctx, argv[0], PH_ELEMENT) : NULL;
    struct ph_node *added = element ? typed_argument(ctx, argv[1], PH_ATTRIBUTE) : NULL;
    if (!added)
        return JS_EXCEPTION;
    if (added->up)
        return added->up == element ? ph_node_record(ctx, added)
                                    : refuse(ctx, "owned", element, added);
    struct ph_node *old = element->attributes.first;
    while (old && (old->name != added->name || old->ns != added->ns))
        old = old->next;
    JSValue replaced = ph_node_record(ctx, old);
    if (JS_IsException(replaced))
        return replaced;
    JS_DupValue(ctx, ph_dom_object(added->record));
    if (!JS_IsException(change_attribute(dom, element, old, added, JS_NULL)))
        return replaced;
    JS_FreeValue(ctx, replaced);
    return JS_EXCEPTION;
}

static JSValue remove_attribute(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct ph_dom *dom = ph_dom_for_change(ctx);
    struct ph_node *element = dom ? typed_argument(ctx, argv[0], PH_ELEMENT) : NULL;
    struct ph_node *old = element ? typed_argument(ctx, argv[1], PH_ATTRIBUTE) : NULL;
    if (!old)
        return JS_EXCEPTION;
    return old->up == element ? change_attribute(dom, element, old, NULL, JS_NULL)
                              : refuse(ctx, "lacked", element, old);
}

static JSValue change_data(struct ph_dom *dom, struct ph_node *node, JSValueConst data)
{
    if (node->type == PH_ATTRIBUTE && node->up) {
        JSValue element = ph_node_record(dom->ctx, node->up);
        JSValue result = change_attribute(dom, node->up, node, node, data);
        JS_FreeValue(dom->ctx, element);
        return result;
    }
    JSValue old = swap_data(dom->ctx, node, data);
    if (node->type != PH_ATTRIBUTE) {
        struct ph_change change;
        ph_change_begin(&change, dom, PH_CHANGE_DATA, node);
        ph_change_end(&change, old);
    }
    JS_FreeValue(dom->ctx, old);
    return ph_dom_finish(dom, JS_UNDEFINED);
}

static JSValue set_data(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct ph_dom *dom = ph_dom_for_change(ctx);
    struct ph_node *node = dom ? ph_node_argument(ctx, argv[0]) : NULL;
    JSValue data = node ? JS_ToString(ctx, argv[1]) : JS_EXCEPTION;
    if (!node || JS_IsException(data))
        return JS_EXCEPTION;
    JSValue result = JS_IsString(node->data) ? change_data(dom, node, data) : JS_UNDEFINED;
    JS_FreeValue(ctx, data);
    return result;
}

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_MAGIC_DEF("insert", 3, insert, BEFORE),
    JS_CFUNC_MAGIC_DEF("replace", 3, insert, INSTEAD_OF),
    JS_CFUNC_MAGIC_DEF("replaceChildren", 3, insert, INSTEAD_OF_ALL),
    JS_CFUNC_DEF("setText", 2, set_text),
    JS_CFUNC_DEF("remove", 1, remove_node),
    JS_CFUNC_DEF("moveTo", 2, move_to),
    JS_CFUNC_DEF("setData", 2, set_data),
    JS_CFUNC_DEF("setAttribute", 3, set_attribute),
    JS_CFUNC_DEF("addAttribute", 2, add_attribute),
    JS_CFUNC_DEF("removeAttribute", 2, remove_attribute),
};

PH_JS_NATIVE(changes)
{
    return ph_dom_open(ctx) ? ph_js_object(ctx, exports, PH_COUNT(exports)) : JS_EXCEPTION;
}
