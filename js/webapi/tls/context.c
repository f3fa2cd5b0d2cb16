/* A TlsContext: the certificates, keys and settings that connections share. */
#include <string.h>

#include "js/webapi/tls/binding.h"
#include "net/http/trust.h"

enum { KEY_PART = 16, MIN_DH_BITS = 1024 };

static JSClassID class_id;

/* ---- Whom it trusts ---- */

static struct ph_http_trust trust;
static X509_STORE *shared_roots;

static X509_STORE *new_roots(void)
{
    X509_STORE *store = ph_ssl.X509_STORE_new();
    if (store && trust.size)
        ph_ssl.X509_STORE_load_file(store, trust.path);
    if (store && trust.folder)
        ph_ssl.X509_STORE_load_path(store, trust.folder);
    ph_crypto.ERR_clear_error();
    return store;
}

static void gather_roots(void)
{
    ph_http_trust_gather(&trust, PH_TLS_SYSTEM_BUNDLE, "/etc/ssl/certs");
    shared_roots = new_roots();
}

static JSValue add_roots(JSContext *ctx, SSL_CTX *context)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, gather_roots);
    if (!shared_roots)
        return JS_ThrowOutOfMemory(ctx);
    ph_ssl.SSL_CTX_set1_cert_store(context, shared_roots);
    SSL_CTX_set_app_data(context, shared_roots);
    return JS_NewString(ctx, trust.problem);
}

/* A store that may be changed without any other context trusting more. May be NULL. */
static X509_STORE *own_store(SSL_CTX *context)
{
    if (SSL_CTX_get_app_data(context)) {
        X509_STORE *store = new_roots();
        if (!store)
            return NULL;
        ph_ssl.SSL_CTX_set_cert_store(context, store);
        SSL_CTX_set_app_data(context, NULL);
    }
    return ph_ssl.SSL_CTX_get_cert_store(context);
}

static bool add_authorities(SSL_CTX *context, STACK_OF(X509) * certificates)
{
    X509 *each;
    for (int i = 0; (each = ph_crypto.OPENSSL_sk_value((OPENSSL_STACK *)certificates, i)); i++) {
        X509_STORE *store = own_store(context);
        if (!store || !ph_ssl.X509_STORE_add_cert(store, each) ||
            !ph_ssl.SSL_CTX_add_client_CA(context, each))
            return false;
    }
    return true;
}

/* As in Node, a text with no certificate adds none. */
static bool add_ca(SSL_CTX *context, const struct ph_tls_argument *pem)
{
    STACK_OF(X509) *certificates = ph_crypto_read_certificates(pem->bytes, pem->size);
    bool ok = add_authorities(context, certificates);
    ph_crypto_free_certificates(certificates);
    return ok;
}

static bool add_crls(SSL_CTX *context, const struct ph_tls_argument *pem)
{
    X509_STORE *store = own_store(context);
    BIO *reader = store ? ph_crypto_reader(pem->bytes, pem->size) : NULL;
    bool added = false;
    X509_CRL *crl;
    while (reader &&
           (crl = ph_ssl.PEM_read_bio_X509_CRL(reader, NULL, ph_crypto_give_passphrase, NULL))) {
        added |= ph_ssl.X509_STORE_add_crl(store, crl);
        ph_ssl.X509_CRL_free(crl);
    }
    ph_crypto.BIO_free(reader);
    ph_crypto.ERR_clear_error();
    return added &&
           ph_ssl.X509_STORE_set_flags(store, X509_V_FLAG_CRL_CHECK | X509_V_FLAG_CRL_CHECK_ALL);
}

/* ---- Who it is ---- */

