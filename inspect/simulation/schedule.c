/*
 * An ID is a row of numbers: the format's version, the mode, jitter, latency,
 * seed and fingerprint, each departure's distance from the last and its option,
 * and a checksum. A number is written in base 16, lowest digit first, with its
 * last digit from one alphabet and the others from another.
 */
#include "inspect/simulation/schedule.h"

#include <stdlib.h>
#include <string.h>

#include "loop/list.h"
#include "loop/mode.h"

enum { VERSION = 1, HEAD = 6, MAX_DIGITS = 8, CHECKSUM_MASK = 0xfff };

static const char last_digits[] = "0123456789abcdef", other_digits[] = "ghjkmnpqrstuvwxz";

void ph_schedule_copy(struct ph_schedule *to, const struct ph_schedule *from)
{
    memcpy(to, from,
           offsetof(struct ph_schedule, departures) + from->count * sizeof(*from->departures));
}

static uint32_t checksum(const uint32_t *numbers, size_t count)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum = ph_mix(sum ^ numbers[i]);
    return sum & CHECKSUM_MASK;
}

char *ph_schedule_id(const struct ph_schedule *schedule)
{
    uint32_t numbers[HEAD + 2 * PH_MAX_DEPARTURES + 1] = {
        VERSION,        ph_mode_number(schedule->mode), schedule->jitter, schedule->latency,
        schedule->seed, schedule->fingerprint};
    size_t count = HEAD;
    for (uint32_t i = 0, next = 0; i < schedule->count; next = schedule->departures[i++].at + 1) {
        numbers[count++] = schedule->departures[i].at - next;
        numbers[count++] = schedule->departures[i].option;
    }
    numbers[count] = checksum(numbers, count);

    char *id = calloc(++count * MAX_DIGITS + 1, 1), *at = id;
    for (size_t i = 0; id && i < count; i++) {
        for (; numbers[i] > 0xf; numbers[i] >>= 4)
            *at++ = other_digits[numbers[i] & 0xf];
        *at++ = last_digits[numbers[i]];
    }
    return id;
}

/* Returns how many there were, or 0 for anything that is no row of numbers. */
static size_t read_numbers(const char *id, uint32_t *numbers, size_t room)
{
    size_t count = 0;
    unsigned digits = 0;
    for (; *id; id++) {
        const char *last = strchr(last_digits, *id), *other = strchr(other_digits, *id);
        if ((!last && !other) || count == room || digits == MAX_DIGITS)
            return 0;
        numbers[count] |= (uint32_t)(last ? last - last_digits : other - other_digits)
                          << 4 * digits;
        digits = last ? 0 : digits + 1;
        count += last != NULL;
    }
    return digits ? 0 : count;
}

bool ph_schedule_parse(const char *id, struct ph_schedule *schedule)
{
    uint32_t numbers[HEAD + 2 * PH_MAX_DEPARTURES + 1] = {0};
    size_t count = read_numbers(id, numbers, PH_COUNT(numbers));
    if (count <= HEAD || (--count - HEAD) % 2 || numbers[count] != checksum(numbers, count) ||
        numbers[0] != VERSION || numbers[1] >= PH_MODE_COUNT)
        return false;
    schedule->mode = ph_modes[numbers[1]];
    schedule->jitter = numbers[2];
    schedule->latency = numbers[3];
    schedule->seed = numbers[4];
    schedule->fingerprint = numbers[5];
    schedule->count = 0;
    uint64_t next = 0;
    for (size_t i = HEAD; i < count; i += 2, next++) {
        if ((next += numbers[i]) > UINT32_MAX || !numbers[i + 1])
            return false;
        schedule->departures[schedule->count++] =
            (struct ph_departure){(uint32_t)next, numbers[i + 1]};
    }
    return true;
}
