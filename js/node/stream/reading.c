/* A chunk's way through a readable side: into its queue, and out to the consumer. */
#include <math.h>
#include <string.h>

#include "js/node/stream/side.h"

enum { FIRST_ROOM = 4 };

/* ---- The queue ---- */

static bool grow(struct ph_side *side)
{
    size_t room = side->room ? 2 * side->room : FIRST_ROOM;
    struct ph_queued *queue = js_realloc(side->ctx, side->queue, room * sizeof(*queue));
    if (!queue)
        return false;
    memcpy(queue + side->room, queue, side->first * sizeof(*queue));
    side->queue = queue;
    side->room = room;
    return true;
}

static bool enqueue(struct ph_side *side, JSValueConst chunk, bool front)
{
    double size = ph_side_size_of(side, chunk);
    if (size < 0 || (side->count == side->room && !grow(side)))
        return false;
    if (front)
        side->first = (side->first - 1) & (side->room - 1);
    size_t at = (side->first + (front ? 0 : side->count)) & (side->room - 1);
    side->queue[at] = (struct ph_queued){JS_DupValue(side->ctx, chunk), size};
    side->count++;
    add(side, LENGTH, size);
    return true;
}

static JSValue dequeue(struct ph_side *side)
{
    if (!side->count)
        return JS_NULL;
    struct ph_queued first = side->queue[side->first];
    side->first = (side->first + 1) & (side->room - 1);
    side->count--;
    add(side, LENGTH, -first.size);
    return first.chunk;
}

static JSValue list_queue(const struct ph_side *side)
{
    JSValue list = JS_NewArray(side->ctx);
    for (uint32_t i = 0; i < side->count && !JS_IsException(list); i++) {
        JSValueConst chunk = side->queue[(side->first + i) % side->room].chunk;
        JS_DefinePropertyValueUint32(side->ctx, list, i, JS_DupValue(side->ctx, chunk),
                                     JS_PROP_C_W_E);
    }
    return list;
}

static bool is_empty(const struct ph_side *side)
{
    return number(side, LENGTH) == 0;
}

static bool has_room(const struct ph_side *side)
{
    return !is(side, ENDED) &&
           (number(side, LENGTH) < number(side, HIGH_WATER_MARK) || is_empty(side));
}

/* How much a read of `size` would get now. NaN asks for whatever there is. */
static double available(const struct ph_side *side, double size)
{
    double length = number(side, LENGTH);
    if (size <= 0 || !side->count)
        return 0;
    if (is(side, OBJECT_MODE))
        return 1;
    if (isnan(size))
        return is(side, FLOWING) || !is(side, DECODER) ? side->queue[side->first].size : length;
    return size <= length ? size : is(side, ENDED) ? length : 0;
}

static JSValue take(struct ph_side *side, double count)
{
    if (!side->count || is(side, OBJECT_MODE) || side->queue[side->first].size == count)
        return dequeue(side);
    JSValueConst wanted = JS_NewFloat64(side->ctx, count);
    return ph_side_invoke(side, side->self, "gather", 1, &wanted);
}

/* ---- Telling the consumer ---- */

static bool emit_data(struct ph_side *side, JSValueConst chunk)
{
    JSValueConst event[] = {JS_AtomToString(side->ctx, side->names[NAME_DATA]), chunk};
    set(side, DATA_EMITTED, true);
    bool emitted = done(side, JS_Invoke(side->ctx, side->stream, side->names[NAME_EMIT], 2, event));
    JS_FreeValue(side->ctx, event[0]);
    return emitted;
}

static bool plan_announcement(struct ph_side *side)
{
    set(side, NEED_READABLE, false);
    if (is(side, EMITTED_READABLE))
        return true;
    set(side, EMITTED_READABLE, true);
    return tell(side, "announceLater", 0, NULL);
}

static bool plan_read_ahead(struct ph_side *side)
{
    if (is(side, READING_MORE) || is(side, READING) || !is(side, CONSTRUCTED))
        return true;
    set(side, READING_MORE, true);
    return tell(side, "readAheadLater", 0, NULL);
}

