// Band-limited resampling at any step, with no delay and no state: an output frame depends only on its position.
#pragma once

#include "base/clip.h"

/// Positions and steps are in source frames, in 32.32 fixed point.
#define UNITY_STEP (INT64_C(1) << 32)
#define LARGEST_STEP (200 * UNITY_STEP)

enum {
    TAP_GROUP = 8,       ///< Every filter has a multiple of this many taps, and band 0 has just so many.
    MOST_PHASE_BITS = 4, ///< Band 0 has this many.
    BAND_COUNT = 28,
    MOST_TAPS = 1520,
    RESAMPLE_MOST_FRAMES = 256,
    RESAMPLE_OVERREAD = 64, ///< Kernels may read, and ignore, this many samples after the last tap,
    RESAMPLE_OVERRUN = 16,  ///< and write this many after the last frame.
};

/// A path through the source. After each output frame, the position grows by the step and the step by the slope.
typedef struct course {
    int64_t position, step, slope;
} course;

static inline course course_after(course from, int64_t frame_count) {
    from.position += frame_count * from.step + from.slope * (frame_count * (frame_count - 1) / 2);
    from.step += frame_count * from.slope;
    return from;
}

/// The filter for one range of steps. For each phase and group of taps, a table holds TAP_GROUP coefficients and then
/// how much each differs in the next phase. The words are the floats times -32768, so that 1 fits.
typedef struct resample_band {
    const int16_t *words;
    const float *floats;
    uint32_t tap_count, phase_bits;
    int64_t top_step;  ///< Above this the next band fades in,
    int64_t gone_step; ///< and from this on only that one is heard.
    /// If it has MOST_PHASE_BITS, the same tables with all the phases of a tap, or of a pair of words, side by side:
    /// [tap or pair][coefficient or difference][phase].
    const int16_t *words_by_pair;
    const float *floats_by_tap;
} resample_band;

/// `samples` is the source's frame 0. A frame at position p reads from floor(p) - tap_count / 2 + 1 on.
typedef void resample_kernel(const resample_band *band, const void *samples, const course *path, float *output,
                             uint32_t frame_count);

typedef struct resample_kernels {
    resample_kernel *by_format[2];
} resample_kernels;

typedef struct resampler {
    resample_kernels kernels;
    resample_band bands[BAND_COUNT];
} resampler;

/// Free it with ear_release(). Returns NULL if memory runs out.
resampler *ear_resampler_create(const ear_allocator *allocator, ear_simd simd);

/// The highest band that is heard at `step`.
static inline const resample_band *resampler_band(const resampler *self, int64_t step) {
    const resample_band *band = self->bands;
    while (step > band->top_step)
        band++;
    return band;
}

/// How many source frames the taps reach to either side, at steps up to `step`.
static inline int32_t resampler_reach(const resampler *self, int64_t step) {
    return (int32_t)resampler_band(self, step)->tap_count / 2;
}

/// Writes up to RESAMPLE_MOST_FRAMES. Every step on the way must be within 1 to LARGEST_STEP.
void ear_resample(const resampler *self, const void *samples, sample_format format, const course *path, float *output,
                  uint32_t frame_count);
