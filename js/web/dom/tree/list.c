/*
 * native:lists, as list.d.ts describes it.
 *
 * A live list keeps its length and one place in the tree, from which it walks to the item that is
 * asked for. The last few that were used are kept up to date through changes, so that a loop which
 * changes what it reads does not start again at each turn. Any other starts again after a change.
 */
#include "js/web/dom/selectors/match.h"
#include "js/web/dom/tree/change.h"

/* A list is followed until that has cost more steps than starting again would, and this many. */
enum { CREDIT_A_USE = 64 };

struct list {
    JSValue source; /* the root's record, or a fixed list's array of records */
    JSValue test_object;
    struct ph_node *root;
    struct ph_test *test; /* NULL if every node is an item */
    bool deep, named, followed;

    uint64_t version;       /* the rest holds while it is version_of() */
    int64_t length;         /* or -1 */
    struct ph_node *cursor; /* NULL at the end */
    int64_t index;          /* how many items are before it */
    int64_t credit;
};

static JSClassID list_class;

static uint64_t version_of(const struct ph_dom *dom, const struct list *list)
{
    return list->deep ? dom->changes : list->root->changes;
}

static bool is_item(struct ph_dom *dom, const struct list *list, struct ph_node *node)
{
    return !list->test || (node->type == PH_ELEMENT && ph_plain_test_passes(dom, list->test, node));
}

/* ---- Following changes ---- */

static bool covers(struct list *list, const struct ph_node *node)
{
    for (node = ph_node_parent(node); list->deep && node && node != list->root; list->credit--)
        node = ph_node_parent(node);
    return node == list->root;
}

static void adjust(struct ph_dom *dom, struct list *list, struct ph_node *node, int step,
                   bool whole)
{
    int64_t items = 0, before_cursor = -1;
    for (struct ph_node *at = node; at; list->credit--) {
        if (at == list->cursor)
            before_cursor = items;
        items += is_item(dom, list, at);
        at = whole && list->deep ? ph_node_following(at, node) : NULL;
    }
    if (list->length >= 0)
        list->length += step * items;
    if (before_cursor >= 0 && whole) {
        list->index -= before_cursor;
        list->cursor = ph_node_after(node, list->root);
    } else if (items && (!list->cursor || ph_node_position(list->cursor, node) & PH_PRECEDING)) {
        list->index += step * items;
    }
}

static void unfollow(struct ph_dom *dom, JSValue *slot)
{
    JSValue object = *slot;
    struct list *list = JS_GetOpaque(object, list_class);
    *slot = JS_UNDEFINED;
    if (list)
        list->followed = false;
    JS_FreeValue(dom->ctx, object);
}

static void follow(struct ph_dom *dom, struct ph_node *node, int step, bool whole)
{
    for (size_t i = 0; i < PH_COUNT(dom->followed); i++) {
        if (!JS_IsObject(dom->followed[i]))
            continue;
        struct list *list = JS_GetOpaque(dom->followed[i], list_class);
        if (list->version != version_of(dom, list) || --list->credit < 0) {
            unfollow(dom, &dom->followed[i]);
            continue;
        }
        bool covered = (whole || list->deep) && covers(list, node);
        if (covered)
            adjust(dom, list, node, step, whole);
        list->version += list->deep || covered;
    }
    dom->changes++;
    if (whole)
        node->up->changes++;
}

void ph_lists_follow_node(struct ph_dom *dom, struct ph_node *node, int step)
{
    follow(dom, node, step, true);
}

void ph_lists_follow_attributes(struct ph_dom *dom, struct ph_node *element, int step)
{
    follow(dom, element, step, false);
}

/* ---- Reading ---- */

static void rewind_list(struct list *list)
{
    list->cursor = list->root->children.first;
    list->index = 0;
}

