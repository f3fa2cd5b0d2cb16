/* Inspects plain data, which is most of what gets logged, many times faster than printer.js. */
#include <math.h>
#include <stdio.h>

#include "js/shared/inspect/layout.h"

/* Anything deeper or longer, or a string that would be cut or split, is left to printer.js. */
enum { DEEPEST = 64, LONGEST_TEXT = 1 << 26, LONGEST_STRING = 10000, LONGEST_UNSPLIT = 16 };

struct walk {
    JSContext *ctx;
    const struct ph_layout *options;
    double depth;
    JSValueConst describe;
    JSClassID object_class, array_class;
    JSAtom length, constructor;
    int last_level; /* of the object that was entered last */
    const void *path[DEEPEST];
};

/* The first four are also the numbers that outline.js gives. */
enum kind { LEAF, SET, MAP, OBJECT, ARRAY };

struct node {
    JSValueConst object;
    int level;
    enum kind kind;
    JSValue description; /* an Outline of print.d.ts; undefined for a plain object or array */
    JSPropertyEnum *keys;
    uint32_t key_count, count; /* of its own keys, and of its entries */
};

enum { NAME_AT, KIND_AT, COUNT_AT, ITEMS_AT };

static bool add_value(struct walk *walk, struct ph_text *text, JSValueConst value, int level);

bool ph_text_primitive(JSContext *ctx, struct ph_text *text, JSValueConst value)
{
    size_t size;
    const char *string = JS_ToCStringLen(ctx, &size, value);
    if (!string)
        return false;
    if (JS_TAG_IS_FLOAT64(JS_VALUE_GET_TAG(value)) && JS_VALUE_GET_FLOAT64(value) == 0 &&
        signbit(JS_VALUE_GET_FLOAT64(value)))
        ph_text_put(text, "-");
    ph_text_add(text, string, size);
    if (JS_IsBigInt(ctx, value))
        ph_text_put(text, "n");
    JS_FreeCString(ctx, string);
    return true;
}

static bool add_string(JSContext *ctx, struct ph_text *text, JSValueConst value)
{
    size_t size;
    const char *string = JS_ToCStringLen(ctx, &size, value);
    bool whole = string && (size <= LONGEST_UNSPLIT ||
                            (size <= LONGEST_STRING && !memchr(string, '\n', size)));
    if (whole)
        ph_text_quote(text, string, size);
    JS_FreeCString(ctx, string);
    return whole;
}

static bool add_key(JSContext *ctx, struct ph_text *text, JSAtom key)
{
    size_t size;
    JSValue name = JS_AtomToValue(ctx, key);
    const char *string = JS_ToCStringLen(ctx, &size, name);
    JS_FreeValue(ctx, name);
    if (!string)
        return false;
    ph_text_key(text, string, size);
    ph_text_put(text, ": ");
    JS_FreeCString(ctx, string);
    return true;
}

/* The value of an own data property, or JS_UNINITIALIZED for any other. */
static JSValue own_value(JSContext *ctx, JSValueConst object, JSAtom key)
{
    JSPropertyDescriptor property;
    if (JS_GetOwnProperty(ctx, &property, object, key) <= 0)
        return JS_UNINITIALIZED;
    JS_FreeValue(ctx, property.getter);
    JS_FreeValue(ctx, property.setter);
    return property.flags & JS_PROP_GETSET ? JS_UNINITIALIZED : property.value;
}

/* A part of the node's description. */
static JSValue part(struct walk *walk, const struct node *node, uint32_t index)
{
    return JS_GetPropertyUint32(walk->ctx, node->description, index);
}

/* Frees `child`. */
static bool add_child(struct walk *walk, struct ph_text *text, const struct node *node,
                      JSValue child)
{
    bool added = !JS_IsUninitialized(child) && !JS_IsException(child) &&
                 text->size < LONGEST_TEXT && !text->failed &&
                 add_value(walk, text, child, node->level + 1);
    JS_FreeValue(walk->ctx, child);
    return added;
}

