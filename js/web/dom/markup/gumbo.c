#include "js/web/dom/markup/gumbo.h"

#include <assert.h>
#include <limits.h>
#include <setjmp.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "js/web/dom/markup/tags.h"

enum {
    MAX_MARKUP = 32 << 20,
    MAX_MEMORY = 1 << 30,
    CHUNK = 256 << 10,
    GRAIN = sizeof(size_t),
    SMALL_SIZES = 64,
    ELEMENTS_A_CHECK = 256,
    ATTRIBUTE_GRAINS = sizeof(GumboAttribute) / GRAIN + 1,
    BLOCKS_AN_ATTRIBUTE = 4, /* more than itself, its name and its value */
};

const char ph_gumbo_too_deep[] =
    "the markup is nested too deeply, past the limit of 10,000 open tags";
const char ph_gumbo_too_many_attributes[] = "a tag is past the limit of 2,000 attributes";

struct arena {
    struct ph_gumbo result;
    char *next, *end;
    void *unused[SMALL_SIZES]; /* freed blocks, by their size in grains */
    size_t total;
    const GumboNode *latest; /* the last block of a node's size */
    size_t elements;
    ptrdiff_t attribute_blocks; /* blocks of an attribute's size since that one */
    jmp_buf escape;
};

static _Thread_local struct arena *parsing;

static _Noreturn void abandon(struct arena *arena, const char *failure)
{
    arena->result.failure = failure;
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

/*
 * Gumbo turns control characters and noncharacters into U+FFFD, even in a script. Browsers keep
 * them, so this takes the place of the function that picks them out.
 */
bool utf8_is_invalid_code_point(int letter);
__attribute__((weak)) bool utf8_is_invalid_code_point(int letter)
{
    (void)letter;
    return false;
}

static void add_chunk(struct arena *arena, size_t least)
{
    size_t size = GRAIN + (least > CHUNK ? least : CHUNK);
    arena->total += size;
    if (arena->total > MAX_MEMORY)
        abandon(arena, "the markup needs more than 1 GiB to parse");
    void **chunk = malloc(size);
    if (!chunk)
        abandon(arena, "there is not enough memory to parse the markup");
    *chunk = arena->result.chunks;
    arena->result.chunks = chunk;
    arena->next = (char *)chunk + GRAIN;
    arena->end = (char *)chunk + size;
}

/*
 * Each tag costs gumbo a walk over the open elements, and each attribute one over those before it.
 * It tells of neither, so both are read from what it allocates. A block of a node's size has been
 * filled in and placed by the time that the next is asked for. It may be a string or a vector, but
 * neither begins with the bytes of an element's type.
 */
static void check_depth(struct arena *arena)
{
    const GumboNode *node = arena->latest;
    if (!node || (node->type != GUMBO_NODE_ELEMENT && node->type != GUMBO_NODE_TEMPLATE) ||
        ++arena->elements % ELEMENTS_A_CHECK)
        return;
    for (size_t depth = 0; node; node = node->parent)
        if (++depth > PH_GUMBO_DEEPEST + ELEMENTS_A_CHECK)
            abandon(arena, ph_gumbo_too_deep);
}

/* A block follows a word that holds its size in grains. */
static void *take_block(struct arena *arena, size_t grains)
{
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

static void *allocate(void *data, size_t size)
{
    struct arena *arena = data;
    size_t grains = size / GRAIN + 1;
    if (grains == ATTRIBUTE_GRAINS &&
        ++arena->attribute_blocks > BLOCKS_AN_ATTRIBUTE * PH_GUMBO_MAX_ATTRIBUTES)
        abandon(arena, ph_gumbo_too_many_attributes);
    if (size != sizeof(GumboNode))
        return take_block(arena, grains);
    check_depth(arena);
    arena->attribute_blocks = 0;
    GumboNode *node = take_block(arena, grains);
    memset(&node->type, UCHAR_MAX, sizeof(node->type));
    arena->latest = node;
    return node;
}

static void release(void *data, void *block)
{
    struct arena *arena = data;
    size_t grains = block ? ((size_t *)block)[-1] : SMALL_SIZES;
    arena->attribute_blocks -= grains == ATTRIBUTE_GRAINS;
    if (block == arena->latest)
        arena->latest = NULL;
    if (grains < SMALL_SIZES) {
        *(void **)block = arena->unused[grains];
        arena->unused[grains] = block;
    }
}

static void parse_in(struct arena *arena, const GumboOptions *options, const char *markup,
                     size_t size)
{
    if (!setjmp(arena->escape))
        arena->result.output = gumbo_parse_with_options(options, markup, size);
}

struct ph_gumbo ph_gumbo_parse(GumboOptions *options, const char *markup, size_t size)
{
    if (size > MAX_MARKUP)
        return (struct ph_gumbo){.failure = "the markup is longer than 32 MiB"};
    struct arena arena = {0};
    options->allocator = allocate;
    options->deallocator = release;
    options->userdata = parsing = &arena;
    options->max_errors = 0;
    options->tab_stop = 1;
    ph_tags_renumber(true);
    parse_in(&arena, options, markup, size);
    ph_tags_renumber(false);
    options->userdata = parsing = NULL;
    return arena.result;
}

void ph_gumbo_free(struct ph_gumbo *parsed)
{
    for (void **chunk; (chunk = parsed->chunks); free((void *)chunk))
        parsed->chunks = *chunk;
}

const char *ph_gumbo_visit(const char *markup, size_t size,
                           void (*visit)(const GumboNode *document, void *data), void *data)
{
    GumboOptions options = kGumboDefaultOptions;
    struct ph_gumbo parsed = ph_gumbo_parse(&options, markup, size);
    if (parsed.output)
        visit(parsed.output->document, data);
    ph_gumbo_free(&parsed);
    return parsed.failure;
}
