/* What each service's API takes, and how often. */
#ifndef PH_DAEMON_NOTIFY_SERVICES_H
#define PH_DAEMON_NOTIFY_SERVICES_H

#include "daemon/config/channels.h"
#include "daemon/notify/message.h"

struct ph_service_request {
    struct ph_buffer url, body, title;
    struct ph_http_header headers[4];
    size_t header_count;
};

/* The POST for a channel of any type but e-mail. `request` starts zeroed. */
void ph_service_request(struct ph_service_request *request, const struct ph_channel *channel,
                        const struct ph_message *message);
void ph_service_request_free(struct ph_service_request *request);

/* One request in each `interval`, after `burst` more at once. */
struct ph_rate {
    uint64_t interval;
    unsigned burst;
};

struct ph_rate ph_service_rate(const struct ph_channel *channel);

#endif
