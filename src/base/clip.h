// A clip as the mixer plays it. An open bank owns these; they never change.
#pragma once

#include <earshot/base.h>

typedef enum sample_format { SAMPLES_INT16, SAMPLES_FLOAT } sample_format;

/// Zero samples before and after each channel, so that a kernel may read a little past either end.
enum { CLIP_GUARD_FRAMES = 64 };

/// Where the rest of a streamed clip comes from.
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
