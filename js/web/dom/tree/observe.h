/* Telling mutation observers of a change. */
#ifndef PH_JS_WEB_DOM_TREE_OBSERVE_H
#define PH_JS_WEB_DOM_TREE_OBSERVE_H

#include "js/web/dom/tree/node.h"

enum ph_change_type { PH_CHANGE_CHILDREN = 1, PH_CHANGE_ATTRIBUTE = 2, PH_CHANGE_DATA = 4 };

/* A change may have many nodes for the first two. */
enum ph_change_role {
    PH_CHANGE_ADDED,
    PH_CHANGE_REMOVED,
    PH_CHANGE_PREV,
    PH_CHANGE_NEXT,
    PH_CHANGE_TARGET,
    PH_CHANGE_ATTR,
    PH_CHANGE_ROLES,
};

/* On the stack, from ph_change_begin() to ph_change_end(). If nobody watches, it stays empty. */
struct ph_change {
    struct ph_dom *dom;
    struct ph_node *target;
    enum ph_change_type type;
    bool watched;
    JSValue roles[PH_CHANGE_ROLES]; /* a record each, or an array of `counts` records */
    uint32_t counts[PH_CHANGE_ROLES];
};

void ph_change_begin(struct ph_change *change, struct ph_dom *dom, enum ph_change_type type,
                     struct ph_node *target);

/* `node` may be NULL. A failure sets the dom's `failed`. */
void ph_change_note(struct ph_change *change, enum ph_change_role role, struct ph_node *node);

/* Queues a record for each observer that wants one. `old` is the former value, or null. */
void ph_change_end(struct ph_change *change, JSValueConst old);

/* For a node's record: its registrations hold their observers. */
void ph_observers_mark(JSRuntime *rt, struct ph_node *node, JS_MarkFunc *visit);
void ph_observers_release(JSRuntime *rt, struct ph_node *node);

#endif
