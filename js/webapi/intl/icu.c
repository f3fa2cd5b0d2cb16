/* native:intl, as native.d.ts describes it: arguments, handles and results for the bindings. */
#include "js/webapi/intl/icu.h"

#include <stdlib.h>
#include <string.h>

struct ph_icu ph_icu;

static struct ph_library library = {.file = "libicui18n.so." U_ICU_VERSION_SHORT,
                                    .names = PH_ICU_FUNCTIONS(PH_LIBRARY_NAME),
                                    .table = &ph_icu};

/* ---- Handles ---- */

static JSClassID handle_class;

static void close_handle(const struct ph_icu_handle *handle)
{
    switch (handle->kind) {
    case PH_ICU_BREAKS:
        ph_icu.ubrk_close(handle->object);
        free(handle->extra);
        break;
    case PH_ICU_COLLATOR:
        ph_icu.ucol_close(handle->object);
        break;
    case PH_ICU_DATES:
        ph_icu.udat_close(handle->object);
        ph_icu.ucal_close(handle->extra);
        break;
    case PH_ICU_GENERATOR:
        ph_icu.udatpg_close(handle->object);
        break;
    case PH_ICU_INTERVALS:
        ph_icu.udtitvfmt_close(handle->object);
        ph_icu.udtitvfmt_closeResult(handle->extra);
        break;
    case PH_ICU_LISTS:
        ph_icu.ulistfmt_close(handle->object);
        ph_icu.ulistfmt_closeResult(handle->extra);
        break;
    case PH_ICU_NAMES:
        ph_icu.uldn_close(handle->object);
        break;
    case PH_ICU_NUMBERS:
        ph_icu.unumf_close(handle->object);
        ph_icu.unumf_closeResult(handle->extra);
        break;
    case PH_ICU_PLURALS:
        ph_icu.uplrules_close(handle->object);
        break;
    case PH_ICU_RANGES:
        ph_icu.unumrf_close(handle->object);
        ph_icu.unumrf_closeResult(handle->extra);
        break;
    case PH_ICU_RELATIVE:
        ph_icu.ureldatefmt_close(handle->object);
        ph_icu.ureldatefmt_closeResult(handle->extra);
        break;
    case PH_ICU_ZONE:
        free(handle->object);
        break;
    }
}

static void finalize(JSRuntime *rt, JSValueConst object)
{
    struct ph_icu_handle *handle = JS_GetOpaque(object, handle_class);
    if (handle)
        close_handle(handle);
    js_free_rt(rt, handle);
}

JSValue ph_icu_wrap(struct ph_icu_call *call, enum ph_icu_kind kind, void *object, void *extra)
{
    struct ph_icu_handle owned = {kind, object, extra};
    JSValue wrapper = U_FAILURE(call->status)
                          ? JS_UNDEFINED
                          : JS_NewObjectProtoClass(call->ctx, JS_NULL, handle_class);
    struct ph_icu_handle *handle =
        JS_IsObject(wrapper) ? js_malloc(call->ctx, sizeof(owned)) : NULL;
    if (!handle) {
        close_handle(&owned);
        JS_FreeValue(call->ctx, wrapper);
        return JS_EXCEPTION;
    }
    *handle = owned;
    JS_SetOpaque(wrapper, handle);
    return wrapper;
}

/* ---- Results ---- */

bool ph_icu_grow(struct ph_icu_call *call)
{
    if (call->status != U_BUFFER_OVERFLOW_ERROR || call->capacity > PH_ICU_SHORT_TEXT ||
        call->length <= call->capacity)
        return false;
    UChar *text = malloc((size_t)call->length * sizeof(*text));
    if (!text)
        return false;
    call->text = text;
    call->capacity = call->length;
    call->status = U_ZERO_ERROR;
    return true;
}

JSValue ph_icu_string(JSContext *ctx, const UChar *chars, int32_t length)
{
    /* The engine keeps ASCII in half the room, and is quicker with it. */
    char ascii[PH_ICU_SHORT_TEXT];
    int32_t count = 0;
    for (; count < length && count < PH_ICU_SHORT_TEXT && chars[count] < 0x80; count++)
        ascii[count] = (char)chars[count];
    return count == length ? JS_NewStringLen(ctx, length ? ascii : "", (size_t)length)
                           : JS_NewStringUTF16(ctx, chars, (size_t)length);
}

JSValue ph_icu_written(struct ph_icu_call *call)
{
    return U_FAILURE(call->status) ? JS_UNDEFINED
                                   : ph_icu_string(call->ctx, call->text, call->length);
}

JSValue ph_icu_list(struct ph_icu_call *call, UEnumeration *names)
{
    JSValue list = JS_NewArray(call->ctx);
    uint32_t count = 0;
    for (const char *name; (name = ph_icu.uenum_next(names, NULL, &call->status));)
        JS_DefinePropertyValueUint32(call->ctx, list, count++, JS_NewString(call->ctx, name),
                                     JS_PROP_C_W_E);
    ph_icu.uenum_close(names);
    return list;
}

void ph_icu_append(JSContext *ctx, JSValueConst array, uint32_t *count, const int32_t field[4])
{
    for (int i = 0; i < 4; i++)
        JS_DefinePropertyValueUint32(ctx, array, (*count)++, JS_NewInt32(ctx, field[i]),
                                     JS_PROP_C_W_E);
}

JSValue ph_icu_formatted(struct ph_icu_call *call, const UFormattedValue *value, bool fields)
{
    UErrorCode *status = &call->status;
    int32_t length = 0;
    const UChar *chars =
        U_FAILURE(*status) ? NULL : ph_icu.ufmtval_getString(value, &length, status);
    if (U_FAILURE(*status))
        return JS_UNDEFINED;
    JSValue text = ph_icu_string(call->ctx, chars, length);
    if (!fields || JS_IsException(text))
        return text;
    JSValue list = JS_NewArrayFrom(call->ctx, 1, &text);
    UConstrainedFieldPosition *at = ph_icu.ucfpos_open(status);
    for (uint32_t count = 1; at && ph_icu.ufmtval_nextPosition(value, at, status);) {
        int32_t field[] = {ph_icu.ucfpos_getCategory(at, status),
                           ph_icu.ucfpos_getField(at, status), 0, 0};
        ph_icu.ucfpos_getIndexes(at, &field[2], &field[3], status);
        ph_icu_append(call->ctx, list, &count, field);
    }
    ph_icu.ucfpos_close(at);
    return list;
}

/* ---- Calls ---- */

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
    } else if ((to->handle = JS_GetOpaque(value, handle_class)) && (char)to->handle->kind == type) {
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
    if (!library.ready && !ph_library_open(&library))
        return JS_ThrowPlainError(ctx, "Intl needs %s: install libicu" U_ICU_VERSION_SHORT,
                                  library.file);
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
    static const JSClassDef definition = {.class_name = "Object", .finalizer = finalize};
    static const JSCFunctionListEntry plain[] = {
        JS_CFUNC_MAGIC_DEF("localeSetting", 0, setting, false),
        JS_CFUNC_MAGIC_DEF("zoneSetting", 0, setting, true),
        JS_CFUNC_DEF("now", 0, now),
    };
    if (ph_engine_register_class(ctx, &handle_class, &definition) < 0)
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
