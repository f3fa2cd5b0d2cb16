/*
 * Once a heap is large, its new arenas come from chunks that the kernel may back with one huge page
 * each. Filling such a heap then takes few faults, and walking it few misses in the TLB.
 */
#include <sys/mman.h>

enum {
    PH_LARGE_HEAP = 16 << 20,
    PH_CHUNK_SIZE = 2 << 20,
    PH_CACHE_LINE = 64,
    /* An arena is a line longer than a page, which spreads the headers over the cache's sets. */
    PH_ARENAS_A_CHUNK = (PH_CHUNK_SIZE - PH_CACHE_LINE) / JS_ARENA_SIZE,
};

/* Fills a chunk's first cache line. */
struct ph_chunk {
    struct list_head link; /* in the runtime's `open_chunks`, unless it is full */
    void *first_free;      /* of the arenas that were given back */
    int used, ever_used;
};

static struct ph_chunk *ph_chunk_of(const void *inside)
{
    return (struct ph_chunk *)((char *)inside - (uintptr_t)inside % PH_CHUNK_SIZE);
}

static void ph_add_chunk(JSRuntime *rt)
{
    size_t span = 2 * (size_t)PH_CHUNK_SIZE; /* so that an aligned chunk lies somewhere in it */
    char *start = mmap(NULL, span, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return;
    struct ph_chunk *chunk = ph_chunk_of(start + PH_CHUNK_SIZE);
    char *end = (char *)chunk + PH_CHUNK_SIZE;
    munmap(start, (char *)chunk - start);
    if (end < start + span)
        munmap(end, start + span - end);
    madvise(chunk, PH_CHUNK_SIZE, MADV_HUGEPAGE);
    list_add(&chunk->link, &rt->open_chunks);
}

/* Returns NULL if memory ran out. */
static JSArena *ph_allocate_arena(JSRuntime *rt, size_t size)
{
    if (list_empty(&rt->open_chunks) && rt->malloc_state.malloc_size >= PH_LARGE_HEAP)
        ph_add_chunk(rt);
    JSArena *arena;
    if (list_empty(&rt->open_chunks)) {
        if ((arena = rt->mf.js_malloc(rt->malloc_state.opaque, size)))
            arena->in_chunk = false;
        return arena;
    }
    struct ph_chunk *chunk = list_entry(rt->open_chunks.next, struct ph_chunk, link);
    if ((arena = chunk->first_free))
        memcpy(&chunk->first_free, arena, sizeof(void *));
    else
        arena =
            (void *)((char *)chunk + PH_CACHE_LINE + (size_t)chunk->ever_used++ * JS_ARENA_SIZE);
    if (++chunk->used == PH_ARENAS_A_CHUNK)
        list_del(&chunk->link);
    arena->in_chunk = true;
    return arena;
}

static void ph_drop_chunk(struct ph_chunk *chunk)
{
    list_del(&chunk->link);
    munmap(chunk, PH_CHUNK_SIZE);
}

static void ph_free_arena(JSRuntime *rt, JSArena *arena)
{
    if (!arena->in_chunk)
        return rt->mf.js_free(rt->malloc_state.opaque, arena);
    struct ph_chunk *chunk = ph_chunk_of(arena);
    memcpy(arena, &chunk->first_free, sizeof(void *));
    chunk->first_free = arena;
    if (chunk->used-- == PH_ARENAS_A_CHUNK)
        list_add(&chunk->link, &rt->open_chunks);
    /* One empty chunk stays, so that a heap which hovers at its edge does not map it each time. */
    if (chunk->used == 0) {
        if (rt->kept_chunk && rt->kept_chunk != chunk && rt->kept_chunk->used == 0)
            ph_drop_chunk(rt->kept_chunk);
        rt->kept_chunk = chunk;
    }
}
