/* native:records, as records.d.ts describes it. */
#include "js/web/dom/tree/node.h"

/* ---- Fields ---- */

enum field {
    TYPE,
    NAME,
    QUALIFIED,
    NAMESPACE,
    DATA,
    LIVE,
    HTML,
    FOLDS_CASE,
    STARTED,
    LINE,
    COLUMN,
    ATTRIBUTES,
    API,
    DOCUMENT,
    PARENT,
    OWNER,
    PREV,
    NEXT,
    FIRST,
    LAST,
    CONTENT,
    ROOT,
    PREV_ELEMENT,
    NEXT_ELEMENT,
    FIRST_ELEMENT,
    LAST_ELEMENT,
    AS_API = 0x100, /* added to a field that is a node */
};

static struct ph_node *element_from(struct ph_node *node, bool onward)
{
    while (node && node->type != PH_ELEMENT)
        node = onward ? node->next : node->prev;
    return node;
}

static struct ph_node *relative(struct ph_node *node, enum field field)
{
    switch (field) {
    case DOCUMENT:
        return ph_node_document(node);
    case PARENT:
        return ph_node_parent(node);
    case OWNER:
        return node->type == PH_ATTRIBUTE ? node->up : NULL;
    case PREV:
        return ph_node_parent(node) ? node->prev : NULL;
    case NEXT:
        return ph_node_parent(node) ? node->next : NULL;
    case FIRST:
        return node->children.first;
    case LAST:
        return node->children.last;
    case CONTENT:
        return node->content;
    case PREV_ELEMENT:
        return element_from(node->prev, false);
    case NEXT_ELEMENT:
        return element_from(node->next, true);
    case FIRST_ELEMENT:
        return element_from(node->children.first, true);
    case LAST_ELEMENT:
        return element_from(node->children.last, false);
    default:
        if (node->live)
            return ph_node_document(node);
        while (ph_node_parent(node))
            node = node->up;
        return node;
    }
}

static JSValue attributes_of(struct ph_dom *dom, const struct ph_node *node)
{
    struct ph_dom_array array = {0};
    for (struct ph_node *each = node->attributes.first; each; each = each->next)
        ph_dom_push(dom, &array, ph_node_record(dom->ctx, each));
    return ph_dom_finish(dom, ph_dom_take(dom->ctx, &array));
}

static JSValue get_field(JSContext *ctx, JSValueConst self, int field)
{
    struct ph_node *node = ph_node_argument(ctx, self);
    if (!node)
        return JS_EXCEPTION;
    if (field & AS_API)
        return ph_node_api(ctx, relative(node, field - AS_API));
    switch (field) {
    case TYPE:
        return JS_NewInt32(ctx, node->type);
    case NAME:
        return JS_AtomToString(ctx, node->name);
    case QUALIFIED:
        return JS_AtomToString(ctx, node->qualified);
    case NAMESPACE:
        return node->ns ? JS_AtomToString(ctx, node->ns) : JS_NULL;
    case DATA:
        return JS_IsString(node->data) ? JS_DupValue(ctx, node->data) : JS_NULL;
    case LIVE:
        return JS_NewBool(ctx, node->live);
    case HTML:
        return JS_NewBool(ctx, node->html);
    case FOLDS_CASE:
        return JS_NewBool(ctx, ph_node_folds_case(ph_dom_of(ctx), node));
    case STARTED:
        return JS_NewBool(ctx, node->started);
    case LINE:
        return JS_NewUint32(ctx, node->line);
    case COLUMN:
        return JS_NewUint32(ctx, node->column);
    case ATTRIBUTES:
        return attributes_of(ph_dom_of(ctx), node);
    case API:
        return JS_DupValue(ctx, ph_dom_object(node->api));
    default:
        return ph_node_record(ctx, relative(node, field));
    }
}

static JSValue set_started(JSContext *ctx, JSValueConst self, JSValueConst value, int field)
{
    (void)field;
    struct ph_node *node = ph_node_argument(ctx, self);
    if (!node)
        return JS_EXCEPTION;
    node->started = JS_ToBool(ctx, value);
    return JS_UNDEFINED;
}

