#include "inspect/explore/causes.h"

#include <ctype.h>
#include <limits.h>

#include "inspect/simulation/clues.h"

/* ---- Lines ---- */

static struct ph_span span_of_text(const char *text)
{
    return (struct ph_span){text, strlen(text)};
}

static struct ph_span from(struct ph_span span, size_t start)
{
    return (struct ph_span){span.bytes + start, span.size - start};
}

bool ph_take_line(struct ph_span *text, struct ph_span *line)
{
    if (!text->size)
        return false;
    const char *end = memchr(text->bytes, '\n', text->size);
    *line = (struct ph_span){text->bytes, end ? (size_t)(end - text->bytes) : text->size};
    *text = from(*text, line->size + (end != NULL));
    return true;
}

static bool take_prefix(struct ph_span *span, const char *prefix)
{
    bool has = span->size >= strlen(prefix) && memcmp(span->bytes, prefix, strlen(prefix)) == 0;
    if (has)
        *span = from(*span, strlen(prefix));
    return has;
}

static struct ph_span trimmed(struct ph_span line)
{
    while (take_prefix(&line, " "))
        continue;
    return line;
}

static bool has_text(struct ph_span span, const char *text)
{
    return !*text || (span.size && memmem(span.bytes, span.size, text, strlen(text)));
}

bool ph_line_is_our_frame(struct ph_span line)
{
    line = trimmed(line);
    return take_prefix(&line, "at ") &&
           (take_prefix(&line, "phased:") || has_text(line, " (phased:") ||
            take_prefix(&line, "async phased:"));
}

static size_t word_size(struct ph_span span)
{
    size_t size = 0;
    while (size < span.size &&
           (isalnum((unsigned char)span.bytes[size]) || span.bytes[size] == '_'))
        size++;
    return size;
}

/* A word may also begin inside a name, as in TypeError. */
static bool has_word(struct ph_span text, const char *const *words)
{
    for (size_t at = 0; at < text.size; at++) {
        bool begins = !at || !isalpha((unsigned char)text.bytes[at - 1]) ||
                      isupper((unsigned char)text.bytes[at]);
        for (const char *const *word = words; begins && *word; word++)
            if (text.size - at >= strlen(*word) &&
                strncasecmp(text.bytes + at, *word, strlen(*word)) == 0)
                return true;
    }
    return false;
}

bool ph_line_tells_of_failure(struct ph_span line)
{
    return has_word(line, (const char *const[]){"error", "fail", "wrong", "not ok", "✖", "assert",
                                                "expected", "race", "bug", "lost", NULL});
}

bool ph_cause_tells_of_timeout(const struct ph_cause *cause)
{
    static const char *const words[] = {"timeout",  "timed",   "time out", "slow",  "late",
                                        "deadline", "expired", "took",     "abort", NULL};
    /* The frames of a stack name timers for other reasons. */
    struct ph_span text = cause->error, line;
    bool tells = has_word(cause->message, words);
    while (!tells && ph_take_line(&text, &line) && !memmem(line.bytes, line.size, "  at ", 5))
        tells = has_word(line, words);
    return tells;
}

/* ---- Keys ---- */

static uint64_t add_exactly(uint64_t key, struct ph_span text)
{
    for (size_t at = 0; at < text.size; at++)
        key = ph_mix(key ^ (unsigned char)text.bytes[at]);
    return ph_mix(key);
}

uint64_t ph_cause_key_add(uint64_t key, struct ph_span line)
{
    for (size_t at = 0; at < line.size; at++)
        if (!isdigit((unsigned char)line.bytes[at]))
            key = ph_mix(key ^ (unsigned char)line.bytes[at]);
    return ph_mix(key);
}

/* The error's class, and each code such as ENOENT. */
static uint64_t add_kind(uint64_t key, struct ph_span headline)
{
    enum { SHORTEST_CODE = 4 };
    for (bool first = true; headline.size;) {
        struct ph_span word = {headline.bytes, word_size(headline)};
        bool is_code = word.size >= SHORTEST_CODE && word.bytes[0] == 'E';
        for (size_t at = 0; is_code && at < word.size; at++)
            is_code = isupper((unsigned char)word.bytes[at]) || word.bytes[at] == '_';
        if (word.size && (first || is_code))
            key = add_exactly(key, word);
        first &= !word.size;
        headline = from(headline, word.size ? word.size : 1);
    }
    return key;
}

/* ---- Errors ---- */

static bool ends_with(struct ph_span span, const char *end)
{
    return span.size >= strlen(end) &&
           memcmp(span.bytes + span.size - strlen(end), end, strlen(end)) == 0;
}

