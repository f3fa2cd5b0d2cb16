#include "daemon/config/job.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "daemon/config/alerting.h"
#include "daemon/config/defaults.h"
#include "daemon/config/imports.h"
#include "daemon/config/include.h"
#include "daemon/config/process.h"
#include "daemon/util/limits.h"
#include "loop/list.h"

#define NEEDS_LISTENER "needs a listener: add `listen: 127.0.0.1:9464` at the top"
#define DEFAULT_STOP_TIMEOUT (10 * PH_SECOND)

/* The keys of every kind of job. */
enum {
    EVERY,
    CRON,
    TIMEZONE,
    JITTER,
    RETRIES,
    ON_SUCCESS,
    USER,
    CWD,
    WEBHOOK,
    MISSED,
    OVERLAP,
    RESTART,
    TIMEOUT,
    STOP_TIMEOUT,
    MEMORY,
    NOTIFY,
    REMIND,
    MAINTENANCE,
    FAIL_AFTER,
    ON_FAILURE,
    ON_RECOVERY,
    ENV,
    MODE,
    ENABLED,
    PUBLIC,
    COMMON_KEYS
};
enum { MAX_KEYS = 64 };

static const char *const common_keys[COMMON_KEYS + 1] = {
    "every",  "cron",    "timezone", "jitter",      "retries",    "on_success", "user",
    "cwd",    "webhook", "missed",   "overlap",     "restart",    "timeout",    "stop_timeout",
    "memory", "notify",  "remind",   "maintenance", "fail_after", "on_failure", "on_recovery",
    "env",    "mode",    "enabled",  "public"};

/* A job's fields: one for each kind's key, then the common ones, then the kinds' options. */
struct job_fields {
    const struct ph_job_ops *const *kinds;
    size_t kind_count, count;
    const char *keys[MAX_KEYS + 1];
    struct ph_field fields[MAX_KEYS];
    const struct ph_field *options[MAX_KEYS]; /* each kind's first */
    bool inherited[MAX_KEYS];
};

static void add_keys(struct job_fields *job, const char *const *keys)
{
    for (; keys && *keys; keys++) {
        assert(job->count < MAX_KEYS);
        job->keys[job->count++] = *keys;
    }
}

static void split_job(struct job_fields *job, const struct ph_field *map)
{
    job->kinds = map->reader->config->kinds;
    for (; job->kinds[job->kind_count]; job->kind_count++)
        add_keys(job, (const char *const[]){job->kinds[job->kind_count]->key, NULL});
    add_keys(job, common_keys);
    for (size_t i = 0; i < job->kind_count; i++) {
        bool shared = i && job->kinds[i]->options == job->kinds[i - 1]->options;
        job->options[i] = shared ? job->options[i - 1] : job->fields + job->count;
        add_keys(job, shared ? NULL : job->kinds[i]->options);
    }
    ph_field_split(map, job->keys, job->fields);
}

static bool is_for_process(size_t key)
{
    return key == STOP_TIMEOUT || key == MEMORY || key == ENV || key == USER || key == CWD;
}

static bool decides_runs(size_t key)
{
    return key == EVERY || key == CRON || key == WEBHOOK || key == MISSED || key == OVERLAP ||
           key == RESTART || key == RETRIES;
}

/* ---- Defaults ---- */

/* The index of the first kind whose key the job has, or the count of kinds. */
static size_t kind_of(const struct job_fields *job)
{
    size_t index = 0;
    while (index < job->kind_count && !job->fields[index].value)
        index++;
    return index;
}

/* Whether a default for this field suits the job, whose earlier fields are settled. */
static bool fits(const struct job_fields *job, size_t index)
{
    size_t chosen = kind_of(job);
    if (chosen == job->kind_count || index < job->kind_count)
        return chosen == job->kind_count || index == chosen;
    const struct ph_job_ops *kind = job->kinds[chosen];
    const struct ph_field *common = job->fields + job->kind_count;
    size_t key = index - job->kind_count;
    for (size_t i = 0; kind->options && kind->options[i]; i++)
        if (&job->options[chosen][i] == &job->fields[index])
            return true;
    if (kind->is_pinged && decides_runs(key))
        return false;
    if (key == EVERY || key == CRON)
        return !common[key == EVERY ? CRON : EVERY].value;
    return key < COMMON_KEYS && !(kind->is_check && is_for_process(key)) &&
           (kind->is_script || key != MODE);
}

