// The vector types of the instruction set that a kernel file is being compiled for, and the primitives over them.
//
// CMake compiles each kernel file once per set, with WIDE_SET defined as its name. The scalar set has one lane.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(WIDE_AVX512)
#define LANES 16
#elif defined(WIDE_AVX2)
#define LANES 8
#elif defined(WIDE_SSE2) || defined(WIDE_NEON)
#define LANES 4
#else
#define LANES 1
#endif

#if defined(WIDE_NEON)
#include <arm_neon.h>
#elif LANES > 1
#include <immintrin.h>
#endif

#define WIDE_PASTE(name, set) name##_##set
#define WIDE_EXPAND(name, set) WIDE_PASTE(name, set)

/// `name` with the set's suffix, for the one table that a kernel file exports.
#define WIDE_NAME(name) WIDE_EXPAND(name, WIDE_SET)

#define WIDE_INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

typedef float wide __attribute__((vector_size(4 * LANES)));
typedef int32_t wide_int __attribute__((vector_size(4 * LANES)));
typedef uint32_t wide_uint __attribute__((vector_size(4 * LANES)));

/// Loads and stores need no alignment.
WIDE_INLINE wide wide_load(const float *from) {
    wide value;
    memcpy(&value, from, sizeof value);
    return value;
}

WIDE_INLINE void wide_store(float *to, wide value) {
    memcpy(to, &value, sizeof value);
}

WIDE_INLINE wide wide_of(float value) {
    return value - (wide){0};
}

/// 0, 1, 2 and so on.
WIDE_INLINE wide wide_count(void) {
    static const float counts[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return wide_load(counts);
}

/// `mask` is the result of a comparison.
WIDE_INLINE wide wide_select(wide_int mask, wide yes, wide no) {
    return (wide)((mask & (wide_int)yes) | (~mask & (wide_int)no));
}

WIDE_INLINE wide wide_abs(wide value) {
    return (wide)((wide_int)value & INT32_MAX);
}

#if defined(WIDE_AVX512)
#define WIDE_X86(operation) _mm512_##operation
#elif defined(WIDE_AVX2)
#define WIDE_X86(operation) _mm256_##operation
#elif defined(WIDE_SSE2)
#define WIDE_X86(operation) _mm_##operation
#endif

/// Each gives `b` where `a` is NaN.
WIDE_INLINE wide wide_min(wide a, wide b) {
#if defined(WIDE_X86)
    return WIDE_X86(min_ps)(a, b);
#else
    return wide_select(a < b, a, b);
#endif
}

WIDE_INLINE wide wide_max(wide a, wide b) {
#if defined(WIDE_X86)
    return WIDE_X86(max_ps)(a, b);
#else
    return wide_select(a > b, a, b);
#endif
}

WIDE_INLINE float wide_sum(wide value) {
#if defined(WIDE_AVX512)
    return _mm512_reduce_add_ps(value);
#else
    float sum = value[0];
    UNROLLED for (int lane = 1; lane < LANES; lane++) sum += value[lane];
    return sum;
#endif
}

WIDE_INLINE float wide_largest(wide value) {
#if defined(WIDE_AVX512)
    return _mm512_reduce_max_ps(value);
#else
    float largest = value[0];
    UNROLLED for (int lane = 1; lane < LANES; lane++) largest = value[lane] > largest ? value[lane] : largest;
    return largest;
#endif
}

// WIDE_SHUFFLE(a, b, PICK, argument) has, in each lane, lane PICK(lane, argument) of `a` followed by `b`.
#define WIDE_PICK_4(PICK, n, x) PICK((n), x), PICK((n) + 1, x), PICK((n) + 2, x), PICK((n) + 3, x)
#if LANES == 16
#define WIDE_PICKS(PICK, x) \
    WIDE_PICK_4(PICK, 0, x), WIDE_PICK_4(PICK, 4, x), WIDE_PICK_4(PICK, 8, x), WIDE_PICK_4(PICK, 12, x)
#elif LANES == 8
#define WIDE_PICKS(PICK, x) WIDE_PICK_4(PICK, 0, x), WIDE_PICK_4(PICK, 4, x)
#elif LANES == 4
#define WIDE_PICKS(PICK, x) WIDE_PICK_4(PICK, 0, x)
#else
#define WIDE_PICKS(PICK, x) PICK(0, x)
#endif
#define WIDE_SHUFFLE(a, b, PICK, argument) __builtin_shufflevector((a), (b), WIDE_PICKS(PICK, argument))

// Within each group of four lanes: singles or pairs from the low (0) or high (1) half of `a` and `b` in turn.
#define WIDE_ZIP_SINGLES(n, half) (((n) & ~3) + 2 * (half) + ((n) >> 1 & 1) + ((n)&1) * LANES)
#define WIDE_ZIP_PAIRS(n, half) (((n) & ~3) + 2 * (half) + ((n)&1) + ((n) >> 1 & 1) * LANES)
// The even (0) or odd (1) groups of four lanes of `a`, then those of `b`.
#define WIDE_UNZIP_GROUPS(n, odd) (((n) & ~3) * 2 + 4 * (odd) + ((n)&3))

/// Swaps the rows and columns of a square.
WIDE_INLINE void wide_transpose(wide rows[LANES]) {
#if LANES == 1
    (void)rows;
#else
    UNROLLED for (int row = 0; row < LANES; row += 4) {
        wide low_ab = WIDE_SHUFFLE(rows[row], rows[row + 1], WIDE_ZIP_SINGLES, 0);
        wide high_ab = WIDE_SHUFFLE(rows[row], rows[row + 1], WIDE_ZIP_SINGLES, 1);
        wide low_cd = WIDE_SHUFFLE(rows[row + 2], rows[row + 3], WIDE_ZIP_SINGLES, 0);
        wide high_cd = WIDE_SHUFFLE(rows[row + 2], rows[row + 3], WIDE_ZIP_SINGLES, 1);
        rows[row] = WIDE_SHUFFLE(low_ab, low_cd, WIDE_ZIP_PAIRS, 0);
        rows[row + 1] = WIDE_SHUFFLE(low_ab, low_cd, WIDE_ZIP_PAIRS, 1);
        rows[row + 2] = WIDE_SHUFFLE(high_ab, high_cd, WIDE_ZIP_PAIRS, 0);
        rows[row + 3] = WIDE_SHUFFLE(high_ab, high_cd, WIDE_ZIP_PAIRS, 1);
    }
    UNROLLED for (int apart = 4; apart < LANES; apart *= 2) {
        UNROLLED for (int row = 0; row < LANES; row++) {
            if (row & apart)
                continue;
            wide even = WIDE_SHUFFLE(rows[row], rows[row | apart], WIDE_UNZIP_GROUPS, 0);
            rows[row | apart] = WIDE_SHUFFLE(rows[row], rows[row | apart], WIDE_UNZIP_GROUPS, 1);
            rows[row] = even;
        }
    }
#endif
}
