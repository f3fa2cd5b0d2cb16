/*
 * What is known of some unknown times, as the tightest bound on the difference
 * of each pair: a difference-bound matrix. Times are whole milliseconds, and
 * time 0 is the program's start.
 */
#ifndef PH_INSPECT_SIMULATION_BOUNDS_H
#define PH_INSPECT_SIMULATION_BOUNDS_H

#include <stdbool.h>
#include <stdint.h>

enum { PH_BOUNDS_SIZE = 256 };

/* Zeroed, it holds only time 0. */
struct ph_bounds {
    unsigned count;                /* of unknowns */
    uint8_t known[PH_BOUNDS_SIZE]; /* 0, then those */
    bool used[PH_BOUNDS_SIZE];
    int64_t bound[PH_BOUNDS_SIZE][PH_BOUNDS_SIZE]; /* [a][b]: a - b is at most this */
};

/* A new unknown between `base` + `low` and `base` + `high`. Returns 0 if there is no room. */
unsigned ph_bounds_add(struct ph_bounds *bounds, unsigned base, int64_t low, int64_t high);

/* Whether a - b can be at most `limit`. */
static inline bool ph_bounds_allows(const struct ph_bounds *bounds, unsigned a, unsigned b,
                                    int64_t limit)
{
    return -bounds->bound[b][a] <= limit;
}

/* Makes it so. It must be allowed. */
void ph_bounds_require(struct ph_bounds *bounds, unsigned a, unsigned b, int64_t limit);

/* The earliest values of all unknowns satisfy every bound together. */
static inline int64_t ph_bounds_earliest(const struct ph_bounds *bounds, unsigned a)
{
    return -bounds->bound[0][a];
}

/* Forgets the unknowns that are not wanted. What they implied for the rest stays. */
void ph_bounds_keep(struct ph_bounds *bounds, const bool wanted[PH_BOUNDS_SIZE]);

#endif
