#include "daemon/log/log.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/io.h"
#include "daemon/log/mask.h"
#include "daemon/time/clocks.h"
#include "daemon/util/limits.h"

#define STALL PH_SECOND

enum { LAGGING = 128 * PH_KIB, KEPT_CAPACITY = 16 * PH_KIB };

/* ---- On the thread ---- */

static int open_file(const char *path)
{
    return open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY, 0600);
}

/* Makes the descriptor be the file that now has the path. If that fails, the old one serves. */
static int follow(const char *path, int fd)
{
    struct stat named, held;
    if (fd >= 0 && stat(path, &named) == 0 && fstat(fd, &held) == 0 &&
        named.st_ino == held.st_ino && named.st_dev == held.st_dev)
        return fd;
    int opened = open_file(path);
    if (opened >= 0 && fd >= 0)
        close(fd);
    return opened >= 0 ? opened : fd;
}

static void write_batch(void *data)
{
    struct ph_log *log = data;
    if (log->batch.path)
        log->batch.fd = follow(log->batch.path, log->batch.fd);
    int fd = log->batch.path ? log->batch.fd : STDERR_FILENO;
    off_t end = log->batch.path && fd >= 0 ? lseek(fd, 0, SEEK_END) : -1;
    log->batch.error =
        fd < 0 ? -errno : ph_write_all(fd, log->batch.bytes.bytes, log->batch.bytes.size);
    /* A disk that filled up would leave half a line. */
    if (log->batch.error && end >= 0)
        (void)!ftruncate(fd, end);
}

/* ---- On the loop ---- */

static void drop(struct ph_log *log, uint64_t lines)
{
    log->dropped += lines;
    log->unreported += lines;
}

static void flush_soon(struct ph_log *log)
{
    if (!ph_task_active(&log->work.task))
        ph_immediate(log->supervisor->loop, &log->flusher);
}

static void on_written(struct ph_loop *loop, void *data)
{
    struct ph_log *log = data;
    struct ph_buffer *bytes = &log->batch.bytes;
    ph_timer_stop(loop, &log->stall_timer);
    log->stalled = false;
    if (log->batch.error) {
        log->error = log->batch.error;
        for (const char *at = bytes->bytes; (at = strchr(at, '\n')); at++)
            drop(log, 1);
    } else if (log->unreported && log->pending.size < PH_MAX_LOG_BACKLOG) {
        uint64_t lines = log->unreported;
        log->unreported = 0;
        ph_log(log, PH_WARNING, NULL, "dropped %" PRIu64 " lines of the log: %s", lines,
               log->error ? strerror(-log->error)
                          : "its reader was too slow, past the limit of 1 MiB");
        log->error = 0;
    }
    ph_buffer_truncate(bytes, 0);
    if (!log->pending.size && bytes->capacity + log->pending.capacity > 2 * (size_t)KEPT_CAPACITY) {
        ph_buffer_free(bytes);
        ph_buffer_free(&log->pending);
    }
    if (log->pending.size)
        flush_soon(log);
}

static void flush(struct ph_loop *loop, void *data)
{
    struct ph_log *log = data;
    struct ph_buffer emptied = log->batch.bytes;
    log->batch.bytes = log->pending;
    log->pending = emptied;
    free(log->batch.path);
    log->batch.path = log->path ? ph_format("%s", log->path) : NULL;
    if (log->holds_jobs)
        ph_supervisor_resume(log->supervisor);
    log->holds_jobs = false;

    ph_timer_start(loop, &log->stall_timer, STALL);
    int error = ph_work_submit(loop, &log->work, write_batch, on_written, log);
    if (error) {
        log->batch.error = error;
        on_written(loop, log);
    }
}

static void on_stall(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct ph_log *log = data;
    log->stalled = true;
    ph_supervisor_resume(log->supervisor);
}

