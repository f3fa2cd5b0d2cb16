/* Brotli, whose encoder and decoder are two libraries. */
#include <brotli/decode.h>
#include <brotli/encode.h>
#include <errno.h>

#include "base/compression/format.h"
#include "base/library.h"

/* clang-format off */
#define ENCODER(X) \
    X(BrotliEncoderCreateInstance) X(BrotliEncoderSetParameter) X(BrotliEncoderCompressStream) \
    X(BrotliEncoderIsFinished) X(BrotliEncoderDestroyInstance)
#define DECODER(X) \
    X(BrotliDecoderCreateInstance) X(BrotliDecoderSetParameter) X(BrotliDecoderDecompressStream) \
    X(BrotliDecoderGetErrorCode) X(BrotliDecoderDestroyInstance)
/* clang-format on */

#define ENCODER_FILE "libbrotlienc.so.1"
#define DECODER_FILE "libbrotlidec.so.1"

static struct {
    ENCODER(PH_LIBRARY_MEMBER)
} encoder;

static struct {
    DECODER(PH_LIBRARY_MEMBER)
} decoder;

/* Dictionaries came with version 1.1, and Debian 12's headers are older. */
enum { RAW_DICTIONARY = 0 };

static struct {
    void *(*prepare)(int type, size_t size, const uint8_t *bytes, int quality, brotli_alloc_func,
                     brotli_free_func, void *opaque);
    int (*attach)(BrotliEncoderState *state, const void *prepared);
    void (*destroy)(void *prepared);
} encoder_dictionary;

static struct {
    int (*attach)(BrotliDecoderState *state, int type, size_t size, const uint8_t *bytes);
} decoder_dictionary;

enum { MAX_PARAMETERS = 16 };

struct brotli {
    struct ph_codec codec;
    BrotliEncoderState *encoder;
    BrotliDecoderState *decoder;
    void *prepared;
    /* The library has no reset, so these are kept for the next instance. */
    uint32_t values[MAX_PARAMETERS];
    bool given[MAX_PARAMETERS];
};

static bool set(struct ph_codec *codec, int parameter, int64_t value)
{
    struct brotli *brotli = (struct brotli *)codec;
    if (parameter < 0 || parameter >= MAX_PARAMETERS)
        return false;
    brotli->values[parameter] = (uint32_t)value;
    return brotli->given[parameter] =
               codec->settings.encodes
                   ? encoder.BrotliEncoderSetParameter(brotli->encoder, parameter, (uint32_t)value)
                   : decoder.BrotliDecoderSetParameter(brotli->decoder, parameter, (uint32_t)value);
}

static void close_brotli(struct ph_codec *codec)
{
    struct brotli *brotli = (struct brotli *)codec;
    if (brotli->encoder)
        encoder.BrotliEncoderDestroyInstance(brotli->encoder);
    if (brotli->prepared)
        encoder_dictionary.destroy(brotli->prepared);
    if (brotli->decoder)
        decoder.BrotliDecoderDestroyInstance(brotli->decoder);
    brotli->encoder = brotli->prepared = NULL;
    brotli->decoder = NULL;
}

static bool start_encoder(struct brotli *brotli, const uint8_t *dictionary, size_t size)
{
    if (!(brotli->encoder = encoder.BrotliEncoderCreateInstance(NULL, NULL, NULL)) || !size)
        return brotli->encoder;
    brotli->prepared = encoder_dictionary.prepare(RAW_DICTIONARY, size, dictionary,
                                                  BROTLI_MAX_QUALITY, NULL, NULL, NULL);
    return brotli->prepared && encoder_dictionary.attach(brotli->encoder, brotli->prepared);
}

static bool start_decoder(struct brotli *brotli, const uint8_t *dictionary, size_t size)
{
    return (brotli->decoder = decoder.BrotliDecoderCreateInstance(NULL, NULL, NULL)) &&
           (!size || decoder_dictionary.attach(brotli->decoder, RAW_DICTIONARY, size, dictionary));
}

static bool reset(struct ph_codec *codec)
{
    struct brotli *brotli = (struct brotli *)codec;
    close_brotli(codec);
    if (!(codec->settings.encodes ? start_encoder : start_decoder)(
            brotli, codec->settings.dictionary, codec->settings.dictionary_size))
        return false;
    for (int parameter = 0; parameter < MAX_PARAMETERS; parameter++)
        if (brotli->given[parameter])
            set(codec, parameter, brotli->values[parameter]);
    return true;
}

static int open_brotli(struct ph_codec *codec)
{
    static struct ph_library libraries[] = {
        {.file = DECODER_FILE, .names = DECODER(PH_LIBRARY_NAME), .table = &decoder},
        {.file = ENCODER_FILE, .names = ENCODER(PH_LIBRARY_NAME), .table = &encoder},
    };
    static struct ph_library dictionaries[] = {
        {DECODER_FILE, "BrotliDecoder", "AttachDictionary\0", .table = &decoder_dictionary},
        {ENCODER_FILE, "BrotliEncoder",
         "PrepareDictionary\0AttachPreparedDictionary\0DestroyPreparedDictionary\0",
         .table = &encoder_dictionary},
    };
    if (!ph_library_open(&libraries[codec->settings.encodes]))
        return -ELIBACC;
    if (codec->settings.dictionary_size && !ph_library_open(&dictionaries[codec->settings.encodes]))
        return -ENOTSUP;
    return reset(codec) ? 0 : -ENOMEM;
}

static bool encode(struct brotli *brotli, struct ph_flow *flow, int flush)
{
    do {
        if (!encoder.BrotliEncoderCompressStream(brotli->encoder, flush, &flow->left, &flow->in,
                                                 &flow->room, &flow->out, NULL)) {
            brotli->codec.failure = (struct ph_codec_failure){.number = -1, "Compression failed"};
            return false;
        }
        brotli->codec.ended = encoder.BrotliEncoderIsFinished(brotli->encoder);
    } while (flow->left && flow->room && !brotli->codec.ended);
    return true;
}

static bool step(struct ph_codec *codec, struct ph_flow *flow, int flush)
{
    struct brotli *brotli = (struct brotli *)codec;
    if (codec->settings.encodes)
        return encode(brotli, flow, flush);
    BrotliDecoderResult result = decoder.BrotliDecoderDecompressStream(
        brotli->decoder, &flow->left, &flow->in, &flow->room, &flow->out, NULL);
    codec->ended = result == BROTLI_DECODER_RESULT_SUCCESS;
    if (result != BROTLI_DECODER_RESULT_ERROR)
        return true;
    BrotliDecoderErrorCode code = decoder.BrotliDecoderGetErrorCode(brotli->decoder);
    codec->failure = (struct ph_codec_failure){.number = code, "Decompression failed"};
    return false;
}

const struct ph_codec_ops ph_codec_brotli = {
    sizeof(struct brotli), BROTLI_OPERATION_FINISH, open_brotli, set, step, reset, close_brotli};
