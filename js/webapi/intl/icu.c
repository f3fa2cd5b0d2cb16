#include "js/webapi/intl/icu.h"

#include <stdlib.h>

struct ph_icu ph_icu;

static struct ph_library library = {.file = "libicui18n.so." U_ICU_VERSION_SHORT,
                                    .names = PH_ICU_FUNCTIONS(PH_LIBRARY_NAME),
                                    .table = &ph_icu};

bool ph_icu_open(JSContext *ctx)
{
    if (ph_library_open(&library))
        return true;
    JS_ThrowPlainError(ctx, "Intl needs %s: install libicu" U_ICU_VERSION_SHORT, library.file);
    return false;
}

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

int ph_icu_register_handles(JSContext *ctx)
{
    static const JSClassDef definition = {.class_name = "Object", .finalizer = finalize};
    return ph_engine_register_class(ctx, &handle_class, &definition);
}

struct ph_icu_handle *ph_icu_handle_of(JSValueConst value)
{
    return JS_GetOpaque(value, handle_class);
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
