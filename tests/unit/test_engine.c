/* What our patches let a host see and do, on the engine alone. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "js/engine/engine.h"

static struct ph_engine *engine;
static JSContext *realm;
static char heard[1024];

static void hear(const char *format, ...) __attribute__((format(printf, 1, 2)));

static void hear(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(heard + strlen(heard), sizeof(heard) - strlen(heard), format, values);
    va_end(values);
}

/* ---- A host ---- */

static enum ph_wait_result wait_result;

static int64_t fixed_now(struct ph_engine *asking)
{
    (void)asking;
    return INT64_C(1234567890123456);
}

static enum ph_wait_result wait_not(struct ph_engine *asking, pthread_cond_t *condition,
                                    pthread_mutex_t *mutex, int64_t timeout)
{
    (void)asking, (void)condition, (void)mutex;
    hear("waits %lld;", (long long)timeout);
    return wait_result;
}

static int open_engine(void **state)
{
    (void)state;
    static const struct ph_engine_host host = {.now = fixed_now, .wait = wait_not};
    heard[0] = '\0';
    engine = ph_engine_new(&host);
    return !engine || !(realm = ph_realm_new(engine));
}

static int close_engine(void **state)
{
    (void)state;
    JS_FreeContext(realm);
    ph_engine_free(engine);
    return 0;
}

static JSValue evaluate(JSContext *ctx, const char *source)
{
    return ph_engine_eval(ctx, source, strlen(source), "test.js", 1, JS_EVAL_TYPE_GLOBAL);
}

static void assert_gives(JSContext *ctx, const char *source, const char *expected)
{
    JSValue value = evaluate(ctx, source);
    if (JS_IsException(value))
        value = JS_GetException(ctx);
    const char *text = JS_ToCString(ctx, value);
    assert_string_equal(text, expected);
    JS_FreeCString(ctx, text);
    JS_FreeValue(ctx, value);
}

static void run(const char *source)
{
    JSValue value = evaluate(realm, source);
    assert_false(JS_IsException(value));
    JS_FreeValue(realm, value);
}

static void drain(void)
{
    while (ph_engine_has_jobs(engine))
        assert_int_equal(ph_engine_run_job(engine->rt), 0);
}

static bool find_line(JSContext *ctx, const struct ph_frame *frame, void *line)
{
    (void)ctx;
    *(intptr_t *)line = frame->line;
    return frame->file == JS_ATOM_NULL;
}

static intptr_t running_line(void)
{
    intptr_t line = 0;
    ph_engine_walk_stack(realm, JS_UNDEFINED, find_line, &line);
    return line;
}

/* ---- Tests ---- */

static void date_reads_the_hosts_clock(void **state)
{
    (void)state;
    assert_gives(realm, "[Date.now(), +new Date()]", "1234567890123,1234567890123");
}

static void the_host_sleeps_for_atomics_wait(void **state)
{
    (void)state;
    const char *wait = "try { Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 7) }"
                       "catch { 'caught' }";
    JS_SetCanBlock(engine->rt, true);
    wait_result = PH_WAIT_WOKEN;
    assert_gives(realm, wait, "ok");
    wait_result = PH_WAIT_TIMED_OUT;
    assert_gives(realm, wait, "timed-out");
    wait_result = PH_WAIT_INTERRUPTED;
    assert_gives(realm, wait, "RangeError: interrupted");
    assert_string_equal(heard, "waits 7;waits 7;waits 7;");
}

static int stop_and_look(JSContext *ctx, void *data)
{
    (void)ctx, (void)data;
    hear("%d;", (int)running_line());
    return true;
}

static void an_interrupt_has_the_line_of_its_loop(void **state)
{
    (void)state;
    run("0"); /* a realm's first call is always interrupted */
    JS_SetInterruptHandler(engine->rt, stop_and_look, NULL);
    const char *loops[] = {"Object();\n\nwhile (true) {}", "Object();\n\n\nfor (;;);",
                           "Object();\ndo {} while (1)"};
    for (size_t i = 0; i < sizeof(loops) / sizeof(*loops); i++)
        assert_gives(realm, loops[i], "RangeError: interrupted");
    assert_string_equal(heard, "3;4;2;");
}

