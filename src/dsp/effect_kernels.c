#include "dsp/effect_kernels.h"

#include "dsp/wide.h"

#include <float.h>

/// Runs a statement for each vector of frames, with `count` of them from `frame`. In the first loop the count is a
/// constant, which makes partial loads and stores plain ones.
#define FOR_VECTORS(frame_count, ...)                     \
    do {                                                  \
        const uint32_t end = (frame_count);               \
        uint32_t frame = 0;                               \
        for (; frame + LANES <= end; frame += LANES) {    \
            const uint32_t count = LANES;                 \
            __VA_ARGS__;                                  \
        }                                                 \
        if (LANES > 1 && frame < end) {                   \
            const uint32_t count = (end - frame) % LANES; \
            __VA_ARGS__;                                  \
        }                                                 \
    } while (0)

/// The other lanes are zero.
WIDE_INLINE wide load_some(const float *from, uint32_t count) {
    if (count == LANES)
        return wide_load(from);
#if defined(WIDE_AVX512)
    return _mm512_maskz_loadu_ps((__mmask16)((1U << count) - 1), from);
#else
    float lanes[LANES] = {0};
    memcpy(lanes, from, count * sizeof *from);
    return wide_load(lanes);
#endif
}

WIDE_INLINE void store_some(float *to, wide value, uint32_t count) {
    if (count == LANES) {
        wide_store(to, value);
        return;
    }
#if defined(WIDE_AVX512)
    _mm512_mask_storeu_ps(to, (__mmask16)((1U << count) - 1), value);
#else
    memcpy(to, &value, count * sizeof *to);
#endif
}

WIDE_INLINE wide ramp_at(ramp line, uint32_t frame) {
    return (float)line.from + (float)line.slope * (wide_count() + (float)frame);
}

WIDE_INLINE wide only_where(wide_int mask, wide value) {
    return (wide)(mask & (wide_int)value);
}

WIDE_INLINE wide finite_part(wide value) {
    return only_where(wide_abs(value) <= FLT_MAX, value);
}

/// What a state may keep of a sample.
WIDE_INLINE wide storable(wide value) {
    return only_where((wide_abs(value) > QUIETEST_SAMPLE) & (wide_abs(value) < LOUDEST_SAMPLE), value);
}

/// To 1 part in 10^7 of an octave. Zero gives -127.
WIDE_INLINE wide wide_log2(wide value) {
    // Splitting at the square root of a half centres the mantissa on 1.
    wide_int exponent = ((wide_int)value - 0x3f3504f3) >> 23;
    wide mantissa = (wide)((wide_uint)value - ((wide_uint)exponent << 23));
    wide s = (mantissa - 1) / (mantissa + 1), s2 = s * s;
    return __builtin_convertvector(exponent, wide) +
           s * (2.88539008f + s2 * (0.96179669f + s2 * (0.57707802f + s2 * 0.41219858f)));
}

/// Exact at zero. Held above 2^-100.
WIDE_INLINE wide wide_exp2(wide x) {
    x = wide_max(x, wide_of(-100));
    wide_int biased = __builtin_convertvector(x + 127.5f, wide_int);
    wide y = (x - __builtin_convertvector(biased - 127, wide)) * 0.69314718f;
    wide series = 1 + y * (1 + y * (1 / 2.0f + y * (1 / 6.0f + y * (1 / 24.0f + y * (1 / 120.0f + y * (1 / 720.0f))))));
    return series * (wide)(biased << 23);
}

static bool copy_within_range(const float *from, float *to, uint32_t frame_count) {
    // Magnitudes order as their bits do, with NaN above infinity, so any excess sets the sign of this difference.
    wide_int excess = {0};
    FOR_VECTORS(frame_count, {
        wide value = load_some(from + frame, count);
        store_some(to + frame, value, count);
        excess |= (wide_int)wide_of(1) - (wide_int)wide_abs(value);
    });
    return wide_largest(only_where(excess >> 31, wide_of(1))) == 0;
}

static float find_peaks(const float *samples, const planes *shape, float *peaks) {
    const planes layout = *shape;
    wide loudest = {0};
    FOR_VECTORS(layout.frame_count, {
        wide peak = {0};
        for (size_t channel = 0; channel < layout.channel_count; channel++)
            peak = wide_max(wide_abs(finite_part(load_some(samples + channel * layout.stride + frame, count))), peak);
        wide_store(peaks + frame, peak);
        loudest = wide_max(peak, loudest);
    });
    return wide_largest(loudest);
}

static void limit(const planes *samples, const float *gains) {
    for (uint32_t channel = 0; channel < samples->channel_count; channel++) {
        float *plane = plane_of(samples, channel);
        FOR_VECTORS(samples->frame_count, {
            wide value = finite_part(load_some(plane + frame, count)) * wide_load(gains + frame);
            store_some(plane + frame, wide_min(wide_max(value, wide_of(-1)), wide_of(1)), count);
        });
    }
}

static void want_reductions(float *levels, uint32_t frame_count, ramp threshold, ramp slope) {
    for (uint32_t frame = 0; frame < frame_count; frame += LANES) {
        wide excess = wide_log2(wide_load(levels + frame)) - ramp_at(threshold, frame);
        wide_store(levels + frame, wide_max(excess, wide_of(0)) * ramp_at(slope, frame));
    }
}

static void reduce(const planes *samples, const float *reductions, ramp makeup) {
    const planes layout = *samples;
    FOR_VECTORS(layout.frame_count, {
        wide gain = wide_exp2(ramp_at(makeup, frame) - wide_load(reductions + frame));
        for (uint32_t channel = 0; channel < layout.channel_count; channel++) {
            float *at = plane_of(&layout, channel) + frame;
            store_some(at, load_some(at, count) * gain, count);
        }
    });
}

/// Exactly `from` at 0, and exactly `to` at 1.
WIDE_INLINE wide blend(wide from, wide to, wide share) {
    return from * (1 - share) + to * share;
}

static bool echo(const echo_job *given) {
    const echo_job job = *given;
    wide loudest = {0};
    FOR_VECTORS(job.frame_count, {
        wide dry = load_some(job.samples + frame, count), wet = load_some(job.tap + frame, count);
        wet += (load_some(job.next_tap + frame, count) - wet) * ramp_at(job.fade, frame);
        wide kept = storable(dry + wet * ramp_at(job.feedback, frame));
        store_some(job.line + frame, kept, count);
        store_some(job.samples + frame, blend(dry, wet, ramp_at(job.mix, frame)), count);
        loudest = wide_max(wide_abs(kept), loudest);
    });
    return wide_largest(loudest) > 0;
}

static void exchange(float *samples, float *input, const float *wet, uint32_t frame_count, ramp mix) {
    FOR_VECTORS(frame_count, {
        wide dry = load_some(samples + frame, count);
        store_some(input + frame, storable(dry), count);
        store_some(samples + frame, blend(dry, load_some(wet + frame, count), ramp_at(mix, frame)), count);
    });
}

const effect_kernels WIDE_NAME(ear_effect_kernels) = {
    copy_within_range, find_peaks, limit, want_reductions, reduce, echo, exchange,
};
