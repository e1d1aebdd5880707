// The figures that a render ends with.
#pragma once

#include <earshot/engine.h>

#include <ebur128.h>

typedef struct summary {
    ebur128_state *loudness;
    uint32_t sample_rate, channel_count;
    uint64_t frame_count;
    float peak;
    uint32_t most_voices, most_real_voices;
} summary;

/// False if memory ran out.
bool summary_open(summary *self, uint32_t sample_rate, uint32_t channel_count);
void summary_close(summary *self);

void summary_add_samples(summary *self, const float *samples, uint32_t frame_count);
void summary_count_voices(summary *self, ear_engine *engine);

/// Such as "6.00 s, peak -3.1 dBFS, loudness -18.2 LUFS, most voices 12 (12 real)".
void summary_describe(const summary *self, char *text, size_t size);
