#include "daemon/kinds/handover.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/escape.h"
#include "daemon/kinds/event.h"
#include "daemon/kinds/launch.h"
#include "daemon/log/mask.h"
#include "loop/files.h"

/* ---- Entering ---- */

static const char *job_json(const struct ph_spec *spec, const char *event, const char *state)
{
    struct ph_buffer json = {0};
    ph_buffer_text(&json, "{\"name\":");
    ph_buffer_quote(&json, spec->name);
    ph_buffer_text(&json, ",\"env\":{");
    for (size_t i = 0; i < spec->env.count; i++) {
        ph_buffer_text(&json, i ? "," : "");
        ph_buffer_quote(&json, spec->env.items[i].name);
        ph_buffer_text(&json, ":");
        ph_buffer_quote(&json, spec->env.items[i].value);
    }
    json_t *manual = event ? NULL : ph_event_manual(spec);
    ph_buffer_format(&json, "},\"event\":%s,\"state\":%s}",
                     event ? event : json_string_value(manual), state ? state : "{}");
    json_decref(manual);
    const char *kept =
        ph_arena_text(&spec->config->arena, ph_must(json.failed ? NULL : json.bytes));
    ph_buffer_free(&json);
    return kept;
}

/* Blank lines go first, so that its errors name its lines in the config. */
static const char *placed_script(const struct ph_spec *spec)
{
    const struct ph_job_script *script = spec->settings;
    size_t blanks = script->line - 1, size = strlen(script->source) + 1;
    char *source = ph_arena_take(&spec->config->arena, blanks + size);
    memset(source, '\n', blanks);
    memcpy(source + blanks, script->source, size);
    if (strncmp(script->source, "#!", 2) == 0)
        memset(source + blanks, '/', 2);
    return source;
}

static const struct ph_mode *enter(const struct ph_spec *spec, const char *event, const char *state,
                                   struct ph_js_options *options, struct ph_problem *problem)
{
    const struct ph_job_script *script = spec->settings;
    if (chdir(ph_spec_folder(spec)) != 0) {
        ph_problem(problem, "cannot enter %s: %s", ph_spec_folder(spec), strerror(errno));
        return NULL;
    }
    for (size_t i = 0; i < spec->imported.count; i++)
        setenv(spec->imported.items[i].name, spec->imported.items[i].value, false);
    if (spec->timezone)
        setenv("TZ", spec->timezone, true);
    for (size_t i = 0; i < spec->env.count; i++)
        setenv(spec->env.items[i].name, spec->env.items[i].value, true);

    options->file = script->file ? script->file : script->holder;
    options->source = script->file ? NULL : placed_script(spec);
    options->html = script->html;
    options->clicks = (char *const *)script->clicks;
    options->polyfill = script->polyfill;
    options->job = job_json(spec, event, state);
    return script->mode;
}

const struct ph_mode *ph_job_enter(const struct ph_spec *spec, struct ph_js_options *options,
                                   struct ph_problem *problem)
{
    if (!spec->kind->is_script)
        ph_problem(problem, "job `%s` has no `script` or `file`", spec->name);
    else if (spec->user && spec->user->credentials.uid != geteuid())
        ph_problem(problem, "job `%s` has `user: %s`: run this command as that user", spec->name,
                   spec->user->name);
    else
        return enter(spec, NULL, NULL, options, problem);
    return NULL;
}

/* ---- Handing over ---- */

/* Each value is a tag, its text and a NUL, so that paths and variables keep their bytes. */
enum tag {
    NAME = 1,
    PATH,
    FOLDER,
    MODE,
    SCRIPT,
    LINE,
    FILE_TAG,
    HTML,
    POLYFILL,
    EVENT,
    STATE,
    SINGLE_TAGS,
    CLICK,
    VARIABLE,
    VALUE,
    SECRET
};

static void add(struct ph_buffer *out, enum tag tag, const char *text)
{
    if (text)
        ph_buffer_format(out, "%c%s%c", tag, text, '\0');
}

static bool holds(struct ph_pairs pairs, const char *text)
{
    for (size_t i = 0; i < pairs.count; i++)
        if (strstr(pairs.items[i].value, text))
            return true;
    return false;
}

