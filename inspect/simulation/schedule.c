/*
 * An ID is a row of numbers and then a seal. The first number says which settings differ from
 * their defaults, and those follow it. Then come each departure's distance from the last and its
 * option. A number is written in base 16, lowest digit first, with its last digit from the first
 * half of the alphabet and the others from the second. The seal is the fingerprint and a checksum,
 * in base 32.
 */
#include "inspect/simulation/schedule.h"

#include <stdlib.h>
#include <string.h>

#include "loop/list.h"
#include "loop/mode.h"

enum { HAS_FAULTS = 1 << 0, HAS_MODE = 1 << 1, HAS_TIMES = 1 << 2, HAS_SEED = 1 << 3 };

enum {
    MAX_NUMBERS = 5 + 2 * PH_MAX_DEPARTURES,
    MAX_DIGITS = 8,
    CHECKSUM_BITS = 10,
    SEAL_DIGITS = (PH_FINGERPRINT_BITS + CHECKSUM_BITS) / 5,
};

static const char alphabet[] = "0123456789abcdefghjkmnpqrstuvwxz";

void ph_schedule_copy(struct ph_schedule *to, const struct ph_schedule *from)
{
    memcpy(to, from,
           offsetof(struct ph_schedule, departures) + from->count * sizeof(*from->departures));
}

static uint32_t seal_of(const uint32_t *numbers, size_t count, uint32_t fingerprint)
{
    uint64_t sum = ph_mix(fingerprint);
    for (size_t i = 0; i < count; i++)
        sum = ph_mix(sum ^ numbers[i]);
    return fingerprint << CHECKSUM_BITS | (uint32_t)(sum % (1 << CHECKSUM_BITS));
}

static size_t list_numbers(const struct ph_schedule *schedule, uint32_t *numbers)
{
    bool has_times =
        schedule->jitter != PH_DEFAULT_JITTER || schedule->latency != PH_DEFAULT_LATENCY;
    size_t count = 1;
    numbers[0] = (schedule->faults ? HAS_FAULTS : 0) |
                 (schedule->mode != &ph_mode_node ? HAS_MODE : 0) | (has_times ? HAS_TIMES : 0) |
                 (schedule->seed ? HAS_SEED : 0);
    if (numbers[0] & HAS_MODE)
        numbers[count++] = ph_mode_number(schedule->mode);
    if (has_times) {
        numbers[count++] = schedule->jitter;
        numbers[count++] = schedule->latency;
    }
    if (schedule->seed)
        numbers[count++] = schedule->seed;
    for (uint32_t i = 0, next = 0; i < schedule->count; next = schedule->departures[i++].at + 1) {
        numbers[count++] = schedule->departures[i].at - next;
        numbers[count++] = schedule->departures[i].option;
    }
    return count;
}

char *ph_schedule_id(const struct ph_schedule *schedule)
{
    uint32_t numbers[MAX_NUMBERS];
    size_t count = list_numbers(schedule, numbers);
    uint32_t seal = seal_of(numbers, count, schedule->fingerprint);
    char *id = calloc(count * MAX_DIGITS + SEAL_DIGITS + 1, 1), *at = id;
    for (size_t i = 0; id && i < count; i++) {
        for (; numbers[i] > 0xf; numbers[i] >>= 4)
            *at++ = alphabet[16 + (numbers[i] & 0xf)];
        *at++ = alphabet[numbers[i]];
    }
    for (int i = SEAL_DIGITS; id && i--;)
        *at++ = alphabet[seal >> 5 * i & 0x1f];
    return id;
}

static uint32_t value_of(char digit)
{
    return (uint32_t)(strchr(alphabet, digit) - alphabet);
}

/* Returns how many there were, or 0 for anything that is no row of numbers. */
static size_t read_numbers(const char *id, size_t length, uint32_t *numbers)
{
    size_t count = 0;
    unsigned digits = 0;
    for (size_t i = 0; i < length; i++) {
        uint32_t value = value_of(id[i]);
        if (count == MAX_NUMBERS || digits == MAX_DIGITS)
            return 0;
        numbers[count] |= (value & 0xf) << 4 * digits;
        digits = value < 16 ? 0 : digits + 1;
        count += value < 16;
    }
    return digits ? 0 : count;
}

static bool take_departures(const uint32_t *numbers, size_t count, struct ph_schedule *schedule)
{
    if (count % 2 || count / 2 > PH_MAX_DEPARTURES)
        return false;
    schedule->count = 0;
    uint64_t next = 0;
    for (size_t i = 0; i < count; i += 2, next++) {
        if ((next += numbers[i]) > UINT32_MAX || !numbers[i + 1])
            return false;
        schedule->departures[schedule->count++] =
            (struct ph_departure){(uint32_t)next, numbers[i + 1]};
    }
    return true;
}

bool ph_schedule_parse(const char *id, struct ph_schedule *schedule)
{
    uint32_t numbers[MAX_NUMBERS] = {0}, seal = 0;
    size_t length = strspn(id, alphabet), at = 1;
    if (id[length] || length <= SEAL_DIGITS)
        return false;
    size_t count = read_numbers(id, length - SEAL_DIGITS, numbers);
    for (size_t i = length - SEAL_DIGITS; i < length; i++)
        seal = seal << 5 | value_of(id[i]);
    uint32_t has = numbers[0], mode = has & HAS_MODE ? numbers[at++] : 0;
    if (seal != seal_of(numbers, count, seal >> CHECKSUM_BITS) || has >= 2 * HAS_SEED ||
        mode >= PH_MODE_COUNT)
        return false;
    schedule->mode = has & HAS_MODE ? ph_modes[mode] : &ph_mode_node;
    schedule->faults = has & HAS_FAULTS;
    schedule->jitter = has & HAS_TIMES ? numbers[at++] : PH_DEFAULT_JITTER;
    schedule->latency = has & HAS_TIMES ? numbers[at++] : PH_DEFAULT_LATENCY;
    schedule->seed = has & HAS_SEED ? numbers[at++] : 0;
    schedule->fingerprint = seal >> CHECKSUM_BITS;
    return at <= count && take_departures(numbers + at, count - at, schedule);
}
