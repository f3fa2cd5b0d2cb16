/* A `heartbeat` job's run: it passes if the last ping is recent. jobs/pings.c says when it runs. */
#include "daemon/kinds/check.h"
#include "daemon/time/clocks.h"
#include "daemon/time/duration.h"
#include "daemon/time/timestamp.h"

static const void *parse(const struct ph_spec *spec, const struct ph_job_source *source)
{
    enum { TOKEN, WITHIN, KEYS };
    struct ph_heartbeat *heartbeat = ph_arena_take(&spec->config->arena, sizeof(*heartbeat));
    struct ph_field fields[KEYS];
    if (!ph_field_is_map(source->field, "{token: \"${TOKEN}\", within: 25h}"))
        return heartbeat;
    ph_field_split(source->field, (const char *const[]){"token", "within", NULL}, fields);
    heartbeat->token = ph_field_token(&fields[TOKEN], source->field);
    if (!fields[WITHIN].value)
        ph_field_refuse(source->field, "needs the longest time between pings: add `within: 25h`");
    heartbeat->within = ph_field_duration(&fields[WITHIN], 0);
    return heartbeat;
}

static void judge(struct ph_check *check, const struct ph_pings *pings)
{
    const struct ph_heartbeat *heartbeat = check->settings;
    struct ph_duration_text within = ph_duration_format(heartbeat->within);
    const struct ph_zone *zone = &check->config->zone;
    bool in_time = ph_wall_ms() < ph_ping_due(pings, heartbeat);
    if (in_time)
        ph_check_conclude(check, PH_CHECK_PASSED,
                          pings->last ? "pinged" : "awaiting the first ping");
    else if (pings->last)
        ph_check_conclude(check, PH_CHECK_UNANSWERED, "no ping within %s: the last came at %s",
                          within.text, ph_timestamp(zone, pings->last, false).text);
    else
        ph_check_conclude(check, PH_CHECK_UNANSWERED, "no ping within %s: none has come yet",
                          within.text);
    check->outcome.response_time = 0;
}

static bool start(struct ph_execution *execution)
{
    struct ph_check *check = (struct ph_check *)execution;
    ph_check_begin(check);
    if (execution->options.pings)
        judge(check, execution->options.pings);
    else
        ph_check_conclude(check, PH_CHECK_UNANSWERED,
                          "only the daemon hears pings: use `phased ctl CONFIG run JOB`");
    return true;
}

static void describe(const struct ph_spec *spec, const struct ph_run_outcome *outcome,
                     struct ph_buffer *out)
{
    ph_buffer_format(out, "%s: %s\n", spec->name, outcome->result);
}

const struct ph_job_ops ph_heartbeat_job = {
    .key = "heartbeat",
    .is_check = true,
    .is_pinged = true,
    .parse = parse,
    .execution_size = sizeof(struct ph_check),
    .start = start,
    .stop = ph_check_stop,
    .release = ph_check_release,
    .describe = describe,
};
