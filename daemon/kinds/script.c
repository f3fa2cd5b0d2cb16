/* A `script` or `file` job: JavaScript, which another process of this program runs. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "daemon/config/imports.h"
#include "daemon/config/syntax.h"
#include "daemon/kinds/child.h"
#include "daemon/kinds/handover.h"
#include "daemon/util/text_file.h"

enum { HTML, CLICK, POLYFILL };

static const char *const option_keys[] = {"html", "click", "polyfill", NULL};

static const char *readable(const struct ph_field *field, const char *path)
{
    struct stat status;
    if (!path)
        return NULL;
    if (access(path, R_OK) != 0 || stat(path, &status) != 0)
        PH_FIELD_ERROR(field, "cannot read %s (%s): name a file, from the config's folder", path,
                       strerror(errno));
    else if (!S_ISREG(status.st_mode))
        PH_FIELD_ERROR(field, "%s is not a file: name one, from the config's folder", path);
    else
        return path;
    return NULL;
}

static void read_page(struct ph_job_script *script, struct ph_config *config,
                      const struct ph_field *fields)
{
    const char *html = ph_field_filled(&fields[HTML]);
    script->html =
        !html || strchr(html, '<') ? html : readable(&fields[HTML], ph_config_path(config, html));
    script->polyfill = ph_field_flag(&fields[POLYFILL]);
    unsigned count = ph_field_count(&fields[CLICK]);
    script->clicks = ph_arena_take(&config->arena, (count + 1) * sizeof(char *));
    for (unsigned i = 0; i < count; i++) {
        struct ph_field click = ph_field_item(&fields[CLICK], i);
        script->clicks[i] = ph_field_filled(&click);
    }
}

static const struct ph_mode *choose_mode(const struct ph_job_source *source, bool page)
{
    const struct ph_mode *mode = source->forced_mode    ? source->forced_mode
                                 : source->mode         ? source->mode
                                 : page                 ? &ph_mode_browser
                                 : source->default_mode ? source->default_mode
                                                        : &ph_mode_node;
    if (page && mode != &ph_mode_browser)
        PH_FIELD_ERROR(source->field,
                       "a page, `html` and `click` need browser mode: write `mode: browser`%s",
                       source->forced_mode ? ", and leave out --mode" : "");
    /* The mode may come from outside the job, and changes it all the same. */
    source->field->reader->fingerprint += (uintptr_t)mode;
    return mode;
}

static void check_syntax(struct ph_syntax *syntax, const struct ph_field *field,
                         enum ph_code_kind kind, const char *text)
{
    struct ph_syntax_error error;
    if (!text || ph_syntax_check(syntax, kind, text, &error))
        return;
    if (kind == PH_SCRIPT_FILE || kind == PH_PAGE_FILE)
        PH_FIELD_ERROR(field, "%s:%u: %s", text, error.line, error.problem.text);
    else
        ph_config_error(&field->reader->errors,
                        field->value->line + (field->value->literal ? error.line - 1 : 0), "%s",
                        error.problem.text);
}

static const void *parse(const struct ph_spec *spec, const struct ph_job_source *source,
                         struct ph_job_script script)
{
    const struct ph_field *html = &source->options[HTML];
    bool is_page = script.file && ph_page_named(script.file);
    struct ph_config_line position =
        ph_reader_position(source->field->reader, source->field->value->line);
    script.holder = position.path;
    script.line = position.line;
    read_page(&script, spec->config, source->options);
    script.mode = choose_mode(source, is_page || script.html || script.clicks[0]);
    check_syntax(source->syntax, source->field, PH_SCRIPT_TEXT, script.source);
    check_syntax(source->syntax, source->field, is_page ? PH_PAGE_FILE : PH_SCRIPT_FILE,
                 script.file);
    if (script.html)
        check_syntax(source->syntax, html, strchr(script.html, '<') ? PH_PAGE_TEXT : PH_PAGE_FILE,
                     script.html);
    if (is_page)
        ph_field_refuse(html, "is for a bare script, and this `file` is a page already: remove it");
    return ph_arena_copy(&spec->config->arena, &script, sizeof(script));
}

static const void *parse_script(const struct ph_spec *spec, const struct ph_job_source *source)
{
    return parse(spec, source, (struct ph_job_script){.source = ph_field_verbatim(source->field)});
}

static const void *parse_file(const struct ph_spec *spec, const struct ph_job_source *source)
{
    const char *file = readable(source->field, ph_field_path(source->field));
    return parse(spec, source, (struct ph_job_script){.file = file});
}

static void import(const void *settings, struct ph_imports *imports)
{
    const struct ph_job_script *script = settings;
    struct ph_buffer file = {0};
    if (script->source)
        ph_imports_from_script(imports, script->source);
    else if (script->file && ph_text_read(script->file, &file, &(struct ph_problem){0}))
        ph_imports_from_script(imports, file.bytes);
    ph_buffer_free(&file);
}

static bool start(struct ph_execution *execution)
{
    const struct ph_execution_options *options = &execution->options;
    const struct ph_spec *spec = options->spec;
    /* This path still leads to the running program after an upgrade has replaced its file. */
    struct ph_launch launch = {.program = "/proc/self/exe"};
    const char *words[] = {"phased", "run", spec->config->path, "--job", spec->name};
    for (size_t i = 0; i < PH_COUNT(words); i++)
        ph_launch_argument(&launch, words[i]);
    for (size_t i = 0; i < json_array_size(options->args); i++)
        ph_launch_argument(&launch, json_string_value(json_array_get(options->args, i)));
    ph_launch_variable(&launch, PH_HANDOVER_VARIABLE, "1");
    ph_job_hand_over(&launch.handover, spec, options->event, options->state, options->args != NULL);
    return ph_child_start(execution, &launch);
}

const struct ph_job_ops ph_script_job = {
    .key = "script",
    .options = option_keys,
    .is_script = true,
    .parse = parse_script,
    .import = import,
    .execution_size = sizeof(struct ph_child),
    .start = start,
    .stop = ph_child_stop,
    .release = ph_child_release,
};

const struct ph_job_ops ph_file_job = {
    .key = "file",
    .options = option_keys,
    .is_script = true,
    .parse = parse_file,
    .import = import,
    .execution_size = sizeof(struct ph_child),
    .start = start,
    .stop = ph_child_stop,
    .release = ph_child_release,
};
