#include "daemon/config/syntax.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/escape.h"
#include "daemon/util/memory.h"
#include "daemon/util/table.h"
#include "daemon/util/text_file.h"
#include "js/modules/syntax.h"
#include "js/modules/typescript/esbuild.h"
#include "js/web/page/script_kind.h"

struct ph_syntax {
    JSContext *ctx;                       /* made for the first script */
    struct ph_table valid[PH_CODE_KINDS]; /* what has compiled */
};

struct ph_syntax *ph_syntax_new(void)
{
    return ph_allocate(1, sizeof(struct ph_syntax));
}

void ph_syntax_free(struct ph_syntax *syntax)
{
    if (syntax->ctx) {
        JSRuntime *rt = JS_GetRuntime(syntax->ctx);
        JS_FreeContext(syntax->ctx);
        ph_engine_free(ph_engine_of(rt));
    }
    for (int kind = 0; kind < PH_CODE_KINDS; kind++)
        ph_table_free(&syntax->valid[kind]);
    free(syntax);
}

static JSContext *context_of(struct ph_syntax *syntax)
{
    if (!syntax->ctx)
        syntax->ctx = ph_must(ph_realm_new(ph_must(ph_engine_new(NULL))));
    return syntax->ctx;
}

static unsigned count_lines(const char *text)
{
    unsigned count = 1;
    while ((text = strchr(text, '\n')) && *++text)
        count++;
    return count;
}

/* Returns false if it threw. */
static bool compile(JSContext *ctx, const char *source, enum ph_goal goal)
{
    JSValue compiled = ph_source_compile(ctx, source, strlen(source), "script", goal);
    JS_FreeValue(ctx, compiled);
    return !JS_IsException(compiled);
}

/* Takes over `thrown`. Returns true if it proves nothing. */
static bool describe(JSContext *ctx, const char *source, JSValue thrown,
                     struct ph_syntax_error *error)
{
    const char *message = JS_ToCString(ctx, thrown);
    unsigned number = (unsigned)ph_engine_error_position(ctx, thrown).line;
    error->line = MIN(MAX(number, 1), count_lines(source));
    /* The script's own stack is far deeper than ours, so running out of it here proves nothing. */
    bool too_deep = message && strstr(message, "Maximum call stack size");
    ph_problem(&error->problem, "%s", message ? message : "out of memory");
    JS_FreeCString(ctx, message);
    JS_FreeValue(ctx, thrown);
    return too_deep;
}

static bool compiles(JSContext *ctx, const char *source, enum ph_goal goal,
                     struct ph_syntax_error *error)
{
    return compile(ctx, source, goal) || describe(ctx, source, JS_GetException(ctx), error);
}

static bool compiles_either_way(JSContext *ctx, const char *source, struct ph_syntax_error *error)
{
    if (compile(ctx, source, PH_GOAL_COMMONJS))
        return true;
    JSValue thrown = JS_GetException(ctx);
    if (!ph_source_is_module(ctx, source, strlen(source), thrown))
        return describe(ctx, source, thrown, error);
    JS_FreeValue(ctx, thrown);
    return compiles(ctx, source, PH_GOAL_MODULE, error);
}

struct page_check {
    struct ph_syntax *syntax;
    struct ph_syntax_error *error;
    bool valid;
};

static bool check_page_script(const struct ph_inline_script *script, void *data)
{
    struct page_check *check = data;
    check->valid = compiles(context_of(check->syntax), script->source,
                            script->module ? PH_GOAL_MODULE : PH_GOAL_SCRIPT, check->error);
    if (!check->valid)
        check->error->line += script->line - 1;
    return check->valid;
}

static bool check_page(struct ph_syntax *syntax, const char *markup, struct ph_syntax_error *error)
{
    struct page_check check = {syntax, error, true};
    const char *refusal = ph_inline_scripts(markup, check_page_script, &check);
    if (!refusal)
        return check.valid;
    error->line = 1;
    return ph_problem(&error->problem, "%s", refusal);
}