static const void *on_made(struct ph_job_observer *observer, enum ph_job_kind kind)
{
    (void)observer, (void)kind;
    return (const void *)running_line(); // NOLINT(performance-no-int-to-ptr)
}

static void on_queued(struct ph_job_observer *observer, enum ph_job_kind kind, const void *origin)
{
    (void)observer;
    static const char *const names[] = {"then", "await", "generator", "callback", "native"};
    hear("%s %d;", names[kind], (int)(intptr_t)origin);
}

static void a_job_is_heard_when_queued_with_the_line_that_made_it(void **state)
{
    (void)state;
    engine->job_observer = &(struct ph_job_observer){on_made, on_queued};
    run("const { promise, resolve } = Promise.withResolvers();\n"
        "promise\n"
        "  .then(() => {\n"
        "    Object(resolve); })\n"
        "  .catch(Object);\n"
        "(async () => { await Object(\n"
        "  promise);\n"
        "  await 1; })();\n"
        "(async function* () { await promise; })().next();");
    assert_string_equal(heard, "");
    run("resolve()");
    assert_string_equal(heard, "then 3;await 6;generator 9;");
    heard[0] = '\0';
    drain();
    assert_string_equal(heard, "then 5;await 8;");
}

static bool hear_name(JSContext *ctx, const struct ph_frame *frame, void *sign)
{
    const char *name = frame->name ? JS_AtomToCString(ctx, frame->name) : NULL;
    hear("%s%s ", (const char *)sign, name ? name : "");
    JS_FreeCString(ctx, name);
    return false;
}

static void on_enter(struct ph_call_observer *observer)
{
    (void)observer;
    ph_engine_walk_stack(realm, JS_UNDEFINED, hear_name, "+");
}

static void on_leave(struct ph_call_observer *observer, bool threw)
{
    (void)observer;
    ph_engine_walk_stack(realm, JS_UNDEFINED, hear_name, threw ? "!" : "-");
}

static void on_exception(struct ph_call_observer *observer, JSValueConst value)
{
    (void)observer;
    hear("%d", JS_VALUE_GET_INT(value));
    ph_engine_walk_stack(realm, JS_UNDEFINED, hear_name, "@");
}

static void calls_and_returns_are_heard(void **state)
{
    (void)state;
    engine->call_observer = &(struct ph_call_observer){on_enter, on_leave, on_exception};
    run("function fail() { throw 1 } function leaf() {}"
        "async function wait() { await 1; try { fail() } catch {} return [1].map(leaf) } wait()");
    drain();
    assert_string_equal(heard,
                        "+ +wait -wait - +wait +fail 1@fail !fail 1@wait +leaf -leaf -wait ");
}

static void realms_share_the_queue_and_nothing_else(void **state)
{
    (void)state;
    JSContext *other = ph_realm_new(engine);
    assert_non_null(other);
    JSValue global = JS_GetGlobalObject(realm);
    JS_SetPropertyStr(realm, global, "other", JS_GetGlobalObject(other));
    JS_FreeValue(realm, global);
    JS_FreeContext(other);
    run("var order = []; other.order = order; Error.stackTraceLimit = 0;"
        "Promise.resolve().then(() => order.push(1));"
        "other.eval('(async () => { await 0; order.push(2) })()').then(() => order.push(4));"
        "Promise.resolve().then(() => order.push(3));");
    JS_RunGC(engine->rt);
    drain();
    assert_gives(realm, "[order, other.Array === Array, other.Date.now() === Date.now()]",
                 "1,2,3,4,false,true");
    assert_gives(realm, "other.eval('async () => {}')() instanceof other.Promise", "true");
    assert_gives(realm, "new other.Error('x').stack + new Error('y').stack",
                 "Error: x\n    at test.js:1:1Error: y");
}

static int64_t count_objects(void)
{
    JSMemoryUsage usage;
    JS_RunGC(engine->rt);
    JS_ComputeMemoryUsage(engine->rt, &usage);
    return usage.obj_count;
}

