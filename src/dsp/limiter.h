// The master limiter. It looks 1 ms ahead, keeps every sample within ±1 and leaves a mix under -1 dBFS as it is.
#pragma once

#include "dsp/effect.h"

typedef struct limiter limiter;

/// Returns NULL if memory runs out.
limiter *ear_limiter_create(const effect_config *config);

/// Accepts NULL.
void ear_limiter_destroy(limiter *self);

/// How many frames it delays the mix by.
uint32_t ear_limiter_latency(const limiter *self);

/// Limits any number of frames in place; channels are `stride` samples apart, at any alignment. A sample that is not
/// finite comes out as zero.
void ear_limiter_process(limiter *self, float *samples, uint32_t stride, uint32_t frame_count);

/// Whether it holds only silence and has let go, so that silence may skip it.
bool ear_limiter_at_rest(const limiter *self);
