#include "daemon/http/credentials.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/digits.h"
#include "base/sha256.h"
#include "daemon/time/clocks.h"
#include "daemon/util/memory.h"
#include "loop/list.h"

#define WRONG_SIGNATURE "the signature does not match the job's token"

#define BLANKS " \t\n\v\f\r"

enum { TOLERANCE_SECONDS = 300, TIMESTAMP_DIGITS = 10 };

static const char *header(struct MHD_Connection *connection, const char *name)
{
    return ph_mhd.lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

/* ---- The token itself ---- */

bool ph_is_token(const char *given, const char *token)
{
    if (!given)
        return false;
    const char *texts[] = {given, token};
    uint8_t digests[2][PH_SHA256_SIZE];
    for (int i = 0; i < 2; i++)
        ph_sha256(texts[i], strlen(texts[i]), digests[i], PH_SHA256_SIZE);
    return ph_secrets_equal(digests[0], digests[1], PH_SHA256_SIZE);
}

static const char *bearer_token(struct MHD_Connection *connection)
{
    static const char scheme[] = "Bearer ";
    const char *given = header(connection, "Authorization");
    if (!given || strncasecmp(given, scheme, strlen(scheme)) != 0)
        return NULL;
    given += strlen(scheme);
    return given + strspn(given, " ");
}

bool ph_has_token(struct MHD_Connection *connection, const char *token)
{
    return ph_is_token(bearer_token(connection), token) ||
           ph_is_token(header(connection, "X-Gitlab-Token"), token);
}

bool ph_has_any_token(struct MHD_Connection *connection)
{
    const char *bearer = bearer_token(connection), *gitlab = header(connection, "X-Gitlab-Token");
    return (bearer && *bearer) || (gitlab && *gitlab);
}

/* ---- Signatures. Each is an HMAC-SHA256 of some prefix and the body. ---- */

struct signed_request {
    struct MHD_Connection *connection;
    const char *signatures, *token;
    const struct ph_buffer *body;
    const char *label; /* what stands before each signature */
};

/* The text after `label` in the first item of the list that begins with it, or NULL. */
static const char *find_item(const char *list, const char *label, const char *separators)
{
    for (; *(list += strspn(list, separators)); list += strcspn(list, separators))
        if (strncmp(list, label, strlen(label)) == 0)
            return list + strlen(label);
    return NULL;
}

/* While a secret is being replaced, a sender lists one signature for each. */
static bool is_listed(const struct signed_request *request, const char *right, size_t size,
                      const char *separators)
{
    bool found = false;
    for (const char *at = request->signatures; (at = find_item(at, request->label, separators));) {
        size_t length = strcspn(at, separators);
        found |= length == size && ph_secrets_equal(at, right, size);
        at += length;
    }
    return found;
}

static void sign(const void *key, size_t key_size, const char *prefix, const struct ph_buffer *body,
                 uint8_t digest[PH_SHA256_SIZE])
{
    size_t start = strlen(prefix);
    char *message = ph_allocate(start + body->size + 1, 1);
    memcpy(message, prefix, start + 1);
    if (body->size)
        memcpy(message + start, body->bytes, body->size);
    ph_hmac_sha256(key, key_size, message, start + body->size, digest);
    free(message);
}

static bool has_hex_signature(const struct signed_request *request, const char *prefix)
{
    uint8_t digest[PH_SHA256_SIZE];
    char hex[PH_HEX_LENGTH(PH_SHA256_SIZE)];
    sign(request->token, strlen(request->token), prefix, request->body, digest);
    ph_hex_write(hex, digest, sizeof(digest));
    return is_listed(request, hex, sizeof(hex), ", ");
}

static const char *check_time(const char *timestamp)
{
    long long sent = strtoll(timestamp, NULL, 10), now = ph_wall_ms() / 1000;
    return sent < now - TOLERANCE_SECONDS || sent > now + TOLERANCE_SECONDS
               ? "the signature's timestamp is more than 5 minutes from this machine's clock"
               : NULL;
}

static const char *check_body_alone(const struct signed_request *request)
{
    /* Stripe signs TIME.BODY with the same key, so that would let its signatures outlive their
     * time. */
    const char *body = request->body->size ? request->body->bytes : "";
    size_t digits = strspn(body, "0123456789");
    if (digits >= TIMESTAMP_DIGITS && body[digits] == '.')
        return "a signature of the body alone cannot cover a body that begins with a timestamp";
    return has_hex_signature(request, "") ? NULL : WRONG_SIGNATURE;
}

static const char *check_stripe(const struct signed_request *request)
{
    const char *timestamp = find_item(request->signatures, "t=", ", ");
    if (!timestamp)
        return "the Stripe-Signature header has no timestamp";
    char *prefix = ph_format("%.*s.", (int)strcspn(timestamp, ", "), timestamp);
    bool right = has_hex_signature(request, prefix);
    free(prefix);
    return right ? check_time(timestamp) : WRONG_SIGNATURE;
}

/* Unlike Stripe's secret, which looks the same, this one is the key in base64. */
static bool decode_secret(const char *token, struct ph_buffer *key)
{
    static const char label[] = "whsec_";
    token += strncmp(token, label, strlen(label)) == 0 ? strlen(label) : 0;
    unsigned held = 0, bits = 0;
    for (; *token && *token != '='; token++) {
        if (strchr(BLANKS, *token))
            continue;
        if (!ph_base64_values[(uint8_t)*token])
            return false;
        held = held << 6 | (ph_base64_values[(uint8_t)*token] - 1U);
        if ((bits += 6) >= 8)
            ph_buffer_add(key, &(uint8_t){(uint8_t)(held >> (bits -= 8))}, 1);
    }
    return key->size && !token[strspn(token, "=" BLANKS)];
}

static const char *check_standard(const struct signed_request *request)
{
    const char *id = header(request->connection, "webhook-id");
    const char *timestamp = header(request->connection, "webhook-timestamp");
    if (!id || !timestamp)
        return "webhook-signature needs the headers webhook-id and webhook-timestamp";
    struct ph_buffer key = {0};
    bool right = decode_secret(request->token, &key);
    if (right) {
        uint8_t digest[PH_SHA256_SIZE];
        char base64[PH_BASE64_LENGTH(PH_SHA256_SIZE)];
        char *prefix = ph_format("%s.%s.", id, timestamp);
        sign(key.bytes, key.size, prefix, request->body, digest);
        free(prefix);
        ph_base64_write(base64, digest, sizeof(digest));
        right = is_listed(request, base64, sizeof(base64), " ");
    }
    ph_buffer_free(&key);
    return right ? check_time(timestamp) : WRONG_SIGNATURE;
}

/*
 * Only the first that a request has is looked at. Those with a timestamp come first, in the order
 * of ph_delivery_id(), so that a header added to a copy of one cannot give it another id.
 */
static const struct scheme {
    const char *header, *label;
    const char *(*check)(const struct signed_request *request);
} schemes[] = {
    {"Stripe-Signature", "v1=", check_stripe},
    {"webhook-signature", "v1,", check_standard},
    {"X-Hub-Signature-256", "sha256=", check_body_alone},
    {"X-Gitea-Signature", "", check_body_alone},
};

static const struct scheme *scheme_of(struct MHD_Connection *connection)
{
    for (size_t i = 0; i < PH_COUNT(schemes); i++)
        if (header(connection, schemes[i].header))
            return &schemes[i];
    return NULL;
}

bool ph_is_signed(struct MHD_Connection *connection)
{
    return scheme_of(connection) != NULL;
}

const char *ph_check_signature(struct MHD_Connection *connection, const char *token,
                               const struct ph_buffer *body)
{
    const struct scheme *scheme = scheme_of(connection);
    if (!scheme && ph_has_any_token(connection))
        return PH_WRONG_TOKEN;
    if (!scheme)
        return "send the job's token as Authorization: Bearer TOKEN, or sign the body with it";
    return scheme->check(&(struct signed_request){connection, header(connection, scheme->header),
                                                  token, body, scheme->label});
}

/* ---- A delivery's id ---- */

static const char *id_header(struct MHD_Connection *connection)
{
    static const char *const names[] = {"webhook-id", "X-GitHub-Delivery", "X-Gitea-Delivery",
                                        "Idempotency-Key"};
    const char *id = NULL;
    for (size_t i = 0; !id && i < PH_COUNT(names); i++)
        id = header(connection, names[i]);
    return id;
}

static char *copy_id(const char *id)
{
    return id && *id ? ph_format("%s", id) : NULL;
}

bool ph_has_delivery_id(struct MHD_Connection *connection)
{
    return id_header(connection) || header(connection, "Stripe-Signature");
}

char *ph_delivery_id(struct MHD_Connection *connection, const struct ph_buffer *body)
{
    if (!header(connection, "Stripe-Signature"))
        return copy_id(id_header(connection));
    json_t *event =
        json_loadb(body->bytes, body->size, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, NULL);
    char *id = copy_id(json_string_value(json_object_get(event, "id")));
    json_decref(event);
    return id;
}
