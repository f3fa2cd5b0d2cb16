#include "inspect/simulation/choices.h"

#include <stdarg.h>
#include <stdio.h>

#include "inspect/simulation/scheduler.h"

/* PCT: chains run by random priority, and at a few random steps the leader drops to last. */
enum { MOST_DEMOTIONS = 3, FLIPS_A_RUN = 2 };

static uint64_t fingerprint;
static uint32_t followed; /* departures of the schedule */
static uint32_t demoted[MOST_DEMOTIONS], demotion_count;

void ph_choices_witness(unsigned what)
{
    fingerprint = ph_mix(fingerprint ^ what);
    ph_trial->schedule.fingerprint = (uint32_t)fingerprint;
}

static uint64_t draw(uint64_t purpose, uint64_t subject)
{
    return ph_mix(ph_mix(ph_trial->shuffle + purpose) ^ subject);
}

static uint64_t priority(uint32_t chain)
{
    for (uint32_t i = demotion_count; i--;)
        if (demoted[i] == chain)
            return MOST_DEMOTIONS - i;
    return draw(0, chain) | (MOST_DEMOTIONS + 1);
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
    uint32_t length = ph_trial->length + 1;
    if (!chains) {
        /* Half of the runs flip a coin at each choice; the rest change only a few. */
        uint32_t odds = draw(1, 0) % 2 || length < 2 * FLIPS_A_RUN ? 2 : length / FLIPS_A_RUN;
        return draw(2, at) % odds ? 0 : 1 + (unsigned)(draw(3, at) % (count - 1));
    }
    for (uint64_t i = 0, depth = draw(4, 0) % (MOST_DEMOTIONS + 1); i < depth; i++)
        if (draw(5, i) % length == at)
            demoted[demotion_count++] = chains[leader(count, chains)];
    return leader(count, chains);
}

unsigned ph_decide(unsigned count, const uint32_t *chains)
{
    if (count < 2)
        return 0;
    struct ph_schedule *schedule = &ph_trial->schedule;
    if (ph_trial->choice_count == PH_MOST_CHOICES) {
        ph_trial->gaps |= PH_GAP_CHOICES;
        return 0;
    }
    uint32_t at = ph_trial->choice_count++;
    ph_trial->options[at] = (uint8_t)count;
    ph_choices_witness(count << 8);

    unsigned option = ph_trial->shuffle ? pick_at_random(at, count, chains) : 0;
    if (option && schedule->count < PH_MOST_DEPARTURES)
        schedule->departures[schedule->count++] = (struct ph_departure){at, option};
    if (followed == schedule->count || schedule->departures[followed].at != at)
        return 0;
    option = schedule->departures[followed++].option;
    ph_trial->misfit |= option >= count;
    return option < count ? option : 0;
}

uint32_t ph_choices_last(void)
{
    return ph_trial->choice_count - 1;
}

void ph_choices_retract(uint32_t choice)
{
    ph_trial->options[choice] = 1;
}

void ph_choices_end(void)
{
    ph_trial->misfit |= followed < ph_trial->schedule.count;
}

void ph_tell(const char *format, ...)
{
    char line[2 * sizeof(struct ph_phrase) + 128];
    if (!ph_trial->explains)
        return;
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof(line), format, values);
    va_end(values);
    size_t used = strlen(ph_trial->story), room = sizeof(ph_trial->story) - used;
    if (strlen(line) + 2 <= room)
        snprintf(ph_trial->story + used, room, "%s\n", line);
}

struct ph_phrase ph_phrase_for(const struct ph_loop *loop, const struct ph_task *task)
{
    struct ph_phrase phrase = {"a timer"};
    if (!task || !loop || !loop->keeper)
        return phrase;
    const struct ph_waiter *waiter = ph_waiters_find(&ph_tracker_of(loop)->waiters, task);
    const struct ph_place *place = waiter ? waiter->origin : NULL;
    char delay[32] = "";
    if (waiter && waiter->callback.delay)
        snprintf(delay, sizeof(delay), "%.12g ms ", (double)waiter->callback.delay / (double)PH_MS);
    snprintf(phrase.text, sizeof(phrase.text), "the %s%s%s%s", delay, ph_task_name(task),
             place ? " from " : "", place ? place->site : "");
    return phrase;
}

unsigned ph_choices_choose(struct ph_chooser *chooser, enum ph_choice choice, unsigned count)
{
    (void)chooser;
    static const char *const stories[] = {
        [PH_CHOICE_QUICK_START] =
            "the loop started within the main script's millisecond, before a 1 ms timer was due",
        [PH_CHOICE_TIMER_TURN] = "a fourth delayed timer ran while another task waited",
        [PH_CHOICE_EARLY_CLICK] = "the user clicked before the page had finished its earlier work",
        [PH_CHOICE_FRAME_LATE] = "the first frame came a whole period after it was requested",
        [PH_CHOICE_FRAME_TURN] = "a frame and a waiting task changed places",
        [PH_CHOICE_IDLE_PUT_OFF] = "an idle period was put off",
        [PH_CHOICE_PARSER_YIELD] = "the parser let waiting tasks run before it went on",
    };
    if (choice == PH_CHOICE_SENDER_SLOW) {
        ph_outside_yield();
        return 0;
    }
    /* Ready descriptors are put in order by ph_outside_poll(). */
    unsigned option = choice == PH_CHOICE_READY ? 0 : ph_decide(count, NULL);
    if (option && choice < PH_COUNT(stories) && stories[choice])
        ph_tell("%s", stories[choice]);
    return option;
}