/* Another user's process is told only of the secrets that it has anyway. */
static bool may_know(const struct ph_spec *spec, const char *secret)
{
    return !spec->user || holds(spec->env, secret) || holds(spec->imported, secret);
}

void ph_job_hand_over(struct ph_buffer *out, const struct ph_spec *spec, const char *event,
                      const char *state, bool secrets)
{
    const struct ph_job_script *script = spec->settings;
    add(out, NAME, spec->name);
    add(out, PATH, script->holder);
    add(out, FOLDER, ph_spec_folder(spec));
    add(out, MODE, ph_mode_name(script->mode));
    add(out, SCRIPT, script->source);
    add(out, FILE_TAG, script->file);
    ph_buffer_format(out, "%c%u%c", LINE, script->line, '\0');
    add(out, HTML, script->html);
    add(out, POLYFILL, script->polyfill ? "" : NULL);
    add(out, EVENT, event);
    add(out, STATE, state);
    for (const char **click = script->clicks; *click; click++)
        add(out, CLICK, *click);
    for (size_t i = 0; i < spec->env.count; i++) {
        add(out, VARIABLE, spec->env.items[i].name);
        add(out, VALUE, spec->env.items[i].value);
    }
    for (size_t i = 0; secrets && ph_mask_secret(i); i++)
        if (may_know(spec, ph_mask_secret(i)))
            add(out, SECRET, ph_mask_secret(i));
}

bool ph_job_is_handed_over(void)
{
    return getenv(PH_HANDOVER_VARIABLE) != NULL;
}

/* Sorts the values into `single` and the job's lists. */
static void read_values(const char *at, const char *end, const char **single, struct ph_spec *spec,
                        struct ph_job_script *script)
{
    size_t count = 1, clicks = 0;
    for (const char *value = at; value < end; value += strlen(value) + 1)
        count++;
    struct ph_http_header *env = ph_arena_take(&spec->config->arena, count * sizeof(*env));
    script->clicks = ph_arena_take(&spec->config->arena, count * sizeof(char *));
    spec->env.items = env;
    for (; at < end; at += strlen(at) + 1) {
        unsigned char tag = (unsigned char)*at;
        if (tag < SINGLE_TAGS)
            single[tag] = at + 1;
        else if (tag == CLICK)
            script->clicks[clicks++] = at + 1;
        else if (tag == VARIABLE)
            env[spec->env.count].name = at + 1;
        else if (tag == VALUE)
            env[spec->env.count++].value = at + 1;
        else
            ph_mask_add(at + 1);
    }
}

const struct ph_mode *ph_job_inherit(struct ph_js_options *options, struct ph_problem *problem)
{
    static struct ph_config config;
    static struct ph_job_script script;
    static struct ph_spec spec = {.config = &config, .settings = &script};
    static char *bytes;
    const char *single[SINGLE_TAGS] = {0};
    unsetenv(PH_HANDOVER_VARIABLE);
    /* Not the program's name, so that a `pkill -HUP` that is meant for the daemon spares it. */
    prctl(PR_SET_NAME, "ph-script");

    /* Sealing works on nothing but the kind of file that a daemon hands over. */
    int64_t size = fcntl(PH_HANDOVER_FD, F_GET_SEALS) < 0
                       ? -1
                       : ph_file_read_rest(&ph_world_real, PH_HANDOVER_FD, &bytes);
    if (size > 0)
        read_values(bytes, bytes + size, single, &spec, &script);
    if (!single[MODE] || !single[LINE] || ftruncate(PH_HANDOVER_FD, 0) != 0 ||
        lseek(PH_HANDOVER_FD, 0, SEEK_SET) != 0) {
        ph_problem(problem, "%s is set, but no job was handed over", PH_HANDOVER_VARIABLE);
        return NULL;
    }
    script.holder = single[PATH];
    config.folder = single[FOLDER];
    spec.name = single[NAME];
    script.mode = ph_mode_named(single[MODE]);
    script.source = single[SCRIPT];
    script.file = single[FILE_TAG];
    script.line = (unsigned)strtoul(single[LINE], NULL, 10);
    script.html = single[HTML];
    script.polyfill = single[POLYFILL] != NULL;
    options->job_state_fd = PH_HANDOVER_FD;
    return enter(&spec, single[EVENT], single[STATE], options, problem);
}
