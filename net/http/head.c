#include "net/http/head.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

void ph_http_head_reset(struct ph_http_head *head)
{
    ph_buffer_truncate(&head->text, 0);
    head->text.failed = false;
    head->count = head->received = 0;
    head->status = 0;
}

void ph_http_head_free(struct ph_http_head *head)
{
    ph_buffer_free(&head->text);
    free(head->headers);
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static void put_trimmed(struct ph_http_head *head, const char *start, const char *end)
{
    while (start < end && is_blank(*start))
        start++;
    while (start < end && is_blank(end[-1]))
        end--;
    ph_buffer_add(&head->text, start, (size_t)(end - start));
    ph_buffer_add(&head->text, "", 1);
}

/* "HTTP/1.1 200 OK", or "HTTP/2 200". */
static int add_status(struct ph_http_head *head, const char *line, const char *end)
{
    const char *at = memchr(line, ' ', (size_t)(end - line));
    if (!at)
        return -EBADMSG;
    while (at < end && *at == ' ')
        at++;
    for (int digits = 0; digits < 3 && at < end && *at >= '0' && *at <= '9'; digits++)
        head->status = head->status * 10 + *at++ - '0';
    put_trimmed(head, at, end);
    return head->status < 100 ? -EBADMSG : 0;
}

static int complete(struct ph_http_head *head)
{
    if (head->status < 200 && head->status != 101) {
        ph_buffer_truncate(&head->text, 0);
        head->count = 0;
        head->status = 0;
        return 0;
    }
    if (head->count > head->room) {
        struct ph_http_header *grown = realloc(head->headers, head->count * sizeof(*grown));
        if (!grown)
            return -ENOMEM;
        head->headers = grown;
        head->room = head->count;
    }
    const char *at = head->text.bytes;
    for (size_t i = 0; i < head->count; i++) {
        head->headers[i].name = at += strlen(at) + 1;
        head->headers[i].value = at += strlen(at) + 1;
    }
    return 1;
}

int ph_http_head_add(struct ph_http_head *head, const char *line, size_t size)
{
    if ((head->received += size) > PH_HTTP_HEAD_LIMIT)
        return -EMSGSIZE;
    if (!size || memchr(line, '\0', size))
        return -EBADMSG;
    if (!ph_buffer_reserve(&head->text, size + 2))
        return -ENOMEM;
    const char *end = line + size;
    if (!head->status)
        return add_status(head, line, end);
    if (*line == '\r' || *line == '\n')
        return complete(head);
    if (is_blank(*line) && head->count) { /* a folded value goes on */
        head->text.bytes[head->text.size - 1] = ' ';
        put_trimmed(head, line, end);
        return 0;
    }
    const char *colon = memchr(line, ':', size);
    if (!colon || colon == line)
        return -EBADMSG;
    put_trimmed(head, line, colon);
    put_trimmed(head, colon + 1, end);
    head->count++;
    return 0;
}

const char *ph_http_head_find(const struct ph_http_head *head, const char *name)
{
    for (size_t i = 0; i < head->count; i++)
        if (strcasecmp(head->headers[i].name, name) == 0)
            return head->headers[i].value;
    return NULL;
}
