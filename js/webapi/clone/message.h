/* A value outside any runtime: what structuredClone() and postMessage() make of it. */
#ifndef PH_JS_WEBAPI_CLONE_MESSAGE_H
#define PH_JS_WEBAPI_CLONE_MESSAGE_H

#include "js/host/host.h"

struct ph_clone_attachment;

struct ph_clone_attachment_type {
    /* Makes its value. If that takes `data` over, it sets `data` to NULL. */
    JSValue (*open)(JSContext *ctx, struct ph_clone_attachment *attachment);
    void (*drop)(void *data);
};

/* What travels beside the bytes: a transferred buffer or port, or shared memory. */
struct ph_clone_attachment {
    const struct ph_clone_attachment_type *type;
    void *data;
    size_t size;
    int64_t max_size; /* of a resizable buffer, else -1 */
};

struct ph_message {
    struct ph_link link;
    int kind; /* for its sender and receiver to agree on */
    struct ph_clone_attachment *attachments;
    size_t attachment_count;
    size_t transferred; /* how many of them, from the first, are the transfer list */
    size_t size;
    uint8_t bytes[];
};

/* ---- message.c ---- */

/* A message of plain bytes. Returns NULL if memory ran out. */
struct ph_message *ph_message_new(int kind, const void *bytes, size_t size);

/* Only for a message that transfers nothing. Returns NULL if memory ran out. */
struct ph_message *ph_message_copy(const struct ph_message *message);

void ph_message_free(struct ph_message *message);
void ph_clone_drop_attachments(struct ph_clone_attachment *attachments, size_t count);

/* Each of these fills in `attachment`, and returns -1 if it threw. The first detaches the buffer.
 */
int ph_clone_move_buffer(JSContext *ctx, JSValueConst buffer,
                         struct ph_clone_attachment *attachment);
int ph_clone_share_buffer(JSContext *ctx, JSValueConst buffer,
                          struct ph_clone_attachment *attachment);

/* ---- write.c ---- */

/* `transfer` is undefined, or what transfersOf() of transfer.js returned. NULL if it threw. */
struct ph_message *ph_message_write(JSContext *ctx, JSValueConst value, JSValueConst transfer);

/* ---- read.c ---- */

/* Once for each message. Sets `transferred` to an array of what was, or to undefined. */
JSValue ph_message_read(JSContext *ctx, struct ph_message *message, JSValue *transferred);

#endif
