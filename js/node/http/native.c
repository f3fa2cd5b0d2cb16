/* native:http_parser, as native.d.ts describes it. */
#include <string.h>

#include "js/host/text.h"
#include "js/node/http/parser.h"

struct reader {
    struct ph_parser parser;
    size_t offset;
};

/* Beside the parser's PH_HAS_ flags. */
enum { KEEP_ALIVE = 0x100, UPGRADE = 0x200 };

static JSClassID class_id;

static void finalize(JSRuntime *rt, JSValueConst object)
{
    struct reader *reader = JS_GetOpaque(object, class_id);
    if (reader)
        ph_parser_free(&reader->parser);
    js_free_rt(rt, reader);
}

/* Takes the parser's text at `*at`, and moves past it. */
static JSValue take_text(JSContext *ctx, const struct ph_buffer *texts, size_t *at)
{
    const char *end =
        *at < texts->size ? memchr(texts->bytes + *at, '\n', texts->size - *at) : NULL;
    if (!end) {
        *at = texts->size;
        return JS_NewString(ctx, "");
    }
    const char *start = texts->bytes + *at;
    *at += (size_t)(end - start) + 1;
    return ph_js_new_latin1(ctx, start, (size_t)(end - start));
}

static JSValue take_texts(JSContext *ctx, const struct ph_buffer *texts, size_t at)
{
    JSValue list = JS_NewArray(ctx);
    for (uint32_t index = 0; at < texts->size && !JS_IsException(list); index++) {
        JSValue text = take_text(ctx, texts, &at);
        if (JS_IsException(text) || JS_SetPropertyUint32(ctx, list, index, text) < 0) {
            JS_FreeValue(ctx, list);
            return JS_EXCEPTION;
        }
    }
    return list;
}

/* Takes over the values. */
static JSValue list_of(JSContext *ctx, JSValue *values, int count)
{
    bool threw = false;
    for (int i = 0; i < count; i++)
        threw |= JS_IsException(values[i]);
    if (!threw)
        return JS_NewArrayFrom(ctx, count, values);
    for (int i = 0; i < count; i++)
        JS_FreeValue(ctx, values[i]);
    return JS_EXCEPTION;
}

static JSValue head_of(JSContext *ctx, const struct ph_parser *parser)
{
    const llhttp_t *llhttp = &parser->llhttp;
    size_t at = 0;
    JSValue text = take_text(ctx, &parser->texts, &at);
    JSValue values[] = {
        llhttp->type == HTTP_REQUEST ? JS_NewString(ctx, ph_parser_method(parser))
                                     : JS_NewInt32(ctx, llhttp->status_code),
        text,
        JS_NewInt32(ctx, llhttp->http_major),
        JS_NewInt32(ctx, llhttp->http_minor),
        take_texts(ctx, &parser->texts, at),
        JS_NewUint32(ctx, parser->has | (llhttp_should_keep_alive(llhttp) ? KEEP_ALIVE : 0) |
                              (llhttp->upgrade ? UPGRADE : 0)),
    };
    return list_of(ctx, values, PH_COUNT(values));
}

static JSValue read_next(JSContext *ctx, struct reader *reader, JSValueConst view)
{
    size_t size;
    const char *bytes = (const char *)ph_js_bytes(ctx, view, &size);
    if (!bytes)
        return JS_EXCEPTION;
    const char *at = bytes + (reader->offset < size ? reader->offset : size);
    enum ph_parsed event = ph_parser_next(&reader->parser, &at, bytes + size);
    reader->offset = event == PH_PARSED_ALL ? 0 : (size_t)(at - bytes);
    return event == PH_PARSED_HEAD ? head_of(ctx, &reader->parser) : JS_NewInt32(ctx, event);
}

enum method {
    NEXT,
    FINISH,
    SKIP_BODY,
    OFFSET,
    REWIND,
    ABANDON,
    BODY_SIZE,
    TRAILERS,
    FAILURE,
    IS_IDLE
};

