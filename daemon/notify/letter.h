/* A message as an e-mail: RFC 5322, in plain text. */
#ifndef PH_DAEMON_NOTIFY_LETTER_H
#define PH_DAEMON_NOTIFY_LETTER_H

#include "daemon/config/channels.h"
#include "daemon/notify/message.h"

void ph_letter_write(struct ph_buffer *out, const struct ph_channel *channel,
                     const struct ph_message *message);

#endif
