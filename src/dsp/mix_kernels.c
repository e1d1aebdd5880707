#include "dsp/mix_kernels.h"

#include "base/units.h"
#include "dsp/wide.h"

#define BUTTERWORTH_DAMPING 1.41421356f

/// Words come as whole numbers: multiply by format_scale().
WIDE_INLINE wide load_samples(const void *samples, sample_format format, size_t frame) {
    if (format == SAMPLES_FLOAT)
        return wide_load((const float *)samples + frame);
    const int16_t *words = (const int16_t *)samples + frame;
#if defined(WIDE_AVX512)
    wide_int whole = (wide_int)_mm512_cvtepi16_epi32(_mm256_loadu_si256((const __m256i *)words));
#elif defined(WIDE_AVX2)
    wide_int whole = (wide_int)_mm256_cvtepi16_epi32(_mm_loadu_si128((const __m128i *)words));
#elif defined(WIDE_SSE2)
    __m128i four = _mm_loadl_epi64((const __m128i *)words);
    wide_int whole = (wide_int)_mm_unpacklo_epi16(four, four) >> 16;
#elif defined(WIDE_NEON)
    wide_int whole = vmovl_s16(vld1_s16(words));
#else
    wide_int whole = {*words};
#endif
    return __builtin_convertvector(whole, wide);
}

WIDE_INLINE float format_scale(sample_format format) {
    return format == SAMPLES_FLOAT ? 1 : 1.0f / 32768;
}

/// Two rows' gains end their slides together.
WIDE_INLINE void add_to_rows(const void *samples, sample_format format, float *const rows[], const slide gains[],
                             int row_count, size_t frame_count) {
    wide targets[2], slopes[2];
    UNROLLED for (int row = 0; row < row_count; row++) {
        targets[row] = wide_of(gains[row].target * format_scale(format));
    }
    size_t frame = 0;
    float frames_left = gains->frames_left;
    if (frames_left > 0) {
        UNROLLED for (int row = 0; row < row_count; row++) {
            slopes[row] = wide_of(gains[row].slope * format_scale(format));
        }
        size_t sliding = frames_left < (float)(uint32_t)frame_count ? (uint32_t)frames_left : frame_count;
        for (wide left = frames_left - wide_count(); frame < sliding; frame += LANES, left -= LANES) {
            wide input = load_samples(samples, format, frame), ahead = wide_max(left, wide_of(0));
            UNROLLED for (int row = 0; row < row_count; row++) {
                wide gain = targets[row] - slopes[row] * ahead;
                wide_store(rows[row] + frame, wide_load(rows[row] + frame) + input * gain);
            }
        }
    }
    _Pragma("GCC unroll 4") for (; frame < frame_count; frame += LANES) {
        wide input = load_samples(samples, format, frame);
        UNROLLED for (int row = 0; row < row_count; row++) {
            wide_store(rows[row] + frame, wide_load(rows[row] + frame) + input * targets[row]);
        }
    }
}

#define FORMAT_KERNELS(name, format)                                                                     \
    static void add_##name(const void *samples, float *row, const slide *gain, uint32_t frame_count) {   \
        add_to_rows(samples, format, &row, gain, 1, frame_count);                                        \
    }                                                                                                    \
    static void add_twice_##name(const void *samples, float *first, float *second, const slide gains[2], \
                                 uint32_t frame_count) {                                                 \
        add_to_rows(samples, format, (float *[]){first, second}, gains, 2, frame_count);                 \
    }                                                                                                    \
    static void convert_##name(const void *samples, float *row, uint32_t frame_count) {                  \
        for (size_t frame = 0; frame < frame_count; frame += LANES)                                      \
            wide_store(row + frame, load_samples(samples, format, frame) * format_scale(format));        \
    }

FORMAT_KERNELS(words, SAMPLES_INT16)
FORMAT_KERNELS(floats, SAMPLES_FLOAT)

/// shape_gain() in every lane.
WIDE_INLINE wide wide_shape(ear_shape shape, wide x) {
    if (shape == EAR_SHAPE_LINEAR)
        return x;
    wide x2 = x * x;
    if (shape == EAR_SHAPE_S_CURVE)
        return x2 * (3 - 2 * x);
    return wide_select(x >= 1, wide_of(1), QUARTER_SINE(x, x2));
}

static void fade(float *row, const slide *position, float length, ear_shape shape, uint32_t frame_count) {
    slide line = *position;
    wide frames = wide_count();
    for (size_t frame = 0; frame < frame_count; frame += LANES, frames += LANES) {
        wide ahead = wide_min(wide_max(line.frames_left - frames, wide_of(0)), wide_of(length));
        wide_store(row + frame, wide_load(row + frame) * wide_shape(shape, line.target - line.slope * ahead));
    }
}

/// 2 to the power x, less 1, for x within -0.5 to 0.5.
WIDE_INLINE wide exp2_less_one(wide x) {
    wide y = x * 0.693147181f;
    return y + y * y * (1.0f / 2 + y * (1.0f / 6 + y * (1.0f / 24 + y * (1.0f / 120 + y * (1.0f / 720 + y / 5040)))));
}

WIDE_INLINE wide wide_exp2(wide x) {
    wide_int biased = __builtin_convertvector(x + 127.5f, wide_int);
    return (1 + exp2_less_one(x - __builtin_convertvector(biased - 127, wide))) * (wide)(biased << 23);
}

