// Decibels, cents, octaves and fade shapes. The functions use only + and *, so every platform gets the same bits.
#pragma once

#include <earshot/base.h>

#include <math.h>
#include <string.h>

#define PI 3.14159265358979323846
#define SILENCE_DB (-80.0f)
#define MAX_BUS_DB 24.0f
#define MAX_GAIN 65536.0f ///< Every product of gains is held to this, about 96 dB, so that none overflows.
#define LOW_PASS_OPEN_HZ 22000.0f
#define HIGH_PASS_OPEN_HZ 10.0f
#define SHORTEST_FADE_SECONDS 0.004f

enum { MAX_CHANNELS = 8 };

static inline float min_float(float a, float b) {
    return a < b ? a : b;
}

static inline float max_float(float a, float b) {
    return a > b ? a : b;
}

static inline uint32_t min_count(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static inline uint32_t max_count(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

/// NaN gives `low`.
static inline float clamp_float(float value, float low, float high) {
    return min_float(max_float(value, low), high);
}

/// 2 to the power x, to 3 parts in 10^10, and exact for whole numbers. x is held within -100 to 100.
static inline double exp2_exact(double x) {
    x = x > -100 ? (x < 100 ? x : 100) : -100;
    int64_t biased = (int64_t)(x + 1023.5);
    double y = (x - (double)(biased - 1023)) * 0.6931471805599453;
    double y2 = y * y, y4 = y2 * y2;
    double series = ((1 + y) + y2 * (1.0 / 2 + y * (1.0 / 6))) +
                    y4 * ((1.0 / 24 + y * (1.0 / 120)) + y2 * (1.0 / 720 + y * (1.0 / 5040)) + y4 * (1.0 / 40320));
    uint64_t bits = (uint64_t)biased << 52;
    double scale;
    memcpy(&scale, &bits, sizeof scale);
    return series * scale;
}

/// The base-2 logarithm of a positive, normal number, to 1 part in 10^10, and exact for powers of two.
static inline double log2_exact(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    // Splitting at the square root of a half centres the mantissa on 1.
    int64_t exponent = (int64_t)(bits - UINT64_C(0x3fe6a09e667f3bcd)) >> 52;
    bits -= (uint64_t)exponent << 52;
    double mantissa;
    memcpy(&mantissa, &bits, sizeof mantissa);
    double s = (mantissa - 1) / (mantissa + 1), s2 = s * s, s4 = s2 * s2;
    double series = (1 + s2 * (1.0 / 3)) + s4 * ((1.0 / 5 + s2 * (1.0 / 7)) + s4 * (1.0 / 9 + s2 * (1.0 / 11)));
    return (double)exponent + s * series * 2.8853900817779268;
}

/// The gain of a sum of decibels, however low, to 2 parts in a million.
static inline float gain_of_db(float db) {
    if (db == 0)
        return 1;
    // As exp2_exact(), in floats: gains are worked out far more often than pitches, and need far fewer digits.
    float x = clamp_float(db * 0.166096405f, -100, 100);
    int32_t biased = (int32_t)(x + 127.5f);
    float y = x - (float)(biased - 127), y2 = y * y, scale;
    uint32_t bits = (uint32_t)biased << 23;
    memcpy(&scale, &bits, sizeof scale);
    return scale *
           ((1 + 0.69314697f * y) + y2 * ((0.24022120f + 0.05550713f * y) + y2 * (0.00967554f + 0.00132765f * y)));
}

/// The gain of one volume control: silence at -80 dB or less.
static inline float gain_of_volume(float db) {
    return db <= SILENCE_DB ? 0 : gain_of_db(db);
}

/// The polynomial of quarter_sine(), for floats or vectors of them. `x2` is the square of `x`.
#define QUARTER_SINE(x, x2)                      \
    ((x) * ((1.57079629f - 0.64596336f * (x2)) + \
            (x2) * (x2) * ((0.07968848f - 0.00467223f * (x2)) + (x2) * (x2)*0.00015082f)))

/// The same for a number that the game gives, which may be any size.
static inline float gain_of_control(float db) {
    return min_float(gain_of_volume(db), MAX_GAIN);
}

/// Frames for a time, made whole if only a float's rounding keeps them from being so.
static inline double frames_of_seconds(double seconds, uint32_t rate) {
    double frames = seconds * rate, whole = floor(frames + 0.5);
    return fabs(frames - whole) <= 1e-6 + 1.2e-7 * whole ? whole : frames;
}

/// sin(x * pi / 2) for x within 0 to 1, and exact at both ends.
static inline float quarter_sine(float x) {
    return x >= 1 ? 1 : QUARTER_SINE(x, x * x);
}

/// A fade's gain at `position`, 0 to 1.
static inline float shape_gain(ear_shape shape, float position) {
    if (shape == EAR_SHAPE_EQUAL_POWER)
        return quarter_sine(position);
    return shape == EAR_SHAPE_S_CURVE ? position * position * (3 - 2 * position) : position;
}
