/* native:tokens, as tokens.d.ts describes it. */
#include <string.h>

#include "base/utf8.h"
#include "js/host/host.h"
#include "js/modules/syntax.h"

struct tokens {
    struct ph_source_text source;
    struct ph_token *list;
    size_t count;
};

static JSClassID class_id;

static void finalize(JSRuntime *rt, JSValueConst object)
{
    struct tokens *tokens = JS_GetOpaque(object, class_id);
    if (!tokens)
        return;
    js_free_rt(rt, tokens->source.text);
    js_free_rt(rt, tokens->list);
    js_free_rt(rt, tokens);
}

static bool fill(JSContext *ctx, struct tokens *tokens, JSValueConst string, enum ph_goal goal)
{
    size_t size;
    const char *text = JS_ToCStringLen(ctx, &size, string);
    struct ph_source_text *source = &tokens->source;
    bool opened = text && ph_source_open(ctx, source, text, size, goal);
    JS_FreeCString(ctx, text);
    return opened &&
           (tokens->list = ph_engine_tokenize(ctx, source->text, source->size, source->first_line,
                                              source->type, &tokens->count));
}

static JSValue tokenize(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int goal)
{
    (void)self, (void)argc;
    JSValue object = JS_NewObjectClass(ctx, class_id);
    struct tokens *tokens = JS_IsException(object) ? NULL : js_mallocz(ctx, sizeof(*tokens));
    if (tokens)
        JS_SetOpaque(object, tokens);
    if (tokens && fill(ctx, tokens, argv[0], (enum ph_goal)goal))
        return object;
    JS_FreeValue(ctx, object);
    return JS_EXCEPTION;
}

static JSValue find(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)argc;
    const struct tokens *tokens = JS_GetOpaque2(ctx, self, class_id);
    size_t size;
    const char *word = tokens ? JS_ToCStringLen(ctx, &size, argv[0]) : NULL;
    JSValue found = word ? JS_NewArray(ctx) : JS_EXCEPTION;
    for (uint32_t i = 0, count = 0; word && !JS_IsException(found) && i < tokens->count; i++) {
        const struct ph_token *token = &tokens->list[i];
        if (token->size != size || memcmp(tokens->source.text + token->start, word, size) != 0)
            continue;
        if (JS_DefinePropertyValueUint32(ctx, found, count++, JS_NewUint32(ctx, i), JS_PROP_C_W_E) <
            0) {
            JS_FreeValue(ctx, found);
            found = JS_EXCEPTION;
        }
    }
    JS_FreeCString(ctx, word);
    return found;
}

static JSValue text_at(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int before)
{
    (void)argc;
    const struct tokens *tokens = JS_GetOpaque2(ctx, self, class_id);
    uint32_t index;
    if (!tokens || JS_ToUint32(ctx, &index, argv[0]) < 0)
        return JS_EXCEPTION;
    struct ph_token token = index < tokens->count ? tokens->list[index] : (struct ph_token){0};
    return before ? JS_NewStringLen(ctx, tokens->source.text, token.start)
                  : JS_NewStringLen(ctx, tokens->source.text + token.start, token.size);
}

static JSValue starts(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)argc, (void)argv;
    const struct tokens *tokens = JS_GetOpaque2(ctx, self, class_id);
    if (!tokens)
        return JS_EXCEPTION;
    const char *text = tokens->source.text;
    int64_t units = tokens->source.first_line ? 0 : -(int64_t)strcspn(text, "\n") - 1;
    JSValue list = JS_NewArray(ctx);
    for (uint32_t i = 0, byte = 0; !JS_IsException(list) && i < tokens->count; i++) {
        while (byte < tokens->list[i].start)
            units += (int64_t)ph_utf8_units((uint8_t)text[byte++]);
        if (JS_DefinePropertyValueUint32(ctx, list, i, JS_NewInt64(ctx, units), JS_PROP_C_W_E) <
            0) {
            JS_FreeValue(ctx, list);
            list = JS_EXCEPTION;
        }
    }
    return list;
}

PH_JS_NATIVE(tokens)
{
    static const JSClassDef definition = {"Tokens", .finalizer = finalize};
    static const JSCFunctionListEntry methods[] = {
        JS_CFUNC_DEF("find", 1, find),
        JS_CFUNC_DEF("starts", 0, starts),
        JS_CFUNC_MAGIC_DEF("at", 1, text_at, false),
        JS_CFUNC_MAGIC_DEF("textBefore", 1, text_at, true),
    };
    static const JSCFunctionListEntry exports[] = {
        JS_CFUNC_MAGIC_DEF("tokenizeCommonJs", 1, tokenize, PH_GOAL_COMMONJS),
        JS_CFUNC_MAGIC_DEF("tokenizeModule", 1, tokenize, PH_GOAL_MODULE),
    };
    return ph_js_class(ctx, &class_id, &definition, methods, PH_COUNT(methods)) < 0
               ? JS_EXCEPTION
               : ph_js_object(ctx, exports, PH_COUNT(exports));
}