static bool begins_error(struct ph_span line)
{
    if (take_prefix(&line, "Uncaught "))
        return true;
    take_prefix(&line, "[");
    struct ph_span name = {line.bytes, word_size(line)};
    line = from(line, name.size);
    return (ends_with(name, "Error") || ends_with(name, "Exception")) &&
           (!line.size || take_prefix(&line, ": ") || take_prefix(&line, " [") ||
            take_prefix(&line, "]"));
}

/* Of "name (file:line:column)" or "file:line:column". Empty for a frame that is in no file. */
static struct ph_span site_of(struct ph_span frame)
{
    const char *open = memmem(frame.bytes, frame.size, " (", strlen(" ("));
    const char *last = memrchr(frame.bytes, ':', frame.size);
    if (!last || (open && open > last))
        return (struct ph_span){0};
    frame.size = (size_t)(last - frame.bytes);
    frame = open ? from(frame, (size_t)(open - frame.bytes) + strlen(" (")) : frame;
    take_prefix(&frame, "async ");
    if (take_prefix(&frame, "phased:") || take_prefix(&frame, "node:") ||
        take_prefix(&frame, "<") || take_prefix(&frame, "eval at ") ||
        !memchr(frame.bytes, ':', frame.size))
        return (struct ph_span){0};
    return from(frame, (size_t)(ph_short_path(frame.bytes) - frame.bytes));
}

static bool is_in_library(struct ph_span site)
{
    const char *text = strndupa(site.bytes, site.size < PATH_MAX ? site.size : PATH_MAX);
    return ph_package_of(text, &(size_t){0});
}

/* The last error that is not inside another, as an uncaught one comes last. */
static void find_error(struct ph_cause *cause)
{
    struct ph_span text = cause->errors, line, before = {0};
    size_t least_indent = SIZE_MAX;
    enum { FRAME_INDENT = 4 };
    bool has_headline = false, has_frames = false, in_stack = false, is_taken = false;
    while (ph_take_line(&text, &line)) {
        struct ph_span words = trimmed(line), frame = words;
        bool is_frame = words.size < line.size && take_prefix(&frame, "at ");
        struct ph_span headline = is_frame ? before : line;
        if (is_frame ? !in_stack && !has_headline : begins_error(words)) {
            size_t indent = headline.size - trimmed(headline).size;
            if ((is_taken = headline.size && indent <= least_indent)) {
                least_indent = indent;
                cause->error = headline;
                cause->message = trimmed(headline);
                cause->site = (struct ph_span){0};
                has_frames = false;
            }
            has_headline = true;
        }
        /* Frames follow the whole message, which may itself show other errors. */
        if (is_frame && !in_stack && cause->error.size && !has_frames)
            is_taken = line.size - words.size <= least_indent + FRAME_INDENT;
        has_frames |= is_frame && is_taken;
        struct ph_span site = is_frame && is_taken ? site_of(frame) : (struct ph_span){0};
        if (site.size &&
            (!cause->site.size || (is_in_library(cause->site) && !is_in_library(site)))) {
            cause->site = site;
            cause->error.size = (size_t)(line.bytes + line.size - cause->error.bytes);
        }
        has_headline &= !is_frame;
        in_stack = is_frame;
        before = words.size ? line : before;
    }
    if (ends_with(cause->message, "] {") && take_prefix(&cause->message, "["))
        cause->message.size -= strlen("] {");
}

/* A runner prints the test's title, and then its error with every line indented. */
static struct ph_span take_errors_of(struct ph_cause_reader *reader, const char *title)
{
    struct ph_span all = ph_span_of(&reader->outcome->errors), line;
    for (struct ph_span text = from(all, reader->errors_at); ph_take_line(&text, &line);) {
        if (line.size != strlen(title) || memcmp(line.bytes, title, line.size) != 0)
            continue;
        struct ph_span errors = {text.bytes, 0};
        while (ph_take_line(&text, &line) && (!line.size || line.bytes[0] == ' '))
            errors.size = (size_t)(text.bytes - errors.bytes);
        reader->errors_at = (size_t)(errors.bytes + errors.size - all.bytes);
        return errors;
    }
    return (struct ph_span){0};
}

static uint64_t key_of(const struct ph_cause *cause, uint64_t key)
{
    return cause->site.size ? add_kind(add_exactly(key, cause->site), cause->message)
                            : ph_cause_key_add(key, cause->message);
}

