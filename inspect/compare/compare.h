/* One program in several modes, side by side. */
#ifndef PH_INSPECT_COMPARE_COMPARE_H
#define PH_INSPECT_COMPARE_COMPARE_H

#include "inspect/compare/comparison.h"

/* Returns false if it was refused or interrupted. */
bool ph_compare(struct ph_comparison *comparison);
void ph_comparison_free(struct ph_comparison *comparison);

#endif
