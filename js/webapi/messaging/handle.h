/* A port as one runtime holds it. */
#ifndef PH_JS_WEBAPI_MESSAGING_HANDLE_H
#define PH_JS_WEBAPI_MESSAGING_HANDLE_H

#include "js/webapi/messaging/port.h"

/* Takes the port over, even if it throws. */
JSValue ph_handle_new(JSContext *ctx, struct ph_port *port);

/* The handle's port. The second takes it away. Each returns NULL if it threw. */
struct ph_port *ph_handle_port(JSContext *ctx, JSValueConst handle);
struct ph_port *ph_handle_detach(JSContext *ctx, JSValueConst handle);

/* Returns -1 if it threw. */
int ph_clone_move_port(JSContext *ctx, JSValueConst handle, struct ph_clone_attachment *attachment);

#endif
