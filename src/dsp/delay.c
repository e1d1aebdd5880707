// The delay effect.
#include "base/memory.h"
#include "dsp/delay_line.h"
#include "dsp/effect_kind.h"

enum { FEEDBACK, MIX };

typedef struct delay {
    effect base;
    delay_line line;
} delay;

static bool prepare(effect *base) {
    delay_line *line = &((delay *)base)->line;
    *line = ear_delay_line_of(ear_effect_types[EFFECT_DELAY].properties[DELAY_TIME].max, base->config.sample_rate);
    base->memory = ear_allocate(&base->config.allocator, line->capacity, base->config.channel_count * sizeof(float));
    line->memory = base->memory;
    return base->memory != NULL;
}

static bool derive(effect *self, const float *properties, bool at_once, double *coefficients) {
    (void)self, (void)at_once;
    coefficients[FEEDBACK] = properties[DELAY_FEEDBACK];
    coefficients[MIX] = properties[DELAY_MIX];
    return false;
}

static void run(effect *base, const effect_span *span) {
    // The line has its own crossfade, so it heads straight for where the time's glide ends.
    uint32_t tap = frames_in(base->glides[DELAY_TIME].target, base->config.sample_rate);
    ear_delay_line_run(&((delay *)base)->line, base->kernels, span->samples, tap, span->coefficients[FEEDBACK],
                       span->coefficients[MIX]);
}

static bool at_rest(const effect *base) {
    return delay_line_at_rest(&((const delay *)base)->line);
}

const effect_kind ear_delay_kind = {sizeof(delay), prepare, derive, run, at_rest};
