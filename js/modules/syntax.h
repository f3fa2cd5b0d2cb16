/* The three ways to read a JavaScript file. `phased run` and `phased check` both read it here. */
#ifndef PH_JS_MODULES_SYNTAX_H
#define PH_JS_MODULES_SYNTAX_H

#include "js/engine/engine.h"

enum ph_goal { PH_GOAL_SCRIPT, PH_GOAL_COMMONJS, PH_GOAL_MODULE };

/* A source, as the engine is to be given it. */
struct ph_source_text {
    char *text; /* for js_free() */
    size_t size;
    int first_line, type;
};

/* Returns false if it threw. */
bool ph_source_open(JSContext *ctx, struct ph_source_text *source, const char *text, size_t size,
                    enum ph_goal goal);

/*
 * A script or CommonJS, which evaluates to its function, is for JS_EvalFunction(). A module is from
 * ph_module_compile(). `text` must end in a NUL.
 */
JSValue ph_source_compile(JSContext *ctx, const char *text, size_t size, const char *name,
                          enum ph_goal goal);

/*
 * Tells an ES module from a script or CommonJS file with an error in it: as a module it parses, or
 * at least gets further. `error` is from compiling it. `text` must end in a NUL.
 */
bool ph_source_is_module(JSContext *ctx, const char *text, size_t size, JSValueConst error);

#endif
