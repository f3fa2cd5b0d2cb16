/* What the files of js/engine/ share, across the engine's translation unit and their own. */
#ifndef PH_JS_ENGINE_PRIVATE_H
#define PH_JS_ENGINE_PRIVATE_H

#include "js/engine/engine.h"

/* ---- Inside the engine ---- */

JSClassID ph_engine_first_free_class(void);

/* Once its built-ins are there. Returns -1 if it threw. */
int ph_realm_keep_shapes(JSContext *ctx);

/* Restarts the realm's Math.random(). */
void ph_realm_seed(JSContext *ctx, uint64_t seed);

/* The two halves of ph_realm_use_sandbox(). `class` must have that definition. -1 if it threw. */
const JSClassDef *ph_sandboxed_definition(void);
int ph_realm_replace_global(JSContext *ctx, JSClassID class, JSValueConst sandbox);

/* The realm's own Error, whatever became of the global. Borrowed. */
JSValueConst ph_realm_error(JSContext *ctx);

/* The function that is running. Borrowed. */
JSValueConst ph_engine_callee(JSContext *ctx);

/* An own data property, borrowed, or else undefined. No JavaScript runs. */
JSValueConst ph_engine_peek(JSValueConst object, JSAtom key);

/* ---- stack.c ---- */

/* Gives the realm's errors a `stack` as V8 has it. Returns -1 if it threw. */
int ph_stack_install(JSContext *ctx);

/* ---- call_site.c ---- */

void ph_frame_copy(JSContext *ctx, struct ph_frame *copy, const struct ph_frame *frame);
void ph_frame_free(JSRuntime *rt, const struct ph_frame *frame);

/* Writes a frame as V8 does, without the "at". */
void ph_frame_print(JSContext *ctx, FILE *out, const struct ph_frame *frame);

#endif