/* `layers` are maps of defaults, of which the earlier win. Any may be NULL. */
static void inherit(struct job_fields *job, const struct ph_field *const *layers, size_t count)
{
    bool has_default[MAX_KEYS] = {0};
    for (size_t layer = 0; layer < count; layer++) {
        if (!layers[layer] || ph_field_is_null(layers[layer]) ||
            !ph_field_is_map(layers[layer], "{timeout: 10m}"))
            continue;
        struct ph_field defaults[MAX_KEYS];
        ph_field_split(layers[layer], job->keys, defaults);
        for (size_t i = 0; i < job->count; i++) {
            if (!defaults[i].value || !fits(job, i))
                continue;
            has_default[i] = true;
            job->inherited[i] |= !job->fields[i].value;
            ph_field_inherit(&job->fields[i], &defaults[i],
                             i < job->kind_count ? job->kinds[i]->shorthand : NULL);
        }
    }
    for (size_t i = job->kind_count; i < job->count; i++)
        if (has_default[i] && ph_field_is_null(&job->fields[i]))
            job->fields[i].value = NULL;
}

/* ---- What it does ---- */

/* Such as "`a`, `b` and `c`", for free(): the kinds with these options, or with NULL all. */
static char *name_kinds(const struct job_fields *job, const char *const *options)
{
    struct ph_buffer names = {0};
    const char *held = NULL;
    for (size_t i = 0; i < job->kind_count; i++) {
        if (options && job->kinds[i]->options != options)
            continue;
        if (held)
            PH_BUFFER_TEXTS(&names, names.size ? ", `" : "`", held, "`");
        held = job->kinds[i]->key;
    }
    PH_BUFFER_TEXTS(&names, names.size ? " and `" : "`", held, "`");
    return names.bytes;
}

static void refuse_other_options(const struct job_fields *job, const struct ph_job_ops *kind)
{
    for (size_t i = 0; i < job->kind_count; i++) {
        const char *const *options = job->kinds[i]->options;
        for (size_t j = 0; options && options != kind->options && options[j]; j++) {
            if (!job->options[i][j].value)
                continue;
            char *kinds = name_kinds(job, options);
            PH_FIELD_ERROR(&job->options[i][j], "`%s` is for %s jobs: remove it", options[j],
                           kinds);
            free(kinds);
        }
    }
}

static void refuse_unfit_keys(const struct ph_field *common, const struct ph_job_ops *kind)
{
    for (size_t i = 0; kind->is_check && i < COMMON_KEYS; i++) {
        const struct ph_field *field = &common[i];
        if (field->value && is_for_process(i))
            PH_FIELD_ERROR(field, "`%s` is for a process, and `%s` jobs have none: remove it",
                           field->key, kind->key);
    }
    for (size_t i = 0; kind->is_pinged && i < COMMON_KEYS; i++)
        if (decides_runs(i))
            ph_field_refuse(&common[i],
                            "does not fit a heartbeat, which waits to be pinged: remove it");
    if (!kind->is_script && common[MODE].value)
        PH_FIELD_ERROR(&common[MODE], "`mode` is for JavaScript, and `%s` jobs run none: remove it",
                       kind->key);
}

static void read_kind(struct ph_spec *spec, const struct ph_field *map,
                      const struct job_fields *job, const struct ph_job_context *context)
{
    const struct ph_field *chosen = NULL, *common = job->fields + job->kind_count;
    for (const struct ph_field *field = job->fields; field < common; field++) {
        if (field->value && chosen)
            ph_config_error(
                &map->reader->errors, field->line > chosen->line ? field->line : chosen->line,
                "job `%s` has both `%s` and `%s`: keep one", spec->name, chosen->key, field->key);
        else if (field->value)
            chosen = field;
    }
    if (!chosen) {
        char *kinds = name_kinds(job, NULL);
        PH_FIELD_ERROR(map, "job `%s` has nothing to do: give it one of %s", spec->name, kinds);
        free(kinds);
        return;
    }
    spec->kind = job->kinds[chosen - job->fields];
    spec->settings = spec->kind->parse(
        spec, &(struct ph_job_source){chosen, job->options[chosen - job->fields],
                                      ph_field_mode(&common[MODE]), context->forced_mode,
                                      context->default_mode, context->syntax});
    spec->heartbeat = spec->kind->is_pinged ? spec->settings : NULL;
    if (spec->heartbeat && !context->listens)
        ph_field_refuse(chosen, NEEDS_LISTENER);
    if (spec->kind->import && spec->settings) {
        struct ph_imports imports;
        ph_imports_begin(&imports, spec, chosen);
        spec->kind->import(spec->settings, &imports);
        ph_imports_finish(&imports);
    }
    refuse_unfit_keys(common, spec->kind);
    refuse_other_options(job, spec->kind);
}

static const char *complain_of_variable(const char *name, const char *value)
{
    (void)value;
    return !*name || strchr(name, '=') ? "is no name for a variable: write `NAME: value`" : NULL;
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
        PH_FIELD_ERROR(field, "%s", problem.text);
    spec->cron = cron;
}

