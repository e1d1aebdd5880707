#include "base/effect_types.h"

#include "base/memory.h"
#include "base/units.h"

static const effect_property_info low_pass[] = {
    [PASS_CUTOFF_HZ] = {"cutoff_hz", PROPERTY_HZ, HIGH_PASS_OPEN_HZ, LOW_PASS_OPEN_HZ, LOW_PASS_OPEN_HZ},
    [PASS_Q] = {"q", PROPERTY_PLAIN, 0.1f, 40, 0.7071f},
};

static const effect_property_info high_pass[] = {
    [PASS_CUTOFF_HZ] = {"cutoff_hz", PROPERTY_HZ, HIGH_PASS_OPEN_HZ, LOW_PASS_OPEN_HZ, HIGH_PASS_OPEN_HZ},
    [PASS_Q] = {"q", PROPERTY_PLAIN, 0.1f, 40, 0.7071f},
};

static const effect_property_info equaliser[] = {
    [EQ_FREQUENCY_HZ] = {"frequency_hz", PROPERTY_HZ, HIGH_PASS_OPEN_HZ, LOW_PASS_OPEN_HZ, 1000},
    [EQ_GAIN_DB] = {"gain_db", PROPERTY_DECIBELS, -80, 24, 0},
    [EQ_Q] = {"q", PROPERTY_PLAIN, 0.1f, 40, 0.7071f},
};

static const effect_property_info compressor[] = {
    [COMPRESSOR_THRESHOLD_DB] = {"threshold_db", PROPERTY_DECIBELS, -80, 24, -18},
    [COMPRESSOR_RATIO] = {"ratio", PROPERTY_PLAIN, 1, 100, 4},
    [COMPRESSOR_ATTACK] = {"attack", PROPERTY_SECONDS, 0, 5, 0.01f},
    [COMPRESSOR_RELEASE] = {"release", PROPERTY_SECONDS, 0, 10, 0.1f},
    [COMPRESSOR_MAKEUP_DB] = {"makeup_db", PROPERTY_DECIBELS, -24, 48, 0},
};

static const effect_property_info delay[] = {
    [DELAY_TIME] = {"time", PROPERTY_SECONDS, 0, 4, 0.25f},
    [DELAY_FEEDBACK] = {"feedback", PROPERTY_PLAIN, 0, 0.99f, 0},
    [DELAY_MIX] = {"mix", PROPERTY_PLAIN, 0, 1, 0.5f},
};

static const effect_property_info reverb[] = {
    [REVERB_DECAY] = {"decay", PROPERTY_SECONDS, 0.1f, 30, 1.5f},
    [REVERB_DAMPING] = {"damping", PROPERTY_PLAIN, 0, 1, 0.5f},
    [REVERB_PRE_DELAY] = {"pre_delay", PROPERTY_SECONDS, 0, 0.5f, 0.01f},
    [REVERB_MIX] = {"mix", PROPERTY_PLAIN, 0, 1, 1},
};

const effect_type_info ear_effect_types[EFFECT_TYPE_COUNT] = {
    [EFFECT_LOW_PASS] = {"low_pass", low_pass, COUNT_OF(low_pass)},
    [EFFECT_HIGH_PASS] = {"high_pass", high_pass, COUNT_OF(high_pass)},
    [EFFECT_PEAK] = {"peak", equaliser, COUNT_OF(equaliser)},
    [EFFECT_LOW_SHELF] = {"low_shelf", equaliser, COUNT_OF(equaliser)},
    [EFFECT_HIGH_SHELF] = {"high_shelf", equaliser, COUNT_OF(equaliser)},
    [EFFECT_COMPRESSOR] = {"compressor", compressor, COUNT_OF(compressor)},
    [EFFECT_DELAY] = {"delay", delay, COUNT_OF(delay)},
    [EFFECT_REVERB] = {"reverb", reverb, COUNT_OF(reverb)},
};
