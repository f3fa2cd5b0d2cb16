/*
 * OpenSSL's libcrypto, opened on first use. Call its functions as `ph_crypto.NAME(...)`, after
 * ph_crypto_open() has returned true. A file that needs others lists them in a table of its own.
 *
 * loop/entropy.h has its randomness, and js/webapi/crypto/errors.h throws its errors.
 */
#ifndef PH_BASE_OPENSSL_H
#define PH_BASE_OPENSSL_H

#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/rand.h>

#include "base/library.h"

#define PH_CRYPTO_LIBRARY "libcrypto.so.3"

/* clang-format off */
#define PH_CRYPTO_FUNCTIONS(X) \
    X(ASN1_INTEGER_to_BN) X(ASN1_STRING_get0_data) X(ASN1_STRING_length) X(ASN1_STRING_to_UTF8) \
    X(ASN1_TIME_print) X(ASN1_TIME_to_tm) X(BIO_ctrl) X(BIO_free) X(BIO_new) X(BIO_new_mem_buf) \
    X(BIO_s_mem) X(BN_bin2bn) X(BN_bn2bin) X(BN_bn2hex) X(BN_clear_free) X(BN_num_bits) \
    X(CRYPTO_free) X(ERR_clear_error) X(ERR_error_string_n) X(ERR_get_error) \
    X(ERR_lib_error_string) X(ERR_new) X(ERR_peek_error) X(ERR_peek_last_error) \
    X(ERR_reason_error_string) X(ERR_set_error) X(EVP_PKEY_free) X(EVP_PKEY_up_ref) \
    X(OPENSSL_sk_free) X(OPENSSL_sk_new_null) X(OPENSSL_sk_num) X(OPENSSL_sk_pop_free) \
    X(OPENSSL_sk_push) X(OPENSSL_sk_value) X(PEM_read_bio_PrivateKey) X(PEM_read_bio_X509) \
    X(PEM_read_bio_X509_AUX) X(RAND_OpenSSL) X(RAND_set_rand_method) X(X509_free) \
    X(X509_up_ref) X(d2i_X509) X(i2d_X509) X(OPENSSL_init_crypto) X(CRYPTO_memcmp) \
    X(EVP_Q_mac) X(SHA256_Final) X(SHA256_Init) X(SHA256_Update)
/* clang-format on */

extern struct ph_crypto_functions {
    PH_CRYPTO_FUNCTIONS(PH_LIBRARY_MEMBER)
} ph_crypto;

/* Any thread may call this. Returns false if the library is not installed. */
bool ph_crypto_open(void);

/* What a thread's error queue held, the oldest first. It can be handed to another thread. */
struct ph_crypto_errors {
    unsigned long codes[8];
    size_t count;
};

/* Empties this thread's queue. */
struct ph_crypto_errors ph_crypto_take_errors(void);

/* Adds an error to this thread's queue, such as ERR_LIB_PEM with PEM_R_NO_START_LINE. */
void ph_crypto_raise(int library, int reason);

/* A BIO that reads these bytes, which it borrows. May be NULL. */
BIO *ph_crypto_reader(const void *bytes, size_t size);

/* With NULL `bytes` there is none, and an encrypted key fails. The terminal is never asked. */
struct ph_passphrase {
    const void *bytes;
    size_t size;
};

/* A `pem_password_cb`, whose data is a `struct ph_passphrase` or NULL. */
int ph_crypto_give_passphrase(char *out, int room, int writing, void *passphrase);

/* The next two return what the caller must free, or NULL with the reason in the error queue. */

/* The first private key in a PEM text. */
EVP_PKEY *ph_crypto_read_private_key(const void *pem, size_t size, struct ph_passphrase passphrase);

/* Every certificate in a PEM text, of which there must be at least one. */
STACK_OF(X509) * ph_crypto_read_certificates(const void *pem, size_t size);
void ph_crypto_free_certificates(STACK_OF(X509) * certificates);

#endif
