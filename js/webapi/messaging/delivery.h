/* When a port's messages reach JavaScript: in Node's visits, or in a browser's tasks. */
#ifndef PH_JS_WEBAPI_MESSAGING_DELIVERY_H
#define PH_JS_WEBAPI_MESSAGING_DELIVERY_H

#include "js/webapi/messaging/activity.h"
#include "js/webapi/messaging/port.h"

struct ph_handle {
    struct ph_js *js;
    struct ph_port *port; /* NULL once it is closed or transferred */
    struct ph_port_owner owner;
    struct ph_activity *activity; /* of its thread */
    struct ph_js_resource resource;
    JSValue self; /* counted only while `resource` is held */
    JSValue callback;
    struct ph_wake wake;
    struct ph_task turn;        /* a browser's task for a message that finds the port idle */
    struct ph_link later_turns; /* and those for the messages that waited */
    size_t later_count;
    size_t allowance; /* what is left of Node's visit */
    bool started, delivering, told_of_end;
    bool quitting; /* no new visit begins */
};

/* Joins its runtime's loop, unreferenced. Its port tells it of news once `owner` owns that. */
void ph_delivery_start(struct ph_handle *handle);
void ph_delivery_stop(struct ph_handle *handle);

#endif
