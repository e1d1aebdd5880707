// Random numbers that are the same on every platform (SplitMix64).
#pragma once

#include <stdint.h>

typedef struct random_stream {
    uint64_t state;
} random_stream;

/// Spreads every bit of a value over the result.
static inline uint64_t scramble(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

static inline uint64_t random_next(random_stream *stream) {
    return scramble(stream->state += UINT64_C(0x9e3779b97f4a7c15));
}

/// At least 0 and under 1.
static inline float random_unit(random_stream *stream) {
    return (float)(random_next(stream) >> 40) * 0x1p-24f;
}

/// Draws nothing if the range is a single value.
static inline float random_between(random_stream *stream, float low, float high) {
    return low == high ? low : low + (high - low) * random_unit(stream);
}
