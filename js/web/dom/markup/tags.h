/* The numbers that gumbo gives to tags. */
#ifndef PH_JS_WEB_DOM_MARKUP_TAGS_H
#define PH_JS_WEB_DOM_MARKUP_TAGS_H

#include <gumbo.h>

/* On for the length of one parse, on its thread. */
void ph_tags_renumber(bool on);

/* Whether this number, in a parsed tree, says what its tag is. If not, read the tag's text. */
bool ph_tag_has_own_number(GumboTag tag);

#endif
