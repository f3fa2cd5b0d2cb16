/* A chunk's way through a writable side: to _write(), and back to its callback. */
#include "js/node/stream/side.h"

/* Where a write has no callback, this file has `undefined`, and `writecb` is true. */

static bool try_finish(const struct ph_side *side)
{
    return !is(side, ENDING) || tell(side, "tryFinish", 1, (JSValueConst[]){JS_TRUE});
}

static bool is_drained(const struct ph_side *side)
{
    return is(side, NEED_DRAIN) && number(side, LENGTH) == 0;
}

/* Tells of `count` writes that succeeded. */
static bool report(struct ph_side *side, JSValueConst callback, int32_t count)
{
    set(side, REPORT_DUE, false);
    if (is_drained(side) && !is(side, ENDING) && !is(side, DESTROYED)) {
        set(side, NEED_DRAIN, false);
        if (!ph_side_emit(side, "drain"))
            return false;
    }
    for (; count > 0; count--) {
        add(side, PENDING_CALLBACKS, -1);
        if (!JS_IsUndefined(callback) &&
            !done(side, JS_Call(side->ctx, callback, JS_UNDEFINED, 1, (JSValueConst[]){JS_NULL})))
            return false;
    }
    return (!is(side, DESTROYED) || tell(side, "rejectAll", 0, NULL)) && try_finish(side);
}

static bool succeeded(struct ph_side *side, JSValueConst callback)
{
    bool sync = is(side, SYNC);
    if (is(side, BACKLOG_LENGTH) && !tell(side, "flush", 0, NULL))
        return false;
    if (!sync)
        return report(side, callback, 1);
    /* With no callback only a 'drain' needs a tick, but Node takes one for objects too. */
    if (!JS_IsUndefined(callback) ||
        (!is(side, REPORT_DUE) && (is(side, OBJECT_MODE) || is_drained(side))))
        return tell(side, "reportLater", 1, &callback);
    add(side, PENDING_CALLBACKS, -1);
    return try_finish(side);
}

/* The callback that _write() is given. */
static JSValue on_write(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int magic,
                        JSValue *owner)
{
    (void)self, (void)argc, (void)magic;
    struct ph_side *side = ph_side_of(ctx, *owner);
    if (!is(side, WRITE_CALLBACK))
        return outcome(tell(side, "calledTwice", 0, NULL));
    JSValueConst given = side->fields[WRITE_CALLBACK];
    JSValue callback = JS_IsObject(given) ? JS_DupValue(ctx, given) : JS_UNDEFINED;
    set(side, WRITING, false);
    put(side, WRITE_CALLBACK, JS_NULL);
    add(side, LENGTH, -number(side, WRITE_SIZE));
    put(side, WRITE_SIZE, JS_NewInt32(ctx, 0));
    bool told = JS_ToBool(ctx, argv[0])
                    ? tell(side, "failed", 2, (JSValueConst[]){argv[0], callback})
                    : succeeded(side, callback);
    JS_FreeValue(ctx, callback);
    return outcome(told);
}

/* `write` holds a chunk, its encoding and its callback; or for `many`, a list of writes first. */
static bool send_chunk(struct ph_side *side, JSValueConst *write, double size, bool many)
{
    JSContext *ctx = side->ctx;
    JSValue callback = is(side, ON_WRITE)
                           ? JS_DupValue(ctx, side->fields[ON_WRITE])
                           : JS_NewCFunctionData(ctx, on_write, 1, 0, 1, &side->self);
    if (JS_IsException(callback))
        return false;
    put(side, ON_WRITE, JS_DupValue(ctx, callback));
    put(side, WRITE_SIZE, JS_NewFloat64(ctx, size));
    put(side, WRITE_CALLBACK, JS_IsFunction(ctx, write[2]) ? JS_DupValue(ctx, write[2]) : JS_TRUE);
    set(side, WRITING, true);
    set(side, SYNC, true);
    JSValue result =
        is(side, DESTROYED) ? ph_side_invoke(side, side->self, "sentTooLate", 1, &callback)
        : many
            ? ph_side_invoke(side, side->stream, "_writev", 2, (JSValueConst[]){write[0], callback})
            : JS_Invoke(ctx, side->stream, side->names[NAME_WRITE], 3,
                        (JSValueConst[]){write[0], write[1], callback});
    JS_FreeValue(ctx, callback);
    if (!done(side, result))
        return false;
    set(side, SYNC, false);
    return true;
}

static JSValue submit(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)argc;
    struct ph_side *side = ph_side_of(ctx, self);
    if (!side)
        return JS_EXCEPTION;
    if (is(side, ENDING) || is(side, DESTROYED))
        return ph_side_invoke(side, self, "refuse", 1, &argv[2]);
    double size = ph_side_size_of(side, argv[0]);
    if (size < 0)
        return JS_EXCEPTION;
    add(side, PENDING_CALLBACKS, 1);
    add(side, LENGTH, size);
    bool waits =
        is(side, WRITING) || is(side, CORKED) || is(side, ERRORED) || !is(side, CONSTRUCTED);
    if (!(waits ? tell(side, "hold", 3, argv) : send_chunk(side, argv, size, false)))
        return JS_EXCEPTION;
    double length = number(side, LENGTH);
    bool room = length < number(side, HIGH_WATER_MARK) || length == 0;
    if (!room)
        set(side, NEED_DRAIN, true);
    return JS_NewBool(ctx, room && !is(side, ERRORED) && !is(side, DESTROYED));
}

static JSValue send_held(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int many)
{
    (void)argc;
    struct ph_side *side = ph_side_of(ctx, self);
    if (!side)
        return JS_EXCEPTION;
    double size = many ? number(side, LENGTH) : ph_side_size_of(side, argv[0]);
    return outcome((many || size >= 0) && send_chunk(side, argv, size, many));
}

static JSValue report_due(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)argc;
    int32_t count;
    struct ph_side *side = ph_side_of(ctx, self);
    return outcome(side && JS_ToInt32(ctx, &count, argv[1]) == 0 && report(side, argv[0], count));
}

void ph_side_add_writing(JSContext *ctx, JSValueConst prototype)
{
    static const JSCFunctionListEntry methods[] = {
        JS_CFUNC_DEF("submit", 3, submit),
        JS_CFUNC_MAGIC_DEF("send", 3, send_held, false),
        JS_CFUNC_MAGIC_DEF("sendMany", 3, send_held, true),
        JS_CFUNC_DEF("report", 2, report_due),
    };
    JS_SetPropertyFunctionList(ctx, prototype, methods, PH_COUNT(methods));
}
