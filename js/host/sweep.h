/*
 * Some objects hold what the collector cannot see, such as a socket or a codec's memory. Their
 * binding counts them, and the collector runs whenever that count has doubled.
 */
#ifndef PH_JS_HOST_SWEEP_H
#define PH_JS_HOST_SWEEP_H

#include "js/host/host.h"

/* Each thread needs its own, which starts as zeros. */
struct ph_js_sweep {
    size_t count; /* the binding keeps this */
    size_t least; /* the lowest count since the last collection */
};

/* Call it before making one more. It allows `slack` beyond twice the lowest count. */
static inline void ph_js_sweep(JSContext *ctx, struct ph_js_sweep *sweep, size_t slack)
{
    bool due = sweep->count >= 2 * sweep->least + slack;
    if (due)
        JS_RunGC(JS_GetRuntime(ctx));
    if (due || sweep->count < sweep->least)
        sweep->least = sweep->count;
}

#endif
