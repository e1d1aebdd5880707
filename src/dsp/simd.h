// Which kernel sets this build has and this CPU runs.
#pragma once

#include <earshot/base.h>

enum { SIMD_SET_COUNT = EAR_SIMD_NEON + 1 };

/// Turns EAR_SIMD_BEST into a set. Returns false if the build or the CPU lacks the one asked for.
bool ear_simd_choose(ear_simd wanted, ear_simd *chosen);

// KERNEL_TABLES(type, name) defines `name`, an array by ear_simd of the tables that a kernel file exports as
// WIDE_NAME(name).
#if defined(__x86_64__)
#define KERNEL_TABLES(type, name)                                             \
    extern const type name##_scalar, name##_sse2, name##_avx2, name##_avx512; \
    const type *const name[SIMD_SET_COUNT] = {NULL, &name##_scalar, &name##_sse2, &name##_avx2, &name##_avx512}
#elif defined(__aarch64__)
#define KERNEL_TABLES(type, name)                 \
    extern const type name##_scalar, name##_neon; \
    const type *const name[SIMD_SET_COUNT] = {[EAR_SIMD_SCALAR] = &name##_scalar, [EAR_SIMD_NEON] = &name##_neon}
#else
#define KERNEL_TABLES(type, name)    \
    extern const type name##_scalar; \
    const type *const name[SIMD_SET_COUNT] = {[EAR_SIMD_SCALAR] = &name##_scalar}
#endif

/// Makes this thread treat denormals as zero and round to nearest. Returns the mode before.
uint64_t ear_float_mode_enter(void);
void ear_float_mode_leave(uint64_t before);
