/* What OpenSSL calls during a handshake. It is noted as events, for JavaScript to hear later. */
#include <string.h>

#include "js/webapi/tls/binding.h"

static struct ph_tls_session *session_of(const SSL *ssl)
{
    return SSL_get_app_data(ssl);
}

static bool watches(const struct ph_tls_session *session, enum ph_tls_event event)
{
    return session->watched & 1U << event;
}

void ph_tls_report(struct ph_tls_session *session, enum ph_tls_event event, JSValue value)
{
    JSContext *ctx = session->ctx;
    int64_t length = 0;
    if (JS_IsException(value) || JS_GetLength(ctx, session->events, &length) < 0) {
        JS_FreeValue(ctx, value);
        session->over = true;
        return;
    }
    JS_DefinePropertyValueUint32(ctx, session->events, (uint32_t)length, JS_NewInt32(ctx, event),
                                 JS_PROP_C_W_E);
    JS_DefinePropertyValueUint32(ctx, session->events, (uint32_t)length + 1, value, JS_PROP_C_W_E);
}

static void on_progress(const SSL *ssl, int where, int result)
{
    (void)result;
    if (where & SSL_CB_HANDSHAKE_START)
        ph_tls_report(session_of(ssl), PH_TLS_STARTED, JS_UNDEFINED);
    /* A server's request for another handshake counts as a finished one. */
    if (where & SSL_CB_HANDSHAKE_DONE && !ph_ssl.SSL_renegotiate_pending(ssl))
        ph_tls_report(session_of(ssl), PH_TLS_SECURE, JS_UNDEFINED);
}

static JSValue extension(JSContext *ctx, SSL *ssl, unsigned type)
{
    const uint8_t *bytes;
    size_t size;
    return ph_ssl.SSL_client_hello_get0_ext(ssl, type, &bytes, &size)
               ? ph_js_new_bytes(ctx, bytes, size)
               : JS_UNDEFINED;
}

static int on_hello(SSL *ssl, int *alert, void *unused)
{
    (void)alert, (void)unused;
    struct ph_tls_session *session = session_of(ssl);
    if (session->greeted || !watches(session, PH_TLS_HELLO))
        return SSL_CLIENT_HELLO_SUCCESS;
    session->greeted = true;
    JSContext *ctx = session->ctx;
    const uint8_t *id;
    size_t size = ph_ssl.SSL_client_hello_get0_session_id(ssl, &id);
    JSValue parts[] = {
        ph_js_new_bytes(ctx, id, size),
        extension(ctx, ssl, TLSEXT_TYPE_server_name),
        extension(ctx, ssl, TLSEXT_TYPE_application_layer_protocol_negotiation),
        extension(ctx, ssl, TLSEXT_TYPE_session_ticket),
        extension(ctx, ssl, TLSEXT_TYPE_status_request),
    };
    ph_tls_report(session, PH_TLS_HELLO, JS_NewArrayFrom(ctx, PH_COUNT(parts), parts));
    return SSL_CLIENT_HELLO_RETRY;
}

/* Only a name that the server acknowledges is kept in the session. */
static int on_servername(SSL *ssl, int *alert, void *unused)
{
    (void)ssl, (void)alert, (void)unused;
    return SSL_TLSEXT_ERR_OK;
}

/* The server's order counts. OpenSSL has checked the client's list, but nobody the server's. */
static int choose_protocol(SSL *ssl, const uint8_t **chosen, uint8_t *size, const uint8_t *offered,
                           unsigned offered_size, void *unused)
{
    (void)unused;
    const struct ph_buffer *list = &session_of(ssl)->protocols;
    const uint8_t *ours = (const uint8_t *)list->bytes;
    for (size_t at = 0; at < list->size && at + ours[at] < list->size; at += ours[at] + 1U)
        for (const uint8_t *name = offered; name < offered + offered_size; name += *name + 1)
            if (*name == ours[at] && memcmp(name, ours + at, *name + 1U) == 0) {
                *chosen = name + 1;
                *size = *name;
                return SSL_TLSEXT_ERR_OK;
            }
    return list->size ? SSL_TLSEXT_ERR_ALERT_FATAL : SSL_TLSEXT_ERR_NOACK;
}

static int on_status(SSL *ssl, void *unused)
{
    (void)unused;
    const uint8_t *response = NULL;
    long size = SSL_get_tlsext_status_ocsp_resp(ssl, &response);
    if (ph_ssl.SSL_is_server(ssl))
        return response ? SSL_TLSEXT_ERR_OK : SSL_TLSEXT_ERR_NOACK;
    struct ph_tls_session *session = session_of(ssl);
    ph_tls_report(session, PH_TLS_STAPLE,
                  response ? ph_js_new_bytes(session->ctx, response, (size_t)size) : JS_UNDEFINED);
    return 1;
}

