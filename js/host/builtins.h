/* The table of built-in modules, which embed.c writes at build time. */
#ifndef PH_JS_HOST_BUILTINS_H
#define PH_JS_HOST_BUILTINS_H

#include "js/host/host.h"

struct ph_js_builtin {
    const char *path;
    const uint8_t *bytecode; /* an image of `function (require, module)` */
    size_t size;
    JSValue (*native)(JSContext *ctx); /* or this */
};

/* Sorted by path. */
extern const struct ph_js_builtin ph_js_builtins[];
extern const size_t ph_js_builtin_count;

/* A hash of the engine and of these modules. */
extern const uint64_t ph_js_build_id;

bool ph_js_builtins_open(struct ph_js *js);
void ph_js_builtins_close(struct ph_js *js);

/* Runs a module in any realm, with this `require`, to fill in `module`. Returns -1 if it threw. */
int ph_js_load_builtin(JSContext *ctx, const char *path, JSValueConst require, JSValueConst module);

/* For a new realm (intl.c). Returns false if memory ran out. */
bool ph_js_intl_install(JSContext *ctx);

#endif
