/* native:selectors, as match.d.ts describes it. */
#include "js/web/dom/selectors/match.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/number_map.h"

enum kind {
    ALL,
    ANY,
    NOT,
    TAG,
    /* Of an attribute. */
    PRESENT,
    EQUAL,
    WORD,
    DASHED,
    PREFIX,
    SUFFIX,
    INSIDE,
    /* Some element so related passes. */
    PARENT,
    PREVIOUS,
    NEXT,
    ANCESTOR,
    EARLIER,
    LATER,
    CHILD,
    DESCENDANT,
    /* The rest. */
    NTH,
    NTH_LAST,
    CALL,
    KINDS,
};

enum { OTHER_NAME = 1, CASELESS = 2, CASELESS_IN_HTML = 4, OF_TYPE = 8 };

enum {
    DEEPEST = 1000,  /* matching recurses this far, on the stack that is kept for C */
    WORTH_NOTE = 32, /* steps of work whose answer is remembered */
    NOTE_SPACING = 16,
};

struct ph_test {
    enum kind kind;
    uint32_t flags, depth, count;
    bool plain, calls;
    JSAtom name, lower;
    const char *wanted;
    size_t wanted_size;
    double step, offset;
    JSValue callback;
    struct ph_number_map memo; /* numbers remembered for nodes, to save a walk */
    uint64_t memo_version;
    struct {
        JSValue object;
        struct ph_test *test;
    } parts[];
};

struct query {
    struct ph_dom *dom;
    JSValueConst scope;
    uint64_t serial, work;
};

static JSClassID test_class;

static bool passes(struct query *query, struct ph_test *test, struct ph_node *element);

/* ---- Names and attributes ---- */

static JSAtom name_for(const struct query *query, const struct ph_test *test,
                       const struct ph_node *element)
{
    return test->name != test->lower && ph_node_folds_case(query->dom, element) ? test->lower
                                                                                : test->name;
}

static bool is_space(char letter)
{
    return letter == ' ' || letter == '\t' || letter == '\n' || letter == '\f' || letter == '\r';
}

static bool value_passes(const struct ph_test *test, const char *value, size_t size, bool caseless)
{
    enum kind kind = test->kind;
    size_t length = test->wanted_size;
    if (length > size || (!length && kind != EQUAL && kind != DASHED) ||
        (kind == EQUAL && length != size))
        return false;
    size_t last = kind == PREFIX || kind == DASHED ? 0 : size - length;
    for (size_t at = kind == SUFFIX ? last : 0; at <= last; at++) {
        bool at_end = at + length == size;
        if (kind == WORD &&
            ((at && !is_space(value[at - 1])) || (!at_end && !is_space(value[at + length]))))
            continue;
        if (caseless ? strncasecmp(value + at, test->wanted, length) == 0
                     : memcmp(value + at, test->wanted, length) == 0)
            return kind != DASHED || at_end || value[length] == '-';
    }
    return false;
}

static bool attribute_passes(struct query *query, const struct ph_test *test,
                             const struct ph_node *element)
{
    struct ph_dom *dom = query->dom;
    JSAtom name = name_for(query, test, element);
    const struct ph_node *found = element->attributes.first;
    while (found && (test->flags & OTHER_NAME ? found->name : found->qualified) != name)
        found = found->next;
    if (!found || test->kind == PRESENT)
        return found != NULL;
    size_t size;
    const char *value = JS_ToCStringLen(dom->ctx, &size, found->data);
    bool caseless = test->flags & CASELESS ||
                    (test->flags & CASELESS_IN_HTML && ph_node_folds_case(dom, element));
    bool passed = value && value_passes(test, value, size, caseless);
    dom->failed |= !value;
    JS_FreeCString(dom->ctx, value);
    return passed;
}

/* ---- Relatives ---- */

/* An answer holds until a tree changes; or, if it came from JavaScript, for one query. */
static struct ph_number_map *memo_of(const struct query *query, struct ph_test *test)
{
    uint64_t version = test->calls ? query->serial : query->dom->edits;
    if (test->memo_version != version)
        ph_number_map_free(&test->memo);
    test->memo_version = version;
    return &test->memo;
}

/* If memory has run out, nothing is remembered. */
static void remember(struct ph_number_map *memo, const struct ph_node *node, int number)
{
    struct ph_number_entry *entry = ph_number_map_add(memo, (uintptr_t)node, 0);
    if (entry)
        entry->number = (uint32_t)number;
}