static void read_timezone(struct ph_spec *spec, const struct ph_field *field,
                          struct ph_table *known)
{
    struct ph_config *config = spec->config;
    const char *name = ph_field_filled(field);
    spec->timezone = name ? name : config->timezone;
    if ((spec->zone = name ? ph_table_get(known, name) : &config->zone))
        return;
    struct ph_problem problem;
    struct ph_zone *zone = ph_arena_take(&config->arena, sizeof(*zone));
    if (ph_zone_named(zone, name, &config->arena, &problem))
        ph_table_set(known, name, zone);
    else
        PH_FIELD_ERROR(field, "%s", problem.text);
    if (zone->rule.dates_assumed)
        PH_FIELD_WARNING(field, PH_DATES_ASSUMED);
    spec->zone = zone;
}

static void read_webhook(struct ph_spec *spec, const struct ph_field *field, bool listens)
{
    enum { TOKEN, MAX_BODY, WEBHOOK_KEYS };
    struct ph_field fields[WEBHOOK_KEYS];
    if (!ph_field_is_map(field, "{token: \"${TOKEN}\"}"))
        return;
    ph_field_split(field, (const char *const[]){"token", "max_body", NULL}, fields);
    spec->token = ph_field_token(&fields[TOKEN], field);
    if (!listens)
        ph_field_refuse(field, NEEDS_LISTENER);
    spec->max_body = ph_field_size(&fields[MAX_BODY], PH_MIB, 1, PH_MAX_BODY_BYTES);
}

static void read_triggers(struct ph_spec *spec, const struct ph_field *fields, bool listens)
{
    spec->every = ph_field_duration(&fields[EVERY], 0);
    read_cron(spec, &fields[CRON]);
    if (fields[EVERY].value)
        ph_field_refuse(&fields[CRON], "and `every` are two schedules: keep one");
    read_webhook(spec, &fields[WEBHOOK], listens);
    spec->service =
        !fields[EVERY].value && !spec->cron && !fields[WEBHOOK].value && !spec->heartbeat;
    spec->run_missed =
        ph_field_choice(&fields[MISSED], (const char *const[]){"skip", "run", NULL}, 0);
    spec->overlap =
        ph_field_choice(&fields[OVERLAP], (const char *const[]){"skip", "queue", "allow", NULL},
                        PH_OVERLAP_DEFAULT);
}

void ph_config_read_job(struct ph_spec *spec, const struct ph_field *job,
                        struct ph_job_context *context, struct ph_job_links *links)
{
    struct job_fields all = {0};
    job->reader->fingerprint = 0;
    split_job(&all, job);
    inherit(&all, (const struct ph_field *[]){ph_included_defaults(job), context->defaults}, 2);
    const struct ph_field *fields = all.fields + all.kind_count;
    const bool *inherited = all.inherited + all.kind_count;
    *links = (struct ph_job_links){
        {fields[ON_FAILURE], fields[ON_RECOVERY], fields[ON_SUCCESS]},
        fields[TIMEOUT],
        fields[RESTART],
        fields[RETRIES],
        {inherited[ON_FAILURE], inherited[ON_RECOVERY], inherited[ON_SUCCESS]},
        inherited[RESTART],
        inherited[RETRIES]};
    read_timezone(spec, &fields[TIMEZONE], &context->zones);
    if (!ph_field_is_map(job, "{every: 1m, command: date}"))
        return;
    spec->env = ph_field_pairs(&fields[ENV], complain_of_variable);
    spec->user = ph_field_user(&fields[USER], &context->users);
    spec->cwd = ph_field_folder(&fields[CWD], spec->user);
    read_kind(spec, job, &all, context);
    read_triggers(spec, fields, context->listens);
    spec->stop_timeout = ph_field_duration(&fields[STOP_TIMEOUT], DEFAULT_STOP_TIMEOUT);
    spec->memory = ph_field_size(&fields[MEMORY], 0, PH_MIB, (uint64_t)PH_MIB * PH_MIB);
    spec->fail_after = ph_field_number(&fields[FAIL_AFTER], 1, 1, 1000000);
    spec->is_public = fields[PUBLIC].value && ph_field_flag(&fields[PUBLIC]);
    spec->disabled = fields[ENABLED].value && !ph_field_flag(&fields[ENABLED]);
    if (fields[EVERY].value || spec->cron)
        spec->jitter = ph_field_limit(&fields[JITTER], 0);
    else if (!inherited[JITTER] && !spec->disabled)
        ph_field_refuse(&fields[JITTER], "delays scheduled runs: add `every` or `cron`");
    struct ph_config_line position = ph_reader_position(job->reader, job->line);
    spec->file = position.path;
    spec->line = position.line;
    spec->fingerprint = job->reader->fingerprint;
    /* A change to these must not restart a service. */
    spec->alerting =
        ph_config_read_alerting(&fields[NOTIFY], &fields[REMIND], &fields[MAINTENANCE]);
}
