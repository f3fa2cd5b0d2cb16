/* A TlsSession: OpenSSL between two buffers. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "js/webapi/tls/binding.h"

/* More than a record adds to its plaintext, with any cipher. */
enum { RECORD_OVERHEAD = 128 };

static JSClassID class_id;

/* ---- Ciphertext ---- */

static int give_input(BIO *bio, char *bytes, size_t room, size_t *count)
{
    struct ph_tls_session *session = ph_ssl.BIO_get_data(bio);
    *count = MIN(room, session->input_size);
    if (!*count) {
        ph_ssl.BIO_set_flags(bio, BIO_FLAGS_READ | BIO_FLAGS_SHOULD_RETRY);
        return 0;
    }
    memcpy(bytes, session->input, *count);
    session->input += *count;
    session->input_size -= *count;
    return 1;
}

static int keep_output(BIO *bio, const char *bytes, size_t size, size_t *count)
{
    struct ph_tls_session *session = ph_ssl.BIO_get_data(bio);
    ph_buffer_add(&session->output, bytes, size);
    *count = size;
    return !session->output.failed;
}

static long control(BIO *bio, int command, long number, void *pointer)
{
    (void)bio, (void)number, (void)pointer;
    return command == BIO_CTRL_FLUSH;
}

static BIO_METHOD *buffers;

static void define_buffers(void)
{
    if (!(buffers = ph_ssl.BIO_meth_new(BIO_TYPE_SOURCE_SINK, "phased")))
        return;
    ph_ssl.BIO_meth_set_read_ex(buffers, give_input);
    ph_ssl.BIO_meth_set_write_ex(buffers, keep_output);
    ph_ssl.BIO_meth_set_ctrl(buffers, control);
}

static bool only_waits(const struct ph_tls_session *session)
{
    int reason = ph_ssl.SSL_get_error(session->ssl, 0);
    return reason == SSL_ERROR_WANT_READ || reason == SSL_ERROR_WANT_CLIENT_HELLO_CB;
}

/* Each record is an event of its own, as it is a chunk of its own in Node. */
static void read_records(struct ph_tls_session *session)
{
    JSContext *ctx = session->ctx;
    uint8_t record[SSL3_RT_MAX_PLAIN_LENGTH];
    size_t size;
    while (ph_ssl.SSL_read_ex(session->ssl, record, sizeof(record), &size)) {
        ph_tls_report(session, PH_TLS_DATA, JS_NewArrayBufferCopy(ctx, record, size));
        if (!session->input_size && !ph_ssl.SSL_has_pending(session->ssl))
            return;
    }
    if (only_waits(session))
        return;
    session->over = true;
    if (ph_ssl.SSL_get_error(session->ssl, 0) == SSL_ERROR_ZERO_RETURN) {
        ph_tls_report(session, PH_TLS_END, JS_UNDEFINED);
    } else {
        struct ph_crypto_errors errors = ph_crypto_take_errors();
        ph_tls_report(session, PH_TLS_FAILED, ph_js_openssl_error(ctx, &errors, "TLS has failed"));
    }
}

static JSValue advance(struct ph_tls_session *session, const struct ph_tls_argument *input)
{
    if (session->over)
        return JS_UNDEFINED;
    /* The script that finds a pre-shared key could detach a buffer that was only borrowed. */
    struct ph_buffer kept = session->kept;
    session->kept = (struct ph_buffer){0};
    if (input->size && (kept.size || JS_IsObject(session->find_psk)))
        ph_buffer_add(&kept, input->bytes, input->size);
    session->input = kept.size ? (uint8_t *)kept.bytes : input->bytes;
    session->input_size = kept.size ? kept.size : input->size;
    if (!kept.failed)
        read_records(session);
    if (session->input_size && !session->over)
        ph_buffer_add(&session->kept, session->input, session->input_size);
    session->input_size = 0;
    bool failed = kept.failed || session->kept.failed;
    ph_buffer_free(&kept);
    return failed ? JS_ThrowOutOfMemory(session->ctx) : JS_UNDEFINED;
}

