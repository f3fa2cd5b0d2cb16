/* A search cannot go on without the memory that it asks for. */
#ifndef PH_INSPECT_EXPLORE_MEMORY_H
#define PH_INSPECT_EXPLORE_MEMORY_H

#include <err.h>
#include <stdlib.h>

/* Ends the process if an allocation has failed. */
static inline void *ph_search_checked(void *memory)
{
    if (!memory)
        errx(EXIT_FAILURE, "out of memory");
    return memory;
}

#endif
