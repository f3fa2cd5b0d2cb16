/* Decides how each value prints: by its own method, by its name alone, or with its entries. */
#include "js/shared/inspect/walk.h"

#include "js/shared/inspect/reflect.h"

enum {
    BUDGET = 1 << 27, /* past this much text, objects print as their names alone */
    LEVELS_A_CHECK = 32,
};

/* Drops the pending exception, unless that is how the program is ending. */
static bool forgive(const struct ph_walk *walk)
{
    if (ph_js_of(walk->ctx)->exiting)
        return false;
    JS_FreeValue(walk->ctx, JS_GetException(walk->ctx));
    return true;
}

/* The flags of an own property, or 0. Its value, unless it has accessors, goes to `value`. */
static int own_property(JSContext *ctx, JSValueConst object, JSAtom key, JSValue *value)
{
    JSPropertyDescriptor property;
    int found = JS_GetOwnProperty(ctx, &property, object, key);
    *value = found > 0 ? property.value : found ? JS_EXCEPTION : JS_UNDEFINED;
    if (found <= 0)
        return 0;
    JS_FreeValue(ctx, property.getter);
    JS_FreeValue(ctx, property.setter);
    return property.flags | JS_PROP_HAS_VALUE;
}

static bool is_empty(const struct ph_walk *walk, JSValueConst string)
{
    return JS_IsString(string) && !JS_ToBool(walk->ctx, string);
}

/* JS_UNINITIALIZED unless the constructor has a name, and the object is its instance. */
static JSValue name_from(struct ph_walk *walk, JSValueConst object, JSValueConst constructor)
{
    JSContext *ctx = walk->ctx;
    if (!JS_IsFunction(ctx, constructor))
        return JS_IsException(constructor) ? JS_EXCEPTION : JS_UNINITIALIZED;
    JSValue name = JS_GetProperty(ctx, constructor, walk->name);
    if (JS_IsException(name))
        return name;
    int instance = is_empty(walk, name) ? 0 : JS_IsInstanceOf(ctx, object, constructor);
    if (instance > 0)
        return JS_IsString(name) ? name : ph_walk_ask(walk, "nameText", 1, &name);
    JS_FreeValue(ctx, name);
    return instance == 0 || forgive(walk) ? JS_UNINITIALIZED : JS_EXCEPTION;
}

JSValue ph_walk_name(struct ph_walk *walk, JSValueConst object, int level)
{
    JSContext *ctx = walk->ctx;
    JSValue name = JS_UNINITIALIZED, holder = JS_DupValue(ctx, object);
    while (JS_IsUninitialized(name) && JS_IsObject(holder)) {
        JSValue constructor, below = holder;
        own_property(ctx, holder, walk->constructor, &constructor);
        name = name_from(walk, object, constructor);
        holder = JS_IsUninitialized(name) ? JS_GetPrototype(ctx, below) : JS_NULL;
        JS_FreeValue(ctx, constructor);
        JS_FreeValue(ctx, below);
    }
    if (JS_IsException(holder))
        return holder;
    if (!JS_IsUninitialized(name))
        return name;
    return ph_walk_ask(walk, "nameless", 2,
                       (JSValue[]){JS_DupValue(ctx, object), JS_NewInt32(ctx, level)});
}

/* Undefined if it has none, or if it will be listed as a property. */
static JSValue tag_of(const struct ph_walk *walk, JSValueConst object)
{
    JSContext *ctx = walk->ctx;
    JSValue own, tag = JS_GetProperty(ctx, object, walk->tag_key);
    if (JS_IsException(tag))
        return forgive(walk) ? JS_UNDEFINED : tag;
    if (JS_IsString(tag) && !is_empty(walk, tag)) {
        int flags = own_property(ctx, object, walk->tag_key, &own);
        JS_FreeValue(ctx, own);
        if (!(walk->hidden ? flags : flags & JS_PROP_ENUMERABLE))
            return tag;
    }
    JS_FreeValue(ctx, tag);
    return JS_UNDEFINED;
}

static JSValue ask_about(struct ph_walk *walk, const char *question, const struct ph_node *node,
                         JSValue detail)
{
    JSContext *ctx = walk->ctx;
    JSValue argv[] = {JS_DupValue(ctx, node->object), JS_DupValue(ctx, node->name),
                      JS_DupValue(ctx, node->tag), JS_NewInt32(ctx, node->level), detail};
    return ph_walk_ask(walk, question, PH_COUNT(argv), argv);
}

