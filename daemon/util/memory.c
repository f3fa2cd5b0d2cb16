#include "daemon/util/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum { BLOCK_SIZE = 16 << 10 };

struct ph_arena_block {
    struct ph_arena_block *earlier;
    char bytes[];
};

void ph_out_of_memory(void)
{
    fputs("phased: out of memory\n", stderr);
    _exit(1);
}

void *ph_must(void *allocated)
{
    if (!allocated)
        ph_out_of_memory();
    return allocated;
}

void *ph_allocate(size_t count, size_t size)
{
    return ph_must(calloc(MAX(count, 1), size));
}

char *ph_format(const char *format, ...)
{
    char *text;
    va_list values;
    va_start(values, format);
    int length = vasprintf(&text, format, values);
    va_end(values);
    return ph_must(length < 0 ? NULL : text);
}

void *ph_arena_take(struct ph_arena *arena, size_t size)
{
    size = roundup(size, sizeof(long long));
    if (size >= arena->available) {
        arena->available = MAX(size, BLOCK_SIZE);
        struct ph_arena_block *block = ph_allocate(1, sizeof(*block) + arena->available);
        block->earlier = arena->blocks;
        arena->blocks = block;
        arena->next = block->bytes;
    }
    arena->available -= size;
    arena->next += size;
    return arena->next - size;
}

void *ph_arena_copy(struct ph_arena *arena, const void *bytes, size_t size)
{
    void *copy = ph_arena_take(arena, size + 1);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *ph_arena_text(struct ph_arena *arena, const char *text)
{
    return ph_arena_copy(arena, text, strlen(text));
}

void ph_arena_free(struct ph_arena *arena)
{
    for (struct ph_arena_block *block = arena->blocks, *earlier; block; block = earlier) {
        earlier = block->earlier;
        free(block);
    }
    *arena = (struct ph_arena){0};
}
