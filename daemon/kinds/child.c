#include "daemon/kinds/child.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/escape.h"
#include "daemon/log/mask.h"
#include "daemon/util/limits.h"
#include "loop/files.h"

enum { MAX_QUOTED_BYTES = 200 };

/* ---- Output ---- */

static void keep_error(struct ph_buffer *errors, const struct ph_line *line)
{
    ph_buffer_add(errors, line->bytes, line->size);
    ph_buffer_text(errors, line->ended ? "\n" : "");
    if (errors->size > 4 * (size_t)PH_MAX_STDERR_BYTES)
        ph_buffer_drop(errors, errors->size - PH_MAX_STDERR_BYTES);
}

/* Passes on the bytes, less any end that may begin a secret if `more` follow. Returns how many. */
static size_t emit(struct ph_child *child, int fd, const char *bytes, size_t size, bool ended,
                   bool more)
{
    const struct ph_execution_options *options = &child->execution.options;
    struct ph_line line = {fd, bytes, size, ended};
    if (fd == STDERR_FILENO || !options->plain_stdout) {
        ph_buffer_truncate(&child->masked, 0);
        size = ph_mask(&child->masked, bytes, size, more);
        line.bytes = child->masked.bytes;
        line.size = child->masked.size;
    }
    if (fd == STDERR_FILENO)
        keep_error(&child->errors, &line);
    if (!options->on_line(options->data, &line))
        ph_process_tree_pause(&child->tree);
    return size;
}

/* Where to cut a long line so that no character is split. */
static size_t cut_of(const char *bytes)
{
    size_t cut = PH_MAX_LINE_BYTES;
    while (cut > PH_MAX_LINE_BYTES - 3 && (bytes[cut] & 0xc0) == 0x80)
        cut--;
    return cut;
}

static void on_output(struct ph_process_tree *tree, int fd, const char *bytes, size_t size)
{
    struct ph_child *child = PH_CONTAINER(tree, struct ph_child, tree);
    struct ph_buffer *text = &child->unfinished[fd - STDOUT_FILENO];
    size_t start = 0, searched = text->size;
    ph_buffer_add(text, bytes, size);
    for (;;) {
        const char *line = text->bytes + start;
        const char *end = memchr(text->bytes + searched, '\n', text->size - searched);
        size_t length = end ? (size_t)(end - line) : text->size - start;
        if (length > PH_MAX_LINE_BYTES)
            start += emit(child, fd, line, cut_of(line), false, true);
        else if (end)
            start += emit(child, fd, line, length, true, false) + 1;
        else
            break;
        searched = MAX(searched, start);
    }
    ph_buffer_drop(text, start);
}

/* ---- The end ---- */

static void on_finish(struct ph_process_tree *tree)
{
    PH_CONTAINER(tree, struct ph_child, tree)->execution.finished = true;
}

/* The headline of an uncaught error if there is one, else the last line that is not indented. */
static char *headline(const char *errors)
{
    const char *best = "";
    size_t best_size = 0;
    bool above_stack = false;
    for (const char *line = errors, *end; *line; line = end + (*end == '\n')) {
        end = strchrnul(line, '\n');
        bool stack_follows = strncmp(end, "\n    at ", strlen("\n    at ")) == 0;
        if (!strchr(" \t\n}", *line) && (stack_follows || !above_stack)) {
            best = line;
            best_size = (size_t)(end - line);
            above_stack = stack_follows;
        }
    }
    struct ph_buffer text = {0};
    ph_buffer_escape(&text, best, MIN(best_size, MAX_QUOTED_BYTES), PH_ESCAPE_CONTROLS);
    return text.bytes;
}

static char *take_state(struct ph_child *child)
{
    struct stat file;
    if (child->handover < 0 || fstat(child->handover, &file) != 0 || !file.st_size)
        return NULL;
    char *state = NULL;
    if (file.st_size <= PH_MAX_STATE_BYTES && lseek(child->handover, 0, SEEK_SET) == 0 &&
        ph_file_read_rest(&ph_world_real, child->handover, &state) >= 0)
        return state;
    child->execution.may_finish = false;
    if (!child->execution.failure)
        child->execution.failure =
            ph_format("job.state is over the limit of %d MiB", PH_MAX_STATE_BYTES / PH_MIB);
    return NULL;
}

static char *describe_end(const struct ph_process_tree *tree)
{
    int status = tree->report.wait_status;
    if (tree->keeper_lost)
        return ph_format("killed, because its " PH_KEEPER_NAME " process ended");
    if (tree->report.too_large)
        return ph_format("killed for passing its memory limit of %" PRIu64 "M",
                         tree->memory_limit / PH_MIB);
    if (tree->report.leader_immune)
        return ph_format("left running, because it may not be signalled");
    if (WIFEXITED(status))
        return ph_format("exit status %d", WEXITSTATUS(status));
    const char *name = sigabbrev_np(WTERMSIG(status));
    return name ? ph_format("killed by SIG%s", name)
                : ph_format("killed by signal %d", WTERMSIG(status));
}

