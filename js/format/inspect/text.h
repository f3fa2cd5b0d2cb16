/* Quoting and measuring the engine's UTF-8, and the placeholders of util.format. */
#ifndef PH_JS_FORMAT_INSPECT_TEXT_H
#define PH_JS_FORMAT_INSPECT_TEXT_H

#include "base/buffer.h"
#include "js/host/host.h"

/* A string literal, with the quotes that need the fewest escapes; and the inside of one. */
void ph_text_quote(struct ph_buffer *text, const char *string, size_t size);
void ph_text_escape(struct ph_buffer *text, const char *string, size_t size, char quote);

/* The columns that it takes in a terminal. Colour codes take none. */
size_t ph_text_width(const char *string, size_t size);

/* `format` of print.d.ts. Returns false if it threw. */
bool ph_text_format(JSContext *ctx, struct ph_buffer *text, JSValueConst values, uint32_t count,
                    bool bare, JSValueConst convert, JSValueConst options);

#endif
