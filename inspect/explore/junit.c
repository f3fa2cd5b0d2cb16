/* A search as a JUnit test suite. A test fails if it fails in any schedule. */
#include <stdlib.h>

#include "base/hash.h"
#include "base/utf8.h"
#include "inspect/explore/report.h"

struct test_case {
    UT_hash_handle hh;
    struct ph_test_result result;
};

/* XML has no way to write most control characters, or bytes that are not UTF-8. */
static void put_text(struct ph_buffer *out, const char *text)
{
    static const char special[] = "<>&\"\n";
    static const char *const entities[] = {"&lt;", "&gt;", "&amp;", "&quot;", "&#10;"};
    for (const char *end = strchr(text, '\0'); text < end;) {
        uint8_t first = (uint8_t)*text;
        size_t size = first < 0x80 ? 1 : ph_utf8_whole((const uint8_t *)text, (size_t)(end - text));
        bool reserved = size == 3 && memcmp(text, "\xef\xbf", 2) == 0 && (uint8_t)text[2] > 0xbd;
        const char *found = strchr(special, *text);
        if (found)
            ph_buffer_text(out, entities[found - special]);
        else if (!size || reserved || (first < ' ' && first != '\t'))
            ph_buffer_text(out, PH_UTF8_REPLACEMENT);
        else
            ph_buffer_add(out, text, size);
        text += size ? size : 1;
    }
}

static bool is(const struct ph_test_result *result, const char *state)
{
    return strcmp(result->state, state) == 0;
}

static void note(struct test_case **cases, struct ph_test_result result)
{
    struct test_case *known;
    HASH_FIND_STR(*cases, result.title, known);
    if (!known) {
        known = ph_search_checked(calloc(1, sizeof(*known)));
        HASH_ADD_KEYPTR(hh, *cases, result.title, strlen(result.title), known);
        ph_search_checked(known->hh.tbl);
    } else if (is(&known->result, "failed") || is(&result, "skipped")) {
        return;
    }
    known->result = result;
}

/* A program without tests is one case, and so is a failure that no test is charged with. */
static struct test_case *collect(const struct ph_search *search, const char *name)
{
    struct test_case *cases = NULL;
    for (size_t i = 0; i < search->outcome_count; i++) {
        const struct ph_search_outcome *outcome = &search->outcomes[i];
        struct ph_test_result result;
        bool charged = false;
        for (size_t at = 0; ph_search_next_test(outcome, &at, &result);) {
            note(&cases, result);
            charged |= is(&result, "failed");
        }
        const char *cut_off = ph_search_cut_off_test(outcome);
        result =
            (struct ph_test_result){outcome->status ? "failed" : "passed", cut_off ? cut_off : name,
                                    outcome->endless ? "it never ends" : "it fails"};
        if (outcome->status ? !charged || outcome->endless || outcome->signal
                            : !outcome->tests.size)
            note(&cases, result);
    }
    return cases;
}

/* Holds each cause of the case that the report shows. */
static void put_failure(struct ph_buffer *out, const struct ph_failures *failures,
                        const struct test_case *each, const char *replay_tail)
{
    struct ph_buffer text = {0};
    for (size_t i = 0; i < failures->count; i++) {
        const struct ph_failure *failure = &failures->all[i];
        const char *test = failure->is_shown ? ph_failure_cause(failures, failure).test : NULL;
        const char *title = test ? test : failures->search->simulation->program->file;
        if (failure->is_shown && strcmp(title, each->result.title) == 0)
            ph_report_failure(failures, failure, replay_tail, &text);
    }
    ph_buffer_text(out, "<failure message=\"");
    put_text(out, each->result.message);
    ph_buffer_text(out, "\">");
    put_text(out, text.bytes ? text.bytes : "");
    ph_buffer_text(out, "</failure>");
    ph_buffer_free(&text);
}

static void open_case(struct ph_buffer *out, const char *title, const char *file)
{
    ph_buffer_text(out, "    <testcase name=\"");
    put_text(out, title);
    ph_buffer_text(out, "\" classname=\"");
    put_text(out, file);
    ph_buffer_text(out, "\">");
}

static void put_error_case(struct ph_buffer *out, const char *file, const char *error)
{
    open_case(out, "the search", file);
    ph_buffer_text(out, "<error message=\"");
    put_text(out, error);
    ph_buffer_text(out, "\"/></testcase>\n");
}

void ph_report_junit_refusal(const char *file, const char *reason, struct ph_buffer *out)
{
    ph_buffer_text(out, "  <testsuite name=\"");
    put_text(out, file);
    ph_buffer_text(out, "\" tests=\"1\" failures=\"0\" errors=\"1\" skipped=\"0\">\n");
    put_error_case(out, file, reason);
    ph_buffer_text(out, "  </testsuite>\n");
}

void ph_report_junit(const struct ph_failures *failures, const char *replay_tail, const char *error,
                     struct ph_buffer *out)
{
    const struct ph_search *search = failures->search;
    const char *name = search->simulation->program->file;
    struct test_case *cases = collect(search, name), *first = cases;
    unsigned failed = 0, skipped = 0;
    for (struct test_case *each = cases; each; each = each->hh.next) {
        failed += is(&each->result, "failed");
        skipped += is(&each->result, "skipped");
    }
    ph_buffer_text(out, "  <testsuite name=\"");
    put_text(out, name);
    ph_buffer_format(out,
                     "\" tests=\"%u\" failures=\"%u\" errors=\"%d\" skipped=\"%u\" time=\"%.3f\">\n"
                     "    <properties><property name=\"complete\" value=\"%s\"/></properties>\n",
                     HASH_COUNT(cases) + !!error, failed, !!error, skipped,
                     (double)search->elapsed / (double)PH_SECOND,
                     ph_search_complete(search) ? "true" : "false");
    HASH_CLEAR(hh, cases);
    for (struct test_case *each = first, *next; each; each = next) {
        open_case(out, each->result.title, name);
        if (is(&each->result, "failed"))
            put_failure(out, failures, each, replay_tail);
        else if (is(&each->result, "skipped"))
            ph_buffer_text(out, "<skipped/>");
        ph_buffer_text(out, "</testcase>\n");
        next = each->hh.next;
        free(each);
    }
    if (error)
        put_error_case(out, name, error);
    ph_buffer_text(out, "  </testsuite>\n");
}