static void on_key(const SSL *ssl, const char *line)
{
    struct ph_tls_session *session = session_of(ssl);
    if (watches(session, PH_TLS_KEYLOG))
        ph_tls_report(session, PH_TLS_KEYLOG, JS_NewString(session->ctx, line));
}

static int on_new_session(SSL *ssl, SSL_SESSION *saved)
{
    struct ph_tls_session *session = session_of(ssl);
    if (!watches(session, PH_TLS_SESSION))
        return 0;
    unsigned size;
    const uint8_t *id = ph_ssl.SSL_SESSION_get_id(saved, &size);
    JSValue parts[] = {ph_js_new_bytes(session->ctx, id, size),
                       ph_tls_session_bytes(session->ctx, saved)};
    ph_tls_report(session, PH_TLS_SESSION, JS_NewArrayFrom(session->ctx, PH_COUNT(parts), parts));
    return 0;
}

static SSL_SESSION *find_session(SSL *ssl, const uint8_t *id, int size, int *copy)
{
    (void)id, (void)size;
    *copy = 1;
    return session_of(ssl)->found;
}

/* As in Node, a ticket that worked is not replaced. */
static SSL_TICKET_RETURN on_ticket(SSL *ssl, SSL_SESSION *saved, const uint8_t *key_name,
                                   size_t size, SSL_TICKET_STATUS status, void *unused)
{
    (void)ssl, (void)saved, (void)key_name, (void)size, (void)unused;
    return status == SSL_TICKET_SUCCESS || status == SSL_TICKET_SUCCESS_RENEW
               ? SSL_TICKET_RETURN_USE
               : SSL_TICKET_RETURN_IGNORE_RENEW;
}

void ph_tls_install_callbacks(SSL_CTX *context)
{
    ph_ssl.SSL_CTX_set_info_callback(context, on_progress);
    ph_ssl.SSL_CTX_set_client_hello_cb(context, on_hello, NULL);
    SSL_CTX_set_tlsext_servername_callback(context, on_servername);
    ph_ssl.SSL_CTX_set_alpn_select_cb(context, choose_protocol, NULL);
    SSL_CTX_set_tlsext_status_cb(context, on_status);
    ph_ssl.SSL_CTX_set_keylog_callback(context, on_key);
    ph_ssl.SSL_CTX_sess_set_new_cb(context, on_new_session);
    ph_ssl.SSL_CTX_sess_set_get_cb(context, find_session);
    ph_ssl.SSL_CTX_set_session_ticket_cb(context, NULL, on_ticket, NULL);
}

/* ---- Pre-shared keys, for which OpenSSL cannot wait ---- */

/* A server has no `identity` to fill in. Returns the key's size, or 0 if there is none. */
static unsigned find_psk(SSL *ssl, const char *name, char *identity, unsigned identity_room,
                         uint8_t *key, unsigned key_room)
{
    struct ph_tls_session *session = session_of(ssl);
    JSContext *ctx = session->ctx;
    JSValue question[] = {name ? JS_NewString(ctx, name) : JS_NULL, JS_NewUint32(ctx, key_room),
                          JS_NewUint32(ctx, identity_room)};
    JSValue answer = JS_Call(ctx, session->find_psk, JS_UNDEFINED, PH_COUNT(question), question);
    JSValue parts[] = {JS_UNDEFINED, JS_UNDEFINED};
    for (uint32_t i = 0; JS_IsArray(answer) && i < PH_COUNT(parts); i++)
        parts[i] = JS_GetPropertyUint32(ctx, answer, i);
    struct ph_tls_argument args[PH_TLS_ARGUMENTS];
    bool fits = ph_tls_read_arguments(ctx, PH_COUNT(parts), parts, args) && args[0].size &&
                args[0].size <= key_room && strlen(args[1].text) <= identity_room;
    if (fits)
        memcpy(key, args[0].bytes, args[0].size);
    if (fits && identity)
        memcpy(identity, args[1].text, strlen(args[1].text) + 1);
    session->used_psk |= fits;
    ph_tls_free_arguments(ctx, args);
    JS_FreeValue(ctx, parts[0]);
    JS_FreeValue(ctx, parts[1]);
    JS_FreeValue(ctx, answer);
    JS_FreeValue(ctx, question[0]);
    return fits ? (unsigned)args[0].size : 0;
}

static unsigned find_client_psk(SSL *ssl, const char *identity, uint8_t *key, unsigned key_room)
{
    return find_psk(ssl, identity, NULL, 0, key, key_room);
}

void ph_tls_use_psk(struct ph_tls_session *session)
{
    ph_ssl.SSL_set_psk_client_callback(session->ssl, find_psk);
    ph_ssl.SSL_set_psk_server_callback(session->ssl, find_client_psk);
}