static bool set_certificate(SSL_CTX *context, const struct ph_tls_argument *pem)
{
    STACK_OF(X509) *chain = ph_crypto_read_certificates(pem->bytes, pem->size);
    X509 *own = chain ? ph_ssl.OPENSSL_sk_shift((OPENSSL_STACK *)chain) : NULL;
    bool ok =
        own && ph_ssl.SSL_CTX_use_certificate(context, own) &&
        (!ph_crypto.OPENSSL_sk_num((OPENSSL_STACK *)chain) || SSL_CTX_set1_chain(context, chain));
    ph_crypto.X509_free(own);
    ph_crypto_free_certificates(chain);
    return ok;
}

static bool set_key(SSL_CTX *context, const struct ph_tls_argument *args)
{
    EVP_PKEY *key = ph_crypto_read_private_key(args[0].bytes, args[0].size,
                                               (struct ph_passphrase){args[1].text, args[1].size});
    bool ok = key && ph_ssl.SSL_CTX_use_PrivateKey(context, key);
    ph_crypto.EVP_PKEY_free(key);
    return ok;
}

static JSValue throw_pkcs12(JSContext *ctx, const char *missing)
{
    struct ph_crypto_errors errors = ph_crypto_take_errors();
    const char *reason = errors.count ? ph_crypto.ERR_reason_error_string(errors.codes[0]) : NULL;
    if (!errors.count || ERR_GET_REASON(errors.codes[0]) != ERR_R_UNSUPPORTED)
        return reason ? JS_ThrowPlainError(ctx, "%s", reason)
                      : JS_ThrowPlainError(ctx, "Unable to load %s from PFX data", missing);
    JSValue error = JS_NewPlainError(ctx, "Unsupported PKCS12 PFX data");
    if (JS_IsException(error))
        return error;
    JS_DefinePropertyValueStr(ctx, error, "code",
                              JS_NewString(ctx, "ERR_CRYPTO_UNSUPPORTED_OPERATION"), JS_PROP_C_W_E);
    return JS_Throw(ctx, error);
}

static JSValue load_pkcs12(JSContext *ctx, SSL_CTX *context, const struct ph_tls_argument *args)
{
    BIO *reader = ph_crypto_reader(args[0].bytes, args[0].size);
    PKCS12 *archive = reader ? ph_ssl.d2i_PKCS12_bio(reader, NULL) : NULL;
    EVP_PKEY *key = NULL;
    X509 *own = NULL;
    STACK_OF(X509) *chain = NULL;
    bool ok = archive && ph_ssl.PKCS12_parse(archive, args[1].text, &key, &own, &chain) && key &&
              own && ph_ssl.SSL_CTX_use_certificate(context, own) &&
              SSL_CTX_set1_chain(context, chain) && ph_ssl.SSL_CTX_use_PrivateKey(context, key) &&
              add_authorities(context, chain);
    ph_crypto_free_certificates(chain);
    ph_crypto.X509_free(own);
    ph_crypto.EVP_PKEY_free(key);
    ph_ssl.PKCS12_free(archive);
    ph_crypto.BIO_free(reader);
    return ok ? JS_UNDEFINED : throw_pkcs12(ctx, key ? "certificate" : "private key");
}

/* ---- Settings ---- */

/* As in Node, parameters that cannot be read turn DHE off. */
static JSValue set_dh_parameters(JSContext *ctx, SSL_CTX *context,
                                 const struct ph_tls_argument *pem)
{
    SSL_CTX_set_dh_auto(context, !pem->bytes);
    BIO *reader = ph_crypto_reader(pem->bytes, pem->size);
    EVP_PKEY *parameters = reader ? ph_ssl.PEM_read_bio_Parameters(reader, NULL) : NULL;
    ph_crypto.BIO_free(reader);
    if (!parameters)
        return JS_UNDEFINED;
    int bits = ph_ssl.EVP_PKEY_get_bits(parameters);
    if (bits < MIN_DH_BITS || ph_ssl.SSL_CTX_set0_tmp_dh_pkey(context, parameters) != 1) {
        ph_crypto.EVP_PKEY_free(parameters);
        if (bits >= MIN_DH_BITS)
            return ph_js_throw_openssl(ctx, "Error setting temp DH parameter");
    }
    return JS_NewInt32(ctx, bits);
}

