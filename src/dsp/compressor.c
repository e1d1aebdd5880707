// A feed-forward compressor with a hard knee, linked across channels.
//
// Levels are in octaves (6.02 dB). The reduction that a peak asks for is taken at once and released slowly, and only
// then smoothed by the attack: so a steady tone is turned down by just what its peak calls for, whatever the two times.
#include "base/units.h"
#include "dsp/effect_kind.h"

enum { THRESHOLD, SLOPE, ATTACK, RELEASE, MAKEUP };

static const double octaves_per_db = 0.16609640474436813;

typedef struct compressor {
    effect base;
    double held, reduction;
} compressor;

/// The share of the way that a frame covers, if `seconds` cover 63%.
static double approach_rate(float seconds, uint32_t sample_rate) {
    const double log2_e = 1.4426950408889634;
    return seconds > 0 ? 1 - exp2_exact(-log2_e / ((double)seconds * sample_rate)) : 1;
}

static bool derive(effect *self, const float *properties, bool at_once, double *coefficients) {
    (void)at_once;
    coefficients[THRESHOLD] = properties[COMPRESSOR_THRESHOLD_DB] * octaves_per_db;
    coefficients[SLOPE] = 1 - 1.0 / properties[COMPRESSOR_RATIO];
    coefficients[ATTACK] = approach_rate(properties[COMPRESSOR_ATTACK], self->config.sample_rate);
    coefficients[RELEASE] = approach_rate(properties[COMPRESSOR_RELEASE], self->config.sample_rate);
    coefficients[MAKEUP] = properties[COMPRESSOR_MAKEUP_DB] * octaves_per_db;
    return false;
}

static bool at_rest(const effect *base) {
    const compressor *self = (const compressor *)base;
    return self->held == 0 && self->reduction == 0;
}

/// Turns the reduction that each frame asks for into the one that it gets.
static void follow(compressor *self, float *reductions, uint32_t frame_count, ramp attack, ramp release) {
    const double let_go = 1e-6;
    double held = self->held, reduction = self->reduction;
    for (uint32_t frame = 0; frame < frame_count; frame++) {
        double wanted = reductions[frame], released = held * (1 - release.from) + wanted * release.from;
        held = wanted > released ? wanted : released;
        reduction = reduction * (1 - attack.from) + held * attack.from;
        reductions[frame] = (float)reduction;
        attack.from += attack.slope;
        release.from += release.slope;
    }
    bool idle = held < let_go && reduction < let_go;
    self->held = idle ? 0 : held;
    self->reduction = idle ? 0 : reduction;
}

static void run(effect *base, const effect_span *span) {
    compressor *self = (compressor *)base;
    const ramp *k = span->coefficients;
    bool no_makeup = !span->moving && k[MAKEUP].from == 0;
    if (no_makeup && k[SLOPE].from == 0 && at_rest(base))
        return;
    for (uint32_t done = 0; done < span->samples.frame_count; done += PIECE_FRAMES) {
        planes piece = planes_from(span->samples, done, PIECE_FRAMES);
        _Alignas(64) float levels[PIECE_FRAMES];
        float loudest = base->kernels->find_peaks(span->sidechain + done, &piece, levels);
        if (no_makeup && at_rest(base) && loudest <= exp2_exact(k[THRESHOLD].from))
            continue;
        base->kernels->want_reductions(levels, piece.frame_count, ramp_from(k[THRESHOLD], done),
                                       ramp_from(k[SLOPE], done));
        follow(self, levels, piece.frame_count, ramp_from(k[ATTACK], done), ramp_from(k[RELEASE], done));
        base->kernels->reduce(&piece, levels, ramp_from(k[MAKEUP], done));
    }
}

const effect_kind ear_compressor_kind = {sizeof(compressor), NULL, derive, run, at_rest};
