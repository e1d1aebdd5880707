// The loops that fade, filter, pan and measure rows of samples.
//
// Each may read and write a row up to the next multiple of ROW_GRAIN frames, and ignores what it finds there.
#pragma once

#include "base/clip.h"
#include "dsp/simd.h"

enum { ROW_GRAIN = 16, FILTER_ROWS = 16 };

/// A value that moves in a straight line and then stays: at frame n it is target - slope * max(frames_left - n, 0).
typedef struct slide {
    float target, slope, frames_left;
} slide;

/// Second-order Butterworth filters, one for each of several rows. Rows fill the lanes, since frames cannot.
typedef struct filter_bank {
    struct {
        float target[FILTER_ROWS], slope[FILTER_ROWS], frames_left[FILTER_ROWS];
    } cutoff, ///< log2(tan(pi * Hz / rate)).
        wet;  ///< 0 bypasses the filter.
    float states[2][FILTER_ROWS];
    float *rows[FILTER_ROWS]; ///< Filtered in place. Those after `row_count` are scratch.
    uint32_t row_count;
    bool high_pass;
    bool moving; ///< If not, only the cutoffs' targets count.
} filter_bank;

typedef struct row_level {
    float peak, sum_of_squares;
} row_level;

typedef struct mix_kernels {
    /// Adds samples to one row, or to two, each at its own gain. These and `convert` are by sample_format.
    void (*add[2])(const void *samples, float *row, const slide *gain, uint32_t frame_count);
    void (*add_twice[2])(const void *samples, float *first, float *second, const slide gains[2], uint32_t frame_count);
    void (*convert[2])(const void *samples, float *row, uint32_t frame_count);
    /// Multiplies by the shape's gain at `position`, which waits at its start while over `length` frames are left.
    void (*fade)(float *row, const slide *position, float length, ear_shape shape, uint32_t frame_count);
    void (*filter)(filter_bank *bank, uint32_t frame_count);
    row_level (*measure)(const float *row, uint32_t frame_count);
    /// Writes exactly `frame_count` frames.
    void (*interleave)(const float *rows, uint32_t stride, uint32_t channel_count, float *frames, uint32_t frame_count);
} mix_kernels;

extern const mix_kernels *const ear_mix_kernels[SIMD_SET_COUNT];
