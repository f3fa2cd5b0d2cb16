/* A search as a JUnit test suite. A test fails if it fails in any schedule. */
#include <stdlib.h>

#include "base/hash.h"
#include "base/utf8.h"
#include "inspect/explore/search.h"

struct test_case {
    UT_hash_handle hh;
    struct ph_test_result result;
    const struct ph_search_outcome *outcome;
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

static void note(struct test_case **cases, struct ph_test_result result,
                 const struct ph_search_outcome *outcome)
{
    struct test_case *known;
    HASH_FIND_STR(*cases, result.title, known);
    if (!known) {
        known = ph_search_checked(calloc(1, sizeof(*known)));
        HASH_ADD_KEYPTR(hh, *cases, result.title, strlen(result.title), known);
    } else if (is(&known->result, "failed") || is(&result, "skipped")) {
        return;
    }
    known->result = result;
    known->outcome = outcome;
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
            note(&cases, result, outcome);
            charged |= is(&result, "failed");
        }
        result = (struct ph_test_result){outcome->status ? "failed" : "passed", name,
                                         outcome->endless ? "it never ends" : "it fails"};
        if (outcome->status ? !charged : !outcome->tests.size)
            note(&cases, result, outcome);
    }
    return cases;
}

static void put_failure(struct ph_buffer *out, const struct test_case *each,
                        const char *replay_tail)
{
    char *id = ph_search_checked(ph_schedule_id(each->outcome->schedule));
    ph_buffer_text(out, "<failure message=\"");
    put_text(out, each->result.message);
    ph_buffer_text(out, "\">");
    put_text(out, each->outcome->errors.bytes);
    put_text(out, each->outcome->explanation ? each->outcome->explanation : "");
    PH_BUFFER_TEXTS(out, "Replay: phased run --schedule ", id, " ");
    put_text(out, replay_tail);
    ph_buffer_text(out, "</failure>");
    free(id);
}

void ph_search_junit(const struct ph_search *search, const char *replay_tail, struct ph_buffer *out)
{
    const char *name = search->simulation->program->file;
    struct test_case *cases = collect(search, name), *first = cases;
    unsigned failures = 0, skipped = 0;
    for (struct test_case *each = cases; each; each = each->hh.next) {
        failures += is(&each->result, "failed");
        skipped += is(&each->result, "skipped");
    }
    ph_buffer_text(out, "  <testsuite name=\"");
    put_text(out, name);
    ph_buffer_format(out,
                     "\" tests=\"%u\" failures=\"%u\" errors=\"0\" skipped=\"%u\" time=\"%.3f\">\n"
                     "    <properties><property name=\"complete\" value=\"%s\"/></properties>\n",
                     HASH_COUNT(cases), failures, skipped,
                     (double)search->elapsed / (double)PH_SECOND,
                     ph_search_complete(search) ? "true" : "false");
    HASH_CLEAR(hh, cases);
    for (struct test_case *each = first, *next; each; each = next) {
        ph_buffer_text(out, "    <testcase name=\"");
        put_text(out, each->result.title);
        ph_buffer_text(out, "\" classname=\"");
        put_text(out, name);
        ph_buffer_text(out, "\">");
        if (is(&each->result, "failed"))
            put_failure(out, each, replay_tail);
        else if (is(&each->result, "skipped"))
            ph_buffer_text(out, "<skipped/>");
        ph_buffer_text(out, "</testcase>\n");
        next = each->hh.next;
        free(each);
    }
    ph_buffer_text(out, "  </testsuite>\n");
}
