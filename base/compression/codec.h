/*
 * One stream of compression or decompression, in any of our formats. Each format's library is
 * opened on first use. A codec may move between threads, but only one may use it at a time.
 */
#ifndef PH_BASE_COMPRESSION_CODEC_H
#define PH_BASE_COMPRESSION_CODEC_H

#include <stdint.h>

#include "base/buffer.h"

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
    bool is_truncation, is_out_of_memory;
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

/*
 * Returns 0, -ENOMEM, -EINVAL, -ELIBACC without the library, or -ENOTSUP for a dictionary that its
 * version cannot take.
 */
int ph_codec_new(const struct ph_codec_settings *settings, struct ph_codec **codec);
void ph_codec_free(struct ph_codec *codec);

/* Beside the numbers that the libraries give their parameters: how long Zstandard's input will be.
 */
enum { PH_CODEC_PLEDGED_SIZE = -1 };

/* Before the first step. Returns whether the library took it. It lasts through a reset. */
bool ph_codec_set(struct ph_codec *codec, int parameter, int64_t value);

/* The library's value of `flush` that ends a stream. 0 always means none. */
int ph_codec_finish(const struct ph_codec *codec);

/*
 * Moves `flow` on until it has no input or no room left, or the stream has ended. Returns false for
 * a failure, which includes input that stops short when `flush` says that it has all come.
 */
bool ph_codec_step(struct ph_codec *codec, struct ph_flow *flow, int flush);

/* Returns false if memory ran out, after which the codec may only be freed or reset. */
bool ph_codec_reset(struct ph_codec *codec);

/* ---- whole.c ---- */

/*
 * Does the work of all steps at once, and several times as fast, for a deflate stream that has not
 * started and is all in `flow`. Adds at most `limit` bytes to `out`. Returns false, with nothing
 * done, if the steps must do it: for unusual settings, or to say what is wrong with the input.
 */
bool ph_codec_whole(struct ph_codec *codec, struct ph_flow *flow, struct ph_buffer *out,
                    size_t limit);

/* Carries a checksum on over more bytes. Returns false without the library. */
bool ph_crc32(uint32_t *checksum, const void *bytes, size_t size);

/* ---- For the formats ---- */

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
