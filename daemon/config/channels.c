/* No message here quotes a URL or a token, since one that is nearly right is still a secret. */
#include "daemon/config/channels.h"

#include <arpa/inet.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "daemon/config/secrets.h"
#include "daemon/log/mask.h"
#include "daemon/util/limits.h"

#define ALPHANUMERIC "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

static bool consists_of(const char *text, const char *allowed)
{
    return !text[strspn(text, allowed)];
}

static const char *required(const struct ph_field *field, const char *example)
{
    if (!field->value)
        PH_FIELD_ERROR(field, "`%s` has no `%s`: add one like `%s: %s`", field->parent, field->key,
                       field->key, example);
    return ph_field_filled(field);
}

/* ---- URLs ---- */

static const char *authority_of(const char *url)
{
    const char *separator = strstr(url, "://");
    return separator ? separator + strlen("://") : url;
}

static const char *host_of(const char *url)
{
    const char *authority = authority_of(url);
    const char *at = memrchr(authority, '@', strcspn(authority, "/?#"));
    return at ? at + 1 : authority;
}

static const char *path_of(const char *url)
{
    return host_of(url) + strcspn(host_of(url), "/?#");
}

static bool is_loopback(const char *url)
{
    const char *host = host_of(url);
    char *name = ph_format("%.*s", (int)strcspn(host, ":/?#"), host);
    struct in_addr address;
    bool loopback = strcasecmp(name, "localhost") == 0 || strncmp(host, "[::1]", 5) == 0 ||
                    (inet_pton(AF_INET, name, &address) == 1 && ntohl(address.s_addr) >> 24 == 127);
    free(name);
    return loopback;
}

/* With the scheme, or the scheme and an `s`. libcurl is not asked, so that it is not loaded yet. */
static bool is_url(const char *url, const char *scheme)
{
    size_t length = strlen(scheme);
    if (strncasecmp(url, scheme, length) != 0)
        return false;
    for (const unsigned char *at = (const unsigned char *)url; *at; at++)
        if (*at <= ' ' || *at == 0x7f)
            return false;
    const char *host = host_of(url), *end = path_of(url);
    const char *port = *host == '[' ? memchr(host, ']', (size_t)(end - host)) : host;
    port = port ? memchr(port, ':', (size_t)(end - port)) : host;
    length += (url[length] | ' ') == 's';
    return strncmp(url + length, "://", 3) == 0 && host < end && port != host &&
           (!port || (port + 1 + strspn(port + 1, "0123456789") == end &&
                      strtoul(port + 1, NULL, 10) <= UINT16_MAX));
}

static const char *read_url(const struct ph_field *field, const char *scheme, const char *example)
{
    const char *url = ph_field_filled(field);
    if (!url)
        return NULL;
    const char *first_at = strchr(authority_of(url), '@');
    if (!is_url(url, scheme) || (first_at && first_at + 1 < host_of(url)))
        PH_FIELD_ERROR(field, "`%s` takes a URL like `%s`, with no spaces%s", field->key, example,
                       first_at ? ": in a user or a password, write `@` as %40, `/` as %2F, `?` "
                                  "as %3F and `#` as %23"
                                : "");
    return url;
}

/* ---- Each type ---- */

static void read_hook(struct ph_channel *channel, const struct ph_field *field)
{
    static const char *const examples[] = {
        [PH_CHANNEL_SLACK] = "https://hooks.slack.com/services/...",
        [PH_CHANNEL_DISCORD] = "https://discord.com/api/webhooks/...",
        [PH_CHANNEL_NTFY] = "https://ntfy.sh/TOPIC",
        [PH_CHANNEL_WEBHOOK] = "https://example.com/hook"};
    channel->url = read_url(field, "http", examples[channel->type]);
}

static const char *read_token(const struct ph_field *field)
{
    const char *token = required(field, "\"${TOKEN}\"");
    if (token && !consists_of(token, ALPHANUMERIC ":_-."))
        ph_field_refuse(field, "has a space or a sign that no such key has: copy it again");
    return token;
}

static void read_telegram(struct ph_channel *channel, const struct ph_field *field)
{
    enum { TOKEN, CHAT, URL, KEYS };
    struct ph_field fields[KEYS];
    if (!ph_field_is_map(field, "{token: \"${TOKEN}\", chat: 123456789}"))
        return;
    ph_field_split(field, (const char *const[]){"token", "chat", "url", NULL}, fields);
    channel->token = read_token(&fields[TOKEN]);
    channel->chat = required(&fields[CHAT], "123456789");
    if (channel->chat && !consists_of(channel->chat, ALPHANUMERIC "@_-"))
        ph_field_refuse(&fields[CHAT], "takes a chat's number, or a name like \"@ops\"");
    channel->url = read_url(&fields[URL], "http", "https://api.telegram.org");
}

static void read_pagerduty(struct ph_channel *channel, const struct ph_field *field)
{
    enum { KEY, URL, KEYS };
    struct ph_field fields[KEYS];
    ph_field_split(field, (const char *const[]){"key", "url", NULL}, fields);
    channel->token = read_token(field->value->kind == PH_YAML_MAP ? &fields[KEY] : field);
    channel->url = read_url(&fields[URL], "http", "https://events.eu.pagerduty.com/v2/enqueue");
}

