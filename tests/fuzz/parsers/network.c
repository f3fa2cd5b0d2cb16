/* What comes from another machine. */
#include <arpa/nameser.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "daemon/config/load.h"
#include "daemon/kinds/http_config.h"
#include "js/node/http/parser.h"
#include "net/dns/records.h"
#include "net/dns/resolver.h"
#include "net/http/decoder.h"
#include "tests/fuzz/parsers/targets.h"

static bool are_equal(const struct ph_buffer *a, const struct ph_buffer *b)
{
    return a->size == b->size && (!a->size || memcmp(a->bytes, b->bytes, a->size) == 0);
}

/* ---- A name server's answer ---- */

static void keep_field(void *texts, const struct ph_dns_field *field)
{
    if (field->text)
        ph_buffer_add(texts, field->text, field->size);
}

void fuzz_dns(const char *input, size_t size)
{
    static struct ph_resolver resolver; /* is asked nothing, but loads the library */
    struct ph_loop *loop;
    if (!resolver.loop &&
        (ph_loop_new(&ph_mode_node, &loop) || ph_resolver_open(&resolver, loop, 0, -1, 1)))
        abort();
    struct ph_buffer texts = {0};
    int status = ph_dns_read((const uint8_t *)input, size, ns_t_any, keep_field, &texts);
    assert(status != ARES_ENODATA || !texts.size);
    ph_buffer_free(&texts);
}

/* ---- HTTP messages, which mean the same however they are cut up ---- */

static void read_messages(const char *input, size_t size, size_t piece, struct ph_buffer *events)
{
    enum { MAX_HEAD = 512 };
    struct ph_parser parser = {0};
    ph_parser_init(&parser, *input == 'H' && input[1] == 'T' ? HTTP_RESPONSE : HTTP_REQUEST,
                   MAX_HEAD, size % 2 ? PH_STRICT : PH_RELAXED_VALUES);
    enum ph_parsed event = PH_PARSED_ALL;
    for (const char *at = input, *end = input; event < PH_PARSED_UPGRADE;) {
        if (event == PH_PARSED_ALL && end == input + size)
            break;
        if (event == PH_PARSED_ALL)
            end += MIN(piece, (size_t)(input + size - end));
        event = ph_parser_next(&parser, &at, end);
        assert(at <= end && (event != PH_PARSED_ALL || at == end));
        if (event == PH_PARSED_BODY)
            ph_buffer_add(events, at - parser.body_size, parser.body_size);
        else if (event != PH_PARSED_ALL)
            ph_buffer_format(events, "<%d>", event);
        if ((event == PH_PARSED_HEAD || event == PH_PARSED_MESSAGE) && parser.texts.size)
            ph_buffer_add(events, parser.texts.bytes, parser.texts.size);
    }
    ph_parser_free(&parser);
}

void fuzz_http(const char *input, size_t size)
{
    struct ph_buffer whole = {0}, cut = {0};
    read_messages(input, size, size, &whole);
    read_messages(input, size, 1 + size % 3, &cut);
    assert(are_equal(&whole, &cut));
    ph_buffer_free(&whole);
    ph_buffer_free(&cut);
}

/* ---- A Content-Encoding, a NUL and a body, of which the same holds ---- */

/* Returns whether it came to the end. */
static bool decode(const char *codings, const char *body, size_t size, size_t piece,
                   struct ph_buffer *out)
{
    enum { ENOUGH = 1000 };
    struct ph_http_header header = {"Content-Encoding", codings};
    struct ph_http_decoder *decoder;
    const char *reason;
    ssize_t got = ph_http_decoder_open(
        &decoder, &(struct ph_http_head){.headers = &header, .count = 1}, &reason);
    char bytes[1024];
    for (size_t at = 0, turns = 0; decoder && !got && at < size; at += piece) {
        ph_http_decoder_feed(decoder, body + at, MIN(piece, size - at));
        while ((got = ph_http_decoder_read(decoder, bytes, sizeof(bytes))) > 0 && turns++ < ENOUGH)
            ph_buffer_add(out, bytes, (size_t)got);
    }
    ph_http_decoder_free(decoder);
    return !got;
}

void fuzz_codings(const char *input, size_t size)
{
    size_t start = MIN(strlen(input) + 1, size);
    struct ph_buffer whole = {0}, cut = {0};
    if (decode(input, input + start, size - start, size, &whole) &&
        decode(input, input + start, size - start, 1 + size % 7, &cut))
        assert(are_equal(&whole, &cut));
    ph_buffer_free(&whole);
    ph_buffer_free(&cut);
}

/* ---- A check's `json`: a path, a condition and the body, each on a line ---- */

void fuzz_json(const char *input, size_t size)
{
    const char *condition = strchr(input, '\n');
    const char *body = condition ? strchr(++condition, '\n') : NULL;
    json_t *document =
        body ? json_pack("{s{s{s{sss{s%s%}}}}}", "jobs", "a", "http", "url", "http://a.test",
                         "json", input, (size_t)(condition - 1 - input), condition,
                         (size_t)(body - condition))
             : NULL;
    char *text = document ? json_dumps(document, 0) : NULL;
    struct ph_config *config = text ? fuzz_load_config(text, strlen(text)) : NULL;
    if (config && config->count) {
        const struct ph_http_spec *spec = config->specs[0].settings;
        struct ph_buffer bytes = {0};
        ph_buffer_add(&bytes, body + 1, (size_t)(input + size - body - 1));
        free(ph_json_conditions_test(&spec->json, &bytes));
        ph_buffer_free(&bytes);
    }
    ph_config_drop(config);
    free(text);
    json_decref(document);
}
