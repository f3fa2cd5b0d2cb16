/* native:observers, as observe.d.ts describes it. */
#include "js/web/dom/tree/observe.h"

/* A registration's options, beside the types of change. */
enum { SUBTREE = 8, OLD_ATTRIBUTE = 16, OLD_DATA = 32 };

/* A record's fields, after the roles. */
enum { OLD = PH_CHANGE_ROLES, TYPE };

/* A script may hold these by the million, so objects are kept as bare pointers. */
struct mutation {
    void *roles[PH_CHANGE_ROLES];
    JSValue old;
    enum ph_change_type type;
};

static JSClassID observer_class, mutation_class;

struct observer {
    void *object;
    JSValue owner, prototype;
    struct ph_dom_array records;
    struct ph_link lasting, transient;
    bool awake;
    uint64_t latest;                /* the edit that its last record is of */
    struct mutation *latest_record; /* during that edit */
};

struct registration {
    struct ph_link in_node, in_observer;
    struct observer *observer;
    struct ph_node *node;
    /* Set in a transient one, which follows a node out of a subtree. It ends with its source. */
    struct registration *source;
    uint32_t options;
    JSValue filter;
};

static struct registration *of_node(struct ph_link *link)
{
    return PH_CONTAINER(link, struct registration, in_node);
}

static struct registration *of_observer(struct ph_link *link)
{
    return PH_CONTAINER(link, struct registration, in_observer);
}

/* ---- Registrations ---- */

/* `node` has a record. Returns NULL if it threw. */
static struct registration *add(JSContext *ctx, struct observer *observer, struct ph_node *node,
                                struct registration *source)
{
    struct registration *added = js_malloc(ctx, sizeof(*added));
    if (!added)
        return NULL;
    *added = (struct registration){.observer = observer, .node = node, .source = source};
    ph_list_append(&node->observers, &added->in_node);
    ph_list_append(source ? &observer->transient : &observer->lasting, &added->in_observer);
    JS_DupValue(ctx, ph_dom_object(observer->object));
    return added;
}

static void configure(JSContext *ctx, struct registration *registration, uint32_t options,
                      JSValueConst filter)
{
    JSValue old = registration->filter;
    registration->options = options;
    registration->filter = JS_DupValue(ctx, filter);
    JS_FreeValue(ctx, old);
}

static void end(JSRuntime *rt, struct registration *registration)
{
    JSValue observer = ph_dom_object(registration->observer->object);
    ph_unlink(&registration->in_node);
    ph_unlink(&registration->in_observer);
    JS_FreeValueRT(rt, registration->filter);
    js_free_rt(rt, registration);
    JS_FreeValueRT(rt, observer);
}

/* Those of one source, or all for NULL. A source is only compared: its node may have gone. */
static void end_all(JSRuntime *rt, struct ph_link *list, const struct registration *source)
{
    for (struct ph_link *at = list->next, *next; at != list; at = next) {
        next = at->next;
        if (!source || of_observer(at)->source == source)
            end(rt, of_observer(at));
    }
}

void ph_observers_mark(JSRuntime *rt, struct ph_node *node, JS_MarkFunc *visit)
{
    for (struct ph_link *at = node->observers.next; at != &node->observers; at = at->next) {
        JS_MarkValue(rt, ph_dom_object(of_node(at)->observer->object), visit);
        JS_MarkValue(rt, of_node(at)->filter, visit);
    }
}

void ph_observers_release(JSRuntime *rt, struct ph_node *node)
{
    for (struct ph_link *at = node->observers.next, *next; at != &node->observers; at = next) {
        next = at->next;
        end(rt, of_node(at));
    }
}

/* It is in both lists if it exists, so the shorter ends the search. */
static struct registration *find_lasting(struct observer *observer, struct ph_node *node)
{
    for (struct ph_link *a = node->observers.next, *b = observer->lasting.next;
         a != &node->observers && b != &observer->lasting; a = a->next, b = b->next) {
        if (of_node(a)->observer == observer && !of_node(a)->source)
            return of_node(a);
        if (of_observer(b)->node == node)
            return of_observer(b);
    }
    return NULL;
}

/* ---- Changes ---- */

