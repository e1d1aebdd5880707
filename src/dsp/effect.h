// Bus effects, over planar float buffers. A bus's own filters are an EFFECT_LOW_PASS and an EFFECT_HIGH_PASS at their
// default q.
//
// Only ear_effect_create() and ear_effect_destroy() touch the allocator. The rest is for the audio thread, which has
// denormals flushed.
#pragma once

#include "base/effect_types.h"

#include <earshot/base.h>

typedef struct effect effect;

typedef struct effect_config {
    ear_allocator allocator;
    uint32_t sample_rate, channel_count;
    ear_simd simd; ///< A set that this CPU runs, not EAR_SIMD_BEST.
} effect_config;

/// `properties` has one value for each of the type's, or is NULL for the defaults. Returns NULL if memory runs out.
effect *ear_effect_create(const effect_config *config, effect_type type, const float *properties);

/// Accepts NULL.
void ear_effect_destroy(effect *self);

/// Moves a property to `value`, held within its range, over the next `frame_count` frames that are processed. Zero is
/// at once, which may click unless the bus is idle. If `value` is the target already, a glide under way goes on
/// undisturbed, unless `frame_count` is zero.
void ear_effect_glide(effect *self, uint32_t property, float value, uint32_t frame_count);

/// Processes any number of frames in place; channels are `stride` samples apart, at any alignment. `sidechain` has the
/// same layout, or is NULL for the effect's own input: give zeros for a sidechain bus that is idle. How frames are
/// split into calls changes the samples by less than -100 dBFS. An effect that is open or neutral changes no sample.
void ear_effect_process(effect *self, float *samples, const float *sidechain, uint32_t stride, uint32_t frame_count);

/// Whether silence in would now give exact silence out, and leave the effect as it is. A bus with no input goes on
/// processing zeros until all its effects are at rest. A compressor makes no sound of its own, but it is not at rest
/// until it has let go, and a bus that skips it meanwhile misses what its sidechain does.
bool ear_effect_at_rest(const effect *self);

/// Ends every glide at its target. For a bus that falls idle, and so stops processing.
void ear_effect_settle(effect *self);
