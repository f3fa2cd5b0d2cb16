/* OpenSSL's libssl, opened on first use, and the functions of libcrypto that only TLS needs. */
#ifndef PH_JS_WEBAPI_TLS_LIBSSL_H
#define PH_JS_WEBAPI_TLS_LIBSSL_H

#include "base/openssl.h"

#include <openssl/pkcs12.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

/* clang-format off */
#define PH_SSL_FUNCTIONS(X) \
    X(BIO_get_data) X(BIO_meth_new) X(BIO_meth_set_ctrl) X(BIO_meth_set_read_ex) \
    X(BIO_meth_set_write_ex) X(BIO_set_data) X(BIO_set_flags) X(CRYPTO_memdup) \
    X(EVP_PKEY_get0_type_name) X(EVP_PKEY_get_bits) X(EVP_PKEY_get_group_name) X(OBJ_nid2sn) \
    X(OPENSSL_sk_shift) X(PEM_read_bio_Parameters) X(PEM_read_bio_X509_CRL) X(PKCS12_free) \
    X(PKCS12_parse) X(SSL_CIPHER_get_auth_nid) X(SSL_CIPHER_get_name) X(SSL_CIPHER_get_version) \
    X(SSL_CIPHER_standard_name) X(SSL_CTX_add_client_CA) X(SSL_CTX_callback_ctrl) X(SSL_CTX_ctrl) \
    X(SSL_CTX_free) X(SSL_CTX_get0_param) X(SSL_CTX_get_cert_store) X(SSL_CTX_get_ciphers) \
    X(SSL_CTX_get_ex_data) X(SSL_CTX_new) X(SSL_CTX_sess_set_get_cb) X(SSL_CTX_sess_set_new_cb) \
    X(SSL_CTX_set0_tmp_dh_pkey) X(SSL_CTX_set1_cert_store) X(SSL_CTX_set_alpn_select_cb) \
    X(SSL_CTX_set_cert_store) X(SSL_CTX_set_cipher_list) X(SSL_CTX_set_ciphersuites) \
    X(SSL_CTX_set_client_hello_cb) X(SSL_CTX_set_ex_data) X(SSL_CTX_set_info_callback) \
    X(SSL_CTX_set_keylog_callback) X(SSL_CTX_set_options) X(SSL_CTX_set_session_id_context) \
    X(SSL_CTX_set_session_ticket_cb) X(SSL_CTX_set_timeout) X(SSL_CTX_use_PrivateKey) \
    X(SSL_CTX_use_certificate) X(SSL_SESSION_free) X(SSL_SESSION_get0_ticket) \
    X(SSL_SESSION_get_id) X(SSL_client_hello_get0_ext) X(SSL_client_hello_get0_session_id) \
    X(SSL_ctrl) X(SSL_export_keying_material) X(SSL_free) X(SSL_get0_alpn_selected) \
    X(SSL_get0_peer_certificate) X(SSL_get_SSL_CTX) X(SSL_get_certificate) \
    X(SSL_get_current_cipher) X(SSL_get_error) X(SSL_get_ex_data) X(SSL_get_finished) \
    X(SSL_get_peer_cert_chain) X(SSL_get_peer_finished) X(SSL_get_servername) X(SSL_get_session) \
    X(SSL_get_shared_sigalgs) X(SSL_get_shutdown) X(SSL_get_verify_result) X(SSL_get_version) \
    X(SSL_has_pending) X(SSL_is_init_finished) X(SSL_is_server) X(SSL_new) X(SSL_read_ex) \
    X(SSL_renegotiate) X(SSL_renegotiate_pending) X(SSL_session_reused) X(SSL_set1_host) \
    X(SSL_set_SSL_CTX) X(SSL_set_accept_state) X(SSL_set_alpn_protos) X(SSL_set_bio) \
    X(SSL_set_connect_state) X(SSL_set_ex_data) X(SSL_set_hostflags) \
    X(SSL_set_psk_client_callback) X(SSL_set_psk_server_callback) X(SSL_set_session) \
    X(SSL_set_session_id_context) X(SSL_set_verify) X(SSL_shutdown) X(SSL_use_psk_identity_hint) \
    X(SSL_write_ex) X(TLS_method) X(X509_CRL_free) X(X509_STORE_CTX_free) \
    X(X509_STORE_CTX_get1_chain) X(X509_STORE_CTX_init) X(X509_STORE_CTX_new) \
    X(X509_STORE_add_cert) X(X509_STORE_add_crl) X(X509_STORE_load_file) X(X509_STORE_load_path) \
    X(X509_STORE_new) X(X509_STORE_set_flags) X(X509_VERIFY_PARAM_set_flags) X(X509_verify_cert) \
    X(X509_verify_cert_error_string) X(d2i_PKCS12_bio) X(d2i_SSL_SESSION) X(i2d_SSL_SESSION)
/* clang-format on */

extern struct ph_ssl_functions {
    PH_SSL_FUNCTIONS(PH_LIBRARY_MEMBER)
} ph_ssl;

extern struct ph_library ph_libssl;

/* Much of libssl's interface is macros that call these. */
#ifndef PH_LIBSSL_ITSELF
#define SSL_ctrl ph_ssl.SSL_ctrl
#define SSL_get_ex_data ph_ssl.SSL_get_ex_data
#define SSL_set_ex_data ph_ssl.SSL_set_ex_data
#define SSL_CTX_callback_ctrl ph_ssl.SSL_CTX_callback_ctrl
#define SSL_CTX_ctrl ph_ssl.SSL_CTX_ctrl
#define SSL_CTX_get_ex_data ph_ssl.SSL_CTX_get_ex_data
#define SSL_CTX_set_ex_data ph_ssl.SSL_CTX_set_ex_data
#endif

#endif
