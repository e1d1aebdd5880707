// The vector loops of the effects and the limiter, and the types that they share with their callers.
#pragma once

#include "dsp/simd.h"

#include <math.h>

/// A state that holds a value outside this range, or NaN, takes zero instead: tails end, and no fault stays.
#define QUIETEST_SAMPLE 1e-9f
#define LOUDEST_SAMPLE 1e12f

/// The most frames that a kernel takes. Arrays of a value for each frame are this long.
enum { PIECE_FRAMES = 256 };

static inline uint32_t min_frames(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

/// A value that is `from` on the first frame, and moves by `slope` a frame.
typedef struct ramp {
    double from, slope;
} ramp;

static inline ramp ramp_from(ramp whole, uint32_t frame) {
    return (ramp){whole.from + whole.slope * frame, whole.slope};
}

/// Planar samples.
typedef struct planes {
    float *first;
    uint32_t stride, channel_count, frame_count;
} planes;

static inline float *plane_of(const planes *samples, uint32_t channel) {
    return samples->first + (size_t)channel * samples->stride;
}

/// Up to `most` frames, from `frame` on.
static inline planes planes_from(planes whole, uint32_t frame, uint32_t most) {
    return (planes){whole.first + frame, whole.stride, whole.channel_count,
                    min_frames(whole.frame_count - frame, most)};
}

/// One channel of a delay line. The echo is `tap` faded into `next_tap`; neither reads what this job writes to `line`.
typedef struct echo_job {
    float *samples, *line;
    const float *tap, *next_tap;
    uint32_t frame_count;
    ramp fade, feedback, mix;
} echo_job;

typedef struct effect_kernels {
    /// Copies samples, and returns whether all are within ±1.
    bool (*copy_within_range)(const float *from, float *to, uint32_t frame_count);
    /// Gives each frame's loudest finite sample, and returns the loudest of all. `samples` is laid out as `shape` is.
    float (*find_peaks)(const float *samples, const planes *shape, float *peaks);
    /// Applies a gain to each frame, holds the result within ±1, and silences a sample that is not finite.
    void (*limit)(const planes *samples, const float *gains);
    /// Turns peaks into how far to turn each down: `slope` times its excess over `threshold`, in octaves.
    void (*want_reductions)(float *levels, uint32_t frame_count, ramp threshold, ramp slope);
    /// Turns each frame down by its reduction and up by `makeup`, in octaves.
    void (*reduce)(const planes *samples, const float *reductions, ramp makeup);
    /// Returns whether it wrote anything but silence to the line.
    bool (*echo)(const echo_job *job);
    /// Copies `samples` to `input`, and mixes `wet` into them.
    void (*exchange)(float *samples, float *input, const float *wet, uint32_t frame_count, ramp mix);
} effect_kernels;

extern const effect_kernels *const ear_effect_kernels[SIMD_SET_COUNT];
