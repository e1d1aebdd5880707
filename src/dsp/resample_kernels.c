// The resampler's inner loops. Every set uses the same coefficients, so they agree to the rounding of a float.
#include "dsp/resampler.h"
#include "dsp/wide.h"

#define WORD_PRODUCT_SCALE (-1.0f / 32768 / 32768)

typedef struct filter_shape {
    uint32_t tap_count, phase_bits;
} filter_shape;

WIDE_INLINE int64_t first_tap(filter_shape shape, int64_t position) {
    return (position >> 32) - shape.tap_count / 2 + 1;
}

WIDE_INLINE size_t table_row(filter_shape shape, int64_t position) {
    return (size_t)((uint64_t)(uint32_t)position >> (32 - shape.phase_bits)) * 2 * shape.tap_count;
}

/// How far the position is from its phase to the next.
WIDE_INLINE float between_phases(filter_shape shape, int64_t position) {
    return (float)(int32_t)((uint32_t)position << shape.phase_bits >> 8) * 0x1p-24f;
}

#if LANES == 1

WIDE_INLINE void resample(const resample_band *band, filter_shape shape, const void *samples, sample_format format,
                          course path, float *output, uint32_t frame_count) {
    for (uint32_t frame = 0; frame < frame_count; frame++, path = course_after(path, 1)) {
        const float *row = band->floats + table_row(shape, path.position);
        float between = between_phases(shape, path.position), sum = 0;
        for (uint32_t tap = 0; tap < shape.tap_count; tap++) {
            int64_t at = first_tap(shape, path.position) + tap;
            float sample =
                format == SAMPLES_FLOAT ? ((const float *)samples)[at] : (float)((const int16_t *)samples)[at] / 32768;
            const float *coefficient = row + (2 * tap - tap % TAP_GROUP);
            sum += sample * (coefficient[0] + between * coefficient[TAP_GROUP]);
        }
        output[frame] = sum;
    }
}

#else

// A dot product for each frame, four frames at a time, in vectors no wider than a group of taps.

typedef float quad __attribute__((vector_size(16)));
typedef int32_t quad_int __attribute__((vector_size(16)));
typedef uint32_t quad_uint __attribute__((vector_size(16)));

#if LANES >= 8
#define TAP_LANES 8
#define TAP_SHUFFLE(a, b, p, q, r, s) \
    __builtin_shufflevector(a, b, p, q, (r) + 8, (s) + 8, (p) + 4, (q) + 4, (r) + 12, (s) + 12)
#else
#define TAP_LANES 4
#define TAP_SHUFFLE(a, b, p, q, r, s) __builtin_shufflevector(a, b, p, q, (r) + 4, (s) + 4)
#endif

typedef float tap_floats __attribute__((vector_size(4 * TAP_LANES)));
typedef int32_t tap_ints __attribute__((vector_size(4 * TAP_LANES)));

enum { QUADS = TAP_LANES / 4 };

// In each group of four lanes, the sums of the neighbours in `a` and then in `b`. Shuffling as floats takes one
// instruction on x86.
#define ADD_NEIGHBOURS(type, a, b)                                     \
    ((type)TAP_SHUFFLE((tap_floats)(a), (tap_floats)(b), 0, 2, 0, 2) + \
     (type)TAP_SHUFFLE((tap_floats)(a), (tap_floats)(b), 1, 3, 1, 3))

WIDE_INLINE quad quad_of(tap_floats value, size_t which) {
    return which ? __builtin_shufflevector(value, value, TAP_LANES - 4, TAP_LANES - 3, TAP_LANES - 2, TAP_LANES - 1)
                 : __builtin_shufflevector(value, value, 0, 1, 2, 3);
}

/// For each of QUADS groups of coefficients, four sums that add up to its dot product with one group of samples.
WIDE_INLINE tap_ints multiply_words(const int16_t *samples, const int16_t *coefficients) {
#if defined(WIDE_NEON)
    int16x8_t a = vld1q_s16(samples), b = vld1q_s16(coefficients);
    return vmlal_high_s16(vmull_s16(vget_low_s16(a), vget_low_s16(b)), a, b);
#elif TAP_LANES == 8
    return (tap_ints)_mm256_madd_epi16(_mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)samples)),
                                       _mm256_load_si256((const __m256i *)coefficients));
#else
    return (tap_ints)_mm_madd_epi16(_mm_loadu_si128((const __m128i *)samples),
                                    _mm_load_si128((const __m128i *)coefficients));
#endif
}

