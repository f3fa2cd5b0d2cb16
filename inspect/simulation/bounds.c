#include "inspect/simulation/bounds.h"

unsigned ph_bounds_add(struct ph_bounds *bounds, unsigned base, int64_t low, int64_t high)
{
    if (bounds->count == PH_BOUNDS_SIZE - 1)
        return 0;
    unsigned added = 1;
    while (bounds->used[added])
        added++;
    for (unsigned i = 0; i <= bounds->count; i++) {
        unsigned other = bounds->known[i];
        bounds->bound[added][other] = bounds->bound[base][other] + high;
        bounds->bound[other][added] = bounds->bound[other][base] - low;
    }
    bounds->bound[added][added] = 0;
    bounds->used[added] = true;
    bounds->known[++bounds->count] = (uint8_t)added;
    return added;
}

void ph_bounds_require(struct ph_bounds *bounds, unsigned a, unsigned b, int64_t limit)
{
    if (bounds->bound[a][b] <= limit)
        return;
    for (unsigned i = 0; i <= bounds->count; i++) {
        int64_t *row = bounds->bound[bounds->known[i]];
        int64_t through = row[a] + limit;
        if (through >= row[b])
            continue;
        for (unsigned j = 0; j <= bounds->count; j++) {
            unsigned other = bounds->known[j];
            if (through + bounds->bound[b][other] < row[other])
                row[other] = through + bounds->bound[b][other];
        }
    }
}

void ph_bounds_keep(struct ph_bounds *bounds, const bool wanted[PH_BOUNDS_SIZE])
{
    for (unsigned i = bounds->count; i > 0; i--) {
        unsigned each = bounds->known[i];
        if (!(bounds->used[each] = wanted[each]))
            bounds->known[i] = bounds->known[bounds->count--];
    }
}
