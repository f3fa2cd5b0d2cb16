#include "inspect/compare/compare.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "inspect/explore/search.h"
#include "inspect/trace/page.h"

/* How hard to look for a second legal order. Longer runs get fewer schedules, or none. */
#define PROBE_TIME (2 * PH_SECOND)
enum { PROBE_SCHEDULES = 200, PROBE_STEPS = 20000, LONGEST_PROBED = PROBE_STEPS / 4 };
enum { PROBE_JITTER = 1, PROBE_LATENCY = 1000 };

/* ---- Runs ---- */

/* With a `format`, its trace is left in `*trace`. Only a column's first run gives its result. */
static bool run(struct ph_comparison *comparison, struct ph_column *column,
                const struct ph_trace_format *format, struct ph_buffer *trace)
{
    static struct ph_schedule ordinary;
    ordinary.mode = column->mode;
    ordinary.seed = comparison->seed;
    struct ph_fork_server server;
    int fd = memfd_create("trace", MFD_CLOEXEC);
    int error = ph_fork_server_open(&server, comparison->simulation, &ordinary, NULL);
    bool fine = !error && fd >= 0;
    if (fine) {
        struct ph_sim_run *request =
            ph_fork_server_prepare(&server, &ordinary, comparison->timeout);
        request->format = format;
        request->trace_fd = fd;
        request->paints = true;
        fine = ph_fork_server_run(&server);
    }
    if (!fine)
        snprintf(comparison->refusal, sizeof(comparison->refusal), "%.511s",
                 error ? strerror(-error) : server.run->explanation);
    if (fine && format)
        *trace = ph_read_output(fd);
    if (fine && !column->lines.starts) {
        column->lines = ph_lines_split(ph_fork_server_output(&server, STDOUT_FILENO));
        column->errors = ph_fork_server_output(&server, STDERR_FILENO);
        column->status = server.status;
        column->endless = server.run->ending == PH_ENDLESS;
        column->has_choices = server.run->choice_count > 0;
        column->steps = 1 + server.run->callbacks + server.run->jobs + column->lines.count;
    }
    ph_fork_server_close(&server);
    close(fd);
    return fine;
}

static bool need_log(struct ph_comparison *comparison, struct ph_column *column)
{
    return column->trace.bytes ||
           run(comparison, column, &ph_trace_log_and_history, &column->trace);
}

static void probe(const struct ph_comparison *comparison, struct ph_column *column)
{
    static struct ph_search search;
    search = (struct ph_search){
        .simulation = comparison->simulation,
        .settings = {column->mode, PROBE_JITTER, PROBE_LATENCY, .seed = comparison->seed},
        .budget = PROBE_TIME,
        .shards = 1,
        .max_depth = PH_ANY_DEPTH,
        .max_schedules = MIN(PROBE_STEPS / column->steps, PROBE_SCHEDULES),
    };
    ph_search_run(&search);
    /* If the ordinary order ran out of the time here, the others would seem to differ from it. */
    if (search.outcome_count > 1 && !search.outcomes[0].endless) {
        ph_search_explain(&search, &search.outcomes[1]);
        const char *explanation = search.outcomes[1].explanation;
        column->other_order =
            explanation ? strndup(explanation, strcspn(explanation, "\n")) : strdup("");
    }
    ph_search_free(&search);
}

/* ---- Judging ---- */

/* A module that a page cannot import: one of Node's, or a package. */
static bool find_lacking_module(struct ph_column *column)
{
    const char *builtin = strstr(column->errors.bytes, "Failed to load node:");
    const char *bare = strstr(column->errors.bytes, "Failed to resolve module specifier \"");
    const char *name = builtin ? builtin + strlen("Failed to load ")
                       : bare  ? strchr(bare, '"') + 1
                               : NULL;
    const char *end = name ? strstr(name, builtin ? ": " : "\"") : NULL;
    if (end)
        snprintf(column->lacks, sizeof(column->lacks), "%.*s", (int)(end - name), name);
    return end != NULL;
}

