/* The frames that an error was made in. */
#ifndef PH_JS_ENGINE_STACK_H
#define PH_JS_ENGINE_STACK_H

#include "js/engine/engine.h"

/* Visits them, innermost first. A syntax error's first is its place in the text. No JavaScript
 * runs. */
void ph_engine_walk_error(JSContext *ctx, JSValueConst error, ph_frame_visitor *visit, void *data);

#endif
