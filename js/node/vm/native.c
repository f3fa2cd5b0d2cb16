/* native:vm, as native.d.ts describes it. */
#include <stdlib.h>

#include "js/host/host.h"

/* ---- Compiled code, which belongs to one realm ---- */

static JSClassID code_class;

static void free_code(JSRuntime *rt, JSValueConst holder)
{
    JSValue *code = JS_GetOpaque(holder, code_class);
    if (code)
        JS_FreeValueRT(rt, *code);
    js_free_rt(rt, code);
}

static void mark_code(JSRuntime *rt, JSValueConst holder, JS_MarkFunc *mark)
{
    const JSValue *code = JS_GetOpaque(holder, code_class);
    if (code)
        JS_MarkValue(rt, *code, mark);
}

/* A function written in C runs in the realm that made it, so each realm has its own of these. */
static JSValue compile(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    size_t size;
    int32_t line;
    const char *source = JS_ToCStringLen(ctx, &size, argv[0]);
    const char *file = source ? JS_ToCString(ctx, argv[1]) : NULL;
    JSValue code = file && JS_ToInt32(ctx, &line, argv[2]) == 0
                       ? ph_engine_eval(ctx, source, size, file, line, JS_EVAL_FLAG_COMPILE_ONLY)
                       : JS_EXCEPTION;
    JS_FreeCString(ctx, file);
    JS_FreeCString(ctx, source);
    JSValue holder = JS_IsException(code) ? code : JS_NewObjectClass(ctx, code_class);
    JSValue *slot = JS_IsException(holder) ? NULL : js_malloc(ctx, sizeof(*slot));
    if (!slot) {
        JS_FreeValues(ctx, code, holder);
        return JS_EXCEPTION;
    }
    *slot = code;
    JS_SetOpaque(holder, slot);
    return holder;
}

/* Code that never returns to the loop passes no time on a virtual clock, so this is the real one.
 */
static JSValue run(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct ph_js *js = ph_js_of(ctx);
    const JSValue *code = JS_GetOpaque2(ctx, argv[0], code_class);
    uint32_t timeout;
    if (!code || JS_ToUint32(ctx, &timeout, argv[1]) < 0)
        return JS_EXCEPTION;
    uint64_t outer = js->deadline;
    uint64_t own = timeout ? ph_read_clock(CLOCK_MONOTONIC) + timeout * PH_MS : 0;
    if (!own || (outer && outer <= own))
        return JS_EvalFunction(ctx, JS_DupValue(ctx, *code));

    js->deadline = own;
    JSValue result = JS_EvalFunction(ctx, JS_DupValue(ctx, *code));
    js->deadline = outer;
    if (!js->overdue || js->exiting)
        return result;
    ph_js_resume(js);
    JS_FreeValue(ctx, JS_IsException(result) ? JS_GetException(ctx) : result);
    return JS_Call(ctx, argv[2], JS_UNDEFINED, 0, NULL);
}

/* ---- Realms ---- */

static JSValue describe_realm(JSContext *ctx, JSContext *realm)
{
    /* The two functions keep the realm alive. */
    JSValue members[] = {JS_GetGlobalObject(realm), JS_NewCFunction(realm, compile, "", 3),
                         JS_NewCFunction(realm, run, "", 3)};
    if (!JS_IsException(members[1]) && !JS_IsException(members[2]))
        return JS_NewArrayFrom(ctx, PH_COUNT(members), members);
    JS_FreeValues(ctx, members[0], members[1], members[2]);
    return JS_EXCEPTION;
}

static JSValue this_realm(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    return describe_realm(ctx, ctx);
}

static JSValue new_realm(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    JSContext *realm = ph_js_realm_new(ph_js_of(ctx));
    if (!realm)
        return JS_ThrowOutOfMemory(ctx);
    if (!JS_ToBool(ctx, argv[1]))
        ph_realm_forbid_eval(realm);
    JSValue global = JS_GetGlobalObject(realm);
    JSValue result = JS_Call(ctx, argv[2], JS_UNDEFINED, 1, &global);
    bool threw = JS_IsException(result) ||
                 (JS_IsObject(argv[0]) && ph_realm_use_sandbox(realm, argv[0]) < 0);
    JS_FreeValues(ctx, global, result);
    JSValue members = threw ? JS_EXCEPTION : describe_realm(ctx, realm);
    JS_FreeContext(realm);
    return members;
}

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_DEF("thisRealm", 0, this_realm),
    JS_CFUNC_DEF("newRealm", 3, new_realm),
};

PH_JS_NATIVE(vm)
{
    static const JSClassDef definition = {"Code", free_code, mark_code, NULL, NULL};
    return ph_engine_register_class(ctx, &code_class, &definition) < 0
               ? JS_EXCEPTION
               : ph_js_object(ctx, exports, PH_COUNT(exports));
}
