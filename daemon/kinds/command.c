/* A `command` job: one line for the shell. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "daemon/config/imports.h"
#include "daemon/config/process.h"
#include "daemon/kinds/child.h"

enum { SHELL };

struct command {
    const char *text;
    const char *const *shell; /* its path and the arguments before the text, then NULL */
};

static const char *const usual_shell[] = {"/bin/sh", "-c", NULL};

static bool is_program(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_mode & S_IXUSR;
}

/* Looks along the PATH that the job will have. */
static const char *find_program(const struct ph_spec *spec, const char *name)
{
    if (strchr(name, '/'))
        return is_program(name = ph_config_path(spec->config, name)) ? name : NULL;
    const char *folders = spec->user ? NULL : getenv("PATH"), *found = NULL;
    for (size_t i = 0; i < spec->env.count; i++)
        if (strcmp(spec->env.items[i].name, "PATH") == 0)
            folders = spec->env.items[i].value;
    for (folders = folders ? folders : PH_USER_PATH; *folders && !found;) {
        int length = (int)strcspn(folders, ":");
        char *path = ph_format("%.*s/%s", length, folders, name);
        if (*folders == '/' && is_program(path))
            found = ph_arena_text(&spec->config->arena, path);
        free(path);
        folders += length + (folders[length] == ':');
    }
    return found;
}

static void add_word(struct ph_buffer *words, const char *word)
{
    ph_buffer_add(words, &word, sizeof(word));
}

/* A list's items, or the words of a text. */
static void read_words(const struct ph_field *field, struct ph_buffer *words)
{
    unsigned count = ph_field_list_count(field);
    for (unsigned i = 0; i < count; i++) {
        struct ph_field item = ph_field_item(field, i);
        char *text = (char *)ph_field_filled(&item), *rest = NULL;
        if (text && field->value->kind == PH_YAML_LIST)
            add_word(words, text);
        else if (text && strpbrk(text, "'\""))
            ph_field_refuse(field, "is split at spaces, and knows no quotes: write it as a list");
        else
            for (; text && (text = strtok_r(rest ? NULL : text, " \t\n", &rest));)
                add_word(words, text);
    }
}

static const char *const *read_shell(const struct ph_spec *spec, const struct ph_field *field)
{
    struct ph_buffer list = {0};
    size_t errors = field->reader->errors.count;
    read_words(field, &list);
    if (!list.size) {
        if (field->reader->errors.count == errors)
            ph_field_refuse(field, "names no program: write one like `bash -c`");
        return usual_shell;
    }
    size_t count = list.size / sizeof(char *);
    const char **words = ph_arena_take(&spec->config->arena, list.size + 2 * sizeof(char *));
    memcpy(words, list.bytes, list.size);
    ph_buffer_free(&list);
    if (*words[count - 1] != '-')
        words[count] = "-c";
    const char *path = find_program(spec, *words);
    if (path)
        *words = path;
    else
        PH_FIELD_ERROR(field, "cannot find the program `%s`: install it, or give its whole path",
                       *words);
    return words;
}

static const void *parse(const struct ph_spec *spec, const struct ph_job_source *source)
{
    struct command command = {ph_field_verbatim(source->field),
                              read_shell(spec, &source->options[SHELL])};
    return command.text ? ph_arena_copy(&spec->config->arena, &command, sizeof(command)) : NULL;
}

/* Another shell has a syntax and variables of its own, so its commands are searched as scripts. */
static void import(const void *settings, struct ph_imports *imports)
{
    const struct command *command = settings;
    if (command->shell == usual_shell)
        ph_imports_from_shell(imports, command->text);
    else
        ph_imports_from_script(imports, command->text);
    ph_imports_from_files(imports, command->text);
}

/* The event is in variables, and on stdin as well if it has details. */
static void pass_event(struct ph_launch *launch, const char *text)
{
    static const char *const variables[][2] = {
        {"PHASED_EVENT_TYPE", "type"}, {"PHASED_EVENT_JOB", "job"}, {"PHASED_EVENT_TEXT", "text"}};
    json_t *event = json_loads(text, JSON_ALLOW_NUL, NULL);
    for (size_t i = 0; i < PH_COUNT(variables); i++)
        ph_launch_variable(launch, variables[i][0],
                           json_string_value(json_object_get(event, variables[i][1])));
    if (json_object_get(event, "body") || json_object_get(event, "result"))
        PH_BUFFER_TEXTS(&launch->input, text, "\n");
    json_decref(event);
}

static bool start(struct ph_execution *execution)
{
    const struct command *command = execution->options.spec->settings;
    struct ph_launch launch = {.program = *command->shell};
    for (const char *const *word = command->shell; *word; word++)
        ph_launch_argument(&launch, *word);
    ph_launch_argument(&launch, command->text);
    pass_event(&launch, execution->options.event);
    return ph_child_start(execution, &launch);
}

const struct ph_job_ops ph_command_job = {
    .key = "command",
    .options = (const char *const[]){"shell", NULL},
    .parse = parse,
    .import = import,
    .execution_size = sizeof(struct ph_child),
    .start = start,
    .stop = ph_child_stop,
    .release = ph_child_release,
};