/* Before each reading of a live list. */
static void use(struct ph_dom *dom, struct list *list, JSValueConst object)
{
    if (list->version != version_of(dom, list)) {
        list->version = version_of(dom, list);
        list->length = -1;
        list->credit = 0;
        rewind_list(list);
    }
    list->credit += CREDIT_A_USE;
    if (list->followed)
        return;
    JSValue *slot = &dom->followed[dom->next_followed++ % PH_COUNT(dom->followed)];
    unfollow(dom, slot);
    *slot = JS_DupValue(dom->ctx, object);
    list->followed = true;
}

static struct ph_node *forward(struct list *list, const struct ph_node *node)
{
    list->credit++;
    return list->deep ? ph_node_following(node, list->root) : node->next;
}

static struct ph_node *backward(const struct list *list, const struct ph_node *node)
{
    if (node && !node->prev)
        return node->up;
    struct ph_node *before = node ? node->prev : list->root->children.last;
    while (list->deep && before->children.last)
        before = before->children.last;
    return before;
}

static int64_t length_of(struct ph_dom *dom, struct list *list, JSValueConst object)
{
    if (!list->root)
        return list->length;
    use(dom, list, object);
    if (list->length < 0) {
        list->length = list->index;
        for (struct ph_node *at = list->cursor; at; at = forward(list, at))
            list->length += is_item(dom, list, at);
    }
    return list->length;
}

static struct ph_node *walk_to(struct ph_dom *dom, struct list *list, int64_t index)
{
    if (list->length >= 0 && index >= list->length)
        return NULL;
    if (index < list->index - index) {
        rewind_list(list);
    } else if (list->length >= 0 && list->length - index < index - list->index) {
        list->cursor = NULL;
        list->index = list->length;
    }
    while (list->index > index && !dom->failed) {
        list->cursor = backward(list, list->cursor);
        list->index -= is_item(dom, list, list->cursor);
    }
    for (; list->cursor; list->cursor = forward(list, list->cursor)) {
        if (!is_item(dom, list, list->cursor))
            continue;
        if (list->index == index)
            return list->cursor;
        list->index++;
    }
    list->length = list->index;
    return NULL;
}

/* Its api, or null. */
static JSValue item_at(JSContext *ctx, struct list *list, JSValueConst object, uint32_t index)
{
    if (!list->root) {
        JSValue record =
            index < list->length ? JS_GetPropertyUint32(ctx, list->source, index) : JS_NULL;
        JSValue api = JS_IsException(record) ? record : ph_node_api(ctx, ph_node_of(record));
        JS_FreeValue(ctx, record);
        return api;
    }
    struct ph_dom *dom = ph_dom_of(ctx);
    use(dom, list, object);
    struct ph_node *node = walk_to(dom, list, index);
    return dom->failed ? ph_dom_finish(dom, JS_NULL) : ph_node_api(ctx, node);
}

/* What the class has comes first. */
static JSValue item_named(JSContext *ctx, JSValueConst object, JSAtom atom)
{
    JSValue prototype = JS_GetPrototype(ctx, object);
    int inherited = JS_IsObject(prototype) ? JS_HasProperty(ctx, prototype, atom) : 0;
    JS_FreeValue(ctx, prototype);
    if (inherited)
        return inherited < 0 ? JS_EXCEPTION : JS_NULL;
    JSValue argv[] = {object, JS_AtomToValue(ctx, atom)};
    JSValue item = JS_IsString(argv[1])
                       ? ph_js_call_builtin(ctx, "web/dom/api/collections.js", "findNamed", 2, argv)
                       : JS_NULL;
    JS_FreeValue(ctx, argv[1]);
    return item;
}

static int find_property(JSContext *ctx, JSPropertyDescriptor *found, JSValueConst object,
                         JSAtom atom)
{
    struct list *list = JS_GetOpaque(object, list_class);
    uint32_t index;
    bool indexed = ph_engine_atom_index(ctx, atom, &index);
    JSValue item = indexed       ? item_at(ctx, list, object, index)
                   : list->named ? item_named(ctx, object, atom)
                                 : JS_NULL;
    int result = JS_IsException(item) ? -1 : JS_IsObject(item);
    if (result > 0 && found)
        *found = (JSPropertyDescriptor){JS_PROP_CONFIGURABLE | (indexed ? JS_PROP_ENUMERABLE : 0),
                                        item, JS_UNDEFINED, JS_UNDEFINED};
    else
        JS_FreeValue(ctx, item);
    return result;
}

