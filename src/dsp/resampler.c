// Designs the resampler's filters, and chooses between them. The design uses no libm function that rounds, so every
// platform gets the same tables.
#include "dsp/resampler.h"

#include "base/memory.h"
#include "base/units.h"
#include "dsp/simd.h"

KERNEL_TABLES(resample_kernels, ear_resample_kernels);

#define FIRST_TOP_STEP 1.5
#define BAND_RATIO 1.2
#define CROSSFADE_RATIO 1.02

enum { WORD_ONE = 32768 };

/// sin(pi x) / (pi x).
static double sinc(double x) {
    double whole = floor(x + 0.5), angle = PI * (x - whole), square = angle * angle, series = 1;
    for (int n = 18; n > 0; n -= 2)
        series = 1 - series * square * (1.0 / (n * (n + 1)));
    return x == 0 ? 1 : ((int64_t)whole & 1 ? -series : series) * angle / (PI * x);
}

/// The autocorrelation of the spectrum that band 0 is made for: the lower a frequency, the more it counts.
static double correlation(double lag) {
    return 30 * sinc(2 * 0.06 * lag) + sinc(2 * 0.24 * lag) + 1e-4 * sinc(2 * 0.38 * lag);
}

/// The least-squares fractional delay. It leaves whole frames as they are, and with so few taps its images are some
/// 10 dB lower than a windowed sinc's.
static void design_interpolator(double centre, double *taps) {
    double matrix[TAP_GROUP][TAP_GROUP], lags[TAP_GROUP];
    for (int tap = 0; tap < TAP_GROUP; tap++) {
        lags[tap] = correlation(tap);
        taps[tap] = correlation(tap - centre);
    }
    for (int row = 0; row < TAP_GROUP; row++)
        for (int column = 0; column < TAP_GROUP; column++)
            matrix[row][column] = lags[row > column ? row - column : column - row];
    for (int pivot = 0; pivot < TAP_GROUP; pivot++) {
        for (int row = 0; row < TAP_GROUP; row++) {
            double factor = row == pivot ? 0 : matrix[row][pivot] / matrix[pivot][pivot];
            for (int column = 0; column < TAP_GROUP; column++)
                matrix[row][column] -= factor * matrix[pivot][column];
            taps[row] -= factor * taps[pivot];
        }
    }
    for (int tap = 0; tap < TAP_GROUP; tap++)
        taps[tap] /= matrix[tap][tap];
}

/// A sinc under a Kaiser window that is lowered to end at zero. It passes 0.227 of the output rate (10 kHz in 44.1)
/// within 0.5 dB and stops 0.625 (30 kHz in 48) by 40 dB, at every step of the band.
static void design_low_pass(const resample_band *band, double centre, double *taps) {
    const double beta = 4.3, cutoff = 0.425 * UNITY_STEP / (double)band->top_step;
    for (uint32_t tap = 0; tap < band->tap_count; tap++) {
        double offset = tap - centre, across = 2 * offset / band->tap_count;
        double argument = beta * beta / 4 * (1 - across * across), window = 0;
        for (int n = 10; n > 0; n--)
            window = (1 + window) * argument * (1.0 / (n * n));
        taps[tap] = window * sinc(2 * cutoff * offset);
    }
}

/// Rounds the running sum, so that every phase passes a constant exactly.
static void design_phase(const resample_band *band, uint32_t phase, int16_t *words) {
    double taps[MOST_TAPS] = {0}, total = 0, sum = 0, rounded = 0;
    double centre = band->tap_count / 2.0 - 1 + (double)phase / (1 << band->phase_bits);
    if (band->tap_count == TAP_GROUP)
        design_interpolator(centre, taps);
    else
        design_low_pass(band, centre, taps);
    for (uint32_t tap = 0; tap < band->tap_count; tap++)
        total += taps[tap];
    for (uint32_t tap = 0; tap < band->tap_count; tap++) {
        sum += taps[tap] * (WORD_ONE / total);
        words[tap] = (int16_t)(rounded - floor(sum + 0.5));
        rounded -= words[tap];
    }
}

static size_t table_length(const resample_band *band) {
    return (size_t)2 * band->tap_count << band->phase_bits;
}

/// How many layouts the band's tables have.
static size_t table_count(const resample_band *band) {
    return band->phase_bits == MOST_PHASE_BITS ? 2 : 1;
}