static const char *check_address(const struct ph_field *field, const char *address)
{
    enum { MAX_ADDRESS_BYTES = 254 };
    const char *at = address ? strchr(address, '@') : NULL;
    if (address && (!at || at == address || !at[1] || strchr(at + 1, '@') ||
                    strlen(address) > MAX_ADDRESS_BYTES ||
                    !consists_of(address, ALPHANUMERIC "@.!#$%&'*+-/=?^_`{|}~")))
        PH_FIELD_ERROR(field,
                       "`%s` is not an e-mail address: write one like `ops@example.com`, in ASCII "
                       "and with no name, or a list of them for `to`",
                       address);
    return address;
}

/* Nobody can listen in on loopback, where a mail server's certificate is mostly its own work. */
static enum ph_mail_tls read_tls(const struct ph_field *field, const char *url)
{
    if (field->value)
        return ph_field_flag(field) ? PH_TLS_REQUIRED : PH_TLS_OFF;
    if (!url || !is_loopback(url) || strncasecmp(url, "smtps", strlen("smtps")) == 0)
        return PH_TLS_REQUIRED;
    return host_of(url) == authority_of(url) ? PH_TLS_UNVERIFIED : PH_TLS_IF_OFFERED;
}

static void read_email(struct ph_channel *channel, const struct ph_field *field)
{
    enum { SMTP, FROM, TO, TLS, KEYS };
    struct ph_field fields[KEYS];
    if (!ph_field_is_map(field, "{smtp: \"${SMTP_URL}\", from: a@example.com, to: b@example.com}"))
        return;
    ph_field_split(field, (const char *const[]){"smtp", "from", "to", "tls", NULL}, fields);
    if (!fields[SMTP].value)
        required(&fields[SMTP], "smtp://localhost");
    channel->url = read_url(&fields[SMTP], "smtp", "smtps://USER:PASSWORD@mail.example.com");
    channel->tls = read_tls(&fields[TLS], channel->url);
    channel->from = check_address(&fields[FROM], required(&fields[FROM], "phased@example.com"));
    channel->to_count = ph_field_list_count(&fields[TO]);
    if (!channel->to_count)
        PH_FIELD_ERROR(&fields[TO], "`email` has no recipient: add `to: [ops@example.com]`");
    channel->to =
        ph_arena_take(&field->reader->config->arena, channel->to_count * sizeof(*channel->to));
    for (unsigned i = 0; i < channel->to_count; i++) {
        struct ph_field item = ph_field_item(&fields[TO], i);
        channel->to[i] = check_address(&item, ph_field_filled(&item));
    }
}

/* ---- The map ---- */

static void read_channel(struct ph_channel *channel, const struct ph_field *map)
{
    static const char *const keys[PH_CHANNEL_TYPES + 1] = {
        "slack", "discord", "ntfy", "webhook", "telegram", "pagerduty", "email"};
    static void (*const readers[PH_CHANNEL_TYPES])(struct ph_channel *, const struct ph_field *) = {
        read_hook, read_hook, read_hook, read_hook, read_telegram, read_pagerduty, read_email};
    struct ph_field fields[PH_CHANNEL_TYPES];
    if (!ph_field_is_map(map, "{slack: \"${SLACK_URL}\"}"))
        return;
    ph_field_split(map, keys, fields);
    if (ph_field_count(map) != 1)
        PH_FIELD_ERROR(map,
                       "channel `%s` takes exactly one of slack, discord, ntfy, webhook, telegram, "
                       "pagerduty or email",
                       map->key);
    for (enum ph_channel_type type = 0; type < PH_CHANNEL_TYPES; type++) {
        if (fields[type].value) {
            channel->type = type;
            readers[type](channel, &fields[type]);
        }
    }
}

void ph_config_read_channels(const struct ph_field *map)
{
    struct ph_reader *reader = map->reader;
    struct ph_config *config = reader->config;
    if (!ph_field_is_map(map, "channels: {chat: {slack: \"${SLACK_URL}\"}}"))
        return;
    for (unsigned i = 0; i < ph_field_count(map) && reader->errors.count < PH_MAX_CONFIG_ERRORS;
         i++) {
        struct ph_field item = ph_field_item(map, i);
        struct ph_channel *channel = ph_arena_take(&config->arena, sizeof(*channel));
        if (fnmatch("*[[:cntrl:]]*", item.key, 0) == 0)
            PH_FIELD_ERROR(&item, "rename this channel: a name has no control character");
        channel->name = ph_arena_text(&config->arena, item.key);
        reader->fingerprint = 0;
        read_channel(channel, &item);
        channel->fingerprint = reader->fingerprint;
        channel->next = config->channels;
        config->channels = channel;
        ph_table_set(&config->channels_by_name, channel->name, channel);
    }
}

void ph_config_mask_channels(const struct ph_config *config)
{
    /* A server's error page may quote the path alone. A short one, like /alerts, is no secret. */
    enum { SHORTEST_SECRET_PATH = 16 };
    for (const struct ph_channel *channel = config->channels; channel; channel = channel->next) {
        if (channel->token)
            ph_mask_add(channel->token);
        if (!channel->url)
            continue;
        ph_secrets_consider("URL", channel->url, true);
        if (strlen(path_of(channel->url)) >= SHORTEST_SECRET_PATH)
            ph_mask_add(path_of(channel->url));
    }
}
