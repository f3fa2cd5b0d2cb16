/* native:serialize, as serialize.d.ts describes it. */
#include "base/buffer.h"
#include "js/web/dom/tree/node.h"

static const char *const void_tags[] = {
    "area",  "base",   "basefont", "bgsound", "br",    "col",    "embed", "frame", "hr", "img",
    "input", "keygen", "link",     "meta",    "param", "source", "track", "wbr",   NULL};
static const char *const raw_tags[] = {"style",    "script",   "xmp",       "iframe", "noembed",
                                       "noframes", "noscript", "plaintext", NULL};

struct writer {
    struct ph_dom *dom;
    struct ph_buffer out;
};

enum escaping { NOT_AT_ALL, AS_TEXT, AS_VALUE };

static const char *entity_at(const char *at, enum escaping escaping)
{
    switch (*at) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '"':
        return escaping == AS_VALUE ? "&quot;" : NULL;
    case '\xc2':
        return at[1] == '\xa0' ? "&nbsp;" : NULL;
    default:
        return NULL;
    }
}

static void write_string(struct writer *writer, JSValueConst string, enum escaping escaping)
{
    size_t size, written = 0;
    const char *text = JS_ToCStringLen(writer->dom->ctx, &size, string);
    if (!text) {
        writer->dom->failed = true;
        return;
    }
    for (size_t at = 0; escaping != NOT_AT_ALL && at < size; at++) {
        const char *entity = entity_at(text + at, escaping);
        if (!entity)
            continue;
        ph_buffer_add(&writer->out, text + written, at - written);
        ph_buffer_text(&writer->out, entity);
        written = at + (text[at] == '\xc2' ? 2 : 1);
    }
    ph_buffer_add(&writer->out, text + written, size - written);
    JS_FreeCString(writer->dom->ctx, text);
}

static void write_name(struct writer *writer, const char *before, const struct ph_node *node,
                       const char *after)
{
    JSValue name = JS_AtomToString(writer->dom->ctx, node->qualified);
    ph_buffer_text(&writer->out, before);
    write_string(writer, name, NOT_AT_ALL);
    ph_buffer_text(&writer->out, after);
    JS_FreeValue(writer->dom->ctx, name);
}

static bool is_among(struct ph_dom *dom, const struct ph_node *node, const char *const *tags)
{
    if (!node || !ph_node_is_html(dom, node))
        return false;
    const char *name = JS_AtomToCString(dom->ctx, node->name);
    while (name && *tags && (**tags != *name || strcmp(*tags, name) != 0))
        tags++;
    dom->failed |= !name;
    JS_FreeCString(dom->ctx, name);
    return *tags != NULL;
}

/* All of a leaf, or the start tag of an element. */
static void write_start(struct writer *writer, const struct ph_node *node)
{
    switch (node->type) {
    case PH_ELEMENT:
        write_name(writer, "<", node, "");
        for (const struct ph_node *each = node->attributes.first; each; each = each->next) {
            write_name(writer, " ", each, "=\"");
            write_string(writer, each->data, AS_VALUE);
            ph_buffer_text(&writer->out, "\"");
        }
        ph_buffer_text(&writer->out, ">");
        break;
    case PH_TEXT:
        write_string(writer, node->data,
                     is_among(writer->dom, node->up, raw_tags) ? NOT_AT_ALL : AS_TEXT);
        break;
    case PH_COMMENT:
        ph_buffer_text(&writer->out, "<!--");
        write_string(writer, node->data, NOT_AT_ALL);
        ph_buffer_text(&writer->out, "-->");
        break;
    case PH_INSTRUCTION:
        write_name(writer, "<?", node, " ");
        write_string(writer, node->data, NOT_AT_ALL);
        ph_buffer_text(&writer->out, "?>");
        break;
    case PH_DOCTYPE:
        write_name(writer, "<!DOCTYPE ", node, ">");
        break;
    default:
        break;
    }
}

static void write_end(struct writer *writer, const struct ph_node *node)
{
    if (node->type == PH_ELEMENT && !is_among(writer->dom, node, void_tags))
        write_name(writer, "</", node, ">");
}

static const struct ph_node *first_inside(struct ph_dom *dom, const struct ph_node *node)
{
    if (node->content)
        return node->content;
    return node->children.first && !is_among(dom, node, void_tags) ? node->children.first : NULL;
}

static void write_inside(struct writer *writer, const struct ph_node *root)
{
    for (const struct ph_node *node = first_inside(writer->dom, root), *next;
         node && !writer->dom->failed && !writer->out.failed; node = next) {
        write_start(writer, node);
        for (next = first_inside(writer->dom, node); !next && node != root; node = node->up) {
            write_end(writer, node);
            next = node->next;
        }
    }
}

enum { START = 1, INSIDE = 2, END = 4, ONLY_TEXT = 8 };

static JSValue serialize(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int parts)
{
    (void)self, (void)argc;
    const struct ph_node *root = ph_node_argument(ctx, argv[0]);
    if (!root)
        return JS_EXCEPTION;
    struct writer writer = {.dom = ph_dom_of(ctx)};
    if (parts & START)
        write_start(&writer, root);
    if (parts & INSIDE)
        write_inside(&writer, root);
    if (parts & END)
        write_end(&writer, root);
    for (const struct ph_node *at = root; parts & ONLY_TEXT && (at = ph_node_following(at, root));)
        if (at->type == PH_TEXT)
            write_string(&writer, at->data, NOT_AT_ALL);
    JSValue text =
        writer.out.failed
            ? JS_ThrowOutOfMemory(ctx)
            : JS_NewStringLen(ctx, writer.out.bytes ? writer.out.bytes : "", writer.out.size);
    ph_buffer_free(&writer.out);
    return ph_dom_finish(writer.dom, text);
}

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_MAGIC_DEF("innerHtml", 1, serialize, INSIDE),
    JS_CFUNC_MAGIC_DEF("outerHtml", 1, serialize, START | INSIDE | END),
    JS_CFUNC_MAGIC_DEF("startTag", 1, serialize, START),
    JS_CFUNC_MAGIC_DEF("endTag", 1, serialize, END),
    JS_CFUNC_MAGIC_DEF("textOf", 1, serialize, ONLY_TEXT),
};

PH_JS_NATIVE(serialize)
{
    return ph_dom_open(ctx) ? ph_js_object(ctx, exports, PH_COUNT(exports)) : JS_EXCEPTION;
}
