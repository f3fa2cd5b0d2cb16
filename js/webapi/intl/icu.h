/* ICU, opened on first use, and what the files of native:intl share. */
#ifndef PH_JS_WEBAPI_INTL_ICU_H
#define PH_JS_WEBAPI_INTL_ICU_H

#include <unicode/ubrk.h>
#include <unicode/ucal.h>
#include <unicode/ucol.h>
#include <unicode/ucurr.h>
#include <unicode/udat.h>
#include <unicode/udateintervalformat.h>
#include <unicode/udatpg.h>
#include <unicode/uldnames.h>
#include <unicode/ulistformatter.h>
#include <unicode/unumberformatter.h>
#include <unicode/unumberrangeformatter.h>
#include <unicode/unumsys.h>
#include <unicode/upluralrules.h>
#include <unicode/ureldatefmt.h>
#include <unicode/ures.h>
#include <unicode/ustring.h>

#include "base/library.h"
#include "js/host/host.h"

// clang-format off
#define PH_ICU_FUNCTIONS(X) \
    X(u_errorName) X(u_strToLower) X(u_strToUpper) \
    X(ubrk_clone) X(ubrk_close) X(ubrk_following) X(ubrk_getRuleStatus) X(ubrk_open) \
    X(ubrk_preceding) X(ubrk_setText) \
    X(ucal_clone) X(ucal_close) X(ucal_get) X(ucal_getAttribute) X(ucal_getCanonicalTimeZoneID) \
    X(ucal_getDayOfWeekType) X(ucal_getHostTimeZone) X(ucal_getKeywordValuesForLocale) \
    X(ucal_open) X(ucal_openTimeZoneIDEnumeration) X(ucal_setGregorianChange) X(ucal_setMillis) \
    X(ucfpos_close) X(ucfpos_getCategory) X(ucfpos_getField) X(ucfpos_getIndexes) X(ucfpos_open) \
    X(ucol_close) X(ucol_getAttribute) X(ucol_getKeywordValues) X(ucol_getKeywordValuesForLocale) \
    X(ucol_open) X(ucol_openAvailableLocales) X(ucol_strcoll) \
    X(ucurr_getDefaultFractionDigits) X(ucurr_getName) X(ucurr_openISOCurrencies) \
    X(udat_close) X(udat_formatCalendarForFields) X(udat_getCalendar) X(udat_open) X(udat_toPattern) \
    X(udatpg_close) X(udatpg_getBestPatternWithOptions) X(udatpg_getFieldDisplayName) \
    X(udatpg_getSkeleton) X(udatpg_open) \
    X(udtitvfmt_close) X(udtitvfmt_closeResult) X(udtitvfmt_formatCalendarToResult) \
    X(udtitvfmt_open) X(udtitvfmt_openResult) X(udtitvfmt_resultAsValue) \
    X(uenum_close) X(uenum_next) \
    X(ufieldpositer_close) X(ufieldpositer_next) X(ufieldpositer_open) \
    X(ufmtval_getString) X(ufmtval_nextPosition) \
    X(uldn_close) X(uldn_keyValueDisplayName) X(uldn_localeDisplayName) X(uldn_openForContext) \
    X(uldn_regionDisplayName) X(uldn_scriptDisplayName) \
    X(ulistfmt_close) X(ulistfmt_closeResult) X(ulistfmt_formatStringsToResult) \
    X(ulistfmt_openForType) X(ulistfmt_openResult) X(ulistfmt_resultAsValue) \
    X(uloc_addLikelySubtags) X(uloc_forLanguageTag) X(uloc_isRightToLeft) X(uloc_minimizeSubtags) \
    X(uloc_openAvailableByType) X(uloc_toLegacyType) X(uloc_toUnicodeLocaleType) \
    X(unum_open) X(unum_setAttribute) \
    X(unumf_close) X(unumf_closeResult) X(unumf_formatDecimal) X(unumf_formatDouble) \
    X(unumf_formatInt) X(unumf_openForSkeletonAndLocale) X(unumf_openResult) X(unumf_resultAsValue) \
    X(unumrf_close) X(unumrf_closeResult) X(unumrf_formatDecimalRange) \
    X(unumrf_openForSkeletonWithCollapseAndIdentityFallback) X(unumrf_openResult) \
    X(unumrf_resultAsValue) \
    X(unumsys_close) X(unumsys_getName) X(unumsys_isAlgorithmic) X(unumsys_open) \
    X(unumsys_openAvailableNames) \
    X(uplrules_close) X(uplrules_getKeywords) X(uplrules_openForType) X(uplrules_selectForRange) \
    X(uplrules_selectFormatted) \
    X(ureldatefmt_close) X(ureldatefmt_closeResult) X(ureldatefmt_formatNumericToResult) \
    X(ureldatefmt_formatToResult) X(ureldatefmt_open) X(ureldatefmt_openResult) \
    X(ureldatefmt_resultAsValue) \
    X(ures_close) X(ures_getByKey) X(ures_getString) X(ures_openDirect)