/* A module or a name that is not defined here, but is in another mode. */
static void find_lack(const struct ph_comparison *comparison, struct ph_column *column)
{
    static const char *const elsewhere[] = {"process",  "require", "setImmediate",         "Buffer",
                                            "document", "window",  "requestAnimationFrame"};
    if (comparison->count > 1 && find_lacking_module(column))
        return;
    const char *report = strstr(column->errors.bytes, "ReferenceError: ");
    char name[sizeof(column->lacks)], phrase[sizeof(name) + sizeof("ReferenceError: '")];
    int end = 0;
    report = report ? report + strlen("ReferenceError: ") : "";
    sscanf(report + (*report == '\''), "%63[A-Za-z0-9_$]%*[' ]is not defined%n", name, &end);
    if (!end)
        return;
    bool known = false;
    snprintf(phrase, sizeof(phrase), "ReferenceError: %s%s", *report == '\'' ? "'" : "", name);
    for (size_t i = 0; i < comparison->count; i++)
        known |=
            !strstr(comparison->columns[i].errors.bytes, phrase) && !comparison->columns[i].status;
    for (size_t i = 0; i < PH_COUNT(elsewhere); i++)
        known |= strcmp(name, elsewhere[i]) == 0;
    if (known)
        memcpy(column->lacks, name, sizeof(name));
}

/* Whether it failed for want of an API before it printed anything, and so shows no order. */
static bool never_began(const struct ph_column *column)
{
    return column->lacks[0] && !column->lines.count;
}

/* SIZE_MAX if they print the same. */
static size_t first_unlike(const struct ph_column *a, const struct ph_column *b)
{
    /* Runs that never end are cut off at places that mean nothing. */
    size_t count = a->endless && b->endless ? MIN(a->lines.count, b->lines.count)
                                            : MAX(a->lines.count, b->lines.count);
    for (size_t line = 0; line < count; line++)
        if (!ph_same_line(&a->lines, line, &b->lines, line))
            return line;
    return SIZE_MAX;
}

/* A mode that never began must not hide a difference between the others. */
static void find_difference(struct ph_comparison *comparison)
{
    const struct ph_column *first = comparison->columns, *begun = NULL;
    size_t among_all = SIZE_MAX, among_begun = SIZE_MAX;
    comparison->same = true;
    for (const struct ph_column *other = first; other < first + comparison->count; other++) {
        size_t line = other == first ? SIZE_MAX : first_unlike(first, other);
        among_all = MIN(among_all, line);
        comparison->same &= line == SIZE_MAX && first->status == other->status;
        if (never_began(other))
            continue;
        line = begun ? first_unlike(begun, other) : SIZE_MAX;
        among_begun = MIN(among_begun, line);
        begun = begun ? begun : other;
    }
    comparison->first_difference = among_begun == SIZE_MAX ? among_all : among_begun;
}

static const struct ph_column *rival_of(const struct ph_comparison *comparison,
                                        const struct ph_column *column)
{
    const struct ph_column *rival = NULL;
    size_t line = comparison->first_difference;
    for (const struct ph_column *other = comparison->columns;
         other < comparison->columns + comparison->count; other++)
        if (!ph_same_line(&column->lines, line, &other->lines, line) &&
            (!rival || line >= rival->lines.count))
            rival = other;
    return rival;
}

/* ---- Traces ---- */

static bool written(struct ph_comparison *comparison, int error)
{
    if (error)
        snprintf(comparison->refusal, sizeof(comparison->refusal), "cannot write the trace: %s",
                 strerror(-error));
    return !error;
}

