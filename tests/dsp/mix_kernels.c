// Every set of mixing kernels against the same sums in double precision.
#include "dsp/mix_kernels.h"
#include "effects/take.h"

enum { ROW = 256 };

static const uint32_t frame_counts[] = {1, 3, 16, 37, 255, ROW};

static void for_each_case(void (*check)(const mix_kernels *kernels, uint32_t frame_count)) {
    for (ear_simd simd = EAR_SIMD_SCALAR, chosen; (int)simd < SIMD_SET_COUNT; simd++)
        for (size_t index = 0; ear_simd_choose(simd, &chosen) && index < COUNT_OF(frame_counts); index++)
            check(ear_mix_kernels[simd], frame_counts[index]);
}

static take noise_rows(uint32_t row_count) {
    return take_noise(ROW, row_count, 1, 1);
}

static double slide_at(slide line, uint32_t frame) {
    return line.target - line.slope * fmax(line.frames_left - (double)frame, 0);
}

static void check_adds(const mix_kernels *kernels, uint32_t frame_count) {
    take before = noise_rows(4);
    int16_t words[ROW];
    for (uint32_t frame = 0; frame < ROW; frame++) {
        words[frame] = (int16_t)(before.samples[frame] * 32767);
        before.samples[frame] = (float)words[frame] / 32768;
    }
    for (uint32_t variant = 0; variant < 6; variant++) {
        sample_format format = variant % 2;
        float left = (const float[]){0, 21, 4000}[variant / 2];
        const slide gains[] = {{0.5f, 1e-4f, left}, {-1, -2e-4f, left}, {2, 3e-4f, left}};
        const void *samples = format == SAMPLES_FLOAT ? (const void *)before.samples : words;
        take after = take_copy(before);
        kernels->add_twice[format](samples, take_channel(after, 1), take_channel(after, 2), gains, frame_count);
        kernels->add[format](samples, take_channel(after, 3), &gains[2], frame_count);
        kernels->convert[format](samples, after.samples, frame_count);
        for (uint32_t frame = 0; frame < frame_count; frame++) {
            assert_near(after.samples[frame], before.samples[frame], 0);
            for (uint32_t row = 1; row < 4; row++)
                assert_near(take_channel(after, row)[frame],
                            take_channel(before, row)[frame] + before.samples[frame] * slide_at(gains[row - 1], frame),
                            5e-7);
        }
    }
}

TEST(samples_are_added_at_steady_and_sliding_gains) {
    for_each_case(check_adds);
}

static void check_fades(const mix_kernels *kernels, uint32_t frame_count) {
    for (ear_shape shape = EAR_SHAPE_EQUAL_POWER; shape <= EAR_SHAPE_S_CURVE; shape++) {
        take before = noise_rows(1), after = take_copy(before);
        kernels->fade(after.samples, &(slide){1, 1.0f / 128, 140}, 128, shape, frame_count);
        for (uint32_t frame = 0; frame < frame_count; frame++) {
            float position = clamp_float(((float)frame - 12) / 128, 0, 1);
            assert_near(after.samples[frame], before.samples[frame] * shape_gain(shape, position), 3e-7);
        }
    }
}

TEST(a_fade_waits_then_follows_its_shape_then_stays) {
    for_each_case(check_fades);
}

static void check_filter_row(const filter_bank *bank, uint32_t row, const float *input, uint32_t frame_count) {
    slide cutoff = {bank->cutoff.target[row], bank->cutoff.slope[row], bank->cutoff.frames_left[row]};
    slide wet = {bank->wet.target[row], bank->wet.slope[row], bank->wet.frames_left[row]};
    double first = 0.1, second = -0.2;
    for (uint32_t frame = 0; frame < frame_count; frame++) {
        double g = exp2(slide_at(cutoff, frame));
        double high = (input[frame] - (sqrt(2) + g) * first - second) / (1 + g * (g + sqrt(2)));
        double band = g * high + first, low = g * band + second;
        first = band + g * high;
        second = low + g * band;
        double want = input[frame] + slide_at(wet, frame) * ((bank->high_pass ? high : low) - input[frame]);
        assert_near(bank->rows[row][frame], want, 5e-6);
    }
    assert_near(bank->states[0][row], first, 1e-5);
    assert_near(bank->states[1][row], second, 1e-5);
}

static void check_filters(const mix_kernels *kernels, uint32_t frame_count) {
    for (uint32_t variant = 0; variant < 4; variant++) {
        take before = noise_rows(FILTER_ROWS), after = take_copy(before);
        filter_bank bank = {.row_count = FILTER_ROWS - 1, .high_pass = variant % 2, .moving = variant / 2};
        for (uint32_t row = 0; row < FILTER_ROWS; row++) {
            bank.rows[row] = take_channel(after, row);
            bank.states[0][row] = 0.1f;
            bank.states[1][row] = -0.2f;
            bank.cutoff.target[row] = (float)row * 0.7f - 9;
            bank.cutoff.slope[row] = row % 2 ? 0.01f : -0.01f;
            bank.cutoff.frames_left[row] = bank.wet.frames_left[row] = bank.moving ? 19.0f * (float)row : 0;
            bank.wet.target[row] = 1;
            bank.wet.slope[row] = 0.003f;
        }
        kernels->filter(&bank, frame_count);
        for (uint32_t row = 0; row < bank.row_count; row++)
            check_filter_row(&bank, row, take_channel(before, row), frame_count);
    }
}

TEST(each_row_has_its_own_filter_steady_or_sweeping) {
    for_each_case(check_filters);
}

static void check_output(const mix_kernels *kernels, uint32_t frame_count) {
    for (uint32_t channel_count = 1; channel_count <= MAX_CHANNELS; channel_count++) {
        take rows = noise_rows(channel_count);
        float frames[ROW * MAX_CHANNELS + 1] = {0};
        kernels->interleave(rows.samples, ROW, channel_count, frames, frame_count);
        for (uint32_t at = 0; at < frame_count * channel_count; at++)
            assert_near(frames[at], take_channel(rows, at % channel_count)[at / channel_count], 0);
        assert_near(frames[frame_count * channel_count], 0, 0);
    }
    take row = noise_rows(1);
    double peak = 0, squares = 0;
    for (uint32_t frame = 0; frame < ROW; frame++) {
        peak = frame < frame_count ? fmax(peak, fabsf(row.samples[frame])) : peak;
        squares += frame < frame_count ? pow(row.samples[frame], 2) : 0;
        row.samples[frame] = frame < frame_count ? row.samples[frame] : NAN;
    }
    assert_near(kernels->measure(row.samples, frame_count).peak, peak, 0);
    assert_near(kernels->measure(row.samples, frame_count).sum_of_squares, squares, 1e-4);
}

TEST(measuring_and_interleaving_stop_at_the_last_frame) {
    for_each_case(check_output);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TAKE_TEST(samples_are_added_at_steady_and_sliding_gains),
        TAKE_TEST(a_fade_waits_then_follows_its_shape_then_stays),
        TAKE_TEST(each_row_has_its_own_filter_steady_or_sweeping),
        TAKE_TEST(measuring_and_interleaving_stop_at_the_last_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