// clang-format on

extern struct ph_icu {
    PH_ICU_FUNCTIONS(PH_LIBRARY_MEMBER)
} ph_icu;

/* Fills in that table. Returns false if it threw. */
bool ph_icu_open(JSContext *ctx);

/* Each is also the letter for such an argument in a signature. */
enum ph_icu_kind {
    PH_ICU_BREAKS = 'B',
    PH_ICU_COLLATOR = 'C',
    PH_ICU_DATES = 'D',
    PH_ICU_GENERATOR = 'G',
    PH_ICU_INTERVALS = 'I',
    PH_ICU_LISTS = 'L',
    PH_ICU_NAMES = 'M',
    PH_ICU_NUMBERS = 'N',
    PH_ICU_PLURALS = 'P',
    PH_ICU_RANGES = 'R',
    PH_ICU_RELATIVE = 'T',
    PH_ICU_ZONE = 'Z',
};

/* What a JavaScript object owns. */
struct ph_icu_handle {
    enum ph_icu_kind kind;
    void *object;
    void *extra; /* what it needs beside it, such as a result to format into */
};

/* Before a runtime's first handle. Returns -1 if it threw. */
int ph_icu_register_handles(JSContext *ctx);

/* NULL for any other value. */
struct ph_icu_handle *ph_icu_handle_of(JSValueConst value);

enum { PH_ICU_MAX_ARGUMENTS = 6, PH_ICU_SHORT_TEXT = 256 };

/* By its letter in a signature. */
struct ph_icu_argument {
    union {
        const char *bytes;            /* 's' */
        const UChar *chars;           /* 'u' */
        double number;                /* 'd' */
        int32_t integer;              /* 'i'; 'b' for a boolean; a digit for 0 to that digit */
        struct ph_icu_handle *handle; /* a kind */
    };
    JSValueConst value; /* as it was given, which is all that 'v' has */
    int32_t length;     /* of 's' and 'u' */
};

/* One call from JavaScript. If `status` is a failure at its end, that is thrown. */
struct ph_icu_call {
    JSContext *ctx;
    UErrorCode status;
    UChar *text; /* see PH_ICU_WRITE() */
    int32_t length, capacity;
};

struct ph_icu_binding {
    char name[20];
    char signature[PH_ICU_MAX_ARGUMENTS + 1];
    JSValue (*run)(struct ph_icu_call *call, const struct ph_icu_argument *args);
};

/* Each ends with a zeroed row. */
extern const struct ph_icu_binding ph_icu_date_bindings[], ph_icu_locale_bindings[],
    ph_icu_number_bindings[], ph_icu_text_bindings[];

/* Calls a function of ICU that fills a buffer, again if that was too small. */
#define PH_ICU_WRITE(call, expression)                                                             \
    do                                                                                             \
        (call)->length = (expression);                                                             \
    while (ph_icu_grow(call))
bool ph_icu_grow(struct ph_icu_call *call);

/* What PH_ICU_WRITE() wrote. */
JSValue ph_icu_written(struct ph_icu_call *call);

JSValue ph_icu_string(JSContext *ctx, const UChar *chars, int32_t length);

/* An object that owns these two. They are closed at once if the call has failed. */
JSValue ph_icu_wrap(struct ph_icu_call *call, enum ph_icu_kind kind, void *object, void *extra);

/* An array of its strings. Closes it. */
JSValue ph_icu_list(struct ph_icu_call *call, UEnumeration *names);

/* Its text, or with `fields` the `Fields` of native.d.ts. */
JSValue ph_icu_formatted(struct ph_icu_call *call, const UFormattedValue *value, bool fields);

/* Appends these numbers to an array that has `*count` elements. */
void ph_icu_append(JSContext *ctx, JSValueConst array, uint32_t *count, const int32_t field[4]);

#endif
