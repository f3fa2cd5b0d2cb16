/* Easy handles: their options, and the spares that wait for the next transfer. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "net/http/transfer.h"

enum {
    MAX_SPARE = 64,
    READ_SIZE = 48 << 10,
    CROWD = 256, /* transfers, past which memory matters more than speed */
    CROWDED_READ_SIZE = 4 << 10,
    CONNECT_MS = 10000,
};

static struct ph_http_handle *new_handle(struct ph_http_client *client)
{
    struct ph_http_handle *handle = calloc(1, sizeof(*handle));
    if (!handle || !(handle->easy = ph_curl.easy_init())) {
        free(handle);
        return NULL;
    }
    SET(handle, PRIVATE, handle);
    SET(handle, ERRORBUFFER, handle->message);
    SET(handle, NOSIGNAL, 1L);
    SET(handle, QUICK_EXIT, 1L); /* never wait for a name lookup's thread */
    SET(handle, PROTOCOLS_STR, "http,https");
    SET(handle, USERAGENT, "phased/" PACKAGE_VERSION);
    SET(handle, HTTP_CONTENT_DECODING, 0L);
    SET(handle, TCP_KEEPALIVE, 1L);
    SET(handle, SUPPRESS_CONNECT_HEADERS, 1L);
    SET(handle, CLOSESOCKETFUNCTION, ph_http_client_close_socket);
    SET(handle, CLOSESOCKETDATA, client);
    if (!client->has_proxy)
        SET(handle, PROXY, "");
    ph_http_handle_listen(handle);
    return handle;
}

void ph_http_handle_free(struct ph_http_handle *handle)
{
    ph_curl.easy_cleanup(handle->easy);
    ph_http_head_free(&handle->head);
    free(handle);
}

static struct ph_http_handle *new_single_use_handle(struct ph_http_client *client,
                                                    const struct ph_http_request *request)
{
    struct ph_http_handle *handle = new_handle(client);
    if (!handle)
        return NULL;
    handle->single_use = true;
    SET(handle, FORBID_REUSE, (long)request->fresh_connection);
    /* A resumed session shows no certificates. */
    SET(handle, SSL_SESSIONID_CACHE,
        (long)!(request->fresh_connection || request->want_certificate));
    /* This allows what the default does. Being another setting, it keeps the request off the
     * connections of others, which may have been resumed. */
    if (request->want_certificate)
        SET(handle, SSLVERSION, (long)CURL_SSLVERSION_MAX_TLSv1_3);
    return handle;
}

struct ph_http_handle *ph_http_handle_take(struct ph_http_client *client,
                                           const struct ph_http_request *request)
{
    if (request->fresh_connection || request->want_certificate || request->keep_cookies ||
        request->ca_file || request->cert_file)
        return new_single_use_handle(client, request);
    struct ph_link *link = ph_list_shift(&client->spare);
    if (!link)
        return new_handle(client);
    client->spare_count--;
    return PH_CONTAINER(link, struct ph_http_handle, link);
}

void ph_http_handle_give_back(struct ph_http_client *client, struct ph_http_handle *handle)
{
    if (handle->single_use || client->spare_count == MAX_SPARE) {
        ph_http_handle_free(handle);
        return;
    }
    ph_http_set_logging(handle, false);
    ph_link_after(&client->spare, &handle->link);
    client->spare_count++;
}

static int give_trust(struct ph_http_client *client, struct ph_http_handle *handle)
{
    if (client->trust.fd < 0) {
        const curl_version_info_data *built = ph_curl.version_info(CURLVERSION_NOW);
        int error = ph_http_trust_gather(&client->trust, built->cainfo, built->capath);
        if (error)
            return error;
    }
    const struct ph_http_trust *trust = &client->trust;
    handle->trusts_folder = trust->folder != NULL;
    bool given =
        SET(handle, CAINFO, trust->folder && !trust->size ? NULL : trust->path) == CURLE_OK &&
        SET(handle, CAPATH, trust->folder) == CURLE_OK;
    return given ? 0 : -ENOMEM;
}

