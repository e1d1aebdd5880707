#include "base/memory.h"
#include "base/units.h"
#include "dsp/effect_kind.h"

KERNEL_TABLES(effect_kernels, ear_effect_kernels);

static const effect_kind *const kinds[EFFECT_TYPE_COUNT] = {
    [EFFECT_LOW_PASS] = &ear_filter_kind,   [EFFECT_HIGH_PASS] = &ear_filter_kind,
    [EFFECT_PEAK] = &ear_filter_kind,       [EFFECT_LOW_SHELF] = &ear_filter_kind,
    [EFFECT_HIGH_SHELF] = &ear_filter_kind, [EFFECT_COMPRESSOR] = &ear_compressor_kind,
    [EFFECT_DELAY] = &ear_delay_kind,       [EFFECT_REVERB] = &ear_reverb_kind,
};

static const effect_property_info *info_of(const effect *self, uint32_t property) {
    return &ear_effect_types[self->type].properties[property];
}

/// Frequencies do, and so do q, ratio and decay, which act through their reciprocals: a straight line would end in a
/// jump.
static bool glides_in_octaves(const effect_property_info *info) {
    return info->min > 0;
}

static float value_of(const effect *self, uint32_t property) {
    const property_glide *glide = &self->glides[property];
    if (glide->frames_left == 0)
        return glide->target;
    double to_go = glide->slope * glide->frames_left;
    return (float)(glides_in_octaves(info_of(self, property)) ? glide->target * exp2_exact(-to_go)
                                                              : glide->target - to_go);
}

static void derive(effect *self, bool at_once) {
    float values[MAX_EFFECT_PROPERTIES] = {0};
    bool gliding = false;
    for (uint32_t property = 0; property < ear_effect_types[self->type].property_count; property++) {
        values[property] = value_of(self, property);
        gliding |= self->glides[property].frames_left > 0;
    }
    self->wants_tick = kinds[self->type]->derive(self, values, at_once, self->coefficients) || gliding;
    self->tick_frames_left = at_once ? 0 : EFFECT_TICK_FRAMES;
}

static void start_tick(effect *self) {
    for (uint32_t property = 0; property < MAX_EFFECT_PROPERTIES; property++) {
        uint32_t *left = &self->glides[property].frames_left;
        *left -= min_frames(*left, EFFECT_TICK_FRAMES);
    }
    double before[MAX_COEFFICIENTS];
    memcpy(before, self->coefficients, sizeof before);
    derive(self, false);
    for (int i = 0; i < MAX_COEFFICIENTS; i++)
        self->slopes[i] = (self->coefficients[i] - before[i]) / EFFECT_TICK_FRAMES;
}

effect *ear_effect_create(const effect_config *config, effect_type type, const float *properties) {
    const effect_kind *kind = kinds[type];
    effect *self = ear_allocate(&config->allocator, 1, kind->size);
    if (!self)
        return NULL;
    *self = (effect){.config = *config, .type = type, .kernels = ear_effect_kernels[config->simd]};
    for (uint32_t property = 0; property < ear_effect_types[type].property_count; property++) {
        const effect_property_info *info = info_of(self, property);
        self->glides[property].target =
            properties ? clamp_float(properties[property], info->min, info->max) : info->fallback;
    }
    if (kind->prepare && !kind->prepare(self)) {
        ear_effect_destroy(self);
        return NULL;
    }
    derive(self, true);
    return self;
}

void ear_effect_destroy(effect *self) {
    if (!self)
        return;
    ear_release(&self->config.allocator, self->memory);
    ear_release(&self->config.allocator, self);
}

void ear_effect_glide(effect *self, uint32_t property, float value, uint32_t frame_count) {
    const effect_property_info *info = info_of(self, property);
    property_glide *glide = &self->glides[property];
    value = clamp_float(value, info->min, info->max);
    if (value == glide->target && (frame_count > 0 || glide->frames_left == 0))
        return;
    double from = value_of(self, property);
    *glide = (property_glide){.target = value, .frames_left = frame_count};
    if (frame_count == 0) {
        derive(self, true);
        return;
    }
    glide->slope = (glides_in_octaves(info) ? log2_exact(value / from) : value - from) / frame_count;
    self->wants_tick = true;
}

void ear_effect_process(effect *self, float *samples, const float *sidechain, uint32_t stride, uint32_t frame_count) {
    for (uint32_t done = 0; done < frame_count;) {
        if (self->wants_tick && self->tick_frames_left == 0)
            start_tick(self);
        uint32_t tick_left = self->tick_frames_left;
        uint32_t count = tick_left ? min_frames(frame_count - done, tick_left) : frame_count - done;
        effect_span span;
        span.samples = (planes){samples + done, stride, self->config.channel_count, count};
        span.sidechain = (sidechain ? sidechain : samples) + done;
        span.moving = tick_left > 0;
        for (int i = 0; i < MAX_COEFFICIENTS; i++) {
            double slope = span.moving ? self->slopes[i] : 0;
            span.coefficients[i] = (ramp){self->coefficients[i] - slope * tick_left, slope};
        }
        kinds[self->type]->run(self, &span);
        self->tick_frames_left -= span.moving ? count : 0;
        done += count;
    }
}

bool ear_effect_at_rest(const effect *self) {
    return kinds[self->type]->at_rest(self);
}

void ear_effect_settle(effect *self) {
    if (!self->wants_tick && self->tick_frames_left == 0)
        return;
    for (uint32_t property = 0; property < MAX_EFFECT_PROPERTIES; property++)
        self->glides[property].frames_left = 0;
    derive(self, true);
}