/* An empty list is reported as matching nothing, but is still taken. */
static bool set_ciphers(SSL_CTX *context, const char *list, const char *suites)
{
    return (!*suites || ph_ssl.SSL_CTX_set_ciphersuites(context, suites)) &&
           (ph_ssl.SSL_CTX_set_cipher_list(context, list) || !*list);
}

/* Node's are a name and two keys of 16 bytes. OpenSSL's two keys are twice as long. */
static bool set_ticket_keys(SSL_CTX *context, const uint8_t *keys)
{
    uint8_t longer[5][KEY_PART];
    for (size_t i = 0; i < 5; i++)
        memcpy(longer[i], keys + (i + 1) / 2 * KEY_PART, KEY_PART);
    return SSL_CTX_set_tlsext_ticket_keys(context, longer, sizeof(longer));
}

static void get_ticket_keys(SSL_CTX *context, uint8_t keys[5][KEY_PART])
{
    SSL_CTX_get_tlsext_ticket_keys(context, keys, 5L * KEY_PART);
    memcpy(keys[2], keys[3], KEY_PART);
}

enum method {
    SET_VERSIONS,
    SET_CIPHERS,
    SET_SIGALGS,
    SET_CURVES,
    SET_DH,
    SET_OPTIONS,
    SET_ID,
    SET_TIMEOUT,
    ALLOW_PARTIAL,
    SET_CERT,
    SET_KEY,
    LOAD_PKCS12,
    ADD_ROOTS,
    ADD_CA,
    ADD_CRL,
    SET_TICKET_KEYS,
    GET_TICKET_KEYS,
};

static JSValue perform(JSContext *ctx, SSL_CTX *context, enum method method,
                       const struct ph_tls_argument *args)
{
    const char *failure = "The setting was refused";
    uint8_t keys[5][KEY_PART];
    bool ok = true;
    switch (method) {
    case SET_VERSIONS:
        ok = SSL_CTX_set_min_proto_version(context, args[0].number) &&
             SSL_CTX_set_max_proto_version(context, args[1].number);
        break;
    case SET_CIPHERS:
        ok = set_ciphers(context, args[0].text, args[1].text);
        break;
    case SET_SIGALGS:
        ok = SSL_CTX_set1_sigalgs_list(context, args[0].text);
        failure = "Failed to set sigalgs";
        break;
    case SET_CURVES:
        ok = SSL_CTX_set1_groups_list(context, args[0].text);
        ph_crypto.ERR_clear_error();
        failure = "Failed to set ECDH curve";
        break;
    case SET_DH:
        return set_dh_parameters(ctx, context, args);
    case SET_OPTIONS:
        ph_ssl.SSL_CTX_set_options(context, (uint64_t)args[0].number);
        break;
    case SET_ID:
        ok = ph_ssl.SSL_CTX_set_session_id_context(context, args[0].size ? args[0].bytes : keys[0],
                                                   (unsigned)args[0].size);
        break;
    case SET_TIMEOUT:
        ph_ssl.SSL_CTX_set_timeout(context, args[0].number);
        break;
    case ALLOW_PARTIAL:
        ok = ph_ssl.X509_VERIFY_PARAM_set_flags(ph_ssl.SSL_CTX_get0_param(context),
                                                X509_V_FLAG_PARTIAL_CHAIN);
        break;
    case SET_CERT:
        ok = set_certificate(context, args);
        break;
    case SET_KEY:
        ok = set_key(context, args);
        break;
    case LOAD_PKCS12:
        return load_pkcs12(ctx, context, args);
    case ADD_ROOTS:
        return add_roots(ctx, context);
    case ADD_CA:
        ok = add_ca(context, args);
        break;
    case ADD_CRL:
        ok = add_crls(context, args);
        failure = "Failed to parse CRL";
        break;
    case SET_TICKET_KEYS:
        ok = args[0].size == 3UL * KEY_PART && set_ticket_keys(context, args[0].bytes);
        break;
    case GET_TICKET_KEYS:
        get_ticket_keys(context, keys);
        return ph_js_new_bytes(ctx, keys, 3UL * KEY_PART);
    }
    return ok ? JS_UNDEFINED : ph_js_throw_openssl(ctx, failure);
}

