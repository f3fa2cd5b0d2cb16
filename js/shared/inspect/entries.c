/* What stands between an object's brackets: its items, then its properties. */
#include <stdlib.h>

#include "js/shared/inspect/walk.h"

/* With `compact: true`, a property's value stands one further in. */
enum { TIGHT_STEP = PH_INDENT_STEP + 1 };

struct listing {
    struct ph_walk *walk;
    const struct ph_node *node;
    struct ph_entries entries;
};

static bool join_all(struct listing *it, size_t start);

static JSValue part(const struct listing *it, const char *name)
{
    return ph_node_part(it->walk->ctx, it->node, name);
}

/* Frees `value`. 0 unless it is a number. */
static double number_of(JSContext *ctx, JSValue value)
{
    double number = 0;
    if (JS_IsNumber(value))
        JS_ToFloat64(ctx, &number, value);
    JS_FreeValue(ctx, value);
    return number;
}

/* Frees `value`. */
static bool add_inner(struct ph_walk *walk, struct ph_text *text, JSValue value, int level,
                      size_t step)
{
    bool added = !JS_IsException(value) && ph_walk_value(walk, text, value, level + 1, step);
    JS_FreeValue(walk->ctx, value);
    return added;
}

/* A property's value, or what stands for its accessors. Frees all three. */
static bool add_content(struct ph_walk *walk, struct ph_text *text,
                        const JSPropertyDescriptor *property, JSValueConst receiver, int level,
                        size_t step)
{
    JSContext *ctx = walk->ctx;
    if (JS_IsUndefined(property->getter) && JS_IsUndefined(property->setter))
        return add_inner(walk, text, property->value, level, step);
    JSValue argv[] = {property->getter, property->setter, JS_DupValue(ctx, receiver),
                      JS_NewInt32(ctx, level)};
    return ph_text_take(ctx, text, ph_walk_ask(walk, "accessor", PH_COUNT(argv), argv));
}

static void move_below_if_wide(const struct ph_walk *walk, struct ph_text *text, size_t start)
{
    if (text->failed || !((double)ph_text_width(text->bytes + start, text->size - start) >
                          walk->layout.break_length))
        return;
    size_t indent = walk->layout.indent + TIGHT_STEP;
    char *room = ph_text_insert(text, start, indent);
    if (room) {
        room[-1] = '\n';
        memset(room, ' ', indent);
    }
}

bool ph_walk_property(struct ph_walk *walk, struct ph_text *text, JSValueConst holder, JSAtom key,
                      JSValueConst receiver, int level, size_t step)
{
    JSContext *ctx = walk->ctx;
    JSPropertyDescriptor property;
    int found = JS_GetOwnProperty(ctx, &property, holder, key);
    if (found < 0)
        return false;
    if (!found)
        property = (JSPropertyDescriptor){JS_PROP_ENUMERABLE, JS_GetProperty(ctx, holder, key),
                                          JS_UNDEFINED, JS_UNDEFINED};
    bool hidden = !(property.flags & JS_PROP_ENUMERABLE);
    ph_text_put(text, hidden ? "[" : "");
    if (JS_IsException(property.value) || !ph_walk_key(walk, text, key)) {
        JS_FreeValue(ctx, property.value);
        JS_FreeValue(ctx, property.getter);
        JS_FreeValue(ctx, property.setter);
        return false;
    }
    ph_text_put(text, hidden ? "]: " : ": ");
    size_t start = text->size;
    step = step ? step : walk->tight ? TIGHT_STEP : PH_INDENT_STEP;
    bool added = add_content(walk, text, &property, receiver, level, step);
    if (added && step == TIGHT_STEP && !(property.flags & JS_PROP_GETSET))
        move_below_if_wide(walk, text, start);
    return added;
}

/* The first index past a hole. `cursor` goes through the keys, and only ever forward. */
static uint32_t end_of_hole(const struct listing *it, uint32_t *cursor, uint32_t hole,
                            uint32_t length)
{
    JSContext *ctx = it->walk->ctx;
    for (; *cursor < it->node->first_key; ++*cursor) {
        uint32_t index = 0;
        JSValue key = JS_AtomToValue(ctx, it->node->keys[*cursor].atom);
        JS_ToUint32(ctx, &index, key);
        JS_FreeValue(ctx, key);
        if (index > hole)
            return index;
    }
    return length;
}

static void add_remainder(struct listing *it, double count)
{
    if (count > 0)
        ph_text_remainder(ph_entries_next(&it->entries), count, "item");
}