static bool add_entry(struct walk *walk, struct ph_text *text, const struct node *node, uint32_t i)
{
    if (node->kind == SET)
        return add_child(walk, text, node, part(walk, node, ITEMS_AT + i));
    if (node->kind == MAP) {
        bool added = add_child(walk, text, node, part(walk, node, ITEMS_AT + 2 * i));
        ph_text_put(text, " => ");
        return added && add_child(walk, text, node, part(walk, node, ITEMS_AT + 2 * i + 1));
    }
    return (node->kind == ARRAY || add_key(walk->ctx, text, node->keys[i].atom)) &&
           add_child(walk, text, node, own_value(walk->ctx, node->object, node->keys[i].atom));
}

/* The first item that is left out has a say too. */
static bool is_numeric(struct walk *walk, const struct node *node)
{
    bool numeric = node->kind == ARRAY;
    for (uint32_t i = 0; numeric && i < node->count && i <= walk->options->most_items; i++) {
        JSValue item = own_value(walk->ctx, node->object, node->keys[i].atom);
        numeric = JS_IsNumber(item) || JS_IsBigInt(walk->ctx, item);
        JS_FreeValue(walk->ctx, item);
    }
    return numeric;
}

static void add_remainder(struct ph_text *text, uint32_t count)
{
    char note[32];
    snprintf(note, sizeof(note), "... %u more item%s", count, count > 1 ? "s" : "");
    ph_text_put(text, note);
}

static bool add_entries(struct walk *walk, struct ph_text *text, const struct node *node,
                        size_t opening)
{
    struct ph_entries entries = {0};
    struct ph_layout layout = *walk->options;
    walk->last_level = node->level;
    walk->path[node->level] = JS_VALUE_GET_PTR(node->object);

    bool added = true, cut = false;
    for (uint32_t i = 0; added && !cut && i < node->count; i++) {
        cut = node->kind != OBJECT && i >= layout.most_items;
        if (cut)
            add_remainder(&entries.text, node->count - i);
        else
            added = add_entry(walk, &entries.text, node, i);
        ph_entries_end(&entries);
    }
    layout.indent = 2 * (size_t)node->level;
    layout.opening = opening;
    layout.list = node->kind == ARRAY;
    layout.numeric = is_numeric(walk, node);
    layout.shallow = walk->last_level - node->level < layout.compact;
    if (added)
        ph_text_lay_out(text, &entries, &layout);
    ph_entries_free(&entries);
    return added;
}

/* Whether its keys leave its name alone, and an array has an item at each index and no more. */
static bool has_plain_keys(struct walk *walk, const struct node *node)
{
    if (node->kind == LEAF) /* outline.js has looked */
        return true;
    if (node->kind == ARRAY) {
        uint32_t length;
        JS_ToUint32(walk->ctx, &length, JS_GetProperty(walk->ctx, node->object, walk->length));
        return node->key_count - 1 == length && node->keys[length].atom == walk->length;
    }
    for (uint32_t i = 0; i < node->key_count; i++) {
        JSValue name = JS_AtomToValue(walk->ctx, node->keys[i].atom);
        bool symbol = JS_IsSymbol(name);
        JS_FreeValue(walk->ctx, name);
        if (symbol || node->kind != OBJECT || node->keys[i].atom == walk->constructor ||
            !node->keys[i].is_enumerable)
            return false;
    }
    return true;
}

static bool add_name(struct walk *walk, struct ph_text *text, const struct node *node)
{
    if (JS_IsUndefined(node->description)) {
        ph_text_put(text, node->kind == ARRAY ? "Array" : "Object");
        return true;
    }
    JSValue name = part(walk, node, NAME_AT);
    bool added = JS_IsString(name) && ph_text_primitive(walk->ctx, text, name);
    JS_FreeValue(walk->ctx, name);
    return added;
}

