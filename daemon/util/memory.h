/* Allocation for the daemon. Like libev's, it ends the process when memory runs out. */
#ifndef PH_DAEMON_UTIL_MEMORY_H
#define PH_DAEMON_UTIL_MEMORY_H

#include <stddef.h>

_Noreturn void ph_out_of_memory(void);

/* Returns what an allocator gave, unless that is NULL. */
void *ph_must(void *allocated) __attribute__((returns_nonnull));

/* Zeroed. The caller frees these. */
void *ph_allocate(size_t count, size_t size) __attribute__((returns_nonnull));
char *ph_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* Blocks that are all freed together. Starts zeroed. */
struct ph_arena {
    struct ph_arena_block *blocks;
    char *next;
    size_t available;
};

/* Zeroed. */
void *ph_arena_take(struct ph_arena *arena, size_t size) __attribute__((returns_nonnull));
/* With a NUL after it. */
void *ph_arena_copy(struct ph_arena *arena, const void *bytes, size_t size);
char *ph_arena_text(struct ph_arena *arena, const char *text);
void ph_arena_free(struct ph_arena *arena);

#endif
