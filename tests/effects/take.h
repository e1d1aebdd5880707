// A take: planar audio to run through an effect, and measurements of it.
#pragma once

#include "base/memory.h"
#include "base/units.h"
#include "dsp/effect.h"
#include "support/check.h"

typedef struct take {
    float *samples;
    uint32_t rate, channel_count, frame_count;
} take;

/// All takes are freed by take_free_all(), which tests use as their teardown.
take take_silence(uint32_t rate, uint32_t channel_count, double seconds);
take take_tone(uint32_t rate, uint32_t channel_count, double seconds, double hz, double amplitude);
take take_noise(uint32_t rate, uint32_t channel_count, double seconds, float amplitude);
take take_copy(take original);
int take_free_all(void **state);

#define TAKE_TEST(name) cmocka_unit_test_teardown(name, take_free_all)

float *take_channel(take audio, uint32_t channel);
uint32_t take_frame(take audio, double seconds);

/// Multiplies every channel between two times.
void take_scale(take audio, double start, double end, float gain);

/// For the take's format, with the best kernels.
effect_config take_config(take audio);
effect *take_effect(take audio, effect_type type, const float *properties);

/// Processes the frames from `first` up to `end`, as the mixer would, in calls of `block` frames.
void take_process(take audio, effect *processor, uint32_t first, uint32_t end, uint32_t block);

/// Runs the whole take through a new effect, and returns it.
take take_through(take audio, effect_type type, const float *properties);

double decibels(double gain);

/// The amplitude of one frequency between two times, through a Hann window.
double take_amplitude(take audio, uint32_t channel, double hz, double start, double end);

/// These cover every channel. The peak and the difference are infinite if any sample is not finite.
double take_energy(take audio, double start, double end);
double take_peak(take audio, double start, double end);
double take_difference(take a, take b);

/// The largest second difference in the first channel, which is tiny for a low tone unless it clicks.
double take_sharpest_bend(take audio, double start, double end);
