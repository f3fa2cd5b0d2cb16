/* A shared library that is opened on first use, so that a program which never uses it pays nothing.
 */
#ifndef PH_BASE_LIBRARY_H
#define PH_BASE_LIBRARY_H

#include <stdatomic.h>
#include <stdbool.h>

/*
 * A file lists its functions once, as `#define FUNCTIONS(X) X(inflate) X(inflateEnd)`. Then
 * `struct { FUNCTIONS(PH_LIBRARY_MEMBER) }` is the table, and `FUNCTIONS(PH_LIBRARY_NAME)` its
 * names. A name that the library's header defines as another, as ICU's does, is looked up as that
 * other.
 */
#define PH_LIBRARY_MEMBER(name) __typeof__(name) *(name);
#define PH_LIBRARY_NAME(name) PH_LIBRARY_QUOTE(name) "\0"
#define PH_LIBRARY_QUOTE(name) #name

struct ph_library {
    const char *file;   /* such as "libz.so.1" */
    const char *prefix; /* of every symbol, and left out of `names`; may be NULL */
    const char *names;
    void *table;         /* a pointer for each name, in their order */
    bool (*start)(void); /* runs once, when the table is full; may be NULL */
    void *handle;        /* never closed, because a thread may still be running in it */
    atomic_bool ready;
};

/*
 * Fills in the table. Any thread may call this, and a call after one that succeeded costs a load.
 * Returns false if the file or one of the functions is missing, or if `start` returned false.
 */
bool ph_library_open(struct ph_library *library);

#endif
