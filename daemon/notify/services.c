/* Sizes here count bytes, of which a text never has fewer than it has characters. */
#include "daemon/notify/services.h"

#include <string.h>

#include "base/escape.h"
#include "base/utf8.h"

enum {
    SLACK_MAX_TEXT = 4000,
    DISCORD_MAX_CONTENT = 2000,
    NTFY_MAX_MESSAGE = 4000, /* from 4096 on, it becomes an attachment */
    TELEGRAM_MAX_TEXT = 4096,
    PAGERDUTY_MAX_SUMMARY = 1024,
};

static void add_header(struct ph_service_request *request, const char *name, const char *value)
{
    request->headers[request->header_count++] = (struct ph_http_header){name, value};
}

/* Adds `before`, and then the text as a JSON string. */
static void add_string(struct ph_service_request *request, const char *before, const char *text)
{
    ph_buffer_text(&request->body, before);
    ph_buffer_quote(&request->body, text);
}

/* A proxy's address, or else the service's own, with no slash at its end. */
static void add_base(struct ph_service_request *request, const char *url, const char *fallback)
{
    ph_buffer_text(&request->url, url ? url : fallback);
    while (request->url.bytes[request->url.size - 1] == '/')
        ph_buffer_truncate(&request->url, request->url.size - 1);
}

/* Slack's mentions and links stand in angle brackets, even without mrkdwn. */
static const char *escape_for_slack(char byte)
{
    return byte == '&' ? "&amp;" : byte == '<' ? "&lt;" : byte == '>' ? "&gt;" : NULL;
}

static void slack(struct ph_service_request *request, const struct ph_channel *channel,
                  const struct ph_message *message, struct ph_buffer *text)
{
    ph_buffer_text(&request->url, channel->url);
    ph_message_add_body(text, message, SLACK_MAX_TEXT, escape_for_slack);
    add_string(request, "{\"text\":", text->bytes);
    ph_buffer_text(&request->body,
                   ",\"mrkdwn\":false,\"unfurl_links\":false,\"unfurl_media\":false}");
}

/* Nothing escapes a backtick in a code block, so a zero-width space keeps three from ending it. */
static const char *escape_for_discord(char byte)
{
    return byte == '`' ? "`\xe2\x80\x8b" : NULL;
}

static void discord(struct ph_service_request *request, const struct ph_channel *channel,
                    const struct ph_message *message, struct ph_buffer *text)
{
    /* Without `wait`, Discord reports success for a message that it did not save. */
    PH_BUFFER_TEXTS(&request->url, channel->url,
                    strstr(channel->url, "wait=") ? ""
                    : strchr(channel->url, '?')   ? "&wait=true"
                                                  : "?wait=true");
    ph_buffer_text(text, "```\n");
    ph_message_add_body(text, message, DISCORD_MAX_CONTENT - 2 * text->size, escape_for_discord);
    ph_buffer_text(text, "\n```");
    add_string(request, "{\"content\":", text->bytes);
    ph_buffer_text(&request->body, ",\"allowed_mentions\":{\"parse\":[]}}");
}

static void ntfy(struct ph_service_request *request, const struct ph_channel *channel,
                 const struct ph_message *message, struct ph_buffer *text)
{
    ph_buffer_text(&request->url, channel->url);
    PH_BUFFER_TEXTS(text, message->job,
                    message->is_recovery ? " has recovered"
                    : message->is_last   ? " is no longer reported here"
                                         : " is failing");
    ph_message_add_header(&request->title, text->bytes, " ");
    add_header(request, "Title", request->title.bytes);
    add_header(request, "Priority", message->is_last ? "default" : "high");
    add_header(request, "Tags", message->is_recovery ? "white_check_mark" : "warning");
    ph_message_add_body(&request->body, message, NTFY_MAX_MESSAGE, NULL);
}

static void webhook(struct ph_service_request *request, const struct ph_channel *channel,
                    const struct ph_message *message, struct ph_buffer *text)
{
    (void)text;
    ph_buffer_text(&request->url, channel->url);
    ph_buffer_text(&request->body, message->json);
}

