/* The arguments and results that the bindings of TCP and UDP share. */
#ifndef PH_JS_NODE_NET_VALUES_H
#define PH_JS_NODE_NET_VALUES_H

#include "js/host/host.h"

/* Converts nothing, so that no script runs. Anything but a small number or a boolean is 0. */
int ph_js_int_of(JSValueConst value);

/* From a NetAddress of native.d.ts. Returns 0 or -EINVAL. */
int ph_js_read_address(JSContext *ctx, JSValueConst value, struct ph_address *address);

JSValue ph_js_address_value(JSContext *ctx, const struct ph_address *address);

#endif
