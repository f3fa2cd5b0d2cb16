/* Which of a page's scripts run. A page that loads and `phased check` both ask here. */
#ifndef PH_JS_WEB_PAGE_SCRIPT_KIND_H
#define PH_JS_WEB_PAGE_SCRIPT_KIND_H

#include <stdbool.h>

struct ph_inline_script {
    const char *source;
    unsigned line; /* of its first, in the page */
    bool module;
};

/*
 * Visits the JavaScript that is written out in a page and would run, in order, until `visit`
 * returns false. Returns NULL, or why the markup is refused.
 */
const char *ph_inline_scripts(const char *markup,
                              bool (*visit)(const struct ph_inline_script *script, void *data),
                              void *data);

#endif