static JSValue write_records(struct ph_tls_session *session, const struct ph_tls_argument *plain)
{
    size_t size, records = plain->size / SSL3_RT_MAX_PLAIN_LENGTH + 1;
    if (!ph_ssl.SSL_is_init_finished(session->ssl) && JS_IsObject(session->find_psk))
        return JS_FALSE;
    if (!plain->size)
        return JS_TRUE;
    ph_buffer_reserve(&session->output, plain->size + records * RECORD_OVERHEAD);
    if (ph_ssl.SSL_write_ex(session->ssl, plain->bytes, plain->size, &size))
        return JS_TRUE;
    return only_waits(session) ? JS_FALSE : ph_js_throw_openssl(session->ctx, "TLS has failed");
}

static JSValue take_output(struct ph_tls_session *session)
{
    struct ph_buffer output = session->output;
    if (!output.size)
        return JS_UNDEFINED;
    session->output = (struct ph_buffer){0};
    return ph_js_view_of(session->ctx,
                         ph_engine_adopt_buffer(session->ctx, output.bytes, output.size));
}

/* ---- Settings ---- */

/* The script is told the verdict after the handshake, and decides. */
static int go_on_anyway(int verified, X509_STORE_CTX *store)
{
    (void)verified, (void)store;
    return 1;
}

static bool set_session(struct ph_tls_session *session, const struct ph_tls_argument *saved)
{
    const uint8_t *bytes = saved->bytes;
    SSL_SESSION *found = bytes ? ph_ssl.d2i_SSL_SESSION(NULL, &bytes, (long)saved->size) : NULL;
    ph_ssl.SSL_SESSION_free(session->found);
    session->found = found;
    return !found || ph_ssl.SSL_is_server(session->ssl) ||
           ph_ssl.SSL_set_session(session->ssl, found);
}

/* Unless it is kept apart, a session has an ID that no context brings, so a new one may resume it.
 */
static JSValue set_context(struct ph_tls_session *session, const struct ph_tls_argument *args)
{
    SSL_CTX *context = ph_tls_context_of(session->ctx, args[0].value);
    if (!context)
        return JS_EXCEPTION;
    static const uint8_t any_name[] = "any name";
    if (!args[1].number)
        ph_ssl.SSL_set_session_id_context(session->ssl, any_name, sizeof(any_name));
    return ph_ssl.SSL_set_SSL_CTX(session->ssl, context)
               ? JS_UNDEFINED
               : ph_js_throw_openssl(session->ctx, "SSL_set_SSL_CTX");
}

static bool set_protocols(struct ph_tls_session *session, const struct ph_tls_argument *list)
{
    if (!ph_ssl.SSL_is_server(session->ssl))
        return !ph_ssl.SSL_set_alpn_protos(session->ssl, list->bytes, (unsigned)list->size);
    ph_buffer_free(&session->protocols);
    if (list->size)
        ph_buffer_add(&session->protocols, list->bytes, list->size);
    return !session->protocols.failed;
}

static bool set_staple(SSL *ssl, const struct ph_tls_argument *response)
{
    void *copy = ph_ssl.CRYPTO_memdup(response->bytes, response->size, NULL, 0);
    return copy && SSL_set_tlsext_status_ocsp_resp(ssl, copy, (long)response->size);
}

