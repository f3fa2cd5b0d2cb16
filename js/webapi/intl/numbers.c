/* The bindings for numbers, plurals and relative times. */
#include <string.h>

#include "js/webapi/intl/icu.h"

static JSValue open_numbers(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    UNumberFormatter *format = ph_icu.unumf_openForSkeletonAndLocale(args[1].chars, args[1].length,
                                                                     args[0].bytes, &call->status);
    return ph_icu_wrap(call, PH_ICU_NUMBERS, format, ph_icu.unumf_openResult(&call->status));
}

/* Leaves the result in the handle. */
static void format_into(struct ph_icu_call *call, const struct ph_icu_handle *numbers,
                        JSValueConst value)
{
    if (JS_VALUE_GET_TAG(value) == JS_TAG_INT) {
        ph_icu.unumf_formatInt(numbers->object, JS_VALUE_GET_INT(value), numbers->extra,
                               &call->status);
    } else if (JS_IsNumber(value)) {
        ph_icu.unumf_formatDouble(numbers->object, JS_VALUE_GET_FLOAT64(value), numbers->extra,
                                  &call->status);
    } else {
        const char *digits = JS_IsString(value) ? JS_ToCString(call->ctx, value) : NULL;
        if (digits)
            ph_icu.unumf_formatDecimal(numbers->object, digits, (int32_t)strlen(digits),
                                       numbers->extra, &call->status);
        else
            call->status = U_ILLEGAL_ARGUMENT_ERROR;
        JS_FreeCString(call->ctx, digits);
    }
}

static JSValue format_number(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    format_into(call, args[0].handle, args[1].value);
    return ph_icu_formatted(call, ph_icu.unumf_resultAsValue(args[0].handle->extra, &call->status),
                            args[2].integer);
}

static JSValue open_ranges(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    UNumberRangeFormatter *format = ph_icu.unumrf_openForSkeletonWithCollapseAndIdentityFallback(
        args[1].chars, args[1].length, UNUM_RANGE_COLLAPSE_AUTO,
        UNUM_IDENTITY_FALLBACK_APPROXIMATELY, args[0].bytes, NULL, &call->status);
    return ph_icu_wrap(call, PH_ICU_RANGES, format, ph_icu.unumrf_openResult(&call->status));
}

/* The first three arguments are a handle, which takes the result, and the two ends. */
static void format_range_into(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    const struct ph_icu_handle *ranges = args[0].handle;
    ph_icu.unumrf_formatDecimalRange(ranges->object, args[1].bytes, args[1].length, args[2].bytes,
                                     args[2].length, ranges->extra, &call->status);
}

static JSValue format_range(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    format_range_into(call, args);
    return ph_icu_formatted(call, ph_icu.unumrf_resultAsValue(args[0].handle->extra, &call->status),
                            args[3].integer);
}

static JSValue currency_digits(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    return JS_NewInt32(
        call->ctx,
        args[0].length == 3
            ? ph_icu.ucurr_getDefaultFractionDigits(
                  (UChar[]){args[0].chars[0], args[0].chars[1], args[0].chars[2], 0}, &call->status)
            : 2);
}

static JSValue numbering_system(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    UErrorCode status = U_ZERO_ERROR;
    UNumberingSystem *system = ph_icu.unumsys_open(args[0].bytes, &status);
    bool simple = U_SUCCESS(status) && !ph_icu.unumsys_isAlgorithmic(system);
    JSValue name = simple ? JS_NewString(call->ctx, ph_icu.unumsys_getName(system)) : JS_UNDEFINED;
    ph_icu.unumsys_close(system);
    return name;
}

/* ---- Plurals ---- */

static JSValue open_plurals(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    return ph_icu_wrap(call, PH_ICU_PLURALS,
                       ph_icu.uplrules_openForType(args[0].bytes, args[1].integer, &call->status),
                       NULL);
}

static JSValue plural_categories(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    return ph_icu_list(call, ph_icu.uplrules_getKeywords(args[0].handle->object, &call->status));
}

static JSValue select_plural(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    format_into(call, args[0].handle, args[1].value);
    PH_ICU_WRITE(call,
                 ph_icu.uplrules_selectFormatted(args[2].handle->object, args[0].handle->extra,
                                                 call->text, call->capacity, &call->status));
    return ph_icu_written(call);
}

static JSValue select_range(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    format_range_into(call, args);
    PH_ICU_WRITE(call, ph_icu.uplrules_selectForRange(args[3].handle->object, args[0].handle->extra,
                                                      call->text, call->capacity, &call->status));
    return ph_icu_written(call);
}

/* ---- Relative times ---- */

static JSValue open_relative(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    UNumberFormat *numbers =
        ph_icu.unum_open(UNUM_DECIMAL, NULL, 0, args[0].bytes, NULL, &call->status);
    if (numbers)
        ph_icu.unum_setAttribute(numbers, UNUM_MINIMUM_GROUPING_DIGITS,
                                 UNUM_MINIMUM_GROUPING_DIGITS_AUTO);
    URelativeDateTimeFormatter *format = ph_icu.ureldatefmt_open(
        args[0].bytes, numbers, args[1].integer, UDISPCTX_CAPITALIZATION_NONE, &call->status);
    return ph_icu_wrap(call, PH_ICU_RELATIVE, format, ph_icu.ureldatefmt_openResult(&call->status));
}

static JSValue format_relative(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    const struct ph_icu_handle *relative = args[0].handle;
    (args[3].integer ? ph_icu.ureldatefmt_formatNumericToResult
                     : ph_icu.ureldatefmt_formatToResult)(
        relative->object, args[1].number, args[2].integer, relative->extra, &call->status);
    return ph_icu_formatted(call, ph_icu.ureldatefmt_resultAsValue(relative->extra, &call->status),
                            args[4].integer);
}

const struct ph_icu_binding ph_icu_number_bindings[] = {
    {"openNumbers", "su", open_numbers},
    {"formatNumber", "Nvb", format_number},
    {"openRanges", "su", open_ranges},
    {"formatRange", "Rssb", format_range},
    {"currencyDigits", "u", currency_digits},
    {"numberingSystem", "s", numbering_system},
    {"openPlurals", "s1", open_plurals},
    {"pluralCategories", "P", plural_categories},
    {"selectPlural", "NvP", select_plural},
    {"selectRange", "RssP", select_range},
    {"openRelative", "s2", open_relative},
    {"formatRelative", "Td7bb", format_relative},
    {"", "", NULL},
};
