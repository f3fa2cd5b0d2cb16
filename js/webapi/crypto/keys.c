/* The operations that make, read, write and describe keys. */

#include "js/webapi/crypto/operation.h"

/* In the order of STRUCTURES in keys.js. */
enum structure { SPKI, PKCS1_PUBLIC, PKCS8, PKCS1, SEC1 };

static EVP_PKEY *generate(EVP_PKEY_CTX *context, int (*init)(EVP_PKEY_CTX *),
                          const OSSL_PARAM *params)
{
    EVP_PKEY *key = NULL;
    if (context && init(context) > 0 &&
        (!params || ph_evp.EVP_PKEY_CTX_set_params(context, params) > 0))
        ph_evp.EVP_PKEY_generate(context, &key);
    ph_evp.EVP_PKEY_CTX_free(context);
    return key;
}

static EVP_PKEY *assemble(const char *type, int selection, OSSL_PARAM *params)
{
    EVP_PKEY *key = NULL;
    EVP_PKEY_CTX *context = ph_evp.EVP_PKEY_CTX_new_from_name(NULL, type, NULL);
    if (context && params && ph_evp.EVP_PKEY_fromdata_init(context) > 0)
        ph_evp.EVP_PKEY_fromdata(context, &key, selection, params);
    ph_evp.EVP_PKEY_CTX_free(context);
    return key;
}

bool ph_op_generate(const struct ph_crypto_argument *in, struct ph_crypto_result *out)
{
    const char *type = in[0].text;
    EVP_PKEY *domain = NULL;
    if (in[2].params) {
        domain = in[3].number ? assemble(type, EVP_PKEY_KEY_PARAMETERS, in[2].params)
                              : generate(ph_evp.EVP_PKEY_CTX_new_from_name(NULL, type, NULL),
                                         ph_evp.EVP_PKEY_paramgen_init, in[2].params);
        if (!domain)
            return false;
    }
    out->key = generate(domain ? ph_evp.EVP_PKEY_CTX_new_from_pkey(NULL, domain, NULL)
                               : ph_evp.EVP_PKEY_CTX_new_from_name(NULL, type, NULL),
                        ph_evp.EVP_PKEY_keygen_init, in[1].params);
    ph_crypto.EVP_PKEY_free(domain);
    return out->key != NULL;
}

bool ph_op_assemble(const struct ph_crypto_argument *in, struct ph_crypto_result *out)
{
    out->key =
        assemble(in[0].text, in[1].number ? EVP_PKEY_KEYPAIR : EVP_PKEY_PUBLIC_KEY, in[2].params);
    return out->key != NULL;
}

/* ---- Reading ---- */

static EVP_PKEY *read_der(enum structure structure, const uint8_t *bytes, long size)
{
    if (structure == SPKI)
        return ph_evp.d2i_PUBKEY(NULL, &bytes, size);
    if (structure == PKCS1_PUBLIC)
        return ph_evp.d2i_PublicKey(EVP_PKEY_RSA, NULL, &bytes, size);
    if (structure != PKCS8)
        return ph_evp.d2i_PrivateKey(structure == SEC1 ? EVP_PKEY_EC : EVP_PKEY_RSA, NULL, &bytes,
                                     size);
    PKCS8_PRIV_KEY_INFO *info = ph_evp.d2i_PKCS8_PRIV_KEY_INFO(NULL, &bytes, size);
    EVP_PKEY *key = info ? ph_evp.EVP_PKCS82PKEY(info) : NULL;
    ph_evp.PKCS8_PRIV_KEY_INFO_free(info);
    return key;
}

static EVP_PKEY *read_certificate_key(const uint8_t *bytes, long size)
{
    X509 *certificate = ph_crypto.d2i_X509(NULL, &bytes, size);
    EVP_PKEY *key = certificate ? ph_evp.X509_get_pubkey(certificate) : NULL;
    ph_crypto.X509_free(certificate);
    return key;
}

/* A public key may also be given as a certificate, or as its private key. */
static EVP_PKEY *read_public_pem(const struct ph_crypto_argument *pem,
                                 struct ph_passphrase passphrase)
{
    static const char labels[][16] = {
        [SPKI] = "PUBLIC KEY", [PKCS1_PUBLIC] = "RSA PUBLIC KEY", "CERTIFICATE"};
    for (size_t i = 0; i < PH_COUNT(labels); i++) {
        uint8_t *der;
        long size;
        BIO *reader = ph_crypto_reader(pem->bytes, pem->size);
        bool found = reader && ph_evp.PEM_bytes_read_bio(&der, &size, NULL, labels[i], reader,
                                                         ph_crypto_give_passphrase, NULL);
        ph_crypto.BIO_free(reader);
        ph_crypto.ERR_clear_error();
        if (found) {
            EVP_PKEY *key =
                i <= PKCS1_PUBLIC ? read_der(i, der, size) : read_certificate_key(der, size);
            ph_crypto.CRYPTO_free(der, __FILE__, __LINE__);
            return key;
        }
    }
    return ph_crypto_read_private_key(pem->bytes, pem->size, passphrase);
}

