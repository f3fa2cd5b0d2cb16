/*
 * Remembers which shape follows from adding a property to another. The engine changes a shape in
 * place while only one object has it, so each `{ a, b, c }` would build the shapes of `{ a }` and
 * `{ a, b }` anew. A step that is taken twice gets an entry here, which holds both its shapes, and
 * so keeps them from changing. Each collection empties the table first.
 */

enum { PH_MAX_REMEMBERED_PROPERTIES = 64 }; /* a larger object is likely a dictionary */

static void ph_forget_transition(JSRuntime *rt, struct ph_transition *entry)
{
    JSShape *from = entry->from, *to = entry->to;
    if (!from)
        return;
    entry->from = entry->to = NULL;
    js_free_shape(rt, from);
    js_free_shape(rt, to);
}

static void ph_forget_transitions(JSRuntime *rt)
{
    for (size_t i = 0; i < countof(rt->transitions); i++)
        ph_forget_transition(rt, &rt->transitions[i]);
}

/* Returns NULL if it threw. */
static JSShape *ph_extended_shape(JSContext *ctx, JSShape *from, JSAtom key, int flags)
{
    JSShape *shape = js_clone_shape(ctx, from);
    if (!shape)
        return NULL;
    shape->is_hashed = true;
    js_shape_hash_link(ctx->rt, shape);
    if (add_shape_property(ctx, &shape, NULL, key, flags) == 0)
        return shape;
    js_free_shape(ctx->rt, shape);
    return NULL;
}

/* Sets `*next` to a borrowed shape, or to NULL if no object has it yet. Returns -1 if it threw. */
static int ph_next_shape(JSContext *ctx, JSShape *from, JSAtom key, int flags, JSShape **next)
{
    JSRuntime *rt = ctx->rt;
    uint32_t hash = shape_hash(shape_hash(from->hash, key), flags);
    struct ph_transition *entry = &rt->transitions[get_shape_hash(hash, PH_TRANSITION_BITS)];
    if (likely(entry->from == from && entry->key == key && entry->flags == flags)) {
        *next = entry->to;
        return 0;
    }
    JSShape *to = *next = find_hashed_shape_prop(rt, from, key, flags);
    bool repeated = to || entry->last_miss == (uint16_t)hash;
    entry->last_miss = hash;
    if (!repeated || from->prop_count >= PH_MAX_REMEMBERED_PROPERTIES)
        return 0;
    if (!(*next = to ? js_dup_shape(to) : ph_extended_shape(ctx, from, key, flags)))
        return -1;
    ph_forget_transition(rt, entry);
    *entry = (struct ph_transition){js_dup_shape(from), *next, key, flags, hash};
    return 0;
}
