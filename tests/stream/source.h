// A streamed clip whose samples are a formula, and whose reads a test can hold up or fail.
#pragma once

#include "base/clip.h"

#include <stdatomic.h>

typedef struct test_source {
    clip streamed; ///< First, so that the source's functions find the rest.
    clip resident; ///< The same audio, whole.
    void *whole, *head;
    atomic_int references, decoders, reads, seeks;
    atomic_bool held, failing; ///< While `held` is set, reads wait.
} test_source;

/// Each channel is a low tone of its own with a little noise, so that no two places are alike.
test_source *source_create(sample_format format, uint32_t channel_count, uint32_t rate, uint32_t frame_count,
                           uint32_t head_frames);

/// Checks that nothing still holds the clip.
void source_destroy(test_source *self);

float source_sample(const test_source *self, uint32_t channel, uint32_t frame);
