/* Intrusive circular lists. A link that is in no list has a NULL `next`. */
#ifndef PH_LOOP_LIST_H
#define PH_LOOP_LIST_H

#include "phased.h"

#define PH_CONTAINER(pointer, type, member)                                                        \
    ((type *)(void *)((char *)(pointer)-offsetof(type, member)))
/* States an invariant, for the compiler and the analyser. */
#define PH_ASSUME(condition) ((condition) ? (void)0 : __builtin_unreachable())
#define PH_COUNT(array) (sizeof(array) / sizeof((array)[0]))

static inline void ph_list_init(struct ph_link *list)
{
    list->next = list->prev = list;
}

static inline bool ph_list_empty(const struct ph_link *list)
{
    return list->next == list;
}

static inline bool ph_linked(const struct ph_link *link)
{
    return link->next != NULL;
}

static inline void ph_link_after(struct ph_link *before, struct ph_link *link)
{
    link->prev = before;
    link->next = before->next;
    before->next->prev = link;
    before->next = link;
}

static inline void ph_list_append(struct ph_link *list, struct ph_link *link)
{
    ph_link_after(list->prev, link);
}

static inline void ph_unlink(struct ph_link *link)
{
    link->prev->next = link->next;
    link->next->prev = link->prev;
    link->next = NULL;
}

/* Removes and returns the first link, or NULL. */
static inline struct ph_link *ph_list_shift(struct ph_link *list)
{
    struct ph_link *first = list->next;
    if (first == list)
        return NULL;
    list->next = first->next;
    first->next->prev = list;
    first->next = NULL;
    return first;
}

/* Moves all of `from` to the end of `to`. */
static inline void ph_list_move(struct ph_link *to, struct ph_link *from)
{
    if (ph_list_empty(from))
        return;
    from->next->prev = to->prev;
    to->prev->next = from->next;
    from->prev->next = to;
    to->prev = from->prev;
    ph_list_init(from);
}

#endif
