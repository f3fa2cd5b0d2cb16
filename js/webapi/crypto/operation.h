/*
 * One operation of OpenSSL's, with copies of its arguments, so that the same code runs inside a
 * script's call or on the work pool. operations.d.ts lists the operations.
 */
#ifndef PH_JS_WEBAPI_CRYPTO_OPERATION_H
#define PH_JS_WEBAPI_CRYPTO_OPERATION_H

#include "base/buffer.h"
#include "js/webapi/crypto/library.h"

enum { PH_CRYPTO_MAX_ARGUMENTS = 7 };

/* `undefined` leaves it zeroed. */
struct ph_crypto_argument {
    union {
        uint8_t *bytes; /* with a NUL after them */
        char *text;
    };
    size_t size;
    int number;
    EVP_PKEY *key;
    OSSL_PARAM *params;
};

/* An operation fills in the one that its type says. Empty text means `undefined`. */
struct ph_crypto_result {
    struct ph_buffer bytes;
    EVP_PKEY *key;
    int number;
};

/* Runs on any thread. Returns false if it failed, with any reason in OpenSSL's error queue. */
typedef bool ph_crypto_operation(const struct ph_crypto_argument *in, struct ph_crypto_result *out);

ph_crypto_operation ph_op_digest, ph_op_pbkdf2, ph_op_cipher, ph_op_kdf;
ph_crypto_operation ph_op_sign, ph_op_verify, ph_op_rsa, ph_op_agree;
ph_crypto_operation ph_op_generate, ph_op_assemble, ph_op_decode, ph_op_encode, ph_op_check;
ph_crypto_operation ph_op_key_type, ph_op_key_bytes, ph_op_key_integer, ph_op_key_number;
ph_crypto_operation ph_op_key_text, ph_op_same_key;
ph_crypto_operation ph_op_multiply, ph_op_power, ph_op_prime, ph_op_is_prime, ph_op_group_prime;
ph_crypto_operation ph_op_check_group;

/* Adds a number's bytes, the highest first. */
bool ph_crypto_add_integer(struct ph_buffer *bytes, const BIGNUM *integer);

/* Reads a value by its letter in call.c's table. Returns false if it threw. */
bool ph_crypto_argument_read(JSContext *ctx, struct ph_crypto_argument *argument, char type,
                             JSValueConst value);
/* Wipes and frees it, also after a failed read. */
void ph_crypto_argument_free(struct ph_crypto_argument *argument);

/* A handle that takes `key` over. */
JSValue ph_js_key_new(JSContext *ctx, EVP_PKEY *key);
/* The key of a handle, borrowed. Returns NULL if it threw. */
EVP_PKEY *ph_js_key_of(JSContext *ctx, JSValueConst handle);

#endif
