/* native:tls, as native.d.ts describes it. */
#include "js/webapi/tls/binding.h"

static JSValue list_ciphers(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    if (!ph_js_need_openssl(ctx, &ph_libssl))
        return JS_EXCEPTION;
    SSL_CTX *context = ph_ssl.SSL_CTX_new(ph_ssl.TLS_method());
    if (!context)
        return ph_js_throw_openssl(ctx, "SSL_CTX_new");
    ph_ssl.SSL_CTX_set_ciphersuites(context, "TLS_AES_128_CCM_8_SHA256:TLS_AES_128_CCM_SHA256:"
                                             "TLS_AES_128_GCM_SHA256:TLS_AES_256_GCM_SHA384:"
                                             "TLS_CHACHA20_POLY1305_SHA256");
    const OPENSSL_STACK *all = (OPENSSL_STACK *)ph_ssl.SSL_CTX_get_ciphers(context);
    JSValue names = JS_NewArray(ctx);
    for (int i = 0; !JS_IsException(names) && i < ph_crypto.OPENSSL_sk_num(all); i++) {
        const char *name = ph_ssl.SSL_CIPHER_get_name(ph_crypto.OPENSSL_sk_value(all, i));
        JS_DefinePropertyValueUint32(ctx, names, (uint32_t)i, JS_NewString(ctx, name),
                                     JS_PROP_C_W_E);
    }
    ph_ssl.SSL_CTX_free(context);
    return names;
}

#define EVENT(name) JS_PROP_INT32_DEF(#name, PH_TLS_##name, 0)

PH_JS_NATIVE(tls)
{
    static const JSCFunctionListEntry exports[] = {
        JS_CFUNC_DEF("context", 0, ph_tls_new_context),
        JS_CFUNC_DEF("session", 3, ph_tls_new_session),
        JS_CFUNC_DEF("ciphers", 0, list_ciphers),
        JS_PROP_STRING_DEF("SYSTEM_BUNDLE", PH_TLS_SYSTEM_BUNDLE, 0),
        EVENT(DATA),
        EVENT(STARTED),
        EVENT(SECURE),
        EVENT(END),
        EVENT(FAILED),
        EVENT(HELLO),
        EVENT(KEYLOG),
        EVENT(SESSION),
        EVENT(STAPLE),
    };
    return ph_tls_define_context(ctx) < 0 || ph_tls_define_session(ctx) < 0
               ? JS_EXCEPTION
               : ph_js_object(ctx, exports, PH_COUNT(exports));
}