/* Returns -1 if nothing is remembered. */
static int recall(const struct ph_number_map *memo, const struct ph_node *node)
{
    const struct ph_number_entry *entry = ph_number_map_find(memo, (uintptr_t)node);
    return entry ? (int)entry->number : -1;
}

/* The element after `at` among those so related to `start`, which is where `at` begins. */
static struct ph_node *step(enum kind kind, struct ph_node *at, const struct ph_node *start)
{
    if (kind == PARENT || kind == ANCESTOR)
        return at->up && at->up->type == PH_ELEMENT ? at->up : NULL;
    do {
        if (kind == DESCENDANT)
            at = ph_node_following(at, start);
        else if (kind == CHILD && at == start)
            at = at->children.first;
        else
            at = kind == PREVIOUS || kind == EARLIER || kind == NTH ? at->prev : at->next;
    } while (at && at->type != PH_ELEMENT);
    return at;
}

/* Without the notes, a long selector would try every combination of ancestors. */
static bool has_relative(struct query *query, struct ph_test *test, struct ph_node *element)
{
    enum kind kind = test->kind;
    /* Along a line, each element that is passed has the same answer. */
    bool along_line = kind == ANCESTOR || kind == EARLIER || kind == LATER;
    uint64_t before = query->work;
    int found = recall(memo_of(query, test), element);
    struct ph_node *at = element;
    while (found < 0) {
        query->work++;
        if (!(at = step(kind, at, element)))
            found = false;
        else if (passes(query, test->parts[0].test, at))
            found = true;
        else if (kind < ANCESTOR)
            return false;
        else if (along_line)
            found = recall(memo_of(query, test), at);
    }
    if (query->work - before <= WORTH_NOTE)
        return found;
    struct ph_number_map *memo = memo_of(query, test);
    remember(memo, element, found);
    size_t passed = 0;
    for (struct ph_node *each = element; along_line && each != at; each = step(kind, each, element))
        if (++passed % NOTE_SPACING == 0)
            remember(memo, each, found);
    return found;
}

static bool counts(struct query *query, struct ph_test *test, struct ph_node *sibling,
                   const struct ph_node *element)
{
    query->work++;
    if (test->flags & OF_TYPE)
        return sibling->name == element->name && sibling->ns == element->ns;
    return passes(query, test->parts[0].test, sibling);
}

/* Among the siblings that count, from 1. */
static int place_of(struct query *query, struct ph_test *test, struct ph_node *element)
{
    uint64_t before = query->work;
    int place = 0, known = -1;
    struct ph_node *end = element;
    for (; end; end = step(test->kind, end, element)) {
        if (end != element && !counts(query, test, end, element))
            continue;
        if ((known = recall(memo_of(query, test), end)) >= 0)
            break;
        place++;
    }
    place += known >= 0 ? known : 0;
    if (query->work - before <= WORTH_NOTE)
        return place;
    int left = place;
    for (struct ph_node *each = element; each != end; each = step(test->kind, each, element)) {
        if (each != element && !counts(query, test, each, element))
            continue;
        if (each == element || left % NOTE_SPACING == 0)
            remember(memo_of(query, test), each, left);
        left--;
    }
    return place;
}

static bool is_nth(struct query *query, struct ph_test *test, struct ph_node *element)
{
    if (!counts(query, test, element, element))
        return false;
    double past = place_of(query, test, element) - test->offset;
    return test->step != 0 ? past / test->step >= 0 && fmod(past, test->step) == 0 : past == 0;
}

/* ---- Matching ---- */

static bool call_passes(struct query *query, const struct ph_test *test, struct ph_node *element)
{
    struct ph_dom *dom = query->dom;
    if (dom->failed)
        return false;
    JSValue argv[] = {ph_node_record(dom->ctx, element), query->scope};
    dom->locks++;
    JSValue result = JS_IsException(argv[0])
                         ? JS_EXCEPTION
                         : JS_Call(dom->ctx, test->callback, JS_UNDEFINED, 2, argv);
    dom->locks--;
    dom->failed = JS_IsException(result);
    bool passed = !dom->failed && JS_ToBool(dom->ctx, result);
    JS_FreeValue(dom->ctx, result);
    JS_FreeValue(dom->ctx, argv[0]);
    return passed;
}