static bool flow(const struct ph_side *side)
{
    while (is(side, FLOWING)) {
        JSValue chunk = JS_Invoke(side->ctx, side->stream, side->names[NAME_READ], 0, NULL);
        if (!done(side, chunk))
            return false;
        if (JS_IsNull(chunk))
            break;
    }
    return true;
}

static bool announce(struct ph_side *side)
{
    if (!is(side, DESTROYED) && !is(side, ERRORED) && (!is_empty(side) || is(side, ENDED))) {
        if (!ph_side_emit(side, "readable"))
            return false;
        set(side, EMITTED_READABLE, false);
    }
    if (!is(side, FLOWING) && !is(side, ENDED) &&
        number(side, LENGTH) <= number(side, HIGH_WATER_MARK))
        set(side, NEED_READABLE, true);
    return flow(side);
}

/* ---- From the source ---- */

static bool deliver(struct ph_side *side, JSValueConst chunk, bool front)
{
    if (!front)
        set(side, READING, false);
    bool direct =
        !is(side, SYNC) && is(side, FLOWING) && is_empty(side) && is(side, DATA_LISTENING);
    if (direct) {
        put(side, AWAITED_WRITERS, JS_NULL);
        return emit_data(side, chunk) && plan_read_ahead(side);
    }
    return enqueue(side, chunk, front) && (!is(side, NEED_READABLE) || plan_announcement(side)) &&
           plan_read_ahead(side);
}

/* `argv` holds the chunk, its encoding, and whether it goes to the front. */
static JSValue admit(struct ph_side *side, JSValueConst *argv)
{
    bool front = JS_ToBool(side->ctx, argv[2]);
    if (is(side, front ? END_EMITTED : ENDED))
        return tell(side, "refuse", 1, &argv[2]) ? JS_FALSE : JS_EXCEPTION;
    if (is(side, DESTROYED) || is(side, ERRORED))
        return JS_FALSE;
    if (!front && is(side, DECODER))
        return ph_side_invoke(side, side->self, "decodeAndDeliver", 2, argv);
    return deliver(side, argv[0], front) ? JS_NewBool(side->ctx, has_room(side)) : JS_EXCEPTION;
}

/* ---- To the consumer ---- */

static bool pull(struct ph_side *side)
{
    set(side, READING, true);
    set(side, SYNC, true);
    if (is_empty(side))
        set(side, NEED_READABLE, true);
    JSValueConst size = JS_NewFloat64(side->ctx, number(side, HIGH_WATER_MARK));
    if (!done(side, JS_Invoke(side->ctx, side->stream, side->names[NAME_PULL], 1, &size))) {
        if (ph_js_of(side->ctx)->exiting)
            return false;
        JSValue error = JS_GetException(side->ctx);
        bool told = tell(side, "readThrew", 1, &error);
        JS_FreeValue(side->ctx, error);
        if (!told)
            return false;
    }
    set(side, SYNC, false);
    return true;
}

static bool should_pull(const struct ph_side *side, double count)
{
    bool hungry = is(side, NEED_READABLE) || is_empty(side) ||
                  number(side, LENGTH) - count < number(side, HIGH_WATER_MARK);
    return hungry && is(side, CONSTRUCTED) &&
           !(is(side, READING) || is(side, ENDED) || is(side, DESTROYED) || is(side, ERRORED));
}

/* `exact` says that the read got just the size that it asked for. */
static bool after_read(struct ph_side *side, JSValueConst chunk, bool exact)
{
    bool got = !JS_IsNull(chunk);
    if (got)
        put(side, AWAITED_WRITERS, JS_NULL);
    if ((!got && number(side, LENGTH) <= number(side, HIGH_WATER_MARK)) ||
        (is_empty(side) && !is(side, ENDED)))
        set(side, NEED_READABLE, true);
    if (is_empty(side) && is(side, ENDED) && !exact && !tell(side, "planEnd", 0, NULL))
        return false;
    return !got || is(side, ERROR_EMITTED) || is(side, CLOSE_EMITTED) || emit_data(side, chunk);
}

