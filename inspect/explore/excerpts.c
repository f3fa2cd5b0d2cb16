/* Shortens what a run printed, and keeps the lines that tell why it failed. */
#include "inspect/explore/report.h"

enum {
    EDGE_LINES = 6,     /* at the start and at the end */
    UNUSUAL_LINES = 12, /* that no passing run has; and as many again that tell of a failure */
    ERROR_LINES = 40,   /* of an error's message and stack, before the user's own line */
};

struct excerpt {
    const struct ph_failures *failures;
    const struct ph_cause *cause; /* may be NULL */
    const char *prefix;
    struct ph_span text;
    const char *turning; /* where the text first differs from that of a passing run, or NULL */
    bool has_edges;
    unsigned unusual, telling, of_error; /* lines kept so far */
};

static bool holds(struct ph_span span, const char *at)
{
    return at && span.size && span.bytes <= at && at <= span.bytes + span.size;
}

static bool begins_with(struct ph_span line, const char *start)
{
    return line.size >= strlen(start) && memcmp(line.bytes, start, strlen(start)) == 0;
}

static bool is_result_of(struct ph_span line, const char *test)
{
    size_t mark = strlen("✖ ");
    return line.size > mark + strlen(test) && memcmp(line.bytes + mark, test, strlen(test)) == 0 &&
           line.bytes[mark + strlen(test)] == ':';
}

static bool matters(struct excerpt *excerpt, struct ph_span line)
{
    const struct ph_cause *cause = excerpt->cause;
    if (!cause)
        return false;
    if (holds(line, cause->message.bytes) || holds(line, cause->site.bytes) ||
        holds(line, excerpt->turning))
        return true;
    if (holds(cause->error, line.bytes))
        return excerpt->of_error++ < ERROR_LINES;
    if (cause->test && (begins_with(line, "✔ ") || begins_with(line, "✖ ")))
        return is_result_of(line, cause->test);
    if (ph_failures_is_usual(excerpt->failures, line))
        return false;
    return (ph_line_tells_of_failure(line) && excerpt->telling++ < UNUSUAL_LINES) ||
           (excerpt->failures->usual_lines && excerpt->unusual++ < UNUSUAL_LINES);
}

/* Takes the next line that is not a frame of ours. Such a frame may open an error's properties. */
static bool take_line(struct ph_span *text, struct ph_span *line, bool *opens)
{
    if (!ph_take_line(text, line))
        return false;
    *opens = false;
    for (struct ph_span rest = *text, next;
         ph_take_line(&rest, &next) && ph_line_is_our_frame(next); *text = rest)
        *opens = next.bytes[next.size - 1] == '{';
    return true;
}

static void add_line(const struct excerpt *excerpt, struct ph_span line, bool opens,
                     struct ph_buffer *out)
{
    ph_buffer_format(out, "%s%.*s%s\n", excerpt->prefix, PH_SPAN(line), opens ? " {" : "");
}

static void add_excerpt(struct excerpt excerpt, struct ph_buffer *out)
{
    size_t total = 0, left_out = 0;
    struct ph_span text, line, before = {0};
    bool opens, before_opens = false;
    for (text = excerpt.text; take_line(&text, &line, &opens);)
        total++;
    text = excerpt.text;
    for (size_t number = 0; take_line(&text, &line, &opens); number++) {
        bool at_edge = excerpt.has_edges && (number < EDGE_LINES || number + EDGE_LINES >= total);
        if (!matters(&excerpt, line) && !at_edge) {
            left_out++;
            before = line;
            before_opens = opens;
            continue;
        }
        if (left_out > 1 && excerpt.has_edges)
            ph_buffer_format(out, "%s... (%zu more)\n", excerpt.prefix, left_out);
        else if (left_out && excerpt.has_edges)
            add_line(&excerpt, before, before_opens, out);
        add_line(&excerpt, line, opens, out);
        left_out = 0;
    }
}

/* A run may fail by the mere order of its lines. */
static const char *find_turning(const struct ph_search *search, struct ph_span text)
{
    for (size_t i = 0; i < search->outcome_count; i++) {
        const struct ph_buffer *passing = &search->outcomes[i].output;
        if (search->outcomes[i].status)
            continue;
        size_t at = 0;
        while (at < text.size && at < passing->size && text.bytes[at] == passing->bytes[at])
            at++;
        return at < text.size ? text.bytes + at : NULL;
    }
    return NULL;
}

void ph_report_output(const struct ph_failures *failures, const struct ph_search_outcome *outcome,
                      const struct ph_cause *cause, struct ph_buffer *out)
{
    struct excerpt excerpt = {failures, cause, "  > ", .text = ph_span_of(&outcome->output)};
    /* What the other tests printed is no part of one test's failure. */
    excerpt.has_edges = !cause || !cause->test;
    excerpt.turning = cause && !cause->test ? find_turning(failures->search, excerpt.text) : NULL;
    add_excerpt(excerpt, out);
    if (cause)
        add_excerpt((struct excerpt){failures, cause, "  ! ", cause->errors, .has_edges = true},
                    out);
}
