/* One frame of a stack: its text, and the CallSite that Error.prepareStackTrace() gets for it. */
#include <stdlib.h>
#include <string.h>

#include "js/engine/private.h"

void ph_frame_copy(JSContext *ctx, struct ph_frame *copy, const struct ph_frame *frame)
{
    *copy = *frame;
    JS_DupAtom(ctx, frame->name);
    JS_DupAtom(ctx, frame->type);
    JS_DupAtom(ctx, frame->file);
}

void ph_frame_free(JSRuntime *rt, const struct ph_frame *frame)
{
    JS_FreeAtomsRT(rt, frame->name, frame->type, frame->file);
}

/* ---- Text ---- */

static const char *text_of(JSContext *ctx, JSAtom atom)
{
    return atom == JS_ATOM_NULL ? NULL : JS_AtomToCString(ctx, atom);
}

/* Returns whether there was anything to call it. */
static bool print_name(FILE *out, const struct ph_frame *frame, const char *type, const char *name)
{
    if (frame->is_constructor)
        fputs("new ", out);
    else if (type && !(name && (strpbrk(name, " .[") || strcmp(name, type) == 0)))
        fprintf(out, "%s.", type);
    else if (!name && !frame->is_eval)
        return false;
    fputs(name ? name : frame->is_eval ? "eval" : "<anonymous>", out);
    return true;
}

void ph_frame_print(JSContext *ctx, FILE *out, const struct ph_frame *frame)
{
    const char *name = text_of(ctx, frame->name), *type = text_of(ctx, frame->type);
    const char *file = text_of(ctx, frame->file);
    if (frame->is_async)
        fputs("async ", out);
    bool named = print_name(out, frame, type, name);
    if (named)
        fputs(" (", out);
    if (frame->index >= 0)
        fprintf(out, "index %d", frame->index);
    else if (file)
        fprintf(out, "%s:%d:%d", frame->is_eval || !*file ? "<anonymous>" : file, frame->line,
                frame->column);
    else
        fputs("<anonymous>", out);
    if (named)
        fputc(')', out);
    JS_FreeCString(ctx, name);
    JS_FreeCString(ctx, type);
    JS_FreeCString(ctx, file);
}

/* ---- CallSite ---- */

static JSClassID site_class;

enum question {
    FUNCTION_NAME,
    METHOD_NAME,
    TYPE_NAME,
    FILE_NAME,
    LINE,
    COLUMN,
    PROMISE_INDEX,
    IS_ASYNC,
    IS_CONSTRUCTOR,
    IS_EVAL,
    IS_NATIVE,
    IS_PROMISE_ALL,
    IS_TOPLEVEL,
    WITHHELD, /* as V8 withholds a strict function and its `this` */
};

static JSValue name_or_null(JSContext *ctx, JSAtom atom)
{
    return atom == JS_ATOM_NULL ? JS_NULL : JS_AtomToString(ctx, atom);
}

static JSValue answer(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int question)
{
    (void)argc, (void)argv;
    const struct ph_frame *frame = JS_GetOpaque2(ctx, self, site_class);
    if (!frame)
        return JS_EXCEPTION;
    bool placed = frame->file != JS_ATOM_NULL, is_method = frame->type != JS_ATOM_NULL;
    switch (question) {
    case FUNCTION_NAME:
        return name_or_null(ctx, frame->name);
    case METHOD_NAME:
        return is_method ? name_or_null(ctx, frame->name) : JS_NULL;
    case TYPE_NAME:
        return name_or_null(ctx, frame->type);
    case FILE_NAME:
        return frame->is_eval ? JS_UNDEFINED : name_or_null(ctx, frame->file);
    case LINE:
        return placed ? JS_NewInt32(ctx, frame->line) : JS_NULL;
    case COLUMN:
        return placed ? JS_NewInt32(ctx, frame->column) : JS_NULL;
    case PROMISE_INDEX:
        return frame->index >= 0 ? JS_NewInt32(ctx, frame->index) : JS_NULL;
    case IS_ASYNC:
        return JS_NewBool(ctx, frame->is_async);
    case IS_CONSTRUCTOR:
        return JS_NewBool(ctx, frame->is_constructor);
    case IS_EVAL:
        return JS_NewBool(ctx, frame->is_eval);
    case IS_NATIVE: /* V8 no longer says so of any frame */
        return JS_FALSE;
    case IS_PROMISE_ALL:
        return JS_NewBool(ctx, frame->index >= 0);
    case IS_TOPLEVEL:
        return JS_NewBool(ctx, !is_method && !frame->is_constructor);
    default:
        return JS_UNDEFINED;
    }
}

