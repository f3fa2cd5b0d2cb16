#include "net/http/decoder.h"

#define ZLIB_CONST
#include <brotli/decode.h>
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <zlib.h>
#include <zstd.h>

#include "loop/list.h"

enum { MAX_CODINGS = 5, STEP_SIZE = 16 << 10 };

/* ---- The libraries, opened on first use ---- */

/* clang-format off */
#define FUNCTIONS(X) \
    X(zlib, inflateInit2_) X(zlib, inflate) X(zlib, inflateReset) X(zlib, inflateEnd) \
    X(brotli, BrotliDecoderCreateInstance) X(brotli, BrotliDecoderDecompressStream) \
    X(brotli, BrotliDecoderDestroyInstance) \
    X(zstd, ZSTD_createDStream) X(zstd, ZSTD_decompressStream) X(zstd, ZSTD_isError) \
    X(zstd, ZSTD_freeDStream)
/* clang-format on */

static struct {
#define MEMBER(library, name) __typeof__(name) *(name);
    FUNCTIONS(MEMBER)
#undef MEMBER
    bool whole;
} lib;

static void open_libraries(void)
{
    void *zlib = dlopen("libz.so.1", RTLD_LAZY), *brotli = dlopen("libbrotlidec.so.1", RTLD_LAZY),
         *zstd = dlopen("libzstd.so.1", RTLD_LAZY);
    lib.whole = true;
#define FIND(library, name) lib.whole &= (library) && (lib.name = dlsym(library, #name));
    FUNCTIONS(FIND)
#undef FIND
}

/* ---- One coding ---- */

struct flow {
    const uint8_t *in;
    uint8_t *out;
    size_t left, room;
};

/* Moves `flow` on as far as it can. Returns 0, -EILSEQ or -ENOMEM. */
typedef int step_function(struct ph_http_decoder *decoder, struct flow *flow);

struct ph_http_decoder {
    struct ph_http_decoder *source; /* undoes the coding that was applied after this one */
    step_function *step;
    struct ph_buffer input;
    size_t used;
    z_stream zlib;
    BrotliDecoderState *brotli;
    ZSTD_DStream *zstd;
    bool inflating;
    bool at_end;  /* of a deflate stream or a gzip member */
    bool ignores; /* the rest is padding */
};

static int step_zlib(struct ph_http_decoder *decoder, struct flow *flow, int window_bits)
{
    z_stream *stream = &decoder->zlib;
    if (!decoder->inflating &&
        lib.inflateInit2_(stream, window_bits, ZLIB_VERSION, sizeof(*stream)) != Z_OK)
        return -ENOMEM;
    decoder->inflating = true;
    stream->next_in = flow->in;
    stream->avail_in = (uInt)flow->left;
    stream->next_out = flow->out;
    stream->avail_out = (uInt)flow->room;
    int code = lib.inflate(stream, Z_SYNC_FLUSH);
    *flow = (struct flow){stream->next_in, stream->next_out, stream->avail_in, stream->avail_out};
    decoder->at_end = code == Z_STREAM_END;
    if (code == Z_MEM_ERROR)
        return -ENOMEM;
    return code == Z_OK || code == Z_STREAM_END || code == Z_BUF_ERROR ? 0 : -EILSEQ;
}

static int step_gzip(struct ph_http_decoder *decoder, struct flow *flow)
{
    enum { FIRST_BYTE = 0x1f, EITHER_HEADER = 32 };
    if (decoder->at_end) {
        decoder->ignores = flow->left && *flow->in != FIRST_BYTE;
        if (!flow->left || decoder->ignores)
            return 0;
        lib.inflateReset(&decoder->zlib);
    }
    return step_zlib(decoder, flow, MAX_WBITS + EITHER_HEADER);
}

/* Some servers leave out the zlib header that this coding calls for. */
static int step_deflate(struct ph_http_decoder *decoder, struct flow *flow)
{
    if (!decoder->inflating && !flow->left)
        return 0;
    bool bare = !decoder->inflating && (*flow->in & 0x0f) != Z_DEFLATED;
    int error = step_zlib(decoder, flow, bare ? -MAX_WBITS : MAX_WBITS);
    decoder->ignores = decoder->at_end;
    return error;
}

static int step_brotli(struct ph_http_decoder *decoder, struct flow *flow)
{
    if (!decoder->brotli && !(decoder->brotli = lib.BrotliDecoderCreateInstance(NULL, NULL, NULL)))
        return -ENOMEM;
    BrotliDecoderResult result = lib.BrotliDecoderDecompressStream(
        decoder->brotli, &flow->left, &flow->in, &flow->room, &flow->out, NULL);
    decoder->ignores = result == BROTLI_DECODER_RESULT_SUCCESS;
    return result == BROTLI_DECODER_RESULT_ERROR ? -EILSEQ : 0;
}

