/*
 * The weak references to a dead key wait in a list to be freed. A value in a WeakMap may be a
 * symbol that is itself a key, and so on, and freeing such a chain by recursion would overflow the
 * stack.
 */

/* Takes over the records. Returns false if a call further up the stack will free them. */
static bool begin_freeing_weak_refs(JSRuntime *rt, JSWeakRefRecord **first)
{
    JSWeakRefRecord **end = first;
    while (*end)
        end = &(*end)->next_weak_ref;
    *end = rt->dead_weak_refs;
    rt->dead_weak_refs = *first;
    *first = NULL;
    bool outermost = !rt->freeing_weak_refs;
    rt->freeing_weak_refs = true;
    return outermost;
}

static JSWeakRefRecord *next_dead_weak_ref(JSRuntime *rt)
{
    JSWeakRefRecord *record = rt->dead_weak_refs;
    if (record)
        rt->dead_weak_refs = record->next_weak_ref;
    else
        rt->freeing_weak_refs = false;
    return record;
}
