/* The one way into JavaScript, and the ways out of a program. */
#include "js/host/host.h"

enum { EXIT_HANDLER_THREW = 7 };

int ph_js_leave(struct ph_js *js, int code)
{
    int (*leaving)(struct ph_js *, int) = js->leaving;
    js->leaving = NULL;
    return leaving ? leaving(js, code) : code;
}

static void stop(struct ph_js *js, int code)
{
    code = ph_js_leave(js, code);
    js->exit_code = code;
    if (js->options->exit)
        js->options->exit(js, code);
    js->exiting = true;
    ph_loop_stop(js->loop);
}

JSValue ph_js_exit(struct ph_js *js, int code)
{
    stop(js, code);
    JS_ThrowPlainError(js->ctx, "exiting");
    JS_SetMaxStackSize(js->rt, 1); /* in case a promise turns the error into a rejection */
    JSValue error = JS_GetException(js->ctx);
    JS_SetUncatchableError(js->ctx, error);
    return JS_Throw(js->ctx, error);
}

static void print_value(struct ph_js *js, JSValue value)
{
    size_t size;
    const char *text = JS_ToCStringLen(js->ctx, &size, value);
    if (text && !JS_IsUndefined(value)) {
        ph_js_write(js, 2, text, size);
        ph_js_write(js, 2, "\n", 1);
    }
    JS_FreeCString(js->ctx, text);
    JS_FreeValue(js->ctx, value);
}

void ph_js_die(struct ph_js *js)
{
    JSValue error = JS_GetException(js->ctx);
    if (!js->exiting) {
        print_value(js, JS_IsError(error) ? JS_GetPropertyStr(js->ctx, error, "stack")
                                          : JS_DupValue(js->ctx, error));
        stop(js, EXIT_HANDLER_THREW);
    }
    JS_FreeValue(js->ctx, error);
}

static JSValue invoke_lifecycle(struct ph_js *js, const char *name, int argc, JSValueConst *argv)
{
    JSAtom atom = JS_NewAtom(js->ctx, name);
    JSValue result = JS_Invoke(js->ctx, js->lifecycle, atom, argc, argv);
    JS_FreeAtom(js->ctx, atom);
    return result;
}

void ph_js_report(struct ph_js *js)
{
    JSValue error = JS_GetException(js->ctx);
    if (js->loop->mode->threw)
        js->loop->mode->threw(js->loop);
    JSValue result = js->exiting ? JS_UNDEFINED : invoke_lifecycle(js, "uncaught", 1, &error);
    if (JS_IsException(result))
        ph_js_die(js);
    JS_FreeValue(js->ctx, result);
    JS_FreeValue(js->ctx, error);
    js->loop->threw = true;
}

/* Each callback begins with no async context. `outer` is the one that it found. */
static void finish_call(struct ph_js *js, JSValue result, JSValue outer)
{
    if (JS_IsException(result))
        ph_js_report(js);
    JS_FreeValue(js->ctx, result);
    ph_engine_set_context(js->engine, outer);
    if (js->exiting)
        ph_loop_stop(js->loop);
}

void ph_js_call(struct ph_js *js, JSValueConst fn, JSValueConst self, int argc, JSValueConst *argv)
{
    /* The callee may drop the last other reference to itself. */
    JSValue held = JS_DupValue(js->ctx, fn);
    JSValue outer = ph_engine_swap_context(js->engine, JS_UNDEFINED);
    finish_call(js, js->exiting ? JS_UNDEFINED : JS_Call(js->ctx, held, self, argc, argv), outer);
    JS_FreeValue(js->ctx, held);
}

void ph_js_call_lifecycle(struct ph_js *js, const char *name, int argc, JSValueConst *argv)
{
    js->step = name;
    JSValue outer = ph_engine_swap_context(js->engine, JS_UNDEFINED);
    finish_call(js, js->exiting ? JS_UNDEFINED : invoke_lifecycle(js, name, argc, argv), outer);
}
