/* The list of modes. */
#include <string.h>

#include "phases/phases.h"

const struct ph_mode *const ph_modes[] = {&ph_mode_node, &ph_mode_node10, &ph_mode_browser};

unsigned ph_mode_number(const struct ph_mode *mode)
{
    unsigned number = 0;
    while (number + 1 < PH_MODE_COUNT && ph_modes[number] != mode)
        number++;
    return number;
}

const struct ph_mode *ph_mode_named(const char *name)
{
    for (size_t i = 0; i < PH_MODE_COUNT; i++)
        if (strcmp(ph_modes[i]->name, name) == 0)
            return ph_modes[i];
    return NULL;
}

const char *ph_mode_name(const struct ph_mode *mode)
{
    return mode->name;
}
