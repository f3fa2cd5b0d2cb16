/* `channels`: where messages about jobs go. */
#ifndef PH_DAEMON_CONFIG_CHANNELS_H
#define PH_DAEMON_CONFIG_CHANNELS_H

#include "daemon/config/fields.h"

enum ph_channel_type {
    PH_CHANNEL_SLACK,
    PH_CHANNEL_DISCORD,
    PH_CHANNEL_NTFY,
    PH_CHANNEL_WEBHOOK,
    PH_CHANNEL_TELEGRAM,
    PH_CHANNEL_PAGERDUTY,
    PH_CHANNEL_EMAIL,
    PH_CHANNEL_TYPES
};

enum ph_mail_tls {
    PH_TLS_REQUIRED,
    PH_TLS_IF_OFFERED,
    PH_TLS_UNVERIFIED, /* if offered, with any certificate */
    PH_TLS_OFF,
};

struct ph_channel {
    const char *name;
    enum ph_channel_type type;
    uint64_t fingerprint;
    const char *url;   /* NULL for the service's own */
    const char *token; /* Telegram's, or PagerDuty's key */
    const char *chat;
    const char *from, **to;
    size_t to_count;
    enum ph_mail_tls tls;
    const struct ph_channel *next;
};

/* Call it before any job is read. */
void ph_config_read_channels(const struct ph_field *map);

/* Masks their URLs and tokens, also where the config spells them out. */
void ph_config_mask_channels(const struct ph_config *config);

#endif
