/* What the files of native:tls share. */
#ifndef PH_JS_WEBAPI_TLS_BINDING_H
#define PH_JS_WEBAPI_TLS_BINDING_H

#include "base/buffer.h"
#include "js/webapi/crypto/errors.h"
#include "js/webapi/tls/libssl.h"

#define PH_TLS_SYSTEM_BUNDLE "/etc/ssl/certs/ca-certificates.crt"

enum ph_tls_event {
    PH_TLS_DATA,
    PH_TLS_STARTED,
    PH_TLS_SECURE,
    PH_TLS_END,
    PH_TLS_FAILED,
    PH_TLS_HELLO,
    PH_TLS_KEYLOG,
    PH_TLS_SESSION,
    PH_TLS_STAPLE,
};

/* ---- Arguments (arguments.c) ---- */

enum { PH_TLS_ARGUMENTS = 3 };

/* A value of any type, read without running a script. */
struct ph_tls_argument {
    JSValueConst value;
    const uint8_t *bytes; /* of a string or a typed array, else NULL; valid until a script runs */
    size_t size;
    const char *text; /* "" unless it is a string */
    int64_t number;   /* 0 unless it is a number or true */
};

/* Fills in all PH_TLS_ARGUMENTS. Returns false if it threw; free them either way. */
bool ph_tls_read_arguments(JSContext *ctx, int argc, JSValueConst *argv,
                           struct ph_tls_argument *args);
void ph_tls_free_arguments(JSContext *ctx, struct ph_tls_argument *args);

/* ---- Contexts (context.c) ---- */

int ph_tls_define_context(JSContext *ctx);
JSCFunction ph_tls_new_context;

/* Borrowed. Returns NULL if it threw. */
SSL_CTX *ph_tls_context_of(JSContext *ctx, JSValueConst value);

/* ---- Sessions (session.c) ---- */

struct ph_tls_session {
    SSL *ssl; /* NULL once closed */
    JSContext *ctx;
    JSValue events, find_psk;
    unsigned watched; /* a bit for each event */

    const uint8_t *input; /* borrowed during advance(), or else in `kept` */
    size_t input_size;
    struct ph_buffer kept, output, protocols;
    SSL_SESSION *found; /* for the ID in the ClientHello */

    bool busy, closing; /* a script that runs inside a method can do no more than close it */
    bool greeted, used_psk, over;
};

int ph_tls_define_session(JSContext *ctx);
JSCFunction ph_tls_new_session;

/* ---- What OpenSSL calls during a handshake (handshake.c) ---- */

void ph_tls_install_callbacks(SSL_CTX *context);
void ph_tls_use_psk(struct ph_tls_session *session);

/* Takes over `value`. */
void ph_tls_report(struct ph_tls_session *session, enum ph_tls_event event, JSValue value);

/* ---- What a handshake has settled (details.c) ---- */

enum ph_tls_detail {
    PH_TLS_VERIFY_ERROR,
    PH_TLS_CERTIFICATES,
    PH_TLS_SERVERNAME,
    PH_TLS_PROTOCOL,
    PH_TLS_VERSION,
    PH_TLS_CIPHER,
    PH_TLS_EPHEMERAL_KEY,
    PH_TLS_SHARED_SIGALGS,
    PH_TLS_FINISHED,
    PH_TLS_SAVED_SESSION,
    PH_TLS_TICKET,
    PH_TLS_IS_REUSED,
    PH_TLS_KEYING_MATERIAL,
    PH_TLS_DETAILS,
};

JSValue ph_tls_detail(const struct ph_tls_session *session, enum ph_tls_detail detail,
                      const struct ph_tls_argument *args);

JSValue ph_tls_session_bytes(JSContext *ctx, const SSL_SESSION *saved);

#endif
