#include "inspect/simulation/choices.h"

#include <stdarg.h>
#include <stdio.h>

#include "inspect/simulation/fork_point.h"
#include "inspect/simulation/reduction/history.h"

/* PCT: chains run by random priority, and at a few random steps the leader drops to last. */
enum { MAX_DEMOTIONS = 3, FLIPS_A_RUN = 2 };

static uint64_t fingerprint;
static uint32_t followed; /* departures of the schedule */
static uint32_t demoted[MAX_DEMOTIONS], demotion_count;
static bool window_was_widened;

void ph_fingerprint_add(unsigned what)
{
    fingerprint = ph_mix(fingerprint ^ what);
    ph_current_run->schedule.fingerprint = (uint32_t)(fingerprint % (1 << PH_FINGERPRINT_BITS));
}

static uint64_t draw(uint64_t purpose, uint64_t subject)
{
    return ph_mix(ph_mix(ph_current_run->shuffle + purpose) ^ subject);
}

static uint64_t priority(uint32_t chain)
{
    for (uint32_t i = demotion_count; i--;)
        if (demoted[i] == chain)
            return MAX_DEMOTIONS - i;
    return draw(0, chain) | (MAX_DEMOTIONS + 1);
}

static unsigned leader(unsigned count, const uint32_t *chains)
{
    unsigned best = 0;
    for (unsigned option = 1; option < count; option++)
        if (priority(chains[option]) > priority(chains[best]))
            best = option;
    return best;
}

static unsigned pick_at_random(uint32_t at, unsigned count, const uint32_t *chains)
{
    uint32_t length = ph_current_run->length + 1;
    if (!chains) {
        /* Half of the runs flip a coin at each choice; the rest change only a few. */
        uint32_t odds = draw(1, 0) % 2 || length < 2 * FLIPS_A_RUN ? 2 : length / FLIPS_A_RUN;
        return draw(2, at) % odds ? 0 : 1 + (unsigned)(draw(3, at) % (count - 1));
    }
    for (uint64_t i = 0, depth = draw(4, 0) % (MAX_DEMOTIONS + 1); i < depth; i++)
        if (draw(5, i) % length == at)
            demoted[demotion_count++] = chains[leader(count, chains)];
    return leader(count, chains);
}

unsigned ph_decide(unsigned count, const uint32_t *chains)
{
    if (count < 2)
        return 0;
    ph_fork_point();
    struct ph_schedule *schedule = &ph_current_run->schedule;
    if (ph_current_run->choice_count == PH_MAX_CHOICES) {
        ph_current_run->gaps |= PH_GAP_CHOICES;
        return 0;
    }
    uint32_t at = ph_current_run->choice_count++;
    ph_current_run->options[at] = (uint8_t)count;
    ph_current_run->marks[at] = 0;
    ph_current_run->fork_points[at] = ph_fork_point_last();
    ph_fingerprint_add(count << 8);

    unsigned option = ph_current_run->shuffle ? pick_at_random(at, count, chains) : 0;
    if (option && schedule->count < PH_MAX_DEPARTURES)
        schedule->departures[schedule->count++] = (struct ph_departure){at, option};
    bool departs = followed < schedule->count && schedule->departures[followed].at == at;
    option = departs ? schedule->departures[followed++].option : 0;
    ph_current_run->diverged |= option >= count;
    option = option < count ? option : 0;
    ph_steps_decided(option);
    return option;
}

unsigned ph_choices_departures(void)
{
    return followed;
}

bool ph_choices_followed_all(void)
{
    return followed == ph_current_run->schedule.count;
}

bool ph_choices_are_searched(void)
{
    const struct ph_sim_run *run = ph_current_run;
    return run->choice_count && ph_choices_followed_all() && !run->window_end;
}

unsigned ph_choices_window_state(void)
{
    return window_was_widened;
}

uint32_t ph_choices_last(void)
{
    return ph_current_run->choice_count - 1;
}

void ph_choices_retract(uint32_t choice)
{
    ph_current_run->options[choice] = 1;
}

void ph_choices_begin_test(bool work_is_left)
{
    if (!followed || ph_current_run->window_end)
        return;
    if (!work_is_left || window_was_widened)
        ph_current_run->window_end = ph_current_run->choice_count;
    window_was_widened = true;
}

void ph_choices_end(void)
{
    ph_current_run->diverged |= followed < ph_current_run->schedule.count;
}

void ph_explain_choice(const char *format, ...)
{
    char line[4 * sizeof(struct ph_description) + 128];
    if (!ph_current_run->explains)
        return;
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof(line), format, values);
    va_end(values);
    size_t used = strlen(ph_current_run->explanation),
           room = sizeof(ph_current_run->explanation) - used;
    if (strlen(line) + 2 <= room)
        snprintf(ph_current_run->explanation + used, room, "%s\n", line);
}

size_t ph_explanation_count(void)
{
    size_t count = 0;
    for (const char *at = ph_current_run->explanation; (at = strchr(at, '\n')); at++)
        count++;
    return count;
}

void ph_explain_also_lost_to(size_t line, const char *winner)
{
    enum { LONGEST_LINE = 1000 };
    static const char first[] = ", which also lost to ", further[] = " and to ";
    char *text = ph_current_run->explanation, *start = text, *end = strchr(text, '\n');
    while (end && --line)
        end = strchr(start = end + 1, '\n');
    size_t length = end ? (size_t)(end - start) : 0;
    if (!end || length > LONGEST_LINE || memmem(start, length, winner, strlen(winner)))
        return;
    char words[sizeof(first) + sizeof(struct ph_description)];
    snprintf(words, sizeof(words), "%s%s",
             memmem(start, length, first, strlen(first)) ? further : first, winner);
    size_t size = strlen(words);
    if (strlen(text) + size >= sizeof(ph_current_run->explanation))
        return;
    memmove(end + size, end, strlen(end) + 1);
    mempcpy(end, words, size);
}
