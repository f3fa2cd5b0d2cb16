/* A JavaScript callback that waits on the loop: the object behind every timer and immediate. */
#ifndef PH_JS_HOST_SCHEDULED_H
#define PH_JS_HOST_SCHEDULED_H

#include "js/host/host.h"

/* Scripts hold these by the million, so each lies in its object, and keeps bare pointers. */
struct ph_js_scheduled {
    /* Its task's data is the JavaScript object. Immediates and posted tasks use only that task. */
    struct ph_timer timer;
    void *callback; /* NULL once it is cleared */
    uint32_t id;    /* 0 until one is asked for */
    uint16_t argument_count;
    bool pinned : 1;      /* it holds a reference to its object */
    bool passes_self : 1; /* the callback's `this` is the object, not the global */
    bool called : 1;      /* its callback has begun, at least once */
    bool last_call : 1;   /* it is cleared after its next callback */
    JSValue arguments[];
};

/* Registers the class, whose prototype has `ref`, `unref`, `hasRef` and `close`. -1 if it threw. */
int ph_js_scheduled_class(JSContext *ctx);
JSValue ph_js_scheduled_prototype(JSContext *ctx);

/*
 * A pinned object for `callback` and its arguments, for the caller to start or
 * queue. `prototype` is undefined for the class's own. Returns NULL if it threw.
 */
struct ph_js_scheduled *ph_js_scheduled_new(JSContext *ctx, JSValueConst prototype,
                                            JSValueConst callback, int argc, JSValueConst *argv);

/* The same as a started timer. */
struct ph_js_scheduled *ph_js_timer_new(JSContext *ctx, JSValueConst prototype,
                                        JSValueConst callback, int argc, JSValueConst *argv,
                                        double milliseconds, bool repeats);

/* A new reference to its object; JS_EXCEPTION for NULL. */
JSValue ph_js_scheduled_value(JSContext *ctx, const struct ph_js_scheduled *scheduled);

/* Its number, by which it can be found while it is active; JS_EXCEPTION for NULL. */
JSValue ph_js_scheduled_id(JSContext *ctx, struct ph_js_scheduled *scheduled);

/* From its object, else NULL. */
struct ph_js_scheduled *ph_js_scheduled_of(JSValueConst value);
struct ph_js_scheduled *ph_js_scheduled_find(JSContext *ctx, uint32_t id);

/* The function that this task of the loop would call, borrowed, or undefined if it is not ours. */
JSValueConst ph_js_scheduled_callback(const struct ph_task *task);

/* Starts a timer again, unless it was cleared. Returns -1 if it threw. */
int ph_js_scheduled_refresh(JSContext *ctx, struct ph_js_scheduled *scheduled);

/* Cancels it for good. This may free it. */
void ph_js_scheduled_clear(JSContext *ctx, struct ph_js_scheduled *scheduled);

#endif
