/* native:markup, as parse.d.ts describes it. */
#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "js/web/dom/markup/gumbo.h"
#include "js/web/dom/markup/tags.h"
#include "js/web/dom/tree/change.h"

/* As in Chromium, deeper elements become siblings. */
enum { MAX_LEVEL = 512 };

/* ---- From gumbo's tree to a draft ---- */

struct draft {
    struct ph_dom *dom;
    struct ph_node *fragment;
    unsigned level;
    JSAtom tags[GUMBO_TAG_UNKNOWN]; /* each made once */
};

/* Takes the model's names and data. Returns NULL with the dom's `failed` set. */
static struct ph_node *add(struct draft *draft, struct ph_node *up, struct ph_node *model)
{
    struct ph_dom *dom = draft->dom;
    model->doc = draft->fragment->doc;
    struct ph_node *node =
        up && model->name && !JS_IsException(model->data) ? ph_node_create(dom, model) : NULL;
    JS_FreeAtom(dom->ctx, model->name);
    JS_FreeAtom(dom->ctx, model->qualified);
    JS_FreeAtom(dom->ctx, model->ns);
    JS_FreeValue(dom->ctx, model->data);
    if (!node) {
        dom->failed = true;
        return NULL;
    }
    node->level = (uint16_t)draft->level;
    ph_node_attach(dom, up, node, NULL);
    return node;
}

static void add_leaf(struct draft *draft, enum ph_node_type type, const char *text, size_t size)
{
    struct ph_dom *dom = draft->dom;
    JSAtom name = dom->atoms[type == PH_TEXT ? PH_ATOM_TEXT : PH_ATOM_COMMENT];
    add(draft, draft->fragment,
        &(struct ph_node){.type = type,
                          .name = JS_DupAtom(dom->ctx, name),
                          .data = JS_NewStringLen(dom->ctx, text, size)});
}

static void add_attribute(struct draft *draft, struct ph_node *element, const GumboAttribute *from)
{
    static const struct {
        const char *prefix, *uri;
    } spaces[] = {
        [GUMBO_ATTR_NAMESPACE_XLINK] = {"xlink:", "http://www.w3.org/1999/xlink"},
        [GUMBO_ATTR_NAMESPACE_XML] = {"xml:", "http://www.w3.org/XML/1998/namespace"},
        [GUMBO_ATTR_NAMESPACE_XMLNS] = {"xmlns:", "http://www.w3.org/2000/xmlns/"},
    };
    JSContext *ctx = draft->dom->ctx;
    const char *uri = spaces[from->attr_namespace].uri;
    struct ph_node model = {.type = PH_ATTRIBUTE,
                            .name = JS_NewAtom(ctx, from->name),
                            .ns = uri ? JS_NewAtom(ctx, uri) : JS_ATOM_NULL,
                            .data = JS_NewString(ctx, from->value),
                            .line = from->value_start.line};
    if (uri && strcmp(from->name, "xmlns") != 0) {
        char qualified[sizeof("xlink:") + sizeof("actuate")];
        snprintf(qualified, sizeof(qualified), "%s%s", spaces[from->attr_namespace].prefix,
                 from->name);
        model.qualified = JS_NewAtom(ctx, qualified);
    }
    add(draft, element, &model);
}

static JSAtom name_of(struct draft *draft, const GumboElement *element)
{
    JSContext *ctx = draft->dom->ctx;
    bool svg = element->tag_namespace == GUMBO_NAMESPACE_SVG;
    GumboStringPiece written = element->original_tag;
    bool numbered = ph_tag_has_own_number(element->tag);
    if (written.length && (svg || !numbered)) {
        const char *start = (const char *)memchr(written.data, '<', written.length) + 1;
        while (strncmp(start, "/><", 3) == 0) /* gumbo counts a dropped "</>" as part of the tag */
            start += 3;
        written = (GumboStringPiece){start, strcspn(start, "\t\n\f\r />")};
    }
    const char *mixed = svg ? gumbo_normalize_svg_tagname(&written) : NULL;
    if (mixed)
        return JS_NewAtom(ctx, mixed);
    if (numbered) {
        JSAtom *tag = &draft->tags[element->tag];
        if (!*tag)
            *tag = JS_NewAtom(ctx, gumbo_normalized_tagname(element->tag));
        return JS_DupAtom(ctx, *tag);
    }
    char *lower = js_strndup(ctx, written.length ? written.data : "", written.length);
    for (char *at = lower; at && *at; at++)
        *at = (char)tolower((unsigned char)*at);
    JSAtom name = lower ? JS_NewAtom(ctx, lower) : JS_ATOM_NULL;
    js_free(ctx, lower);
    return name;
}

