/* One try at handing one message to one channel. */
#ifndef PH_DAEMON_NOTIFY_DELIVERY_H
#define PH_DAEMON_NOTIFY_DELIVERY_H

#include "daemon/config/channels.h"
#include "daemon/notify/message.h"

#define PH_DELIVERY_TIMEOUT (30 * PH_SECOND)

struct ph_delivery_result {
    bool ok;
    bool rejected;      /* the fault may lie in this very message */
    uint64_t wait;      /* that the service asks for before the next request, or 0 */
    const char *reason; /* of a failure; after a success, a warning or "". It is not masked. */
};

struct ph_delivery {
    struct ph_loop *loop;
    /* Called once, perhaps before the start has returned. */
    void (*on_end)(struct ph_delivery *delivery, const struct ph_delivery_result *result);
    /* The transport sets these. A delivery that is cancelled does not call on_end. */
    void (*cancel)(void *transfer);
    void *transfer;
};

/* The two transports. They copy what they need of the channel and the message. */
void ph_post_start(struct ph_delivery *delivery, const struct ph_channel *channel,
                   const struct ph_message *message);
void ph_mail_start(struct ph_delivery *delivery, const struct ph_channel *channel,
                   const struct ph_message *message);

#endif
