/*
 * An image is a compiled script or module as bytes, which suit only the engine that wrote them.
 * Each function's body is read from it at the function's first call, so what a program never calls
 * costs it almost nothing. This header is also compiled into the engine.
 */
#ifndef PH_JS_ENGINE_IMAGE_H
#define PH_JS_ENGINE_IMAGE_H

#include <quickjs.h>

/*
 * `code` has just come from JS_EVAL_FLAG_COMPILE_ONLY or ph_module_compile(). Returns the bytes,
 * for js_free(), or NULL if it threw.
 */
uint8_t *ph_image_write(JSContext *ctx, JSValueConst code, size_t *size);

/*
 * Gives the code again: a script for JS_EvalFunction(), or a module as ph_module_compile() leaves
 * it. `bytes` are trusted. `source` is the text that was compiled, for toString(), or NULL to hide
 * it. Both must last until the last function goes, when `block` gets free() and `source` js_free().
 */
JSValue ph_image_read(JSContext *ctx, const uint8_t *bytes, size_t size, void *block, char *source);

#endif
