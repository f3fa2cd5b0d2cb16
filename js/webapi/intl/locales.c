/* The bindings for locale IDs, what ICU knows of them, and display names. */
#include <string.h>

#include "js/webapi/intl/icu.h"

enum { MAX_ID = 1024 };

static JSValue locale_id(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    char id[MAX_ID + 1] = "";
    ph_icu.uloc_forLanguageTag(args[0].bytes, id, MAX_ID, NULL, &call->status);
    return JS_NewString(call->ctx, id);
}

static JSValue likely_subtags(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    char id[MAX_ID + 1] = "";
    UErrorCode status = U_ZERO_ERROR;
    (args[1].integer ? ph_icu.uloc_addLikelySubtags
                     : ph_icu.uloc_minimizeSubtags)(args[0].bytes, id, MAX_ID, &status);
    return JS_NewString(call->ctx, U_SUCCESS(status) ? id : args[0].bytes);
}

static JSValue keyword_type(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    const char *type =
        (args[2].integer ? ph_icu.uloc_toLegacyType
                         : ph_icu.uloc_toUnicodeLocaleType)(args[0].bytes, args[1].bytes);
    return JS_NewString(call->ctx, type ? type : args[1].bytes);
}

static JSValue is_right_to_left(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    return JS_NewBool(call->ctx, ph_icu.uloc_isRightToLeft(args[0].bytes));
}

static JSValue available(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    enum { LOCALES, COLLATIONS, CURRENCIES, COLLATOR_LOCALES };
    switch (args[0].integer) {
    case LOCALES:
        return ph_icu_list(call, ph_icu.uloc_openAvailableByType(ULOC_AVAILABLE_WITH_LEGACY_ALIASES,
                                                                 &call->status));
    case COLLATIONS:
        return ph_icu_list(call, ph_icu.ucol_getKeywordValues("collation", &call->status));
    case CURRENCIES:
        return ph_icu_list(call, ph_icu.ucurr_openISOCurrencies(UCURR_ALL, &call->status));
    case COLLATOR_LOCALES:
        return ph_icu_list(call, ph_icu.ucol_openAvailableLocales(&call->status));
    default:
        return ph_icu_list(call, ph_icu.unumsys_openAvailableNames(&call->status));
    }
}

static JSValue calendars_of(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    return ph_icu_list(call, ph_icu.ucal_getKeywordValuesForLocale("calendar", args[0].bytes,
                                                                   args[1].integer, &call->status));
}

static JSValue collations_of(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    return ph_icu_list(call, ph_icu.ucol_getKeywordValuesForLocale("collation", args[0].bytes,
                                                                   false, &call->status));
}

static JSValue alias(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    UErrorCode status = U_ZERO_ERROR;
    UResourceBundle *bundle = ph_icu.ures_openDirect(NULL, "metadata", &status);
    const char *path[] = {"alias", args[0].bytes, args[1].bytes, "replacement"};
    for (size_t i = 0; i < PH_COUNT(path); i++) {
        UResourceBundle *inner = ph_icu.ures_getByKey(bundle, path[i], NULL, &status);
        ph_icu.ures_close(bundle);
        bundle = inner;
    }
    int32_t length;
    const UChar *chars = ph_icu.ures_getString(bundle, &length, &status);
    JSValue found = U_SUCCESS(status) ? ph_icu_string(call->ctx, chars, length) : JS_UNDEFINED;
    ph_icu.ures_close(bundle);
    return found;
}

/* ---- Display names ---- */

static JSValue open_names(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    UDisplayContext contexts[] = {
        args[1].integer ? UDISPCTX_LENGTH_FULL : UDISPCTX_LENGTH_SHORT,
        args[2].integer ? UDISPCTX_DIALECT_NAMES : UDISPCTX_STANDARD_NAMES,
        args[3].integer ? UDISPCTX_SUBSTITUTE : UDISPCTX_NO_SUBSTITUTE,
    };
    return ph_icu_wrap(
        call, PH_ICU_NAMES,
        ph_icu.uldn_openForContext(args[0].bytes, contexts, PH_COUNT(contexts), &call->status),
        NULL);
}

static JSValue display_name(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    const ULocaleDisplayNames *names = args[0].handle->object;
    __typeof__(ph_icu.uldn_localeDisplayName) kinds[] = {ph_icu.uldn_localeDisplayName,
                                                         ph_icu.uldn_regionDisplayName,
                                                         ph_icu.uldn_scriptDisplayName};
    size_t kind = (size_t)args[1].integer;
    PH_ICU_WRITE(call,
                 kind < PH_COUNT(kinds)
                     ? kinds[kind](names, args[2].bytes, call->text, call->capacity, &call->status)
                     : ph_icu.uldn_keyValueDisplayName(names, "calendar", args[2].bytes, call->text,
                                                       call->capacity, &call->status));
    /* This is how ICU says that it has no name. */
    if (call->status != U_ILLEGAL_ARGUMENT_ERROR)
        return ph_icu_written(call);
    call->status = U_ZERO_ERROR;
    return JS_UNDEFINED;
}

static JSValue currency_name(struct ph_icu_call *call, const struct ph_icu_argument *args)
{
    UChar code[4] = {0};
    memcpy(code, args[1].chars, args[1].length == 3 ? 3 * sizeof(*code) : 0);
    int32_t length;
    const UChar *name =
        ph_icu.ucurr_getName(code, args[0].bytes, UCURR_LONG_NAME, NULL, &length, &call->status);
    return U_FAILURE(call->status) || name == code ? JS_UNDEFINED
                                                   : ph_icu_string(call->ctx, name, length);
}

const struct ph_icu_binding ph_icu_locale_bindings[] = {
    {"localeId", "s", locale_id},          {"likelySubtags", "sb", likely_subtags},
    {"keywordType", "ssb", keyword_type},  {"isRightToLeft", "s", is_right_to_left},
    {"available", "4", available},         {"calendarsOf", "sb", calendars_of},
    {"collationsOf", "s", collations_of},  {"alias", "ss", alias},
    {"openNames", "sbbb", open_names},     {"displayName", "M3s", display_name},
    {"currencyName", "su", currency_name}, {"", "", NULL},
};
