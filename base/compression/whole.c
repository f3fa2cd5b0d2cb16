/* What libdeflate does faster than zlib: whole buffers, and checksums. */
#include <endian.h>
#include <libdeflate.h>
#include <string.h>

#include "base/compression/codec.h"
#include "base/library.h"

/* clang-format off */
#define FUNCTIONS(X) \
    X(libdeflate_alloc_compressor) X(libdeflate_free_compressor) X(libdeflate_gzip_compress_bound) \
    X(libdeflate_deflate_compress) X(libdeflate_zlib_compress) X(libdeflate_gzip_compress) \
    X(libdeflate_alloc_decompressor) X(libdeflate_free_decompressor) \
    X(libdeflate_deflate_decompress_ex) X(libdeflate_zlib_decompress_ex) \
    X(libdeflate_gzip_decompress_ex) X(libdeflate_crc32)
/* clang-format on */

static struct {
    FUNCTIONS(PH_LIBRARY_MEMBER)
} lib;

static struct ph_library library = {
    .file = "libdeflate.so.0", .names = FUNCTIONS(PH_LIBRARY_NAME), .table = &lib};

enum {
    FULL_WINDOW = 15,
    USUAL_LEVEL = 6,
    SHORT_INPUT = 512, /* zlib keeps these, for which it writes the very bytes that Node does */
    MAX_RATIO = 1032,  /* of deflate */
    FIRST_RATIO = 8,
};

enum {
    GZIP_MAGIC = 0x1f,
    GZIP_FLAGS = 3,
    GZIP_HEADER_SUM = 2,
    GZIP_SYSTEM = 9,
    GZIP_UNIX = 3,
    GZIP_MIN_SIZE = 18
};

static bool encode(const struct ph_codec_settings *settings, struct ph_flow *flow,
                   struct ph_buffer *out, size_t limit)
{
    if (flow->left < SHORT_INPUT || !settings->level || settings->strategy)
        return false;
    struct libdeflate_compressor *compressor =
        lib.libdeflate_alloc_compressor(settings->level < 0 ? USUAL_LEVEL : settings->level);
    if (!compressor)
        return false;
    size_t room = lib.libdeflate_gzip_compress_bound(compressor, flow->left), size = 0;
    char *bytes = room <= limit ? ph_buffer_reserve(out, room) : NULL;
    if (bytes)
        size = (settings->format == PH_FORMAT_GZIP   ? lib.libdeflate_gzip_compress
                : settings->format == PH_FORMAT_ZLIB ? lib.libdeflate_zlib_compress
                                                     : lib.libdeflate_deflate_compress)(
            compressor, flow->in, flow->left, bytes, room);
    lib.libdeflate_free_compressor(compressor);
    if (!size)
        return false;
    if (settings->format == PH_FORMAT_GZIP)
        bytes[GZIP_SYSTEM] = GZIP_UNIX;
    ph_buffer_extend(out, size);
    flow->in += flow->left;
    flow->left = 0;
    return true;
}

/* A gzip member ends with its size. That is only a guess too, since more may follow it. */
static size_t guess_size(const struct ph_flow *flow, bool gzip)
{
    uint32_t size = 0;
    if (gzip)
        memcpy(&size, flow->in + flow->left - sizeof(size), sizeof(size));
    size = le32toh(size);
    return size && size / MAX_RATIO <= flow->left ? size : (flow->left + SHORT_INPUT) * FIRST_RATIO;
}

static bool decode(enum ph_format format, struct ph_flow *flow, struct ph_buffer *out, size_t limit)
{
    if (flow->left < GZIP_MIN_SIZE)
        return false;
    bool gzip = format == PH_FORMAT_GZIP || (format == PH_FORMAT_EITHER && *flow->in == GZIP_MAGIC);
    if (gzip && flow->in[GZIP_FLAGS] & GZIP_HEADER_SUM) /* which libdeflate does not check */
        return false;
    struct libdeflate_decompressor *decompressor = lib.libdeflate_alloc_decompressor();
    if (!decompressor)
        return false;
    enum libdeflate_result result = LIBDEFLATE_INSUFFICIENT_SPACE;
    size_t used = 0, size = 0;
    for (size_t room = guess_size(flow, gzip);
         result == LIBDEFLATE_INSUFFICIENT_SPACE && room <= limit && ph_buffer_reserve(out, room);
         room *= FIRST_RATIO)
        result = (gzip                      ? lib.libdeflate_gzip_decompress_ex
                  : format == PH_FORMAT_RAW ? lib.libdeflate_deflate_decompress_ex
                                            : lib.libdeflate_zlib_decompress_ex)(
            decompressor, flow->in, flow->left, out->bytes + out->size, room, &used, &size);
    lib.libdeflate_free_decompressor(decompressor);
    if (result != LIBDEFLATE_SUCCESS)
        return false;
    ph_buffer_extend(out, size);
    flow->in += used;
    flow->left -= used;
    return true;
}

bool ph_codec_whole(struct ph_codec *codec, struct ph_flow *flow, struct ph_buffer *out,
                    size_t limit)
{
    const struct ph_codec_settings *settings = &codec->settings;
    if (codec->started || codec->ops != &ph_codec_zlib || settings->dictionary_size ||
        (settings->window_bits && settings->window_bits != FULL_WINDOW) ||
        !ph_library_open(&library))
        return false;
    return codec->started = codec->ended = settings->encodes
                                               ? encode(settings, flow, out, limit)
                                               : decode(settings->format, flow, out, limit);
}

bool ph_crc32(uint32_t *checksum, const void *bytes, size_t size)
{
    if (!ph_library_open(&library))
        return false;
    if (size)
        *checksum = lib.libdeflate_crc32(*checksum, bytes, size);
    return true;
}