static void fill_tables(resample_band *band, int16_t *words, float *floats) {
    size_t phase_count = (size_t)1 << band->phase_bits, length = table_length(band);
    int16_t current[MOST_TAPS], next[MOST_TAPS];
    design_phase(band, 0, next);
    for (uint32_t phase = 0; phase < phase_count; phase++) {
        memcpy(current, next, band->tap_count * sizeof *next);
        design_phase(band, phase + 1, next);
        for (size_t index = 0; index < 2 * band->tap_count; index++) {
            size_t tap = index / 2, part = index % 2;
            size_t at = 2 * (phase * band->tap_count + tap) - tap % TAP_GROUP + part * TAP_GROUP;
            words[at] = (int16_t)(part ? next[tap] - current[tap] : current[tap]);
            floats[at] = (float)-words[at] / WORD_ONE;
            if (table_count(band) == 2) {
                words[length + ((tap / 2 * 2 + part) * phase_count + phase) * 2 + tap % 2] = words[at];
                floats[length + index * phase_count + phase] = floats[at];
            }
        }
    }
    band->words = words;
    band->floats = floats;
    band->words_by_pair = table_count(band) == 2 ? words + length : NULL;
    band->floats_by_tap = table_count(band) == 2 ? floats + length : NULL;
}

static resample_band plan_band(double top_step) {
    resample_band band = {
        .tap_count = TAP_GROUP * (top_step == FIRST_TOP_STEP ? 1 : (uint32_t)ceil(top_step * 0.92)),
        .phase_bits = MOST_PHASE_BITS,
        .top_step = (int64_t)(top_step * UNITY_STEP),
        .gone_step = (int64_t)(top_step * CROSSFADE_RATIO * UNITY_STEP),
    };
    // A longer filter is smoother, so fewer phases describe it as well.
    while (band.phase_bits > 0 && top_step * (1 << band.phase_bits) >= 64)
        band.phase_bits--;
    return band;
}

resampler *ear_resampler_create(const ear_allocator *allocator, ear_simd simd) {
    resampler plan = {.kernels = *ear_resample_kernels[simd]};
    size_t length = 0, header = (sizeof plan / MEMORY_ALIGNMENT + 1) * MEMORY_ALIGNMENT;
    double top_step = FIRST_TOP_STEP;
    for (int band = 0; band < BAND_COUNT; band++) {
        plan.bands[band] = plan_band(top_step);
        length += table_count(&plan.bands[band]) * table_length(&plan.bands[band]);
        top_step *= BAND_RATIO;
    }
    char *memory = ear_allocate(allocator, 1, header + length * (sizeof(float) + sizeof(int16_t)));
    if (!memory)
        return NULL;
    float *floats = (float *)(memory + header);
    int16_t *words = (int16_t *)(floats + length);
    for (resample_band *band = plan.bands; band < plan.bands + BAND_COUNT; band++) {
        fill_tables(band, words, floats);
        words += table_count(band) * table_length(band);
        floats += table_count(band) * table_length(band);
    }
    return memcpy(memory, &plan, sizeof plan);
}

/// Bands crossfade by the step of each frame, so that a glide through them has no seam.
static void resample_across_bands(const resampler *self, resample_kernel *kernel, const void *samples,
                                  const course *path, float *output, uint32_t frame_count) {
    int64_t last_step = course_after(*path, frame_count - 1).step;
    int64_t least = path->slope < 0 ? last_step : path->step, most = path->slope < 0 ? path->step : last_step;
    const resample_band *band = self->bands;
    while (least >= band->gone_step)
        band++;
    kernel(band, samples, path, output, frame_count);
    for (; most > band->top_step; band++) {
        float above[RESAMPLE_MOST_FRAMES + RESAMPLE_OVERRUN];
        kernel(band + 1, samples, path, above, frame_count);
        float width = (float)(band->gone_step - band->top_step);
        float first = (float)(path->step - band->top_step) / width, slope = (float)path->slope / width;
        for (int32_t frame = 0; frame < (int32_t)frame_count; frame++)
            output[frame] += clamp_float(first + slope * (float)frame, 0, 1) * (above[frame] - output[frame]);
    }
}

void ear_resample(const resampler *self, const void *samples, sample_format format, const course *path, float *output,
                  uint32_t frame_count) {
    resample_kernel *kernel = self->kernels.by_format[format];
    int64_t top_step = self->bands[0].top_step;
    if (path->step <= top_step && path->step + path->slope * (frame_count - 1) <= top_step) {
        kernel(self->bands, samples, path, output, frame_count);
        return;
    }
    // A glide goes in short pieces, each of which meets few bands.
    uint32_t longest = path->slope ? 64 : frame_count;
    for (uint32_t done = 0; done < frame_count; done += longest) {
        course piece = course_after(*path, done);
        uint32_t left = frame_count - done;
        resample_across_bands(self, kernel, samples, &piece, output + done, left < longest ? left : longest);
    }
}
