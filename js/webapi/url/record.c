/* A URL's parts as an object, which is several times quicker to make than a plain one. */
#include "js/webapi/url/url.h"

/* It holds no objects, so the collector need not see into it. */
struct record {
    JSValue fields[PH_URL_FIELD_COUNT];
    JSValue href; /* undefined until it is asked for */
};

static JSClassID record_class;

static void finalize(JSRuntime *rt, JSValue self)
{
    struct record *record = JS_GetOpaque(self, record_class);
    for (size_t i = 0; i < PH_URL_FIELD_COUNT; i++)
        JS_FreeValueRT(rt, record->fields[i]);
    JS_FreeValueRT(rt, record->href);
    js_free_rt(rt, record);
}

JSValue ph_url_record_new(JSContext *ctx, JSValueConst fields[PH_URL_FIELD_COUNT])
{
    struct record *record = js_malloc(ctx, sizeof(*record));
    JSValue self = record ? JS_NewObjectClass(ctx, (int)record_class) : JS_EXCEPTION;
    if (JS_IsException(self)) {
        js_free(ctx, record);
        return self;
    }
    for (size_t i = 0; i < PH_URL_FIELD_COUNT; i++)
        record->fields[i] = JS_DupValue(ctx, fields[i]);
    record->href = JS_UNDEFINED;
    JS_SetOpaque(self, record);
    return self;
}

const JSValue *ph_url_record_fields(JSValueConst self)
{
    const struct record *record = JS_GetOpaque(self, record_class);
    return record ? record->fields : NULL;
}

static JSValue get_field(JSContext *ctx, JSValueConst self, int field)
{
    return JS_DupValue(ctx, ph_url_record_fields(self)[field]);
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

static char *put(char *out, const char *before, struct ph_span part)
{
    while (*before)
        *out++ = *before++;
    return mempcpy(out, part.at, part.size);
}

/* A part that is null has no `at`. */
static char *put_parts(char *out, const struct ph_span *parts)
{
    out = stpcpy(put(out, "", parts[PH_URL_SCHEME]), ":");
    if (parts[PH_URL_HOST].at) {
        out = put(out, "//", parts[PH_URL_USERNAME]);
        if (parts[PH_URL_PASSWORD].size)
            out = put(out, ":", parts[PH_URL_PASSWORD]);
        bool credentials = parts[PH_URL_USERNAME].size || parts[PH_URL_PASSWORD].size;
        out = put(out, credentials ? "@" : "", parts[PH_URL_HOST]);
        if (parts[PH_URL_PORT].size)
            out = put(out, ":", parts[PH_URL_PORT]);
    }
    bool reads_as_host = !parts[PH_URL_HOST].at && strncmp(parts[PH_URL_PATH].at, "//", 2) == 0;
    out = put(out, reads_as_host ? "/." : "", parts[PH_URL_PATH]);
    if (parts[PH_URL_QUERY].at)
        out = put(out, "?", parts[PH_URL_QUERY]);
    return parts[PH_URL_FRAGMENT].at ? put(out, "#", parts[PH_URL_FRAGMENT]) : out;
}

static JSValue serialize(JSContext *ctx, const JSValue *fields)
{
    struct ph_span parts[PH_URL_OPAQUE] = {0};
    size_t size = sizeof("://:@:?#");
    bool threw = false;
    for (size_t i = 0; i < PH_COUNT(parts); i++) {
        if (!JS_IsNull(fields[i]))
            threw |= !(parts[i] = ph_span_of(ctx, fields[i])).at;
        size += parts[i].size;
    }
    char *text = threw ? NULL : js_malloc(ctx, size);
    JSValue href =
        text ? JS_NewStringLen(ctx, text, (size_t)(put_parts(text, parts) - text)) : JS_EXCEPTION;
    js_free(ctx, text);
    for (size_t i = 0; i < PH_COUNT(parts); i++)
        JS_FreeCString(ctx, parts[i].at);
    return href;
}

static JSValue get_href(JSContext *ctx, JSValueConst self)
{
    struct record *record = JS_GetOpaque(self, record_class);
    if (!JS_IsString(record->href))
        record->href = serialize(ctx, record->fields);
    return JS_DupValue(ctx, record->href);
}

int ph_url_record_class(JSContext *ctx)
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
        JS_CGETSET_MAGIC_DEF("opaque", get_field, NULL, PH_URL_OPAQUE),
        JS_CGETSET_DEF("href", get_href, NULL),
    };
    return ph_js_class(ctx, &record_class, &definition, members, PH_COUNT(members));
}