static bool check_script_file(JSContext *ctx, const char *path, const char *source,
                              struct ph_syntax_error *error)
{
    if (ph_has_extension(path, "mjs"))
        return compiles(ctx, source, PH_GOAL_MODULE, error);
    if (ph_has_extension(path, "cjs"))
        return compiles(ctx, source, PH_GOAL_COMMONJS, error);
    return compiles_either_way(ctx, source, error);
}

/* Takes the first error from esbuild's report, unless that is about another file. */
static bool read_report(const char *report, const char *path, struct ph_syntax_error *error)
{
    static const char mark[] = "✘ [ERROR] ";
    if (!report || strncmp(report, mark, strlen(mark)) != 0)
        return true;
    const char *message = report + strlen(mark), *slash = strrchr(path, '/');
    int size = (int)strcspn(message, "\n");
    const char *place = message + size + strspn(message + size, "\n ");
    const char *name = slash ? slash + 1 : path;
    const char *found = memmem(place, strcspn(place, "\n"), name, strlen(name));
    if (!found || !(found = strchr(found, ':')))
        return true;
    error->line = (unsigned)strtoul(found + 1, NULL, 10);
    return ph_problem(&error->problem, "SyntaxError: %.*s", size, message);
}

/* esbuild reads the file and its tsconfig.json itself, and knows no charset but UTF-8. */
static bool check_typed_file(const char *path, struct ph_syntax_error *error)
{
    char *program = ph_esbuild_find(path);
    error->line = 1;
    if (!program)
        return ph_problem(&error->problem, PH_ESBUILD_MISSING);
    struct ph_buffer bytes = {0}, report = {0};
    /* It knows the extensions only in lower case. */
    char *loader = ph_format("--loader:%s=%s", strrchr(path, '.'),
                             ph_has_extension(path, "tsx")   ? "tsx"
                             : ph_has_extension(path, "jsx") ? "jsx"
                                                             : "ts");
    char *argv[] = {program,         (char *)path, loader, "--target=esnext", "--log-level=error",
                    "--color=false", NULL};
    bool valid = !ph_bytes_read(path, &bytes, &error->problem) || !bytes.size ||
                 memchr(bytes.bytes, 0, bytes.size) || ph_esbuild_run(argv, &report) < 0 ||
                 read_report(report.bytes, path, error);
    ph_buffer_free(&bytes);
    ph_buffer_free(&report);
    free(loader);
    free(program);
    return valid;
}

/* A file that is too large to check here may still run, and so may a page in another charset. */
static bool check_file(struct ph_syntax *syntax, const char *path, bool page,
                       struct ph_syntax_error *error)
{
    if (!page && ph_esbuild_is_needed(path))
        return check_typed_file(path, error);
    struct ph_buffer bytes = {0}, text = {0};
    bool valid = true;
    if (ph_text_read(path, &bytes, &error->problem)) {
        ph_buffer_escape(&text, bytes.bytes, bytes.size, PH_ESCAPE_NOTHING);
        valid = page ? text.size != bytes.size || check_page(syntax, text.bytes, error)
                     : check_script_file(context_of(syntax), path, text.bytes, error);
    }
    ph_buffer_free(&bytes);
    ph_buffer_free(&text);
    return valid;
}

bool ph_syntax_check(struct ph_syntax *syntax, enum ph_code_kind kind, const char *text,
                     struct ph_syntax_error *error)
{
    if (ph_table_get(&syntax->valid[kind], text))
        return true;
    bool valid = kind == PH_SCRIPT_TEXT ? compiles_either_way(context_of(syntax), text, error)
                 : kind == PH_PAGE_TEXT ? check_page(syntax, text, error)
                                        : check_file(syntax, text, kind == PH_PAGE_FILE, error);
    if (valid)
        ph_table_set(&syntax->valid[kind], text, text);
    return valid;
}
