// The kinds of bus effect and their properties: the one table that projects, banks, control and the effects all read.
#pragma once

#include <stdint.h>

/// Banks store these numbers and each type's property order: only append.
typedef enum effect_type {
    EFFECT_LOW_PASS,
    EFFECT_HIGH_PASS,
    EFFECT_PEAK,
    EFFECT_LOW_SHELF,
    EFFECT_HIGH_SHELF,
    EFFECT_COMPRESSOR,
    EFFECT_DELAY,
    EFFECT_REVERB,
    EFFECT_TYPE_COUNT
} effect_type;

enum { PASS_CUTOFF_HZ, PASS_Q };
enum { EQ_FREQUENCY_HZ, EQ_GAIN_DB, EQ_Q };
enum { COMPRESSOR_THRESHOLD_DB, COMPRESSOR_RATIO, COMPRESSOR_ATTACK, COMPRESSOR_RELEASE, COMPRESSOR_MAKEUP_DB };
enum { DELAY_TIME, DELAY_FEEDBACK, DELAY_MIX };
enum { REVERB_DECAY, REVERB_DAMPING, REVERB_PRE_DELAY, REVERB_MIX };
enum { MAX_EFFECT_PROPERTIES = 8 };

/// Properties in Hz move in octaves; the others move in straight lines.
typedef enum property_unit { PROPERTY_PLAIN, PROPERTY_HZ, PROPERTY_DECIBELS, PROPERTY_SECONDS } property_unit;

typedef struct effect_property_info {
    const char *name;
    property_unit unit;
    float min, max, fallback;
} effect_property_info;

typedef struct effect_type_info {
    const char *name;
    const effect_property_info *properties;
    uint32_t property_count;
} effect_type_info;

extern const effect_type_info ear_effect_types[EFFECT_TYPE_COUNT];