static bool passes(struct query *query, struct ph_test *test, struct ph_node *element)
{
    switch (test->kind) {
    case ALL:
    case ANY:
        for (uint32_t i = 0; i < test->count; i++)
            if (passes(query, test->parts[i].test, element) == (test->kind == ANY))
                return test->kind == ANY;
        return test->kind == ALL;
    case NOT:
        return !passes(query, test->parts[0].test, element);
    case TAG:
        return name_for(query, test, element) ==
               (test->flags & OTHER_NAME ? element->qualified : element->name);
    case NTH:
    case NTH_LAST:
        return is_nth(query, test, element);
    case CALL:
        return call_passes(query, test, element);
    default:
        return test->kind < PARENT ? attribute_passes(query, test, element)
                                   : has_relative(query, test, element);
    }
}

struct ph_test *ph_plain_test(JSContext *ctx, JSValueConst value)
{
    struct ph_test *test = JS_GetOpaque(value, test_class);
    if (test && test->plain)
        return test;
    JS_ThrowTypeError(ctx, "a plain test is needed");
    return NULL;
}

bool ph_plain_test_passes(struct ph_dom *dom, struct ph_test *test, struct ph_node *element)
{
    return passes(&(struct query){.dom = dom}, test, element);
}

enum range { ITSELF, CLOSEST, FIRST, EVERY };

static JSValue search(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int range)
{
    (void)self, (void)argc;
    struct ph_test *test = JS_GetOpaque2(ctx, argv[0], test_class);
    struct ph_node *scope = test ? ph_node_argument(ctx, argv[1]) : NULL;
    if (!scope)
        return JS_EXCEPTION;
    struct ph_dom *dom = ph_dom_of(ctx);
    struct query query = {dom, ph_dom_object(scope->record), ++dom->queries, 0};
    struct ph_node *root = ph_node_of(argv[2]), *at = root;
    if (!root) {
        root = scope;
        at = range < FIRST ? scope : scope->children.first;
    }
    struct ph_dom_array found = {0};
    while (at && !dom->failed) {
        bool passed = at->type == PH_ELEMENT && passes(&query, test, at);
        if (passed && range != EVERY)
            break;
        if (passed)
            ph_dom_push(dom, &found, ph_node_record(ctx, at));
        at = range == ITSELF    ? NULL
             : range == CLOSEST ? ph_node_parent(at)
                                : ph_node_following(at, root);
    }
    return ph_dom_finish(dom, range == EVERY ? ph_dom_take(ctx, &found) : ph_node_record(ctx, at));
}

/* ---- Making tests ---- */

static void mark_test(JSRuntime *rt, JSValueConst object, JS_MarkFunc *visit)
{
    struct ph_test *test = JS_GetOpaque(object, test_class);
    if (!test)
        return;
    JS_MarkValue(rt, test->callback, visit);
    for (uint32_t i = 0; i < test->count; i++)
        JS_MarkValue(rt, test->parts[i].object, visit);
}

static void finalize_test(JSRuntime *rt, JSValue object)
{
    struct ph_test *test = JS_GetOpaque(object, test_class);
    if (!test)
        return;
    JS_FreeValueRT(rt, test->callback);
    for (uint32_t i = 0; i < test->count; i++)
        JS_FreeValueRT(rt, test->parts[i].object);
    JS_FreeAtomRT(rt, test->name);
    JS_FreeAtomRT(rt, test->lower);
    js_free_rt(rt, (void *)test->wanted);
    ph_number_map_free(&test->memo);
    js_free_rt(rt, test);
}

/* These return false if they threw. */

/* Returns false if it threw. */
static bool allows_depth(JSContext *ctx, uint32_t levels)
{
    if (levels > DEEPEST)
        JS_ThrowRangeError(ctx, "The selector is past the limit of %d levels.", DEEPEST);
    return levels <= DEEPEST;
}

static JSValue check_depth(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    uint32_t levels;
    return JS_ToUint32(ctx, &levels, argv[0]) == 0 && allows_depth(ctx, levels) ? JS_UNDEFINED
                                                                                : JS_EXCEPTION;
}

static bool read_parts(JSContext *ctx, struct ph_test *test, JSValueConst parts, uint32_t count)
{
    while (test->count < count) {
        JSValue object = JS_GetPropertyUint32(ctx, parts, test->count);
        struct ph_test *part =
            JS_IsException(object) ? NULL : JS_GetOpaque2(ctx, object, test_class);
        test->parts[test->count].object = object;
        test->parts[test->count++].test = part;
        if (!part)
            return false;
        test->plain &= part->plain;
        test->calls |= part->calls;
        if (part->depth >= test->depth)
            test->depth = part->depth + 1;
    }
    return allows_depth(ctx, test->depth);
}

