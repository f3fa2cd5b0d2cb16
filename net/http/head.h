/* A response's status line and headers, collected line by line. */
#ifndef PH_NET_HTTP_HEAD_H
#define PH_NET_HTTP_HEAD_H

#include "base/buffer.h"
#include "phased.h"

enum { PH_HTTP_HEAD_LIMIT = 128 << 10 };

/* Zeroed to begin with. Its memory serves one response after another. */
struct ph_http_head {
    struct ph_buffer text; /* the status text, then each name and value, all ending in NUL */
    struct ph_http_header *headers; /* set once it is complete */
    size_t count, room;
    size_t received; /* interim responses included */
    int status;
};

void ph_http_head_reset(struct ph_http_head *head);
void ph_http_head_free(struct ph_http_head *head);

/* Returns 1 once a final response's head is complete, else 0, -EMSGSIZE, -EBADMSG or -ENOMEM. */
int ph_http_head_add(struct ph_http_head *head, const char *line, size_t size);

/* The value of a complete head's first such header, or NULL. */
const char *ph_http_head_find(const struct ph_http_head *head, const char *name);

#endif
