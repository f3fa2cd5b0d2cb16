#include "daemon/config/links.h"

#include <stdlib.h>

#include "daemon/time/duration.h"

/* A suggestion costs a look at every job, so only the first few unknown names get one. */
static void reject_name(const struct ph_field *field, const char *name, unsigned *rejected)
{
    enum { MAX_SUGGESTIONS = 20 };
    struct ph_problem problem;
    ph_config_job(++*rejected <= MAX_SUGGESTIONS ? field->reader->config : &(struct ph_config){0},
                  name, &problem);
    PH_FIELD_ERROR(field, "%s", problem.text);
}

/* Else `defaults: {on_failure: alert}` would have `alert` call itself. */
static bool is_called_by_default(const struct ph_spec *spec, const struct ph_job_links *links)
{
    for (int edge = 0; edge < PH_EDGES; edge++)
        for (size_t i = 0; links->inherits_on[edge] && i < spec->on[edge].count; i++)
            if (spec->on[edge].specs[i] == spec)
                return true;
    return false;
}

static struct ph_targets read_targets(const struct ph_field *field, unsigned *rejected)
{
    struct ph_config *config = field->reader->config;
    unsigned count = ph_field_list_count(field);
    if (!count)
        return (struct ph_targets){0};
    struct ph_targets targets = {ph_arena_take(&config->arena, count * sizeof(void *)), 0};
    struct ph_table named = {0};
    for (unsigned i = 0; i < count; i++) {
        struct ph_field item = ph_field_item(field, i);
        const char *name = ph_field_filled(&item);
        struct ph_spec *target = name ? ph_table_get(&config->by_name, name) : NULL;
        if (target && ph_table_get(&named, name)) {
            PH_FIELD_ERROR(&item, "`%s` names `%s` twice: remove one", field->key, name);
        } else if (target) {
            ph_table_set(&named, name, target);
            target->called = true;
            targets.specs[targets.count++] = target;
        } else if (name) {
            reject_name(&item, name, rejected);
        }
    }
    ph_table_free(&named);
    return targets;
}

static void resolve(struct ph_spec *spec, const struct ph_job_links *links, unsigned *rejected)
{
    for (int edge = 0; edge < PH_EDGES; edge++)
        spec->on[edge] = read_targets(&links->on[edge], rejected);
    if (!is_called_by_default(spec, links))
        return;
    for (int edge = 0; edge < PH_EDGES; edge++)
        if (links->inherits_on[edge])
            spec->on[edge].count = 0;
}

static void settle_retries(struct ph_spec *spec, const struct ph_job_links *links)
{
    enum { MAX_RETRIES = 100 };
    if (!spec->service || spec->at_start)
        spec->retries = ph_field_number(&links->retries, 0, 0, MAX_RETRIES);
    else if (!links->inherits_retries && !spec->disabled)
        ph_field_refuse(&links->retries, "is for a job with a trigger: a service has `restart`");
}

static void settle(struct ph_spec *spec, const struct ph_job_links *links)
{
    static const char *const policies[] = {"never", "on-failure", "always", NULL};
    struct ph_reader *reader = links->timeout.reader;
    reader->fingerprint = spec->fingerprint;
    spec->service = spec->service && (spec->at_start || !spec->called);
    spec->timeout = ph_field_limit(&links->timeout, spec->service ? 0 : PH_HOUR);
    bool restarts = spec->service && !spec->at_start;
    spec->restart = ph_field_choice(&links->restart, policies,
                                    restarts ? PH_RESTART_ON_FAILURE : PH_RESTART_NEVER);
    if (spec->restart == PH_RESTART_ALWAYS && !restarts && links->inherits_restart)
        spec->restart = PH_RESTART_NEVER;
    if (spec->restart == PH_RESTART_ALWAYS && !spec->service)
        PH_FIELD_ERROR(&links->restart, "`restart: always` would never wait for this job's "
                                        "trigger: write `on-failure`, or remove the trigger");
    settle_retries(spec, links);
    spec->fingerprint = reader->fingerprint + spec->service;
    spec->restart_is_written = links->restart.value && !links->inherits_restart;
    spec->triggered = !restarts;
    if (spec->disabled) {
        spec->every = 0;
        spec->cron = NULL;
        spec->service = false;
        spec->restart = PH_RESTART_NEVER;
    }
}

struct visit {
    size_t parent, next_target;
    int next_edge;
    bool on_path;
};

static void report_cycle(const struct ph_config *config, const struct visit *visits, size_t last,
                         size_t first, const struct ph_field *field)
{
    enum { MAX_NAMED = 8 };
    struct ph_buffer names = {0};
    size_t at = last;
    for (int count = 0; at != first && count < MAX_NAMED; at = visits[at].parent, count++)
        ph_buffer_format(&names, "`%s` <- ", config->specs[at].name);
    PH_FIELD_ERROR(field, "`%s` makes a cycle (`%s` <- %s%s`%s`): remove one link", field->key,
                   config->specs[first].name, names.size ? names.bytes : "",
                   at == first ? "" : "... <- ", config->specs[first].name);
    ph_buffer_free(&names);
}

/* Depth first, with no recursion: a chain may be as long as the config. */
static void find_cycles(const struct ph_config *config, const struct ph_job_links *links)
{
    struct visit *visits = ph_allocate(config->count, sizeof(*visits));
    for (size_t start = 0; start < config->count; start++) {
        visits[start].parent = SIZE_MAX;
        for (size_t at = start; at != SIZE_MAX;) {
            struct visit *visit = &visits[at];
            if (!(visit->on_path = visit->next_edge < PH_EDGES)) {
                at = visit->parent;
                continue;
            }
            int edge = visit->next_edge;
            const struct ph_targets *targets = &config->specs[at].on[edge];
            if (visit->next_target == targets->count) {
                visit->next_edge++;
                visit->next_target = 0;
                continue;
            }
            size_t next = (size_t)(targets->specs[visit->next_target++] - config->specs);
            if (visits[next].on_path) {
                report_cycle(config, visits, at, next, &links[at].on[edge]);
            } else {
                visits[next].parent = at;
                at = next;
            }
        }
    }
    free(visits);
}

void ph_config_link(struct ph_config *config, const struct ph_job_links *links)
{
    unsigned rejected = 0;
    for (size_t i = 0; i < config->count; i++)
        resolve(&config->specs[i], &links[i], &rejected);
    for (size_t i = 0; i < config->count; i++)
        settle(&config->specs[i], &links[i]);
    find_cycles(config, links);
}
