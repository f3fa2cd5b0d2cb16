/*
 * The nodes of the DOM, and who owns them.
 *
 * A node is plain C until JavaScript asks for it. Then it gains a *record*, the object by which our
 * own modules know it, and so do all the nodes above it. Its *api* is the object that scripts see.
 *
 * A node is owned by the one above it; a loose node by whoever made or detached it. To own a node
 * that has a record is to own one reference to that record. A record in turn holds the record above
 * it, so whoever has any record keeps its whole tree.
 *
 * No JavaScript runs during a change. What must follow one waits for ph_dom_finish().
 */
#ifndef PH_JS_WEB_DOM_TREE_NODE_H
#define PH_JS_WEB_DOM_TREE_NODE_H

#include "js/host/host.h"

/* The values of `nodeType`. */
enum ph_node_type {
    PH_ELEMENT = 1,
    PH_ATTRIBUTE,
    PH_TEXT,
    PH_INSTRUCTION = 7,
    PH_COMMENT,
    PH_DOCUMENT,
    PH_DOCTYPE,
    PH_FRAGMENT,
};

struct ph_chain {
    struct ph_node *first, *last;
};

struct ph_node {
    uint8_t type;
    bool live : 1;     /* it is in the page */
    bool html : 1;     /* a document whose names have no case */
    bool started : 1;  /* a script that is not to run when it is inserted */
    bool handler : 1;  /* an attribute named on... */
    bool leads : 1;    /* an indexed attribute, known to be the first with its value */
    bool numbered : 1; /* its children's ordinals are in order */
    uint16_t level;    /* in the markup that it came from */
    JSAtom name, qualified, ns;
    struct ph_node *up; /* its parent, an attribute's element, or a fragment's template */
    struct ph_node *prev, *next;
    struct ph_chain children, attributes;
    struct ph_node *content; /* a template's */
    JSValue data;            /* a string, for the types that have one */
    void *doc;               /* its document's record */
    void *record, *api;
    struct ph_link observers; /* registrations of observe.c */
    struct ph_link indexed;   /* an attribute's place in ids.c, under `key` */
    JSAtom key;
    uint32_t changes; /* to its children */
    uint32_t ordinal;
    uint32_t recorded;     /* how many of the nodes that it owns have a record */
    uint32_t line, column; /* of a script's text or a handler in the page, or 0 */
};

/* The first three are in gumbo's order. */
enum ph_dom_atom {
    PH_ATOM_HTML,
    PH_ATOM_SVG,
    PH_ATOM_MATHML,
    PH_ATOM_TEXT,
    PH_ATOM_COMMENT,
    PH_ATOM_FRAGMENT,
    PH_ATOM_DOCUMENT,
    PH_ATOM_SCRIPT,
    PH_ATOM_DETAILS,
    PH_ATOM_OPEN,
    PH_ATOM_TEMPLATE,
    PH_ATOM_EMBED,
    PH_ATOM_FORM,
    PH_ATOM_IMG,
    PH_ATOM_OBJECT,
    PH_ATOM_INPUT,
    PH_ATOM_ID,
    PH_ATOM_NAME,
    PH_ATOM_SRC,
    PH_ATOM_STATE,
    PH_ATOM_COUNT,
};

/* A JavaScript array that C appends to. It is made with its first item, and starts zeroed. */
struct ph_dom_array {
    JSValue values;
    uint32_t count;
};

enum { PH_DOM_FOLLOWED_LISTS = 8 };

/* One for each runtime. */
struct ph_dom {
    JSContext *ctx;
    JSAtom atoms[PH_ATOM_COUNT];
    JSValue page;
    JSValue prototypes; /* of apis, by node name */

    bool failed;    /* an exception is pending, for ph_dom_finish() to return */
    unsigned locks; /* while C walks a tree and calls JavaScript, nothing may change */
    struct ph_dom_array woken_observers, arrived_scripts, toggled_details, regrouped_details;
    bool has_details; /* one has been made, so what is inserted must be searched for them */

    uint64_t edits;   /* counts changes, to nodes that are still being made too */
    uint64_t changes; /* counts those that a list could see */
    uint64_t queries;
    bool observes_subtrees;

    struct ph_link *buckets; /* of ids.c */
    uint32_t bucket_count, indexed_count;
    JSValue followed[PH_DOM_FOLLOWED_LISTS]; /* by list.c */
    unsigned next_followed;
};

/* The module of each binding calls this first. Returns NULL if it threw. */
struct ph_dom *ph_dom_open(JSContext *ctx);
struct ph_dom *ph_dom_of(JSContext *ctx);

/* The same for a binding that changes a tree. Returns NULL if it threw. */
struct ph_dom *ph_dom_for_change(JSContext *ctx);

/* Runs what waited for the end of a change. Returns `result`, or frees it if anything threw. */
JSValue ph_dom_finish(struct ph_dom *dom, JSValue result);

/* Takes `value`, which may be an exception. A failure sets `failed`. */
void ph_dom_push(struct ph_dom *dom, struct ph_dom_array *array, JSValue value);