#define FIELD(name, field) JS_CGETSET_MAGIC_DEF(name, get_field, NULL, field)

static const JSCFunctionListEntry record_fields[] = {
    FIELD("type", TYPE),
    FIELD("name", NAME),
    FIELD("qualified", QUALIFIED),
    FIELD("ns", NAMESPACE),
    FIELD("data", DATA),
    FIELD("live", LIVE),
    FIELD("html", HTML),
    FIELD("foldsCase", FOLDS_CASE),
    JS_CGETSET_MAGIC_DEF("started", get_field, set_started, STARTED),
    FIELD("line", LINE),
    FIELD("column", COLUMN),
    FIELD("attrs", ATTRIBUTES),
    FIELD("api", API),
    FIELD("doc", DOCUMENT),
    FIELD("parent", PARENT),
    FIELD("owner", OWNER),
    FIELD("prev", PREV),
    FIELD("next", NEXT),
    FIELD("first", FIRST),
    FIELD("last", LAST),
    FIELD("firstElement", FIRST_ELEMENT),
    FIELD("content", CONTENT),
    FIELD("root", ROOT),
};

static const JSCFunctionListEntry node_members[] = {
    FIELD("nodeType", TYPE),
    FIELD("parentNode", PARENT + AS_API),
    FIELD("firstChild", FIRST + AS_API),
    FIELD("lastChild", LAST + AS_API),
    FIELD("previousSibling", PREV + AS_API),
    FIELD("nextSibling", NEXT + AS_API),
};

static const JSCFunctionListEntry parent_members[] = {
    FIELD("firstElementChild", FIRST_ELEMENT + AS_API),
    FIELD("lastElementChild", LAST_ELEMENT + AS_API),
};

static const JSCFunctionListEntry child_members[] = {
    FIELD("previousElementSibling", PREV_ELEMENT + AS_API),
    FIELD("nextElementSibling", NEXT_ELEMENT + AS_API),
};

/* ---- Records and apis ---- */

static JSValue record_of(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct ph_node *node = ph_node_argument(ctx, argv[0]);
    return node ? ph_node_record(ctx, node) : JS_EXCEPTION;
}

static JSValue is_node(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    return JS_NewBool(ctx, ph_node_of(argv[0]) != NULL);
}

static JSValue wrap(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self;
    struct ph_node *node = ph_node_of(argv[0]);
    return node && argc > 1 ? ph_node_new_api(ctx, node, argv[1]) : ph_node_api(ctx, node);
}

static JSValue path_of(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct ph_dom *dom = ph_dom_of(ctx);
    struct ph_dom_array path = {0};
    for (struct ph_node *node = ph_node_of(argv[0]); node;
         node = dom->failed ? NULL : ph_node_parent(node))
        ph_dom_push(dom, &path, ph_node_api(ctx, node));
    return ph_dom_finish(dom, ph_dom_take(ctx, &path));
}

/* ---- Making nodes ---- */

/* Nothing for null or undefined. Returns false if it threw. */
static bool read_atom(JSContext *ctx, JSAtom *atom, JSValueConst value)
{
    return JS_IsNull(value) || JS_IsUndefined(value) || (*atom = JS_ValueToAtom(ctx, value));
}

static JSValue new_node(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    uint32_t type;
    struct ph_node *doc = ph_node_argument(ctx, argv[0]), *node = NULL;
    if (!doc || JS_ToUint32(ctx, &type, argv[1]) < 0)
        return JS_EXCEPTION;
    struct ph_node model = {.type = (uint8_t)type};
    if (type == PH_ATTRIBUTE || type == PH_TEXT || type == PH_INSTRUCTION || type == PH_COMMENT)
        model.data = JS_ToString(ctx, argv[3]);
    if (!JS_IsException(model.data) && (model.name = JS_ValueToAtom(ctx, argv[2])) &&
        read_atom(ctx, &model.ns, argv[4]) && read_atom(ctx, &model.qualified, argv[5])) {
        model.doc = doc->doc;
        node = ph_node_create(ph_dom_of(ctx), &model);
    }
    JS_FreeAtom(ctx, model.name);
    JS_FreeAtom(ctx, model.ns);
    JS_FreeAtom(ctx, model.qualified);
    JS_FreeValue(ctx, model.data);
    return ph_node_give(ctx, node);
}