static bool expect_host(SSL *ssl, const char *host)
{
    ph_ssl.SSL_set_hostflags(ssl, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    return *host && ph_ssl.SSL_set1_host(ssl, host);
}

/* ---- The class ---- */

static void close_session(struct ph_tls_session *session)
{
    ph_ssl.SSL_free(session->ssl);
    ph_ssl.SSL_SESSION_free(session->found);
    session->ssl = NULL;
    session->found = NULL;
    ph_buffer_free(&session->kept);
    ph_buffer_free(&session->output);
    ph_buffer_free(&session->protocols);
}

enum method {
    ADVANCE = PH_TLS_DETAILS,
    WRITE,
    TAKE,
    SHUTDOWN,
    RENEGOTIATE,
    CLOSE,
    WATCH,
    REQUEST_CERTIFICATE,
    EXPECT_HOST,
    SET_SERVERNAME,
    SET_PROTOCOLS,
    SET_SESSION,
    SET_CONTEXT,
    SET_STAPLE,
    SET_FRAGMENT,
    USE_PSK,
};

static JSValue perform(struct ph_tls_session *session, int method,
                       const struct ph_tls_argument *args)
{
    SSL *ssl = session->ssl;
    JSContext *ctx = session->ctx;
    bool ok = true;
    switch (method) {
    case ADVANCE:
        return advance(session, args);
    case WRITE:
        return write_records(session, args);
    case TAKE:
        return take_output(session);
    case SHUTDOWN:
        /* A second call would wait for the peer's answer, and drop what comes before it. */
        if (!(ph_ssl.SSL_get_shutdown(ssl) & SSL_SENT_SHUTDOWN))
            ph_ssl.SSL_shutdown(ssl);
        break;
    case RENEGOTIATE:
        ok = ph_ssl.SSL_renegotiate(ssl);
        break;
    case WATCH:
        session->watched |= 1U << (args[0].number & 31);
        if (args[0].number == PH_TLS_STAPLE)
            SSL_set_tlsext_status_type(ssl, TLSEXT_STATUSTYPE_ocsp);
        break;
    case REQUEST_CERTIFICATE:
        ph_ssl.SSL_set_verify(
            ssl, SSL_VERIFY_PEER | (args[0].number ? SSL_VERIFY_FAIL_IF_NO_PEER_CERT : 0),
            go_on_anyway);
        break;
    case EXPECT_HOST:
        ok = expect_host(ssl, args[0].text);
        break;
    case SET_SERVERNAME:
        ok = SSL_set_tlsext_host_name(ssl, args[0].text);
        break;
    case SET_PROTOCOLS:
        ok = set_protocols(session, args);
        break;
    case SET_SESSION:
        ok = set_session(session, args);
        break;
    case SET_CONTEXT:
        return set_context(session, args);
    case SET_STAPLE:
        ok = set_staple(ssl, args);
        break;
    case SET_FRAGMENT:
        return JS_NewBool(ctx, SSL_set_max_send_fragment(ssl, args[0].number));
    case USE_PSK:
        JS_FreeValue(ctx, session->find_psk);
        session->find_psk = JS_DupValue(ctx, args[0].value);
        ph_tls_use_psk(session);
        ok = !args[1].size || ph_ssl.SSL_use_psk_identity_hint(ssl, args[1].text);
        break;
    default:
        return ph_tls_detail(session, (enum ph_tls_detail)method, args);
    }
    return ok ? JS_UNDEFINED : ph_js_throw_openssl(ctx, "The setting was refused");
}

static JSValue call_method(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                           int method)
{
    struct ph_tls_session *session = JS_GetOpaque2(ctx, self, class_id);
    if (!session)
        return JS_EXCEPTION;
    session->closing |= method == CLOSE;
    if (session->busy || !session->ssl)
        return JS_UNDEFINED;
    JSValue result = JS_UNDEFINED;
    if (!session->closing) {
        struct ph_tls_argument args[PH_TLS_ARGUMENTS];
        session->busy = true;
        /* SSL_get_error() would take an old entry of the queue for this call's. */
        if (ph_crypto.ERR_peek_error())
            ph_crypto.ERR_clear_error();
        result = ph_tls_read_arguments(ctx, argc, argv, args) ? perform(session, method, args)
                                                              : JS_EXCEPTION;
        ph_tls_free_arguments(ctx, args);
        if (method != ADVANCE && method != WRITE && method != TAKE)
            ph_crypto.ERR_clear_error();
        session->busy = false;
    }
    if (session->closing)
        close_session(session);
    return JS_HasException(ctx) ? (JS_FreeValue(ctx, result), JS_EXCEPTION) : result;
}

JSValue ph_tls_new_session(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    SSL_CTX *context = ph_tls_context_of(ctx, argv[0]);
    if (!context)
        return JS_EXCEPTION;
    if (!JS_IsArray(argv[2]))
        return ph_js_throw_type(ctx, "events", "Array", argv[2]);
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, define_buffers);

    struct ph_tls_session *session = malloc(sizeof(*session));
    SSL *ssl = ph_ssl.SSL_new(context);
    BIO *bio = buffers ? ph_crypto.BIO_new(buffers) : NULL;
    JSValue object =
        session && ssl && bio ? JS_NewObjectClass(ctx, class_id) : JS_ThrowOutOfMemory(ctx);
    if (!session || JS_IsException(object)) {
        ph_crypto.BIO_free(bio);
        ph_ssl.SSL_free(ssl);
        free(session);
        return object;
    }
    *session = (struct ph_tls_session){
        .ssl = ssl, .ctx = ctx, .events = JS_DupValue(ctx, argv[2]), .find_psk = JS_UNDEFINED};
    ph_ssl.BIO_set_data(bio, session);
    ph_ssl.SSL_set_bio(ssl, bio, bio);
    SSL_set_app_data(ssl, session);
    ph_ssl.SSL_set_verify(ssl, SSL_VERIFY_NONE, go_on_anyway);
    if (JS_ToBool(ctx, argv[1])) {
        ph_ssl.SSL_set_accept_state(ssl);
    } else {
        ph_ssl.SSL_set_connect_state(ssl);
        /* With its context's ID, a client would fail on a session from another context. */
        ph_ssl.SSL_set_session_id_context(ssl, (const uint8_t *)"", 0);
    }
    JS_SetOpaque(object, session);
    return object;
}

