#include "base/library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

static bool load(struct ph_library *library)
{
    if (!library->handle)
        library->handle = dlopen(library->file, RTLD_LAZY | RTLD_LOCAL);
    if (!library->handle)
        return false;
    char *slot = library->table;
    for (const char *name = library->names; *name; name += strlen(name) + 1) {
        char symbol[128];
        snprintf(symbol, sizeof(symbol), "%s%s", library->prefix ? library->prefix : "", name);
        void *function = dlsym(library->handle, symbol);
        if (!function)
            return false;
        slot = mempcpy(slot, &function, sizeof(function));
    }
    return !library->start || library->start();
}

bool ph_library_open(struct ph_library *library)
{
    /* Recursive, because one library's `start` may open another. */
    static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    if (library->ready)
        return true;
    pthread_mutex_lock(&lock);
    library->ready = library->ready || load(library);
    pthread_mutex_unlock(&lock);
    return library->ready;
}
