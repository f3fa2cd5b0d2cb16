/*
 * Gumbo tells tags apart by their numbers, and version 0.10 has one number for all that it does not
 * know. Its list of tags is also older than HTML's. These take the place of its two functions
 * between names and numbers, to give each name a number of its own that has the right rules.
 */
#include "js/web/dom/markup/tags.h"

#include <ctype.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

/* The parser treats these alike, so any may stand for another. The rarest come first. */
static const GumboTag blocks[] = {
    GUMBO_TAG_DIR,     GUMBO_TAG_HGROUP,  GUMBO_TAG_FIELDSET, GUMBO_TAG_FIGCAPTION,
    GUMBO_TAG_FIGURE,  GUMBO_TAG_SUMMARY, GUMBO_TAG_DETAILS,  GUMBO_TAG_ASIDE,
    GUMBO_TAG_ARTICLE, GUMBO_TAG_SECTION, GUMBO_TAG_FOOTER,   GUMBO_TAG_HEADER,
    GUMBO_TAG_NAV,
};
enum { BLOCK_COUNT = sizeof(blocks) / sizeof(*blocks) };

static __typeof__(gumbo_tagn_enum) *own_number;
static __typeof__(gumbo_normalized_tagname) *own_name;

static _Thread_local bool numbering;
/* The hash of the name that has each of those numbers, and that of <main>; or 0. */
static _Thread_local GumboTag holders[BLOCK_COUNT], main_holder;

static void find_own(void)
{
    own_number = (__typeof__(own_number))dlsym(RTLD_NEXT, "gumbo_tagn_enum");
    own_name = (__typeof__(own_name))dlsym(RTLD_NEXT, "gumbo_normalized_tagname");
}

static void prepare(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_own);
}

void ph_tags_renumber(bool on)
{
    numbering = on;
    main_holder = 0;
    memset(holders, 0, sizeof(holders));
}

/* Gumbo takes a number past its last for a tag with no rules of its own. */
static GumboTag hash_of(const char *name, unsigned length)
{
    uint32_t hash = 2166136261U;
    for (unsigned i = 0; i < length; i++)
        hash = (hash ^ (uint32_t)tolower((unsigned char)name[i])) * 16777619U;
    return (GumboTag)(hash >> 2 | 1U << 30);
}

static size_t place_of(GumboTag tag)
{
    size_t place = 0;
    while (place < BLOCK_COUNT && blocks[place] != tag)
        place++;
    return place;
}

/* A page with more kinds of block than there are numbers has its rarest shared. */
static GumboTag block_for(GumboTag hash)
{
    for (size_t place = BLOCK_COUNT; place--;)
        if (holders[place] == hash || !holders[place]) {
            holders[place] = hash;
            return blocks[place];
        }
    return blocks[0];
}

static bool is_named(const char *name, unsigned length, const char *wanted)
{
    return length == strlen(wanted) && strncasecmp(name, wanted, length) == 0;
}

GumboTag gumbo_tagn_enum(const char *name, unsigned int length)
{
    prepare();
    GumboTag tag = own_number(name, length);
    if (!numbering)
        return tag;
    bool newer = tag == GUMBO_TAG_UNKNOWN &&
                 (is_named(name, length, "dialog") || is_named(name, length, "search"));
    /* What gumbo 0.10 does with <main> is what Chromium does with these two. The first gets it. */
    if (newer && !main_holder)
        main_holder = hash_of(name, length);
    if (newer && main_holder == hash_of(name, length))
        return GUMBO_TAG_MAIN;
    if (newer || tag == GUMBO_TAG_MAIN || place_of(tag) < BLOCK_COUNT)
        return block_for(hash_of(name, length));
    bool plain = tag == GUMBO_TAG_UNKNOWN || tag == GUMBO_TAG_ISINDEX || tag == GUMBO_TAG_MENUITEM;
    return plain ? hash_of(name, length) : tag;
}

const char *gumbo_normalized_tagname(GumboTag tag)
{
    prepare();
    return own_name(tag > GUMBO_TAG_LAST ? GUMBO_TAG_UNKNOWN : tag);
}

bool ph_tag_has_own_number(GumboTag tag)
{
    return tag < GUMBO_TAG_UNKNOWN && tag != GUMBO_TAG_MAIN && place_of(tag) == BLOCK_COUNT;
}
