/* The scripts that are written out in a page, and would run. */
#ifndef PH_DAEMON_PAGE_SCRIPTS_H
#define PH_DAEMON_PAGE_SCRIPTS_H

#include <stdbool.h>

struct ph_page_script {
    const char *source;
    unsigned line; /* of its first, in the page */
    bool module;
};

/* Visits them in order, until `visit` returns false. Returns NULL, or why the markup is refused. */
const char *ph_page_scripts(const char *markup,
                            bool (*visit)(const struct ph_page_script *script, void *data),
                            void *data);

#endif
