/*
 * The page's `id` attributes by value, and some of its `name` attributes.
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

static enum ph_key_kind kind_of(const struct ph_dom *dom, const struct ph_node *attribute)
{
    const struct ph_node *element = attribute->up;
    if (attribute->qualified == dom->atoms[PH_ATOM_ID] && element->type == PH_ELEMENT)
        return PH_KEY_ID;
    if (attribute->qualified != dom->atoms[PH_ATOM_NAME] || !ph_node_is_html(dom, element))
        return PH_KEY_NONE;
    for (int tag = PH_ATOM_EMBED; tag <= PH_ATOM_OBJECT; tag++)
        if (element->name == dom->atoms[tag])
            return PH_KEY_NAME;
    return element->name == dom->atoms[PH_ATOM_INPUT] ? PH_KEY_INPUT : PH_KEY_NONE;
}

struct ph_node *ph_dom_next_keyed(const struct ph_dom *dom, enum ph_key_kind kind, JSAtom key,
                                  struct ph_node *last)
{
    if (!dom->buckets)
        return NULL;
    struct ph_link *bucket = bucket_for(dom, key);
    for (struct ph_link *at = last ? last->indexed.next : bucket->next; at != bucket; at = at->next)
        if (attribute_at(at)->key == key && kind_of(dom, attribute_at(at)) == kind)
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

void ph_dom_index(struct ph_dom *dom, struct ph_node *attribute)
{
    enum ph_key_kind kind = kind_of(dom, attribute);
    if (kind == PH_KEY_NONE || !JS_ToBool(dom->ctx, attribute->data))
        return;
    if (!make_room(dom) || !(attribute->key = JS_ValueToAtom(dom->ctx, attribute->data))) {
        dom->failed = true;
        return;
    }
    struct ph_node *rival = ph_dom_next_keyed(dom, kind, attribute->key, NULL);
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

struct ph_node *ph_dom_find(struct ph_dom *dom, enum ph_key_kind kind, JSAtom key)
{
    struct ph_node *found = ph_dom_next_keyed(dom, kind, key, NULL);
    if (found && !found->leads && ph_dom_next_keyed(dom, kind, key, found)) {
        struct ph_node *page = ph_node_of(dom->page);
        for (found = page; found->key != key || kind_of(dom, found) != kind;)
            found = ph_node_next_owned(found, page);
        found->leads = true;
        ph_unlink(&found->indexed);
        ph_link_after(bucket_for(dom, key), &found->indexed);
    }
    return found ? found->up : NULL;
}
