/* What the patched engine needs to see at its top, to call the code that extensions.h brings. */
#include "js/engine/private.h"

/*
 * A job is made at its `then` or `await`. It waits in its promise's list, and moves from there to
 * the runtime's queue, so settling a promise allocates nothing.
 */
struct ph_job {
    struct list_head link;
    JSValue value; /* the promise's outcome, or the callback */
    void *context;
    const void *origin; /* the observer's */
    JSContext *realm;   /* set when it is queued */
    uint8_t kind;
    bool rejected;
};

struct ph_spares {
    void *first;
    size_t count;
};

enum { PH_TRANSITION_BITS = 10, PH_SLOT_HINTS = 1 << 14 };

struct ph_transition {
    struct JSShape *from, *to;
    JSAtom key;
    uint16_t flags;
    uint16_t last_miss; /* part of the hash of the last step that was not found here */
};

enum ph_shape {
    PH_SHAPE_PROMISE,
    PH_SHAPE_BARE_FUNCTION,
    PH_SHAPE_BARE_ASYNC_FUNCTION,
    PH_SHAPE_FUNCTION,
    PH_SHAPE_ASYNC_FUNCTION,
    PH_SHAPE_ARRAY_ITERATOR,
    PH_SHAPE_ITERATOR_RESULT,
    PH_SHAPE_COUNT,
};

struct JSAsyncFunctionState;
struct JSAsyncGeneratorData;
struct JSObject;
struct JSProperty;

/* In so large a file the compiler stops inlining, even what every instruction and `await` calls. */
#define PH_ALWAYS_INLINE inline __attribute__((always_inline))
static PH_ALWAYS_INLINE void set_value(JSContext *ctx, JSValue *slot, JSValue value);
static PH_ALWAYS_INLINE struct JSShapeProperty *
find_own_property(struct JSProperty **found, struct JSObject *object, JSAtom key);
static PH_ALWAYS_INLINE struct JSShapeProperty *
ph_find_own_property(struct JSProperty **found, struct JSObject *object, JSAtom key);
static PH_ALWAYS_INLINE JSValue async_func_resume(JSContext *ctx,
                                                  struct JSAsyncFunctionState *state);

/* common_shapes.h */
static bool ph_name_function(JSContext *ctx, JSValueConst function, JSAtom name, int length);
static JSValue ph_new_function(JSContext *ctx, JSClassID class, JSAtom name, int length);
static JSValue ph_iterator_result(JSContext *ctx, JSValue value, bool done);

/* characters.h */
static void ph_free_characters(JSRuntime *rt);

/* elements.h */
static inline JSValue *ph_next_element(JSValueConst iterator, JSValueConst next);

/* payloads.h */
static inline bool ph_reserve_properties(JSContext *ctx, struct JSObject *object);

/* jobs.h */
static int ph_queue_native(JSContext *ctx, JSJobFunc *function, int argc, JSValueConst *argv);
static void ph_hold_cleanup(JSContext *ctx, JSJobFunc *function, int argc, JSValueConst *argv);
static int ph_run_next_job(JSRuntime *rt, JSContext **realm);
static void ph_jobs_mark(JSRuntime *rt, struct list_head *jobs, JS_MarkFunc *mark);
static void ph_jobs_free(JSRuntime *rt, struct list_head *jobs);

/* promises.h */
static JSValue ph_promise_new(JSContext *ctx);
static void ph_trigger_reactions(JSContext *ctx, JSValueConst promise);
static void ph_complete(JSContext *ctx, JSValueConst promise, JSValueConst value, bool rejected);
static JSValue ph_completed_promise(JSContext *ctx, JSValueConst value, bool rejected);
static int ph_add_reaction(JSContext *ctx, JSValueConst promise, JSValueConst *handlers,
                           JSValueConst *targets);
static bool ph_has_plain_species(JSContext *ctx, JSValueConst promise);
static JSValue ph_then(JSContext *ctx, JSValueConst promise, JSValueConst *handlers);

/* callee_names.h */
static JSValue ph_throw_not_callable(JSContext *ctx);

/* frames.h */
static void ph_capture_stack(JSContext *ctx, JSValueConst error, JSValueConst above,
                             const char *file, int line, int column);

/* sandbox.h */
static struct JSObject *ph_declaring_global(JSContext *ctx);
static JSValue ph_sandboxed_variable(JSContext *ctx, JSAtom name, bool must_exist);
static JSValue ph_refuse_eval(JSContext *ctx);

/* await.h */
static JSValue ph_call_async(JSContext *ctx, JSValueConst function, JSValueConst self, int argc,
                             JSValueConst *argv);
static int ph_generator_await(JSContext *ctx, struct JSAsyncGeneratorData *generator,
                              JSValueConst value);

/* Images. */
struct BCReaderState;
struct BCWriterState;
struct JSFunctionBytecode;
static int ph_number_name(struct BCWriterState *s, uint32_t *number, JSAtom name);
static int ph_write_constant(struct BCWriterState *s, JSValueConst value);
static int ph_read_name(struct BCReaderState *s, uint32_t number);
static JSValue ph_read_constant(struct BCReaderState *s, int tag);
static int ph_read_body(struct JSFunctionBytecode *code);
static void ph_leave_image(JSRuntime *rt, struct JSFunctionBytecode *code);
