/* Strings from bytes that may not be valid UTF-8. */
#ifndef PH_JS_HOST_UTF8_H
#define PH_JS_HOST_UTF8_H

#include "base/utf8.h"
#include "js/host/host.h"

/* A string in which U+FFFD stands for each invalid sequence. */
JSValue ph_js_new_utf8(JSContext *ctx, const uint8_t *bytes, size_t size);

#endif
