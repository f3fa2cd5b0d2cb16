#include "base/compression/codec.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

int ph_codec_new(const struct ph_codec_settings *settings, struct ph_codec **made)
{
    const struct ph_codec_ops *ops = settings->format == PH_FORMAT_BROTLI ? &ph_codec_brotli
                                     : settings->format == PH_FORMAT_ZSTD ? &ph_codec_zstd
                                                                          : &ph_codec_zlib;
    struct ph_codec *codec = calloc(1, ops->size + settings->dictionary_size);
    if (!codec)
        return -ENOMEM;
    *codec = (struct ph_codec){.ops = ops, .settings = *settings};
    if (settings->dictionary_size)
        codec->settings.dictionary =
            memcpy((char *)codec + ops->size, settings->dictionary, settings->dictionary_size);
    int error = ops->open(codec);
    if (error)
        ph_codec_free(codec);
    else
        *made = codec;
    return error;
}

void ph_codec_free(struct ph_codec *codec)
{
    if (codec)
        codec->ops->close(codec);
    free(codec);
}

bool ph_codec_set(struct ph_codec *codec, int parameter, int64_t value)
{
    return codec->ops->set && codec->ops->set(codec, parameter, value);
}

int ph_codec_finish(const struct ph_codec *codec)
{
    return codec->ops->finish;
}

bool ph_codec_step(struct ph_codec *codec, struct ph_flow *flow, int flush)
{
    if (codec->ended)
        return true;
    codec->started = true;
    if (!codec->ops->step(codec, flow, flush))
        return false;
    if (codec->settings.encodes || codec->ended || !flow->room || flush != codec->ops->finish)
        return true;
    codec->failure =
        (struct ph_codec_failure){.message = "unexpected end of file", .is_truncation = true};
    return false;
}

bool ph_codec_reset(struct ph_codec *codec)
{
    if (codec->started && !codec->ops->reset(codec)) {
        codec->failure =
            (struct ph_codec_failure){.message = "out of memory", .is_out_of_memory = true};
        return false;
    }
    codec->started = codec->ended = false;
    return true;
}
