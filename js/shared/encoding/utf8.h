/* UTF-8 by the WHATWG Encoding standard, to and from the engine's looser kind. */
#ifndef PH_JS_SHARED_ENCODING_UTF8_H
#define PH_JS_SHARED_ENCODING_UTF8_H

#include "js/host/host.h"

/* How many bytes at the start are ASCII, and how many are whole, valid characters. */
size_t ph_ascii_span(const uint8_t *bytes, size_t size);
size_t ph_utf8_span(const uint8_t *bytes, size_t size);

/* How many bytes at the end begin a character that more bytes could finish. */
size_t ph_utf8_unfinished(const uint8_t *bytes, size_t size);

/* A string in which U+FFFD stands for each invalid sequence. */
JSValue ph_js_new_utf8(JSContext *ctx, const uint8_t *bytes, size_t size);

/* Turns the lone surrogates in a copy of the engine's C string into U+FFFD, which is as long. */
void ph_utf8_mend_surrogates(uint8_t *bytes, size_t size);

#endif
