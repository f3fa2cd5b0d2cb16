/* A walk's start and end, and the object by which printer.js takes part in it. */
#include <math.h>
#include <stdlib.h>

#include "js/shared/inspect/walk.h"

static JSClassID printer_class;

static JSValue new_printer(struct ph_walk *walk)
{
    JSContext *ctx = walk->ctx;
    JSValue base = JS_GetClassProto(ctx, printer_class);
    JSValue prototype = ph_js_call_builtin(ctx, "shared/inspect/printer.js", "extend", 1, &base);
    JSValue printer = JS_IsException(prototype)
                          ? JS_EXCEPTION
                          : JS_NewObjectProtoClass(ctx, prototype, printer_class);
    JS_SetOpaque(printer, walk);
    JS_FreeValue(ctx, prototype);
    JS_FreeValue(ctx, base);
    return printer;
}

JSValue ph_walk_ask(struct ph_walk *walk, const char *name, int argc, JSValue *argv)
{
    JSContext *ctx = walk->ctx;
    bool ready = true;
    for (int i = 0; i < argc; i++)
        ready &= !JS_IsException(argv[i]);
    if (ready && !JS_IsObject(walk->printer))
        ready = JS_IsObject(walk->printer = new_printer(walk));
    JSAtom atom = JS_NewAtom(ctx, name);
    JSValue answer = ready ? JS_Invoke(ctx, walk->printer, atom, argc, argv) : JS_EXCEPTION;
    JS_FreeAtom(ctx, atom);
    for (int i = 0; i < argc; i++)
        JS_FreeValue(ctx, argv[i]);
    return answer;
}

/* ---- What printer.js may ask in turn ---- */

/* The objects around it count as such for the time of a call. */
static JSValue call_within(struct ph_walk *walk, JSValueConst object, JSValueConst function)
{
    size_t outside = walk->path.size;
    const void *address = JS_VALUE_GET_PTR(object);
    ph_text_add(&walk->path, &address, sizeof(address));
    JSValue result = JS_Call(walk->ctx, function, JS_UNDEFINED, 0, NULL);
    walk->path.size = outside;
    return result;
}

static bool add_keyed(struct ph_walk *walk, struct ph_text *text, JSValueConst *argv, int level)
{
    JSAtom key = JS_ValueToAtom(walk->ctx, argv[0]);
    bool added =
        key != JS_ATOM_NULL &&
        (JS_IsObject(argv[2]) ? ph_walk_property(walk, text, argv[2], key, argv[3], level, 0)
                              : ph_walk_key(walk, text, key));
    JS_FreeAtom(walk->ctx, key);
    return added;
}

static bool add_enclosed(struct ph_walk *walk, struct ph_text *text, JSValueConst shape, int level)
{
    const struct ph_node node = {JS_NULL, JS_NULL, .shape = shape, .level = level};
    return ph_text_take(walk->ctx, text, ph_node_part(walk->ctx, &node, "open")) &&
           ph_walk_entries(walk, text, &node, 0);
}

static bool add_unstyled(struct ph_walk *walk, struct ph_text *text, JSValueConst primitive)
{
    JSValueConst stylize = walk->stylize;
    walk->stylize = JS_UNDEFINED;
    bool added = ph_walk_primitive(walk, text, primitive);
    walk->stylize = stylize;
    return added;
}

enum method { VALUE, OBJECT, PROPERTY, ENCLOSED, UNSTYLED, NAME, WITHIN };

static JSValue call_method(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                           int method)
{
    (void)argc;
    struct ph_walk *walk = JS_GetOpaque2(ctx, self, printer_class);
    if (!walk)
        return JS_EXCEPTION;
    int level = JS_VALUE_GET_INT(argv[1]);
    size_t step = JS_IsNumber(argv[2]) ? (size_t)JS_VALUE_GET_INT(argv[2]) : 0;
    struct ph_text text = {0};
    switch ((enum method)method) {
    case VALUE:
        return ph_text_finish(ctx, &text, ph_walk_value(walk, &text, argv[0], level, step));
    case OBJECT:
        return ph_text_finish(ctx, &text, ph_walk_object(walk, &text, argv[0], argv[2], level));
    case PROPERTY:
        return ph_text_finish(ctx, &text, add_keyed(walk, &text, argv, level));
    case ENCLOSED:
        return ph_text_finish(ctx, &text, add_enclosed(walk, &text, argv[0], level));
    case UNSTYLED:
        return ph_text_finish(ctx, &text, add_unstyled(walk, &text, argv[0]));
    case NAME:
        return ph_walk_name(walk, argv[0], level);
    case WITHIN:
        return call_within(walk, argv[0], argv[1]);
    }
    return JS_UNDEFINED;
}

enum field { OPTIONS, STYLIZE, INDENT, DEPTH, MOST_ITEMS };

static JSValue get_field(JSContext *ctx, JSValueConst self, int field)
{
    const struct ph_walk *walk = JS_GetOpaque2(ctx, self, printer_class);
    if (!walk)
        return JS_EXCEPTION;
    if (field == OPTIONS || field == STYLIZE)
        return JS_DupValue(ctx, field == OPTIONS ? walk->options : walk->stylize);
    return JS_NewFloat64(ctx, field == INDENT  ? (double)walk->layout.indent
                              : field == DEPTH ? walk->depth
                                               : walk->layout.most_items);
}