static JSValue to_string(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)argc, (void)argv;
    const struct ph_frame *frame = JS_GetOpaque2(ctx, self, site_class);
    if (!frame)
        return JS_EXCEPTION;
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (out)
        ph_frame_print(ctx, out, frame);
    JSValue string =
        out && fclose(out) == 0 ? JS_NewStringLen(ctx, text, size) : JS_ThrowOutOfMemory(ctx);
    free(text);
    return string;
}

static void free_site(JSRuntime *rt, JSValueConst site)
{
    struct ph_frame *frame = JS_GetOpaque(site, site_class);
    if (frame)
        ph_frame_free(rt, frame);
    js_free_rt(rt, frame);
}

static JSValue refuse(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    return JS_ThrowTypeError(ctx, "Unsupported operation");
}

/* Gives the realm the class on first use. Returns -1 if it threw. */
static int need_class(JSContext *ctx)
{
    static const JSClassDef definition = {"CallSite", .finalizer = free_site};
    static const JSCFunctionListEntry methods[] = {
        JS_CFUNC_MAGIC_DEF("getColumnNumber", 0, answer, COLUMN),
        JS_CFUNC_MAGIC_DEF("getEvalOrigin", 0, answer, WITHHELD),
        JS_CFUNC_MAGIC_DEF("getFileName", 0, answer, FILE_NAME),
        JS_CFUNC_MAGIC_DEF("getFunction", 0, answer, WITHHELD),
        JS_CFUNC_MAGIC_DEF("getFunctionName", 0, answer, FUNCTION_NAME),
        JS_CFUNC_MAGIC_DEF("getLineNumber", 0, answer, LINE),
        JS_CFUNC_MAGIC_DEF("getMethodName", 0, answer, METHOD_NAME),
        JS_CFUNC_MAGIC_DEF("getPromiseIndex", 0, answer, PROMISE_INDEX),
        JS_CFUNC_MAGIC_DEF("getScriptNameOrSourceURL", 0, answer, FILE_NAME),
        JS_CFUNC_MAGIC_DEF("getThis", 0, answer, WITHHELD),
        JS_CFUNC_MAGIC_DEF("getTypeName", 0, answer, TYPE_NAME),
        JS_CFUNC_MAGIC_DEF("isAsync", 0, answer, IS_ASYNC),
        JS_CFUNC_MAGIC_DEF("isConstructor", 0, answer, IS_CONSTRUCTOR),
        JS_CFUNC_MAGIC_DEF("isEval", 0, answer, IS_EVAL),
        JS_CFUNC_MAGIC_DEF("isNative", 0, answer, IS_NATIVE),
        JS_CFUNC_MAGIC_DEF("isPromiseAll", 0, answer, IS_PROMISE_ALL),
        JS_CFUNC_MAGIC_DEF("isToplevel", 0, answer, IS_TOPLEVEL),
        JS_CFUNC_DEF("toString", 0, to_string),
    };
    if (ph_engine_register_class(ctx, &site_class, &definition) < 0)
        return -1;
    JSValue known = JS_GetClassProto(ctx, site_class);
    JS_FreeValue(ctx, known);
    if (JS_IsObject(known))
        return 0;

    JSValue prototype = JS_NewObject(ctx);
    JSValue constructor = JS_NewCFunction2(ctx, refuse, "CallSite", 0, JS_CFUNC_constructor, 0);
    bool made = !JS_IsException(prototype) && !JS_IsException(constructor) &&
                JS_SetConstructor(ctx, constructor, prototype) == 0 &&
                JS_SetPropertyFunctionList(ctx, prototype, methods,
                                           sizeof(methods) / sizeof(*methods)) == 0;
    if (made)
        JS_SetClassProto(ctx, site_class, JS_DupValue(ctx, prototype));
    JS_FreeValues(ctx, prototype, constructor);
    return made ? 0 : -1;
}

JSValue ph_engine_call_site(JSContext *ctx, const struct ph_frame *frame)
{
    JSValue site = need_class(ctx) < 0 ? JS_EXCEPTION : JS_NewObjectClass(ctx, site_class);
    struct ph_frame *copy = JS_IsException(site) ? NULL : js_malloc(ctx, sizeof(*copy));
    if (!copy) {
        JS_FreeValue(ctx, site);
        return JS_EXCEPTION;
    }
    ph_frame_copy(ctx, copy, frame);
    JS_SetOpaque(site, copy);
    return site;
}
