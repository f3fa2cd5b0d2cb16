#include "inspect/simulation/faults.h"

#include <ctype.h>
#include <stdlib.h>

#include "inspect/simulation/choices.h"
#include "inspect/simulation/world.h"

enum { MAX_CUTS = 8 };

static bool struck;

bool ph_fault_is_possible(void)
{
    return ph_current_run && ph_current_run->schedule.faults && !struck && !ph_mock_is_running();
}

unsigned ph_fault_choose(unsigned count)
{
    unsigned fault = ph_fault_is_possible() ? ph_decide(count + 1, NULL) : 0;
    struck |= fault != 0;
    return fault;
}

/* ---- Where to cut ---- */

struct cuts {
    struct ph_cut all[MAX_CUTS];
    unsigned count;
};

static void offer(struct cuts *cuts, struct ph_cut cut)
{
    if (cut.kind == PH_CUT_SPLITS && (cut.at == 0 || cut.at >= cut.size))
        return;
    for (unsigned i = 0; i < cuts->count; i++)
        if (cuts->all[i].kind == cut.kind && cuts->all[i].at == cut.at)
            return;
    cuts->all[cuts->count++] = cut;
}

/* Most scripts see only HTTP's body, without the head and the frame of a chunk. */
static void find_payload(const uint8_t *bytes, size_t *start, size_t *end)
{
    const uint8_t *line_end = memmem(bytes, *end, "\r\n", 2);
    const uint8_t *head_end = line_end && memmem(bytes, (size_t)(line_end - bytes), "HTTP/1.", 7)
                                  ? memmem(bytes, *end, "\r\n\r\n", 4)
                                  : NULL;
    size_t at = head_end ? (size_t)(head_end - bytes) + 4 : 0, length = 0, digits = 0;
    *start = at < *end ? at : 0;
    for (; at < *end && isxdigit(bytes[at]) && digits < 8; at++, digits++)
        length = 16 * length + (isdigit(bytes[at]) ? bytes[at] - '0' : (bytes[at] | 32) - 'a' + 10);
    if (length && at + length + 4 <= *end && memcmp(bytes + at, "\r\n", 2) == 0 &&
        memcmp(bytes + at + 2 + length, "\r\n", 2) == 0) {
        *start = at + 2;
        *end = *start + length;
    }
}

/* TLS hands on nothing of a record until it is whole. */
static bool is_tls_record(const uint8_t *bytes, size_t size)
{
    enum { FIRST_TYPE = 20, LAST_TYPE = 23, MAJOR_VERSION = 3, HEADER = 5 };
    return size > HEADER && bytes[0] >= FIRST_TYPE && bytes[0] <= LAST_TYPE &&
           bytes[1] == MAJOR_VERSION;
}

struct ph_cut ph_fault_cut(const uint8_t *bytes, size_t size, unsigned allowed)
{
    if (!bytes || !size || !ph_fault_is_possible())
        return (struct ph_cut){.kind = PH_CUT_NONE};
    struct cuts cuts = {0};
    size_t start, end = size, character;
    find_payload(bytes, &start, &end);
    for (character = start; character < end && bytes[character] < 0xc2;)
        character++;
    /* These part a field, a length in front, a delimiter behind, a character, and HTTP's end. */
    size_t places[] = {(start + end) / 2, start + 1, end - 1, character < end ? character + 1 : 0,
                       size - 1};
    size_t count = is_tls_record(bytes, size) ? 0 : PH_COUNT(places);
    for (size_t i = 0; allowed & PH_MAY_SPLIT && i < count; i++)
        offer(&cuts, (struct ph_cut){PH_CUT_SPLITS, places[i], size});
    if (allowed & PH_MAY_RESET) {
        offer(&cuts, (struct ph_cut){PH_CUT_RESETS, 0, size});
        offer(&cuts, (struct ph_cut){PH_CUT_RESETS, count ? places[0] : 0, size});
    }
    if (allowed & PH_MAY_RESET_AFTER)
        offer(&cuts, (struct ph_cut){PH_CUT_RESETS, size, size});
    unsigned fault = ph_fault_choose(cuts.count);
    return fault ? cuts.all[fault - 1] : (struct ph_cut){.kind = PH_CUT_NONE};
}

void ph_fault_explain_cut(struct ph_cut cut, const char *subject)
{
    if (cut.kind == PH_CUT_SPLITS)
        ph_explain_choice(PH_FAULT_LABEL "%s arrived in two chunks, of %zu and %zu bytes", subject,
                          cut.at, cut.size - cut.at);
    else if (cut.at && cut.at < cut.size)
        ph_explain_choice(PH_FAULT_LABEL
                          "the connection was reset (ECONNRESET) after %zu of the %zu bytes of %s",
                          cut.at, cut.size, subject);
    else
        ph_explain_choice(PH_FAULT_LABEL "the connection was reset (ECONNRESET) %s %s arrived",
                          cut.at ? "after" : "before", subject);
}

size_t ph_fault_split_plaintext(const uint8_t *bytes, size_t size)
{
    struct ph_cut cut = ph_fault_cut(bytes, size, PH_MAY_SPLIT);
    if (cut.kind && ph_current_run->explains)
        ph_fault_explain_cut(cut, ph_describe(ph_origin_here(), "data on the TLS connection").text);
    return cut.at;
}
