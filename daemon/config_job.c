/* One job's keys. */
#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "daemon/config_parts.h"
#include "daemon/limits.h"
#include "daemon/syntax.h"
#include "daemon/text_file.h"

/* The first four are in the order of enum ph_action. */
enum {
    SCRIPT,
    FILE_KEY,
    COMMAND,
    HTTP,
    EVERY,
    CRON,
    WEBHOOK,
    MISSED,
    OVERLAP,
    RESTART,
    TIMEOUT,
    MEMORY,
    FAIL_AFTER,
    ON_FAILURE,
    ON_RECOVERY,
    ENV,
    MODE,
    HTML,
    CLICK,
    POLYFILL,
    KEYS
};

static const char *const keys[KEYS + 1] = {
    "script",      "file",    "command", "http",    "every",  "cron",       "webhook",
    "missed",      "overlap", "restart", "timeout", "memory", "fail_after", "on_failure",
    "on_recovery", "env",     "mode",    "html",    "click",  "polyfill"};

static void refuse(const struct ph_field *field, const char *reason)
{
    if (field->value)
        PH_FIELD_MISTAKE(field, "`%s` %s", field->key, reason);
}

/* ---- What it does ---- */

static const char *readable(const struct ph_field *field, const char *path)
{
    struct stat status;
    if (!path)
        return NULL;
    if (access(path, R_OK) != 0 || stat(path, &status) != 0)
        PH_FIELD_MISTAKE(field, "cannot read %s (%s): name a file, from the config's folder", path,
                         strerror(errno));
    else if (!S_ISREG(status.st_mode))
        PH_FIELD_MISTAKE(field, "%s is not a file: name one, from the config's folder", path);
    else
        return path;
    return NULL;
}

static void read_page(struct ph_spec *spec, const struct ph_field *fields)
{
    const char *html = ph_field_filled(&fields[HTML]);
    spec->html = !html || strchr(html, '<')
                     ? html
                     : readable(&fields[HTML], ph_config_path(spec->config, html));
    spec->polyfill = ph_field_flag(&fields[POLYFILL]);
    unsigned count = ph_field_count(&fields[CLICK]);
    spec->clicks = ph_arena_take(&spec->config->arena, (count + 1) * sizeof(char *));
    for (unsigned i = 0; i < count; i++) {
        struct ph_field click = ph_field_item(&fields[CLICK], i);
        spec->clicks[i] = ph_field_filled(&click);
    }
}

static void check_syntax(struct ph_syntax *syntax, const struct ph_field *field,
                         enum ph_code_kind kind, const char *text)
{
    struct ph_syntax_error error;
    if (!text || ph_syntax_check(syntax, kind, text, &error))
        return;
    if (kind == PH_SCRIPT_FILE || kind == PH_PAGE_FILE)
        PH_FIELD_MISTAKE(field, "%s:%u: %s", text, error.line, error.problem.text);
    else
        ph_mistake(&field->reader->mistakes,
                   field->value->line + (field->value->literal ? error.line - 1 : 0), "%s",
                   error.problem.text);
}

static void read_program(struct ph_spec *spec, const struct ph_field *fields,
                         const struct ph_job_context *context)
{
    const struct ph_field *source = &fields[spec->action];
    bool inline_script = spec->action == PH_ACTION_SCRIPT;
    spec->text =
        inline_script ? ph_field_verbatim(source) : readable(source, ph_field_path(source));
    spec->line = source->value->line;
    read_page(spec, fields);

    bool is_page = !inline_script && spec->text && ph_page_named(spec->text);
    bool page = is_page || spec->html || spec->clicks[0];
    spec->mode = ph_field_mode(&fields[MODE]);
    if (context->forced_mode)
        spec->mode = context->forced_mode;
    if (!spec->mode)
        spec->mode = page                    ? &ph_mode_browser
                     : context->default_mode ? context->default_mode
                                             : &ph_mode_node;
    if (page && spec->mode != &ph_mode_browser)
        PH_FIELD_MISTAKE(source,
                         "a page, `html` and `click` need browser mode: write `mode: browser`%s",
                         context->forced_mode ? ", and leave out --mode" : "");

    check_syntax(context->syntax, source,
                 inline_script ? PH_SCRIPT_TEXT
                 : is_page     ? PH_PAGE_FILE
                               : PH_SCRIPT_FILE,
                 spec->text);
    if (spec->html)
        check_syntax(context->syntax, &fields[HTML],
                     strchr(spec->html, '<') ? PH_PAGE_TEXT : PH_PAGE_FILE, spec->html);
    if (is_page)
        refuse(&fields[HTML], "is for a bare script, and this `file` is a page already: remove it");
}

static const char *complain_of_variable(const char *name, const char *value)
{
    (void)value;
    return !*name || strchr(name, '=') ? "is no name for a variable: write `NAME: value`" : NULL;
}

