#include "daemon/syntax.h"

#include <quickjs.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "daemon/text_file.h"

/* The engine keeps each module that it compiles, in a list that it searches. */
enum { USES_OF_A_CONTEXT = 256 };

struct ph_syntax {
    JSContext *ctx; /* made for the first script */
    unsigned uses;
    struct ph_table sound; /* the files and scripts that compiled */
};

struct ph_syntax *ph_syntax_new(void)
{
    return ph_allocate(1, sizeof(struct ph_syntax));
}

static void free_context(struct ph_syntax *syntax)
{
    if (!syntax->ctx)
        return;
    JSRuntime *rt = JS_GetRuntime(syntax->ctx);
    JS_FreeContext(syntax->ctx);
    JS_FreeRuntime(rt);
}

void ph_syntax_free(struct ph_syntax *syntax)
{
    free_context(syntax);
    ph_table_free(&syntax->sound);
    free(syntax);
}

/* Compiling a module loads its imports, and any module will do for that. */
static JSModuleDef *load_anything(JSContext *ctx, const char *name, void *data)
{
    (void)data;
    return JS_NewCModule(ctx, name, NULL);
}

static JSContext *context_of(struct ph_syntax *syntax)
{
    if (syntax->uses++ % USES_OF_A_CONTEXT == 0) {
        free_context(syntax);
        JSRuntime *rt = ph_must(JS_NewRuntime());
        JS_SetModuleLoaderFunc(rt, NULL, load_anything, NULL);
        syntax->ctx = ph_must(JS_NewContext(rt));
    }
    return syntax->ctx;
}

static unsigned count_lines(const char *text)
{
    unsigned count = 1;
    while ((text = strchr(text, '\n')) && *++text)
        count++;
    return count;
}

static bool compiles(JSContext *ctx, const char *source, bool module, struct ph_syntax_error *error)
{
    bool shebang = strncmp(source, "#!", 2) == 0;
    char *code = ph_format(module ? "%s%s" : "(function (exports, require, module) {%s%s\n})",
                           shebang ? "//" : "", source);
    JSValue compiled =
        JS_Eval(ctx, code, strlen(code), "script",
                JS_EVAL_FLAG_COMPILE_ONLY | (module ? JS_EVAL_TYPE_MODULE : JS_EVAL_TYPE_GLOBAL));
    free(code);
    JS_FreeValue(ctx, compiled);
    if (!JS_IsException(compiled))
        return true;

    JSValue thrown = JS_GetException(ctx), line = JS_GetPropertyStr(ctx, thrown, "lineNumber");
    const char *message = JS_ToCString(ctx, thrown);
    uint32_t number = 0;
    JS_ToUint32(ctx, &number, line);
    error->line = MIN(MAX(number, 1), count_lines(source));
    /* The script's own stack is far deeper than ours, so running out of it here proves nothing. */
    bool too_deep = message && strstr(message, "stack overflow");
    ph_problem(&error->problem, "%s", message ? message : "out of memory");
    JS_FreeCString(ctx, message);
    JS_FreeValue(ctx, line);
    JS_FreeValue(ctx, thrown);
    return too_deep;
}

/* A script may be either kind, so the reading that got further has the real mistake. */
static bool compiles_either_way(JSContext *ctx, const char *source, struct ph_syntax_error *error)
{
    struct ph_syntax_error as_module;
    if (compiles(ctx, source, false, error) || compiles(ctx, source, true, &as_module))
        return true;
    if (as_module.line >= error->line)
        *error = as_module;
    return false;
}

static bool check_file(struct ph_syntax *syntax, const char *path, struct ph_syntax_error *error)
{
    if (ph_has_extension(path, "html") || ph_has_extension(path, "htm"))
        return true;
    /* A file that is too large or too odd to check here may still run. */
    struct ph_buffer bytes = {0}, text = {0};
    bool sound = !ph_text_read(path, &bytes, &error->problem);
    ph_buffer_escape(&text, bytes.bytes, sound ? 0 : bytes.size, PH_ESCAPE_NOTHING);
    bool module = ph_has_extension(path, "mjs");
    if (!sound && (module || ph_has_extension(path, "cjs")))
        sound = compiles(context_of(syntax), text.bytes, module, error);
    else if (!sound)
        sound = compiles_either_way(context_of(syntax), text.bytes, error);
    ph_buffer_free(&bytes);
    ph_buffer_free(&text);
    return sound;
}

bool ph_syntax_check(struct ph_syntax *syntax, const struct ph_spec *spec,
                     struct ph_syntax_error *error)
{
    const struct ph_spec *same = ph_table_get(&syntax->sound, spec->text);
    if (same && same->action == spec->action)
        return true;
    if (spec->action == PH_ACTION_FILE
            ? !check_file(syntax, spec->text, error)
            : !compiles_either_way(context_of(syntax), spec->text, error))
        return false;
    ph_table_set(&syntax->sound, spec->text, spec);
    return true;
}
