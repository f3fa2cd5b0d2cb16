#include "daemon/kinds/execution.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "daemon/log/mask.h"
#include "daemon/time/duration.h"

static void print_explanation(const struct ph_execution *execution)
{
    struct ph_buffer text = {0};
    execution->explain(execution, &text);
    for (char *rest = text.bytes, *line; (line = strsep(&rest, "\r\n"));) {
        if (!line[strspn(line, " \t")])
            continue;
        char *masked = ph_masked_line(line);
        execution->options.on_line(execution->options.data,
                                   &(struct ph_line){STDERR_FILENO, masked, strlen(masked), true});
        free(masked);
    }
    ph_buffer_free(&text);
}

void ph_execution_end(struct ph_execution *execution, struct ph_run_outcome outcome)
{
    if (outcome.ok && execution->interrupted && execution->may_finish) {
        free(execution->failure);
        execution->failure = NULL;
    }
    if (execution->failure) {
        outcome.ok = false;
        outcome.status = 1;
    }
    if (!outcome.ok && !execution->interrupted && execution->explain)
        print_explanation(execution);
    /* A service has no other clean end than the one that it is asked for. */
    if (!outcome.ok && !(execution->interrupted && execution->service))
        outcome.state = NULL;
    char *result = ph_masked_line(execution->failure ? execution->failure : outcome.result);
    outcome.result = result;
    outcome.starved = execution->starved;
    outcome.errors = outcome.errors ? outcome.errors : "";
    outcome.last_error = outcome.last_error ? outcome.last_error : "";
    outcome.duration = ph_loop_now(execution->loop) - execution->started;
    ph_timer_stop(execution->loop, &execution->timer);
    execution->options.on_end(execution->options.data, &outcome);
    execution->kind->release(execution);
    free(result);
    free(execution->failure);
    free(execution);
}

static void end_in_failure(struct ph_loop *loop, void *data)
{
    (void)loop;
    ph_execution_end(data, (struct ph_run_outcome){0});
}

void ph_execution_stop(struct ph_execution *execution, const char *reason, uint64_t timeout)
{
    if (!execution->failure && !execution->finished)
        execution->failure = ph_format("%s", reason);
    execution->stopping = true;
    if (!ph_task_active(&execution->ender) && !execution->kind->stop(execution, timeout))
        ph_pending(execution->loop, &execution->ender);
}

void ph_execution_interrupt(struct ph_execution *execution, const char *reason, uint64_t timeout)
{
    /* One that its timeout is already ending has failed all the same. */
    execution->interrupted |= !execution->failure && !execution->finished;
    ph_execution_stop(execution, reason, timeout);
}

static void time_out(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct ph_execution *execution = data;
    char *reason =
        ph_format("timed out after %s (its timeout)", ph_duration_format(execution->timeout).text);
    ph_execution_stop(execution, reason, execution->stop_timeout);
    free(reason);
}

struct ph_execution *ph_execute(struct ph_supervisor *supervisor,
                                const struct ph_execution_options *options)
{
    const struct ph_job_ops *kind = options->spec->kind;
    struct ph_loop *loop = supervisor->loop;
    struct ph_execution *execution = ph_allocate(1, kind->execution_size);
    *execution = (struct ph_execution){*options,
                                       loop,
                                       supervisor,
                                       kind,
                                       ph_loop_now(loop),
                                       .timeout = options->spec->timeout,
                                       .stop_timeout = options->spec->stop_timeout,
                                       .service = options->spec->service};
    ph_timer_init(&execution->timer, time_out, execution);
    ph_task_init(&execution->ender, end_in_failure, execution);
    if (!kind->start(execution))
        ph_pending(loop, &execution->ender);
    else if (execution->timeout)
        ph_timer_start(loop, &execution->timer, execution->timeout);
    return execution;
}
