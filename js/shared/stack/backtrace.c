/*
 * native:backtrace, as backtrace.d.ts describes it.
 *
 * The engine has no hook for a stack, but prints each with dbuf_printf(), which the linker sends
 * here. Should it ever print them otherwise, stacks only keep the engine's own form.
 */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "js/host/host.h"

/* How a frame begins, its file, and its line and column. A syntax error begins with its file. */
static const char frame_format[] = "    at %s", file_format[] = " (%s", place_format[] = ":%d:%d";

/* Of the program that this thread runs. */
static _Thread_local struct {
    struct ph_js *js;
    struct ph_js_resource resource;
    JSValue shifts;
    int shift;   /* that of the file which was printed last */
    bool naming; /* a script's getter may be running, and may itself throw */
} program;

struct DynBuf;
// NOLINTBEGIN(bugprone-reserved-identifier)
int __real_dbuf_printf(struct DynBuf *out, const char *format, ...);
int __wrap_dbuf_printf(struct DynBuf *out, const char *format, ...);
// NOLINTEND(bugprone-reserved-identifier)

/* NULL unless it is a string. */
static const char *text_of(JSContext *ctx, JSValueConst error, const char *key)
{
    JSValue value = JS_GetPropertyStr(ctx, error, key);
    const char *text = JS_IsString(value) ? JS_ToCString(ctx, value) : NULL;
    JS_FreeValue(ctx, value);
    return text;
}

static void print_headline(JSContext *ctx, struct DynBuf *out, JSValueConst error)
{
    static const char overflow[] = "Maximum call stack size exceeded";
    const char *name = text_of(ctx, error, "name"), *message = text_of(ctx, error, "message");
    bool overflowed = message && strcmp(message, "stack overflow") == 0;
    if (overflowed)
        JS_SetPropertyStr(ctx, error, "message", JS_NewString(ctx, overflow));
    if (name && message)
        __real_dbuf_printf(out, "%s: %s\n", name, overflowed ? overflow : message);
    JS_FreeCString(ctx, name);
    JS_FreeCString(ctx, message);
}

/* An error that is thrown and has no stack yet is the one being printed. Returns whether one is. */
static bool begin_thrown(JSContext *ctx, struct DynBuf *out)
{
    if (!JS_HasException(ctx) || program.naming)
        return false;
    JSValue error = JS_GetException(ctx);
    JSAtom stack = JS_NewAtom(ctx, "stack");
    bool begins = JS_IsError(ctx, error) && JS_GetOwnProperty(ctx, NULL, error, stack) == 0 &&
                  JS_DefinePropertyValue(ctx, error, stack, JS_UNDEFINED,
                                         JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE) > 0;
    program.naming = true;
    if (begins)
        print_headline(ctx, out, error);
    program.naming = false;
    JS_FreeAtom(ctx, stack);
    JS_Throw(ctx, error);
    return begins;
}

static int print_name(struct DynBuf *out, const char *format, const char *name, bool begins_frame)
{
    JSContext *ctx = program.js->ctx;
    JSValue shift = !begins_frame || begin_thrown(ctx, out)
                        ? JS_GetPropertyStr(ctx, program.shifts, name)
                        : JS_UNDEFINED;
    program.shift = JS_VALUE_GET_TAG(shift) == JS_TAG_INT ? JS_VALUE_GET_INT(shift) : 0;
    JS_FreeValue(ctx, shift);
    return __real_dbuf_printf(out, format, name);
}

static int print_place(struct DynBuf *out, va_list arguments)
{
    int line = va_arg(arguments, int), column = va_arg(arguments, int);
    if (line == 1 && column > program.shift)
        column -= program.shift;
    return __real_dbuf_printf(out, place_format, line, column);
}

static int print_other(struct DynBuf *out, const char *format, va_list arguments)
{
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        return -1;
    int status = __real_dbuf_printf(out, "%s", text);
    free(text);
    return status;
}

int __wrap_dbuf_printf(struct DynBuf *out, const char *format, ...)
{
    /* Throwing the exception of an exit again would let a script catch it. */
    bool ours = program.js && !program.js->exiting;
    bool begins_frame = strcmp(format, frame_format) == 0;
    va_list arguments;
    va_start(arguments, format);
    int status = ours && (begins_frame || strcmp(format, file_format) == 0)
                     ? print_name(out, format, va_arg(arguments, const char *), begins_frame)
                 : strcmp(format, place_format) == 0 ? print_place(out, arguments)
                                                     : print_other(out, format, arguments);
    va_end(arguments);
    return status;
}

static void release(struct ph_js *js, struct ph_js_resource *resource)
{
    (void)resource;
    JS_FreeValue(js->ctx, program.shifts);
    program.js = NULL;
    program.shift = 0;
}

PH_JS_NATIVE(backtrace)
{
    struct ph_js *js = ph_js_of(ctx);
    JSValue shifts = JS_NewObjectProto(ctx, JS_NULL);
    if (!JS_IsException(shifts) && !program.js && !js->options->private) {
        program.js = js;
        program.shifts = JS_DupValue(ctx, shifts);
        ph_js_hold(js, &program.resource, release);
    }
    return shifts;
}
