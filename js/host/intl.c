/*
 * Gives a realm `Intl`, and the language's methods that depend on a locale. Each only leads to
 * webapi/intl/, which is loaded into that realm when the first of them is used.
 */
#include <stdio.h>
#include <string.h>

#include "js/host/builtins.h"

/* The places in what webapi/intl/entry.js exports. */
enum {
    MEMBER,
    CANONICAL_LOCALES,
    SUPPORTED_VALUES,
    ARRAY,
    TYPED_ARRAY,
    NUMBER,
    BIGINT,
    DATE_AND_TIME,
    DATE,
    TIME,
    LOWER_CASE,
    UPPER_CASE,
    COMPARE,
    LAST_LOCALE, /* of a localeCompare() that had no options */
    LAST_COMPARER,
};

/* A class has a prototype in each realm. These two have no objects, and keep a value there. */
static JSClassID modules_slot, entry_slot;

static JSValue require(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv);

/* Fills in `module.exports`. Returns -1 if it threw. */
static int load(JSContext *ctx, JSValueConst name, JSValueConst module)
{
    const char *text = JS_ToCString(ctx, name);
    if (!text)
        return -1;
    char path[64];
    bool relative = strncmp(text, "./", 2) == 0;
    snprintf(path, sizeof(path), "%s%s", relative ? "webapi/intl/" : "", text + (relative ? 2 : 0));
    JS_FreeCString(ctx, text);
    JSValue function = JS_NewCFunction(ctx, require, "require", 1);
    int status = JS_IsException(function) ? -1 : ph_js_load_builtin(ctx, path, function, module);
    JS_FreeValue(ctx, function);
    return status;
}

/* Our other modules exist only in the main realm, so these may use none of them. */
static JSValue require(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    JSAtom name = JS_ValueToAtom(ctx, argv[0]);
    JSValue modules = JS_GetClassProto(ctx, modules_slot);
    JSValue module = JS_GetProperty(ctx, modules, name);
    if (JS_IsUndefined(module)) {
        module = JS_NewObjectProto(ctx, JS_NULL);
        if (JS_IsException(module) || load(ctx, argv[0], module) < 0 ||
            JS_SetProperty(ctx, modules, name, JS_DupValue(ctx, module)) < 0) {
            JS_FreeValue(ctx, module);
            module = JS_EXCEPTION;
        }
    }
    JSValue exports = JS_GetPropertyStr(ctx, module, "exports");
    JS_FreeValues(ctx, module, modules);
    JS_FreeAtom(ctx, name);
    return exports;
}

static JSValue entry_of(JSContext *ctx)
{
    JSValue entry = JS_GetClassProto(ctx, entry_slot);
    if (!JS_IsNull(entry))
        return entry;
    JSValue modules = JS_NewObjectProto(ctx, JS_NULL);
    if (JS_IsException(modules))
        return modules;
    JS_SetClassProto(ctx, modules_slot, modules);
    JSValue name = JS_NewString(ctx, "./entry.js");
    entry = JS_IsException(name) ? name : require(ctx, JS_UNDEFINED, 1, &name);
    JS_FreeValue(ctx, name);
    if (!JS_IsException(entry))
        JS_SetClassProto(ctx, entry_slot, JS_DupValue(ctx, entry));
    return entry;
}

static JSValue forward(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int place)
{
    JSValue entry = entry_of(ctx);
    JSValue function = JS_GetPropertyUint32(ctx, entry, (uint32_t)place);
    JSValue result = JS_IsException(function) ? function : JS_Call(ctx, function, self, argc, argv);
    JS_FreeValue(ctx, function);
    JS_FreeValue(ctx, entry);
    return result;
}

/* A sort asks for one locale again and again, and then runs none of our JavaScript. */
static JSValue locale_compare(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    JSValue entry = entry_of(ctx);
    JSValue last = JS_GetPropertyUint32(ctx, entry, LAST_LOCALE);
    bool same = JS_IsString(self) && (argc < 3 || JS_IsUndefined(argv[2])) &&
                JS_IsStrictEqual(ctx, last, argc > 1 ? argv[1] : JS_UNDEFINED);
    JSValue function = JS_GetPropertyUint32(ctx, entry, same ? LAST_COMPARER : COMPARE);
    JSValue result = JS_IsException(function) ? function
                     : same
                         ? JS_Call(ctx, function, JS_UNDEFINED, 2, (JSValueConst[]){self, argv[0]})
                         : JS_Call(ctx, function, self, argc, argv);
    JS_FreeValues(ctx, function, last, entry);
    return result;
}

// clang-format off
#define CONSTRUCTORS(X) \
    X(0, DateTimeFormat) X(1, NumberFormat) X(2, Collator) X(3, PluralRules) \
    X(4, RelativeTimeFormat) X(5, ListFormat) X(6, Locale) X(7, DisplayNames) X(8, Segmenter) \
    X(9, DurationFormat)