static void read_action(struct ph_spec *spec, const struct ph_field *job,
                        const struct ph_field *fields, const struct ph_job_context *context)
{
    const struct ph_field *chosen = NULL;
    for (const struct ph_field *field = fields; field <= fields + HTTP; field++) {
        if (field->value && chosen)
            ph_mistake(
                &job->reader->mistakes, field->line > chosen->line ? field->line : chosen->line,
                "job `%s` has both `%s` and `%s`: keep one", spec->name, chosen->key, field->key);
        else if (field->value)
            chosen = field;
    }
    if (!chosen) {
        PH_FIELD_MISTAKE(
            job,
            "job `%s` has nothing to do: give it one of `script`, `file`, `command` and `http`",
            spec->name);
        return;
    }
    spec->action = (enum ph_action)(chosen - fields);
    if (spec->action == PH_ACTION_HTTP) {
        spec->http = ph_config_read_http(chosen);
        refuse(&fields[MEMORY], "limits a process, and an `http` job has none: remove it");
    } else if (spec->action == PH_ACTION_COMMAND) {
        spec->text = ph_field_verbatim(chosen);
    } else {
        read_program(spec, fields, context);
        return;
    }
    ph_field_mode(&fields[MODE]);
    for (int key = HTML; key <= POLYFILL; key++)
        refuse(&fields[key], "is for `script` and `file` jobs: remove it");
}

/* ---- When it does it ---- */

static void read_cron(struct ph_spec *spec, const struct ph_field *field)
{
    struct ph_problem problem;
    const char *text = ph_field_filled(field);
    if ((spec->at_start = text && strcasecmp(text, "@reboot") == 0) || !field->value)
        return;
    struct ph_cron *cron = ph_arena_take(&spec->config->arena, sizeof(*cron));
    if (text && !ph_cron_parse(cron, text, &problem))
        PH_FIELD_MISTAKE(field, "%s", problem.text);
    spec->cron = cron;
}

static void read_webhook(struct ph_spec *spec, const struct ph_field *field, bool listens)
{
    enum { TOKEN, MAX_BODY, WEBHOOK_KEYS };
    struct ph_field fields[WEBHOOK_KEYS];
    if (!ph_field_is_map(field, "{token: \"${TOKEN}\"}"))
        return;
    ph_field_split(field, (const char *const[]){"token", "max_body", NULL}, fields);
    if (!fields[TOKEN].value)
        refuse(field, "needs a token: add `token: \"${TOKEN}\"`");
    if (!listens)
        refuse(field, "needs a listener: add `listen: 127.0.0.1:9464` at the top");
    spec->token = ph_field_filled(&fields[TOKEN]);
    if (spec->token && (strpbrk(spec->token, "\r\n") || *spec->token == ' ' ||
                        strchr(spec->token, '\0')[-1] == ' '))
        refuse(&fields[TOKEN],
               "has a line break or a space at one end, which no request can send: remove it");
    spec->max_body = ph_field_size(&fields[MAX_BODY], PH_MIB, 1, PH_MOST_BODY_BYTES);
}

static void read_triggers(struct ph_spec *spec, const struct ph_field *fields, bool listens)
{
    spec->every = ph_field_duration(&fields[EVERY], 0);
    read_cron(spec, &fields[CRON]);
    if (fields[EVERY].value)
        refuse(&fields[CRON], "and `every` are two schedules: keep one");
    read_webhook(spec, &fields[WEBHOOK], listens);
    spec->service = !fields[EVERY].value && !spec->cron && !fields[WEBHOOK].value;
    spec->run_missed =
        ph_field_choice(&fields[MISSED], (const char *const[]){"skip", "run", NULL}, 0);
    spec->overlap =
        ph_field_choice(&fields[OVERLAP], (const char *const[]){"skip", "queue", "allow", NULL},
                        PH_OVERLAP_DEFAULT);
}

void ph_config_read_job(struct ph_spec *spec, const struct ph_field *job,
                        const struct ph_job_context *context, struct ph_job_links *links)
{
    struct ph_field fields[KEYS];
    job->reader->fingerprint = 0;
    ph_field_split(job, keys, fields);
    *links = (struct ph_job_links){
        {fields[ON_FAILURE], fields[ON_RECOVERY]}, fields[TIMEOUT], fields[RESTART]};
    if (!ph_field_is_map(job, "{every: 1m, command: date}"))
        return;
    read_action(spec, job, fields, context);
    read_triggers(spec, fields, context->listens);
    spec->env = ph_field_pairs(&fields[ENV], complain_of_variable);
    spec->memory = ph_field_size(&fields[MEMORY], 0, PH_MIB, (uint64_t)PH_MIB * PH_MIB);
    spec->fail_after = ph_field_number(&fields[FAIL_AFTER], 1, 1, 1000000);
    spec->fingerprint = job->reader->fingerprint + (uintptr_t)spec->mode;
}