static int step_zstd(struct ph_http_decoder *decoder, struct flow *flow)
{
    if (!decoder->zstd && !(decoder->zstd = lib.ZSTD_createDStream()))
        return -ENOMEM;
    ZSTD_inBuffer in = {flow->in, flow->left, 0};
    ZSTD_outBuffer out = {flow->out, flow->room, 0};
    size_t result = lib.ZSTD_decompressStream(decoder->zstd, &out, &in);
    *flow = (struct flow){flow->in + in.pos, flow->out + out.pos, flow->left - in.pos,
                          flow->room - out.pos};
    return lib.ZSTD_isError(result) ? -EILSEQ : 0;
}

/* ---- The chain of them ---- */

static const struct coding {
    const char *name;
    step_function *step;
} codings[] = {{"gzip", step_gzip}, {"x-gzip", step_gzip}, {"deflate", step_deflate},
               {"br", step_brotli}, {"zstd", step_zstd},   {"identity", NULL}};

static const struct coding *coding_named(const char *name, size_t size)
{
    for (size_t i = 0; i < PH_COUNT(codings); i++)
        if (strncasecmp(name, codings[i].name, size) == 0 && !codings[i].name[size])
            return &codings[i];
    return NULL;
}

/* Counts the codings, and keeps the first few. Servers put charsets and other strays here, and
 * fetch then takes the body to have none. */
static size_t list_codings(const struct ph_http_head *head, step_function *steps[MAX_CODINGS])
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
            if (coding->step && count++ < MAX_CODINGS)
                steps[count - 1] = coding->step;
        }
    }
    return count;
}

int ph_http_decoder_open(struct ph_http_decoder **decoder, const struct ph_http_head *head,
                         const char **reason)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    step_function *steps[MAX_CODINGS];
    size_t count = list_codings(head, steps);
    *decoder = NULL;
    if (!count)
        return 0;
    pthread_once(&once, open_libraries);
    if (count > MAX_CODINGS || !lib.whole) {
        *reason = lib.whole ? "the response has more than 5 content codings"
                            : "a compressed response needs libz, libbrotlidec and libzstd";
        return -EILSEQ;
    }
    while (count--) {
        struct ph_http_decoder *next = malloc(sizeof(*next));
        if (!next)
            return -ENOMEM;
        *next = (struct ph_http_decoder){.source = *decoder, .step = steps[count]};
        *decoder = next;
    }
    return 0;
}

void ph_http_decoder_free(struct ph_http_decoder *decoder)
{
    for (struct ph_http_decoder *source; decoder; decoder = source) {
        source = decoder->source;
        if (decoder->inflating)
            lib.inflateEnd(&decoder->zlib);
        if (decoder->brotli)
            lib.BrotliDecoderDestroyInstance(decoder->brotli);
        if (decoder->zstd)
            lib.ZSTD_freeDStream(decoder->zstd);
        ph_buffer_free(&decoder->input);
        free(decoder);
    }
}

void ph_http_decoder_feed(struct ph_http_decoder *decoder, const char *bytes, size_t size)
{
    while (decoder->source)
        decoder = decoder->source;
    ph_buffer_add(&decoder->input, bytes, size);
}

/* Empties the input, and takes more from the source. Returns as ph_http_decoder_read(). */
static ssize_t refill(struct ph_http_decoder *decoder)
{
    decoder->used = 0;
    ph_buffer_truncate(&decoder->input, 0);
    if (!decoder->source)
        return 0;
    char *room = ph_buffer_reserve(&decoder->input, STEP_SIZE);
    ssize_t size = room ? ph_http_decoder_read(decoder->source, room, STEP_SIZE) : -ENOMEM;
    if (size > 0)
        ph_buffer_extend(&decoder->input, (size_t)size);
    return size;
}

ssize_t ph_http_decoder_read(struct ph_http_decoder *decoder, char *out, size_t room)
{
    if (!ph_buffer_reserve(&decoder->input, 0))
        return -ENOMEM;
    while (!decoder->ignores) {
        size_t left = decoder->input.size - decoder->used;
        struct flow flow = {(uint8_t *)decoder->input.bytes + decoder->used, (uint8_t *)out,
                            left < STEP_SIZE ? left : STEP_SIZE, room};
        int error = decoder->step(decoder, &flow);
        decoder->used = (size_t)((const char *)flow.in - decoder->input.bytes);
        if (error || flow.room < room)
            return error ? error : (ssize_t)(room - flow.room);
        ssize_t more = decoder->used < decoder->input.size ? 1 : refill(decoder);
        if (more <= 0)
            return more;
    }
    for (; decoder; decoder = decoder->source) {
        decoder->ignores = true;
        ph_buffer_truncate(&decoder->input, 0);
    }
    return 0;
}