static const JSCFunctionListEntry members[] = {
    JS_CFUNC_MAGIC_DEF("value", 4, call_method, VALUE),
    JS_CFUNC_MAGIC_DEF("object", 4, call_method, OBJECT),
    JS_CFUNC_MAGIC_DEF("property", 4, call_method, PROPERTY),
    JS_CFUNC_MAGIC_DEF("enclosed", 4, call_method, ENCLOSED),
    JS_CFUNC_MAGIC_DEF("unstyled", 4, call_method, UNSTYLED),
    JS_CFUNC_MAGIC_DEF("nameOf", 4, call_method, NAME),
    JS_CFUNC_MAGIC_DEF("within", 4, call_method, WITHIN),
    JS_CGETSET_MAGIC_DEF("options", get_field, NULL, OPTIONS),
    JS_CGETSET_MAGIC_DEF("stylize", get_field, NULL, STYLIZE),
    JS_CGETSET_MAGIC_DEF("indent", get_field, NULL, INDENT),
    JS_CGETSET_MAGIC_DEF("depth", get_field, NULL, DEPTH),
    JS_CGETSET_MAGIC_DEF("mostItems", get_field, NULL, MOST_ITEMS),
};

/* ---- The start and the end ---- */

static bool read_switch(const struct ph_walk *walk, const char *name, bool *on)
{
    JSValue value = JS_GetPropertyStr(walk->ctx, walk->options, name);
    *on = JS_ToBool(walk->ctx, value) > 0;
    JS_FreeValue(walk->ctx, value);
    return !JS_IsException(value);
}

/* Null sets no limit. */
static bool read_limit(const struct ph_walk *walk, const char *name, double *limit)
{
    JSValue value = JS_GetPropertyStr(walk->ctx, walk->options, name);
    *limit = INFINITY;
    bool read = JS_IsNull(value) || JS_IsUndefined(value) ||
                (!JS_IsException(value) && JS_ToFloat64(walk->ctx, limit, value) == 0);
    JS_FreeValue(walk->ctx, value);
    return read;
}

static bool read_options(struct ph_walk *walk)
{
    JSValue compact = JS_GetPropertyStr(walk->ctx, walk->options, "compact");
    walk->tight = JS_IsBool(compact) && JS_VALUE_GET_BOOL(compact);
    if (JS_IsNumber(compact))
        JS_ToFloat64(walk->ctx, &walk->layout.compact, compact);
    JS_FreeValue(walk->ctx, compact);
    bool read = !JS_IsException(compact) && read_limit(walk, "depth", &walk->depth) &&
                read_limit(walk, "breakLength", &walk->layout.break_length) &&
                read_limit(walk, "maxArrayLength", &walk->layout.most_items) &&
                read_limit(walk, "maxStringLength", &walk->most_characters) &&
                read_switch(walk, "showHidden", &walk->hidden) &&
                read_switch(walk, "customInspect", &walk->custom) &&
                read_switch(walk, "sorted", &walk->sorted) &&
                read_switch(walk, "numericSeparator", &walk->separated);
    walk->layout.most_items = fmax(0, walk->layout.most_items);
    return read;
}

static JSClassID class_of_new(JSContext *ctx, JSValue sample)
{
    JSClassID id = JS_GetClassID(sample);
    JS_FreeValue(ctx, sample);
    return id;
}

static void end_walk(struct ph_walk *walk)
{
    JSContext *ctx = walk->ctx;
    JS_SetOpaque(walk->printer, NULL);
    JS_FreeValue(ctx, walk->printer);
    for (size_t i = 0; i < walk->cycles.size / sizeof(JSValue); i++)
        JS_FreeValue(ctx, ((JSValue *)walk->cycles.bytes)[i]);
    free(walk->cycles.bytes);
    free(walk->path.bytes);
    const JSAtom atoms[] = {walk->constructor, walk->name, walk->length, walk->custom_key,
                            walk->tag_key};
    for (size_t i = 0; i < PH_COUNT(atoms); i++)
        JS_FreeAtom(ctx, atoms[i]);
}

static JSValue show(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int magic,
                    JSValue *samples)
{
    (void)self, (void)argc, (void)magic;
    struct ph_walk walk = {
        .ctx = ctx,
        .samples = samples,
        .options = argv[1],
        .stylize = argv[2],
        .printer = JS_UNDEFINED,
        .object_class = class_of_new(ctx, JS_NewObject(ctx)),
        .array_class = class_of_new(ctx, JS_NewArray(ctx)),
        .constructor = JS_NewAtom(ctx, "constructor"),
        .name = JS_NewAtom(ctx, "name"),
        .length = JS_NewAtom(ctx, "length"),
        .custom_key = JS_ValueToAtom(ctx, samples[PH_WALK_CUSTOM]),
        .tag_key = JS_ValueToAtom(ctx, samples[PH_WALK_TAG]),
    };
    struct ph_text text = {0};
    bool added = read_options(&walk) && ph_walk_value(&walk, &text, argv[0], 0, 0);
    end_walk(&walk);
    return ph_text_finish(ctx, &text, added);
}

JSValue ph_js_make_show(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    static const JSClassDef definition = {.class_name = "Printer"};
    if (ph_js_class(ctx, &printer_class, &definition, members, PH_COUNT(members)) < 0)
        return JS_EXCEPTION;
    return JS_NewCFunctionData(ctx, show, 3, 0, PH_WALK_SAMPLES, argv);
}
