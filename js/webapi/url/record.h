/* A URL's parts as an object, which is several times quicker to make than a plain one. */
#ifndef PH_JS_WEBAPI_URL_RECORD_H
#define PH_JS_WEBAPI_URL_RECORD_H

#include "js/host/host.h"
#include "net/url/url.h"

/* For JS_FreeCString(). Its `at` is NULL if it threw. */
static inline struct ph_span ph_span_of(JSContext *ctx, JSValueConst value)
{
    struct ph_span span = {0};
    span.at = JS_ToCStringLen(ctx, &span.size, value);
    return span;
}

/*
 * Frees `out`, and gives its text if `error` is 0. An invalid text gives undefined, and one that is
 * too long gives null. Any other error throws.
 */
JSValue ph_js_url_result(JSContext *ctx, struct ph_buffer *out, int error);

/* Returns -1 if it threw. */
int ph_js_url_record_class(JSContext *ctx);

/* As native.d.ts describes parse(). */
JSCFunction ph_js_url_parse;

#endif