static int give_tls_files(struct ph_http_transfer *transfer)
{
    struct ph_http_handle *handle = transfer->handle;
    const struct ph_http_request *request = transfer->route.request;
    /* With no password at all, OpenSSL would ask the terminal for that of an encrypted key. */
    if (request->cert_file && !transfer->route.left_site &&
        (SET(handle, SSLCERT, request->cert_file) || SET(handle, SSLKEY, request->key_file) ||
         SET(handle, KEYPASSWD, "")))
        return -ENOMEM;
    if (!request->ca_file)
        return give_trust(transfer->client, handle);
    /* libcurl keeps one parsed file, for a day. That place is for the authorities of all others. */
    SET(handle, CA_CACHE_TIMEOUT, 0L);
    return SET(handle, CAINFO, request->ca_file) || SET(handle, CAPATH, NULL) ? -ENOMEM : 0;
}

/* The jar outlives each hop's handle. The request's own cookies join the jar's in one header. */
static bool give_cookies(struct ph_http_transfer *transfer)
{
    if (!transfer->cookies &&
        (!(transfer->cookies = ph_curl.share_init()) ||
         ph_curl.share_setopt(transfer->cookies, CURLSHOPT_SHARE, CURL_LOCK_DATA_COOKIE)))
        return false;
    struct ph_buffer own = {0};
    ph_http_route_cookies(&transfer->route, &own);
    bool given = !own.failed && SET(transfer->handle, SHARE, transfer->cookies) == CURLE_OK &&
                 SET(transfer->handle, COOKIEFILE, "") == CURLE_OK &&
                 SET(transfer->handle, COOKIE, own.bytes) == CURLE_OK;
    ph_buffer_free(&own);
    return given;
}

int ph_http_handle_aim(struct ph_http_transfer *transfer)
{
    struct ph_http_handle *handle = transfer->handle;
    const struct ph_http_route *route = &transfer->route;
    const struct ph_http_request *request = route->request;
    if (!(transfer->headers = ph_http_route_headers(route)) ||
        (request->keep_cookies && !give_cookies(transfer)))
        return -ENOMEM;
    bool secure = ph_http_route_is_secure(route);
    bool has_body = ph_http_route_has_body(route), is_head = strcmp(route->method, "HEAD") == 0;

    SET(handle, CURLU, route->url);
    SET(handle, FRESH_CONNECT, (long)request->fresh_connection);
    SET(handle, BUFFERSIZE,
        (long)(transfer->client->running_count > CROWD ? CROWDED_READ_SIZE : READ_SIZE));
    SET(handle, HTTPHEADER, transfer->headers);
    /* A connection may turn out to be HTTP/2. */
    bool shares = secure && !transfer->alone && !request->fresh_connection;
    SET(handle, PIPEWAIT, (long)shares);
    if (shares)
        ph_list_append(&transfer->client->sharing, &transfer->sharing);
    /* Through a proxy, the target may have to be the whole URL. */
    char *target = transfer->client->has_proxy ? NULL : ph_http_route_bare_query(route);
    SET(handle, REQUEST_TARGET, target);
    free(target);
    SET(handle, CONNECTTIMEOUT_MS, CONNECT_MS + (long)(request->timeout / PH_MS));
    if (transfer->client->has_proxy)
        SET(handle, PROXY, ph_http_route_is_loopback(route) ? "" : NULL);
    SET(handle, ABSTRACT_UNIX_SOCKET, request->abstract_socket);
    /* It has no second address, and a timer in real time would keep a run from repeating. */
    SET(handle, HAPPY_EYEBALLS_TIMEOUT_MS,
        request->abstract_socket ? (long)INT_MAX : CURL_HET_DEFAULT);
    SET(handle, HTTPGET, 1L);
    if (is_head) {
        SET(handle, NOBODY, 1L);
    } else if (has_body) {
        curl_off_t size = request->streams_body ? -1 : (curl_off_t)request->body_size;
        for (size_t i = 0; request->streams_body && i < request->header_count; i++)
            if (strcasecmp(request->headers[i].name, "content-length") == 0)
                size = strtoll(request->headers[i].value, NULL, 10);
        SET(handle, POSTFIELDSIZE_LARGE, size);
        SET(handle, POSTFIELDS, request->streams_body ? NULL : size ? request->body : "");
    }
    bool is_implied = is_head || strcmp(route->method, has_body ? "POST" : "GET") == 0;
    if (SET(handle, CUSTOMREQUEST, is_implied ? NULL : route->method) != CURLE_OK)
        return -ENOMEM;
    return secure || transfer->client->has_proxy ? give_tls_files(transfer) : 0;
}
