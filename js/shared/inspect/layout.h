/* The text of inspected values: quoting, widths, and where lines break. */
#ifndef PH_JS_SHARED_INSPECT_LAYOUT_H
#define PH_JS_SHARED_INSPECT_LAYOUT_H

#include <string.h>

#include "js/host/host.h"

/* The engine's UTF-8. Once memory has run out it is `failed`, and takes no more. */
struct ph_text {
    char *bytes;
    size_t size, room;
    bool failed;
};

/* Room for `size` more bytes, which count as added. Returns NULL if it has failed. */
char *ph_text_extend(struct ph_text *text, size_t size);

static inline void ph_text_add(struct ph_text *text, const void *bytes, size_t size)
{
    char *end = ph_text_extend(text, size);
    if (end)
        memcpy(end, bytes, size);
}

static inline void ph_text_put(struct ph_text *text, const char *string)
{
    ph_text_add(text, string, strlen(string));
}

/* A string literal, with the quotes that need the fewest escapes. */
void ph_text_quote(struct ph_text *text, const char *string, size_t size);

/* A property's name, quoted unless it is a plain word. */
void ph_text_key(struct ph_text *text, const char *name, size_t size);

/* The columns that it takes in a terminal. Colour codes take none. */
size_t ph_text_width(const char *string, size_t size);

/* The entries of one object, end to end. Zero it, and free it with ph_entries_free(). */
struct ph_entries {
    struct ph_text text, ends;
};

/* What was added to `text` since the last call is one entry. */
static inline void ph_entries_end(struct ph_entries *entries)
{
    ph_text_add(&entries->ends, &entries->text.size, sizeof(size_t));
}

void ph_entries_free(struct ph_entries *entries);

struct ph_layout {
    double break_length, compact, most_items; /* the options of those names */
    size_t indent;
    size_t opening; /* the length of what precedes the first entry */
    bool shallow;   /* few enough levels lie below to allow one line */
    bool list;      /* short entries may stand in columns */
    bool numeric;   /* and those align right */
};

/* Adds what stands between the brackets of an object that has entries. */
void ph_text_lay_out(struct ph_text *text, const struct ph_entries *entries,
                     const struct ph_layout *layout);

/*
 * Adds a tree of plain objects, arrays, primitives and whatever `describe`
 * outlines, by the options in `layout`. Returns false if the value is anything
 * more, or if something threw.
 */
bool ph_text_plain(JSContext *ctx, struct ph_text *text, JSValueConst value, double depth,
                   JSValueConst describe, const struct ph_layout *layout);

/* Adds a string as it is, or another primitive's literal. Returns false if it threw. */
bool ph_text_primitive(JSContext *ctx, struct ph_text *text, JSValueConst value);

/* `format` of print.d.ts. Returns false if it threw. */
bool ph_text_format(JSContext *ctx, struct ph_text *text, JSValueConst values, uint32_t count,
                    bool bare, JSValueConst convert, JSValueConst options);

#endif
