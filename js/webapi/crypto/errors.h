/*
 * OpenSSL's errors as Node's.
 *
 * A binding hands a certificate to JavaScript as DER. `new X509Certificate(der)` of
 * js/node/crypto/x509.js reads that, and its `toLegacyObject()` is what getPeerCertificate() gives.
 */
#ifndef PH_JS_WEBAPI_CRYPTO_ERRORS_H
#define PH_JS_WEBAPI_CRYPTO_ERRORS_H

#include "base/openssl.h"
#include "js/host/host.h"

/* Opens libcrypto and then `more`, which may be NULL. Returns false if it threw. */
bool ph_js_need_openssl(JSContext *ctx, struct ph_library *more);

/*
 * A new Error for the oldest of `errors`, with `library`, `reason`, a `code` such as
 * ERR_OSSL_EVP_BAD_DECRYPT or ERR_SSL_WRONG_VERSION_NUMBER, and the rest as `opensslErrorStack`.
 * If there are none, it has only the message `fallback`.
 */
JSValue ph_js_openssl_error(JSContext *ctx, const struct ph_crypto_errors *errors,
                            const char *fallback);

/* Throws that for this thread's error queue, which it empties. */
JSValue ph_js_throw_openssl(JSContext *ctx, const char *fallback);

#endif
