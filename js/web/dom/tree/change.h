/* Changing a tree, with all that follows: the index, lists, observers and scripts. */
#ifndef PH_JS_WEB_DOM_TREE_CHANGE_H
#define PH_JS_WEB_DOM_TREE_CHANGE_H

#include "js/web/dom/tree/node.h"

/* Passes a loose node to `parent` as its last child, unchecked. End with ph_dom_finish(). */
void ph_dom_append(struct ph_dom *dom, struct ph_node *parent, struct ph_node *node);

/* Keep live lists up to date (list.c). `step` is 1 after a node comes, and -1 before it goes. */
void ph_lists_follow_node(struct ph_dom *dom, struct ph_node *node, int step);

/* The same with -1 before an element's attributes change, and 1 after. */
void ph_lists_follow_attributes(struct ph_dom *dom, struct ph_node *element, int step);

#endif