static bool add_indexed(struct listing *it)
{
    struct ph_walk *walk = it->walk;
    JSValueConst array = it->node->object;
    uint32_t at = 0, cursor = 0;
    uint32_t length =
        (uint32_t)number_of(walk->ctx, JS_GetProperty(walk->ctx, array, walk->length));
    bool added = true;
    for (uint32_t shown = 0; added && at < length && shown < walk->layout.most_items; shown++) {
        struct ph_text *text = ph_entries_next(&it->entries);
        JSPropertyDescriptor item;
        JSAtom key = JS_NewAtomUInt32(walk->ctx, at);
        int found = JS_GetOwnProperty(walk->ctx, &item, array, key);
        JS_FreeAtom(walk->ctx, key);
        uint32_t count = found ? 1 : end_of_hole(it, &cursor, at, length) - at;
        size_t start = text->size;
        if (!found)
            ph_text_printf(text, "<%u empty item%s>", count, count > 1 ? "s" : "");
        added = found ? found > 0 &&
                            add_content(walk, text, &item, array, it->node->level, PH_INDENT_STEP)
                      : ph_walk_style(walk, text, start, "undefined");
        at += count;
    }
    add_remainder(it, added ? length - at : 0);
    return added;
}

/* `[ key, value ]`, from an iterator. Frees `pair`. */
static bool add_pair(const struct listing *it, JSValue pair)
{
    struct ph_walk *walk = it->walk;
    struct ph_text *text = it->entries.text;
    const struct ph_node node = {pair, pair, .shape = JS_UNDEFINED, .level = it->node->level};
    size_t start = text->size;
    ph_text_put(text, "[");
    walk->layout.indent += PH_INDENT_STEP;
    struct listing parts = {walk, &node, ph_entries_begin(text, walk->layout.indent)};
    bool added = !JS_IsException(pair);
    for (uint32_t i = 0; added && i < 2; i++)
        added = add_inner(walk, ph_entries_next(&parts.entries),
                          JS_GetPropertyUint32(walk->ctx, pair, i), node.level, 0);
    added = added && join_all(&parts, start);
    walk->layout.indent -= PH_INDENT_STEP;
    ph_entries_free(&parts.entries);
    ph_text_put(text, "]");
    JS_FreeValue(walk->ctx, pair);
    return added;
}

/* A shape's `values`. A Map has its keys and values in turn. */
static bool add_values(struct listing *it)
{
    JSContext *ctx = it->walk->ctx;
    JSValue values = part(it, "values");
    if (!JS_IsObject(values))
        return true;
    uint32_t count = (uint32_t)number_of(ctx, JS_GetProperty(ctx, values, it->walk->length));
    bool keyed = JS_ToBool(ctx, part(it, "keyed")), paired = JS_ToBool(ctx, part(it, "paired"));
    bool added = true;
    for (uint32_t i = 0; added && i < count; i++) {
        if (keyed && i % 2)
            ph_text_put(it->entries.text, " => ");
        else
            ph_entries_next(&it->entries);
        JSValue value = JS_GetPropertyUint32(ctx, values, i);
        added = paired
                    ? add_pair(it, value)
                    : add_inner(it->walk, it->entries.text, value, it->node->level, PH_INDENT_STEP);
    }
    JS_FreeValue(ctx, values);
    add_remainder(it, number_of(ctx, part(it, "more")));
    return added;
}

/* Frees `texts`, which may be undefined. */
static bool add_texts(struct listing *it, JSValue texts)
{
    JSContext *ctx = it->walk->ctx;
    bool added = !JS_IsException(texts);
    for (uint32_t i = 0; added && JS_IsObject(texts); i++) {
        JSValue entry = JS_GetPropertyUint32(ctx, texts, i);
        if (JS_IsUndefined(entry))
            break;
        added = ph_text_take(ctx, ph_entries_next(&it->entries), entry);
    }
    JS_FreeValue(ctx, texts);
    return added;
}

static bool add_items(struct listing *it)
{
    JSValue make = part(it, "items");
    JSValue texts = JS_IsObject(make) ? JS_Call(it->walk->ctx, make, JS_UNDEFINED, 0, NULL) : make;
    if (JS_IsObject(make))
        JS_FreeValue(it->walk->ctx, make);
    return add_texts(it, texts);
}

static bool add_all(struct listing *it)
{
    const struct ph_node *node = it->node;
    bool added = (!node->indexed || add_indexed(it)) && add_values(it) && add_items(it);
    for (uint32_t i = node->first_key; added && i < node->key_count; i++)
        added = ph_walk_property(it->walk, ph_entries_next(&it->entries), node->object,
                                 node->keys[i].atom, node->receiver, node->level,
                                 node->list ? PH_INDENT_STEP : 0);
    return added && add_texts(it, part(it, "inherited"));
}

