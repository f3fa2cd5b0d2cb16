#include "net/http/curl.h"

#include <dlfcn.h>
#include <string.h>
#include <time.h>

#include "base/library.h"

struct ph_curl ph_curl;

/* From the OpenSSL that libcurl brought with it, if it did. */
static struct {
    const void *(*verified_chain)(const void *ssl);
    void (*protocol)(const void *ssl, const unsigned char **name, unsigned *size);
    const void *(*item)(const void *stack, int index); /* NULL past the end */
    const void *(*subject)(const void *certificate);
    char *(*print_name)(const void *name, char *out, int room);
    const void *(*not_after)(const void *certificate);
    int (*to_tm)(const void *time, struct tm *result);
} openssl;

static bool start(void);

static struct ph_library library = {.file = "libcurl.so.4",
                                    .prefix = "curl_",
                                    .names = PH_CURL_FUNCTIONS(PH_LIBRARY_NAME),
                                    .table = &ph_curl,
                                    .start = start};

static bool start(void)
{
    openssl.verified_chain = dlsym(library.handle, "SSL_get0_verified_chain");
    openssl.protocol = dlsym(library.handle, "SSL_get0_alpn_selected");
    openssl.item = dlsym(library.handle, "OPENSSL_sk_value");
    openssl.subject = dlsym(library.handle, "X509_get_subject_name");
    openssl.print_name = dlsym(library.handle, "X509_NAME_oneline");
    openssl.not_after = dlsym(library.handle, "X509_get0_notAfter");
    openssl.to_tm = dlsym(library.handle, "ASN1_TIME_to_tm");
    return ph_curl.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
}

bool ph_curl_open(void)
{
    return ph_library_open(&library);
}

static const void *ssl_of(CURL *easy)
{
    struct curl_tlssessioninfo *session;
    bool known = openssl.verified_chain &&
                 ph_curl.easy_getinfo(easy, CURLINFO_TLS_SSL_PTR, &session) == CURLE_OK &&
                 session->backend == CURLSSLBACKEND_OPENSSL;
    return known ? session->internals : NULL;
}

/* CURLINFO_CERTINFO is empty for a reused connection, and lists what was sent and not what was
 * used. */
void ph_curl_note_certificates(CURL *easy, struct ph_certificate *first)
{
    const void *ssl = ssl_of(easy), *chain = ssl ? openssl.verified_chain(ssl) : NULL, *certificate;
    for (int i = 0; chain && (certificate = openssl.item(chain, i)); i++) {
        struct tm expiry;
        if (!openssl.to_tm(openssl.not_after(certificate), &expiry) ||
            (first->expiry && first->expiry <= timegm(&expiry)))
            continue;
        first->expiry = timegm(&expiry);
        openssl.print_name(openssl.subject(certificate), first->subject, sizeof(first->subject));
    }
}

bool ph_curl_is_http2(CURL *easy)
{
    const void *ssl = ssl_of(easy);
    const unsigned char *name = NULL;
    unsigned size = 0;
    if (ssl)
        openssl.protocol(ssl, &name, &size);
    return size == 2 && memcmp(name, "h2", 2) == 0;
}
