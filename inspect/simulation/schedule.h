/* A schedule: all that is needed to repeat one run of a program. */
#ifndef PH_INSPECT_SIMULATION_SCHEDULE_H
#define PH_INSPECT_SIMULATION_SCHEDULE_H

#include "phased.h"

enum {
    PH_MAX_DEPARTURES = 2000,
    PH_DEFAULT_JITTER = 1, /* milliseconds; an ID leaves these two out */
    PH_DEFAULT_LATENCY = 1000,
    PH_FINGERPRINT_BITS = 20,
};

/* At the run's `at`th choice, this option was taken in place of the ordinary one, which is 0. */
struct ph_departure {
    uint32_t at, option;
};

struct ph_schedule {
    const struct ph_mode *mode;
    uint32_t jitter, latency; /* milliseconds */
    uint32_t seed;            /* of Math.random and crypto */
    bool faults;              /* one operation may go wrong; see faults.h */
    uint32_t fingerprint;     /* of the callbacks and choices that it led to */
    uint32_t count;
    struct ph_departure departures[PH_MAX_DEPARTURES];
};

/* Copies no more than is in use. */
void ph_schedule_copy(struct ph_schedule *to, const struct ph_schedule *from);

/* Its ID, in letters and digits, for the caller to free. NULL if memory ran out. */
char *ph_schedule_id(const struct ph_schedule *schedule);

/* Returns false for anything but a whole ID. */
bool ph_schedule_parse(const char *id, struct ph_schedule *schedule);

/* One step of SplitMix64, as a hash and as a generator. */
static inline uint64_t ph_mix(uint64_t value)
{
    value += UINT64_C(0x9e3779b97f4a7c15);
    value = (value ^ value >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ value >> 27) * UINT64_C(0x94d049bb133111eb);
    return value ^ value >> 31;
}

static inline uint64_t ph_stir_in(uint64_t hash, uint64_t value)
{
    return ph_mix(ph_mix(hash) ^ value);
}

#endif
