// What one kind of effect supplies, and the part of an effect that all kinds share.
//
// A kind turns its properties into coefficients. While properties glide, that happens once a tick, and the coefficients
// move in straight lines between. Ticks are counted from the glide's start, never from a call's.
#pragma once

#include "dsp/effect.h"
#include "dsp/effect_kernels.h"

enum { EFFECT_TICK_FRAMES = 32, MAX_COEFFICIENTS = 6 };

/// Part of a call, over which each coefficient is one straight line.
typedef struct effect_span {
    planes samples;
    const float *sidechain;
    bool moving; ///< If not, every slope is zero.
    ramp coefficients[MAX_COEFFICIENTS];
} effect_span;

typedef struct effect_kind {
    size_t size; ///< Of its own struct, which starts with an `effect`.
    /// Optional. Sets up the rest of that struct; false if memory ran out.
    bool (*prepare)(effect *self);
    /// Gives the coefficients for the end of the next tick, or for now if `at_once`. Returns true to ask for another
    /// tick even if no property moves.
    bool (*derive)(effect *self, const float *properties, bool at_once, double *coefficients);
    void (*run)(effect *self, const effect_span *span);
    bool (*at_rest)(const effect *self);
} effect_kind;

typedef struct property_glide {
    float target;
    double slope; ///< A frame, in the property's unit or in octaves.
    uint32_t frames_left;
} property_glide;

struct effect {
    effect_config config;
    effect_type type;
    const effect_kernels *kernels;
    float *memory; ///< What `prepare` allocated, if anything.
    property_glide glides[MAX_EFFECT_PROPERTIES];
    bool wants_tick;
    uint32_t tick_frames_left;
    double coefficients[MAX_COEFFICIENTS]; ///< At the end of this tick.
    double slopes[MAX_COEFFICIENTS];
};

extern const effect_kind ear_filter_kind, ear_compressor_kind, ear_delay_kind, ear_reverb_kind;
