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

__attribute__((format(printf, 2, 3))) void ph_text_printf(struct ph_text *text, const char *format,
                                                          ...);

/* The same as ph_text_extend(), but the room is made at an offset. */
char *ph_text_insert(struct ph_text *text, size_t at, size_t size);

/* A new line with this indentation. */
void ph_text_break(struct ph_text *text, size_t indent);

/* `... 2 more items`. */
void ph_text_remainder(struct ph_text *text, double count, const char *noun);

/* A string literal, with the quotes that need the fewest escapes; and the inside of one. */
void ph_text_quote(struct ph_text *text, const void *string, size_t size);
void ph_text_escape(struct ph_text *text, const char *string, size_t size, char quote);

/* Its length in UTF-16. */
size_t ph_text_units(const char *string, size_t size);

/* The columns that it takes in a terminal. Colour codes take none. */
size_t ph_text_width(const char *string, size_t size);

enum { PH_INDENT_STEP = 2 };

/*
 * The entries of one object, at the end of a text. Each is written on a line of its own, and moved
 * only if they all turn out short. So deep nesting is not copied at every level.
 */
struct ph_entries {
    struct ph_text *text;
    size_t start, indent;
    struct ph_text starts; /* the offset of each */
};

struct ph_entry {
    const char *bytes;
    size_t size;
};

static inline struct ph_entries ph_entries_begin(struct ph_text *text, size_t indent)
{
    return (struct ph_entries){.text = text, .start = text->size, .indent = indent};
}

static inline size_t ph_entries_count(const struct ph_entries *entries)
{
    return entries->starts.size / sizeof(size_t);
}

/* Starts another entry, and returns the text to add it to. */
struct ph_text *ph_entries_next(struct ph_entries *entries);

/* Only while the text has not failed. */
struct ph_entry ph_entries_at(const struct ph_entries *entries, size_t index);

/* Whether they are enough to stand in columns. */
bool ph_entries_may_group(const struct ph_entries *entries);

/* Takes them all out of the text. */
void ph_entries_clear(struct ph_entries *entries);
void ph_entries_free(struct ph_entries *entries);

struct ph_layout {
    double break_length, compact, most_items; /* the options of those names */
    size_t indent;
    size_t opening; /* the length of what precedes the first entry */
    bool shallow;   /* few enough levels lie below to allow one line */
    bool list;      /* short entries may stand in columns */
    bool numeric;   /* and those align right */
};

/* Settles where their lines break, up to the closing bracket. The text must not have failed. */
void ph_entries_lay_out(struct ph_entries *entries, const struct ph_layout *layout);

/* Takes what was added from `start` on out of the text, as a string. */
JSValue ph_text_cut(JSContext *ctx, struct ph_text *text, size_t start);

/* Frees the text. Returns it as a string if it is `whole`, and else the pending exception. */
JSValue ph_text_finish(JSContext *ctx, struct ph_text *text, bool whole);

/* Adds a call's result, and frees it. Returns false if it threw. */
bool ph_text_take(JSContext *ctx, struct ph_text *text, JSValue result);

/* Adds a string as it is, or another primitive's literal. Returns false if it threw. */
bool ph_text_primitive(JSContext *ctx, struct ph_text *text, JSValueConst value);

/* `format` of print.d.ts. Returns false if it threw. */
bool ph_text_format(JSContext *ctx, struct ph_text *text, JSValueConst values, uint32_t count,
                    bool bare, JSValueConst convert, JSValueConst options);

#endif
