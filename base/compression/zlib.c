/* Deflate, bare or in the wrapping of zlib or gzip. */
#define ZLIB_CONST
#include <errno.h>
#include <limits.h>
#include <sys/param.h>
#include <zlib.h>

#include "base/compression/format.h"
#include "base/library.h"

/* clang-format off */
#define FUNCTIONS(X) \
    X(deflateInit2_) X(deflateSetDictionary) X(deflateParams) X(deflate) X(deflateReset) \
    X(deflateEnd) X(inflateInit2_) X(inflateSetDictionary) X(inflate) X(inflateReset) \
    X(inflateEnd) X(zError)
/* clang-format on */

static struct {
    FUNCTIONS(PH_LIBRARY_MEMBER)
} lib;

struct zlib {
    struct ph_codec codec;
    z_stream stream; /* has no state until the first step, because that takes 256 KiB */
    int level, strategy;
    bool primed; /* with the dictionary, where that comes first */
};

static int open_zlib(struct ph_codec *codec)
{
    static struct ph_library library = {
        .file = "libz.so.1", .names = FUNCTIONS(PH_LIBRARY_NAME), .table = &lib};
    if (codec->settings.dictionary_size > UINT_MAX)
        return -EINVAL;
    return ph_library_open(&library) ? 0 : -ELIBACC;
}

static int initialize(struct zlib *zlib)
{
    enum { GZIP_HEADER = 16, EITHER_HEADER = 32, SMALLEST_WRITTEN = 9 };
    const struct ph_codec_settings *settings = &zlib->codec.settings;
    int bits =
        settings->encodes ? MAX(settings->window_bits, SMALLEST_WRITTEN) : settings->window_bits;
    bits = settings->format == PH_FORMAT_RAW      ? -bits
           : settings->format == PH_FORMAT_GZIP   ? bits + GZIP_HEADER
           : settings->format == PH_FORMAT_EITHER ? bits + EITHER_HEADER
                                                  : bits;
    if (!settings->encodes)
        return lib.inflateInit2_(&zlib->stream, bits, ZLIB_VERSION, sizeof(z_stream));
    zlib->level = settings->level;
    zlib->strategy = settings->strategy;
    return lib.deflateInit2_(&zlib->stream, zlib->level, Z_DEFLATED, bits, settings->memory_level,
                             zlib->strategy, ZLIB_VERSION, sizeof(z_stream));
}

static int use_dictionary(struct zlib *zlib)
{
    const struct ph_codec_settings *settings = &zlib->codec.settings;
    return (settings->encodes ? lib.deflateSetDictionary : lib.inflateSetDictionary)(
        &zlib->stream, settings->dictionary, (uInt)settings->dictionary_size);
}

/* Gzip has no dictionaries, and a zlib stream that is read asks for its own. */
static int prepare(struct zlib *zlib)
{
    const struct ph_codec_settings *settings = &zlib->codec.settings;
    int code = zlib->stream.state ? Z_OK : initialize(zlib);
    if (code == Z_OK && !zlib->primed && settings->dictionary_size &&
        (settings->format == PH_FORMAT_RAW ||
         (settings->format == PH_FORMAT_ZLIB && settings->encodes)))
        code = use_dictionary(zlib);
    zlib->primed = code == Z_OK;
    return code;
}

static int encode(struct zlib *zlib, int flush)
{
    const struct ph_codec_settings *settings = &zlib->codec.settings;
    if (settings->level != zlib->level || settings->strategy != zlib->strategy) {
        /* It compresses whatever input it is shown at the former level. */
        uInt left = zlib->stream.avail_in;
        zlib->stream.avail_in = 0;
        int code = lib.deflateParams(&zlib->stream, settings->level, settings->strategy);
        zlib->stream.avail_in = left;
        if (code != Z_OK)
            return code;
        zlib->level = settings->level;
        zlib->strategy = settings->strategy;
    }
    return lib.deflate(&zlib->stream, flush);
}

static int decode(struct zlib *zlib)
{
    int code = lib.inflate(&zlib->stream, Z_SYNC_FLUSH);
    if (code == Z_NEED_DICT && zlib->codec.settings.dictionary_size && use_dictionary(zlib) == Z_OK)
        code = lib.inflate(&zlib->stream, Z_SYNC_FLUSH);
    return code;
}

static bool step(struct ph_codec *codec, struct ph_flow *flow, int flush)
{
    struct zlib *zlib = (struct zlib *)codec;
    z_stream *stream = &zlib->stream;
    int code = prepare(zlib);
    for (bool more = code == Z_OK; more;) {
        uInt left = (uInt)MIN(flow->left, UINT_MAX), room = (uInt)MIN(flow->room, UINT_MAX);
        bool partial = left < flow->left || room < flow->room;
        stream->next_in = flow->in;
        stream->next_out = flow->out;
        stream->avail_in = left;
        stream->avail_out = room;
        code = codec->settings.encodes ? encode(zlib, left < flow->left ? Z_NO_FLUSH : flush)
                                       : decode(zlib);
        *flow = (struct ph_flow){stream->next_in, stream->next_out,
                                 flow->left - (left - stream->avail_in),
                                 flow->room - (room - stream->avail_out)};
        more = partial && code == Z_OK;
    }
    codec->ended = code == Z_STREAM_END;
    if (code == Z_OK || code == Z_STREAM_END || code == Z_BUF_ERROR)
        return true;
    const char *message = code != Z_NEED_DICT               ? stream->msg
                          : codec->settings.dictionary_size ? "Bad dictionary"
                                                            : "Missing dictionary";
    codec->failure = (struct ph_codec_failure){.number = code,
                                               .message = message ? message : lib.zError(code),
                                               .is_out_of_memory = code == Z_MEM_ERROR};
    return false;
}

static bool reset(struct ph_codec *codec)
{
    struct zlib *zlib = (struct zlib *)codec;
    if (zlib->stream.state)
        (codec->settings.encodes ? lib.deflateReset : lib.inflateReset)(&zlib->stream);
    zlib->primed = false;
    return true;
}

static void close_zlib(struct ph_codec *codec)
{
    struct zlib *zlib = (struct zlib *)codec;
    if (zlib->stream.state)
        (codec->settings.encodes ? lib.deflateEnd : lib.inflateEnd)(&zlib->stream);
}

const struct ph_codec_ops ph_codec_zlib = {
    sizeof(struct zlib), Z_FINISH, open_zlib, NULL, step, reset, close_zlib};