// clang-format on
#define NAME(number, name) #name,
#define ACCESSOR(number, name) JS_CGETSET_MAGIC_DEF(#name, get_member, set_member, number),

static const char member_names[][20] = {CONSTRUCTORS(NAME)};

/* Either accessor leaves a plain property in its place, unless `Intl` has been frozen. */
static JSValue set_member(JSContext *ctx, JSValueConst self, JSValueConst value, int number)
{
    int flags = JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE;
    return JS_DefinePropertyValueStr(ctx, self, member_names[number], JS_DupValue(ctx, value),
                                     flags) < 0
               ? JS_EXCEPTION
               : JS_UNDEFINED;
}

static JSValue get_member(JSContext *ctx, JSValueConst self, int number)
{
    JSValue name = JS_NewString(ctx, member_names[number]);
    JSValue value = JS_IsException(name) ? name : forward(ctx, self, 1, &name, MEMBER);
    JS_FreeValue(ctx, name);
    if (JS_IsException(value) || !JS_IsException(set_member(ctx, self, value, number)))
        return value;
    JS_FreeValue(ctx, value);
    return JS_EXCEPTION;
}

static const JSCFunctionListEntry members[] = {
    JS_CFUNC_MAGIC_DEF("getCanonicalLocales", 1, forward, CANONICAL_LOCALES),
    JS_CFUNC_MAGIC_DEF("supportedValuesOf", 1, forward, SUPPORTED_VALUES),
    JS_PROP_STRING_DEF("[Symbol.toStringTag]", "Intl", JS_PROP_CONFIGURABLE),
    CONSTRUCTORS(ACCESSOR)};

static const struct {
    char owner[12];
    JSCFunctionListEntry method;
} methods[] = {
    {"Array", JS_CFUNC_MAGIC_DEF("toLocaleString", 0, forward, ARRAY)},
    {"Uint8Array", JS_CFUNC_MAGIC_DEF("toLocaleString", 0, forward, TYPED_ARRAY)},
    {"Number", JS_CFUNC_MAGIC_DEF("toLocaleString", 0, forward, NUMBER)},
    {"BigInt", JS_CFUNC_MAGIC_DEF("toLocaleString", 0, forward, BIGINT)},
    {"Date", JS_CFUNC_MAGIC_DEF("toLocaleString", 0, forward, DATE_AND_TIME)},
    {"Date", JS_CFUNC_MAGIC_DEF("toLocaleDateString", 0, forward, DATE)},
    {"Date", JS_CFUNC_MAGIC_DEF("toLocaleTimeString", 0, forward, TIME)},
    {"String", JS_CFUNC_MAGIC_DEF("toLocaleLowerCase", 0, forward, LOWER_CASE)},
    {"String", JS_CFUNC_MAGIC_DEF("toLocaleUpperCase", 0, forward, UPPER_CASE)},
    {"String", JS_CFUNC_DEF("localeCompare", 1, locale_compare)},
};

/* The engine makes a listed function only when it is first read. Returns false if it threw. */
static bool replace(JSContext *ctx, JSValueConst global, const char *owner,
                    const JSCFunctionListEntry *method)
{
    JSValue constructor = JS_GetPropertyStr(ctx, global, owner);
    JSValue own = JS_GetPropertyStr(ctx, constructor, "prototype");
    JSValue holder =
        method->magic == TYPED_ARRAY ? JS_GetPrototype(ctx, own) : JS_DupValue(ctx, own);
    JSAtom name = JS_NewAtom(ctx, method->name);
    bool replaced = JS_IsObject(holder) && JS_DeleteProperty(ctx, holder, name, 0) >= 0 &&
                    JS_SetPropertyFunctionList(ctx, holder, method, 1) == 0;
    JS_FreeAtom(ctx, name);
    JS_FreeValues(ctx, constructor, own, holder);
    return replaced;
}

bool ph_js_intl_install(JSContext *ctx)
{
    static const JSClassDef slot = {.class_name = "Object"};
    static const JSCFunctionListEntry intl =
        JS_OBJECT_DEF("Intl", members, PH_COUNT(members), JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE);
    JSValue global = JS_GetGlobalObject(ctx);
    bool whole = ph_engine_register_class(ctx, &modules_slot, &slot) == 0 &&
                 ph_engine_register_class(ctx, &entry_slot, &slot) == 0 &&
                 JS_SetPropertyFunctionList(ctx, global, &intl, 1) == 0;
    for (size_t i = 0; whole && i < PH_COUNT(methods); i++)
        whole = replace(ctx, global, methods[i].owner, &methods[i].method);
    JS_FreeValue(ctx, global);
    return whole;
}
