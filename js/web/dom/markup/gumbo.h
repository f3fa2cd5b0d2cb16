/* Running gumbo within limits, in an arena that also lets a parse be abandoned. */
#ifndef PH_JS_WEB_DOM_MARKUP_GUMBO_H
#define PH_JS_WEB_DOM_MARKUP_GUMBO_H

#include <gumbo.h>

/* A parse that is far past one of these is abandoned. Whoever walks the tree makes them exact. */
enum { PH_GUMBO_DEEPEST = 10000, PH_GUMBO_MAX_ATTRIBUTES = 2000 };
extern const char ph_gumbo_too_deep[], ph_gumbo_too_many_attributes[];

struct ph_gumbo {
    GumboOutput *output; /* it borrows the markup */
    const char *failure; /* if there is no output */
    void **chunks;       /* each begins with a pointer to the one before */
};

/* Call ph_gumbo_free() whatever the result. */
struct ph_gumbo ph_gumbo_parse(GumboOptions *options, const char *markup, size_t size);
void ph_gumbo_free(struct ph_gumbo *parsed);

/* Shows a parsed document to `visit` and returns NULL, or returns why the markup is refused. */
const char *ph_gumbo_visit(const char *markup, size_t size,
                           void (*visit)(const GumboNode *document, void *data), void *data);

#endif