static JSValue call_method(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                           int method)
{
    SSL_CTX *context = ph_tls_context_of(ctx, self);
    if (!context)
        return JS_EXCEPTION;
    struct ph_tls_argument args[PH_TLS_ARGUMENTS];
    JSValue result = ph_tls_read_arguments(ctx, argc, argv, args)
                         ? perform(ctx, context, (enum method)method, args)
                         : JS_EXCEPTION;
    ph_tls_free_arguments(ctx, args);
    ph_crypto.ERR_clear_error();
    return result;
}

SSL_CTX *ph_tls_context_of(JSContext *ctx, JSValueConst value)
{
    return JS_GetOpaque2(ctx, value, class_id);
}

JSValue ph_tls_new_context(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    if (!ph_js_need_openssl(ctx, &ph_libssl))
        return JS_EXCEPTION;
    SSL_CTX *context = ph_ssl.SSL_CTX_new(ph_ssl.TLS_method());
    if (!context)
        return ph_js_throw_openssl(ctx, "SSL_CTX_new");
    ph_ssl.SSL_CTX_set_options(context, SSL_OP_ALLOW_CLIENT_RENEGOTIATION);
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
    /* A script keeps sessions itself, or the client does in a ticket, so memory does not grow. */
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_BOTH | SSL_SESS_CACHE_NO_INTERNAL |
                                                SSL_SESS_CACHE_NO_AUTO_CLEAR);
    uint8_t keys[5][KEY_PART];
    get_ticket_keys(context, keys);
    set_ticket_keys(context, (uint8_t *)keys);
    /* Unless it is given an ID, its sessions are its own. The keys' name is random and public. */
    ph_ssl.SSL_CTX_set_session_id_context(context, keys[0], KEY_PART);
    ph_tls_install_callbacks(context);

    JSValue object = JS_NewObjectClass(ctx, class_id);
    if (JS_IsException(object))
        ph_ssl.SSL_CTX_free(context);
    else
        JS_SetOpaque(object, context);
    return object;
}

static void finalize(JSRuntime *rt, JSValueConst object)
{
    (void)rt;
    ph_ssl.SSL_CTX_free(JS_GetOpaque(object, class_id));
}

#define METHOD(name, method) JS_CFUNC_MAGIC_DEF(name, 0, call_method, method)

int ph_tls_define_context(JSContext *ctx)
{
    static const JSClassDef definition = {.class_name = "TlsContext", .finalizer = finalize};
    static const JSCFunctionListEntry methods[] = {
        METHOD("setVersions", SET_VERSIONS),
        METHOD("setCiphers", SET_CIPHERS),
        METHOD("setSigalgs", SET_SIGALGS),
        METHOD("setECDHCurve", SET_CURVES),
        METHOD("setDHParam", SET_DH),
        METHOD("setOptions", SET_OPTIONS),
        METHOD("setSessionIdContext", SET_ID),
        METHOD("setSessionTimeout", SET_TIMEOUT),
        METHOD("setAllowPartialTrustChain", ALLOW_PARTIAL),
        METHOD("setCert", SET_CERT),
        METHOD("setKey", SET_KEY),
        METHOD("loadPKCS12", LOAD_PKCS12),
        METHOD("addRootCerts", ADD_ROOTS),
        METHOD("addCACert", ADD_CA),
        METHOD("addCRL", ADD_CRL),
        METHOD("setTicketKeys", SET_TICKET_KEYS),
        METHOD("getTicketKeys", GET_TICKET_KEYS),
    };
    return ph_js_class(ctx, &class_id, &definition, methods, PH_COUNT(methods));
}
