/*
 * Small blocks that were just freed, and wait to be used again. Each promise asks for the same few
 * sizes, and the arenas behind would otherwise be searched, or even made and freed, every time.
 * A spare block still counts as allocated.
 */

enum { PH_MAX_SPARES = 32 }; /* of each size */

static inline void *ph_take_spare(JSRuntime *rt, size_t size)
{
    size_t total =
        (size + JS_ARENA_ALIGN - 1) / JS_ARENA_ALIGN * JS_ARENA_ALIGN + sizeof(JSMallocBlockHeader);
    if (size - 1 >= JS_ARENA_MAX_SMALL_SIZE - sizeof(JSMallocBlockHeader))
        return NULL;
    struct ph_spares *spares = &rt->spares[arena_get_size_index(total)];
    void **block = spares->first;
    if (block) {
        spares->first = *block;
        spares->count--;
    }
    return block;
}

/* As the runtime ends, so that its count of memory comes to nothing. */
static void ph_free_spares(JSRuntime *rt)
{
    for (size_t i = 0; i < countof(rt->spares); i++) {
        rt->spares[i].count = PH_MAX_SPARES; /* so that no more are kept */
        for (void **block; (block = rt->spares[i].first); js_free_rt(rt, block))
            rt->spares[i].first = *block;
    }
}

static inline bool ph_keep_spare(JSRuntime *rt, void *block)
{
    const JSMallocBlockHeader *header = js_rc(block);
    if (header->u.block_idx == JS_ARENA_FREE_NIL)
        return false;
    struct ph_spares *spares = &rt->spares[header->block_size_idx];
    if (spares->count == PH_MAX_SPARES)
        return false;
    *(void **)block = spares->first;
    spares->first = block;
    spares->count++;
    return true;
}

/* Moves a block that has `size` bytes into a larger one, with the count and marks in its header. */
static inline void *ph_move_block(JSRuntime *rt, void *to, void *from, size_t size)
{
    JS_REF_COUNT(to) = JS_REF_COUNT(from);
    JS_GC_TYPE(to) = JS_GC_TYPE(from);
    JS_GC_MARK(to) = JS_GC_MARK(from);
    memcpy(to, from, size);
    js_free_rt(rt, from);
    return to;
}
