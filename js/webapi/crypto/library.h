/* The functions of libcrypto that only these bindings call. base/openssl.h has the others. */
#ifndef PH_JS_WEBAPI_CRYPTO_LIBRARY_H
#define PH_JS_WEBAPI_CRYPTO_LIBRARY_H

#include "js/webapi/crypto/errors.h"

#include <openssl/kdf.h>
#include <openssl/md5.h>
#include <openssl/x509v3.h>

/* clang-format off */
#define PH_EVP_FUNCTIONS(X) \
    X(ACCESS_DESCRIPTION_free) X(ASN1_OBJECT_free) X(BN_CTX_free) X(BN_CTX_new) \
    X(BN_check_prime) X(BN_cmp) X(BN_generate_prime_ex) X(BN_get_rfc2409_prime_1024) \
    X(BN_get_rfc2409_prime_768) X(BN_get_rfc3526_prime_1536) X(BN_get_rfc3526_prime_2048) \
    X(BN_get_rfc3526_prime_3072) X(BN_get_rfc3526_prime_4096) X(BN_get_rfc3526_prime_6144) \
    X(BN_get_rfc3526_prime_8192) X(BN_is_zero) X(BN_mod_exp_mont_consttime) X(BN_new) \
    X(DH_check) X(DH_free) X(DH_new) X(DH_set0_pqg) X(EC_GROUP_free) X(EC_GROUP_get0_order) \
    X(EC_GROUP_new_by_curve_name) X(EC_POINT_clear_free) X(EC_POINT_is_at_infinity) \
    X(EC_POINT_mul) X(EC_POINT_new) X(EC_POINT_oct2point) X(EC_POINT_point2oct) \
    X(EC_get_builtin_curves) X(EVP_CIPHER_CTX_ctrl) X(EVP_CIPHER_CTX_free) \
    X(EVP_CIPHER_CTX_get0_cipher) X(EVP_CIPHER_CTX_new) X(EVP_CIPHER_CTX_set_key_length) \
    X(EVP_CIPHER_CTX_set_padding) X(EVP_CIPHER_do_all_sorted) X(EVP_CIPHER_fetch) \
    X(EVP_CIPHER_free) X(EVP_CIPHER_get0_name) X(EVP_CIPHER_get_block_size) \
    X(EVP_CIPHER_get_flags) X(EVP_CIPHER_get_iv_length) X(EVP_CIPHER_get_key_length) \
    X(EVP_CIPHER_get_mode) X(EVP_CIPHER_get_nid) X(EVP_CipherFinal_ex) X(EVP_CipherInit_ex) \
    X(EVP_CipherUpdate) X(EVP_DigestFinalXOF) X(EVP_DigestFinal_ex) X(EVP_DigestInit_ex) \
    X(EVP_DigestSign) X(EVP_DigestSignInit_ex) X(EVP_DigestUpdate) X(EVP_DigestVerify) \
    X(EVP_DigestVerifyInit_ex) X(EVP_KDF_CTX_free) X(EVP_KDF_CTX_new) X(EVP_KDF_derive) \
    X(EVP_KDF_fetch) X(EVP_KDF_free) X(EVP_MD_CTX_copy_ex) X(EVP_MD_CTX_free) \
    X(EVP_MD_CTX_get0_md) X(EVP_MD_CTX_new) X(EVP_MD_do_all_sorted) X(EVP_MD_fetch) \
    X(EVP_MD_free) X(EVP_MD_get0_name) X(EVP_MD_get_block_size) X(EVP_MD_get_flags) \
    X(EVP_MD_get_size) X(EVP_MD_get_type) X(EVP_PKCS82PKEY) X(EVP_PKEY_CTX_free) \
    X(EVP_PKEY_CTX_new_from_name) X(EVP_PKEY_CTX_new_from_pkey) X(EVP_PKEY_CTX_set_params) \
    X(EVP_PKEY_check) X(EVP_PKEY_decrypt) X(EVP_PKEY_decrypt_init) X(EVP_PKEY_derive) \
    X(EVP_PKEY_derive_init) X(EVP_PKEY_derive_set_peer) X(EVP_PKEY_encrypt) \
    X(EVP_PKEY_encrypt_init) X(EVP_PKEY_eq) X(EVP_PKEY_fromdata) X(EVP_PKEY_fromdata_init) \
    X(EVP_PKEY_generate) X(EVP_PKEY_get1_RSA) X(EVP_PKEY_get_base_id) X(EVP_PKEY_get_bn_param) \
    X(EVP_PKEY_get_int_param) X(EVP_PKEY_get_octet_string_param) X(EVP_PKEY_get_size) \
    X(EVP_PKEY_get_utf8_string_param) X(EVP_PKEY_keygen_init) X(EVP_PKEY_paramgen_init) \
    X(EVP_PKEY_public_check_quick) X(EVP_PKEY_sign) X(EVP_PKEY_sign_init) X(EVP_PKEY_verify) \
    X(EVP_PKEY_verify_init) X(EVP_PKEY_verify_recover) X(EVP_PKEY_verify_recover_init) \
    X(EVP_get_cipherbyname) X(EVP_get_digestbyname) X(GENERAL_NAME_free) X(MD5_Final) \
    X(MD5_Init) X(MD5_Update) X(OBJ_nid2ln) X(OBJ_nid2sn) X(OBJ_obj2nid) X(OBJ_obj2txt) \
    X(OBJ_sn2nid) X(OpenSSL_version_num) X(PEM_bytes_read_bio) X(PEM_write_bio_PKCS8PrivateKey) \
    X(PEM_write_bio_PUBKEY) X(PEM_write_bio_PrivateKey_traditional) \
    X(PEM_write_bio_RSAPublicKey) X(PKCS8_PRIV_KEY_INFO_free) X(RSA_free) X(SHA1_Final) \
    X(SHA1_Init) X(SHA1_Update) X(SHA384_Init) X(SHA512_Final) X(SHA512_Init) X(SHA512_Update) \
    X(X509_NAME_ENTRY_get_data) X(X509_NAME_ENTRY_get_object) X(X509_NAME_entry_count) \
    X(X509_NAME_get_entry) X(X509_NAME_print_ex) X(X509_check_ca) X(X509_check_email) \
    X(X509_check_host) X(X509_check_ip_asc) X(X509_check_issued) X(X509_check_private_key) \
    X(X509_get0_notAfter) X(X509_get0_notBefore) X(X509_get0_serialNumber) \
    X(X509_get0_signature) X(X509_get_ext_d2i) X(X509_get_issuer_name) X(X509_get_pubkey) \
    X(X509_get_subject_name) X(X509_verify) X(d2i_PKCS8PrivateKey_bio) \
    X(d2i_PKCS8_PRIV_KEY_INFO) X(d2i_PUBKEY) X(d2i_PrivateKey) X(d2i_PublicKey) \
    X(i2d_PKCS8PrivateKey_bio) X(i2d_PUBKEY_bio) X(i2d_PrivateKey_bio) X(i2d_RSAPublicKey_bio)
/* clang-format on */

extern struct ph_evp_functions {
    PH_EVP_FUNCTIONS(PH_LIBRARY_MEMBER)
} ph_evp;

/* Fills in both tables. Returns false if it threw. */
bool ph_js_need_evp(JSContext *ctx);

#endif
