#include "js/web/page/script_kind.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/buffer.h"
#include "js/host/host.h"
#include "js/web/dom/markup/gumbo.h"

enum script_kind { DATA, CLASSIC, MODULE, IMPORT_MAP };

static bool is_named(const char *type, size_t size, const char *name)
{
    return size == strlen(name) && strncasecmp(type, name, size) == 0;
}

/* `type` is "" if the element has none. */
static enum script_kind kind_of(const char *type, size_t size, bool nomodule)
{
    static const char *const javascript[] = {"",
                                             "application/ecmascript",
                                             "application/javascript",
                                             "application/x-ecmascript",
                                             "application/x-javascript",
                                             "text/ecmascript",
                                             "text/javascript",
                                             "text/javascript1.0",
                                             "text/javascript1.1",
                                             "text/javascript1.2",
                                             "text/javascript1.3",
                                             "text/javascript1.4",
                                             "text/javascript1.5",
                                             "text/jscript",
                                             "text/livescript",
                                             "text/x-ecmascript",
                                             "text/x-javascript"};
    for (; size && isspace((unsigned char)*type); size--)
        type++;
    while (size && isspace((unsigned char)type[size - 1]))
        size--;
    for (size_t i = 0; i < PH_COUNT(javascript); i++)
        if (is_named(type, size, javascript[i]))
            return nomodule ? DATA : CLASSIC;
    return is_named(type, size, "module")      ? MODULE
           : is_named(type, size, "importmap") ? IMPORT_MAP
                                               : DATA;
}

/* ---- native:script_kind ---- */

static JSValue script_kind(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    static const char *const names[] = {[CLASSIC] = "classic", "module", "importmap"};
    size_t size;
    const char *type = JS_ToCStringLen(ctx, &size, argv[0]);
    if (!type)
        return JS_EXCEPTION;
    enum script_kind kind = kind_of(type, size, JS_ToBool(ctx, argv[1]));
    JS_FreeCString(ctx, type);
    return kind == DATA ? JS_UNDEFINED : JS_NewString(ctx, names[kind]);
}

static const JSCFunctionListEntry exports[] = {JS_CFUNC_DEF("scriptKind", 2, script_kind)};

PH_JS_NATIVE(script_kind)
{
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}

/* ---- In markup that is not being loaded ---- */

struct visitor {
    bool (*visit)(const struct ph_inline_script *script, void *data);
    void *data;
    bool out_of_memory;
};

static bool offer(const GumboElement *element, const struct visitor *visitor)
{
    const GumboAttribute *given = gumbo_get_attribute(&element->attributes, "type");
    const char *type = given ? given->value : "";
    enum script_kind kind =
        kind_of(type, strlen(type), gumbo_get_attribute(&element->attributes, "nomodule"));
    const GumboNode *text = element->children.length == 1 ? element->children.data[0] : NULL;
    if ((kind != CLASSIC && kind != MODULE) || element->tag_namespace == GUMBO_NAMESPACE_MATHML ||
        gumbo_get_attribute(&element->attributes, "src") || !text || text->type != GUMBO_NODE_TEXT)
        return true;
    return visitor->visit(
        &(struct ph_inline_script){text->v.text.text, text->v.text.start_pos.line, kind == MODULE},
        visitor->data);
}

static void push_children(struct ph_buffer *stack, const GumboVector *children)
{
    for (unsigned i = children->length; i--;)
        ph_buffer_add(stack, &children->data[i], sizeof(void *));
}

/* With no recursion, since markup may be deep. A <template> is a node of another type. */
static void walk(const GumboNode *document, void *data)
{
    struct visitor *visitor = data;
    struct ph_buffer stack = {0};
    push_children(&stack, &document->v.document.children);
    while (stack.size && !stack.failed) {
        const GumboNode *node;
        memcpy(&node, stack.bytes + (stack.size -= sizeof(void *)), sizeof(void *));
        if (node->type != GUMBO_NODE_ELEMENT || node->v.element.tag == GUMBO_TAG_NOSCRIPT)
            continue;
        if (node->v.element.tag != GUMBO_TAG_SCRIPT)
            push_children(&stack, &node->v.element.children);
        else if (!offer(&node->v.element, visitor))
            break;
    }
    visitor->out_of_memory = stack.failed;
    ph_buffer_free(&stack);
}

const char *ph_inline_scripts(const char *markup,
                              bool (*visit)(const struct ph_inline_script *script, void *data),
                              void *data)
{
    struct visitor visitor = {visit, data, false};
    const char *refusal = ph_gumbo_visit(markup, strlen(markup), walk, &visitor);
    return visitor.out_of_memory ? "out of memory" : refusal;
}
