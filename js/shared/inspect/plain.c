/* Inspects data like JSON's, which is most of what gets logged, without entering JavaScript. */
#include <math.h>
#include <stdio.h>

#include "js/shared/inspect/layout.h"

/* Anything deeper, or a string that would be cut or split, is left to printer.js. */
enum { DEEPEST = 64, LONGEST_STRING = 10000, LONGEST_UNSPLIT = 16 };

struct walk {
    JSContext *ctx;
    const struct ph_layout *options;
    double depth;
    JSClassID object_class, array_class;
    JSAtom length, constructor;
    int last_level; /* of the object that was entered last */
    const void *path[DEEPEST];
};

struct keys {
    JSPropertyEnum *all;
    uint32_t count;
};

static bool add_value(struct walk *walk, struct ph_text *text, JSValueConst value, int level);

static bool add_primitive(JSContext *ctx, struct ph_text *text, JSValueConst value)
{
    size_t size;
    const char *string = JS_IsSymbol(value) ? NULL : JS_ToCStringLen(ctx, &size, value);
    if (!string)
        return false;
    bool added = true;
    if (JS_IsString(value)) {
        added = size <= LONGEST_UNSPLIT || (size <= LONGEST_STRING && !memchr(string, '\n', size));
        if (added)
            ph_text_quote(text, string, size);
    } else {
        if (JS_TAG_IS_FLOAT64(JS_VALUE_GET_TAG(value)) && JS_VALUE_GET_FLOAT64(value) == 0 &&
            signbit(JS_VALUE_GET_FLOAT64(value)))
            ph_text_put(text, "-");
        ph_text_add(text, string, size);
        if (JS_IsBigInt(ctx, value))
            ph_text_put(text, "n");
    }
    JS_FreeCString(ctx, string);
    return added;
}

static bool add_key(JSContext *ctx, struct ph_text *text, JSAtom key)
{
    size_t size;
    JSValue name = JS_AtomToValue(ctx, key);
    const char *string = JS_IsString(name) ? JS_ToCStringLen(ctx, &size, name) : NULL;
    JS_FreeValue(ctx, name);
    if (!string)
        return false;
    ph_text_key(text, string, size);
    ph_text_put(text, ": ");
    JS_FreeCString(ctx, string);
    return true;
}

/* The value of an own data property, or JS_UNINITIALIZED for any other. Notes if it is no number.
 */
static JSValue read_property(JSContext *ctx, struct ph_layout *layout, JSValueConst object,
                             JSAtom key)
{
    JSPropertyDescriptor property;
    if (JS_GetOwnProperty(ctx, &property, object, key) <= 0)
        return JS_UNINITIALIZED;
    JS_FreeValue(ctx, property.getter);
    JS_FreeValue(ctx, property.setter);
    layout->numeric &= JS_IsNumber(property.value) || JS_IsBigInt(ctx, property.value);
    return property.flags & JS_PROP_GETSET ? JS_UNINITIALIZED : property.value;
}

static void add_remainder(struct ph_text *text, uint32_t count)
{
    char note[32];
    snprintf(note, sizeof(note), "... %u more item%s", count, count > 1 ? "s" : "");
    ph_text_put(text, note);
}

static bool add_entries(struct walk *walk, struct ph_text *text, JSValueConst object, bool list,
                        struct keys keys, int level)
{
    struct ph_entries entries = {0};
    struct ph_layout layout = *walk->options;
    layout.indent = 2 * (size_t)level;
    layout.opening = 1;
    layout.list = layout.numeric = list;
    walk->last_level = level;
    walk->path[level] = JS_VALUE_GET_PTR(object);

    bool added = true, cut = false;
    for (uint32_t i = 0; added && !cut && i < keys.count; i++) {
        /* The first item that is left out still has a say in how the rest align. */
        JSValue value = read_property(walk->ctx, &layout, object, keys.all[i].atom);
        cut = list && i >= layout.most_items;
        if (cut)
            add_remainder(&entries.text, keys.count - i);
        else
            added = !JS_IsUninitialized(value) && !entries.text.failed &&
                    (list || add_key(walk->ctx, &entries.text, keys.all[i].atom)) &&
                    add_value(walk, &entries.text, value, level + 1);
        ph_entries_end(&entries);
        JS_FreeValue(walk->ctx, value);
    }
    layout.shallow = walk->last_level - level < layout.compact;
    if (added)
        ph_text_lay_out(text, &entries, &layout);
    ph_entries_free(&entries);
    return added;
}

/* Whether these keys leave its name alone, and an array has an item at each index and no more. */
static bool has_plain_keys(struct walk *walk, JSValueConst object, bool list, struct keys keys)
{
    if (list) {
        uint32_t length;
        JS_ToUint32(walk->ctx, &length, JS_GetProperty(walk->ctx, object, walk->length));
        return keys.count - 1 == length && keys.all[length].atom == walk->length;
    }
    for (uint32_t i = 0; i < keys.count; i++) {
        JSValue name = JS_AtomToValue(walk->ctx, keys.all[i].atom);
        JS_FreeValue(walk->ctx, name);
        if (JS_IsSymbol(name) || keys.all[i].atom == walk->constructor ||
            !keys.all[i].is_enumerable)
            return false;
    }
    return true;
}

static bool has_plain_class(struct walk *walk, JSValueConst object, JSClassID id)
{
    if (id != walk->object_class && id != walk->array_class)
        return false;
    JSValue prototype = JS_GetPrototype(walk->ctx, object);
    JSValue usual = JS_GetClassProto(walk->ctx, id);
    bool plain = JS_StrictEq(walk->ctx, prototype, usual);
    JS_FreeValue(walk->ctx, prototype);
    JS_FreeValue(walk->ctx, usual);
    return plain;
}

static bool add_value(struct walk *walk, struct ph_text *text, JSValueConst value, int level)
{
    if (!JS_IsObject(value))
        return add_primitive(walk->ctx, text, value);
    for (int i = 0; i < level; i++)
        if (walk->path[i] == JS_VALUE_GET_PTR(value))
            return false;
    struct keys keys;
    JSClassID id = JS_GetClassID(value);
    if (level == DEEPEST || !has_plain_class(walk, value, id) ||
        JS_GetOwnPropertyNames(walk->ctx, &keys.all, &keys.count, value,
                               JS_GPN_STRING_MASK | JS_GPN_SYMBOL_MASK | JS_GPN_SET_ENUM) < 0)
        return false;

    bool list = id == walk->array_class, added = has_plain_keys(walk, value, list, keys);
    struct keys shown = {keys.all, keys.count - list};
    if (added && shown.count && level > walk->depth) {
        ph_text_put(text, list ? "[Array]" : "[Object]");
    } else if (added) {
        ph_text_put(text, list ? "[" : "{");
        added = !shown.count || add_entries(walk, text, value, list, shown, level);
        ph_text_put(text, list ? "]" : "}");
    }
    for (uint32_t i = 0; i < keys.count; i++)
        JS_FreeAtom(walk->ctx, keys.all[i].atom);
    js_free(walk->ctx, keys.all);
    return added;
}

static JSClassID class_of_new(JSContext *ctx, JSValue sample)
{
    JSClassID id = JS_GetClassID(sample);
    JS_FreeValue(ctx, sample);
    return id;
}

bool ph_text_plain(JSContext *ctx, struct ph_text *text, JSValueConst value, double depth,
                   const struct ph_layout *layout)
{
    if (!JS_IsObject(value))
        return add_primitive(ctx, text, value);
    struct walk walk = {
        .ctx = ctx,
        .options = layout,
        .depth = depth,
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
