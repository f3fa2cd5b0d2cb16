#include "daemon/kinds/http_report.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

#include "base/utf8.h"
#include "daemon/log/mask.h"
#include "daemon/util/memory.h"

/* More is kept than shown, so that a secret that lies across the cut is still recognized. */
enum { SHOWN = 1024, KEPT = SHOWN + 4096 };

void ph_http_report_start(struct ph_http_report *report, const struct ph_http_response *response)
{
    report->status = response->status;
    if (response->redirected)
        report->final_url = ph_must(strdup(response->url));
    for (size_t i = 0; !report->type && i < response->header_count; i++)
        if (strcasecmp(response->headers[i].name, "content-type") == 0)
            report->type = ph_must(strdup(response->headers[i].value));
}

void ph_http_report_add(struct ph_http_report *report, const char *bytes, size_t size)
{
    size_t room = KEPT - report->body.size;
    report->overflowed |= size > room;
    ph_buffer_add(&report->body, bytes, MIN(size, room));
}

/*
 * The user goes with the password, since many services take a token in its place. Masking comes
 * first, because the whole URL may be a secret. Returns whether a secret was hidden in the rest.
 */
static bool add_url(struct ph_buffer *out, const char *label, const char *text, bool origin_only)
{
    char *url = ph_masked_line(text);
    const char *authority = url + strcspn(url, ":");
    authority += strspn(authority, ":/\\");
    const char *path = authority + strcspn(authority, "/?#");
    const char *at_sign = memrchr(authority, '@', (size_t)(path - authority));
    const char *host = at_sign ? at_sign + 1 : authority;
    ph_buffer_format(out, "%s %.*s%.*s%s\n", label, (int)(authority - url), url, (int)(path - host),
                     host, origin_only ? "/***" : path);
    bool hid = *url == '*' || strstr(host, "***");
    free(url);
    return hid;
}

static void add_body(struct ph_buffer *out, const struct ph_http_report *report)
{
    const struct ph_buffer *body = &report->body;
    if (memchr(body->bytes, '\0', body->size)) {
        ph_buffer_text(out, "(the body is not text)\n");
        return;
    }
    bool more = report->overflowed || !report->ended;
    struct ph_buffer text = {0};
    ph_buffer_text(&text, "");
    ph_mask(&text, body->bytes, body->size, more);
    more |= text.size > SHOWN;
    size_t size = MIN(text.size, SHOWN);
    if (more)
        size -= ph_utf8_unfinished((const uint8_t *)text.bytes, size);
    ph_buffer_add(out, text.bytes, size);
    ph_buffer_text(out, more ? "...\n" : "\n");
    ph_buffer_free(&text);
}

void ph_http_report_write(const struct ph_http_report *report, const struct ph_http_spec *spec,
                          struct ph_buffer *out)
{
    /* A redirect may repeat a part of a secret URL, which masking would not recognize. */
    bool secret = add_url(out, spec->method, spec->url, false);
    if (report->final_url)
        add_url(out, "redirected to", report->final_url, secret);
    if (report->status)
        ph_buffer_format(out, "HTTP %d%s%s\n", report->status, report->type ? ", " : "",
                         report->type ? report->type : "");
    if (report->body.size)
        add_body(out, report);
}

void ph_http_report_free(struct ph_http_report *report)
{
    free(report->final_url);
    free(report->type);
    ph_buffer_free(&report->body);
    *report = (struct ph_http_report){0};
}
