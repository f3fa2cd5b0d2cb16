/* native:gumbo, as gumbo.d.ts describes it. */
#include <assert.h>
#include <ctype.h>
#include <gumbo.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "js/host/host.h"
#include "js/web/dom/markup/gumbo.h"

enum { END = GUMBO_NAMESPACE_MATHML + 1, COMMENT, DOCTYPE, PLACE };

enum {
    LONGEST_MARKUP = 32 << 20,
    MOST_MEMORY = 1 << 30,
    DEEPEST = 512, /* as in Chromium, deeper elements become siblings */
    CHUNK = 256 << 10,
    GRAIN = sizeof(size_t),
    SMALL_SIZES = 64,
    CALLS_A_CHECK = 256,
    NANOSECONDS_A_CALL = 800,
    NANOSECONDS_A_BYTE = 100,
    MOST_LAG = 250000000, /* nanoseconds */
};

/* ---- The arena, which also lets a parse be abandoned ---- */

struct arena {
    void **chunks; /* each begins with a pointer to the one before */
    char *next, *end;
    void *unused[SMALL_SIZES]; /* freed blocks, by their size in grains */
    size_t total, calls;
    uint64_t due; /* the CPU time that the work so far has earned */
    const char *failure;
    jmp_buf escape;
};

static _Thread_local struct arena *parsing;

static _Noreturn void abandon(struct arena *arena, const char *failure)
{
    arena->failure = failure;
    longjmp(arena->escape, 1);
}

/*
 * Distributions build gumbo with its assertions, and some misnested markup trips them. This takes
 * the C library's place, so that such markup is an error and not the end of the process.
 */
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
void __assert_fail(const char *claim, const char *file, unsigned line, const char *function)
{
    if (parsing)
        abandon(parsing, "the HTML parser cannot mend this misnested markup");
    fprintf(stderr, "phased: %s:%u: %s: assertion '%s' failed\n", file, line, function, claim);
    abort();
}

static uint64_t cpu_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (uint64_t)now.tv_sec * PH_SECOND + (uint64_t)now.tv_nsec;
}

static void add_chunk(struct arena *arena, size_t least)
{
    size_t size = GRAIN + (least > CHUNK ? least : CHUNK);
    arena->total += size;
    if (arena->total > MOST_MEMORY)
        abandon(arena, "the markup needs more than 1 GiB to parse");
    void **chunk = malloc(size);
    if (!chunk)
        abandon(arena, "there is not enough memory to parse the markup");
    *chunk = arena->chunks;
    arena->chunks = chunk;
    arena->next = (char *)chunk + GRAIN;
    arena->end = (char *)chunk + size;
}

/*
 * Each tag costs gumbo a walk over the open elements, and it tells of neither depth nor progress.
 * So its allocations earn it time, several times what ordinary markup needs, and it may not save
 * any up: only a great depth makes it fall behind.
 */
static void keep_pace(struct arena *arena, size_t size)
{
    arena->due += NANOSECONDS_A_CALL + (size == sizeof(GumboNode) ? 0 : size * NANOSECONDS_A_BYTE);
    if (++arena->calls % CALLS_A_CHECK)
        return;
    uint64_t now = cpu_time();
    if (now > arena->due + MOST_LAG)
        abandon(arena, "the markup is nested too deeply to parse, past the limit of some thousands "
                       "of open tags");
    if (arena->due > now)
        arena->due = now;
}

/* A block follows a word that holds its size in grains. */
static void *allocate(void *data, size_t size)
{
    struct arena *arena = data;
    keep_pace(arena, size);
    size_t grains = size / GRAIN + 1;
    if (grains < SMALL_SIZES && arena->unused[grains]) {
        void **block = arena->unused[grains];
        arena->unused[grains] = *block;
        return block;
    }
    size_t whole = (grains + 1) * GRAIN;
    if (!arena->next || whole > (size_t)(arena->end - arena->next))
        add_chunk(arena, whole);
    size_t *header = (size_t *)arena->next;
    arena->next += whole;
    *header = grains;
    return header + 1;
}