static void finalize(JSRuntime *rt, JSValueConst object)
{
    struct ph_tls_session *session = JS_GetOpaque(object, class_id);
    close_session(session);
    JS_FreeValueRT(rt, session->events);
    JS_FreeValueRT(rt, session->find_psk);
    free(session);
}

static void mark(JSRuntime *rt, JSValueConst object, JS_MarkFunc *mark_value)
{
    const struct ph_tls_session *session = JS_GetOpaque(object, class_id);
    JS_MarkValue(rt, session->events, mark_value);
    JS_MarkValue(rt, session->find_psk, mark_value);
}

#define METHOD(name, method) JS_CFUNC_MAGIC_DEF(name, 0, call_method, method)

int ph_tls_define_session(JSContext *ctx)
{
    static const JSClassDef definition = {
        .class_name = "TlsSession", .finalizer = finalize, .gc_mark = mark};
    static const JSCFunctionListEntry methods[] = {
        METHOD("advance", ADVANCE),
        METHOD("write", WRITE),
        METHOD("take", TAKE),
        METHOD("shutdown", SHUTDOWN),
        METHOD("renegotiate", RENEGOTIATE),
        METHOD("close", CLOSE),
        METHOD("watch", WATCH),
        METHOD("requestCertificate", REQUEST_CERTIFICATE),
        METHOD("expectHost", EXPECT_HOST),
        METHOD("setServername", SET_SERVERNAME),
        METHOD("setProtocols", SET_PROTOCOLS),
        METHOD("setSession", SET_SESSION),
        METHOD("setContext", SET_CONTEXT),
        METHOD("setStaple", SET_STAPLE),
        METHOD("setMaxSendFragment", SET_FRAGMENT),
        METHOD("usePsk", USE_PSK),
        METHOD("verifyError", PH_TLS_VERIFY_ERROR),
        METHOD("certificates", PH_TLS_CERTIFICATES),
        METHOD("servername", PH_TLS_SERVERNAME),
        METHOD("protocol", PH_TLS_PROTOCOL),
        METHOD("version", PH_TLS_VERSION),
        METHOD("cipher", PH_TLS_CIPHER),
        METHOD("ephemeralKey", PH_TLS_EPHEMERAL_KEY),
        METHOD("sharedSigalgs", PH_TLS_SHARED_SIGALGS),
        METHOD("finished", PH_TLS_FINISHED),
        METHOD("session", PH_TLS_SAVED_SESSION),
        METHOD("ticket", PH_TLS_TICKET),
        METHOD("isReused", PH_TLS_IS_REUSED),
        METHOD("exportKeyingMaterial", PH_TLS_KEYING_MATERIAL),
    };
    return ph_js_class(ctx, &class_id, &definition, methods, PH_COUNT(methods));
}