static bool add_node(struct walk *walk, struct ph_text *text, const struct node *node)
{
    if (node->count && node->level > walk->depth) {
        ph_text_put(text, "[");
        bool added = add_name(walk, text, node);
        ph_text_put(text, "]");
        return added;
    }
    size_t start = text->size;
    bool named = !JS_IsUndefined(node->description);
    if (named && !add_name(walk, text, node))
        return false;
    if (node->kind == LEAF)
        return true;

    char size[16] = "";
    if (node->kind == SET || node->kind == MAP)
        snprintf(size, sizeof(size), "(%u)", node->count);
    ph_text_put(text, size);
    ph_text_put(text, named ? " {" : node->kind == ARRAY ? "[" : "{");
    if (text->failed ||
        (node->count &&
         !add_entries(walk, text, node, ph_text_width(text->bytes + start, text->size - start))))
        return false;
    ph_text_put(text, node->kind == ARRAY ? "]" : "}");
    return true;
}

/* Settles its kind, by `describe` unless it is a plain object or array. */
static bool identify(struct walk *walk, struct node *node)
{
    JSContext *ctx = walk->ctx;
    JSClassID id = JS_GetClassID(node->object);
    node->kind = id == walk->array_class ? ARRAY : OBJECT;
    if (id == walk->array_class || id == walk->object_class) {
        JSValue prototype = JS_GetPrototype(ctx, node->object), usual = JS_GetClassProto(ctx, id);
        bool plain = JS_StrictEq(ctx, prototype, usual);
        JS_FreeValue(ctx, prototype);
        JS_FreeValue(ctx, usual);
        if (plain)
            return true;
    }
    node->description = JS_Call(ctx, walk->describe, JS_UNDEFINED, 1, &node->object);
    uint32_t kind;
    if (!JS_IsObject(node->description) || JS_ToUint32(ctx, &kind, part(walk, node, KIND_AT)) < 0 ||
        JS_ToUint32(ctx, &node->count, part(walk, node, COUNT_AT)) < 0)
        return false;
    node->kind = kind;
    return kind <= OBJECT;
}

static bool add_value(struct walk *walk, struct ph_text *text, JSValueConst value, int level)
{
    JSContext *ctx = walk->ctx;
    if (JS_IsString(value))
        return add_string(ctx, text, value);
    if (!JS_IsObject(value))
        return !JS_IsSymbol(value) && ph_text_primitive(ctx, text, value);
    for (int i = 0; i < level; i++)
        if (walk->path[i] == JS_VALUE_GET_PTR(value))
            return false;

    struct node node = {.object = value, .level = level, .description = JS_UNDEFINED};
    bool added =
        level < DEEPEST && identify(walk, &node) &&
        JS_GetOwnPropertyNames(ctx, &node.keys, &node.key_count, value,
                               JS_GPN_STRING_MASK | JS_GPN_SYMBOL_MASK | JS_GPN_SET_ENUM) == 0 &&
        has_plain_keys(walk, &node);
    if (node.kind >= OBJECT)
        node.count = node.key_count - (node.kind == ARRAY);
    added = added && add_node(walk, text, &node);

    for (uint32_t i = 0; i < node.key_count; i++)
        JS_FreeAtom(ctx, node.keys[i].atom);
    js_free(ctx, node.keys);
    JS_FreeValue(ctx, node.description);
    return added;
}

static JSClassID class_of_new(JSContext *ctx, JSValue sample)
{
    JSClassID id = JS_GetClassID(sample);
    JS_FreeValue(ctx, sample);
    return id;
}

bool ph_text_plain(JSContext *ctx, struct ph_text *text, JSValueConst value, double depth,
                   JSValueConst describe, const struct ph_layout *layout)
{
    struct walk walk = {
        .ctx = ctx,
        .options = layout,
        .depth = depth,
        .describe = describe,
        .object_class = class_of_new(ctx, JS_NewObject(ctx)),
        .array_class = class_of_new(ctx, JS_NewArray(ctx)),
        .length = JS_NewAtom(ctx, "length"),
        .constructor = JS_NewAtom(ctx, "constructor"),
    };
    bool added = add_value(&walk, text, value, 0);
    JS_FreeAtom(ctx, walk.length);
    JS_FreeAtom(ctx, walk.constructor);
    return added;
}