/* Empties it, and returns what it held as an array. */
JSValue ph_dom_take(JSContext *ctx, struct ph_dom_array *array);

static inline JSValueConst ph_dom_object(void *pointer)
{
    return pointer ? JS_MKPTR(JS_TAG_OBJECT, pointer) : JS_NULL;
}

/* ---- Making and freeing ---- */

/*
 * A loose node with the type, document, names, data and flags of `model`, which are borrowed.
 * `qualified` defaults to `name`. These return NULL if they threw.
 */
struct ph_node *ph_node_new(struct ph_dom *dom, const struct ph_node *model);

/* The same, and it gives a template its content and marks a handler. */
struct ph_node *ph_node_create(struct ph_dom *dom, const struct ph_node *model);

/* Gives up the ownership of a loose node. */
void ph_node_drop(JSRuntime *rt, struct ph_node *node);

/* Only the links: change.c does the rest. A loose node passes to `up`, and back to the caller. */
void ph_node_attach(struct ph_dom *dom, struct ph_node *up, struct ph_node *node,
                    struct ph_node *next);
void ph_node_detach(JSRuntime *rt, struct ph_node *node);

/* ---- In JavaScript ---- */

/* A new reference to its record; null for NULL. */
JSValue ph_node_record(JSContext *ctx, struct ph_node *node);

/* The same in exchange for a loose node; an exception for NULL. */
JSValue ph_node_give(JSContext *ctx, struct ph_node *node);

/* A new reference to its api; null for NULL. Making one runs JavaScript. */
JSValue ph_node_api(JSContext *ctx, struct ph_node *node);

/* Makes the api of a node that has a record. */
JSValue ph_node_new_api(JSContext *ctx, struct ph_node *node, JSValueConst prototype);

/* From a record or an api, else NULL. */
struct ph_node *ph_node_of(JSValueConst value);

/* The same, and it throws for NULL. */
struct ph_node *ph_node_argument(JSContext *ctx, JSValueConst value);

/* The object that every record inherits from. */
JSValue ph_node_record_prototype(JSContext *ctx);

/* ---- Walking ---- */

static inline struct ph_node *ph_node_parent(const struct ph_node *node)
{
    return node->type == PH_ATTRIBUTE || node->type == PH_FRAGMENT ? NULL : node->up;
}

static inline struct ph_node *ph_node_document(const struct ph_node *node)
{
    return ph_node_of(ph_dom_object(node->doc));
}

/* The next in tree order within `root`, past the node's own descendants. */
static inline struct ph_node *ph_node_after(const struct ph_node *node, const struct ph_node *root)
{
    while (node != root && !node->next)
        node = node->up;
    return node == root ? NULL : node->next;
}

static inline struct ph_node *ph_node_following(const struct ph_node *node,
                                                const struct ph_node *root)
{
    return node->children.first ? node->children.first : ph_node_after(node, root);
}

/* Visits each node's attributes and content too, before its children. */
struct ph_node *ph_node_next_owned(const struct ph_node *node, const struct ph_node *root);

static inline struct ph_node *ph_node_attribute(const struct ph_node *element, JSAtom qualified)
{
    struct ph_node *attribute = element->attributes.first;
    while (attribute && attribute->qualified != qualified)
        attribute = attribute->next;
    return attribute;
}

static inline bool ph_node_is_html(const struct ph_dom *dom, const struct ph_node *node)
{
    return node->type == PH_ELEMENT && node->ns == dom->atoms[PH_ATOM_HTML];
}

/* Whether its names have no case. */
static inline bool ph_node_folds_case(const struct ph_dom *dom, const struct ph_node *element)
{
    return ph_node_is_html(dom, element) && ph_node_document(element)->html;
}

/* The bits of compareDocumentPosition(). */
enum {
    PH_DISCONNECTED = 1,
    PH_PRECEDING = 2,
    PH_FOLLOWING = 4,
    PH_CONTAINS = 8,
    PH_CONTAINED_BY = 16,
};

/* Where `other` is, seen from `node`. */
int ph_node_position(struct ph_node *node, struct ph_node *other);

/* ---- The page's elements by id and name (ids.c) ---- */

/* An attribute of an element in the page has come, or is about to go. */
void ph_dom_index(struct ph_dom *dom, struct ph_node *attribute);
void ph_dom_unindex(struct ph_dom *dom, struct ph_node *attribute);

/* What a key is: an id, the name of an element that the window knows so, or an input's name. */
enum ph_key_kind { PH_KEY_NONE, PH_KEY_ID, PH_KEY_NAME, PH_KEY_INPUT };

/* The first element in the page that has it. */
struct ph_node *ph_dom_find(struct ph_dom *dom, enum ph_key_kind kind, JSAtom key);

/* The attributes that have it, in no order: one after `last`, which starts as NULL. */
struct ph_node *ph_dom_next_keyed(const struct ph_dom *dom, enum ph_key_kind kind, JSAtom key,
                                  struct ph_node *last);

#endif