static void describe_tally(struct ph_buffer *text, const char *before,
                           const struct ph_process_tally *tally, const char *after)
{
    if (!tally->count)
        return;
    ph_buffer_format(text, "%s%s `%s`", text->size ? "; " : "", before, tally->name);
    if (tally->count > 1)
        ph_buffer_format(text, " and %u more", tally->count - 1);
    ph_buffer_text(text, after);
}

static char *take_line(struct ph_buffer *text)
{
    char *line = text->size ? ph_masked_line(text->bytes) : NULL;
    ph_buffer_free(text);
    return line;
}

/* What had to be done to its processes, for free(); or NULL. */
static char *describe_cleanup(const struct ph_tree_report *report)
{
    struct ph_buffer text = {0};
    describe_tally(&text, "ended", &report->leftover,
                   ", which the run left in the background (`wait` for it, or start it with "
                   "`setsid` to keep it)");
    describe_tally(&text, "killed", &report->killed,
                   ", which had not ended after SIGTERM (see `stop_timeout`)");
    describe_tally(&text, "could not end", &report->immune, ", which runs as another user");
    return take_line(&text);
}

static char *describe_detached(const struct ph_tree_report *report)
{
    struct ph_buffer text = {0};
    describe_tally(&text, "left", &report->detached, " running, detached and no longer watched");
    return take_line(&text);
}

static void on_end(struct ph_process_tree *tree)
{
    struct ph_child *child = PH_CONTAINER(tree, struct ph_child, tree);
    for (int i = 0; i < 2; i++)
        if (child->unfinished[i].size)
            emit(child, STDOUT_FILENO + i, child->unfinished[i].bytes, child->unfinished[i].size,
                 false, false);
    struct ph_buffer *errors = &child->errors;
    ph_buffer_text(errors, "");
    const char *tail = errors->bytes + errors->size - MIN(errors->size, PH_MAX_STDERR_BYTES);

    const struct ph_tree_report *report = &tree->report;
    int status = WIFEXITED(report->wait_status) && !report->too_large && !report->leader_immune &&
                         !tree->keeper_lost
                     ? WEXITSTATUS(report->wait_status)
                     : 1;
    /* Its first process does not speak for others that had to be killed, or could not be. */
    child->execution.may_finish &= !report->killed.count && !report->immune.count;
    char *state = status == 0 ? take_state(child) : NULL;
    char *result = describe_end(tree), *last_error = headline(tail);
    char *warning = describe_cleanup(report), *detached = describe_detached(report);
    ph_execution_end(&child->execution,
                     (struct ph_run_outcome){status == 0, status, result, tail, last_error, state,
                                             .warning = warning, .detached = detached});
    free(detached);
    free(warning);
    free(last_error);
    free(result);
    free(state);
}

/* ---- Starting and stopping ---- */

static char *describe_start_error(const struct ph_spec *spec, int error)
{
    struct ph_buffer text = {0};
    ph_buffer_text(&text, "cannot start");
    if (spec->user)
        PH_BUFFER_TEXTS(&text, " as ", spec->user->name);
    if (spec->user || spec->cwd)
        PH_BUFFER_TEXTS(&text, " in ", ph_spec_folder(spec));
    bool needs_root = spec->user && error == EPERM && geteuid();
    PH_BUFFER_TEXTS(&text, ": ", needs_root ? "only root can change the user" : strerror(error));
    return text.bytes;
}

bool ph_child_start(struct ph_execution *execution, struct ph_launch *launch)
{
    struct ph_child *child = (struct ph_child *)execution;
    const struct ph_spec *spec = execution->options.spec;
    child->tree = (struct ph_process_tree){.on_output = on_output,
                                           .on_finish = on_finish,
                                           .on_end = on_end,
                                           .memory_limit = spec->memory,
                                           .stop_timeout = spec->stop_timeout};
    int error =
        ph_launch_start(launch, spec, &child->tree, execution->supervisor, &child->handover);
    if (error)
        execution->failure = describe_start_error(spec, -error);
    execution->pid = child->tree.leader;
    execution->starved =
        error == -EMFILE || error == -ENFILE || error == -EAGAIN || error == -ENOMEM;
    return !error;
}

bool ph_child_stop(struct ph_execution *execution, uint64_t timeout)
{
    ph_process_tree_stop(&((struct ph_child *)execution)->tree, timeout);
    return true;
}

void ph_child_release(struct ph_execution *execution)
{
    struct ph_child *child = (struct ph_child *)execution;
    if (child->handover >= 0)
        close(child->handover);
    ph_buffer_free(&child->unfinished[0]);
    ph_buffer_free(&child->unfinished[1]);
    ph_buffer_free(&child->masked);
    ph_buffer_free(&child->errors);
}