static JSValue new_document(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct ph_dom *dom = ph_dom_of(ctx);
    struct ph_node model = {
        .type = PH_DOCUMENT, .name = dom->atoms[PH_ATOM_DOCUMENT], .html = JS_ToBool(ctx, argv[0])};
    return ph_node_give(ctx, ph_node_new(dom, &model));
}

static bool has_state(const struct ph_dom *dom, const struct ph_node *node)
{
    return node->record &&
           JS_HasProperty(dom->ctx, ph_dom_object(node->record), dom->atoms[PH_ATOM_STATE]) > 0;
}

/* Gives `top`, a copy of `root`, copies of what that owns. */
static void copy_owned(struct ph_dom *dom, struct ph_node *root, struct ph_node *top, bool deep,
                       struct ph_dom_array *pairs)
{
    struct ph_node *from = root, *to = top;
    for (struct ph_node *node; !dom->failed;) {
        if (has_state(dom, from)) {
            ph_dom_push(dom, pairs, ph_node_record(dom->ctx, from));
            ph_dom_push(dom, pairs, ph_node_record(dom->ctx, to));
        }
        if (!(node = ph_node_next_owned(from, root)) || (!deep && ph_node_parent(node)))
            return;
        for (; from != node->up; from = from->up) {
            PH_ASSUME(from->up && to->up);
            to = to->up;
        }
        struct ph_node *copy = ph_node_new(dom, node);
        if (!copy) {
            dom->failed = true;
            return;
        }
        copy->doc = top->doc;
        ph_node_attach(dom, to, copy, NULL);
        from = node;
        to = copy;
    }
}

static JSValue copy_node(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct ph_dom *dom = ph_dom_of(ctx);
    struct ph_node *root = ph_node_argument(ctx, argv[0]);
    struct ph_node *doc = root ? ph_node_argument(ctx, argv[2]) : NULL;
    struct ph_node *top = doc ? ph_node_new(dom, root) : NULL;
    if (!top)
        return JS_EXCEPTION;
    top->doc = doc->doc;
    struct ph_dom_array result = {0};
    ph_dom_push(dom, &result, ph_node_give(ctx, top));
    if (!dom->failed)
        copy_owned(dom, root, top, JS_ToBool(ctx, argv[1]), &result);
    return ph_dom_finish(dom, ph_dom_take(ctx, &result));
}

/* ---- Questions ---- */

enum part { ITS_VALUE, ITS_NODE };

static JSValue find_attribute(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                              int part)
{
    (void)self, (void)argc;
    struct ph_node *element = ph_node_argument(ctx, argv[0]);
    JSAtom name = element ? JS_ValueToAtom(ctx, argv[1]) : JS_ATOM_NULL;
    if (!name)
        return JS_EXCEPTION;
    struct ph_node *found = ph_node_attribute(element, name);
    JS_FreeAtom(ctx, name);
    return found && part == ITS_VALUE ? JS_DupValue(ctx, found->data) : ph_node_record(ctx, found);
}

static JSValue position_of(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct ph_node *node = ph_node_argument(ctx, argv[0]);
    struct ph_node *other = node ? ph_node_argument(ctx, argv[1]) : NULL;
    return other ? JS_NewInt32(ctx, ph_node_position(node, other)) : JS_EXCEPTION;
}

static JSValue contains(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct ph_node *outer = ph_node_argument(ctx, argv[0]), *node = ph_node_of(argv[1]);
    while (node && node != outer)
        node = ph_node_parent(node);
    return outer ? JS_NewBool(ctx, node != NULL) : JS_EXCEPTION;
}

static JSValue following(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct ph_node *node = ph_node_argument(ctx, argv[0]), *root = ph_node_of(argv[1]);
    if (!node || node->children.first)
        return node ? ph_node_record(ctx, node->children.first) : JS_EXCEPTION;
    /* JavaScript runs between the steps, so the node may have left `root`. */
    while (node != root && ph_node_parent(node) && !node->next)
        node = node->up;
    return ph_node_record(ctx, node == root ? NULL : relative(node, NEXT));
}

