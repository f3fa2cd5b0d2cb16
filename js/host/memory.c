/*
 * The engine's memory, from malloc(). The engine frees and asks again for the same few small sizes
 * many times in each promise, so the last blocks of each size wait here for that.
 */
#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "js/host/host.h"

/* glibc's blocks hold 8 bytes more than a multiple of 16. Any other size only wastes a little. */
enum { STEP = 16, EXTRA = 8 };

#ifdef __SANITIZE_ADDRESS__
enum { MOST_SPARES = 0 };
#else
enum { MOST_SPARES = 64 };
#endif

static size_t bin_for(size_t size)
{
    return size / STEP + (size % STEP > EXTRA);
}

static size_t size_of(size_t bin)
{
    return bin * STEP + EXTRA;
}

static size_t usable_size(const void *block)
{
    return malloc_usable_size((void *)block);
}

static size_t bin_of(const void *block)
{
    return (usable_size(block) - EXTRA) / STEP;
}

static void *count_in(JSMallocState *state, void *block, size_t bin)
{
    state->malloc_count++;
    state->malloc_size += size_of(bin);
    return block;
}

static void count_out(JSMallocState *state, size_t bin)
{
    state->malloc_count--;
    state->malloc_size -= size_of(bin);
}

/* ---- Huge pages: a script that fills memory spends a third of its time on page faults ---- */

enum { MANY_BLOCKS = 100000, HEAP_STEP = 16 << 20, LARGE_BLOCK = 4 << 20 };

static void ask_for_huge_pages(char *start, const char *end)
{
    start -= (uintptr_t)start % (uintptr_t)getpagesize();
    madvise(start, (size_t)(end - start), MADV_HUGEPAGE);
}

/* Counts a block that is new from malloc(), and sees to the pages that it brought. */
static void *take_in(JSMallocState *state, char *block)
{
    struct ph_js_spares *spares = state->opaque;
    size_t bin = bin_of(block);
    spares->state = state;
    if (size_of(bin) >= LARGE_BLOCK)
        ask_for_huge_pages(block, block + size_of(bin));
    char *end = state->malloc_count > MANY_BLOCKS ? sbrk(0) : spares->heap_end;
    if (end != spares->heap_end) {
        if (!spares->heap_end)
            mallopt(M_TOP_PAD, HEAP_STEP);
        else if (end > spares->heap_end)
            ask_for_huge_pages(spares->heap_end, end);
        spares->heap_end = end;
    }
    return count_in(state, block, bin);
}

/* ---- The engine's calls ---- */

static void *allocate(JSMallocState *state, size_t size)
{
    struct ph_js_spares *spares = state->opaque;
    size_t bin = bin_for(size);
    if (size > PTRDIFF_MAX || state->malloc_size + size > state->malloc_limit)
        return NULL;
    void **block = bin < PH_JS_SPARE_BINS ? spares->first[bin] : NULL;
    if (!block)
        return (block = malloc(size_of(bin))) ? take_in(state, (char *)block) : NULL;
    spares->first[bin] = *block;
    spares->count[bin]--;
    return count_in(state, block, bin);
}

static void release(JSMallocState *state, void *block)
{
    if (!block)
        return;
    struct ph_js_spares *spares = state->opaque;
    size_t bin = bin_of(block);
    count_out(state, bin);
    if (bin >= PH_JS_SPARE_BINS || spares->count[bin] == MOST_SPARES) {
        free(block);
        return;
    }
    *(void **)block = spares->first[bin];
    spares->first[bin] = block;
    spares->count[bin]++;
}

static void *resize(JSMallocState *state, void *block, size_t size)
{
    if (!size) {
        release(state, block);
        return NULL;
    }
    if (!block)
        return allocate(state, size);
    size_t former = bin_of(block);
    if (size > PTRDIFF_MAX || state->malloc_size - size_of(former) + size > state->malloc_limit ||
        !(block = realloc(block, size_of(bin_for(size)))))
        return NULL;
    count_out(state, former);
    return take_in(state, block);
}

static JSMallocState *state_of(JSRuntime *rt)
{
    return ((struct ph_js *)JS_GetRuntimeOpaque(rt))->spares.state;
}

void ph_js_adopt(JSRuntime *rt, void *block)
{
    count_in(state_of(rt), block, bin_of(block));
}

void ph_js_disown(JSRuntime *rt, void *block)
{
    count_out(state_of(rt), bin_of(block));
}

JSRuntime *ph_js_runtime_new(struct ph_js_spares *spares)
{
    static const JSMallocFunctions functions = {allocate, release, resize, usable_size};
    /* The spares stand in for glibc's fast bins, whose late merging stalls after many frees. */
    mallopt(M_MXFAST, 0);
    return JS_NewRuntime2(&functions, spares);
}

void ph_js_spares_free(struct ph_js_spares *spares)
{
    for (size_t bin = 0; bin < PH_JS_SPARE_BINS; bin++) {
        for (void **block; (block = spares->first[bin]);) {
            spares->first[bin] = *block;
            free(block);
        }
    }
}
