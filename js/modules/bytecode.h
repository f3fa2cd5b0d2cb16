/* Compiles the files of a program, through the cache. */
#ifndef PH_JS_MODULES_BYTECODE_H
#define PH_JS_MODULES_BYTECODE_H

#include "js/modules/syntax.h"

/* Unless the user has turned that off. */
bool ph_bytecode_is_cached(void);

/* As ph_source_compile(), to which a script, a short text and one that is no file go straight. */
JSValue ph_bytecode_of(JSContext *ctx, const char *text, size_t size, const char *name,
                       enum ph_goal goal);

#endif