static void release(void *data, void *block)
{
    struct arena *arena = data;
    size_t grains = block ? ((size_t *)block)[-1] : SMALL_SIZES;
    if (grains < SMALL_SIZES) {
        *(void **)block = arena->unused[grains];
        arena->unused[grains] = block;
    }
}

/* Returns NULL with the arena's `failure` set. */
static GumboOutput *parse_in(struct arena *arena, GumboOptions *options, const char *markup,
                             size_t size)
{
    if (size > LONGEST_MARKUP) {
        arena->failure = "the markup is longer than 32 MiB";
        return NULL;
    }
    options->allocator = allocate;
    options->deallocator = release;
    options->userdata = parsing = arena;
    options->max_errors = 0;
    options->tab_stop = 1;
    arena->due = cpu_time();
    if (setjmp(arena->escape))
        return NULL;
    return gumbo_parse_with_options(options, markup, size);
}

static void free_arena(struct arena *arena)
{
    for (void **chunk; (chunk = arena->chunks); free((void *)chunk))
        arena->chunks = *chunk;
}

const char *ph_gumbo_visit(const char *markup, size_t size,
                           void (*visit)(const GumboNode *document, void *data), void *data)
{
    struct arena arena = {0};
    GumboOptions options = kGumboDefaultOptions;
    GumboOutput *output = parse_in(&arena, &options, markup, size);
    parsing = NULL;
    if (output)
        visit(output->document, data);
    free_arena(&arena);
    return arena.failure;
}

/* ---- From gumbo's tree to tokens ---- */

struct tokens {
    JSContext *ctx;
    JSValue list;
    uint32_t count;
    bool failed;
    JSAtom name, value;
    JSValue tags[GUMBO_TAG_UNKNOWN]; /* each made once */
};

static void push(struct tokens *tokens, JSValue value)
{
    tokens->failed |= JS_IsException(value) ||
                      JS_DefinePropertyValueUint32(tokens->ctx, tokens->list, tokens->count++,
                                                   value, JS_PROP_C_W_E) < 0;
}

static void push_number(struct tokens *tokens, unsigned number)
{
    push(tokens, JS_NewUint32(tokens->ctx, number));
}

static void push_text(struct tokens *tokens, const char *text)
{
    push(tokens, JS_NewString(tokens->ctx, text));
}

static JSValue name_of(struct tokens *tokens, const GumboElement *element)
{
    JSContext *ctx = tokens->ctx;
    bool svg = element->tag_namespace == GUMBO_NAMESPACE_SVG;
    GumboStringPiece written = element->original_tag;
    if (written.length && (svg || element->tag == GUMBO_TAG_UNKNOWN)) {
        const char *start = (const char *)memchr(written.data, '<', written.length) + 1;
        while (strncmp(start, "/><", 3) == 0) /* gumbo counts a dropped "</>" as part of the tag */
            start += 3;
        written = (GumboStringPiece){start, strcspn(start, "\t\n\f\r />")};
    }
    const char *mixed = svg ? gumbo_normalize_svg_tagname(&written) : NULL;
    if (mixed)
        return JS_NewString(ctx, mixed);
    if (element->tag != GUMBO_TAG_UNKNOWN) {
        JSValue *tag = &tokens->tags[element->tag];
        if (!JS_IsString(*tag))
            *tag = JS_NewAtomString(ctx, gumbo_normalized_tagname(element->tag));
        return JS_DupValue(ctx, *tag);
    }
    char *lower = js_strndup(ctx, written.length ? written.data : "", written.length);
    for (char *at = lower; at && *at; at++)
        *at = (char)tolower((unsigned char)*at);
    JSValue name = lower ? JS_NewAtomString(ctx, lower) : JS_EXCEPTION;
    js_free(ctx, lower);
    return name;
}

