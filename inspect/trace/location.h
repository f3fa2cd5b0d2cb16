/* Where in the user's program something was asked for. */
#ifndef PH_INSPECT_TRACE_LOCATION_H
#define PH_INSPECT_TRACE_LOCATION_H

#include "js/host/host.h"

/* One for each distinct call stack. They last as long as the process. */
struct ph_location {
    uint32_t id; /* from 1 */
    unsigned line;
    int name_size;     /* of the function that `stack` begins with */
    bool is_top_level; /* its innermost frame is no function, but the body of a file */
    char *file;        /* as the engine names it */
    char *site;        /* "file:line", without the current folder */
    char *api;         /* the function of ours that was called there; may be NULL */
    char *stack;       /* the user's frames, one "name (file:line)" a line, innermost first */
    char *key;
};

/* The running call stack's location, or NULL if it holds none of the user's code. */
const struct ph_location *ph_location_here(struct ph_js *js);

/* The same, for a function that has stopped at an `await`. */
const struct ph_location *ph_location_of_await(struct ph_js *js);

/* The same, but NULL unless the innermost function is the user's. */
const struct ph_location *ph_location_of_running(struct ph_js *js);

/* Where a function is written, or NULL for one of ours. */
const struct ph_location *ph_location_of_function(struct ph_js *js, JSValueConst function);

/* Where the user's code made an error or has a syntax error, or NULL. */
const struct ph_location *ph_location_of_error(struct ph_js *js, JSValueConst error);

/* The text of a file that a location names, for the caller to free, or NULL. */
char *ph_source_of(const struct ph_js_options *program, const char *file);

/* `path` without the folder that the process began in. */
const char *ph_short_path(const char *path);

#endif