/* Takes over `list`. */
static bool read_keys(JSContext *ctx, struct ph_node *node, JSValue list)
{
    JSValue length = JS_GetPropertyStr(ctx, list, "length");
    uint32_t count = JS_VALUE_GET_TAG(length) == JS_TAG_INT ? JS_VALUE_GET_INT(length) : 0;
    node->keys = js_malloc(ctx, (count + 1) * sizeof(*node->keys));
    for (; node->keys && node->key_count < count; node->key_count++) {
        JSValue key = JS_GetPropertyUint32(ctx, list, node->key_count);
        node->keys[node->key_count].atom = JS_ValueToAtom(ctx, key);
        JS_FreeValue(ctx, key);
    }
    JS_FreeValue(ctx, length);
    JS_FreeValue(ctx, list);
    return node->keys != NULL;
}

JSValue ph_node_part(JSContext *ctx, const struct ph_node *node, const char *name)
{
    JSValue value = JS_UNDEFINED;
    if (JS_IsObject(node->shape)) {
        JSAtom key = JS_NewAtom(ctx, name);
        own_property(ctx, node->shape, key, &value);
        JS_FreeAtom(ctx, key);
    }
    return value;
}

static bool has(const struct ph_walk *walk, const struct ph_node *node, const char *part)
{
    JSValue value = ph_node_part(walk->ctx, node, part);
    bool there = JS_ToBool(walk->ctx, value) > 0;
    JS_FreeValue(walk->ctx, value);
    return there;
}

static bool find_keys(const struct ph_walk *walk, struct ph_node *node)
{
    JSContext *ctx = walk->ctx;
    JSValue given = ph_node_part(ctx, node, "keys");
    if (JS_IsObject(given))
        return read_keys(ctx, node, given);
    if (!ph_js_list_keys(ctx, node->object, walk->hidden, &node->keys, &node->key_count))
        return false;
    node->first_key = node->indexed ? ph_js_count_indices(ctx, node->keys, node->key_count) : 0;
    return true;
}

/* Only what has nothing but a name and properties, and a plain array, needs no shape. */
static bool find_shape(struct ph_walk *walk, struct ph_node *node, const char *name)
{
    JSClassID class = JS_GetClassID(node->object);
    bool usual = name && JS_IsUndefined(node->tag) && !walk->hidden;
    node->indexed = node->list = usual && class == walk->array_class && strcmp(name, "Array") == 0;
    if (node->indexed)
        return true;
    if (usual && class == walk->object_class) {
        int error = strcmp(name, "Object") == 0
                        ? 0
                        : JS_IsInstanceOf(walk->ctx, node->object, walk->samples[PH_WALK_ERROR]);
        if (error <= 0)
            return error == 0;
    }
    node->shape = ask_about(walk, "shape", node, JS_UNDEFINED);
    if (!JS_IsObject(node->shape))
        return !JS_IsException(node->shape);
    node->indexed = has(walk, node, "indexed");
    node->list = has(walk, node, "list");
    return true;
}

static bool has_entries(const struct ph_walk *walk, const struct ph_node *node)
{
    if (node->key_count > node->first_key)
        return true;
    if (node->indexed &&
        JS_ToBool(walk->ctx, JS_GetProperty(walk->ctx, node->object, walk->length)))
        return true;
    return has(walk, node, "values") || has(walk, node, "items") || has(walk, node, "inherited");
}

static bool add_part(const struct ph_walk *walk, struct ph_text *text, const struct ph_node *node,
                     const char *part)
{
    return ph_text_take(walk->ctx, text, ph_node_part(walk->ctx, node, part));
}

static bool add_opening(const struct ph_walk *walk, struct ph_text *text,
                        const struct ph_node *node, const char *name)
{
    if (JS_IsObject(node->shape))
        return add_part(walk, text, node, "open");
    if (!node->indexed && strcmp(name, "Object") != 0) {
        ph_text_put(text, name);
        ph_text_put(text, " ");
    }
    ph_text_put(text, node->indexed ? "[" : "{");
    return true;
}

static bool add_brief(struct ph_walk *walk, struct ph_text *text, const struct ph_node *node,
                      const char *name)
{
    if (JS_IsObject(node->shape))
        return ph_text_take(walk->ctx, text,
                            ask_about(walk, "brief", node, JS_DupValue(walk->ctx, node->shape)));
    size_t start = text->size;
    ph_text_printf(text, "[%s]", name);
    return ph_walk_style(walk, text, start, "special");
}

/* The frames of this walk are C's, which the engine measures only when it is called. */
static bool has_stack_left(struct ph_walk *walk)
{
    size_t nesting = walk->path.size / sizeof(void *);
    return nesting % LEVELS_A_CHECK ||
           !JS_IsException(
               ph_walk_ask(walk, "checkNesting", 1, (JSValue[]){JS_NewInt64(walk->ctx, nesting)}));
}

