/*
 * The parsers that scripts reach. $PARSER_SCRIPT is a script whose value is a function of
 * `require` and `counters`. That returns the function to call with each input, which throws at
 * a finding. The engine is not instrumented, so a script may count its own paths in `counters`.
 */
#include <stdio.h>
#include <stdlib.h>

#include "daemon/util/memory.h"
#include "daemon/util/text_file.h"
#include "js/program.h"
#include "tests/fuzz/parsers/targets.h"

__attribute__((section("__libfuzzer_extra_counters"))) static uint8_t counters[4096];

static struct ph_js *js;
static JSValue target;

static JSValue unless_thrown(JSValue value)
{
    if (!JS_IsException(value))
        return value;
    JSValue error = JS_GetException(js->ctx);
    fprintf(stderr, "%s\n%s\n", JS_ToCString(js->ctx, error),
            JS_ToCString(js->ctx, JS_GetPropertyStr(js->ctx, error, "stack")));
    abort();
}

static JSValue require(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    const char *path = JS_ToCString(ctx, argv[0]);
    JSValue exports = ph_js_require(ctx, path);
    JS_FreeCString(ctx, path);
    return exports;
}

static void start(const struct ph_mode *mode)
{
    static struct ph_js_options options = {.file = "fuzz", .source = ""};
    struct ph_loop *loop;
    struct ph_buffer script = {0};
    const char *path = getenv("PARSER_SCRIPT");
    if (!path || !ph_text_read(path, &script, &(struct ph_problem){0}) || ph_loop_new(mode, &loop))
        abort();
    js = ph_must(ph_program_new(loop, &options));
    JSContext *ctx = js->ctx;
    js->lifecycle = unless_thrown(ph_js_require(ctx, options.entry));
    JSValue make = unless_thrown(JS_Eval(ctx, script.bytes, script.size, path, 0));
    JSValue given[] = {JS_NewCFunction(ctx, require, "require", 1),
                       JS_NewArrayBuffer(ctx, counters, sizeof(counters), 0, NULL, NULL, false)};
    target = unless_thrown(JS_Call(ctx, make, JS_UNDEFINED, PH_COUNT(given), given));
    ph_buffer_free(&script);
}

static void call(const struct ph_mode *mode, const char *input, size_t size)
{
    if (!js)
        start(mode);
    JSValue bytes = ph_js_new_bytes(js->ctx, input, size);
    JS_FreeValue(js->ctx, unless_thrown(JS_Call(js->ctx, target, JS_UNDEFINED, 1, &bytes)));
    JS_FreeValue(js->ctx, bytes);
}

void fuzz_page_script(const char *input, size_t size)
{
    call(&ph_mode_browser, input, size);
}

void fuzz_script(const char *input, size_t size)
{
    call(&ph_mode_node, input, size);
}
