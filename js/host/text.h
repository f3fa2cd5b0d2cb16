/* Strings from bytes that may hold anything. */
#ifndef PH_JS_HOST_TEXT_H
#define PH_JS_HOST_TEXT_H

#include "base/utf8.h"
#include "js/host/host.h"

/* A string in which U+FFFD stands for each invalid sequence. */
JSValue ph_js_new_utf8(JSContext *ctx, const uint8_t *bytes, size_t size);

/* A string with one character for each byte. */
JSValue ph_js_new_latin1(JSContext *ctx, const void *bytes, size_t size);

#endif