WIDE_INLINE quad dot_words(const resample_band *band, filter_shape shape, const int16_t *samples,
                           const int64_t positions[4], quad between) {
    quad parts[2];
    UNROLLED for (size_t part = 0; part < 2; part += QUADS) {
        tap_ints sums[4] = {0};
        for (size_t tap = 0; tap < shape.tap_count; tap += TAP_GROUP) {
            UNROLLED for (int frame = 0; frame < 4; frame++) {
                const int16_t *row = band->words + table_row(shape, positions[frame]) + part * TAP_GROUP;
                sums[frame] += multiply_words(samples + first_tap(shape, positions[frame]) + tap, row + 2 * tap);
            }
        }
        tap_ints low = ADD_NEIGHBOURS(tap_ints, sums[0], sums[1]), high = ADD_NEIGHBOURS(tap_ints, sums[2], sums[3]);
        tap_floats totals = __builtin_convertvector(ADD_NEIGHBOURS(tap_ints, low, high), tap_floats);
        UNROLLED for (size_t which = 0; which < QUADS; which++) {
            parts[part + which] = quad_of(totals, which);
        }
    }
    return (parts[0] + between * parts[1]) * WORD_PRODUCT_SCALE;
}

WIDE_INLINE tap_floats load_taps(const float *from) {
    tap_floats value;
    memcpy(&value, from, sizeof value);
    return value;
}

WIDE_INLINE quad dot_floats(const resample_band *band, filter_shape shape, const float *samples,
                            const int64_t positions[4], quad between) {
    tap_floats sums[4] = {-(tap_floats){0}, -(tap_floats){0}, -(tap_floats){0}, -(tap_floats){0}};
    for (size_t tap = 0; tap < shape.tap_count; tap += TAP_LANES) {
        UNROLLED for (int frame = 0; frame < 4; frame++) {
            const float *row = band->floats + table_row(shape, positions[frame]) + (2 * tap - tap % TAP_GROUP);
            sums[frame] += load_taps(samples + first_tap(shape, positions[frame]) + tap) *
                           (load_taps(row) + between[frame] * load_taps(row + TAP_GROUP));
        }
    }
    tap_floats low = ADD_NEIGHBOURS(tap_floats, sums[0], sums[1]), high = ADD_NEIGHBOURS(tap_floats, sums[2], sums[3]);
    tap_floats totals = ADD_NEIGHBOURS(tap_floats, low, high);
    return QUADS == 1 ? quad_of(totals, 0) : quad_of(totals, 0) + quad_of(totals, 1);
}

WIDE_INLINE void store_dots(const resample_band *band, filter_shape shape, const void *samples, sample_format format,
                            const int64_t positions[4], quad_uint fractions, float *output) {
    quad between = __builtin_convertvector((quad_int)(fractions << shape.phase_bits >> 8), quad) * 0x1p-24f;
    quad frames = format == SAMPLES_FLOAT ? dot_floats(band, shape, samples, positions, between)
                                          : dot_words(band, shape, samples, positions, between);
    memcpy(output, &frames, sizeof frames);
}

WIDE_INLINE void resample(const resample_band *band, filter_shape shape, const void *samples, sample_format format,
                          course path, float *output, uint32_t frame_count) {
    // The low halves of four positions, which wrap just as the positions' do.
    const quad_uint lanes = {0, 1, 2, 3}, triangle = {0, 0, 1, 3};
    uint32_t step = (uint32_t)path.step, slope = (uint32_t)path.slope, frame = 0;
    quad_uint fractions = (uint32_t)path.position + lanes * step + triangle * slope;
    quad_uint strides = 4 * step + (4 * lanes + 6) * slope;
    resample_band tables = *band;
    int64_t positions[4];
    for (; frame + 4 <= frame_count; frame += 4) {
        UNROLLED for (int lane = 0; lane < 4; lane++) {
            positions[lane] = path.position;
            path = course_after(path, 1);
        }
        store_dots(&tables, shape, samples, format, positions, fractions, output + frame);
        fractions += strides;
        strides += 16 * slope;
    }
    if (frame == frame_count)
        return;
    // Lanes past the end repeat the first, since the source may stop there.
    UNROLLED for (uint32_t lane = 0; lane < 4; lane++) {
        positions[lane] = course_after(path, frame + lane < frame_count ? lane : 0).position;
    }
    store_dots(&tables, shape, samples, format, positions, fractions, output + frame);
}

#endif

#if defined(WIDE_AVX512)

// Sixteen frames at a time, while they lie within two registers of the source. One permute picks a tap, or a pair of
// words, for all of them, and another picks its coefficients from a register that holds every phase.

enum { POINT = 26, PHASE_SHIFT = POINT - MOST_PHASE_BITS };

WIDE_INLINE wide permute_words(const resample_band *band, uint32_t tap_count, const int16_t *window, wide_uint places,
                               wide between) {
    const __m512i whole_parts = _mm512_set1_epi64(0x003a003a001a001a), *tables = (const __m512i *)band->words_by_pair;
    // Both words of a lane get its whole part, under stray bits that a permute ignores.
    __m512i picks = (__m512i)((wide_uint)_mm512_multishift_epi64_epi8(whole_parts, (__m512i)places) + 0x10000);
    __m512i phases = (__m512i)(places >> PHASE_SHIFT), values = {0}, changes = {0};
    _Pragma("GCC unroll 4") for (size_t tap = 0; tap < tap_count; tap += 2) {
        __m512i near = _mm512_loadu_si512(window + tap);
        __m512i taps = tap_count == TAP_GROUP
                           ? _mm512_permutexvar_epi16(picks, near)
                           : _mm512_permutex2var_epi16(near, picks, _mm512_loadu_si512(window + tap + 32));
        values = _mm512_dpwssd_epi32(values, taps, _mm512_permutexvar_epi32(phases, tables[tap]));
        changes = _mm512_dpwssd_epi32(changes, taps, _mm512_permutexvar_epi32(phases, tables[tap + 1]));
    }
    return (_mm512_cvtepi32_ps(values) + between * _mm512_cvtepi32_ps(changes)) * WORD_PRODUCT_SCALE;
}