/* The first registration that covers the target, or the one after `last`. */
static struct registration *next_covering(const struct ph_change *change, struct registration *last)
{
    struct ph_node *node = last ? last->node : change->target;
    for (struct ph_link *at = last ? last->in_node.next : node->observers.next;;) {
        for (; at != &node->observers; at = at->next)
            if (node == change->target || of_node(at)->options & SUBTREE)
                return of_node(at);
        if (!change->dom->observes_subtrees || !(node = ph_node_parent(node)))
            return NULL;
        at = node->observers.next;
    }
}

static void wake(struct ph_dom *dom, struct observer *observer)
{
    if (!observer->awake)
        ph_dom_push(dom, &dom->woken_observers, JS_DupValue(dom->ctx, observer->owner));
    observer->awake = true;
}

static bool follows(const struct ph_node *node, const struct registration *source)
{
    for (struct ph_link *at = node->observers.next; at != &node->observers; at = at->next)
        if (of_node(at)->source == source)
            return true;
    return false;
}

static void follow_out(const struct ph_change *change, struct ph_node *node)
{
    struct ph_dom *dom = change->dom;
    for (struct registration *each = NULL; (each = next_covering(change, each));) {
        struct registration *source = each->source ? each->source : each;
        if (!(each->options & SUBTREE))
            continue;
        wake(dom, each->observer);
        if (follows(node, source))
            continue;
        struct registration *added = add(dom->ctx, each->observer, node, source);
        if (added)
            configure(dom->ctx, added, each->options, each->filter);
        else
            dom->failed = true;
    }
}

void ph_change_begin(struct ph_change *change, struct ph_dom *dom, enum ph_change_type type,
                     struct ph_node *target)
{
    *change = (struct ph_change){.dom = dom, .target = target, .type = type};
    change->watched = next_covering(change, NULL) != NULL;
    ph_change_note(change, PH_CHANGE_TARGET, target);
}

void ph_change_note(struct ph_change *change, enum ph_change_role role, struct ph_node *node)
{
    if (!change->watched || !node)
        return;
    struct ph_dom *dom = change->dom;
    JSValue record = ph_node_record(dom->ctx, node);
    if (JS_IsException(record)) {
        dom->failed = true;
        return;
    }
    if (role == PH_CHANGE_REMOVED)
        follow_out(change, node);
    uint32_t count = change->counts[role]++;
    if (!count) {
        change->roles[role] = record;
        return;
    }
    struct ph_dom_array array = {0};
    if (count == 1)
        ph_dom_push(dom, &array, change->roles[role]);
    else
        array = (struct ph_dom_array){change->roles[role], count};
    ph_dom_push(dom, &array, record);
    change->roles[role] = array.values;
}

static bool is_wanted(const struct ph_change *change, const struct registration *registration)
{
    if (!(registration->options & change->type))
        return false;
    const struct ph_node *attribute = ph_node_of(change->roles[PH_CHANGE_ATTR]);
    return !attribute || !JS_IsObject(registration->filter) ||
           (!attribute->ns &&
            JS_HasProperty(change->dom->ctx, registration->filter, attribute->name) > 0);
}

/* Returns NULL if it threw. */
static struct mutation *queue_record(const struct ph_change *change, struct observer *observer)
{
    struct ph_dom *dom = change->dom;
    JSValue object = JS_NewObjectProtoClass(dom->ctx, observer->prototype, mutation_class);
    struct mutation *record = JS_IsException(object) ? NULL : js_malloc(dom->ctx, sizeof(*record));
    if (!record) {
        JS_FreeValue(dom->ctx, object);
        dom->failed = true;
        return NULL;
    }
    *record = (struct mutation){.old = JS_NULL, .type = change->type};
    for (int role = 0; role < PH_CHANGE_ROLES; role++)
        if (change->counts[role])
            record->roles[role] = JS_VALUE_GET_PTR(JS_DupValue(dom->ctx, change->roles[role]));
    JS_SetOpaque(object, record);
    ph_dom_push(dom, &observer->records, object);
    wake(dom, observer);
    return dom->failed ? NULL : record;
}

