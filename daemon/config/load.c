/* A config's top level. */
#include "daemon/config/load.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/config/channels.h"
#include "daemon/config/defaults.h"
#include "daemon/config/include.h"
#include "daemon/config/links.h"
#include "daemon/config/location.h"
#include "daemon/config/secrets.h"
#include "daemon/config/syntax.h"
#include "daemon/time/duration.h"
#include "daemon/util/limits.h"

#define DEFAULT_GRACE (5 * PH_SECOND)

enum { DEFAULT_CONCURRENCY = 64, DEFAULT_HTTP_CONCURRENCY = 512, MAX_CONCURRENCY = 100000 };

/* PORT, HOST:PORT or [IPV6]:PORT. A bare port is for this machine only, and :PORT is for all. */
static void read_listen(const struct ph_field *field)
{
    struct ph_config *config = field->reader->config;
    const char *text = ph_field_filled(field);
    if (!text)
        return;
    const char *colon = strrchr(text, ':'), *port = colon ? colon + 1 : text;
    size_t length = colon ? (size_t)(colon - text) : 0;
    bool bracketed = length > 2 && *text == '[' && colon[-1] == ']';
    if (!*port || port[strspn(port, "0123456789")] || strtoul(port, NULL, 10) > UINT16_MAX ||
        (!bracketed && strcspn(text, ":/[] ") < length)) {
        PH_FIELD_ERROR(field,
                       "`%s` is not an address to listen on: write one like `127.0.0.1:9464`, "
                       "with a port up to 65535",
                       text);
        return;
    }
    config->listen_port = port;
    config->listen_host =
        !colon    ? "127.0.0.1"
        : !length ? "0.0.0.0"
                  : ph_arena_copy(&config->arena, text + bracketed, length - 2 * (size_t)bracketed);
}

static void read_log(const struct ph_field *field)
{
    enum { FILE_KEY, FORMAT, KEYS };
    struct ph_config *config = field->reader->config;
    struct ph_field fields[KEYS];
    if (!ph_field_is_map(field, "{file: phased.log, format: json}"))
        return;
    ph_field_split(field, (const char *const[]){"file", "format", NULL}, fields);
    config->log_file = ph_field_path(&fields[FILE_KEY]);
    config->log_json =
        ph_field_choice(&fields[FORMAT], (const char *const[]){"text", "json", NULL}, 0);
}

static void read_history(const struct ph_field *field)
{
    enum { KEEP, MAX_SIZE, KEYS };
    struct ph_config *config = field->reader->config;
    struct ph_field fields[KEYS] = {{.reader = field->reader}, {.reader = field->reader}};
    if (ph_field_is_map(field, "{keep: 30d, max_size: 256M}"))
        ph_field_split(field, (const char *const[]){"keep", "max_size", NULL}, fields);
    config->history_keep = ph_field_duration(&fields[KEEP], 30 * PH_DAY);
    config->history_size = ph_field_size(&fields[MAX_SIZE], 256 * (uint64_t)PH_MIB,
                                         256 * (uint64_t)PH_KIB, (uint64_t)PH_MIB * PH_MIB);
}

static void read_timezone(const struct ph_field *field)
{
    struct ph_config *config = field->reader->config;
    struct ph_problem problem;
    if ((config->timezone = ph_field_filled(field)) &&
        !ph_zone_named(&config->zone, config->timezone, &config->arena, &problem))
        PH_FIELD_ERROR(field, "%s", problem.text);
}

/* A $TZ that means nothing is a mistake only where a schedule depends on it. */
static void settle_timezone(const struct ph_field *field)
{
    struct ph_reader *reader = field->reader;
    struct ph_config *config = reader->config;
    struct ph_problem problem;
    bool has_cron = false;
    for (size_t i = 0; i < config->count; i++)
        has_cron |= (config->specs[i].cron || config->specs[i].alerting.window_count) &&
                    !config->specs[i].timezone;
    if (!field->value && !ph_zone_of_machine(&config->zone, &config->arena, &problem))
        ph_config_error(has_cron ? &reader->errors : &reader->warnings, 0, "%s$TZ names an %s",
                        has_cron ? "" : "warning: ", problem.text);
    else if (config->zone.rule.dates_assumed)
        ph_config_error(&reader->warnings, field->value ? field->line : 0,
                        "warning: " PH_DATES_ASSUMED);
}

static bool is_job_name(const char *name)
{
    for (const unsigned char *at = (const unsigned char *)name; *at; at++)
        if (*at < ' ' || *at == 0x7f || *at == '/')
            return false;
    return *name && strlen(name) <= PH_MAX_NAME_BYTES;
}

