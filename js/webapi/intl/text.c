/* The bindings that compare, split, join and change the case of text. */
#include <stdlib.h>
#include <string.h>

#include "js/webapi/intl/icu.h"

/* ---- Collation ---- */

static JSValue open_collator(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    return ph_icu_wrap(call, PH_ICU_COLLATOR, ph_icu.ucol_open(args[0].bytes, &call->status), NULL);
}

static JSValue collator_attribute(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    return JS_NewInt32(call->ctx, ph_icu.ucol_getAttribute(args[0].handle->object, args[1].integer,
                                                           &call->status));
}

/* A sort calls this millions of times, so it is a function of its own for each collator. */
static JSValue compare(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int magic,
                       JSValue *data)
{
    (void)self, (void)argc, (void)magic;
    const struct ph_icu_handle *collator = ph_icu_handle_of(data[0]);
    size_t first_length, second_length;
    const UChar *first = JS_ToCStringLenUTF16(ctx, &first_length, argv[0]);
    const UChar *second = first ? JS_ToCStringLenUTF16(ctx, &second_length, argv[1]) : NULL;
    JSValue order =
        second
            ? JS_NewInt32(ctx, ph_icu.ucol_strcoll(collator->object, first, (int32_t)first_length,
                                                   second, (int32_t)second_length))
            : JS_EXCEPTION;
    JS_FreeCStringUTF16(ctx, first);
    JS_FreeCStringUTF16(ctx, second);
    return order;
}

static JSValue comparer(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    return JS_NewCFunctionData(call->ctx, compare, 2, 0, 1, (JSValueConst[]){args[0].value});
}

static JSValue change_case(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    PH_ICU_WRITE(call, (args[2].integer ? ph_icu.u_strToUpper : ph_icu.u_strToLower)(
                           call->text, call->capacity, args[0].chars, args[0].length, args[1].bytes,
                           &call->status));
    return ph_icu_written(call);
}

/* ---- Segments ---- */

static JSValue open_breaks(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    return ph_icu_wrap(call, PH_ICU_BREAKS,
                       ph_icu.ubrk_open(args[1].integer, args[0].bytes, NULL, 0, &call->status),
                       NULL);
}

static JSValue breaks_in(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    UBreakIterator *breaks = ph_icu.ubrk_clone(args[0].handle->object, &call->status);
    size_t size = (size_t)args[1].length * sizeof(UChar);
    UChar *text = malloc(size + 1);
    if (breaks && text)
        ph_icu.ubrk_setText(breaks, memcpy(text, args[1].chars, size), args[1].length,
                            &call->status);
    else
        call->status = U_MEMORY_ALLOCATION_ERROR;
    return ph_icu_wrap(call, PH_ICU_BREAKS, breaks, text);
}

static JSValue break_after(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    return JS_NewInt32(call->ctx, ph_icu.ubrk_following(args[0].handle->object, args[1].integer));
}

static JSValue break_before(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    return JS_NewInt32(call->ctx, ph_icu.ubrk_preceding(args[0].handle->object, args[1].integer));
}

static JSValue ended_word(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    return JS_NewBool(call->ctx,
                      ph_icu.ubrk_getRuleStatus(args[0].handle->object) >= UBRK_WORD_NONE_LIMIT);
}

/* ---- Lists ---- */

static JSValue open_lists(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    UListFormatter *format =
        ph_icu.ulistfmt_openForType(args[0].bytes, args[1].integer, args[2].integer, &call->status);
    return ph_icu_wrap(call, PH_ICU_LISTS, format, ph_icu.ulistfmt_openResult(&call->status));
}

static JSValue format_list(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    const struct ph_icu_handle *lists = args[0].handle;
    size_t size;
    const int32_t *lengths = (const void *)ph_js_bytes(call->ctx, args[2].value, &size);
    if (!lengths)
        return JS_EXCEPTION;
    size_t count =
        JS_GetTypedArrayType(args[2].value) == JS_TYPED_ARRAY_INT32 ? size / sizeof(*lengths) : 0;
    const UChar **items = calloc(count + 1, sizeof(*items));
    if (!items)
        return JS_ThrowOutOfMemory(call->ctx);
    int32_t start = 0;
    for (size_t i = 0; i < count && U_SUCCESS(call->status); i++) {
        items[i] = args[1].chars + start;
        if (lengths[i] < 0 || lengths[i] > args[1].length - start)
            call->status = U_ILLEGAL_ARGUMENT_ERROR;
        else
            start += lengths[i];
    }
    ph_icu.ulistfmt_formatStringsToResult(lists->object, items, lengths, (int32_t)count,
                                          lists->extra, &call->status);
    free((void *)items);
    return ph_icu_formatted(call, ph_icu.ulistfmt_resultAsValue(lists->extra, &call->status),
                            args[3].integer);
}

const struct ph_icu_binding ph_icu_text_bindings[] = {
    {"openCollator", "s", open_collator}, {"collatorAttribute", "C7", collator_attribute},
    {"comparer", "C", comparer},          {"changeCase", "usb", change_case},
    {"openBreaks", "s3", open_breaks},    {"breaksIn", "Bu", breaks_in},
    {"breakAfter", "Bi", break_after},    {"breakBefore", "Bi", break_before},
    {"endedWord", "B", ended_word},       {"openLists", "s22", open_lists},
    {"formatList", "Luvb", format_list},  {"", "", NULL},
};