static int list_properties(JSContext *ctx, JSPropertyEnum **names, uint32_t *count,
                           JSValueConst object)
{
    struct ph_dom *dom = ph_dom_of(ctx);
    *count = (uint32_t)length_of(dom, JS_GetOpaque(object, list_class), object);
    if (JS_IsException(ph_dom_finish(dom, JS_UNDEFINED)) ||
        !(*names = js_malloc(ctx, ((size_t)*count + 1) * sizeof(**names))))
        return -1;
    for (uint32_t i = 0; i < *count; i++)
        (*names)[i] = (JSPropertyEnum){.atom = JS_NewAtomUInt32(ctx, i)};
    return 0;
}

/* ---- The binding ---- */

static void mark_list(JSRuntime *rt, JSValueConst object, JS_MarkFunc *visit)
{
    struct list *list = JS_GetOpaque(object, list_class);
    if (!list)
        return;
    JS_MarkValue(rt, list->source, visit);
    JS_MarkValue(rt, list->test_object, visit);
}

static void finalize_list(JSRuntime *rt, JSValue object)
{
    struct list *list = JS_GetOpaque(object, list_class);
    if (!list)
        return;
    JS_FreeValueRT(rt, list->source);
    JS_FreeValueRT(rt, list->test_object);
    js_free_rt(rt, list);
}

static JSValue new_list(JSContext *ctx, JSValueConst prototype, const struct list *model)
{
    JSValue object = JS_NewObjectProtoClass(ctx, prototype, list_class);
    struct list *list = JS_IsException(object) ? NULL : js_malloc(ctx, sizeof(*list));
    if (!list) {
        JS_FreeValue(ctx, object);
        return JS_EXCEPTION;
    }
    *list = *model;
    JS_DupValue(ctx, list->source);
    JS_DupValue(ctx, list->test_object);
    JS_SetOpaque(object, list);
    return object;
}

static JSValue live_list(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct list list = {.source = argv[1],
                        .test_object = argv[2],
                        .root = ph_node_argument(ctx, argv[1]),
                        .deep = JS_ToBool(ctx, argv[3]),
                        .named = JS_ToBool(ctx, argv[4]),
                        .version = UINT64_MAX};
    if (!list.root || (!JS_IsNull(argv[2]) && !(list.test = ph_plain_test(ctx, argv[2]))))
        return JS_EXCEPTION;
    return new_list(ctx, argv[0], &list);
}

static JSValue fixed_list(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    uint32_t length;
    if (JS_ToUint32(ctx, &length, argv[2]) < 0)
        return JS_EXCEPTION;
    return new_list(ctx, argv[0], &(struct list){.source = argv[1], .length = length});
}

static JSValue size_of(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct ph_dom *dom = ph_dom_of(ctx);
    struct list *list = JS_GetOpaque2(ctx, argv[0], list_class);
    return list ? ph_dom_finish(dom, JS_NewInt64(ctx, length_of(dom, list, argv[0])))
                : JS_EXCEPTION;
}

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_DEF("liveList", 5, live_list),
    JS_CFUNC_DEF("fixedList", 3, fixed_list),
    JS_CFUNC_DEF("sizeOf", 1, size_of),
};

PH_JS_NATIVE(lists)
{
    static JSClassExoticMethods exotic = {.get_own_property = find_property,
                                          .get_own_property_names = list_properties};
    static const JSClassDef definition = {"NodeList", .finalizer = finalize_list,
                                          .gc_mark = mark_list, .exotic = &exotic};
    if (!ph_dom_open(ctx) || ph_js_class(ctx, &list_class, &definition, NULL, 0) < 0)
        return JS_EXCEPTION;
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
