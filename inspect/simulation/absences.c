#include "inspect/simulation/absences.h"

#include "js/host/builtins.h"

static struct ph_js *js;

static void on_call(struct ph_call_observer *observer)
{
    (void)observer;
}

static void on_return(struct ph_call_observer *observer, bool threw)
{
    (void)observer, (void)threw;
}

/* Runs none of the program's code. Gives undefined for any other value. */
static JSValue message_about_absence(JSContext *ctx, JSValueConst error)
{
    JSPropertyDescriptor property;
    JSAtom atom = JS_NewAtom(ctx, "message");
    bool found = JS_IsError(error) && JS_GetOwnProperty(ctx, &property, error, atom) > 0;
    JS_FreeAtom(ctx, atom);
    if (!found)
        return JS_UNDEFINED;
    const char *text = JS_IsString(property.value) ? JS_ToCString(ctx, property.value) : NULL;
    bool fits = text && (strstr(text, " is not a function") || strstr(text, " is not defined"));
    JSValue message = fits ? JS_DupValue(ctx, property.value) : JS_UNDEFINED;
    JS_FreeCString(ctx, text);
    JS_FreeValues(ctx, property.value, property.getter, property.setter);
    return message;
}

static JSValue loaded_builtins(JSContext *ctx)
{
    JSValue paths = JS_NewArray(ctx);
    for (uint32_t i = 0; i < js->builtin_count; i++)
        JS_SetPropertyUint32(ctx, paths, i,
                             JS_NewString(ctx, ph_js_builtins[js->builtin_order[i]].path));
    return paths;
}

static void on_exception(struct ph_call_observer *observer, JSValueConst value)
{
    JSContext *ctx = js->ctx;
    JSValue message = message_about_absence(ctx, value);
    if (JS_IsUndefined(message))
        return;
    /* The exception is put aside, and this is no call of the script's. */
    JSValue exception = JS_GetException(ctx);
    js->engine->call_observer = NULL;
    JSValue arguments[] = {message, loaded_builtins(ctx)};
    JSValue exports = ph_js_require(ctx, "node/modules/absent.js");
    JSValue check =
        JS_IsException(exports) ? JS_UNDEFINED : JS_GetPropertyStr(ctx, exports, "checkError");
    JSValue result = JS_Call(ctx, check, JS_UNDEFINED, PH_COUNT(arguments), arguments);
    JS_FreeValues(ctx, result, check, exports, arguments[0], arguments[1]);
    js->engine->call_observer = observer;
    JS_Throw(ctx, exception);
}

void ph_absences_watch(struct ph_js *main_js)
{
    static struct ph_call_observer observer = {on_call, on_return, on_exception};
    js = main_js;
    js->engine->call_observer = &observer;
}