static bool add_whole(struct ph_walk *walk, struct ph_text *text, const struct ph_node *node,
                      size_t start)
{
    size_t outside = walk->path.size;
    const void *address = JS_VALUE_GET_PTR(node->object);
    ph_text_add(&walk->path, &address, sizeof(address));
    text->failed |= walk->path.failed;
    walk->last_level = node->level + 1;
    bool added = has_stack_left(walk) && ph_walk_entries(walk, text, node, start);
    walk->path.size = outside;
    if (text->size > BUDGET || text->failed)
        walk->depth = -1;
    if (added || ph_js_of(walk->ctx)->exiting)
        return added;
    text->size = start;
    return ph_text_take(walk->ctx, text,
                        ask_about(walk, "interrupted", node, JS_GetException(walk->ctx)));
}

static bool add_node(struct ph_walk *walk, struct ph_text *text, struct ph_node *node,
                     const char *name)
{
    if (!find_shape(walk, node, name) || !find_keys(walk, node))
        return false;
    bool filled = has_entries(walk, node);
    if (filled && node->level > walk->depth)
        return add_brief(walk, text, node, name);
    if (!filled && has(walk, node, "alone"))
        return add_part(walk, text, node, "alone");
    size_t start = text->size;
    if (!add_opening(walk, text, node, name))
        return false;
    if (filled)
        return add_whole(walk, text, node, start);
    ph_text_put(text, node->list ? "]" : "}");
    return true;
}

size_t ph_walk_cycle(const struct ph_walk *walk, JSValueConst object)
{
    const JSValue *cycles = (const JSValue *)walk->cycles.bytes;
    for (size_t i = 0; JS_IsObject(object) && i < walk->cycles.size / sizeof(*cycles); i++)
        if (JS_VALUE_GET_PTR(cycles[i]) == JS_VALUE_GET_PTR(object))
            return i + 1;
    return 0;
}

static bool is_open(const struct ph_walk *walk, JSValueConst object)
{
    void *const *path = (void *const *)walk->path.bytes;
    for (size_t i = 0; i < walk->path.size / sizeof(*path); i++)
        if (path[i] == JS_VALUE_GET_PTR(object))
            return true;
    return false;
}

static bool add_circular(struct ph_walk *walk, struct ph_text *text, JSValueConst object)
{
    JSValue *added = ph_walk_cycle(walk, object)
                         ? NULL
                         : (JSValue *)ph_text_extend(&walk->cycles, sizeof(JSValue));
    if (added)
        *added = JS_DupValue(walk->ctx, object);
    size_t start = text->size;
    ph_text_printf(text, "[Circular *%zu]", ph_walk_cycle(walk, object));
    return ph_walk_style(walk, text, start, "special");
}

bool ph_walk_object(struct ph_walk *walk, struct ph_text *text, JSValueConst object,
                    JSValueConst receiver, int level)
{
    if (is_open(walk, object))
        return add_circular(walk, text, object);
    JSContext *ctx = walk->ctx;
    struct ph_node node = {object, receiver, .shape = JS_UNDEFINED, .level = level};
    node.name = ph_walk_name(walk, object, level);
    node.tag = JS_IsException(node.name) ? JS_EXCEPTION : tag_of(walk, object);
    const char *name = JS_IsString(node.name) ? JS_ToCString(ctx, node.name) : NULL;
    bool added = !JS_IsException(node.tag) && add_node(walk, text, &node, name);
    JS_FreeCString(ctx, name);
    JS_FreePropertyEnum(ctx, node.keys, node.key_count);
    JS_FreeValue(ctx, node.name);
    JS_FreeValue(ctx, node.tag);
    JS_FreeValue(ctx, node.shape);
    return added;
}

/* Undefined unless a proxy or the object's own method decides its text. */
static JSValue own_text(struct ph_walk *walk, JSValueConst object, int level)
{
    JSContext *ctx = walk->ctx;
    bool proxy = JS_GetClassID(object) == JS_GetClassID(walk->samples[PH_WALK_PROXY]);
    JSValue method =
        walk->custom && !proxy ? JS_GetProperty(ctx, object, walk->custom_key) : JS_UNDEFINED;
    if (!proxy && JS_IsUndefined(method))
        return method;
    JSValue argv[] = {JS_DupValue(ctx, object), JS_NewInt32(ctx, level), method};
    return ph_walk_ask(walk, proxy ? "proxy" : "custom", PH_COUNT(argv), argv);
}

bool ph_walk_value(struct ph_walk *walk, struct ph_text *text, JSValueConst value, int level,
                   size_t step)
{
    walk->layout.indent += step;
    JSValue own = JS_IsObject(value) ? own_text(walk, value, level) : JS_UNDEFINED;
    bool added = !JS_IsUndefined(own) ? ph_text_take(walk->ctx, text, own)
                 : JS_IsObject(value) ? ph_walk_object(walk, text, value, value, level)
                                      : ph_walk_primitive(walk, text, value);
    walk->layout.indent -= step;
    return added;
}