WIDE_INLINE wide permute_floats(const resample_band *band, const float *window, wide_uint places, wide between) {
    const wide *tables = (const wide *)band->floats_by_tap;
    wide near = wide_load(window), far = wide_load(window + LANES), sum = -(wide){0};
    __m512i phases = (__m512i)(places >> PHASE_SHIFT);
    UNROLLED for (uint32_t tap = 0; tap < TAP_GROUP; tap++) {
        sum += _mm512_permutex2var_ps(near, (__m512i)((places >> POINT) + tap), far) *
               (_mm512_permutexvar_ps(phases, tables[2 * tap]) +
                between * _mm512_permutexvar_ps(phases, tables[2 * tap + 1]));
    }
    return sum;
}

WIDE_INLINE void permute(const resample_band *band, filter_shape shape, const void *samples, sample_format format,
                         course path, float *restrict output, uint32_t frame_count) {
    resample_band tables = *band;
    // Each lane's distance from the first, in 6.26 fixed point.
    const wide_uint lanes = __builtin_convertvector(wide_count(), wide_uint), triangle = lanes * (lanes - 1) / 2;
    wide_uint offsets = lanes * (uint32_t)(path.step >> 6) + triangle * (uint32_t)(path.slope >> 6) +
                        ((lanes * (uint32_t)(path.step & 63) + triangle * (uint32_t)(path.slope & 63)) >> 6);
    wide_uint spread = lanes * (uint32_t)(path.slope >> 2) + ((lanes * (uint32_t)(path.slope & 3) + 2) >> 2);
    int64_t stride = LANES * path.step + LANES * (LANES - 1) / 2 * path.slope, speedup = path.slope * LANES * LANES;
    wide_uint fraction = (uint32_t)path.position + (wide_uint){0}, strides = (uint32_t)stride + (wide_uint){0};
    for (uint32_t frame = 0; frame < frame_count; frame += LANES) {
        int64_t first = first_tap(shape, path.position);
        wide_uint places = (fraction >> (32 - POINT)) + offsets;
        wide between = _mm512_cvtepi32_ps((__m512i)(places & ((1 << PHASE_SHIFT) - 1))) / (1 << PHASE_SHIFT);
        wide_store(output + frame,
                   format == SAMPLES_FLOAT
                       ? permute_floats(&tables, (const float *)samples + first, places, between)
                       : permute_words(&tables, shape.tap_count, (const int16_t *)samples + first, places, between));
        path.position += stride;
        stride += speedup;
        fraction += strides;
        strides += (uint32_t)speedup;
        offsets += spread;
    }
}

#endif

/// Makes copies of the loop for the commonest cases, with their constants known.
WIDE_INLINE void specialise(const resample_band *band, const void *samples, sample_format format, const course *path,
                            float *output, uint32_t frame_count) {
    const filter_shape first = {TAP_GROUP, MOST_PHASE_BITS}, any = {band->tap_count, band->phase_bits};
#if defined(WIDE_AVX512)
    // A glide may take the frames of a band that is fading out too far apart.
    bool close = path->step <= band->gone_step && course_after(*path, frame_count - 1).step <= band->gone_step;
    if (close && band->tap_count == TAP_GROUP)
        permute(band, first, samples, format, *path, output, frame_count);
    else if (close && band->words_by_pair && format == SAMPLES_INT16)
        permute(band, any, samples, format, *path, output, frame_count);
#else
    if (band->tap_count == TAP_GROUP && path->slope)
        resample(band, first, samples, format, *path, output, frame_count);
    else if (band->tap_count == TAP_GROUP)
        resample(band, first, samples, format, (course){path->position, path->step, 0}, output, frame_count);
#endif
    else
        resample(band, any, samples, format, *path, output, frame_count);
}

static void resample_words(const resample_band *band, const void *samples, const course *path, float *output,
                           uint32_t frame_count) {
    specialise(band, samples, SAMPLES_INT16, path, output, frame_count);
}

static void resample_floats(const resample_band *band, const void *samples, const course *path, float *output,
                            uint32_t frame_count) {
    specialise(band, samples, SAMPLES_FLOAT, path, output, frame_count);
}

const resample_kernels WIDE_NAME(ear_resample_kernels) = {
    {[SAMPLES_INT16] = resample_words, [SAMPLES_FLOAT] = resample_floats}};