static void add_element(struct draft *draft, const GumboElement *from)
{
    struct ph_dom *dom = draft->dom;
    struct ph_node *element =
        add(draft, draft->fragment,
            &(struct ph_node){.type = PH_ELEMENT,
                              .name = name_of(draft, from),
                              .ns = JS_DupAtom(dom->ctx, dom->atoms[from->tag_namespace]),
                              .started = from->tag == GUMBO_TAG_SCRIPT});
    for (unsigned i = 0; i < from->attributes.length; i++)
        add_attribute(draft, element, from->attributes.data[i]);
    const GumboNode *text = from->children.length ? from->children.data[0] : NULL;
    if (element && element->started && text && text->type == GUMBO_NODE_TEXT) {
        element->line = text->v.text.start_pos.line;
        element->column = text->v.text.start_pos.column;
    }
}

static void add_doctype(struct draft *draft, const GumboDocument *from)
{
    struct ph_node model = {.type = PH_DOCTYPE, .name = JS_NewAtom(draft->dom->ctx, from->name)};
    struct ph_node *doctype = add(draft, draft->fragment, &model);
    add_attribute(draft, doctype,
                  &(GumboAttribute){.name = "publicId", .value = from->public_identifier});
    add_attribute(draft, doctype,
                  &(GumboAttribute){.name = "systemId", .value = from->system_identifier});
}

/* Gumbo parses as if scripts were off. With them on, <noscript> holds only text. */
static bool add_noscript_text(struct draft *draft, const GumboElement *element)
{
    if (element->tag != GUMBO_TAG_NOSCRIPT || !element->original_tag.length)
        return false;
    const char *start = element->original_tag.data + element->original_tag.length;
    if (element->original_end_tag.length && element->original_end_tag.data > start)
        add_leaf(draft, PH_TEXT, start, (size_t)(element->original_end_tag.data - start));
    return true;
}

static bool is_element(const GumboNode *node)
{
    return node->type == GUMBO_NODE_ELEMENT || node->type == GUMBO_NODE_TEMPLATE;
}

static bool keeps_children(const GumboNode *node, unsigned depth)
{
    return depth <= MAX_LEVEL || node->v.element.tag == GUMBO_TAG_SCRIPT ||
           node->v.element.tag == GUMBO_TAG_TEMPLATE;
}

/* Returns the limit that was passed, or NULL. Each element that it enters notes the way back. */
static const char *add_descendants(struct draft *draft, GumboNode *top)
{
    GumboNode *parent = top;
    unsigned depth = 0;
    for (size_t index = 0; !draft->dom->failed;) {
        const GumboVector *children =
            is_element(parent) ? &parent->v.element.children : &parent->v.document.children;
        if (index >= children->length) {
            if (parent == top)
                break;
            draft->level -= keeps_children(parent, depth--);
            index = parent->index_within_parent + 1;
            parent = parent->parent;
            continue;
        }
        GumboNode *node = children->data[index++];
        if (!is_element(node)) {
            add_leaf(draft, node->type == GUMBO_NODE_COMMENT ? PH_COMMENT : PH_TEXT,
                     node->v.text.text, strlen(node->v.text.text));
            continue;
        }
        if (++depth > PH_GUMBO_DEEPEST)
            return ph_gumbo_too_deep;
        if (node->v.element.attributes.length > PH_GUMBO_MAX_ATTRIBUTES)
            return ph_gumbo_too_many_attributes;
        add_element(draft, &node->v.element);
        node->parent = parent;
        node->index_within_parent = index - 1;
        parent = node;
        draft->level += keeps_children(node, depth);
        index = add_noscript_text(draft, &node->v.element) ? SIZE_MAX : 0;
    }
    return NULL;
}

static const char *fill(struct ph_dom *dom, struct ph_node *fragment, GumboNode *top)
{
    struct draft draft = {.dom = dom, .fragment = fragment};
    if (top->type == GUMBO_NODE_DOCUMENT && top->v.document.has_doctype)
        add_doctype(&draft, &top->v.document);
    const char *failure = add_descendants(&draft, top);
    for (size_t i = 0; i < PH_COUNT(draft.tags); i++)
        JS_FreeAtom(dom->ctx, draft.tags[i]);
    return failure;
}