static JSValue call_method(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                           int method)
{
    (void)argc;
    struct reader *reader = JS_GetOpaque2(ctx, self, class_id);
    if (!reader)
        return JS_EXCEPTION;
    struct ph_parser *parser = &reader->parser;
    switch ((enum method)method) {
    case NEXT:
        return read_next(ctx, reader, argv[0]);
    case FINISH:
        return JS_NewInt32(ctx, ph_parser_finish(parser));
    case SKIP_BODY:
        ph_parser_skip_body(parser, JS_ToBool(ctx, argv[0]) > 0);
        break;
    case OFFSET:
        return JS_NewInt64(ctx, (int64_t)reader->offset);
    case REWIND:
        reader->offset = 0;
        break;
    case ABANDON:
        reader->offset = 0;
        parser->code = "HPE_JS_EXCEPTION";
        parser->reason = "JS Exception";
        break;
    case BODY_SIZE:
        return JS_NewInt64(ctx, (int64_t)parser->body_size);
    case TRAILERS:
        return parser->texts.size ? take_texts(ctx, &parser->texts, 0) : JS_UNDEFINED;
    case FAILURE:
        return list_of(ctx,
                       (JSValue[]){JS_NewString(ctx, parser->code ? parser->code : ""),
                                   JS_NewString(ctx, parser->reason ? parser->reason : "")},
                       2);
    case IS_IDLE:
        return JS_NewBool(ctx, parser->place == PH_BETWEEN_MESSAGES ||
                                   parser->place == PH_AFTER_MESSAGE);
    }
    return JS_UNDEFINED;
}

static JSValue open_parser(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    int64_t max_head_size;
    int32_t strictness;
    uint32_t max_fields;
    if (JS_ToInt64(ctx, &max_head_size, argv[1]) < 0 || JS_ToInt32(ctx, &strictness, argv[2]) < 0 ||
        JS_ToUint32(ctx, &max_fields, argv[3]) < 0)
        return JS_EXCEPTION;
    JSValue object = JS_NewObjectClass(ctx, (int)class_id);
    struct reader *reader = JS_IsException(object) ? NULL : js_mallocz(ctx, sizeof(*reader));
    if (!reader) {
        JS_FreeValue(ctx, object);
        return JS_EXCEPTION;
    }
    ph_parser_init(&reader->parser, JS_ToBool(ctx, argv[0]) > 0 ? HTTP_RESPONSE : HTTP_REQUEST,
                   (size_t)max_head_size, (enum ph_strictness)strictness);
    reader->parser.max_fields = max_fields;
    JS_SetOpaque(object, reader);
    return object;
}

#define CONSTANT(prefix, name) JS_PROP_INT32_DEF(#name, prefix##name, 0)

PH_JS_NATIVE(http_parser)
{
    static const JSClassDef definition = {.class_name = "Parser", .finalizer = finalize};
    static const JSCFunctionListEntry methods[] = {
        JS_CFUNC_MAGIC_DEF("next", 1, call_method, NEXT),
        JS_CFUNC_MAGIC_DEF("finish", 0, call_method, FINISH),
        JS_CFUNC_MAGIC_DEF("skipBody", 1, call_method, SKIP_BODY),
        JS_CFUNC_MAGIC_DEF("offset", 0, call_method, OFFSET),
        JS_CFUNC_MAGIC_DEF("rewind", 0, call_method, REWIND),
        JS_CFUNC_MAGIC_DEF("abandon", 0, call_method, ABANDON),
        JS_CFUNC_MAGIC_DEF("bodySize", 0, call_method, BODY_SIZE),
        JS_CFUNC_MAGIC_DEF("trailers", 0, call_method, TRAILERS),
        JS_CFUNC_MAGIC_DEF("failure", 0, call_method, FAILURE),
        JS_CFUNC_MAGIC_DEF("isIdle", 0, call_method, IS_IDLE),
    };
    static const JSCFunctionListEntry exports[] = {
        JS_CFUNC_DEF("open", 4, open_parser),
        CONSTANT(PH_, PARSED_ALL),
        CONSTANT(PH_, PARSED_BODY),
        CONSTANT(PH_, PARSED_MESSAGE),
        CONSTANT(PH_, PARSED_UPGRADE),
        CONSTANT(PH_, PARSED_ERROR),
        CONSTANT(PH_, STRICT),
        CONSTANT(PH_, RELAXED_VALUES),
        CONSTANT(PH_, LENIENT),
        CONSTANT(PH_, HAS_HOST),
        CONSTANT(PH_, HAS_EXPECT),
        CONSTANT(PH_, HAS_LENGTH),
        CONSTANT(PH_, HAS_CODING),
        CONSTANT(, KEEP_ALIVE),
        CONSTANT(, UPGRADE),
    };
    return ph_js_class(ctx, &class_id, &definition, methods, PH_COUNT(methods)) < 0
               ? JS_EXCEPTION
               : ph_js_object(ctx, exports, PH_COUNT(exports));
}