static bool read_wanted(JSContext *ctx, struct ph_test *test, JSValueConst value)
{
    const char *text = JS_ToCStringLen(ctx, &test->wanted_size, value);
    test->wanted = text ? js_strndup(ctx, text, test->wanted_size) : NULL;
    JS_FreeCString(ctx, text);
    return test->wanted != NULL;
}

static bool read_details(JSContext *ctx, struct ph_test *test, JSValueConst *argv)
{
    enum kind kind = test->kind;
    if (kind == CALL)
        test->callback = JS_DupValue(ctx, argv[0]);
    if (kind == NTH || kind == NTH_LAST)
        return JS_ToFloat64(ctx, &test->step, argv[0]) == 0 &&
               JS_ToFloat64(ctx, &test->offset, argv[1]) == 0;
    if (kind < TAG || kind > INSIDE)
        return true;
    return (test->name = JS_ValueToAtom(ctx, argv[0])) &&
           (test->lower = JS_ValueToAtom(ctx, argv[1])) &&
           (kind <= PRESENT || read_wanted(ctx, test, argv[2]));
}

static JSValue new_test(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    uint32_t kind, flags;
    int64_t count;
    if (JS_GetLength(ctx, argv[1], &count) < 0 || JS_ToUint32(ctx, &kind, argv[0]) < 0 ||
        JS_ToUint32(ctx, &flags, argv[2]) < 0)
        return JS_EXCEPTION;
    if (kind >= KINDS || (!count && (kind == NOT || (kind >= PARENT && kind != CALL))))
        return JS_ThrowRangeError(ctx, "no such test");
    struct ph_test *test = NULL;
    JSValue object = JS_NewObjectClass(ctx, (int)test_class);
    if (!JS_IsException(object) &&
        (test = js_malloc(ctx, sizeof(*test) + count * sizeof(test->parts[0])))) {
        *test = (struct ph_test){
            .kind = kind, .flags = flags, .plain = kind < PARENT, .calls = kind == CALL};
        JS_SetOpaque(object, test);
        if (read_parts(ctx, test, argv[1], count) && read_details(ctx, test, argv + 3))
            return object;
    }
    JS_FreeValue(ctx, object);
    return JS_EXCEPTION;
}

#define CONSTANT(name) JS_PROP_INT32_DEF(#name, name, 0)

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_DEF("newTest", 6, new_test),
    JS_CFUNC_DEF("checkDepth", 1, check_depth),
    JS_CFUNC_MAGIC_DEF("itself", 3, search, ITSELF),
    JS_CFUNC_MAGIC_DEF("closest", 3, search, CLOSEST),
    JS_CFUNC_MAGIC_DEF("first", 3, search, FIRST),
    JS_CFUNC_MAGIC_DEF("every", 3, search, EVERY),
    CONSTANT(ALL),
    CONSTANT(ANY),
    CONSTANT(NOT),
    CONSTANT(TAG),
    CONSTANT(PRESENT),
    CONSTANT(EQUAL),
    CONSTANT(WORD),
    CONSTANT(DASHED),
    CONSTANT(PREFIX),
    CONSTANT(SUFFIX),
    CONSTANT(INSIDE),
    CONSTANT(PARENT),
    CONSTANT(PREVIOUS),
    CONSTANT(NEXT),
    CONSTANT(ANCESTOR),
    CONSTANT(EARLIER),
    CONSTANT(LATER),
    CONSTANT(CHILD),
    CONSTANT(DESCENDANT),
    CONSTANT(NTH),
    CONSTANT(NTH_LAST),
    CONSTANT(CALL),
    CONSTANT(OTHER_NAME),
    CONSTANT(CASELESS),
    CONSTANT(CASELESS_IN_HTML),
    CONSTANT(OF_TYPE),
};

PH_JS_NATIVE(selectors)
{
    static const JSClassDef definition = {"Test", .finalizer = finalize_test, .gc_mark = mark_test};
    if (!ph_dom_open(ctx) || ph_js_class(ctx, &test_class, &definition, NULL, 0) < 0)
        return JS_EXCEPTION;
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
