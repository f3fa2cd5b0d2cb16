/* One call of util.inspect. walk.c goes through the value, and asks printer.js about rarer kinds.
 */
#ifndef PH_JS_SHARED_INSPECT_WALK_H
#define PH_JS_SHARED_INSPECT_WALK_H

#include "js/shared/inspect/layout.h"

/* The arguments of makeShow() in print.d.ts. */
enum { PH_WALK_CUSTOM, PH_WALK_TAG, PH_WALK_ERROR, PH_WALK_PROXY, PH_WALK_SAMPLES };

struct ph_walk {
    JSContext *ctx;
    const JSValue *samples;
    JSValueConst options, stylize; /* the second is undefined for plain text */
    JSValue printer;               /* this walk as JavaScript sees it, once that is needed */

    /* From the options. `layout` also has the current indentation. */
    struct ph_layout layout;
    double depth, most_characters;
    bool hidden, custom, sorted, separated, tight;

    int last_level;        /* of the entries of the object that was entered last */
    struct ph_text path;   /* the addresses of the objects around the current one */
    struct ph_text cycles; /* each JSValue that contains itself */
    JSClassID object_class, array_class;
    JSAtom constructor, name, length, custom_key, tag_key;
};

/* Each function that adds to a text returns false if something threw. */

/* ---- walk.c ---- */

/* `step` is how much further in than the current indentation it stands. */
bool ph_walk_value(struct ph_walk *walk, struct ph_text *text, JSValueConst value, int level,
                   size_t step);

/* An object that is no proxy, and whose `inspect.custom` has had its turn. */
bool ph_walk_object(struct ph_walk *walk, struct ph_text *text, JSValueConst object,
                    JSValueConst receiver, int level);

/* The name of its class; null if it has no prototype. */
JSValue ph_walk_name(struct ph_walk *walk, JSValueConst object, int level);

/* Counts from 1. Returns 0 unless the object has been found to contain itself. */
size_t ph_walk_cycle(const struct ph_walk *walk, JSValueConst object);

/* An object, and what the `Shape` of shapes.js says of it. */
struct ph_node {
    JSValueConst object, receiver;
    JSValue name, tag;
    JSValue shape; /* undefined for an array, or an object with only a name and properties */
    int level;
    bool indexed, list;
    JSPropertyEnum *keys; /* those to list, after any indices */
    uint32_t key_count, first_key;
};

/* A part of its shape, or undefined. */
JSValue ph_node_part(JSContext *ctx, const struct ph_node *node, const char *name);

/* ---- entries.c ---- */

/* Its opening bracket has been added, from `start` on. This adds its entries and closes it. */
bool ph_walk_entries(struct ph_walk *walk, struct ph_text *text, const struct ph_node *node,
                     size_t start);

/* `key: value`. A `step` of 0 means the usual one. */
bool ph_walk_property(struct ph_walk *walk, struct ph_text *text, JSValueConst holder, JSAtom key,
                      JSValueConst receiver, int level, size_t step);

/* ---- primitives.c ---- */

/* Styles what was added from `start` on. */
bool ph_walk_style(struct ph_walk *walk, struct ph_text *text, size_t start, const char *kind);
bool ph_walk_primitive(struct ph_walk *walk, struct ph_text *text, JSValueConst value);
bool ph_walk_key(struct ph_walk *walk, struct ph_text *text, JSAtom key);

/* ---- printer.c ---- */

/* Calls a method of printer.js, and frees its arguments. */
JSValue ph_walk_ask(struct ph_walk *walk, const char *name, int argc, JSValue *argv);

JSCFunction ph_js_make_show;

#endif
