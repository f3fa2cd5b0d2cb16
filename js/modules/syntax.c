#include "js/modules/syntax.h"

#include <string.h>

#include "js/engine/modules.h"

/* It has a line of its own, numbered 0, so that the file keeps its columns. */
static const char wrapper_head[] =
    "0, function (exports, require, module, __filename, __dirname) {\n";
static const char wrapper_tail[] = "\n}";

bool ph_source_open(JSContext *ctx, struct ph_source_text *source, const char *text, size_t size,
                    enum ph_goal goal)
{
    bool wrapped = goal == PH_GOAL_COMMONJS;
    const char *head = wrapped ? wrapper_head : "", *tail = wrapped ? wrapper_tail : "";
    *source = (struct ph_source_text){
        .size = strlen(head) + size + strlen(tail),
        .first_line = wrapped ? 0 : 1,
        .type = goal == PH_GOAL_MODULE ? JS_EVAL_TYPE_MODULE : JS_EVAL_TYPE_GLOBAL,
    };
    if (!(source->text = js_malloc(ctx, source->size + 1)))
        return false;
    char *body = stpcpy(source->text, head);
    stpcpy(mempcpy(body, text, size), tail);
    if (wrapped && strncmp(body, "#!", 2) == 0)
        body[0] = body[1] = '/';
    return true;
}

JSValue ph_source_compile(JSContext *ctx, const char *text, size_t size, const char *name,
                          enum ph_goal goal)
{
    if (goal == PH_GOAL_MODULE) {
        JSModuleDef *module = ph_module_compile(ctx, text, size, name);
        return module ? JS_DupValue(ctx, JS_MKPTR(JS_TAG_MODULE, module)) : JS_EXCEPTION;
    }
    struct ph_source_text source;
    if (!ph_source_open(ctx, &source, text, size, goal))
        return JS_EXCEPTION;
    JSValue code = ph_engine_eval(ctx, source.text, source.size, name, source.first_line,
                                  JS_EVAL_FLAG_COMPILE_ONLY);
    js_free(ctx, source.text);
    return code;
}

bool ph_source_is_module(JSContext *ctx, const char *text, size_t size, JSValueConst error)
{
    size_t count;
    struct ph_token *tokens = ph_engine_tokenize(ctx, text, size, 1, JS_EVAL_TYPE_MODULE, &count);
    js_free(ctx, tokens);
    if (tokens)
        return true;
    JSValue other = JS_GetException(ctx);
    struct ph_position script = ph_engine_error_position(ctx, error);
    struct ph_position module = ph_engine_error_position(ctx, other);
    JS_FreeValue(ctx, other);
    return module.line > script.line ||
           (module.line == script.line && module.column > script.column);
}
