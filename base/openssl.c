#include "base/openssl.h"

#include <limits.h>
#include <string.h>

struct ph_crypto_functions ph_crypto;

/* A pool thread may still be inside the library when the process exits, so it must not clean up
 * then. */
static bool start(void)
{
    return ph_crypto.OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, NULL);
}

bool ph_crypto_open(void)
{
    static struct ph_library library = {.file = PH_CRYPTO_LIBRARY,
                                        .names = PH_CRYPTO_FUNCTIONS(PH_LIBRARY_NAME),
                                        .table = &ph_crypto,
                                        .start = start};
    return ph_library_open(&library);
}

struct ph_crypto_errors ph_crypto_take_errors(void)
{
    struct ph_crypto_errors errors = {0};
    for (unsigned long code; (code = ph_crypto.ERR_get_error());)
        if (errors.count < sizeof(errors.codes) / sizeof(*errors.codes))
            errors.codes[errors.count++] = code;
    return errors;
}

void ph_crypto_raise(int library, int reason)
{
    ph_crypto.ERR_new();
    ph_crypto.ERR_set_error(library, reason, NULL);
}

BIO *ph_crypto_reader(const void *bytes, size_t size)
{
    return size > INT_MAX ? NULL : ph_crypto.BIO_new_mem_buf(size ? bytes : "", (int)size);
}

int ph_crypto_give_passphrase(char *out, int room, int writing, void *passphrase)
{
    (void)writing;
    const struct ph_passphrase *given = passphrase;
    if (!given || !given->bytes || given->size > (size_t)room)
        return -1;
    memcpy(out, given->bytes, given->size);
    return (int)given->size;
}

EVP_PKEY *ph_crypto_read_private_key(const void *pem, size_t size, struct ph_passphrase passphrase)
{
    /* Callers try secrets as keys, and OpenSSL takes most of a millisecond to refuse one. */
    static const char start[] = "-----BEGIN ";
    if (!size || !memmem(pem, size, start, strlen(start))) {
        ph_crypto_raise(ERR_LIB_OSSL_DECODER, ERR_R_UNSUPPORTED);
        return NULL;
    }
    BIO *reader = ph_crypto_reader(pem, size);
    if (!reader)
        return NULL;
    EVP_PKEY *key =
        ph_crypto.PEM_read_bio_PrivateKey(reader, NULL, ph_crypto_give_passphrase, &passphrase);
    ph_crypto.BIO_free(reader);
    return key;
}

static void free_certificate(void *certificate)
{
    ph_crypto.X509_free(certificate);
}

void ph_crypto_free_certificates(STACK_OF(X509) * certificates)
{
    ph_crypto.OPENSSL_sk_pop_free((OPENSSL_STACK *)certificates, free_certificate);
}

STACK_OF(X509) * ph_crypto_read_certificates(const void *pem, size_t size)
{
    BIO *reader = ph_crypto_reader(pem, size);
    OPENSSL_STACK *all = reader ? ph_crypto.OPENSSL_sk_new_null() : NULL;
    X509 *next = NULL;
    while (
        all &&
        (next = ph_crypto.PEM_read_bio_X509_AUX(reader, NULL, ph_crypto_give_passphrase, NULL)) &&
        ph_crypto.OPENSSL_sk_push(all, next))
        continue;
    ph_crypto.X509_free(next);
    ph_crypto.BIO_free(reader);

    unsigned long last = ph_crypto.ERR_peek_last_error();
    bool ended = ERR_GET_LIB(last) == ERR_LIB_PEM && ERR_GET_REASON(last) == PEM_R_NO_START_LINE;
    if (!ended || ph_crypto.OPENSSL_sk_num(all) < 1) {
        ph_crypto_free_certificates((STACK_OF(X509) *)all);
        return NULL;
    }
    ph_crypto.ERR_clear_error();
    return (STACK_OF(X509) *)all;
}
