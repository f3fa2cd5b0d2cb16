#include "js/webapi/compression/job.h"

#include <string.h>
#include <sys/param.h>

enum { FIRST_ROOM = 1024, FIRST_RATIO = 4, GZIP_MAGIC = 0x1f };

static bool starts_frame(const uint8_t *in, size_t left)
{
    enum { SKIPPABLE = 0x50 };
    size_t size = MIN(left, 4);
    return memcmp(in, "\x28\xb5\x2f\xfd", size) == 0 ||
           ((*in & 0xf0) == SKIPPABLE && memcmp(in + 1, "\x2a\x4d\x18", size - 1) == 0);
}

/* Whether the input after a stream's end is another stream. Zeros pad a gzip file. */
static bool goes_on(const struct ph_codec_job *job)
{
    const struct ph_codec_settings *settings = &job->codec->settings;
    if (settings->encodes)
        return true;
    if (job->single || job->in_padding)
        return false;
    if (settings->format == PH_FORMAT_ZSTD)
        return starts_frame(job->flow.in, job->flow.left);
    return job->is_gzip && *job->flow.in;
}

/* Returns whether the codec has more to do. */
static bool take_step(struct ph_codec_job *job)
{
    struct ph_codec *codec = job->codec;
    struct ph_buffer *output = &job->output;
    size_t wanted = job->limit - output->size;
    if (!codec->started && job->flow.left)
        job->is_gzip = codec->settings.format == PH_FORMAT_GZIP ||
                       (codec->settings.format == PH_FORMAT_EITHER && *job->flow.in == GZIP_MAGIC);
    if (job->flush == ph_codec_finish(codec) && ph_codec_whole(codec, &job->flow, output, wanted))
        return false;

    size_t guess = codec->settings.encodes ? job->flow.left : job->flow.left * FIRST_RATIO;
    size_t room = MIN(wanted, MAX(output->size, guess + FIRST_ROOM));
    job->flow.room = room;
    if (!(job->flow.out = (uint8_t *)ph_buffer_reserve(output, room)))
        return false;
    job->failed = !ph_codec_step(codec, &job->flow, job->flush);
    ph_buffer_extend(output, room - job->flow.room);
    return !job->flow.room && !codec->ended;
}

void ph_codec_job_run(struct ph_codec_job *job)
{
    job->failed = false;
    for (bool more = true;
         more && !job->failed && !job->output.failed && job->output.size < job->limit;) {
        if (job->codec->ended) {
            if (!job->flow.left || (job->in_padding = !goes_on(job)))
                break;
            if ((job->failed = !ph_codec_reset(job->codec)))
                break;
        }
        more = take_step(job) || job->codec->ended;
    }
}