/* Takes the entries out of the text, as a list of strings. */
static JSValue withdraw(struct listing *it)
{
    JSContext *ctx = it->walk->ctx;
    JSValue texts = it->entries.text->failed ? JS_ThrowOutOfMemory(ctx) : JS_NewArray(ctx);
    for (uint32_t i = 0; !JS_IsException(texts) && i < ph_entries_count(&it->entries); i++) {
        struct ph_entry entry = ph_entries_at(&it->entries, i);
        JS_DefinePropertyValueUint32(ctx, texts, i, JS_NewStringLen(ctx, entry.bytes, entry.size),
                                     JS_PROP_C_W_E);
    }
    ph_entries_clear(&it->entries);
    return texts;
}

/* The items of a list keep their order. */
static bool sort(struct listing *it)
{
    const struct ph_node *node = it->node;
    size_t count = node->list ? node->key_count - node->first_key : ph_entries_count(&it->entries);
    if (count < 2)
        return true;
    JSValue argv[] = {withdraw(it), JS_NewInt64(it->walk->ctx, count)};
    return add_texts(it, ph_walk_ask(it->walk, "sortLast", PH_COUNT(argv), argv));
}

/* Whether a list has a number at the index of each entry. Returns -1 if it threw. */
static int is_numeric(const struct listing *it)
{
    JSContext *ctx = it->walk->ctx;
    for (uint32_t i = 0; i < ph_entries_count(&it->entries); i++) {
        JSValue item = JS_GetPropertyUint32(ctx, it->node->object, i);
        bool numeric = JS_IsNumber(item) || JS_IsBigInt(item);
        JS_FreeValue(ctx, item);
        if (!numeric)
            return JS_IsException(item) ? -1 : 0;
    }
    return 1;
}

/* `<ref *1>`, if the object contains itself. */
static bool add_mark(const struct listing *it, struct ph_text *text)
{
    size_t start = text->size, cycle = ph_walk_cycle(it->walk, it->node->object);
    if (cycle)
        ph_text_printf(text, "<ref *%zu>", cycle);
    return !cycle || ph_walk_style(it->walk, text, start, "special");
}

static bool join_tightly(struct listing *it, size_t start)
{
    struct ph_text *text = it->entries.text;
    JSContext *ctx = it->walk->ctx;
    JSValue texts = withdraw(it), open = ph_text_cut(ctx, text, start);
    JSValue mark = add_mark(it, text) ? ph_text_cut(ctx, text, start) : JS_EXCEPTION;
    JSValue argv[] = {texts, mark, open, part(it, "base")};
    return ph_text_take(ctx, text, ph_walk_ask(it->walk, "joinTightly", PH_COUNT(argv), argv));
}

/* What precedes the opening bracket: the mark, then the shape's `base`. */
static bool make_prefix(const struct listing *it, struct ph_text *prefix)
{
    if (!add_mark(it, prefix))
        return false;
    JSValue base = part(it, "base");
    if (JS_IsUndefined(base))
        return true;
    ph_text_put(prefix, prefix->size ? " " : "");
    return ph_text_take(it->walk->ctx, prefix, base);
}

static bool join(struct listing *it, size_t start)
{
    const struct ph_walk *walk = it->walk;
    struct ph_text *text = it->entries.text, prefix = {0};
    int numeric = it->node->list && ph_entries_may_group(&it->entries) ? is_numeric(it) : 0;
    bool made = numeric >= 0 && make_prefix(it, &prefix);
    if (made && !(text->failed |= prefix.failed)) {
        struct ph_layout layout = walk->layout;
        layout.opening = ph_text_units(text->bytes + start, it->entries.start - start) +
                         ph_text_units(prefix.bytes, prefix.size);
        layout.shallow = layout.compact >= 1 &&
                         walk->last_level - it->node->level - 1 < layout.compact &&
                         !(prefix.size && memchr(prefix.bytes, '\n', prefix.size));
        layout.list = it->node->list;
        layout.numeric = numeric;
        ph_entries_lay_out(&it->entries, &layout);
        char *room = prefix.size ? ph_text_insert(text, start, prefix.size + 1) : NULL;
        if (room)
            *(char *)mempcpy(room, prefix.bytes, prefix.size) = ' ';
    }
    free(prefix.bytes);
    return made;
}

static bool join_all(struct listing *it, size_t start)
{
    return (it->walk->tight ? join_tightly : join)(it, start);
}

bool ph_walk_entries(struct ph_walk *walk, struct ph_text *text, const struct ph_node *node,
                     size_t start)
{
    bool square = !text->failed && text->size > start && text->bytes[text->size - 1] == '[';
    struct listing it = {walk, node, ph_entries_begin(text, walk->layout.indent)};
    bool added = add_all(&it) && (!walk->sorted || !JS_IsObject(node->object) || sort(&it)) &&
                 join_all(&it, start);
    ph_entries_free(&it.entries);
    ph_text_put(text, square ? "]" : "}");
    return added;
}
