/* libcurl, opened on first use: linking it would triple start-up time and memory. */
#ifndef PH_NET_HTTP_CURL_H
#define PH_NET_HTTP_CURL_H

#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>
#include <stdbool.h>
#include <stdint.h>

/* clang-format off */
#define PH_CURL_FUNCTIONS(X) \
    X(global_init) X(free) X(version_info) \
    X(easy_init) X(easy_cleanup) X(easy_setopt) X(easy_getinfo) X(easy_pause) X(easy_strerror) \
    X(multi_init) X(multi_cleanup) X(multi_setopt) X(multi_add_handle) X(multi_remove_handle) \
    X(multi_socket_action) X(multi_info_read) \
    X(easy_perform) X(slist_append) X(slist_free_all) X(getdate) \
    X(share_init) X(share_cleanup) X(share_setopt) \
    X(url) X(url_cleanup) X(url_get) X(url_set)
/* clang-format on */

struct ph_curl {
#define PH_CURL_MEMBER(name) __typeof__(curl_##name) *(name);
    PH_CURL_FUNCTIONS(PH_CURL_MEMBER)
#undef PH_CURL_MEMBER
};

/* Filled in by ph_curl_open(). */
extern struct ph_curl ph_curl;

/* Safe from any thread. Returns false if the library is missing. */
bool ph_curl_open(void);

struct ph_certificate {
    int64_t expiry; /* 0 for no certificate */
    char subject[128];
};

/* Puts in `first` any certificate of a running transfer's verified chain that expires before it. */
void ph_curl_note_certificates(CURL *easy, struct ph_certificate *first);

/* Whether a running transfer's connection speaks HTTP/2. */
bool ph_curl_is_http2(CURL *easy);

#endif
