/* The operations that use a key: signatures, RSA's encryption, key agreement and derivation. */
#include "js/webapi/crypto/operation.h"

/* What signing, encrypting and decrypting have in common. With NULL `out`, it gives a size. */
typedef int transform(EVP_PKEY_CTX *context, uint8_t *out, size_t *size, const uint8_t *bytes,
                      size_t count);

static bool configure(EVP_PKEY_CTX *context, const OSSL_PARAM *params)
{
    return !params || !params->key || ph_evp.EVP_PKEY_CTX_set_params(context, params) > 0;
}

/* Returns NULL if it failed. */
static EVP_PKEY_CTX *start(EVP_PKEY *key, int (*init)(EVP_PKEY_CTX *), const OSSL_PARAM *params)
{
    EVP_PKEY_CTX *context = ph_evp.EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
    if (context && init(context) > 0 && configure(context, params))
        return context;
    ph_evp.EVP_PKEY_CTX_free(context);
    return NULL;
}

/* Frees `context`, which may be NULL. */
static bool apply(EVP_PKEY_CTX *context, transform *run, const struct ph_crypto_argument *data,
                  struct ph_buffer *out)
{
    size_t size;
    uint8_t *bytes = context && run(context, NULL, &size, data->bytes, data->size) > 0
                         ? (uint8_t *)ph_buffer_extend(out, size)
                         : NULL;
    bool ok = bytes && run(context, bytes, &size, data->bytes, data->size) > 0;
    if (ok)
        ph_buffer_truncate(out, size);
    ph_evp.EVP_PKEY_CTX_free(context);
    return ok;
}

/* `in` has the key, the digest's name and the parameters. Returns NULL if it failed. */
static EVP_MD_CTX *start_message(const struct ph_crypto_argument *in,
                                 __typeof__(EVP_DigestSignInit_ex) *init)
{
    EVP_PKEY_CTX *context;
    EVP_MD_CTX *message = ph_evp.EVP_MD_CTX_new();
    if (message && init(message, &context, in[1].text, NULL, NULL, in[0].key, NULL) > 0 &&
        configure(context, in[2].params))
        return message;
    ph_evp.EVP_MD_CTX_free(message);
    return NULL;
}

bool ph_op_sign(const struct ph_crypto_argument *in, struct ph_crypto_result *out)
{
    const struct ph_crypto_argument *data = &in[3];
    if (in[4].number)
        return apply(start(in[0].key, ph_evp.EVP_PKEY_sign_init, in[2].params),
                     ph_evp.EVP_PKEY_sign, data, &out->bytes);
    EVP_MD_CTX *message = start_message(in, ph_evp.EVP_DigestSignInit_ex);
    size_t size = (size_t)ph_evp.EVP_PKEY_get_size(in[0].key);
    uint8_t *bytes = message ? (uint8_t *)ph_buffer_extend(&out->bytes, size) : NULL;
    bool ok = bytes && ph_evp.EVP_DigestSign(message, bytes, &size, data->bytes, data->size) > 0;
    if (ok)
        ph_buffer_truncate(&out->bytes, size);
    ph_evp.EVP_MD_CTX_free(message);
    return ok;
}

bool ph_op_verify(const struct ph_crypto_argument *in, struct ph_crypto_result *out)
{
    const struct ph_crypto_argument *data = &in[3], *signature = &in[5];
    if (in[4].number) {
        EVP_PKEY_CTX *context = start(in[0].key, ph_evp.EVP_PKEY_verify_init, in[2].params);
        out->number = context && ph_evp.EVP_PKEY_verify(context, signature->bytes, signature->size,
                                                        data->bytes, data->size) == 1;
        ph_evp.EVP_PKEY_CTX_free(context);
        return context != NULL;
    }
    EVP_MD_CTX *message = start_message(in, ph_evp.EVP_DigestVerifyInit_ex);
    out->number = message && ph_evp.EVP_DigestVerify(message, signature->bytes, signature->size,
                                                     data->bytes, data->size) == 1;
    ph_evp.EVP_MD_CTX_free(message);
    return message != NULL;
}

bool ph_op_rsa(const struct ph_crypto_argument *in, struct ph_crypto_result *out)
{
    const struct {
        int (*init)(EVP_PKEY_CTX *);
        transform *run;
    } steps[] = {
        {ph_evp.EVP_PKEY_encrypt_init, ph_evp.EVP_PKEY_encrypt},
        {ph_evp.EVP_PKEY_decrypt_init, ph_evp.EVP_PKEY_decrypt},
        {ph_evp.EVP_PKEY_sign_init, ph_evp.EVP_PKEY_sign},
        {ph_evp.EVP_PKEY_verify_recover_init, ph_evp.EVP_PKEY_verify_recover},
    };
    size_t step = (size_t)in[1].number;
    return step < PH_COUNT(steps) && apply(start(in[0].key, steps[step].init, in[2].params),
                                           steps[step].run, &in[3], &out->bytes);
}

static int derive(EVP_PKEY_CTX *context, uint8_t *out, size_t *size, const uint8_t *bytes,
                  size_t count)
{
    (void)bytes, (void)count;
    return ph_evp.EVP_PKEY_derive(context, out, size);
}

bool ph_op_agree(const struct ph_crypto_argument *in, struct ph_crypto_result *out)
{
    EVP_PKEY_CTX *context = start(in[0].key, ph_evp.EVP_PKEY_derive_init, in[2].params);
    if (context && ph_evp.EVP_PKEY_derive_set_peer(context, in[1].key) > 0)
        return apply(context, derive, &in[0], &out->bytes);
    ph_evp.EVP_PKEY_CTX_free(context);
    return false;
}

bool ph_op_kdf(const struct ph_crypto_argument *in, struct ph_crypto_result *out)
{
    if (in[1].number <= 0)
        return in[1].number == 0;
    size_t size = (size_t)in[1].number;
    EVP_KDF *kdf = ph_evp.EVP_KDF_fetch(NULL, in[0].text, NULL);
    EVP_KDF_CTX *context = kdf ? ph_evp.EVP_KDF_CTX_new(kdf) : NULL;
    uint8_t *bytes = context ? (uint8_t *)ph_buffer_extend(&out->bytes, size) : NULL;
    bool ok = bytes && ph_evp.EVP_KDF_derive(context, bytes, size, in[2].params) > 0;
    ph_evp.EVP_KDF_CTX_free(context);
    ph_evp.EVP_KDF_free(kdf);
    return ok;
}
