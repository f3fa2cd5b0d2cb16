/*
 * The page's `id` attributes by value, and the `name` of those elements that the window knows so.
 * Of several with one value, only the first in its bucket may be marked as leading in the page.
 */
#include "js/web/dom/tree/node.h"

enum { FIRST_BUCKETS = 16 };

static struct ph_node *attribute_at(struct ph_link *link)
{
    return PH_CONTAINER(link, struct ph_node, indexed);
}

static struct ph_link *bucket_for(const struct ph_dom *dom, JSAtom key)
{
    return &dom->buckets[(key * 0x9e3779b97f4a7c15U >> 32) & (dom->bucket_count - 1)];
}

/* The first in its bucket, after `skipped` if that is not NULL. */
static struct ph_node *look_up(const struct ph_dom *dom, JSAtom kind, JSAtom key,
                               struct ph_node *skipped)
{
    if (!dom->buckets)
        return NULL;
    struct ph_link *bucket = bucket_for(dom, key);
    for (struct ph_link *at = skipped ? skipped->indexed.next : bucket->next; at != bucket;
         at = at->next)
        if (attribute_at(at)->key == key && attribute_at(at)->qualified == kind)
            return attribute_at(at);
    return NULL;
}

/* Returns false if it threw. */
static bool make_room(struct ph_dom *dom)
{
    struct ph_link *old = dom->buckets;
    uint32_t old_count = dom->bucket_count, count = old ? 4 * old_count : FIRST_BUCKETS;
    if (dom->indexed_count < old_count)
        return true;
    struct ph_link *buckets = js_malloc(dom->ctx, count * sizeof(*buckets));
    if (!buckets)
        return false;
    dom->buckets = buckets;
    dom->bucket_count = count;
    for (uint32_t i = 0; i < count; i++)
        ph_list_init(&buckets[i]);
    for (uint32_t i = 0; old && i < old_count; i++)
        for (struct ph_link *link; (link = ph_list_shift(&old[i]));)
            ph_list_append(bucket_for(dom, attribute_at(link)->key), link);
    js_free(dom->ctx, old);
    return true;
}

static bool is_wanted(const struct ph_dom *dom, const struct ph_node *attribute)
{
    const struct ph_node *element = attribute->up;
    if (attribute->qualified == dom->atoms[PH_ATOM_NAME] && ph_node_is_html(dom, element))
        for (int tag = PH_ATOM_EMBED; tag <= PH_ATOM_OBJECT; tag++)
            if (element->name == dom->atoms[tag])
                return true;
    return attribute->qualified == dom->atoms[PH_ATOM_ID] && element->type == PH_ELEMENT;
}

void ph_dom_index(struct ph_dom *dom, struct ph_node *attribute)
{
    if (!is_wanted(dom, attribute))
        return;
    if (!make_room(dom) || !(attribute->key = JS_ValueToAtom(dom->ctx, attribute->data))) {
        dom->failed = true;
        return;
    }
    struct ph_node *rival = look_up(dom, attribute->qualified, attribute->key, NULL);
    attribute->leads =
        !rival || (rival->leads && ph_node_position(rival->up, attribute->up) & PH_PRECEDING);
    if (rival && attribute->leads)
        rival->leads = false;
    ph_link_after(attribute->leads ? bucket_for(dom, attribute->key) : &rival->indexed,
                  &attribute->indexed);
    dom->indexed_count++;
}

void ph_dom_unindex(struct ph_dom *dom, struct ph_node *attribute)
{
    if (!attribute->key)
        return;
    ph_unlink(&attribute->indexed);
    dom->indexed_count--;
    JS_FreeAtom(dom->ctx, attribute->key);
    attribute->key = JS_ATOM_NULL;
}

bool ph_dom_is_shared(struct ph_dom *dom, JSAtom kind, JSAtom key)
{
    struct ph_node *first = look_up(dom, kind, key, NULL);
    return first && look_up(dom, kind, key, first);
}

struct ph_node *ph_dom_find(struct ph_dom *dom, JSAtom kind, JSAtom key)
{
    struct ph_node *found = look_up(dom, kind, key, NULL);
    if (found && !found->leads && look_up(dom, kind, key, found)) {
        struct ph_node *page = ph_node_of(dom->page);
        for (found = page; found->key != key || found->qualified != kind;)
            found = ph_node_next_owned(found, page);
        found->leads = true;
        ph_unlink(&found->indexed);
        ph_link_after(bucket_for(dom, key), &found->indexed);
    }
    return found ? found->up : NULL;
}