static void jobs_that_never_run_are_collected(void **state)
{
    (void)state;
    const char *circles = "(() => { const never = new Promise(() => {});"
                          "never.then(() => never, () => never).finally(() => never);"
                          "(async () => { await never; return never; })();"
                          "const it = (async function* () { await never; it; })(); it.next(); })()";
    int64_t before = 0;
    for (int round = 0; round < 2; round++) {
        before = count_objects();
        JSValue context = JS_NewObject(realm);
        ph_engine_set_context(engine, context);
        run(circles);
        ph_engine_set_context(engine, JS_UNDEFINED);
    }
    assert_int_equal(count_objects(), before);
}

static void new_functions_need_no_new_shape(void **state)
{
    (void)state;
    JSMemoryUsage before, after;
    run("var a, b, c, d, values = [1].values(); values.next()");
    JS_ComputeMemoryUsage(engine->rt, &before);
    run("a = () => {}; b = async () => {}; c = values.next(); d = Promise.resolve()");
    JS_ComputeMemoryUsage(engine->rt, &after);
    assert_int_equal(after.shape_count, before.shape_count);
}

static void a_freed_block_is_the_next_to_be_used(void **state)
{
    (void)state;
#ifdef __SANITIZE_ADDRESS__
    skip(); /* every block then comes from malloc() */
#endif
    enum { COUNT = 16, SIZE = 440 }; /* more than one arena holds */
    void *blocks[COUNT];
    for (int i = 0; i < COUNT; i++)
        blocks[i] = js_malloc(realm, SIZE);
    for (int i = 0; i < COUNT; i++)
        js_free(realm, blocks[i * 7 % COUNT]);
    for (int i = COUNT - 1; i >= 0; i--)
        assert_ptr_equal(js_malloc(realm, SIZE), blocks[i * 7 % COUNT]);
    for (int i = 0; i < COUNT; i++)
        js_free(realm, blocks[i]);
}

/* Runs a program whose `step`th job, or for 0 its start, has only `room` more bytes. Returns
 * whether it got through. */
static bool runs_with_room(int step, size_t room)
{
    const char *program =
        "async function* count() { yield await { then(go) { go(1) } }; }"
        "async function fail() { for await (const n of count()) await n; throw new Error('x'); }"
        "Promise.all([fail(), Promise.resolve().then(() => Promise.resolve(1))])"
        "  .catch((error) => { globalThis.ended = error.stack.startsWith('Error: x'); })";
    JSValue code =
        ph_engine_eval(realm, program, strlen(program), "test.js", 1, JS_EVAL_FLAG_COMPILE_ONLY);
    for (int at = 0; at == 0 || ph_engine_has_jobs(engine); at++) {
        JSMemoryUsage usage;
        if (at == step) {
            JS_ComputeMemoryUsage(engine->rt, &usage);
            JS_SetMemoryLimit(engine->rt, (size_t)usage.malloc_size + room);
        }
        if (at == 0)
            JS_FreeValue(realm, JS_EvalFunction(realm, code));
        else
            ph_engine_run_job(engine->rt);
        JS_SetMemoryLimit(engine->rt, 0);
        JS_FreeValue(realm, JS_GetException(realm));
    }
    return JS_ToBool(realm, evaluate(realm, "globalThis.ended"));
}

/* Wherever memory runs out, the program ends or throws, and every object is freed. */
static void promises_and_stacks_survive_a_lack_of_memory(void **state)
{
    enum { STEPS = 14, STRIDE = 24 };
    for (int step = 0; step < STEPS; step++) {
        bool ended = false;
        for (size_t room = 0; !ended; room += STRIDE) {
            assert_true(room < 1 << 20);
            ended = runs_with_room(step, room);
            close_engine(state);
            assert_int_equal(open_engine(state), 0);
        }
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_engine, close_engine)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(date_reads_the_hosts_clock),
        TEST(the_host_sleeps_for_atomics_wait),
        TEST(an_interrupt_has_the_line_of_its_loop),
        TEST(a_job_is_heard_when_queued_with_the_line_that_made_it),
        TEST(calls_and_returns_are_heard),
        TEST(realms_share_the_queue_and_nothing_else),
        TEST(jobs_that_never_run_are_collected),
        TEST(new_functions_need_no_new_shape),
        TEST(a_freed_block_is_the_next_to_be_used),
        TEST(promises_and_stacks_survive_a_lack_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
