#include "daemon/kinds/check.h"

#include <stdlib.h>

#include "daemon/time/clocks.h"
#include "daemon/time/duration.h"

static void report(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct ph_check *check = data;
    ph_execution_end(&check->execution, check->outcome);
}

static void time_out(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct ph_check *check = data;
    ph_check_conclude(check, PH_CHECK_UNANSWERED, "timed out after %s, waiting for %s",
                      ph_duration_format(check->timeout).text, check->awaited);
}

void ph_check_begin(struct ph_check *check)
{
    const struct ph_spec *spec = check->execution.options.spec;
    check->config = ph_config_hold(spec->config);
    check->settings = spec->settings;
    check->began = ph_now(PH_STEADY);
    ph_task_init(&check->reporter, report, check);
    ph_timer_init(&check->timer, time_out, check);
}

void ph_check_limit(struct ph_check *check, uint64_t timeout, const char *awaited)
{
    check->timeout = timeout;
    check->awaited = awaited;
    ph_timer_start(check->execution.loop, &check->timer, timeout);
}

void ph_check_conclude(struct ph_check *check, enum ph_verdict verdict, const char *format, ...)
{
    if (check->result || check->execution.stopping)
        return;
    struct ph_buffer result = {0};
    va_list values;
    va_start(values, format);
    ph_buffer_vformat(&result, format, values);
    va_end(values);
    check->result = result.bytes;
    check->outcome = (struct ph_run_outcome){
        .ok = verdict == PH_CHECK_PASSED,
        .status = verdict != PH_CHECK_PASSED,
        .result = check->result,
        .response_time = verdict == PH_CHECK_UNANSWERED ? 0 : ph_now(PH_STEADY) - check->began};
    ph_pending(check->execution.loop, &check->reporter);
}

bool ph_check_stop(struct ph_execution *execution, uint64_t timeout)
{
    (void)timeout;
    ph_cancel(execution->loop, &((struct ph_check *)execution)->reporter);
    return false;
}

void ph_check_release(struct ph_execution *execution)
{
    struct ph_check *check = (struct ph_check *)execution;
    ph_timer_stop(execution->loop, &check->timer);
    ph_config_drop(check->config);
    free(check->result);
}

void ph_check_describe(const struct ph_spec *spec, const struct ph_run_outcome *outcome,
                       struct ph_buffer *out)
{
    ph_buffer_format(out, "%s: %s in %s\n", spec->name, outcome->result,
                     ph_duration_format(outcome->duration).text);
}
