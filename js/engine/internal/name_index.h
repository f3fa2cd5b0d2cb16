/*
 * Finds a name in one of the engine's arrays that only grow, such as a module's exports. The index
 * catches up with the array at each search, so the code that adds to it need not know.
 */

/* All zero at first. Its owner frees `slots`. */
struct name_index {
    int *slots; /* open addressing; each holds a position plus one */
    int size;   /* a power of two */
    int count;  /* how much of the array is in it */
};

struct name_array {
    const char *items;
    size_t stride, offset;
    int count;
};

/* The position of the first item whose `field` is `name`, or `count` if there is none. */
#define FIRST_NAMED(ctx, index, type, items, count, field, name)                                   \
    first_named(                                                                                   \
        ctx, index,                                                                                \
        (struct name_array){(const char *)(items), sizeof(type), offsetof(type, field), count},    \
        name)

enum { MIN_INDEXED_NAMES = 16 };

static JSAtom name_at(struct name_array array, int position)
{
    return *(const JSAtom *)(array.items + position * array.stride + array.offset);
}

static int *slot_for_name(struct name_index *index, struct name_array array, JSAtom name)
{
    for (uint32_t hash = name * UINT64_C(0x9e3779b97f4a7c15) >> 32;; hash++) {
        int *slot = &index->slots[hash & (index->size - 1)];
        if (!*slot || name_at(array, *slot - 1) == name)
            return slot;
    }
}

static bool update_name_index(JSContext *ctx, struct name_index *index, struct name_array array)
{
    if (array.count > index->size / 2) {
        int size = MIN_INDEXED_NAMES;
        while (array.count > size / 2)
            size *= 2;
        int *slots = js_calloc_rt(JS_GetRuntime(ctx), size, sizeof(*slots));
        if (!slots)
            return false;
        js_free(ctx, index->slots);
        *index = (struct name_index){slots, size, 0};
    }
    for (; index->count < array.count; index->count++) {
        int *slot = slot_for_name(index, array, name_at(array, index->count));
        if (!*slot)
            *slot = index->count + 1;
    }
    return true;
}

/* It cannot fail: without memory for the index it is only slower. */
static int first_named(JSContext *ctx, struct name_index *index, struct name_array array,
                       JSAtom name)
{
    if (array.count >= MIN_INDEXED_NAMES && update_name_index(ctx, index, array)) {
        int slot = *slot_for_name(index, array, name);
        return slot ? slot - 1 : array.count;
    }
    int position = 0;
    while (position < array.count && name_at(array, position) != name)
        position++;
    return position;
}
