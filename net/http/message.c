/* Checking and copying requests and responses. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "net/http/transport.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define DIGITS "0123456789"

bool ph_http_is_token(const char *text)
{
    return *text && !text[strspn(text, LETTERS DIGITS "!#$%&'*+-.^_`|~")];
}

static int check_url(const char *url)
{
    for (const char *at = url; *at; at++)
        if ((unsigned char)*at <= ' ' || *at == '\x7f')
            return -EINVAL;
    if (strncasecmp(url, "http:", 5) == 0 || strncasecmp(url, "https:", 6) == 0) {
        const char *after = strchr(url, ':') + 1;
        return strncmp(after, "//", 2) == 0 && after[2] ? 0 : -EINVAL;
    }
    size_t scheme = strspn(url, LETTERS DIGITS "+-.");
    return scheme && url[scheme] == ':' ? -EPROTONOSUPPORT : -EINVAL;
}

/* A wrong length would make the peer wait, or take the rest of the body for another request. */
static bool frames_wrongly(const struct ph_http_request *request,
                           const struct ph_http_header *header)
{
    if (strcasecmp(header->name, "content-length") != 0)
        return strcasecmp(header->name, "transfer-encoding") == 0;
    if (!*header->value || header->value[strspn(header->value, DIGITS)])
        return true;
    return !request->streams_body && strtoull(header->value, NULL, 10) != request->body_size;
}

int ph_http_check(const struct ph_http_request *request)
{
    if (!request->url || (request->method && !ph_http_is_token(request->method)) ||
        (request->body_size && (!request->body || request->streams_body)))
        return -EINVAL;
    for (size_t i = 0; i < request->header_count; i++) {
        const struct ph_http_header *header = &request->headers[i];
        if (!header->name || !header->value || !ph_http_is_token(header->name) ||
            strpbrk(header->value, "\r\n") || frames_wrongly(request, header))
            return -EINVAL;
    }
    return check_url(request->url);
}

static size_t size_of_headers(const struct ph_http_header *headers, size_t count)
{
    size_t size = count * sizeof(*headers);
    for (size_t i = 0; i < count; i++)
        size += strlen(headers[i].name) + strlen(headers[i].value) + 2;
    return size;
}

static size_t size_of_text(const char *text)
{
    return text ? strlen(text) + 1 : 0;
}

static const char *put_text(char **at, const char *text)
{
    if (!text)
        return NULL;
    char *copy = *at;
    *at = stpcpy(copy, text) + 1;
    return copy;
}

static const struct ph_http_header *put_headers(char **at, const struct ph_http_header *headers,
                                                size_t count)
{
    struct ph_http_header *copy = (void *)*at;
    *at += count * sizeof(*copy);
    for (size_t i = 0; i < count; i++) {
        copy[i].name = put_text(at, headers[i].name);
        copy[i].value = put_text(at, headers[i].value);
    }
    return copy;
}

struct ph_http_request *ph_http_copy_request(const struct ph_http_request *request)
{
    const char *method = request->method ? request->method : "GET";
    struct ph_http_request *copy = malloc(
        sizeof(*copy) + size_of_headers(request->headers, request->header_count) +
        strlen(request->url) + strlen(method) + 2 + size_of_text(request->ca_file) +
        size_of_text(request->cert_file) + size_of_text(request->key_file) + request->body_size);
    if (!copy)
        return NULL;
    char *at = (char *)(copy + 1);
    *copy = *request;
    copy->headers = put_headers(&at, request->headers, request->header_count);
    copy->url = put_text(&at, request->url);
    copy->method = put_text(&at, method);
    copy->ca_file = put_text(&at, request->ca_file);
    copy->cert_file = put_text(&at, request->cert_file);
    copy->key_file = put_text(&at, request->key_file);
    copy->body = request->body_size ? memcpy(at, request->body, request->body_size) : NULL;
    return copy;
}

struct ph_http_response *ph_http_copy_response(const struct ph_http_response *response)
{
    const char *status_text = response->status_text ? response->status_text : "";
    const char *subject = response->certificate_subject;
    struct ph_http_response *copy =
        malloc(sizeof(*copy) + size_of_headers(response->headers, response->header_count) +
               strlen(response->url) + strlen(status_text) + 2 + size_of_text(subject));
    if (!copy)
        return NULL;
    char *at = (char *)(copy + 1);
    *copy = *response;
    copy->headers = put_headers(&at, response->headers, response->header_count);
    copy->url = put_text(&at, response->url);
    copy->status_text = put_text(&at, status_text);
    copy->certificate_subject = put_text(&at, subject);
    return copy;
}
