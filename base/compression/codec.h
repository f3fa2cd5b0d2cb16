/*
 * One stream of compression or decompression, in any of our formats. Each format's library is
 * opened on first use. A codec may move between threads, but only one may use it at a time.
 */
#ifndef PH_BASE_COMPRESSION_CODEC_H
#define PH_BASE_COMPRESSION_CODEC_H

#include "base/buffer.h"
#include "base/compression/format.h"

/*
 * Returns 0, -ENOMEM, -EINVAL, -ELIBACC without the library, or -ENOTSUP for a dictionary that its
 * version cannot take.
 */
int ph_codec_new(const struct ph_codec_settings *settings, struct ph_codec **codec);
void ph_codec_free(struct ph_codec *codec);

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

#endif