/* Returns false if it threw. */
static bool set_context(struct ph_dom *dom, GumboOptions *options, const struct ph_node *context)
{
    options->fragment_context = GUMBO_TAG_BODY;
    for (int space = GUMBO_NAMESPACE_HTML; space <= GUMBO_NAMESPACE_MATHML; space++) {
        if (context->ns != dom->atoms[space])
            continue;
        const char *name = JS_AtomToCString(dom->ctx, context->name);
        if (!name)
            return false;
        options->fragment_context = gumbo_tag_enum(name);
        options->fragment_namespace = space;
        JS_FreeCString(dom->ctx, name);
    }
    return true;
}

static JSValue parse(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct ph_dom *dom = ph_dom_of(ctx);
    struct ph_node *fragment = ph_node_argument(ctx, argv[0]), *context = ph_node_of(argv[2]);
    GumboOptions options = kGumboDefaultOptions;
    size_t size;
    if (!fragment || (context && !set_context(dom, &options, context)))
        return JS_EXCEPTION;
    const char *markup = JS_ToCStringLen(ctx, &size, argv[1]);
    if (!markup)
        return JS_EXCEPTION;
    struct ph_gumbo parsed = ph_gumbo_parse(&options, markup, size);
    const char *failure =
        parsed.output ? fill(dom, fragment, context ? parsed.output->root : parsed.output->document)
                      : parsed.failure;
    ph_gumbo_free(&parsed);
    JS_FreeCString(ctx, markup);
    return ph_dom_finish(dom, failure ? JS_ThrowRangeError(ctx, "%s", failure) : JS_UNDEFINED);
}

/* ---- From a draft to a tree ---- */

/*
 * The nodes that take children, by level. Scripts may have moved those from before this call, so
 * they are in the array `held`; the newer ones are found upward from `top`.
 */
struct open {
    struct ph_dom *dom;
    JSValueConst held;
    unsigned held_count, level;
    struct ph_node *top;
};

static struct ph_node *open_above(const struct ph_node *node)
{
    return node->type == PH_FRAGMENT ? node->up->up : node->up;
}

static void close_to(struct open *open, unsigned level)
{
    if (level >= open->held_count) {
        for (; open->level > level; open->level--)
            open->top = open_above(open->top);
    } else if (level != open->level || !open->top) {
        JSValue record = JS_GetPropertyUint32(open->dom->ctx, open->held, level);
        open->top = ph_node_argument(open->dom->ctx, record);
        open->dom->failed |= !open->top;
        open->held_count = level + 1;
        open->level = level;
        JS_FreeValue(open->dom->ctx, record);
    }
}

static void hold_open(const struct open *open)
{
    JSContext *ctx = open->dom->ctx;
    struct ph_node *node = open->top;
    for (unsigned level = open->level; level >= open->held_count;
         level--, node = open_above(node)) {
        JSValue record = ph_node_record(ctx, node);
        if (JS_IsException(record) ||
            JS_DefinePropertyValueUint32(ctx, open->held, level, record, JS_PROP_C_W_E) < 0)
            open->dom->failed = true;
    }
}

static JSValue build(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct ph_dom *dom = ph_dom_for_change(ctx);
    struct ph_node *draft = dom ? ph_node_argument(ctx, argv[0]) : NULL, *script = NULL;
    if (!draft)
        return JS_EXCEPTION;
    struct open open = {.dom = dom, .held = argv[1], .held_count = UINT_MAX};
    for (struct ph_node *node; (node = draft->children.first);) {
        if (script && node->level <= script->level)
            break;
        close_to(&open, node->level);
        if (dom->failed)
            break;
        ph_node_detach(JS_GetRuntime(ctx), node);
        ph_dom_append(dom, open.top, node);
        if (node->started && !script)
            script = node;
        open.top = node->content ? node->content : node;
        open.level++;
    }
    if (script && !dom->failed) {
        close_to(&open, script->level);
        hold_open(&open);
    }
    return ph_dom_finish(dom, ph_node_record(ctx, script));
}

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_DEF("parse", 3, parse),
    JS_CFUNC_DEF("build", 2, build),
};

PH_JS_NATIVE(markup)
{
    return ph_dom_open(ctx) ? ph_js_object(ctx, exports, PH_COUNT(exports)) : JS_EXCEPTION;
}
