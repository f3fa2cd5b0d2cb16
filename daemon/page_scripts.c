#include "daemon/page_scripts.h"

#include <string.h>
#include <strings.h>

#include "base/buffer.h"
#include "js/web/dom/markup/gumbo.h"

struct visitor {
    bool (*visit)(const struct ph_page_script *script, void *data);
    void *data;
};

/* One of another type is data, or has a name for JavaScript that nobody writes now. */
static bool offer(const GumboElement *element, const struct visitor *visitor)
{
    const GumboAttribute *given = gumbo_get_attribute(&element->attributes, "type");
    const char *type = given ? given->value : "";
    bool module = strcasecmp(type, "module") == 0;
    bool classic = !gumbo_get_attribute(&element->attributes, "nomodule") &&
                   (!*type || strcasecmp(type, "text/javascript") == 0 ||
                    strcasecmp(type, "application/javascript") == 0);
    const GumboNode *text = element->children.length == 1 ? element->children.data[0] : NULL;
    if (!(module || classic) || gumbo_get_attribute(&element->attributes, "src") || !text ||
        text->type != GUMBO_NODE_TEXT)
        return true;
    return visitor->visit(
        &(struct ph_page_script){text->v.text.text, text->v.text.start_pos.line, module},
        visitor->data);
}

static void push_children(struct ph_buffer *stack, const GumboVector *children)
{
    for (unsigned i = children->length; i--;)
        ph_buffer_add(stack, &children->data[i], sizeof(void *));
}

/* With no recursion, since markup may be deep. A <template> is a node of another type. */
static void walk(const GumboNode *document, void *visitor)
{
    struct ph_buffer stack = {0};
    push_children(&stack, &document->v.document.children);
    while (stack.size) {
        const GumboNode *node;
        memcpy(&node, stack.bytes + (stack.size -= sizeof(void *)), sizeof(void *));
        if (node->type != GUMBO_NODE_ELEMENT || node->v.element.tag == GUMBO_TAG_NOSCRIPT)
            continue;
        if (node->v.element.tag != GUMBO_TAG_SCRIPT)
            push_children(&stack, &node->v.element.children);
        else if (!offer(&node->v.element, visitor))
            break;
    }
    ph_buffer_free(&stack);
}

const char *ph_page_scripts(const char *markup,
                            bool (*visit)(const struct ph_page_script *script, void *data),
                            void *data)
{
    return ph_gumbo_visit(markup, strlen(markup), walk, &(struct visitor){visit, data});
}
