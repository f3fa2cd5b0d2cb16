/* phased check */
#include <stdio.h>
#include <stdlib.h>

#include "base/escape.h"
#include "cli/config.h"
#include "daemon/store/guest.h"
#include "daemon/time/clocks.h"
#include "daemon/time/duration.h"
#include "daemon/time/timestamp.h"

enum { USUAL_COUNT = 3, MAX_COUNT = 100000 };

struct listing {
    int64_t from; /* Unix seconds */
    long count;
    bool json;
};

/* The run that follows the one at `last`, in Unix milliseconds; or -1. `every` starts at once. */
static int64_t next_run(const struct ph_spec *spec, int64_t last, bool first)
{
    int64_t next = -1;
    if (spec->cron)
        next = 1000 * ph_cron_next(spec->cron, spec->zone, last / 1000);
    else if (spec->every)
        next = first ? last : last + (int64_t)(spec->every / PH_MS);
    return next < 1000 * PH_END_OF_TIME ? next : -1;
}

static void describe_triggers(const struct ph_spec *spec, struct ph_buffer *out)
{
    char *beat = ph_format("at %sstart, then every %s", spec->kind->is_check ? "" : "its first ",
                           ph_duration_format(spec->every).text);
    char *delay = ph_format("up to %s later", ph_duration_format(spec->jitter).text);
    const char *triggers[] = {
        spec->every ? beat : NULL,
        spec->cron ? "by cron" : NULL,
        spec->jitter && !spec->disabled ? delay : NULL,
        spec->service ? "starts with the daemon" : NULL,
        spec->disabled ? "disabled" : NULL,
        spec->token && !spec->disabled ? "by webhook" : NULL,
        spec->heartbeat && !spec->disabled ? "waits to be pinged" : NULL,
        spec->called && !spec->disabled ? "when another job calls it" : NULL,
    };
    ph_buffer_text(out, spec->name);
    const char *separator = ": ";
    for (size_t i = 0; i < PH_COUNT(triggers); i++) {
        if (triggers[i]) {
            PH_BUFFER_TEXTS(out, separator, triggers[i]);
            separator = ", and ";
        }
    }
    ph_buffer_text(out, "\n");
    free(beat);
    free(delay);
}

static void list_job(const struct ph_spec *spec, const struct listing *listing)
{
    struct ph_buffer out = {0};
    if (listing->json) {
        ph_buffer_quote(&out, spec->name);
        ph_buffer_text(&out, ": {\"next\": [");
    } else {
        describe_triggers(spec, &out);
    }
    int64_t time = 1000 * listing->from;
    for (long i = 0; i < listing->count && (time = next_run(spec, time, !i)) >= 0; i++) {
        struct ph_timestamp stamp = ph_timestamp(spec->zone, time, false);
        if (listing->json)
            PH_BUFFER_TEXTS(&out, i ? ", \"" : "\"", stamp.text, "\"");
        else
            PH_BUFFER_TEXTS(&out, "  ", stamp.text, "\n");
    }
    printf("%s%s", out.bytes, listing->json ? "]}" : "");
    ph_buffer_free(&out);
}

static int list_jobs(const struct ph_cli *cli, const struct ph_config *config)
{
    struct listing listing = {ph_wall_ms() / 1000, USUAL_COUNT, cli->json};
    char *end = NULL;
    if (cli->next && ((listing.count = strtol(cli->next, &end, 10)) < 0 ||
                      listing.count > MAX_COUNT || *end || end == cli->next))
        return ph_cli_error("--next takes a number from 0 to %d", MAX_COUNT);
    if (cli->from && !ph_timestamp_parse(&config->zone, cli->from, &listing.from))
        return ph_cli_error("'%s' is not a time; give --from one like 2027-03-28T00:00:00Z",
                            cli->from);

    if (cli->json)
        fputs("{\"jobs\": {", stdout);
    else
        printf("%s is valid, with %zu job%s\n", cli->operands[0], config->count,
               config->count == 1 ? "" : "s");
    for (size_t i = 0; i < config->count; i++) {
        fputs(cli->json && i ? ", " : "", stdout);
        list_job(&config->specs[i], &listing);
    }
    fputs(cli->json ? "}}\n" : "", stdout);
    return 0;
}

int ph_command_check(const struct ph_cli *cli)
{
    struct ph_config *config = ph_cli_config(cli);
    if (config)
        fputs(config->warnings, stderr);
    struct ph_buffer refusals = {0};
    int status =
        config && ph_guest_approve(config, &refusals) ? list_jobs(cli, config) : PH_EXIT_USAGE;
    if (refusals.size)
        fputs(refusals.bytes, stderr);
    ph_buffer_free(&refusals);
    ph_config_drop(config);
    return status;
}