/// A trapezoidal state-variable filter in each lane, which is stable however its cutoff moves.
typedef struct filter_lanes {
    wide band, low;                   ///< The integrators' states.
    wide keep, into_band, into_low;   ///< The coefficients.
    wide warped, growth, cutoff_left; ///< The tangent of the cutoff, and the part by which it grows each frame.
    wide wet, wet_slope, wet_left;
} filter_lanes;

WIDE_INLINE void tune(filter_lanes *self) {
    wide twice = 2 / (1 + self->warped * (self->warped + BUTTERWORTH_DAMPING));
    self->keep = twice - 1;
    self->into_band = twice * self->warped;
    self->into_low = self->into_band * self->warped;
}

WIDE_INLINE wide filter_frame(filter_lanes *self, wide input, bool high_pass, bool moving) {
    if (moving)
        tune(self);
    wide error = input - self->low;
    wide band = self->into_band * error + self->keep * self->band;
    wide low = (self->low + self->into_band * self->band) + self->into_low * error;
    wide output = (low + self->low) * 0.5f;
    if (high_pass)
        output = input - output - (band + self->band) * (BUTTERWORTH_DAMPING / 2);
    self->band = band;
    self->low = low;
    if (!moving)
        return output;
    wide dry = 1 - self->wet + self->wet_slope * wide_max(self->wet_left, wide_of(0));
    self->warped += self->warped * wide_select(self->cutoff_left > 0, self->growth, wide_of(0));
    self->cutoff_left -= 1;
    self->wet_left -= 1;
    return output + dry * (input - output);
}

WIDE_INLINE void filter_group(filter_bank *bank, size_t first, size_t frame_count, bool high_pass, bool moving) {
    wide cutoff = wide_load(bank->cutoff.target + first), slope = wide_load(bank->cutoff.slope + first);
    filter_lanes lanes = {
        .band = wide_load(bank->states[0] + first),
        .low = wide_load(bank->states[1] + first),
        .growth = exp2_less_one(slope),
        .cutoff_left = wide_load(bank->cutoff.frames_left + first),
        .wet = wide_load(bank->wet.target + first),
        .wet_slope = wide_load(bank->wet.slope + first),
        .wet_left = wide_load(bank->wet.frames_left + first),
    };
    lanes.warped = wide_exp2(moving ? cutoff - slope * lanes.cutoff_left : cutoff);
    tune(&lanes);
    float *const *rows = bank->rows + first;
    for (size_t frame = 0; frame < frame_count; frame += LANES) {
        wide tile[LANES];
        UNROLLED for (int row = 0; row < LANES; row++) {
            tile[row] = wide_load(rows[row] + frame);
        }
        wide_transpose(tile);
        UNROLLED for (size_t column = 0; column < LANES; column++) {
            if (frame + column < frame_count)
                tile[column] = filter_frame(&lanes, tile[column], high_pass, moving);
        }
        wide_transpose(tile);
        UNROLLED for (int row = 0; row < LANES; row++) {
            wide_store(rows[row] + frame, tile[row]);
        }
    }
    wide_store(bank->states[0] + first, lanes.band);
    wide_store(bank->states[1] + first, lanes.low);
}

static void filter(filter_bank *bank, uint32_t frame_count) {
    for (size_t first = 0; first < bank->row_count; first += LANES) {
        if (bank->moving)
            filter_group(bank, first, frame_count, bank->high_pass, true);
        else if (bank->high_pass)
            filter_group(bank, first, frame_count, true, false);
        else
            filter_group(bank, first, frame_count, false, false);
    }
}

static row_level measure(const float *row, uint32_t frame_count) {
    wide peaks = {0}, squares = {0}, left = (float)frame_count - wide_count();
    for (size_t frame = 0; frame < frame_count; frame += LANES, left -= LANES) {
        wide sample = wide_select(left > 0, wide_load(row + frame), wide_of(0));
        peaks = wide_max(wide_abs(sample), peaks);
        squares += sample * sample;
    }
    return (row_level){wide_largest(peaks), wide_sum(squares)};
}

#define ZIP_HALF(lane, half) (((lane) + (half)*LANES) / 2 + ((lane) + (half)*LANES) % 2 * LANES)

static void interleave(const float *rows, uint32_t stride, uint32_t channel_count, float *frames,
                       uint32_t frame_count) {
    size_t done = 0;
    for (; channel_count == 2 && done + LANES <= frame_count; done += LANES) {
        wide left = wide_load(rows + done), right = wide_load(rows + stride + done);
        wide_store(frames + 2 * done, WIDE_SHUFFLE(left, right, ZIP_HALF, 0));
        wide_store(frames + 2 * done + LANES, WIDE_SHUFFLE(left, right, ZIP_HALF, 1));
    }
    for (size_t channel = 0; channel < channel_count; channel++)
        for (size_t frame = done; frame < frame_count; frame++)
            frames[frame * channel_count + channel] = rows[channel * stride + frame];
}

const mix_kernels WIDE_NAME(ear_mix_kernels) = {
    .add = {add_words, add_floats},
    .add_twice = {add_twice_words, add_twice_floats},
    .convert = {convert_words, convert_floats},
    .fade = fade,
    .filter = filter,
    .measure = measure,
    .interleave = interleave,
};