static void read_jobs(const struct ph_field *jobs, struct ph_job_context *context)
{
    struct ph_config *config = jobs->reader->config;
    if (!jobs->value)
        PH_FIELD_ERROR(jobs,
                       "there are no jobs: add `jobs:`, with each job's name indented below it");
    if (!ph_field_is_map(jobs, "jobs: {hello: {every: 1m, command: date}}"))
        return;
    config->count = ph_field_count(jobs);
    config->specs = ph_arena_take(&config->arena, config->count * sizeof(struct ph_spec));
    struct ph_job_links *links = ph_allocate(config->count, sizeof(*links));
    context->syntax = ph_syntax_new();
    const struct ph_config_errors *errors = &jobs->reader->errors;
    for (unsigned i = 0; i < config->count && errors->count < PH_MAX_CONFIG_ERRORS; i++) {
        struct ph_field job = ph_field_item(jobs, i);
        struct ph_spec *spec = &config->specs[i];
        if (!is_job_name(job.key))
            PH_FIELD_ERROR(
                &job, "rename this job: a name has 1 to %d bytes, and no `/` or control character",
                PH_MAX_NAME_BYTES);
        *spec = (struct ph_spec){.name = ph_arena_text(&config->arena, job.key), .config = config};
        ph_table_set(&config->by_name, spec->name, spec);
        ph_config_read_job(spec, &job, context, &links[i]);
    }
    ph_syntax_free(context->syntax);
    ph_table_free(&context->users);
    ph_table_free(&context->zones);
    if (errors->count < PH_MAX_CONFIG_ERRORS)
        ph_config_link(config, links);
    free(links);
}

static void read_top(const struct ph_field *root, const char *text, const struct ph_mode *mode)
{
    enum {
        JOBS,
        DEFAULTS,
        INCLUDE,
        CHANNELS,
        MODE,
        TIMEZONE,
        LISTEN,
        DASHBOARD,
        STATE,
        LOG,
        HISTORY,
        ENV_FILE,
        GRACE,
        CONCURRENCY,
        HTTP_CONCURRENCY,
        KEYS
    };
    static const char *const keys[KEYS + 1] = {
        "jobs",     "defaults", "include",   "channels",    "mode",
        "timezone", "listen",   "dashboard", "state",       "log",
        "history",  "env_file", "grace",     "concurrency", "http_concurrency"};
    struct ph_config *config = root->reader->config;
    struct ph_field fields[KEYS];
    ph_field_split(root, keys, fields);

    ph_config_read_place(&fields[ENV_FILE], &fields[STATE]);
    ph_config_include(&fields[INCLUDE], text, keys, fields);
    ph_defaults_pass_over_template(&fields[DEFAULTS]);
    read_timezone(&fields[TIMEZONE]);
    read_listen(&fields[LISTEN]);
    config->dashboard = ph_field_choice(&fields[DASHBOARD],
                                        (const char *const[]){"private", "readable", "off", NULL},
                                        PH_DASHBOARD_PRIVATE);
    read_log(&fields[LOG]);
    read_history(&fields[HISTORY]);
    config->grace = ph_field_limit(&fields[GRACE], DEFAULT_GRACE);
    config->concurrency =
        ph_field_number(&fields[CONCURRENCY], DEFAULT_CONCURRENCY, 1, MAX_CONCURRENCY);
    config->http_concurrency =
        ph_field_number(&fields[HTTP_CONCURRENCY], DEFAULT_HTTP_CONCURRENCY, 1, MAX_CONCURRENCY);
    ph_config_read_channels(&fields[CHANNELS]);
    read_jobs(&fields[JOBS], &(struct ph_job_context){mode, ph_field_mode(&fields[MODE]),
                                                      .defaults = &fields[DEFAULTS],
                                                      .listens = fields[LISTEN].value != NULL});
    settle_timezone(&fields[TIMEZONE]);
}

struct ph_config *ph_config_load(const char *path, const struct ph_job_ops *const *kinds,
                                 const struct ph_mode *mode, struct ph_buffer *report)
{
    struct ph_buffer text = {0};
    struct ph_arena nodes = {0};
    struct ph_reader reader = {.variables.warnings = &reader.warnings, .scratch = &nodes};
    reader.config = ph_config_open(path, &text, &reader.errors);
    const struct ph_yaml_node *root =
        reader.config
            ? ph_document_parse_part(text.bytes, 0, &reader.weight, &nodes, &reader.errors)
            : NULL;
    ph_secrets_from_environment();
    if (root) {
        reader.config->kinds = kinds;
        read_top(&(struct ph_field){&reader, NULL, "", root, root->line, 0}, text.bytes, mode);
        ph_secrets_spare(root);
        ph_included_spare(&reader);
        ph_config_mask_channels(reader.config);
        struct ph_buffer warnings = {0};
        ph_config_errors_report(&reader.warnings, path, text.bytes, &warnings);
        reader.config->warnings =
            ph_arena_copy(&reader.config->arena, warnings.bytes, warnings.size);
        ph_buffer_free(&warnings);
    }
    if (reader.errors.count) {
        ph_config_errors_report(&reader.errors, path, text.bytes, report);
        ph_config_drop(reader.config);
        reader.config = NULL;
    }
    ph_variables_free(&reader.variables);
    ph_arena_free(&nodes);
    ph_buffer_free(&text);
    return reader.config;
}
