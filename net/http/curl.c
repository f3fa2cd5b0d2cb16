#include "net/http/curl.h"

#include <dlfcn.h>
#include <pthread.h>
#include <time.h>

struct ph_curl ph_curl;

/* From the OpenSSL that libcurl brought with it, if it did. */
static struct {
    const void *(*peer_certificate)(const void *ssl);
    const void *(*not_after)(const void *certificate);
    int (*to_tm)(const void *time, struct tm *result);
} openssl;

static bool usable;

static void open_once(void)
{
    /* Never closed: an abandoned name lookup may still be running in it. */
    void *library = dlopen("libcurl.so.4", RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return;
    bool whole = true;
#define FIND(name) whole &= (ph_curl.name = dlsym(library, "curl_" #name)) != NULL;
    PH_CURL_FUNCTIONS(FIND)
#undef FIND
    openssl.peer_certificate = dlsym(library, "SSL_get0_peer_certificate");
    openssl.not_after = dlsym(library, "X509_get0_notAfter");
    openssl.to_tm = dlsym(library, "ASN1_TIME_to_tm");
    usable = whole && ph_curl.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
}

bool ph_curl_open(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_once);
    return usable;
}

/* CURLINFO_CERTINFO is empty for a reused connection or session, so ask the connection itself. */
int64_t ph_curl_certificate_expiry(CURL *easy)
{
    struct curl_tlssessioninfo *session;
    if (!openssl.peer_certificate ||
        ph_curl.easy_getinfo(easy, CURLINFO_TLS_SSL_PTR, &session) != CURLE_OK ||
        session->backend != CURLSSLBACKEND_OPENSSL || !session->internals)
        return 0;
    const void *certificate = openssl.peer_certificate(session->internals);
    struct tm expiry;
    return certificate && openssl.to_tm(openssl.not_after(certificate), &expiry) ? timegm(&expiry)
                                                                                 : 0;
}
