// Low-pass, high-pass, peak and shelves: one trapezoidal state-variable filter, whose outputs are mixed five ways.
//
// Its state matrix never lengthens a vector, nor does any point on the line between two such matrices, so no sweep can
// make it unstable. Doubles keep 10 Hz exact at 192 kHz, and cost nothing more: channels run in pairs.
#include "base/units.h"
#include "dsp/effect_kind.h"

typedef double pair __attribute__((vector_size(16)));

enum { BAND_KEEP, CROSS, LOW_TAKE, INPUT_MIX, BAND_MIX, LOW_MIX };

typedef struct filter {
    effect base;
    double share; ///< Of the filtered signal in the output: a pass filter fades out of the path when it opens.
    pair band[MAX_CHANNELS / 2], low[MAX_CHANNELS / 2];
} filter;

typedef struct response {
    double warp, damping; ///< The tangent of half the corner's angle, and 1 / q.
    double input, band, low;
} response;

/// Lambert's continued fraction: exact to 1 part in 10^8 up to the highest corner, and the same on every platform.
static double tangent(double x) {
    double x2 = x * x;
    return x * (34459425 + x2 * (-4729725 + x2 * (135135 + x2 * (-990 + x2)))) /
           (34459425 + x2 * (-16216200 + x2 * (945945 + x2 * (-13860 + x2 * 45))));
}

static response response_of(const effect *self, const float *properties) {
    const float highest_corner = 0.495f;
    bool passes = self->type == EFFECT_LOW_PASS || self->type == EFFECT_HIGH_PASS;
    double rate = self->config.sample_rate;
    float hz = min_float(properties[passes ? PASS_CUTOFF_HZ : EQ_FREQUENCY_HZ], highest_corner * (float)rate);
    double warp = tangent(PI * hz / rate), damping = 1.0 / properties[passes ? PASS_Q : EQ_Q];
    if (passes)
        return self->type == EFFECT_LOW_PASS ? (response){warp, damping, 0, 0, 1}
                                             : (response){warp, damping, 1, -damping, -1};
    double fourth_root = gain_of_db(properties[EQ_GAIN_DB] / 4), root = fourth_root * fourth_root, gain = root * root;
    if (self->type == EFFECT_PEAK)
        return (response){warp, damping / root, 1, damping / root * (gain - 1), 0};
    if (self->type == EFFECT_LOW_SHELF)
        return (response){warp / fourth_root, damping, 1, damping * (root - 1), gain - 1};
    return (response){warp * fourth_root, damping, gain, damping * (1 - root) * root, 1 - gain};
}

static bool is_open(const effect *self, const float *properties) {
    float hz = properties[PASS_CUTOFF_HZ];
    if (self->type == EFFECT_LOW_PASS)
        return hz >= min_float(LOW_PASS_OPEN_HZ, (float)self->config.sample_rate / 2);
    return self->type == EFFECT_HIGH_PASS && hz <= HIGH_PASS_OPEN_HZ;
}

static bool derive(effect *base, const float *properties, bool at_once, double *coefficients) {
    filter *self = (filter *)base;
    double wanted = is_open(base, properties) ? 0 : 1;
    double step = at_once ? 1 : EFFECT_TICK_FRAMES / (SHORTEST_FADE_SECONDS * (double)base->config.sample_rate);
    self->share = fabs(wanted - self->share) <= step ? wanted : self->share + (wanted > self->share ? step : -step);

    response shape = response_of(base, properties);
    double scale = 2 / (1 + shape.warp * (shape.warp + shape.damping));
    coefficients[BAND_KEEP] = scale - 1;
    coefficients[CROSS] = scale * shape.warp;
    coefficients[LOW_TAKE] = scale * shape.warp * shape.warp;
    // Each output is the mean of its state before and after a frame, hence the halves.
    coefficients[INPUT_MIX] = 1 + self->share * (shape.input - 1);
    coefficients[BAND_MIX] = self->share * shape.band / 2;
    coefficients[LOW_MIX] = self->share * shape.low / 2;
    return self->share != wanted;
}

static pair settled(pair state) {
    for (int lane = 0; lane < 2; lane++)
        if (!(fabs(state[lane]) > QUIETEST_SAMPLE && fabs(state[lane]) < LOUDEST_SAMPLE))
            state[lane] = 0;
    return state;
}

/// A lone last channel runs in both lanes.
static inline __attribute__((always_inline)) void run_pair(filter *self, const effect_span *span, uint32_t channel,
                                                           bool moving) {
    float *first = plane_of(&span->samples, channel);
    float *second = plane_of(&span->samples, min_frames(channel + 1, span->samples.channel_count - 1));
    pair band = self->band[channel / 2], low = self->low[channel / 2];
    pair k[MAX_COEFFICIENTS], slopes[MAX_COEFFICIENTS];
    for (int i = 0; i < MAX_COEFFICIENTS; i++) {
        k[i] = span->coefficients[i].from - (pair){0};
        slopes[i] = span->coefficients[i].slope - (pair){0};
    }
    for (uint32_t frame = 0; frame < span->samples.frame_count; frame++) {
        pair input = {first[frame], second[frame]};
        pair next_band = (k[CROSS] * input + k[BAND_KEEP] * band) - k[CROSS] * low;
        pair next_low = (k[LOW_TAKE] * input + k[CROSS] * band) + (1 - k[LOW_TAKE]) * low;
        pair output = k[INPUT_MIX] * input + k[BAND_MIX] * (band + next_band) + k[LOW_MIX] * (low + next_low);
        band = next_band;
        low = next_low;
        first[frame] = (float)output[0];
        second[frame] = (float)output[1];
        for (int i = 0; moving && i < MAX_COEFFICIENTS; i++)
            k[i] += slopes[i];
    }
    self->band[channel / 2] = settled(band);
    self->low[channel / 2] = settled(low);
}

static void run(effect *base, const effect_span *span) {
    filter *self = (filter *)base;
    const ramp *k = span->coefficients;
    bool neutral = !span->moving && k[INPUT_MIX].from == 1 && k[BAND_MIX].from == 0 && k[LOW_MIX].from == 0;
    for (uint32_t channel = 0; channel < span->samples.channel_count; channel += 2) {
        if (neutral)
            self->band[channel / 2] = self->low[channel / 2] = (pair){0};
        else if (span->moving)
            run_pair(self, span, channel, true);
        else
            run_pair(self, span, channel, false);
    }
}

static bool at_rest(const effect *base) {
    const filter *self = (const filter *)base;
    for (uint32_t channel = 0; channel < base->config.channel_count; channel++)
        if (self->band[channel / 2][channel % 2] != 0 || self->low[channel / 2][channel % 2] != 0)
            return false;
    return true;
}

const effect_kind ear_filter_kind = {sizeof(filter), NULL, derive, run, at_rest};
