// A clip as the mixer plays it. An open bank owns these; they never change.
#pragma once

#include <earshot/base.h>

typedef enum sample_format { SAMPLES_INT16, SAMPLES_FLOAT } sample_format;

/// Zero samples before and after each channel, so that a kernel may read a little past either end.
enum { CLIP_GUARD_FRAMES = 64 };

typedef struct clip_source clip_source;

typedef struct clip {
    /// The first frame of the first channel. Channels are planar, in WAV order, `channel_stride` samples apart. An
    /// int16 sample's value is n / 32768.
    const void *samples;
    uint32_t channel_stride;
    sample_format format;
    uint32_t channel_count, rate;
    uint32_t frame_count;          ///< At least 1, and under 2^31.
    uint32_t resident_frame_count; ///< How many are in `samples`: all, or a streamed clip's head.
    const clip_source *source;     ///< NULL unless it streams.
    const uint32_t *marker_frames; ///< In order.
    uint32_t marker_count;
} clip;

/// One reading of a streamed clip, for one thread at a time. Any number may be open on a clip.
typedef struct clip_decoder clip_decoder;

/// Where the rest of a streamed clip comes from. These allocate, lock and read files, so they are not for the audio
/// thread. The bank's log is told of each clip's first failed read.
struct clip_source {
    /// Keep the clip, and the bank that it is in, alive. Cheap, but the last release frees the bank.
    void (*retain)(const clip *streamed);
    void (*release)(const clip *streamed);
    /// The clip and `allocator` must outlive the decoder. On failure `*decoder` is NULL. Vorbis takes about 0.6 ms.
    ear_result (*open)(const clip *streamed, const ear_allocator *allocator, clip_decoder **decoder);
    /// Writes exactly `frame_count` frames from `frame`, all within the clip, to `samples`: planar, in the clip's
    /// format, `channel_stride` samples apart, and the same as the head where they overlap it. Going on from the last
    /// read is cheapest; anywhere else is an exact seek. After a failure the samples are undefined, and it may be
    /// tried again.
    ear_result (*read)(clip_decoder *decoder, uint32_t frame, uint32_t frame_count, void *samples,
                       uint32_t channel_stride);
    /// Accepts NULL.
    void (*close)(clip_decoder *decoder);
};
