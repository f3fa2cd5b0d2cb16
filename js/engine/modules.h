/*
 * ES modules for a host that finds their imports itself, and so needs no loader in the engine.
 * A module lives as long as its realm. This header is also compiled into the engine.
 */
#ifndef PH_JS_ENGINE_MODULES_H
#define PH_JS_ENGINE_MODULES_H

#include <quickjs.h>

enum ph_module_state {
    PH_MODULE_UNLINKED,
    PH_MODULE_MISLINKED, /* it imports a name that does not resolve */
    PH_MODULE_LINKED,
    PH_MODULE_EVALUATING, /* it is part of an evaluation that is on the stack */
    PH_MODULE_EVALUATED,  /* or it waits for an `await` */
};

/* Loads none of its imports. `source` must end in a NUL. Returns NULL if it threw. */
JSModuleDef *ph_module_compile(JSContext *ctx, const char *source, size_t size, const char *name);

/* A request is a specifier with its attributes. They are in the order of the source. */
int ph_module_request_count(const JSModuleDef *module);

/* Both are borrowed. `*attributes` is an object or undefined. */
JSAtom ph_module_request(const JSModuleDef *module, int index, JSValueConst *attributes);

/* An array of the names that a module wants of a request. "*" stands for all of them. */
JSValue ph_module_imported_names(JSContext *ctx, const JSModuleDef *module, int index);

/*
 * Says which module a request means. All the requests that a module reaches must be satisfied
 * before it is evaluated. Returns -1 if it threw.
 */
int ph_module_satisfy(JSContext *ctx, JSModuleDef *module, int index, JSModuleDef *imported);

/* Before it is linked: a name that it passes on and that leads to nothing is a type, and no export.
 */
void ph_module_pass_types(JSModuleDef *module);

enum ph_module_state ph_module_state(const JSModuleDef *module);

/* Whether it has an `await` outside any function. */
bool ph_module_awaits(const JSModuleDef *module);

/* Its `import.meta`, borrowed, or undefined if it never asks. */
JSValueConst ph_module_meta(const JSModuleDef *module);

/* Takes over the token that a JSDynamicImportFunc got, and gives its `resolve` and `reject`. */
void ph_module_open_import(JSContext *ctx, JSValue token, JSValue settlers[2]);

#endif
