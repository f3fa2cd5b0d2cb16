/*
 * The mock is a Node module in a runtime of its own, so it works in every mode
 * and its callbacks stay out of the program's order. Its clock is its own too:
 * the time that it waits before it answers is how long the response takes.
 */
#include <unistd.h>

#include "base/io.h"
#include "inspect/simulation/fork_point.h"
#include "inspect/simulation/reduction/process_uses.h"
#include "inspect/simulation/run.h"
#include "inspect/simulation/threads.h"
#include "inspect/simulation/virtual_clock.h"
#include "inspect/simulation/world.h"
#include "phases/phases.h"

static struct ph_js *mock;
static struct ph_stepping_clock stepping;
static uint64_t asked;
static uint32_t awaited;
static bool is_running;
static void (*on_answer)(uint32_t id, struct ph_buffer answer, uint64_t delay);

static void wait_until(struct ph_clock *clock, struct ph_loop *loop, uint64_t deadline)
{
    if (deadline == PH_NEVER)
        ph_loop_stop(loop);
    else
        clock->pause(clock, deadline);
}

static int write_to_stderr(struct ph_js *js, int fd, const char *bytes, size_t size)
{
    (void)js, (void)fd;
    return ph_write_all(STDERR_FILENO, bytes, size);
}

static void on_exit_call(struct ph_js *js, int code)
{
    (void)js;
    ph_refuse("the mock %s ended with status %d", ph_simulation->mock, code);
}

/* Takes the request's number, then the answer's bytes or why there can be none. */
static JSValue respond(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    if (JS_IsString(argv[1]))
        ph_refuse("the mock %s %s", ph_simulation->mock, JS_ToCString(ctx, argv[1]));
    struct ph_buffer answer = {0};
    size_t size;
    const uint8_t *bytes = ph_js_bytes(ctx, argv[1], &size);
    if (bytes)
        ph_buffer_add(&answer, bytes, size);
    if (!answer.bytes)
        ph_refuse("out of memory");
    uint32_t id = (uint32_t)JS_VALUE_GET_INT(argv[0]);
    if (id == awaited) {
        awaited = 0;
        ph_loop_stop(mock->loop);
    }
    on_answer(id, answer, ph_whole_ms(stepping.now - asked + PH_MS / 2));
    return JS_UNDEFINED;
}

static void open_mock(const struct ph_js *program)
{
    static struct ph_js_options options;
    options = (struct ph_js_options){.entry = "node/mock.js",
                                     .file = ph_simulation->mock,
                                     .private = true,
                                     .write = write_to_stderr,
                                     .exit = on_exit_call};
    struct ph_loop *loop;
    if (ph_loop_new(&ph_mode_node, &loop) < 0)
        ph_refuse("out of memory");
    stepping = ph_stepping_clock(wait_until);
    loop->clock = &stepping.clock;
    loop->world = program->loop->world;
    if (!(mock = ph_js_new(loop, &options)) ||
        JS_IsException(mock->lifecycle = ph_js_require(mock->ctx, options.entry)))
        ph_refuse("out of memory");
}

bool ph_mock_is_running(void)
{
    return is_running;
}

void ph_mock_ask(const struct ph_http_request *request,
                 void (*answered)(uint32_t id, struct ph_buffer answer, uint64_t delay),
                 uint32_t id)
{
    struct ph_js *program = ph_tracker_of(ph_current_thread->loop)->js;
    ph_fork_point();
    ph_steps_in_mock(true);
    if (!mock)
        open_mock(program);
    JS_UpdateStackTop(mock->rt);
    is_running = true;
    on_answer = answered;
    awaited = id;
    asked = stepping.now;

    JSContext *ctx = mock->ctx;
    JSValue headers = JS_NewArray(ctx);
    for (uint32_t i = 0; i < request->header_count; i++) {
        JS_SetPropertyUint32(ctx, headers, 2 * i, JS_NewString(ctx, request->headers[i].name));
        JS_SetPropertyUint32(ctx, headers, 2 * i + 1, JS_NewString(ctx, request->headers[i].value));
    }
    JSValue arguments[] = {
        JS_NewCFunction(ctx, respond, "respond", 2),
        JS_NewUint32(ctx, id),
        JS_NewString(ctx, request->method),
        JS_NewString(ctx, request->url),
        headers,
        request->body_size ? ph_js_new_bytes(ctx, request->body, request->body_size) : JS_NULL,
    };
    ph_js_call_lifecycle(mock, "answer", PH_COUNT(arguments), arguments);
    for (size_t i = 0; i < PH_COUNT(arguments); i++)
        JS_FreeValue(ctx, arguments[i]);
    ph_loop_run(mock->loop, PH_RUN_ALL);
    is_running = false;
    ph_steps_in_mock(false);
}
