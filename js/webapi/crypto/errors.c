#include "js/webapi/crypto/errors.h"

#include <ctype.h>

bool ph_js_need_openssl(JSContext *ctx, struct ph_library *more)
{
    if (ph_crypto_open() && (!more || ph_library_open(more)))
        return true;
    JS_ThrowPlainError(ctx, "%s cannot be loaded: install OpenSSL 3",
                       more ? more->file : PH_CRYPTO_LIBRARY);
    return false;
}

/* What a code has between "ERR_" and the reason. Node has no name for the newer parts. */
static const char *prefix_of(int library)
{
#define PART(name)                                                                                 \
    {                                                                                              \
        ERR_LIB_##name, "OSSL_" #name "_"                                                          \
    }
    static const struct {
        uint8_t library;
        char prefix[15];
    } parts[] = {
        {ERR_LIB_SSL, "SSL_"},
        PART(SYS),
        PART(BN),
        PART(RSA),
        PART(DH),
        PART(EVP),
        PART(BUF),
        PART(OBJ),
        PART(PEM),
        PART(DSA),
        PART(X509),
        PART(ASN1),
        PART(CONF),
        PART(EC),
        PART(CRYPTO),
        PART(BIO),
        PART(RAND),
        PART(PKCS7),
        PART(X509V3),
        PART(OCSP),
        PART(UI),
        PART(PKCS12),
        PART(DSO),
    };
#undef PART
    for (size_t i = 0; i < PH_COUNT(parts); i++)
        if (parts[i].library == library)
            return parts[i].prefix;
    return "OSSL_";
}

static JSValue describe(JSContext *ctx, unsigned long code)
{
    char text[256];
    ph_crypto.ERR_error_string_n(code, text, sizeof(text));
    return JS_NewString(ctx, text);
}

static void define(JSContext *ctx, JSValueConst error, const char *name, const char *text)
{
    if (text)
        JS_DefinePropertyValueStr(ctx, error, name, JS_NewString(ctx, text), JS_PROP_C_W_E);
}

JSValue ph_js_openssl_error(JSContext *ctx, const struct ph_crypto_errors *errors,
                            const char *fallback)
{
    if (!errors->count)
        return JS_NewPlainError(ctx, "%s", fallback);
    unsigned long first = errors->codes[0];
    char text[256];
    ph_crypto.ERR_error_string_n(first, text, sizeof(text));
    JSValue error = JS_NewPlainError(ctx, "%s", text);
    if (JS_IsException(error))
        return error;

    JSValue stack = errors->count > 1 ? JS_NewArray(ctx) : JS_EXCEPTION;
    if (!JS_IsException(stack)) {
        for (uint32_t i = 1; i < errors->count; i++)
            JS_DefinePropertyValueUint32(
                ctx, stack, i - 1, describe(ctx, errors->codes[errors->count - i]), JS_PROP_C_W_E);
        JS_DefinePropertyValueStr(ctx, error, "opensslErrorStack", stack, JS_PROP_C_W_E);
    }
    const char *reason = ph_crypto.ERR_reason_error_string(first);
    define(ctx, error, "library", ph_crypto.ERR_lib_error_string(first));
    define(ctx, error, "reason", reason);
    if (reason) {
        snprintf(text, sizeof(text), "ERR_%s%s", prefix_of(ERR_GET_LIB(first)), reason);
        for (char *at = text; *at; at++)
            *at = *at == ' ' ? '_' : (char)toupper((unsigned char)*at);
        define(ctx, error, "code", text);
    }
    return error;
}

JSValue ph_js_throw_openssl(JSContext *ctx, const char *fallback)
{
    struct ph_crypto_errors errors = ph_crypto_take_errors();
    JSValue error = ph_js_openssl_error(ctx, &errors, fallback);
    return JS_IsException(error) ? error : JS_Throw(ctx, error);
}