static void define(struct tokens *tokens, JSValueConst object, JSAtom key, JSValue value)
{
    tokens->failed |= JS_IsException(value) ||
                      JS_DefinePropertyValue(tokens->ctx, object, key, value, JS_PROP_C_W_E) < 0;
}

/* The `Attribute` of tree/records.js. */
static JSValue attribute_of(struct tokens *tokens, const GumboAttribute *attribute)
{
    static const struct {
        const char *prefix, *uri;
    } spaces[] = {
        [GUMBO_ATTR_NAMESPACE_XLINK] = {"xlink:", "http://www.w3.org/1999/xlink"},
        [GUMBO_ATTR_NAMESPACE_XML] = {"xml:", "http://www.w3.org/XML/1998/namespace"},
        [GUMBO_ATTR_NAMESPACE_XMLNS] = {"xmlns:", "http://www.w3.org/2000/xmlns/"},
    };
    JSContext *ctx = tokens->ctx;
    const char *name = attribute->name, *uri = spaces[attribute->attr_namespace].uri;
    char qualified[sizeof("xlink:") + sizeof("actuate")];
    if (uri && strcmp(name, "xmlns") != 0) {
        snprintf(qualified, sizeof(qualified), "%s%s", spaces[attribute->attr_namespace].prefix,
                 name);
        name = qualified;
    }
    JSValue object = JS_NewObject(ctx);
    define(tokens, object, tokens->name, JS_NewAtomString(ctx, name));
    define(tokens, object, tokens->value, JS_NewString(ctx, attribute->value));
    if (uri)
        JS_DefinePropertyValueStr(ctx, object, "ns", JS_NewString(ctx, uri), JS_PROP_C_W_E);
    if (strncmp(name, "on", 2) == 0)
        JS_DefinePropertyValueStr(ctx, object, "line",
                                  JS_NewUint32(ctx, attribute->value_start.line), JS_PROP_C_W_E);
    return object;
}

static void open_element(struct tokens *tokens, const GumboElement *element)
{
    const GumboVector *attributes = &element->attributes;
    JSValue list = attributes->length ? JS_NewArray(tokens->ctx) : JS_NULL;
    for (unsigned i = 0; i < attributes->length; i++)
        JS_DefinePropertyValueUint32(tokens->ctx, list, i,
                                     attribute_of(tokens, attributes->data[i]), JS_PROP_C_W_E);
    push_number(tokens, element->tag_namespace);
    push(tokens, name_of(tokens, element));
    push(tokens, list);
}

static bool is_element(const GumboNode *node)
{
    return node->type == GUMBO_NODE_ELEMENT || node->type == GUMBO_NODE_TEMPLATE;
}

static void push_leaf(struct tokens *tokens, const GumboNode *node, const GumboNode *parent)
{
    if (node->type == GUMBO_NODE_COMMENT) {
        push_number(tokens, COMMENT);
    } else if (is_element(parent) && parent->v.element.tag == GUMBO_TAG_SCRIPT) {
        push_number(tokens, PLACE);
        push_number(tokens, node->v.text.start_pos.line);
        push_number(tokens, node->v.text.start_pos.column);
    }
    push_text(tokens, node->v.text.text);
}

/* Gumbo parses as if scripts were off. With them on, <noscript> holds only text. */
static bool push_noscript(struct tokens *tokens, const GumboElement *element)
{
    if (element->tag != GUMBO_TAG_NOSCRIPT || !element->original_tag.length)
        return false;
    const char *start = element->original_tag.data + element->original_tag.length;
    if (element->original_end_tag.length && element->original_end_tag.data > start)
        push(tokens,
             JS_NewStringLen(tokens->ctx, start, (size_t)(element->original_end_tag.data - start)));
    return true;
}

static bool is_flattened(const GumboNode *node, unsigned depth)
{
    return depth > DEEPEST && node->v.element.tag != GUMBO_TAG_SCRIPT &&
           node->v.element.tag != GUMBO_TAG_TEMPLATE;
}

