/* Queues of messages between any two threads. One lock guards them all. */
#ifndef PH_JS_WEBAPI_MESSAGING_PORT_H
#define PH_JS_WEBAPI_MESSAGING_PORT_H

#include <pthread.h>

#include "js/webapi/clone/message.h"

extern pthread_mutex_t ph_ports_lock;

enum ph_message_kind {
    PH_MESSAGE_VALUE,
    PH_MESSAGE_FAILURE, /* a value too: what a worker did not catch */
    /* The rest are plain bytes. */
    PH_MESSAGE_ONLINE,
    PH_MESSAGE_STDOUT,
    PH_MESSAGE_STDERR,
    PH_MESSAGE_EXIT, /* an int32_t */
    /* These two are never queued. */
    PH_MESSAGE_CLOSE,
    PH_MESSAGE_UNREADABLE,
};

/* One end of a channel. It belongs to a runtime, or to the message that carries it. */
struct ph_port;

/* Told, with the lock held and on the sender's thread, that its port has news. */
struct ph_port_owner {
    void (*notify)(struct ph_port_owner *owner);
};

/* Each returns NULL or false if memory ran out. */
bool ph_port_pair(struct ph_port *ports[2]);
struct ph_port *ph_port_broadcast(const char *name, size_t size);

/* `owner` may be NULL. A new one is notified if there is news already. */
void ph_port_own(struct ph_port *port, struct ph_port_owner *owner);

/* Gives the message to the port's peer, or a copy to each port of its name. */
bool ph_port_post(struct ph_port *port, struct ph_message *message);

/* With the lock held: queues a message at the port itself, or hands it back if that is closed. */
struct ph_message *ph_port_push(struct ph_port *port, struct ph_message *message);

/* What ph_port_take() left behind. */
struct ph_port_news {
    size_t waiting;
    bool ended; /* nothing waits, and the peer has closed */
};

/* Takes the oldest message, if `wanted` and there is one. */
struct ph_message *ph_port_take(struct ph_port *port, bool wanted, struct ph_port_news *news);

/* Drops its messages, tells its peer, and lets go of it. */
void ph_port_close(struct ph_port *port);

/* For one who pushes to a port that another may close. */
void ph_port_keep(struct ph_port *port);
void ph_port_release(struct ph_port *port);

#endif
