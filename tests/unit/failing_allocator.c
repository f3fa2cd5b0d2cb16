#include "tests/unit/failing_allocator.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

enum { MAX_BLOCKS = 1024, MAX_DESCRIPTORS = 256 };

static atomic_long calls, first_failing, last_failing;

/* By address, since free() also gets blocks that the C library made. */
static _Atomic(void *) blocks[MAX_BLOCKS];

static bool may_allocate(void)
{
    long call = ++calls;
    if (call < first_failing || call > last_failing)
        return true;
    errno = ENOMEM;
    return false;
}

static bool replace_block(void *former, void *block)
{
    for (size_t i = 0; i < MAX_BLOCKS; i++) {
        void *expected = former;
        if (atomic_compare_exchange_strong(&blocks[i], &expected, block))
            return true;
    }
    return false;
}

static void *kept(void *block)
{
    if (!replace_block(NULL, block))
        abort();
    return block;
}

/* NOLINTBEGIN(bugprone-reserved-identifier) */
void *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size), *__wrap_realloc(void *block, size_t size);
void __real_free(void *block), __wrap_free(void *block);
char *__real_strndup(const char *text, size_t size), *__wrap_strndup(const char *text, size_t size);
char *__real_strdup(const char *text), *__wrap_strdup(const char *text);
FILE *__real_open_memstream(char **text, size_t *size);
FILE *__wrap_open_memstream(char **text, size_t *size);

void *__wrap_malloc(size_t size)
{
    return __wrap_realloc(NULL, size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return may_allocate() ? kept(__real_calloc(count, size)) : NULL;
}

void *__wrap_realloc(void *block, size_t size)
{
    if (!may_allocate())
        return NULL;
    replace_block(block, NULL);
    return kept(__real_realloc(block, size));
}

void __wrap_free(void *block)
{
    replace_block(block, NULL);
    __real_free(block);
}

char *__wrap_strndup(const char *text, size_t size)
{
    return may_allocate() ? kept(__real_strndup(text, size)) : NULL;
}

char *__wrap_strdup(const char *text)
{
    return may_allocate() ? kept(__real_strdup(text)) : NULL;
}

FILE *__wrap_open_memstream(char **text, size_t *size)
{
    return may_allocate() ? __real_open_memstream(text, size) : NULL;
}
/* NOLINTEND(bugprone-reserved-identifier) */

long allocations(void)
{
    return calls;
}

void fail_next_allocation(void)
{
    first_failing = last_failing = calls + 1;
}

bool allocation_failed(void)
{
    return calls >= first_failing;
}

static int blocks_in_use(void)
{
    int count = 0;
    for (size_t i = 0; i < MAX_BLOCKS; i++)
        count += blocks[i] != NULL;
    return count;
}

static int descriptors_in_use(void)
{
    int count = 0;
    for (int fd = 0; fd < MAX_DESCRIPTORS; fd++)
        count += fcntl(fd, F_GETFD) >= 0;
    return count;
}

long fail_each_allocation(void (*scenario)(void))
{
    int blocks_before = blocks_in_use(), descriptors_before = descriptors_in_use();
    long nth = 0;
    for (int stays_short = 0; stays_short < 2; stays_short++) {
        nth = 0;
        do {
            first_failing = calls + ++nth;
            last_failing = stays_short ? LONG_MAX : first_failing;
            scenario();
            last_failing = 0;
            assert_int_equal(blocks_in_use(), blocks_before);
            assert_int_equal(descriptors_in_use(), descriptors_before);
        } while (allocation_failed());
    }
    return nth - 1;
}
