/* A `script`, `file` or `command` job's run: its output as masked lines, and how it ended. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/escape.h"
#include "daemon/launch.h"
#include "daemon/limits.h"
#include "daemon/mask.h"
#include "loop/files.h"

enum { MOST_QUOTED_BYTES = 200 };

struct child {
    struct ph_execution execution;
    struct ph_process process;
    int handover;
    struct ph_buffer unfinished[2]; /* lines of stdout and stderr */
    struct ph_buffer masked, errors;
};

/* ---- Output ---- */

static void keep_error(struct ph_buffer *errors, const struct ph_line *line)
{
    ph_buffer_add(errors, line->bytes, line->size);
    ph_buffer_text(errors, line->ended ? "\n" : "");
    if (errors->size > 4 * (size_t)PH_MOST_STDERR_BYTES)
        ph_buffer_drop(errors, errors->size - PH_MOST_STDERR_BYTES);
}

/* Passes on the bytes, less any end that may begin a secret if `more` follow. Returns how many. */
static size_t emit(struct child *child, int fd, const char *bytes, size_t size, bool ended,
                   bool more)
{
    const struct ph_order *order = &child->execution.order;
    struct ph_line line = {fd, bytes, size, ended};
    if (fd == STDERR_FILENO || !order->plain_stdout) {
        child->masked.size = 0;
        size = ph_mask(&child->masked, bytes, size, more);
        line.bytes = child->masked.bytes;
        line.size = child->masked.size;
    }
    if (fd == STDERR_FILENO)
        keep_error(&child->errors, &line);
    if (!order->on_line(order->data, &line))
        ph_process_pause(&child->process);
    return size;
}

/* Where to cut a long line so that no character is split. */
static size_t cut_of(const char *bytes)
{
    size_t cut = PH_MOST_LINE_BYTES;
    while (cut > PH_MOST_LINE_BYTES - 3 && (bytes[cut] & 0xc0) == 0x80)
        cut--;
    return cut;
}

static void on_output(struct ph_process *process, int fd, const char *bytes, size_t size)
{
    struct child *child = PH_CONTAINER(process, struct child, process);
    struct ph_buffer *text = &child->unfinished[fd - STDOUT_FILENO];
    size_t start = 0, searched = text->size;
    ph_buffer_add(text, bytes, size);
    for (;;) {
        const char *line = text->bytes + start;
        const char *end = memchr(text->bytes + searched, '\n', text->size - searched);
        size_t length = end ? (size_t)(end - line) : text->size - start;
        if (length > PH_MOST_LINE_BYTES)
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

/* The headline of an uncaught error if there is one, else the last line that is not indented. */
static char *telling_line(const char *errors)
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
    ph_buffer_escape(&text, best, MIN(best_size, MOST_QUOTED_BYTES), PH_ESCAPE_CONTROLS);
    return text.bytes;
}

static char *take_state(struct child *child)
{
    struct stat file;
    if (child->handover < 0 || fstat(child->handover, &file) != 0 || !file.st_size)
        return NULL;
    char *state = NULL;
    if (file.st_size <= PH_MOST_STATE_BYTES && lseek(child->handover, 0, SEEK_SET) == 0 &&
        ph_file_read_rest(&ph_world_real, child->handover, &state) >= 0)
        return state;
    if (!child->execution.failure)
        child->execution.failure =
            ph_format("job.state is over the limit of %d MiB", PH_MOST_STATE_BYTES / PH_MIB);
    return NULL;
}

static char *describe_end(const struct ph_process *process)
{
    int status = process->wait_status;
    if (process->too_large)
        return ph_format("killed for passing its memory limit of %" PRIu64 "M",
                         process->memory_limit / PH_MIB);
    if (WIFEXITED(status))
        return ph_format("exit status %d", WEXITSTATUS(status));
    const char *name = sigabbrev_np(WTERMSIG(status));
    return name ? ph_format("killed by SIG%s", name)
                : ph_format("killed by signal %d", WTERMSIG(status));
}

static void on_end(struct ph_process *process)
{
    struct child *child = PH_CONTAINER(process, struct child, process);
    for (int i = 0; i < 2; i++)
        if (child->unfinished[i].size)
            emit(child, STDOUT_FILENO + i, child->unfinished[i].bytes, child->unfinished[i].size,
                 false, false);
    struct ph_buffer *errors = &child->errors;
    ph_buffer_text(errors, "");
    const char *tail = errors->bytes + errors->size - MIN(errors->size, PH_MOST_STDERR_BYTES);

    int status = WIFEXITED(process->wait_status) && !process->too_large
                     ? WEXITSTATUS(process->wait_status)
                     : 1;
    char *state = status == 0 ? take_state(child) : NULL;
    char *result = describe_end(process), *last_error = telling_line(tail);
    ph_execution_end(&child->execution, (struct ph_outcome){status == 0, status, result, tail,
                                                            last_error, state, 0, false});
    free(last_error);
    free(result);
    free(state);
}

/* ---- The executor ---- */

static bool start(struct ph_execution *execution, struct ph_children *children)
{
    struct child *child = (struct child *)execution;
    child->process = (struct ph_process){
        .on_output = on_output, .on_end = on_end, .memory_limit = execution->order.spec->memory};
    int error = ph_launch(&child->process, children, &execution->order, &child->handover);
    if (error)
        execution->failure = ph_format("cannot start: %s", strerror(-error));
    execution->starved =
        error == -EMFILE || error == -ENFILE || error == -EAGAIN || error == -ENOMEM;
    return !error;
}

static bool stop(struct ph_execution *execution, uint64_t patience)
{
    ph_process_stop(&((struct child *)execution)->process, patience);
    return true;
}

static void release(struct ph_execution *execution)
{
    struct child *child = (struct child *)execution;
    if (child->handover >= 0)
        close(child->handover);
    ph_buffer_free(&child->unfinished[0]);
    ph_buffer_free(&child->unfinished[1]);
    ph_buffer_free(&child->masked);
    ph_buffer_free(&child->errors);
}

const struct ph_executor ph_process_executor = {sizeof(struct child), start, stop, release};
