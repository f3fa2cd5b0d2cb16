/* Hashes and HMAC, for the `digest` operation and for native:crypto. */
#ifndef PH_JS_WEBAPI_CRYPTO_HASH_H
#define PH_JS_WEBAPI_CRYPTO_HASH_H

#include "js/host/host.h"

JSCFunction ph_js_hasher, ph_js_hash;

/* Returns -1 if it threw. */
int ph_js_hasher_class(JSContext *ctx);

#endif