void ph_change_end(struct ph_change *change, JSValueConst old)
{
    if (!change->watched)
        return;
    struct ph_dom *dom = change->dom;
    uint64_t edit = ++dom->edits;
    bool happened = change->type != PH_CHANGE_CHILDREN || change->counts[PH_CHANGE_ADDED] ||
                    change->counts[PH_CHANGE_REMOVED];
    uint32_t wants_old = change->type == PH_CHANGE_DATA ? OLD_DATA : OLD_ATTRIBUTE;
    for (struct registration *each = NULL;
         happened && !dom->failed && (each = next_covering(change, each));) {
        struct observer *observer = each->observer;
        if (!is_wanted(change, each))
            continue;
        /* However many of an observer's registrations match, it gets one record. */
        if (observer->latest != edit && !(observer->latest_record = queue_record(change, observer)))
            break;
        observer->latest = edit;
        if (each->options & wants_old && JS_IsNull(observer->latest_record->old))
            observer->latest_record->old = JS_DupValue(dom->ctx, old);
    }
    for (int role = 0; role < PH_CHANGE_ROLES; role++)
        JS_FreeValue(dom->ctx, change->roles[role]);
}

/* ---- The classes ---- */

static void mark_observer(JSRuntime *rt, JSValueConst object, JS_MarkFunc *visit)
{
    struct observer *observer = JS_GetOpaque(object, observer_class);
    if (!observer)
        return;
    JS_MarkValue(rt, observer->owner, visit);
    JS_MarkValue(rt, observer->prototype, visit);
    JS_MarkValue(rt, observer->records.values, visit);
}

static void finalize_observer(JSRuntime *rt, JSValue object)
{
    struct observer *observer = JS_GetOpaque(object, observer_class);
    if (!observer)
        return;
    end_all(rt, &observer->lasting, NULL);
    end_all(rt, &observer->transient, NULL);
    JS_FreeValueRT(rt, observer->owner);
    JS_FreeValueRT(rt, observer->prototype);
    JS_FreeValueRT(rt, observer->records.values);
    js_free_rt(rt, observer);
}

static void mark_mutation(JSRuntime *rt, JSValueConst object, JS_MarkFunc *visit)
{
    struct mutation *record = JS_GetOpaque(object, mutation_class);
    for (int role = 0; record && role < PH_CHANGE_ROLES; role++)
        if (record->roles[role])
            JS_MarkValue(rt, ph_dom_object(record->roles[role]), visit);
}

static void finalize_mutation(JSRuntime *rt, JSValue object)
{
    struct mutation *record = JS_GetOpaque(object, mutation_class);
    if (!record)
        return;
    for (int role = 0; role < PH_CHANGE_ROLES; role++)
        JS_FreeValueRT(rt, ph_dom_object(record->roles[role]));
    JS_FreeValueRT(rt, record->old);
    js_free_rt(rt, record);
}

/* ---- The binding ---- */

static JSValue new_observer(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    JSValue object = JS_NewObjectClass(ctx, (int)observer_class);
    struct observer *observer = JS_IsException(object) ? NULL : js_malloc(ctx, sizeof(*observer));
    if (!observer) {
        JS_FreeValue(ctx, object);
        return JS_EXCEPTION;
    }
    *observer = (struct observer){.object = JS_VALUE_GET_PTR(object),
                                  .owner = JS_DupValue(ctx, argv[0]),
                                  .prototype = JS_DupValue(ctx, argv[1])};
    ph_list_init(&observer->lasting);
    ph_list_init(&observer->transient);
    JS_SetOpaque(object, observer);
    return object;
}

static JSValue observe(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)argc;
    uint32_t options;
    struct observer *observer = JS_GetOpaque2(ctx, self, observer_class);
    struct ph_node *node = observer ? ph_node_argument(ctx, argv[0]) : NULL;
    if (!node || JS_ToUint32(ctx, &options, argv[1]) < 0)
        return JS_EXCEPTION;
    struct registration *registration = find_lasting(observer, node);
    if (registration)
        end_all(JS_GetRuntime(ctx), &observer->transient, registration);
    else if (!(registration = add(ctx, observer, node, NULL)))
        return JS_EXCEPTION;
    configure(ctx, registration, options, argv[2]);
    ph_dom_of(ctx)->observes_subtrees |= (options & SUBTREE) != 0;
    return JS_UNDEFINED;
}

