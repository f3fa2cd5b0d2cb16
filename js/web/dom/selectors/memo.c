#include "js/web/dom/selectors/memo.h"

#include <stdlib.h>

enum { FIRST_SIZE = 16 };

struct ph_memo_entry {
    const void *node;
    int number;
};

/* The node's entry, or the empty one where it would go. */
static struct ph_memo_entry *entry_for(const struct ph_memo *memo, const void *node)
{
    for (size_t at = (uintptr_t)node * 0x9e3779b97f4a7c15U >> 32;; at++) {
        struct ph_memo_entry *entry = &memo->entries[at & (memo->size - 1)];
        if (!entry->node || entry->node == node)
            return entry;
    }
}

void ph_memo_clear(struct ph_memo *memo)
{
    free(memo->entries);
    *memo = (struct ph_memo){0};
}

void ph_memo_note(struct ph_memo *memo, const void *node, int number)
{
    if (2 * memo->used >= memo->size) {
        struct ph_memo old = *memo;
        size_t size = old.size ? 4 * old.size : FIRST_SIZE;
        struct ph_memo_entry *entries = calloc(size, sizeof(*entries));
        if (!entries)
            return;
        memo->entries = entries;
        memo->size = size;
        for (size_t i = 0; i < old.size; i++)
            if (old.entries[i].node)
                *entry_for(memo, old.entries[i].node) = old.entries[i];
        free(old.entries);
    }
    struct ph_memo_entry *entry = entry_for(memo, node);
    memo->used += !entry->node;
    *entry = (struct ph_memo_entry){node, number};
}

int ph_memo_recall(const struct ph_memo *memo, const void *node)
{
    const struct ph_memo_entry *entry = memo->used ? entry_for(memo, node) : NULL;
    return entry && entry->node ? entry->number : -1;
}