static void read_test(struct ph_cause_reader *reader, const struct ph_test_result *result,
                      struct ph_cause *cause)
{
    *cause =
        (struct ph_cause){.test = result->title, .errors = take_errors_of(reader, result->title)};
    find_error(cause);
    if (!cause->site.size)
        cause->message = span_of_text(result->message);
    cause->key = key_of(cause, add_exactly(0, span_of_text(result->title)));
    cause->message = span_of_text(result->message);
}

static void read_program(const struct ph_cause_reader *reader, struct ph_cause *cause)
{
    const struct ph_search_outcome *outcome = reader->outcome;
    *cause = (struct ph_cause){.test = ph_search_cut_off_test(outcome),
                               .cut_off = outcome->endless || outcome->signal,
                               .errors = ph_span_of(&outcome->errors)};
    if (reader->errors_at)
        cause->errors = from(cause->errors, reader->errors_at);
    if (!cause->cut_off) {
        find_error(cause);
        for (struct ph_span text = cause->errors, line;
             !cause->error.size && ph_take_line(&text, &line);)
            cause->message = trimmed(line).size ? trimmed(line) : cause->message;
    }
    cause->key = key_of(cause, (uint64_t)outcome->status << 1 | outcome->endless);
    if (cause->test)
        cause->key = add_exactly(cause->key, span_of_text(cause->test));
}

bool ph_next_cause(struct ph_cause_reader *reader, struct ph_cause *cause)
{
    const struct ph_search_outcome *outcome = reader->outcome;
    if (!outcome->status || reader->ended)
        return false;
    for (struct ph_test_result result; ph_search_next_test(outcome, &reader->at, &result);) {
        if (strcmp(result.state, "failed") == 0) {
            read_test(reader, &result, cause);
            return reader->has_test = true;
        }
    }
    reader->ended = true;
    if (reader->has_test && !outcome->endless && !outcome->signal)
        return false;
    read_program(reader, cause);
    return true;
}

/* ---- Clues ---- */

static bool next_clue(const struct ph_cause *cause, const struct ph_search_outcome *outcome,
                      const char *kind, size_t *at, struct ph_clue *clue)
{
    const char **fields[] = {&clue->kind, &clue->test, &clue->subject,
                             &clue->code, &clue->path, &clue->syscall};
    while (*at < outcome->clues.size) {
        for (size_t i = 0; i < PH_COUNT(fields); i++) {
            *fields[i] = outcome->clues.bytes + *at;
            *at += strlen(*fields[i]) + 1;
        }
        if (strcmp(clue->kind, kind) == 0 &&
            strcmp(clue->test, cause->test && !cause->cut_off ? cause->test : "") == 0)
            return true;
    }
    return false;
}

/* As in "ENOENT: no such file or directory, lstat 'a'". */
static bool names_syscall(struct ph_span words, const char *syscall)
{
    const char *comma = memmem(words.bytes, words.size, ", ", strlen(", "));
    struct ph_span name = from(words, comma ? (size_t)(comma - words.bytes) + 2 : words.size);
    name.size = word_size(name);
    return *syscall && ends_with(name, syscall);
}

/* A call such as copyFile renames the error of its step, so a sole candidate is taken too. */
const char *ph_cause_failed_call(const struct ph_cause *cause,
                                 const struct ph_search_outcome *outcome)
{
    struct ph_span words = cause->error.size ? cause->error : cause->message;
    const char *named = NULL, *other = NULL;
    bool others_differ = false;
    struct ph_clue clue;
    for (size_t at = 0; !cause->site.size && next_clue(cause, outcome, PH_CLUE_CALL, &at, &clue);) {
        if (!has_text(words, clue.code) || !has_text(words, clue.path))
            continue;
        if (names_syscall(words, clue.syscall))
            named = clue.subject;
        others_differ |= other && strcmp(other, clue.subject) != 0;
        other = clue.subject;
    }
    return named ? named : others_differ ? NULL : other;
}

const char *ph_cause_next_wait(const struct ph_cause *cause,
                               const struct ph_search_outcome *outcome, size_t *at)
{
    struct ph_clue clue;
    return next_clue(cause, outcome, PH_CLUE_WAIT, at, &clue) ? clue.subject : NULL;
}

const char *ph_cause_next_await(const struct ph_cause *cause,
                                const struct ph_search_outcome *outcome, size_t *at)
{
    static const char *const words[] = {"never finished", "unsettled", NULL};
    bool is_stuck = (outcome->endless && cause->cut_off) || has_word(cause->message, words) ||
                    (cause->test && ph_cause_tells_of_timeout(cause));
    struct ph_clue clue;
    return is_stuck && next_clue(cause, outcome, PH_CLUE_AWAIT, at, &clue) ? clue.subject : NULL;
}