enum step { TAKE_RECORDS, REST, END_TRANSIENT, DISCONNECT };

static JSValue take_step(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int step)
{
    (void)argc, (void)argv;
    struct observer *observer = JS_GetOpaque2(ctx, self, observer_class);
    if (!observer)
        return JS_EXCEPTION;
    if (step == TAKE_RECORDS)
        return ph_dom_take(ctx, &observer->records);
    if (step == REST)
        observer->awake = false;
    else
        end_all(JS_GetRuntime(ctx), &observer->transient, NULL);
    if (step == DISCONNECT)
        end_all(JS_GetRuntime(ctx), &observer->lasting, NULL);
    return JS_UNDEFINED;
}

static JSValue field_of(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    uint32_t field;
    struct mutation *record = JS_GetOpaque2(ctx, argv[0], mutation_class);
    if (!record || JS_ToUint32(ctx, &field, argv[1]) < 0)
        return JS_EXCEPTION;
    if (field >= PH_CHANGE_ROLES)
        return field == OLD ? JS_DupValue(ctx, record->old) : JS_NewInt32(ctx, record->type);
    if (JS_IsObject(argv[2])) {
        JSValue old = ph_dom_object(record->roles[field]);
        record->roles[field] = JS_VALUE_GET_PTR(JS_DupValue(ctx, argv[2]));
        JS_FreeValue(ctx, old);
    }
    return JS_DupValue(ctx, ph_dom_object(record->roles[field]));
}

static const JSCFunctionListEntry methods[] = {
    JS_CFUNC_DEF("observe", 3, observe),
    JS_CFUNC_MAGIC_DEF("takeRecords", 0, take_step, TAKE_RECORDS),
    JS_CFUNC_MAGIC_DEF("rest", 0, take_step, REST),
    JS_CFUNC_MAGIC_DEF("endTransient", 0, take_step, END_TRANSIENT),
    JS_CFUNC_MAGIC_DEF("disconnect", 0, take_step, DISCONNECT),
};

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_DEF("newObserver", 2, new_observer),
    JS_CFUNC_DEF("fieldOf", 3, field_of),
    JS_PROP_INT32_DEF("CHILDREN", PH_CHANGE_CHILDREN, 0),
    JS_PROP_INT32_DEF("ATTRIBUTES", PH_CHANGE_ATTRIBUTE, 0),
    JS_PROP_INT32_DEF("DATA", PH_CHANGE_DATA, 0),
    JS_PROP_INT32_DEF("SUBTREE", SUBTREE, 0),
    JS_PROP_INT32_DEF("OLD_ATTRIBUTE", OLD_ATTRIBUTE, 0),
    JS_PROP_INT32_DEF("OLD_DATA", OLD_DATA, 0),
    JS_PROP_INT32_DEF("ADDED", PH_CHANGE_ADDED, 0),
    JS_PROP_INT32_DEF("REMOVED", PH_CHANGE_REMOVED, 0),
    JS_PROP_INT32_DEF("PREV", PH_CHANGE_PREV, 0),
    JS_PROP_INT32_DEF("NEXT", PH_CHANGE_NEXT, 0),
    JS_PROP_INT32_DEF("TARGET", PH_CHANGE_TARGET, 0),
    JS_PROP_INT32_DEF("ATTR", PH_CHANGE_ATTR, 0),
    JS_PROP_INT32_DEF("OLD", OLD, 0),
    JS_PROP_INT32_DEF("TYPE", TYPE, 0),
};

PH_JS_NATIVE(observers)
{
    static const JSClassDef observer = {"Observer", .finalizer = finalize_observer,
                                        .gc_mark = mark_observer};
    static const JSClassDef mutation = {"MutationRecord", .finalizer = finalize_mutation,
                                        .gc_mark = mark_mutation};
    if (!ph_dom_open(ctx) ||
        ph_js_class(ctx, &observer_class, &observer, methods, PH_COUNT(methods)) < 0 ||
        ph_js_class(ctx, &mutation_class, &mutation, NULL, 0) < 0)
        return JS_EXCEPTION;
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
