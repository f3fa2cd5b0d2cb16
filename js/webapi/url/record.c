#include "js/webapi/url/record.h"

#include <errno.h>
#include <stdlib.h>

/* It holds no objects, so the collector need not see into it. */
struct record {
    JSValue fields[PH_URL_PART_COUNT]; /* strings, or null for a part that is not there */
    JSValue href;                      /* undefined until it is asked for */
    bool opaque;
};

static JSClassID record_class;

static void finalize(JSRuntime *rt, JSValue self)
{
    struct record *record = JS_GetOpaque(self, record_class);
    for (size_t i = 0; i < PH_URL_PART_COUNT; i++)
        JS_FreeValueRT(rt, record->fields[i]);
    JS_FreeValueRT(rt, record->href);
    js_free_rt(rt, record);
}

JSValue ph_js_url_result(JSContext *ctx, struct ph_buffer *out, int error)
{
    JSValue result;
    if (out->failed || error == -ENOMEM)
        result = JS_ThrowOutOfMemory(ctx);
    else if (error == -ELIBACC)
        result = JS_ThrowTypeError(ctx, "an international name needs libidn2, which is missing");
    else if (error)
        result = error == -E2BIG ? JS_NULL : JS_UNDEFINED;
    else
        result = JS_NewStringLen(ctx, out->size ? out->bytes : "", out->size);
    ph_buffer_free(out);
    return result;
}

static JSValue new_record(JSContext *ctx, const struct ph_url *url)
{
    struct record *record = js_malloc(ctx, sizeof(*record));
    JSValue self = record ? JS_NewObjectClass(ctx, (int)record_class) : JS_EXCEPTION;
    if (JS_IsException(self)) {
        js_free(ctx, record);
        return self;
    }
    bool threw = false;
    for (size_t i = 0; i < PH_URL_PART_COUNT; i++) {
        struct ph_span part = url->parts[i];
        record->fields[i] = part.at ? JS_NewStringLen(ctx, part.at, part.size) : JS_NULL;
        threw |= JS_IsException(record->fields[i]);
    }
    record->href = JS_UNDEFINED;
    record->opaque = url->opaque;
    JS_SetOpaque(self, record);
    if (threw)
        JS_FreeValue(ctx, self);
    return threw ? JS_EXCEPTION : self;
}

/* Returns false if it threw. Call return_parts() either way. */
static bool borrow_parts(JSContext *ctx, const struct record *record, struct ph_url *url)
{
    *url = (struct ph_url){.opaque = record->opaque};
    for (size_t i = 0; i < PH_URL_PART_COUNT; i++)
        if (!JS_IsNull(record->fields[i]) &&
            !(url->parts[i] = ph_span_of(ctx, record->fields[i])).at)
            return false;
    return true;
}

static void return_parts(JSContext *ctx, const struct ph_url *url)
{
    for (size_t i = 0; i < PH_URL_PART_COUNT; i++)
        JS_FreeCString(ctx, url->parts[i].at);
}

JSValue ph_js_url_parse(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    const struct record *record = JS_GetOpaque(argv[1], record_class);
    struct ph_span text = ph_span_of(ctx, argv[0]);
    struct ph_url base, url;
    JSValue result = JS_EXCEPTION;
    if ((!record || borrow_parts(ctx, record, &base)) && text.at) {
        int error = ph_url_parse(&url, text, record ? &base : NULL);
        result =
            error ? ph_js_url_result(ctx, &(struct ph_buffer){0}, error) : new_record(ctx, &url);
        free(url.memory);
    }
    if (record)
        return_parts(ctx, &base);
    JS_FreeCString(ctx, text.at);
    return result;
}

static JSValue get_field(JSContext *ctx, JSValueConst self, int field)
{
    const struct record *record = JS_GetOpaque(self, record_class);
    return JS_DupValue(ctx, record->fields[field]);
}

static JSValue get_opaque(JSContext *ctx, JSValueConst self)
{
    const struct record *record = JS_GetOpaque(self, record_class);
    return JS_NewBool(ctx, record->opaque);
}

static JSValue set_field(JSContext *ctx, JSValueConst self, JSValueConst value, int field)
{
    struct record *record = JS_GetOpaque(self, record_class);
    if (!JS_IsString(value) && !JS_IsNull(value))
        return JS_ThrowTypeError(ctx, "a part of a URL must be a string");
    JS_FreeValue(ctx, record->fields[field]);
    JS_FreeValue(ctx, record->href);
    record->fields[field] = JS_DupValue(ctx, value);
    record->href = JS_UNDEFINED;
    return JS_UNDEFINED;
}

static JSValue serialize(JSContext *ctx, const struct record *record)
{
    struct ph_url url;
    struct ph_buffer text = {0};
    bool whole = borrow_parts(ctx, record, &url);
    if (whole)
        ph_url_serialize(&text, &url);
    return_parts(ctx, &url);
    return whole ? ph_js_url_result(ctx, &text, 0) : JS_EXCEPTION;
}

static JSValue get_href(JSContext *ctx, JSValueConst self)
{
    struct record *record = JS_GetOpaque(self, record_class);
    if (!JS_IsString(record->href))
        record->href = serialize(ctx, record);
    return JS_DupValue(ctx, record->href);
}

int ph_js_url_record_class(JSContext *ctx)
{
    static const JSClassDef definition = {"UrlRecord", .finalizer = finalize};
    static const JSCFunctionListEntry members[] = {
        JS_CGETSET_MAGIC_DEF("scheme", get_field, set_field, PH_URL_SCHEME),
        JS_CGETSET_MAGIC_DEF("username", get_field, set_field, PH_URL_USERNAME),
        JS_CGETSET_MAGIC_DEF("password", get_field, set_field, PH_URL_PASSWORD),
        JS_CGETSET_MAGIC_DEF("host", get_field, set_field, PH_URL_HOST),
        JS_CGETSET_MAGIC_DEF("port", get_field, set_field, PH_URL_PORT),
        JS_CGETSET_MAGIC_DEF("path", get_field, set_field, PH_URL_PATH),
        JS_CGETSET_MAGIC_DEF("query", get_field, set_field, PH_URL_QUERY),
        JS_CGETSET_MAGIC_DEF("fragment", get_field, set_field, PH_URL_FRAGMENT),
        JS_CGETSET_DEF("opaque", get_opaque, NULL),
        JS_CGETSET_DEF("href", get_href, NULL),
    };
    return ph_js_class(ctx, &record_class, &definition, members, PH_COUNT(members));
}