/* Without recursion: each element that is entered is marked with the way back. */
static void push_descendants(struct tokens *tokens, GumboNode *top)
{
    GumboNode *parent = top;
    unsigned depth = 0;
    for (size_t index = 0; !tokens->failed;) {
        const GumboVector *children =
            is_element(parent) ? &parent->v.element.children : &parent->v.document.children;
        if (index >= children->length) {
            if (parent == top)
                return;
            if (!is_flattened(parent, depth--))
                push_number(tokens, END);
            index = parent->index_within_parent + 1;
            parent = parent->parent;
            continue;
        }
        GumboNode *node = children->data[index++];
        if (!is_element(node)) {
            push_leaf(tokens, node, parent);
            continue;
        }
        open_element(tokens, &node->v.element);
        node->parent = parent;
        node->index_within_parent = index - 1;
        parent = node;
        index = push_noscript(tokens, &node->v.element) ? SIZE_MAX : 0;
        if (is_flattened(node, ++depth))
            push_number(tokens, END);
    }
}

static JSValue tokens_of(JSContext *ctx, GumboNode *top)
{
    struct tokens tokens = {.ctx = ctx,
                            .list = JS_NewArray(ctx),
                            .name = JS_NewAtom(ctx, "name"),
                            .value = JS_NewAtom(ctx, "value")};
    if (top->type == GUMBO_NODE_DOCUMENT && top->v.document.has_doctype) {
        push_number(&tokens, DOCTYPE);
        push_text(&tokens, top->v.document.name);
        push_text(&tokens, top->v.document.public_identifier);
        push_text(&tokens, top->v.document.system_identifier);
    }
    push_descendants(&tokens, top);
    for (size_t i = 0; i < PH_COUNT(tokens.tags); i++)
        JS_FreeValue(ctx, tokens.tags[i]);
    JS_FreeAtom(ctx, tokens.name);
    JS_FreeAtom(ctx, tokens.value);
    if (!tokens.failed)
        return tokens.list;
    JS_FreeValue(ctx, tokens.list);
    return JS_EXCEPTION;
}

/* ---- The binding ---- */

/* Returns -1 if it threw. */
static int read_context(JSContext *ctx, GumboOptions *options, JSValueConst *argv)
{
    uint32_t space;
    const char *name = JS_ToUint32(ctx, &space, argv[1]) < 0 ? NULL : JS_ToCString(ctx, argv[0]);
    if (!name)
        return -1;
    options->fragment_context = gumbo_tag_enum(name);
    options->fragment_namespace = space <= GUMBO_NAMESPACE_MATHML ? space : GUMBO_NAMESPACE_HTML;
    JS_FreeCString(ctx, name);
    return 0;
}

static JSValue parse(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    GumboOptions options = kGumboDefaultOptions;
    bool fragment = !JS_IsUndefined(argv[1]);
    if (fragment && read_context(ctx, &options, argv + 1) < 0)
        return JS_EXCEPTION;
    size_t size;
    const char *markup = JS_ToCStringLen(ctx, &size, argv[0]);
    if (!markup)
        return JS_EXCEPTION;

    struct arena arena = {0};
    GumboOutput *output = parse_in(&arena, &options, markup, size);
    parsing = NULL;
    JSValue result = output ? tokens_of(ctx, fragment ? output->root : output->document)
                            : JS_ThrowRangeError(ctx, "%s", arena.failure);
    free_arena(&arena);
    JS_FreeCString(ctx, markup);
    return result;
}

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_DEF("parse", 3, parse),          JS_PROP_INT32_DEF("END", END, 0),
    JS_PROP_INT32_DEF("COMMENT", COMMENT, 0), JS_PROP_INT32_DEF("DOCTYPE", DOCTYPE, 0),
    JS_PROP_INT32_DEF("PLACE", PLACE, 0),
};

PH_JS_NATIVE(gumbo)
{
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