static bool write_page(struct ph_comparison *comparison)
{
    struct ph_buffer verdict = ph_comparison_verdict(comparison), reasons = {0};
    struct ph_page_notes notes = {.difference = comparison->first_difference + 1};
    const char *logs[PH_MODE_COUNT];
    for (size_t i = 0; i < comparison->count; i++) {
        const struct ph_column *column = &comparison->columns[i];
        ph_column_add_failure(&verdict, column);
        if (column->explanation)
            PH_BUFFER_TEXTS(&reasons, reasons.size ? "\n" : "", column->explanation);
        ph_column_add_other_order(&reasons, column);
        logs[i] = column->trace.bytes;
    }
    notes.verdict = verdict.bytes;
    notes.reasons = reasons.bytes;
    int error = ph_page_write(comparison->trace_fd, logs, comparison->count, &notes);
    ph_buffer_free(&reasons);
    ph_buffer_free(&verdict);
    return written(comparison, error);
}

static bool put_text_traces(struct ph_comparison *comparison, struct ph_writer *out)
{
    for (size_t i = 0; i < comparison->count; i++) {
        struct ph_buffer part;
        if (!run(comparison, &comparison->columns[i], &ph_trace_text, &part))
            return false;
        ph_put(out, "== ");
        ph_put(out, ph_mode_name(comparison->columns[i].mode));
        ph_put(out, " ==\n");
        ph_put(out, part.bytes);
        ph_put(out, "\n");
        ph_buffer_free(&part);
    }
    return true;
}

/* Each event is a line. A run that was killed may leave half of one, or none at all. */
static bool put_chrome_traces(struct ph_comparison *comparison, struct ph_writer *out)
{
    const char *separator = "\n";
    ph_put(out, "{\"traceEvents\":[");
    for (size_t i = 0; i < comparison->count; i++) {
        struct ph_buffer part;
        if (!run(comparison, &comparison->columns[i], &ph_trace_chrome_part, &part))
            return false;
        const char *end = strrchr(part.bytes, '\n');
        if (end) {
            ph_put(out, separator);
            ph_put_bytes(out, part.bytes, (size_t)(end - part.bytes) - (end[-1] == ','));
            separator = ",\n";
        }
        ph_buffer_free(&part);
    }
    ph_put(out, "\n]}\n");
    return true;
}

static bool write_traces(struct ph_comparison *comparison)
{
    static struct ph_writer out;
    out.fd = comparison->trace_fd;
    bool is_text = comparison->format == &ph_trace_text;
    if (!(is_text ? put_text_traces : put_chrome_traces)(comparison, &out))
        return false;
    ph_writer_flush(&out);
    return written(comparison, out.error);
}

bool ph_compare(struct ph_comparison *comparison)
{
    /* A live run may not be repeated, so it is traced in case that is needed. */
    bool live = comparison->simulation->live, page = comparison->format == &ph_trace_page;
    struct ph_column *first = comparison->columns, *end = first + comparison->count;
    for (struct ph_column *column = first; column < end; column++)
        if (!run(comparison, column, live || page ? &ph_trace_log_and_history : NULL,
                 &column->trace))
            return false;
    for (struct ph_column *column = first; column < end; column++)
        find_lack(comparison, column);
    find_difference(comparison);
    for (struct ph_column *column = first; column < end; column++) {
        if (comparison->searches && !live && column->has_choices &&
            column->steps <= LONGEST_PROBED && !column->endless && !column->lacks[0])
            probe(comparison, column);
        if (comparison->first_difference >= column->lines.count)
            continue;
        if (!need_log(comparison, column))
            return false;
        column->explanation =
            ph_explain(column, rival_of(comparison, column), comparison->first_difference);
    }
    return (!comparison->format || (page ? write_page : write_traces)(comparison)) &&
           !ph_interrupted;
}

void ph_comparison_free(struct ph_comparison *comparison)
{
    for (struct ph_column *column = comparison->columns;
         column < comparison->columns + comparison->count; column++) {
        void *owned[] = {column->lines.text.bytes, column->lines.starts, column->errors.bytes,
                         column->trace.bytes,      column->other_order,  column->explanation};
        for (size_t i = 0; i < PH_COUNT(owned); i++)
            free(owned[i]);
    }
}
