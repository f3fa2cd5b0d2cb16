/* One side of a stream, as far as each chunk touches it. read-side.js and write-side.js do the
 * rest. */
#ifndef PH_JS_NODE_STREAM_SIDE_H
#define PH_JS_NODE_STREAM_SIDE_H

#include "js/host/host.h"

/* Each is a property in native.d.ts too, where libraries may read and write it. */
enum ph_side_field {
    /* Numbers, at first 0. */
    LENGTH,
    HIGH_WATER_MARK,
    CORKED,
    WRITE_SIZE,
    PENDING_CALLBACKS,
    BACKLOG_LENGTH,
    /* At first null. */
    ERRORED,
    FLOWING,
    DECODER,
    AWAITED_WRITERS,
    WRITE_CALLBACK,
    ON_WRITE,
    /* At first true. */
    SYNC,
    CONSTRUCTED,
    /* At first false. */
    OBJECT_MODE,
    DESTROYED,
    CLOSE_EMITTED,
    ERROR_EMITTED,
    ENDED,
    END_EMITTED,
    END_UNANNOUNCED,
    READING,
    READING_MORE,
    NEED_READABLE,
    EMITTED_READABLE,
    DATA_LISTENING,
    DATA_EMITTED,
    WRITING,
    NEED_DRAIN,
    ENDING,
    REPORT_DUE,
    FIELD_COUNT,
};

/* The names that each chunk needs. */
enum ph_side_name {
    NAME_EMIT,
    NAME_DATA,
    NAME_READ,
    NAME_PULL,
    NAME_WRITE,
    NAME_LENGTH,
    NAME_COUNT
};

struct ph_queued {
    JSValue chunk;
    double size;
};

struct ph_side {
    JSContext *ctx;
    JSValueConst self;
    JSValue stream, fields[FIELD_COUNT];
    JSAtom names[NAME_COUNT];
    struct ph_queued *queue; /* a ring, whose `room` is 0 or a power of two */
    size_t first, count, room;
};

/* Returns NULL if it threw. */
struct ph_side *ph_side_of(JSContext *ctx, JSValueConst self);

/* Calls a method of the stream or the side by its name. */
JSValue ph_side_invoke(const struct ph_side *side, JSValueConst object, const char *name, int argc,
                       JSValueConst *argv);

/* Emits an event that has no argument. Returns false if it threw. */
bool ph_side_emit(const struct ph_side *side, const char *event);

/* The methods of reading.c and writing.c. */
void ph_side_add_reading(JSContext *ctx, JSValueConst prototype);
void ph_side_add_writing(JSContext *ctx, JSValueConst prototype);

/* What a chunk adds to `length`. Returns -1 if it threw. */
double ph_side_size_of(const struct ph_side *side, JSValueConst chunk);

static inline bool is(const struct ph_side *side, enum ph_side_field field)
{
    JSValueConst value = side->fields[field];
    return JS_IsBool(value) ? JS_VALUE_GET_BOOL(value) : JS_ToBool(side->ctx, value);
}

/* Whatever is not a number counts as 0, so that reading one runs no script. */
static inline double number(const struct ph_side *side, enum ph_side_field field)
{
    JSValueConst value = side->fields[field];
    int tag = JS_VALUE_GET_TAG(value);
    return tag == JS_TAG_INT        ? JS_VALUE_GET_INT(value)
           : JS_TAG_IS_FLOAT64(tag) ? JS_VALUE_GET_FLOAT64(value)
                                    : 0;
}

/* Takes over `value`. */
static inline void put(struct ph_side *side, enum ph_side_field field, JSValue value)
{
    JSValue former = side->fields[field];
    side->fields[field] = value;
    JS_FreeValue(side->ctx, former);
}

static inline void set(struct ph_side *side, enum ph_side_field field, bool value)
{
    put(side, field, JS_NewBool(side->ctx, value));
}

static inline void add(struct ph_side *side, enum ph_side_field field, double amount)
{
    put(side, field, JS_NewFloat64(side->ctx, number(side, field) + amount));
}

/* Frees a call's result. Like each step that gives a bool, it returns false if something threw. */
static inline bool done(const struct ph_side *side, JSValue result)
{
    JS_FreeValue(side->ctx, result);
    return !JS_IsException(result);
}

static inline JSValue outcome(bool went_well)
{
    return went_well ? JS_UNDEFINED : JS_EXCEPTION;
}

/* Calls a method that the side has in JavaScript. */
static inline bool tell(const struct ph_side *side, const char *name, int argc, JSValueConst *argv)
{
    return done(side, ph_side_invoke(side, side->self, name, argc, argv));
}

#endif
