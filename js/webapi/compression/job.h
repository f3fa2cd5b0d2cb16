/* One turn of a codec for a script: some input, and as much of its output as is wanted. */
#ifndef PH_JS_WEBAPI_COMPRESSION_JOB_H
#define PH_JS_WEBAPI_COMPRESSION_JOB_H

#include "base/compression/codec.h"

struct ph_codec_job {
    struct ph_codec *codec;
    bool single;     /* it decodes only the first gzip member or Zstandard frame */
    bool is_gzip;    /* for PH_FORMAT_EITHER, once the first byte has come */
    bool in_padding; /* the rest of the input is no part of the stream */

    struct ph_flow flow; /* the caller sets `in` and `left` */
    int flush;
    size_t limit;

    struct ph_buffer output;
    bool failed; /* the codec says why */
};

/* On any thread. If the output reaches the limit, another turn may have more. */
void ph_codec_job_run(struct ph_codec_job *job);

#endif
