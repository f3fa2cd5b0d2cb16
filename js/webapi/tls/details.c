/* What a handshake has settled. */
#include "js/webapi/tls/binding.h"

#define LIST(ctx, ...)                                                                             \
    JS_NewArrayFrom(ctx, sizeof((JSValue[]){__VA_ARGS__}) / sizeof(JSValue),                       \
                    (JSValue[]){__VA_ARGS__})

static JSValue text_or_nothing(JSContext *ctx, const char *text)
{
    return text ? JS_NewString(ctx, text) : JS_UNDEFINED;
}

static JSValue bytes_or_nothing(JSContext *ctx, const void *bytes, size_t size)
{
    return size ? ph_js_new_bytes(ctx, bytes, size) : JS_UNDEFINED;
}

/* Frees what an i2d_ function has made. */
static JSValue take_der(JSContext *ctx, uint8_t *der, int size)
{
    JSValue bytes = bytes_or_nothing(ctx, der, size > 0 ? (size_t)size : 0);
    ph_crypto.CRYPTO_free(der, NULL, 0);
    return bytes;
}

JSValue ph_tls_session_bytes(JSContext *ctx, const SSL_SESSION *saved)
{
    uint8_t *der = NULL;
    int size = saved ? ph_ssl.i2d_SSL_SESSION(saved, &der) : 0;
    return take_der(ctx, der, size);
}

static JSValue verify_error(const struct ph_tls_session *session)
{
    const SSL *ssl = session->ssl;
    const SSL_CIPHER *cipher = ph_ssl.SSL_get_current_cipher(ssl);
    /* TLS 1.3 counts a pre-shared key as a resumed session. */
    bool by_psk = (cipher && ph_ssl.SSL_CIPHER_get_auth_nid(cipher) == NID_auth_psk) ||
                  (session->used_psk && ph_ssl.SSL_session_reused(ssl));
    long result = ph_ssl.SSL_get0_peer_certificate(ssl) ? ph_ssl.SSL_get_verify_result(ssl)
                  : by_psk                              ? X509_V_OK
                                                        : X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT;
    if (result == X509_V_OK)
        return JS_UNDEFINED;
    JSContext *ctx = session->ctx;
    return LIST(ctx, JS_NewInt64(ctx, result),
                JS_NewString(ctx, ph_ssl.X509_verify_cert_error_string(result)));
}

static JSValue certificates(JSContext *ctx, SSL *ssl, bool of_peer, int64_t most)
{
    X509 *first = of_peer ? ph_ssl.SSL_get0_peer_certificate(ssl) : ph_ssl.SSL_get_certificate(ssl);
    STACK_OF(X509) *sent = NULL, *chain = NULL;
    if (first && most > 1) {
        if (of_peer)
            sent = ph_ssl.SSL_get_peer_cert_chain(ssl);
        else
            SSL_get0_chain_certs(ssl, &sent);
        /* This finds as much of the chain as there is, whether it can be trusted or not. */
        X509_STORE_CTX *search = ph_ssl.X509_STORE_CTX_new();
        X509_STORE *store = ph_ssl.SSL_CTX_get_cert_store(ph_ssl.SSL_get_SSL_CTX(ssl));
        if (search && ph_ssl.X509_STORE_CTX_init(search, store, first, sent)) {
            ph_ssl.X509_verify_cert(search);
            chain = ph_ssl.X509_STORE_CTX_get1_chain(search);
        }
        ph_ssl.X509_STORE_CTX_free(search);
    }
    JSValue list = JS_NewArray(ctx);
    X509 *each = JS_IsException(list) ? NULL : first;
    for (int i = 0; each && i < most;
         each = ph_crypto.OPENSSL_sk_value((OPENSSL_STACK *)chain, ++i)) {
        uint8_t *der = NULL;
        int size = ph_crypto.i2d_X509(each, &der);
        JS_DefinePropertyValueUint32(ctx, list, (uint32_t)i, take_der(ctx, der, size),
                                     JS_PROP_C_W_E);
    }
    ph_crypto_free_certificates(chain);
    return list;
}

static JSValue protocol(JSContext *ctx, const SSL *ssl)
{
    const uint8_t *name;
    unsigned size;
    ph_ssl.SSL_get0_alpn_selected(ssl, &name, &size);
    return size ? JS_NewStringLen(ctx, (const char *)name, size) : JS_UNDEFINED;
}

static JSValue cipher_names(JSContext *ctx, const SSL_CIPHER *cipher)
{
    return !cipher ? JS_UNDEFINED
                   : LIST(ctx, JS_NewString(ctx, ph_ssl.SSL_CIPHER_get_name(cipher)),
                          text_or_nothing(ctx, ph_ssl.SSL_CIPHER_standard_name(cipher)),
                          JS_NewString(ctx, ph_ssl.SSL_CIPHER_get_version(cipher)));
}

