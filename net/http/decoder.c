#include "net/http/decoder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/compression/codec.h"
#include "loop/list.h"

enum { MAX_CODINGS = 5, STEP_SIZE = 16 << 10 };

/*
 * One coding can hide terabytes of another that stand for nothing, such as empty gzip members, and
 * no reader could pause those. So each byte that arrives or is read pays for a few between codings.
 */
enum { MAX_UNPAID = 4 << 20, PAID_PER_BYTE = 8 };

/* ---- One coding ---- */

struct ph_http_decoder {
    struct ph_http_decoder *source; /* undoes the coding that was applied after this one */
    struct ph_codec *codec;
    struct ph_buffer input;
    size_t used;
    size_t unpaid; /* for the whole chain, in the first of it */
    bool ignores;  /* the rest is padding */
};

static void pay(struct ph_http_decoder *first, size_t size)
{
    first->unpaid = size < first->unpaid / PAID_PER_BYTE ? first->unpaid - size * PAID_PER_BYTE : 0;
}

/* Moves `flow` on as far as it can. Returns 0, -EILSEQ, -EFBIG or -ENOMEM. */
static int step(struct ph_http_decoder *decoder, struct ph_flow *flow)
{
    enum { GZIP_MAGIC = 0x1f, METHOD_BITS = 0x0f, DEFLATED = 8 };
    struct ph_codec *codec = decoder->codec;
    enum ph_format format = codec->settings.format;
    if (!flow->left && (!codec->started || codec->ended))
        return 0;
    /* Some servers leave out the zlib header that `deflate` calls for. */
    if (!codec->started && format == PH_FORMAT_ZLIB && (*flow->in & METHOD_BITS) != DEFLATED)
        codec->settings.format = PH_FORMAT_RAW;
    if (codec->ended &&
        (decoder->ignores =
             format != PH_FORMAT_ZSTD && (format != PH_FORMAT_EITHER || *flow->in != GZIP_MAGIC)))
        return 0;
    if ((!codec->ended || ph_codec_reset(codec)) && ph_codec_step(codec, flow, 0))
        return 0;
    if (codec->failure.is_window_too_large)
        return -EFBIG;
    return codec->failure.is_out_of_memory ? -ENOMEM : -EILSEQ;
}

/* ---- The chain of them ---- */

static const struct coding {
    const char *name;
    int format; /* -1 for none */
} codings[] = {{"gzip", PH_FORMAT_EITHER},  {"x-gzip", PH_FORMAT_EITHER},
               {"deflate", PH_FORMAT_ZLIB}, {"br", PH_FORMAT_BROTLI},
               {"zstd", PH_FORMAT_ZSTD},    {"identity", -1}};

static const struct coding *coding_named(const char *name, size_t size)
{
    for (size_t i = 0; i < PH_COUNT(codings); i++)
        if (strncasecmp(name, codings[i].name, size) == 0 && !codings[i].name[size])
            return &codings[i];
    return NULL;
}

/* Counts the codings, and keeps the first few. Servers put charsets and other strays here, and
 * fetch then takes the body to have none. */
static size_t list_codings(const struct ph_http_head *head, enum ph_format formats[MAX_CODINGS])
{
    size_t count = 0;
    for (size_t i = 0; i < head->count; i++) {
        if (strcasecmp(head->headers[i].name, "content-encoding") != 0)
            continue;
        const char *at = head->headers[i].value;
        for (size_t size; *(at += strspn(at, ", \t")); at += size) {
            size = strcspn(at, ", \t");
            const struct coding *coding = coding_named(at, size);
            if (!coding)
                return 0;
            if (coding->format >= 0 && count++ < MAX_CODINGS)
                formats[count - 1] = coding->format;
        }
    }
    return count;
}

int ph_http_decoder_open(struct ph_http_decoder **decoder, const struct ph_http_head *head,
                         const char **reason)
{
    enum { FULL_WINDOW = 15 };
    enum ph_format formats[MAX_CODINGS];
    size_t count = list_codings(head, formats);
    *decoder = NULL;
    if (count > MAX_CODINGS) {
        *reason = "the response has more than 5 content codings";
        return -EILSEQ;
    }
    while (count--) {
        struct ph_http_decoder *next = malloc(sizeof(*next));
        if (!next)
            return -ENOMEM;
        *next = (struct ph_http_decoder){.source = *decoder};
        *decoder = next;
        struct ph_codec_settings settings = {.format = formats[count], .window_bits = FULL_WINDOW};
        int error = ph_codec_new(&settings, &next->codec);
        if (error == -ELIBACC)
            *reason = "a compressed response needs libz, libbrotlidec and libzstd";
        if (error)
            return error == -ELIBACC ? -EILSEQ : error;
    }
    return 0;
}

void ph_http_decoder_free(struct ph_http_decoder *decoder)
{
    for (struct ph_http_decoder *source; decoder; decoder = source) {
        source = decoder->source;
        ph_codec_free(decoder->codec);
        ph_buffer_free(&decoder->input);
        free(decoder);
    }
}

void ph_http_decoder_feed(struct ph_http_decoder *decoder, const char *bytes, size_t size)
{
    pay(decoder, size);
    while (decoder->source)
        decoder = decoder->source;
    ph_buffer_add(&decoder->input, bytes, size);
}

static ssize_t pull(struct ph_http_decoder *decoder, char *out, size_t room, size_t *unpaid);

/* Empties the input, and takes more from the source. Returns as ph_http_decoder_read(). */
static ssize_t refill(struct ph_http_decoder *decoder, size_t *unpaid)
{
    decoder->used = 0;
    ph_buffer_truncate(&decoder->input, 0);
    if (!decoder->source)
        return 0;
    char *room = ph_buffer_reserve(&decoder->input, STEP_SIZE);
    ssize_t size = room ? pull(decoder->source, room, STEP_SIZE, unpaid) : -ENOMEM;
    if (size <= 0)
        return size;
    ph_buffer_extend(&decoder->input, (size_t)size);
    return (*unpaid += (size_t)size) > MAX_UNPAID ? -EOVERFLOW : size;
}

static ssize_t pull(struct ph_http_decoder *decoder, char *out, size_t room, size_t *unpaid)
{
    if (!ph_buffer_reserve(&decoder->input, 0))
        return -ENOMEM;
    while (!decoder->ignores) {
        size_t left = decoder->input.size - decoder->used;
        struct ph_flow flow = {(uint8_t *)decoder->input.bytes + decoder->used, (uint8_t *)out,
                               left < STEP_SIZE ? left : STEP_SIZE, room};
        int error = step(decoder, &flow);
        decoder->used = (size_t)((const char *)flow.in - decoder->input.bytes);
        if (error || flow.room < room)
            return error ? error : (ssize_t)(room - flow.room);
        ssize_t more = decoder->used < decoder->input.size ? 1 : refill(decoder, unpaid);
        if (more <= 0)
            return more;
    }
    for (; decoder; decoder = decoder->source) {
        decoder->ignores = true;
        ph_buffer_truncate(&decoder->input, 0);
    }
    return 0;
}

ssize_t ph_http_decoder_read(struct ph_http_decoder *decoder, char *out, size_t room)
{
    ssize_t size = pull(decoder, out, room, &decoder->unpaid);
    if (size > 0)
        pay(decoder, (size_t)size);
    return size;
}
