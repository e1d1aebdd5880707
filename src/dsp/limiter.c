// The gain is the lowest that any recent frame needs, released slowly, then averaged over the look-ahead. Every gain in
// that average is low enough for the frame that is leaving, so the average is too.
#include "dsp/limiter.h"

#include "base/memory.h"
#include "base/units.h"
#include "dsp/effect_kernels.h"

enum { MAX_LOOK_AHEAD = 192, LINE_FRAMES = MAX_LOOK_AHEAD + PIECE_FRAMES };

/// A peak is held for one to two periods. That outlasts half a cycle of 20 Hz, so a steady tone gets a steady gain.
static const double period_seconds = 0.025;
static const double release_seconds = 0.12;

typedef struct gain_state {
    float peak, earlier_peak; ///< Of this period and the one before; at least 1.
    uint32_t period_left;
    double envelope, sum;
    uint32_t oldest;
    uint32_t frames_to_rest; ///< Until every gain in the window is 1.
} gain_state;

struct limiter {
    float lines[MAX_CHANNELS][LINE_FRAMES]; ///< The frames held back end at MAX_LOOK_AHEAD, and new ones follow.
    float window[MAX_LOOK_AHEAD + 1];
    effect_config config;
    const effect_kernels *kernels;
    uint32_t look_ahead, period_frames;
    double release;
    gain_state gain;
    uint32_t suspect_frames; ///< How many more frames that leave may be out of range, or not finite.
};

limiter *ear_limiter_create(const effect_config *config) {
    limiter *self = ear_allocate(&config->allocator, 1, sizeof *self);
    if (!self)
        return NULL;
    self->config = *config;
    self->kernels = ear_effect_kernels[config->simd];
    self->look_ahead = min_frames((config->sample_rate + 500) / 1000, MAX_LOOK_AHEAD);
    self->period_frames = (uint32_t)(period_seconds * config->sample_rate);
    self->release = 1 / (release_seconds * config->sample_rate);
    self->gain = (gain_state){.peak = 1, .earlier_peak = 1, .envelope = 1, .sum = self->look_ahead + 1};
    for (uint32_t i = 0; i <= self->look_ahead; i++)
        self->window[i] = 1;
    return self;
}

void ear_limiter_destroy(limiter *self) {
    if (self)
        ear_release(&self->config.allocator, self);
}

uint32_t ear_limiter_latency(const limiter *self) {
    return self->look_ahead;
}

/// Turns the peak of each frame that enters into the gain of the frame that leaves.
static void follow(limiter *self, float *levels, uint32_t frame_count) {
    const double let_go = 1 - 1e-6, release = self->release;
    const uint32_t window_frames = self->look_ahead + 1;
    const double share = 1.0 / window_frames;
    gain_state gain = self->gain;
    double needed = 1.0 / max_float(gain.peak, gain.earlier_peak);
    for (uint32_t frame = 0; frame < frame_count; frame++) {
        if (gain.period_left == 0 || levels[frame] > gain.peak) {
            // Periods count from the first peak, so where calls begin makes no difference.
            if (gain.period_left == 0 || needed == 1) {
                gain.earlier_peak = gain.peak;
                gain.period_left = self->period_frames;
            }
            gain.peak = max_float(levels[frame], 1);
            needed = 1.0 / max_float(gain.peak, gain.earlier_peak);
        }
        gain.period_left--;
        double released = gain.envelope * (1 - release) + needed * release;
        gain.envelope = released < needed ? released : needed;
        float newest = (float)(gain.envelope > let_go ? needed : gain.envelope);
        gain.frames_to_rest = newest < 1 ? window_frames : gain.frames_to_rest - (gain.frames_to_rest > 0);
        gain.sum += (double)newest - self->window[gain.oldest];
        self->window[gain.oldest] = newest;
        gain.oldest = gain.oldest + 1 == window_frames ? 0 : gain.oldest + 1;
        levels[frame] = (float)(gain.sum * share);
    }
    if (gain.frames_to_rest == 0) {
        gain.envelope = 1;
        gain.sum = window_frames;
    }
    self->gain = gain;
}

static void process_piece(limiter *self, const planes *piece) {
    bool within_range = true;
    for (uint32_t channel = 0; channel < piece->channel_count; channel++) {
        float *plane = plane_of(piece, channel), *entering = self->lines[channel] + MAX_LOOK_AHEAD;
        float *held = entering - self->look_ahead;
        within_range &= self->kernels->copy_within_range(plane, entering, piece->frame_count);
        memcpy(plane, held, piece->frame_count * sizeof *plane);
        memmove(held, held + piece->frame_count, self->look_ahead * sizeof *held);
    }
    if (within_range && self->suspect_frames == 0 && self->gain.frames_to_rest == 0)
        return;
    self->suspect_frames =
        within_range ? self->suspect_frames - min_frames(self->suspect_frames, piece->frame_count) : self->look_ahead;
    _Alignas(64) float levels[PIECE_FRAMES];
    planes entered = {self->lines[0] + MAX_LOOK_AHEAD, LINE_FRAMES, piece->channel_count, piece->frame_count};
    self->kernels->find_peaks(entered.first, &entered, levels);
    follow(self, levels, piece->frame_count);
    self->kernels->limit(piece, levels);
}

void ear_limiter_process(limiter *self, float *samples, uint32_t stride, uint32_t frame_count) {
    planes whole = {.stride = stride, .channel_count = self->config.channel_count, .frame_count = frame_count};
    whole.first = samples;
    for (uint32_t done = 0; done < frame_count; done += PIECE_FRAMES) {
        planes piece = planes_from(whole, done, PIECE_FRAMES);
        process_piece(self, &piece);
    }
}

bool ear_limiter_at_rest(const limiter *self) {
    for (uint32_t channel = 0; channel < self->config.channel_count; channel++)
        for (uint32_t frame = MAX_LOOK_AHEAD - self->look_ahead; frame < MAX_LOOK_AHEAD; frame++)
            if (self->lines[channel][frame] != 0)
                return false;
    return self->gain.frames_to_rest == 0;
}
