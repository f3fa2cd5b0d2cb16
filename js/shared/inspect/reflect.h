/* An object's own keys. */
#ifndef PH_JS_SHARED_INSPECT_REFLECT_H
#define PH_JS_SHARED_INSPECT_REFLECT_H

#include "js/host/host.h"

/* Indices first, symbols last; only enumerable ones unless `hidden`. Returns false if it threw. */
bool ph_js_list_keys(JSContext *ctx, JSValueConst object, bool hidden, JSPropertyEnum **keys,
                     uint32_t *count);
uint32_t ph_js_count_indices(JSContext *ctx, const JSPropertyEnum *keys, uint32_t count);

#endif
