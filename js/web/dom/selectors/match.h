/* Tests of an element, which selectors are made of. */
#ifndef PH_JS_WEB_DOM_SELECTORS_MATCH_H
#define PH_JS_WEB_DOM_SELECTORS_MATCH_H

#include "js/web/dom/tree/node.h"

struct ph_test;

/* From its object, if it reads only an element's own name and attributes. Throws for NULL. */
struct ph_test *ph_plain_test(JSContext *ctx, JSValueConst value);

/* Such a test runs no JavaScript. A failure sets the dom's `failed`. */
bool ph_plain_test_passes(struct ph_dom *dom, struct ph_test *test, struct ph_node *element);

#endif