static JSValue ephemeral_key(JSContext *ctx, SSL *ssl)
{
    EVP_PKEY *key = NULL;
    if (!SSL_get_peer_tmp_key(ssl, &key))
        return JS_UNDEFINED;
    char group[64] = "";
    ph_ssl.EVP_PKEY_get_group_name(key, group, sizeof(group), NULL);
    JSValue parts = LIST(ctx, text_or_nothing(ctx, ph_ssl.EVP_PKEY_get0_type_name(key)),
                         JS_NewInt32(ctx, ph_ssl.EVP_PKEY_get_bits(key)), JS_NewString(ctx, group));
    ph_crypto.EVP_PKEY_free(key);
    return parts;
}

static JSValue shared_sigalgs(JSContext *ctx, SSL *ssl)
{
    JSValue list = JS_NewArray(ctx);
    int signature, hash;
    for (int i = 0; !JS_IsException(list) &&
                    ph_ssl.SSL_get_shared_sigalgs(ssl, i, &signature, &hash, NULL, NULL, NULL);
         i++)
        JS_DefinePropertyValueUint32(ctx, list, (uint32_t)i,
                                     LIST(ctx, text_or_nothing(ctx, ph_ssl.OBJ_nid2sn(signature)),
                                          text_or_nothing(ctx, ph_ssl.OBJ_nid2sn(hash))),
                                     JS_PROP_C_W_E);
    return list;
}

static JSValue finished(JSContext *ctx, const SSL *ssl, bool of_peer)
{
    uint8_t bytes[EVP_MAX_MD_SIZE];
    size_t size = (of_peer ? ph_ssl.SSL_get_peer_finished : ph_ssl.SSL_get_finished)(ssl, bytes,
                                                                                     sizeof(bytes));
    return bytes_or_nothing(ctx, bytes, size <= sizeof(bytes) ? size : 0);
}

static JSValue ticket(JSContext *ctx, const SSL_SESSION *saved)
{
    const uint8_t *bytes = NULL;
    size_t size = 0;
    if (saved)
        ph_ssl.SSL_SESSION_get0_ticket(saved, &bytes, &size);
    return bytes_or_nothing(ctx, bytes, size);
}

static JSValue keying_material(JSContext *ctx, SSL *ssl, const struct ph_tls_argument *args)
{
    size_t size = (size_t)args[0].number;
    if (args[0].number < 1 || size > UINT16_MAX || !ph_ssl.SSL_get_current_cipher(ssl))
        return JS_ThrowRangeError(ctx, "That much keying material cannot be exported");
    uint8_t *bytes = js_malloc(ctx, size);
    if (!bytes)
        return JS_EXCEPTION;
    if (ph_ssl.SSL_export_keying_material(ssl, bytes, size, (const char *)args[1].bytes,
                                          args[1].size, args[2].bytes, args[2].size,
                                          args[2].bytes != NULL) == 1)
        return ph_js_view_of(ctx, ph_js_buffer_over(ctx, bytes, size));
    js_free(ctx, bytes);
    return ph_js_throw_openssl(ctx, "SSL_export_keying_material");
}

JSValue ph_tls_detail(const struct ph_tls_session *session, enum ph_tls_detail detail,
                      const struct ph_tls_argument *args)
{
    JSContext *ctx = session->ctx;
    SSL *ssl = session->ssl;
    switch (detail) {
    case PH_TLS_VERIFY_ERROR:
        return verify_error(session);
    case PH_TLS_CERTIFICATES:
        return certificates(ctx, ssl, args[0].number, args[1].number);
    case PH_TLS_SERVERNAME:
        return text_or_nothing(ctx, ph_ssl.SSL_get_servername(ssl, TLSEXT_NAMETYPE_host_name));
    case PH_TLS_PROTOCOL:
        return protocol(ctx, ssl);
    case PH_TLS_VERSION:
        return JS_NewString(ctx, ph_ssl.SSL_get_version(ssl));
    case PH_TLS_CIPHER:
        return cipher_names(ctx, ph_ssl.SSL_get_current_cipher(ssl));
    case PH_TLS_EPHEMERAL_KEY:
        return ephemeral_key(ctx, ssl);
    case PH_TLS_SHARED_SIGALGS:
        return shared_sigalgs(ctx, ssl);
    case PH_TLS_FINISHED:
        return finished(ctx, ssl, args[0].number);
    case PH_TLS_SAVED_SESSION:
        return ph_tls_session_bytes(ctx, ph_ssl.SSL_get_session(ssl));
    case PH_TLS_TICKET:
        return ticket(ctx, ph_ssl.SSL_get_session(ssl));
    case PH_TLS_IS_REUSED:
        return JS_NewBool(ctx, ph_ssl.SSL_session_reused(ssl));
    default:
        return keying_material(ctx, ssl, args);
    }
}
