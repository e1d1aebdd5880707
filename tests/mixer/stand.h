// A test stand: a mixer with no control above it, clips to give it, and a recording of all that it mixes.
#pragma once

#include "effects/take.h"
#include "mixer/mixer.h"

enum { RATE = 48000, FADE = 192, GLIDE = 480 };

typedef struct stand {
    mixer *mixer;
    take heard;
    uint32_t now;   ///< How much of `heard` is recorded.
    uint32_t block; ///< The most frames in one call.
} stand;

/// Zeros in `config` give 48 kHz, stereo, 64 voices and the best kernels. stand_free_all() frees stands and clips.
stand *stand_with(mixer_config config, double seconds);
stand *stand_open(double seconds);
int stand_free_all(void **state);

#define STAND_TEST(name) cmocka_unit_test_teardown(name, stand_free_all)

/// Commits, with a glide of GLIDE frames at 48 kHz, and records that many more frames.
void stand_run(stand *self, uint32_t frame_count);

clip *stand_clip(take audio, sample_format format);

/// The frames of a clip from `first` up to `end`, as a clip of their own.
clip *stand_clip_part(take audio, sample_format format, uint32_t first, uint32_t end);

/// A mono clip at 48 kHz with an amplitude of 0.5.
clip *stand_tone(double seconds, double hz);
clip *stand_constant(uint32_t frame_count, float value);

uint64_t step_of(double ratio);

/// Creates a real voice whose first two channels go straight to the first two outputs. `start.owner` is ignored: the
/// news gives the voice's index.
voice_id stand_play(stand *self, voice_start start, double step);
voice_id stand_loop(stand *self, const clip *source, double step);

typedef struct news_count {
    uint32_t all, ends;
} news_count;

/// Takes all the news, and releases no voice.
news_count stand_news(stand *self);

/// A recorded sample of the first channel.
float stand_sample(const stand *self, uint32_t frame);
double stand_peak(const stand *self, uint32_t first, uint32_t end);
double stand_bend(const stand *self);

/// The largest difference between two recordings, from a frame on.
double stand_difference(const stand *a, const stand *b, uint32_t first);