static JSValue read_chunk(struct ph_side *side, JSValueConst asked)
{
    double size = NAN;
    if (JS_IsNumber(asked))
        JS_ToFloat64(side->ctx, &size, asked);
    if (size > number(side, HIGH_WATER_MARK) && !tell(side, "raiseMark", 1, &asked))
        return JS_EXCEPTION;
    if (size != 0) {
        set(side, EMITTED_READABLE, false);
        set(side, END_UNANNOUNCED, false);
    }
    if (is(side, ENDED) && is_empty(side))
        return tell(side, "planEnd", 0, NULL) ? JS_NULL : JS_EXCEPTION;
    if (size == 0 && is(side, NEED_READABLE) && !has_room(side))
        return plan_announcement(side) ? JS_NULL : JS_EXCEPTION;

    double count = available(side, size);
    if (count == 0 && is(side, ENDED))
        return JS_NULL;
    if (should_pull(side, count)) {
        if (!pull(side))
            return JS_EXCEPTION;
        if (!is(side, READING))
            count = available(side, size);
    }
    JSValue chunk = count > 0 ? take(side, count) : JS_NULL;
    if (JS_IsException(chunk) || after_read(side, chunk, size == (JS_IsNull(chunk) ? 0 : count)))
        return chunk;
    JS_FreeValue(side->ctx, chunk);
    return JS_EXCEPTION;
}

/* ---- The methods ---- */

enum method { ADMIT, READ, DEQUEUE, LIST, HAS_ROOM, ENQUEUE, DELIVER, ANNOUNCE, FLOW, PLAN, AHEAD };

static JSValue call_method(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                           int method)
{
    (void)argc;
    struct ph_side *side = ph_side_of(ctx, self);
    if (!side)
        return JS_EXCEPTION;
    switch ((enum method)method) {
    case ADMIT:
        return admit(side, argv);
    case READ:
        return read_chunk(side, argv[0]);
    case DEQUEUE:
        return dequeue(side);
    case LIST:
        return list_queue(side);
    case HAS_ROOM:
        return JS_NewBool(ctx, has_room(side));
    case ENQUEUE:
        return outcome(enqueue(side, argv[0], JS_ToBool(ctx, argv[1])));
    case DELIVER:
        return outcome(deliver(side, argv[0], false));
    case ANNOUNCE:
        return outcome(announce(side));
    case FLOW:
        return outcome(flow(side));
    case PLAN:
        return outcome(plan_announcement(side));
    case AHEAD:
        return outcome(plan_read_ahead(side));
    }
    return JS_UNDEFINED;
}

void ph_side_add_reading(JSContext *ctx, JSValueConst prototype)
{
    static const JSCFunctionListEntry methods[] = {
        JS_CFUNC_MAGIC_DEF("admit", 3, call_method, ADMIT),
        JS_CFUNC_MAGIC_DEF("read", 1, call_method, READ),
        JS_CFUNC_MAGIC_DEF("dequeue", 0, call_method, DEQUEUE),
        JS_CFUNC_MAGIC_DEF("queued", 0, call_method, LIST),
        JS_CFUNC_MAGIC_DEF("hasRoom", 0, call_method, HAS_ROOM),
        JS_CFUNC_MAGIC_DEF("enqueue", 2, call_method, ENQUEUE),
        JS_CFUNC_MAGIC_DEF("deliver", 1, call_method, DELIVER),
        JS_CFUNC_MAGIC_DEF("announce", 0, call_method, ANNOUNCE),
        JS_CFUNC_MAGIC_DEF("flow", 0, call_method, FLOW),
        JS_CFUNC_MAGIC_DEF("planAnnouncement", 0, call_method, PLAN),
        JS_CFUNC_MAGIC_DEF("planReadAhead", 0, call_method, AHEAD),
    };
    JS_SetPropertyFunctionList(ctx, prototype, methods, PH_COUNT(methods));
}
