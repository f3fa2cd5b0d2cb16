/* Zstandard. */
#include <errno.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "base/compression/format.h"
#include "base/library.h"

/* clang-format off */
#define FUNCTIONS(X) \
    X(ZSTD_createCCtx) X(ZSTD_CCtx_loadDictionary) X(ZSTD_CCtx_setParameter) \
    X(ZSTD_CCtx_setPledgedSrcSize) X(ZSTD_compressStream2) X(ZSTD_CCtx_reset) X(ZSTD_freeCCtx) \
    X(ZSTD_createDCtx) X(ZSTD_DCtx_loadDictionary) X(ZSTD_DCtx_setParameter) \
    X(ZSTD_decompressStream) X(ZSTD_DCtx_reset) X(ZSTD_freeDCtx) \
    X(ZSTD_isError) X(ZSTD_getErrorCode) X(ZSTD_getErrorName)
/* clang-format on */

static struct {
    FUNCTIONS(PH_LIBRARY_MEMBER)
} lib;

struct zstd {
    struct ph_codec codec;
    ZSTD_CCtx *encoder;
    ZSTD_DCtx *decoder;
};

static int open_zstd(struct ph_codec *codec)
{
    static struct ph_library library = {
        .file = "libzstd.so.1", .names = FUNCTIONS(PH_LIBRARY_NAME), .table = &lib};
    struct zstd *zstd = (struct zstd *)codec;
    const void *dictionary = codec->settings.dictionary;
    size_t size = codec->settings.dictionary_size;
    if (!ph_library_open(&library))
        return -ELIBACC;
    if (codec->settings.encodes ? !(zstd->encoder = lib.ZSTD_createCCtx())
                                : !(zstd->decoder = lib.ZSTD_createDCtx()))
        return -ENOMEM;
    size_t result = zstd->encoder ? lib.ZSTD_CCtx_loadDictionary(zstd->encoder, dictionary, size)
                                  : lib.ZSTD_DCtx_loadDictionary(zstd->decoder, dictionary, size);
    return lib.ZSTD_isError(result) ? -EINVAL : 0;
}

static bool set(struct ph_codec *codec, int parameter, int64_t value)
{
    struct zstd *zstd = (struct zstd *)codec;
    return !lib.ZSTD_isError(
        zstd->decoder ? lib.ZSTD_DCtx_setParameter(zstd->decoder, parameter, (int)value)
        : parameter == PH_CODEC_PLEDGED_SIZE
            ? lib.ZSTD_CCtx_setPledgedSrcSize(zstd->encoder, (uint64_t)value)
            : lib.ZSTD_CCtx_setParameter(zstd->encoder, parameter, (int)value));
}

static bool step(struct ph_codec *codec, struct ph_flow *flow, int flush)
{
    struct zstd *zstd = (struct zstd *)codec;
    ZSTD_inBuffer in = {flow->in, flow->left, 0};
    ZSTD_outBuffer out = {flow->out, flow->room, 0};
    size_t result;
    do
        result = zstd->encoder ? lib.ZSTD_compressStream2(zstd->encoder, &out, &in, flush)
                               : lib.ZSTD_decompressStream(zstd->decoder, &out, &in);
    /* With workers of its own, the encoder may return before it has done all that it can. */
    while (zstd->encoder && !lib.ZSTD_isError(result) && out.pos < out.size &&
           (in.pos < in.size || (flush && result)));
    *flow = (struct ph_flow){flow->in + in.pos, flow->out + out.pos, flow->left - in.pos,
                             flow->room - out.pos};
    codec->ended = result == 0 && (zstd->decoder || flush == ZSTD_e_end);
    if (!lib.ZSTD_isError(result))
        return true;
    ZSTD_ErrorCode code = lib.ZSTD_getErrorCode(result);
    codec->failure = (struct ph_codec_failure){
        .number = code,
        .message = lib.ZSTD_getErrorName(result),
        .is_out_of_memory = code == ZSTD_error_memory_allocation,
        .is_window_too_large = code == ZSTD_error_frameParameter_windowTooLarge,
    };
    return false;
}

static bool reset(struct ph_codec *codec)
{
    struct zstd *zstd = (struct zstd *)codec;
    return !lib.ZSTD_isError(zstd->encoder
                                 ? lib.ZSTD_CCtx_reset(zstd->encoder, ZSTD_reset_session_only)
                                 : lib.ZSTD_DCtx_reset(zstd->decoder, ZSTD_reset_session_only));
}

static void close_zstd(struct ph_codec *codec)
{
    struct zstd *zstd = (struct zstd *)codec;
    if (zstd->encoder)
        lib.ZSTD_freeCCtx(zstd->encoder);
    if (zstd->decoder)
        lib.ZSTD_freeDCtx(zstd->decoder);
}

const struct ph_codec_ops ph_codec_zstd = {
    sizeof(struct zstd), ZSTD_e_end, open_zstd, set, step, reset, close_zstd};
