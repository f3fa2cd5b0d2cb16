#include "daemon/config/imports.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "daemon/config/process.h"
#include "daemon/config/shell.h"
#include "daemon/util/limits.h"
#include "daemon/util/text_file.h"

void ph_imports_begin(struct ph_imports *imports, struct ph_spec *spec, const struct ph_field *code)
{
    *imports = (struct ph_imports){spec, code->reader, .code = code};
    for (size_t i = 0; i < spec->env.count; i++)
        ph_table_set(&imports->seen, spec->env.items[i].name, spec->env.items[i].name);
}

/* Such a user may have written the code, as in a crontab, and could have any secret by naming it.
 */
static bool is_for_another_user(const struct ph_spec *spec)
{
    return spec->user && spec->user->credentials.uid != 0 &&
           spec->user->credentials.uid != geteuid();
}

/* Returns whether anything sets the variable. */
static bool import(struct ph_imports *imports, const char *name)
{
    const struct ph_user *user = imports->spec->user;
    if (ph_table_get(&imports->seen, name) || (user && ph_user_variable(user, name)))
        return true;
    if (is_for_another_user(imports->spec))
        return false;
    struct ph_arena *arena = &imports->spec->config->arena;
    const char *value = ph_variables_use(&imports->reader->variables, name);
    if (!value)
        return false;
    name = ph_arena_text(arena, name);
    ph_table_set(&imports->seen, name, name);
    /* A job with a `user` does not inherit the environment. */
    if (!user && getenv(name))
        return true;
    /* It counts as a setting of the job, so that a reload restarts a service whose value is new. */
    ph_field_note(&(struct ph_field){imports->reader, "env_file", name, .value = NULL}, value);
    ph_buffer_add(&imports->pairs, &(struct ph_http_header){name, ph_arena_text(arena, value)},
                  sizeof(struct ph_http_header));
    return true;
}

static void on_shell_variable(void *data, const char *name, bool needed)
{
    struct ph_imports *imports = data;
    bool ours = strncmp(name, "PHASED_", strlen("PHASED_")) == 0 ||
                (imports->spec->timezone && strcmp(name, "TZ") == 0);
    if (!import(imports, name) && needed && !ours)
        ph_config_error(
            &imports->reader->warnings, imports->code->line,
            "warning: job `%s` uses $%s, which nothing sets: set it in `env`%s, or write `${%s:-}`",
            imports->spec->name, name,
            is_for_another_user(imports->spec) ? ", since the job has a `user`"
                                               : ", the env_file or the environment",
            name);
}

void ph_imports_from_shell(struct ph_imports *imports, const char *command)
{
    ph_shell_variables(command, on_shell_variable, imports);
}

void ph_imports_from_script(struct ph_imports *imports, const char *source)
{
    struct ph_buffer word = {0};
    for (size_t length; *source; source += length ? length : 1) {
        if (!(length = ph_variable_name_length(source)))
            continue;
        ph_buffer_truncate(&word, 0);
        ph_buffer_add(&word, source, length);
        import(imports, word.bytes);
    }
    ph_buffer_free(&word);
}

static void import_script_file(struct ph_imports *imports, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_size > PH_MAX_SEARCHED_BYTES)
        return;
    struct ph_buffer text = {0};
    struct ph_problem problem;
    if (ph_bytes_read(path, &text, &problem) &&
        (ph_has_extension(path, "sh") || strncmp(text.bytes, "#!", 2) == 0))
        ph_imports_from_script(imports, text.bytes);
    ph_buffer_free(&text);
}

void ph_imports_from_files(struct ph_imports *imports, const char *command)
{
    static const char separators[] = " \t\n;&|()<>`'\"";
    if (!imports->reader->variables.from_file.entries)
        return;
    for (size_t length; (length = strcspn(command += strspn(command, separators), separators));
         command += length) {
        const char *folder = *command == '/' ? "" : ph_spec_folder(imports->spec);
        char *path = ph_format("%s/%.*s", folder, (int)length, command);
        import_script_file(imports, path);
        free(path);
    }
}

void ph_imports_finish(struct ph_imports *imports)
{
    struct ph_buffer *pairs = &imports->pairs;
    if (pairs->size)
        imports->spec->imported = (struct ph_pairs){
            ph_arena_copy(&imports->spec->config->arena, pairs->bytes, pairs->size),
            pairs->size / sizeof(struct ph_http_header)};
    ph_buffer_free(pairs);
    ph_table_free(&imports->seen);
}
