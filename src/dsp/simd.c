#include "dsp/simd.h"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

static bool runs_here(ear_simd simd) {
    switch (simd) {
    case EAR_SIMD_SCALAR:
#if defined(__x86_64__)
    case EAR_SIMD_SSE2:
#elif defined(__aarch64__)
    case EAR_SIMD_NEON:
#endif
        return true;
#if defined(__x86_64__)
    case EAR_SIMD_AVX2:
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    case EAR_SIMD_AVX512:
        return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi") &&
               __builtin_cpu_supports("avx512vnni");
#endif
    default:
        return false;
    }
}

bool ear_simd_choose(ear_simd wanted, ear_simd *chosen) {
    *chosen = wanted;
    if (wanted != EAR_SIMD_BEST)
        return runs_here(wanted);
    for (int simd = EAR_SIMD_SCALAR; simd < SIMD_SET_COUNT; simd++)
        if (runs_here((ear_simd)simd))
            *chosen = (ear_simd)simd;
    return true;
}

uint64_t ear_float_mode_enter(void) {
    uint64_t before = 0;
#if defined(__x86_64__)
    enum { DENORMALS_ARE_ZERO = 0x40 };
    before = _mm_getcsr();
    _mm_setcsr(_MM_MASK_MASK | _MM_FLUSH_ZERO_ON | DENORMALS_ARE_ZERO);
#elif defined(__aarch64__)
    const uint64_t flush_to_zero = UINT64_C(1) << 24;
    __asm__ volatile("mrs %0, fpcr" : "=r"(before));
    __asm__ volatile("msr fpcr, %0" : : "r"(flush_to_zero) : "memory");
#endif
    return before;
}

void ear_float_mode_leave(uint64_t before) {
#if defined(__x86_64__)
    _mm_setcsr((unsigned)before);
#elif defined(__aarch64__)
    __asm__ volatile("msr fpcr, %0" : : "r"(before) : "memory");
#else
    (void)before;
#endif
}