bool ph_op_decode(const struct ph_crypto_argument *in, struct ph_crypto_result *out)
{
    enum structure structure = (enum structure)in[0].number;
    const struct ph_crypto_argument *data = &in[2];
    struct ph_passphrase passphrase = {in[3].bytes, in[3].size};
    if (in[1].number) {
        out->key = structure < PKCS8
                       ? read_public_pem(data, passphrase)
                       : ph_crypto_read_private_key(data->bytes, data->size, passphrase);
    } else if (structure == PKCS8 && passphrase.bytes) {
        BIO *reader = ph_crypto_reader(data->bytes, data->size);
        if (reader)
            out->key = ph_evp.d2i_PKCS8PrivateKey_bio(reader, NULL, ph_crypto_give_passphrase,
                                                      &passphrase);
        ph_crypto.BIO_free(reader);
    } else {
        out->key = read_der(structure, data->bytes, (long)data->size);
    }
    return out->key != NULL;
}

/* ---- Writing ---- */

static bool write_pkcs1_public(BIO *writer, EVP_PKEY *key, bool pem)
{
    RSA *rsa = ph_evp.EVP_PKEY_get1_RSA(key);
    bool ok = rsa && (pem ? ph_evp.PEM_write_bio_RSAPublicKey(writer, rsa)
                          : ph_evp.i2d_RSAPublicKey_bio(writer, rsa)) > 0;
    ph_evp.RSA_free(rsa);
    return ok;
}

static bool write_key(BIO *writer, const struct ph_crypto_argument *in)
{
    EVP_PKEY *key = in[0].key;
    bool pem = in[2].number;
    const EVP_CIPHER *cipher = in[3].text ? ph_evp.EVP_get_cipherbyname(in[3].text) : NULL;
    const struct ph_crypto_argument *passphrase = &in[4];
    if (in[3].text && !(cipher && passphrase->bytes))
        return false;
    switch (in[1].number) {
    case SPKI:
        return (pem ? ph_evp.PEM_write_bio_PUBKEY(writer, key)
                    : ph_evp.i2d_PUBKEY_bio(writer, key)) > 0;
    case PKCS1_PUBLIC:
        return write_pkcs1_public(writer, key, pem);
    case PKCS8:
        return (pem ? ph_evp.PEM_write_bio_PKCS8PrivateKey : ph_evp.i2d_PKCS8PrivateKey_bio)(
                   writer, key, cipher, passphrase->text, (int)passphrase->size, NULL, NULL) > 0;
    default:
        return (pem ? ph_evp.PEM_write_bio_PrivateKey_traditional(
                          writer, key, cipher, passphrase->bytes, (int)passphrase->size, NULL, NULL)
                    : !cipher && ph_evp.i2d_PrivateKey_bio(writer, key) > 0) > 0;
    }
}

bool ph_op_encode(const struct ph_crypto_argument *in, struct ph_crypto_result *out)
{
    BIO *writer = ph_crypto.BIO_new(ph_crypto.BIO_s_mem());
    bool ok = writer && write_key(writer, in);
    if (ok) {
        char *bytes;
        long size = ph_crypto.BIO_ctrl(writer, BIO_CTRL_INFO, 0, &bytes);
        ph_buffer_add(&out->bytes, bytes, (size_t)size);
    }
    ph_crypto.BIO_free(writer);
    return ok;
}

/* ---- Describing ---- */

bool ph_op_check(const struct ph_crypto_argument *in, struct ph_crypto_result *out)
{
    EVP_PKEY_CTX *context = ph_evp.EVP_PKEY_CTX_new_from_pkey(NULL, in[0].key, NULL);
    out->number = context && (in[1].number ? ph_evp.EVP_PKEY_check
                                           : ph_evp.EVP_PKEY_public_check_quick)(context) > 0;
    ph_evp.EVP_PKEY_CTX_free(context);
    return true;
}

bool ph_op_same_key(const struct ph_crypto_argument *in, struct ph_crypto_result *out)
{
    out->number = ph_evp.EVP_PKEY_eq(in[0].key, in[1].key) == 1;
    return true;
}

bool ph_op_key_type(const struct ph_crypto_argument *in, struct ph_crypto_result *out)
{
    ph_buffer_text(&out->bytes, ph_evp.OBJ_nid2sn(ph_evp.EVP_PKEY_get_base_id(in[0].key)));
    return true;
}

bool ph_op_key_bytes(const struct ph_crypto_argument *in, struct ph_crypto_result *out)
{
    size_t size;
    if (!ph_evp.EVP_PKEY_get_octet_string_param(in[0].key, in[1].text, NULL, 0, &size))
        return false;
    uint8_t *bytes = (uint8_t *)ph_buffer_extend(&out->bytes, size);
    return bytes &&
           ph_evp.EVP_PKEY_get_octet_string_param(in[0].key, in[1].text, bytes, size, &size);
}

bool ph_op_key_integer(const struct ph_crypto_argument *in, struct ph_crypto_result *out)
{
    BIGNUM *integer = NULL;
    bool ok = ph_evp.EVP_PKEY_get_bn_param(in[0].key, in[1].text, &integer) &&
              ph_crypto_add_integer(&out->bytes, integer);
    ph_crypto.BN_clear_free(integer);
    return ok;
}

bool ph_op_key_number(const struct ph_crypto_argument *in, struct ph_crypto_result *out)
{
    if (!ph_evp.EVP_PKEY_get_int_param(in[0].key, in[1].text, &out->number))
        out->number = -1;
    return true;
}

bool ph_op_key_text(const struct ph_crypto_argument *in, struct ph_crypto_result *out)
{
    char text[128];
    if (ph_evp.EVP_PKEY_get_utf8_string_param(in[0].key, in[1].text, text, sizeof(text), NULL))
        ph_buffer_text(&out->bytes, text);
    return true;
}
