/* Numbers remembered for nodes, to save a walk. It starts zeroed. */
#ifndef PH_JS_WEB_DOM_SELECTORS_MEMO_H
#define PH_JS_WEB_DOM_SELECTORS_MEMO_H

#include <stddef.h>
#include <stdint.h>

struct ph_memo {
    struct ph_memo_entry *entries;
    size_t size, used;
    uint64_t stamp;
};

void ph_memo_clear(struct ph_memo *memo);

/* Forgets all that was noted under another stamp. */
static inline void ph_memo_renew(struct ph_memo *memo, uint64_t stamp)
{
    if (memo->stamp != stamp)
        ph_memo_clear(memo);
    memo->stamp = stamp;
}

/* If memory has run out, nothing is noted. */
void ph_memo_note(struct ph_memo *memo, const void *node, int number);

/* -1 if there is no note. */
int ph_memo_recall(const struct ph_memo *memo, const void *node);

#endif
