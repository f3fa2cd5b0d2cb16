/* native:intl, as native.d.ts describes it. Reads the arguments of each binding for it. */
#include <stdlib.h>
#include <string.h>

#include "js/webapi/intl/icu.h"

/* Returns false if it threw. */
static bool read_argument(JSContext *ctx, char type, JSValueConst value, struct ph_icu_argument *to)
{
    size_t length = 0;
    to->value = value;
    switch (type) {
    case 's':
        to->bytes = JS_ToCStringLen(ctx, &length, value);
        to->length = (int32_t)length;
        return to->bytes;
    case 'u':
        to->chars = JS_ToCStringLenUTF16(ctx, &length, value);
        to->length = (int32_t)length;
        return to->chars;
    case 'd':
        return JS_ToFloat64(ctx, &to->number, value) == 0;
    case 'i':
        return JS_ToInt32(ctx, &to->integer, value) == 0;
    case 'b':
        to->integer = JS_ToBool(ctx, value);
        return true;
    case 'v':
        return true;
    default:
        break;
    }
    if (type <= '9') {
        to->integer = JS_VALUE_GET_INT(value);
        if (JS_VALUE_GET_TAG(value) == JS_TAG_INT && to->integer >= 0 && to->integer <= type - '0')
            return true;
    } else if ((to->handle = ph_icu_handle_of(value)) && (char)to->handle->kind == type) {
        return true;
    }
    JS_ThrowTypeError(ctx, "native:intl was given a wrong argument");
    return false;
}

static const struct ph_icu_binding *const tables[] = {ph_icu_date_bindings, ph_icu_locale_bindings,
                                                      ph_icu_number_bindings, ph_icu_text_bindings};

static JSValue dispatch(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int magic)
{
    (void)self, (void)argc;
    if (!ph_icu_open(ctx))
        return JS_EXCEPTION;
    const struct ph_icu_binding *binding =
        &tables[(size_t)magic % PH_COUNT(tables)][(size_t)magic / PH_COUNT(tables)];
    const char *types = binding->signature;
    UChar text[PH_ICU_SHORT_TEXT];
    struct ph_icu_argument args[PH_ICU_MAX_ARGUMENTS];
    struct ph_icu_call call = {.ctx = ctx, .text = text, .capacity = PH_ICU_SHORT_TEXT};
    int count = 0;
    while (types[count] && read_argument(ctx, types[count], argv[count], &args[count]))
        count++;
    JSValue result = types[count] ? JS_EXCEPTION : binding->run(&call, args);
    while (count--) {
        if (types[count] == 's')
            JS_FreeCString(ctx, args[count].bytes);
        else if (types[count] == 'u')
            JS_FreeCStringUTF16(ctx, args[count].chars);
    }
    if (call.text != text)
        free(call.text);
    if (U_SUCCESS(call.status))
        return result;
    JS_FreeValue(ctx, result);
    return JS_ThrowRangeError(ctx, "ICU failed with %s", ph_icu.u_errorName(call.status));
}

/* These need no ICU, so that a formatter which is made and never used does not open it. */
static JSValue setting(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int zone)
{
    (void)self, (void)argc, (void)argv;
    static const char names[][12] = {"LC_ALL", "LC_MESSAGES", "LANG"};
    const char *value = zone ? getenv("TZ") : NULL;
    for (size_t i = 0; !zone && !value && i < PH_COUNT(names); i++)
        value = getenv(names[i]);
    return value ? JS_NewString(ctx, value) : JS_UNDEFINED;
}

static JSValue now(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    struct ph_engine *engine = ph_js_of(ctx)->engine;
    return JS_NewInt64(ctx, engine->host->now(engine) / 1000);
}

PH_JS_NATIVE(intl)
{
    static const JSCFunctionListEntry plain[] = {
        JS_CFUNC_MAGIC_DEF("localeSetting", 0, setting, false),
        JS_CFUNC_MAGIC_DEF("zoneSetting", 0, setting, true),
        JS_CFUNC_DEF("now", 0, now),
    };
    if (ph_icu_register_handles(ctx) < 0)
        return JS_EXCEPTION;
    JSValue exports = ph_js_object(ctx, plain, PH_COUNT(plain));
    for (size_t table = 0; table < PH_COUNT(tables); table++) {
        for (size_t i = 0; !JS_IsException(exports) && tables[table][i].run; i++) {
            const struct ph_icu_binding *binding = &tables[table][i];
            JSValue function =
                JS_NewCFunctionMagic(ctx, dispatch, binding->name, (int)strlen(binding->signature),
                                     JS_CFUNC_generic_magic, (int)(i * PH_COUNT(tables) + table));
            if (JS_IsException(function) ||
                JS_DefinePropertyValueStr(ctx, exports, binding->name, function, JS_PROP_C_W_E) <
                    0) {
                JS_FreeValue(ctx, exports);
                return JS_EXCEPTION;
            }
        }
    }
    return exports;
}
