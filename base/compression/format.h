/* What a codec is made of, and what each format gives it. codec.h has the functions for its users.
 */
#ifndef PH_BASE_COMPRESSION_FORMAT_H
#define PH_BASE_COMPRESSION_FORMAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum ph_format {
    PH_FORMAT_ZLIB,
    PH_FORMAT_GZIP,
    PH_FORMAT_RAW,    /* deflate, with nothing around it */
    PH_FORMAT_EITHER, /* zlib or gzip, as the header says; only for decoding */
    PH_FORMAT_BROTLI,
    PH_FORMAT_ZSTD,
};

/* The four numbers are zlib's, and only its formats use them. */
struct ph_codec_settings {
    enum ph_format format;
    bool encodes;
    int level, window_bits, memory_level, strategy;
    const void *dictionary; /* copied */
    size_t dictionary_size;
};

/* Why a step failed, in the library's own terms. The text is static. */
struct ph_codec_failure {
    int number;
    const char *message;
    bool is_truncation, is_out_of_memory, is_window_too_large;
};

struct ph_codec {
    const struct ph_codec_ops *ops;
    /* `level` and `strategy` may change between steps, and before the first, zlib may become raw.
     */
    struct ph_codec_settings settings;
    bool started;
    bool ended; /* a stream, a gzip member or a frame is whole; ph_codec_reset() starts another */
    struct ph_codec_failure failure;
};

struct ph_flow {
    const uint8_t *in;
    uint8_t *out;
    size_t left, room;
};

/* Beside the numbers that the libraries give their parameters: how long Zstandard's input will be.
 */
enum { PH_CODEC_PLEDGED_SIZE = -1 };

struct ph_codec_ops {
    size_t size; /* of a struct that starts with the codec, and starts zeroed */
    int finish;
    int (*open)(struct ph_codec *codec);
    bool (*set)(struct ph_codec *codec, int parameter, int64_t value);
    bool (*step)(struct ph_codec *codec, struct ph_flow *flow, int flush);
    bool (*reset)(struct ph_codec *codec);
    void (*close)(struct ph_codec *codec); /* also after an `open` that failed */
};

extern const struct ph_codec_ops ph_codec_zlib, ph_codec_brotli, ph_codec_zstd;

#endif