/* `stream` is NULL for the daemon's own words. */
static void add_line(struct ph_log *log, enum ph_level level, const char *job, const char *stream,
                     const char *bytes, size_t size)
{
    static const char *const levels[] = {"info", "warning", "error"};
    struct ph_buffer *out = &log->pending;
    /* Output gives way first, so that what the daemon has to say outlasts a flood. */
    if (out->size >=
        (log->stalled ? PH_MAX_LOG_BACKLOG / (stream ? 2 : 1) : 4 * (size_t)PH_MAX_LOG_BACKLOG)) {
        drop(log, 1);
        return;
    }
    int64_t now = ph_wall_ms();
    if (now != log->stamped)
        log->stamp = ph_timestamp(log->zone, log->stamped = now, true);
    const char *time = log->stamp.text;
    if (log->json) {
        PH_BUFFER_TEXTS(out, "{\"time\":\"", time, "\",\"level\":\"", levels[level], "\"");
        if (job) {
            ph_buffer_text(out, ",\"job\":");
            ph_buffer_quote(out, job);
        }
        if (stream)
            PH_BUFFER_TEXTS(out, ",\"stream\":\"", stream, "\"");
        ph_buffer_text(out, ",\"message\":\"");
    } else if (stream) {
        PH_BUFFER_TEXTS(out, time, " [", job, "] ");
    } else {
        PH_BUFFER_TEXTS(out, time, " ", levels[level], ": ", job ? job : "", job ? ": " : "");
    }
    ph_buffer_escape(out, bytes, size, log->json ? PH_ESCAPE_JSON : PH_ESCAPE_CONTROLS);
    ph_buffer_text(out, log->json ? "\"}\n" : "\n");
    flush_soon(log);
}

void ph_log(struct ph_log *log, enum ph_level level, const char *job, const char *format, ...)
{
    struct ph_buffer message = {0}, masked = {0};
    va_list values;
    va_start(values, format);
    ph_buffer_vformat(&message, format, values);
    va_end(values);
    ph_mask(&masked, message.bytes, message.size, false);
    add_line(log, level, job, NULL, masked.bytes, masked.size);
    ph_buffer_free(&masked);
    ph_buffer_free(&message);
}

bool ph_log_output(struct ph_log *log, const char *job, const struct ph_line *line)
{
    size_t size = line->size - (line->ended && line->size && line->bytes[line->size - 1] == '\r');
    add_line(log, PH_INFO, job, line->fd == STDOUT_FILENO ? "stdout" : "stderr", line->bytes, size);
    bool keeps_up = log->pending.size < LAGGING || log->stalled;
    log->holds_jobs |= !keeps_up;
    return keeps_up;
}

void ph_log_open(struct ph_log *log, struct ph_supervisor *supervisor)
{
    *log = (struct ph_log){.supervisor = supervisor, .batch.fd = -1};
    ph_task_init(&log->flusher, flush, log);
    ph_timer_init(&log->stall_timer, on_stall, log);
}

bool ph_log_try(const char *path, struct ph_problem *problem)
{
    /* Opening and closing a FIFO would tell its reader that the log had ended. */
    struct stat file;
    if (!path || (stat(path, &file) == 0 && S_ISFIFO(file.st_mode)))
        return true;
    int fd = open_file(path);
    if (fd >= 0)
        close(fd);
    return fd >= 0 || ph_problem(problem, "cannot open the log %s: %s", path, strerror(errno));
}

void ph_log_configure(struct ph_log *log, const char *path, bool json, const struct ph_zone *zone)
{
    free(log->path);
    log->path = path ? ph_format("%s", path) : NULL;
    log->json = json;
    log->zone = zone;
    log->stamped = -1;
}

bool ph_log_is_idle(const struct ph_log *log)
{
    return !log->pending.size && !ph_task_active(&log->work.task);
}

void ph_log_close(struct ph_log *log)
{
    if (log->batch.fd >= 0)
        close(log->batch.fd);
    ph_buffer_free(&log->pending);
    ph_buffer_free(&log->batch.bytes);
    free(log->batch.path);
    free(log->path);
}