/* Telegram finds mentions, commands and links in any text that is not preformatted. */
static void telegram(struct ph_service_request *request, const struct ph_channel *channel,
                     const struct ph_message *message, struct ph_buffer *text)
{
    add_base(request, channel->url, "https://api.telegram.org");
    PH_BUFFER_TEXTS(&request->url, "/bot", channel->token, "/sendMessage");
    ph_message_add_body(text, message, TELEGRAM_MAX_TEXT, NULL);
    size_t units = 0;
    for (size_t i = 0; i < text->size; i++)
        units += ph_utf8_units((uint8_t)text->bytes[i]);
    add_string(request, "{\"chat_id\":", channel->chat);
    add_string(request, ",\"text\":", text->bytes);
    ph_buffer_format(&request->body,
                     ",\"entities\":[{\"type\":\"pre\",\"offset\":0,\"length\":%zu}],"
                     "\"link_preview_options\":{\"is_disabled\":true}}",
                     units);
}

static void pagerduty(struct ph_service_request *request, const struct ph_channel *channel,
                      const struct ph_message *message, struct ph_buffer *text)
{
    add_base(request, channel->url, "https://events.pagerduty.com");
    if (!strchr(strstr(request->url.bytes, "://") + strlen("://"), '/'))
        ph_buffer_text(&request->url, "/v2/enqueue");
    add_string(request, "{\"routing_key\":", channel->token);
    add_string(request, ",\"dedup_key\":", message->incident);
    add_string(request, ",\"event_action\":", message->is_last ? "resolve" : "trigger");
    if (!message->is_last) {
        ph_message_add_start(text, message->text, PAGERDUTY_MAX_SUMMARY, NULL);
        add_string(request, ",\"payload\":{\"severity\":\"error\",\"summary\":", text->bytes);
        add_string(request, ",\"source\":", message->host);
        add_string(request, ",\"component\":", message->job);
        add_string(request, ",\"timestamp\":", message->time);
        add_string(request, ",\"custom_details\":{\"output\":", message->output);
        ph_buffer_text(&request->body, "}}");
    }
    ph_buffer_text(&request->body, "}");
}

static const struct {
    /* `text` is an empty buffer to work in. */
    void (*fill)(struct ph_service_request *request, const struct ph_channel *channel,
                 const struct ph_message *message, struct ph_buffer *text);
    struct ph_rate rate;
} services[PH_CHANNEL_TYPES] = {
    [PH_CHANNEL_SLACK] = {slack, {PH_SECOND, 0}},
    [PH_CHANNEL_DISCORD] = {.fill = discord}, /* its answers say how long to wait */
    [PH_CHANNEL_NTFY] = {ntfy, {5 * PH_SECOND, 59}},
    [PH_CHANNEL_WEBHOOK] = {.fill = webhook},
    [PH_CHANNEL_TELEGRAM] = {telegram, {PH_SECOND, 0}},
    [PH_CHANNEL_PAGERDUTY] = {pagerduty, {PH_SECOND / 2, 0}},
};

void ph_service_request(struct ph_service_request *request, const struct ph_channel *channel,
                        const struct ph_message *message)
{
    struct ph_buffer text = {0};
    add_header(request, "Content-Type",
               channel->type == PH_CHANNEL_NTFY ? "text/plain; charset=utf-8" : "application/json");
    services[channel->type].fill(request, channel, message, &text);
    ph_buffer_free(&text);
}

void ph_service_request_free(struct ph_service_request *request)
{
    ph_buffer_free(&request->url);
    ph_buffer_free(&request->body);
    ph_buffer_free(&request->title);
}

struct ph_rate ph_service_rate(const struct ph_channel *channel)
{
    /* Telegram's groups and channels take 20 messages a minute. */
    if (channel->chat && strchr("-@", *channel->chat))
        return (struct ph_rate){3 * PH_SECOND, 0};
    return services[channel->type].rate;
}
