/* gumbo within the limits of docs/limits.md, for C that has no runtime. */
#ifndef PH_JS_WEB_DOM_MARKUP_GUMBO_H
#define PH_JS_WEB_DOM_MARKUP_GUMBO_H

#include <gumbo.h>

/* Shows the parsed document to `visit` and returns NULL, or returns why the markup is refused. */
const char *ph_gumbo_visit(const char *markup, size_t size,
                           void (*visit)(const GumboNode *document, void *data), void *data);

#endif
