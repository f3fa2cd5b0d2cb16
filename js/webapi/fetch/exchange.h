/* The Exchange class of native.d.ts. */
#ifndef PH_JS_WEBAPI_FETCH_EXCHANGE_H
#define PH_JS_WEBAPI_FETCH_EXCHANGE_H

#include "js/host/host.h"

enum { PH_JS_BODY_LIMIT = (1 << 30) - 1 }; /* the engine's longest string */

/* Returns -1 if it threw. */
int ph_js_exchange_class(JSContext *ctx);

/* Starts the request on `loop`. `callbacks` are onResponse and onError. */
JSValue ph_js_exchange_start(JSContext *ctx, struct ph_loop *loop,
                             const struct ph_http_request *request, JSValueConst callbacks[2]);

/* Takes it off its loop, with no callback. */
void ph_js_exchange_stop(JSContext *ctx, JSValueConst exchange);

#endif
