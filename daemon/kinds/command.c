/* A `command` job: one line for the shell. */
#include "daemon/config/imports.h"
#include "daemon/kinds/child.h"

static const void *parse(const struct ph_spec *spec, const struct ph_job_source *source)
{
    (void)spec;
    return ph_field_verbatim(source->field);
}

static void import(const void *command, struct ph_imports *imports)
{
    ph_imports_from_shell(imports, command);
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
    struct ph_launch launch = {.program = "/bin/sh"};
    ph_launch_argument(&launch, launch.program);
    ph_launch_argument(&launch, "-c");
    ph_launch_argument(&launch, execution->options.spec->settings);
    pass_event(&launch, execution->options.event);
    return ph_child_start(execution, &launch);
}

const struct ph_job_ops ph_command_job = {
    .key = "command",
    .parse = parse,
    .import = import,
    .execution_size = sizeof(struct ph_child),
    .start = start,
    .stop = ph_child_stop,
    .release = ph_child_release,
};