enum question { BY_ID, BY_NAME, IS_SHARED_ID, INPUTS_NAMED };

static JSValue answer(struct ph_dom *dom, enum question question, JSAtom key)
{
    if (question == BY_ID || question == BY_NAME)
        return ph_node_record(dom->ctx,
                              ph_dom_find(dom, question == BY_ID ? PH_KEY_ID : PH_KEY_NAME, key));
    if (question == IS_SHARED_ID) {
        struct ph_node *first = ph_dom_next_keyed(dom, PH_KEY_ID, key, NULL);
        return JS_NewBool(dom->ctx, first && ph_dom_next_keyed(dom, PH_KEY_ID, key, first));
    }
    struct ph_dom_array inputs = {0};
    for (struct ph_node *each = NULL; (each = ph_dom_next_keyed(dom, PH_KEY_INPUT, key, each));)
        ph_dom_push(dom, &inputs, ph_node_record(dom->ctx, each->up));
    return ph_dom_finish(dom, ph_dom_take(dom->ctx, &inputs));
}

static JSValue ask_index(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                         int question)
{
    (void)self, (void)argc;
    JSAtom key = JS_ValueToAtom(ctx, argv[0]);
    JSValue result = key ? answer(ph_dom_of(ctx), question, key) : JS_EXCEPTION;
    JS_FreeAtom(ctx, key);
    return result;
}

static JSValue edit_count(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    return JS_NewInt64(ctx, (int64_t)ph_dom_of(ctx)->edits);
}

static const JSCFunctionListEntry exports[] = {
    JS_OBJECT_DEF("nodeMembers", node_members, PH_COUNT(node_members), 0),
    JS_OBJECT_DEF("parentMembers", parent_members, PH_COUNT(parent_members), 0),
    JS_OBJECT_DEF("childMembers", child_members, PH_COUNT(child_members), 0),
    JS_CFUNC_DEF("recordOf", 1, record_of),
    JS_CFUNC_DEF("isNode", 1, is_node),
    JS_CFUNC_DEF("wrap", 1, wrap),
    JS_CFUNC_DEF("pathOf", 1, path_of),
    JS_CFUNC_DEF("newNode", 6, new_node),
    JS_CFUNC_DEF("newDocument", 1, new_document),
    JS_CFUNC_DEF("copy", 3, copy_node),
    JS_CFUNC_MAGIC_DEF("attribute", 2, find_attribute, ITS_VALUE),
    JS_CFUNC_MAGIC_DEF("findAttribute", 2, find_attribute, ITS_NODE),
    JS_CFUNC_DEF("positionOf", 2, position_of),
    JS_CFUNC_DEF("contains", 2, contains),
    JS_CFUNC_DEF("following", 2, following),
    JS_CFUNC_MAGIC_DEF("byId", 1, ask_index, BY_ID),
    JS_CFUNC_MAGIC_DEF("byName", 1, ask_index, BY_NAME),
    JS_CFUNC_MAGIC_DEF("isSharedId", 1, ask_index, IS_SHARED_ID),
    JS_CFUNC_MAGIC_DEF("inputsNamed", 1, ask_index, INPUTS_NAMED),
    JS_CFUNC_DEF("editCount", 0, edit_count),
};

PH_JS_NATIVE(records)
{
    struct ph_dom *dom = ph_dom_open(ctx);
    JSValue module = dom ? ph_js_object(ctx, exports, PH_COUNT(exports)) : JS_EXCEPTION;
    if (!dom || JS_IsException(module))
        return JS_EXCEPTION;
    JSValue prototype = ph_node_record_prototype(ctx);
    JS_SetPrototype(ctx, prototype, JS_NULL);
    JS_SetPropertyFunctionList(ctx, prototype, record_fields, PH_COUNT(record_fields));
    JS_FreeValue(ctx, prototype);
    JS_SetPropertyStr(ctx, module, "page", JS_DupValue(ctx, dom->page));
    return module;
}
