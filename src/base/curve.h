// Curves: straight lines between keys, with the end values held outside them.
#pragma once

#include <stdint.h>

typedef struct curve_key {
    float x, y;
} curve_key;

/// Needs at least one key, in order of x. Two keys with one x are a step, and the later holds from there.
static inline float curve_at(const curve_key *keys, uint32_t count, float x) {
    if (x < keys[0].x)
        return keys[0].y;
    const curve_key *left = keys;
    for (uint32_t span = count; span > 1;) {
        uint32_t half = span / 2;
        left += left[half].x <= x ? half : 0;
        span -= half;
    }
    if (left == keys + count - 1)
        return left->y;
    return left->y + (left[1].y - left->y) * (float)(((double)x - left->x) / ((double)left[1].x - left->x));
}
