// The resampler's quality, measured, and every kernel set against plain C.
#include "dsp/resampler.h"
#include "base/random.h"
#include "dsp/simd.h"
#include "effects/take.h"

#include <stdlib.h>

enum { FRAMES = 1024, MARGIN = MOST_TAPS + RESAMPLE_OVERREAD };

static const ear_allocator allocator;
static resampler *resamplers[SIMD_SET_COUNT];

static int create_all(void **state) {
    (void)state;
    for (ear_simd simd = EAR_SIMD_BEST, chosen; (int)simd < SIMD_SET_COUNT; simd++)
        if (ear_simd_choose(simd, &chosen))
            resamplers[simd] = ear_resampler_create(&allocator, chosen);
    return 0;
}

static int destroy_all(void **state) {
    (void)state;
    for (int simd = 0; simd < SIMD_SET_COUNT; simd++)
        ear_release(&allocator, resamplers[simd]);
    return 0;
}

typedef struct response {
    double level_db, noise_db, total_db; ///< The noise is THD+N: all that is left once the ideal tone is taken out.
} response;

/// Plays a 16-bit tone, of so many cycles a source frame, through the best kernels.
static response respond(double cycles, double step) {
    size_t length = (size_t)(FRAMES * step) + 2 * MARGIN;
    int16_t *samples = malloc(length * sizeof *samples);
    for (size_t frame = 0; frame < length; frame++)
        samples[frame] = (int16_t)lrint(32000 * sin(2 * PI * cycles * ((double)frame - MARGIN)));
    float output[FRAMES + RESAMPLE_OVERRUN];
    course path = {0, (int64_t)(step * UNITY_STEP), 0};
    for (uint32_t done = 0; done < FRAMES; done += RESAMPLE_MOST_FRAMES) {
        course piece = course_after(path, done);
        ear_resample(resamplers[EAR_SIMD_BEST], samples + MARGIN, SAMPLES_INT16, &piece, output + done,
                     RESAMPLE_MOST_FRAMES);
    }
    free(samples);
    double ideal[FRAMES], ideal_power = 0, shared = 0, power = 0, noise = 0;
    for (size_t frame = 0; frame < FRAMES; frame++) {
        ideal[frame] = 32000.0 / 32768 * sin(2 * PI * cycles * (double)frame * (double)path.step / UNITY_STEP);
        ideal_power += ideal[frame] * ideal[frame];
        shared += ideal[frame] * output[frame];
        power += (double)output[frame] * output[frame];
    }
    // Fitting only the gain counts any delay as noise.
    double gain = shared / ideal_power;
    for (size_t frame = 0; frame < FRAMES; frame++)
        noise += pow(output[frame] - gain * ideal[frame], 2);
    return (response){decibels(gain), decibels(sqrt(noise / ideal_power) / gain), decibels(sqrt(power / ideal_power))};
}

TEST(tones_up_to_10_khz_keep_their_level_with_no_delay_and_little_noise_at_any_step) {
    for (int third = -108; third <= 136; third += third < 0 ? 6 : third < 60 ? 1 : 4) {
        double step = exp2(third / 18.0) * 1.003;
        for (uint32_t hz = 1000; hz <= 10000; hz += 1500) {
            response heard = respond(hz / 44100.0 / fmax(step, 1), step);
            assert_near(heard.level_db, 0, 0.5);
            assert_below(heard.noise_db, -66);
        }
    }
}

TEST(a_15_khz_tone_an_octave_up_and_all_above_it_do_not_fold_back) {
    for (int part = 0; part < 60; part++) {
        double step = 1.54 * pow(1.03, part);
        for (uint32_t heard_hz = 30000; heard_hz < 24000 * step && heard_hz < 70000; heard_hz += 7001)
            assert_below(respond(heard_hz / 48000.0 / step, step).total_db, -40);
    }
    assert_below(respond(15000 / 44100.0, 2 * 44100 / 48000.0).total_db, -50);
    assert_below(respond(15000 / 48000.0, 2).total_db, -42);
}

TEST(every_set_matches_plain_c_and_stays_within_what_it_may_read) {
    random_stream random = {3};
    for (uint32_t trial = 0; trial < 600; trial++) {
        sample_format format = trial % 2;
        uint32_t count = 1 + random_next(&random) % RESAMPLE_MOST_FRAMES;
        int64_t step = (int64_t)(exp2f(random_between(&random, -6, trial % 16 ? 2.5f : 7.5f)) * UNITY_STEP);
        int64_t last_step = trial % 3 ? step : (int64_t)(exp2f(random_between(&random, -6, 3)) * UNITY_STEP);
        course path = {(uint32_t)random_next(&random), step, (last_step - step) / count};
        int64_t reach = resampler_reach(resamplers[EAR_SIMD_SCALAR], step > last_step ? step : last_step);
        // No more than the contract allows, so that AddressSanitizer sees any read beyond.
        size_t length = (size_t)((course_after(path, count - 1).position >> 32) + 2 * reach + RESAMPLE_OVERREAD);
        size_t size = format == SAMPLES_FLOAT ? sizeof(float) : sizeof(int16_t);
        char *samples = malloc(length * size);
        for (size_t frame = 0; frame < length; frame++) {
            int16_t word = trial % 5 ? (int16_t)random_next(&random) : random_next(&random) % 2 ? INT16_MAX : INT16_MIN;
            memcpy(samples + frame * size, format == SAMPLES_FLOAT ? (void *)&(float){word / 32768.0f} : &word, size);
        }
        float outputs[SIMD_SET_COUNT][RESAMPLE_MOST_FRAMES + RESAMPLE_OVERRUN];
        for (int simd = EAR_SIMD_SCALAR; simd < SIMD_SET_COUNT; simd++) {
            if (!resamplers[simd])
                continue;
            ear_resample(resamplers[simd], samples + (size_t)(reach - 1) * size, format, &path, outputs[simd], count);
            for (uint32_t frame = 0; frame < count; frame++)
                assert_near(outputs[simd][frame], outputs[EAR_SIMD_SCALAR][frame], 2e-6);
        }
        free(samples);
    }
}

TEST(whole_frames_come_through_exactly_in_every_set) {
    take noise = take_noise(48000, 1, 0.01, 1);
    for (int simd = 0; simd < SIMD_SET_COUNT; simd++) {
        float output[200 + RESAMPLE_OVERRUN];
        if (!resamplers[simd])
            continue;
        ear_resample(resamplers[simd], noise.samples + 8, SAMPLES_FLOAT, &(course){0, UNITY_STEP / 2, 0}, output, 200);
        for (uint32_t frame = 0; frame < 100; frame++)
            assert_near(output[2 * frame], noise.samples[8 + frame], 0);
    }
}

TEST(the_bands_cover_every_step_within_the_most_taps) {
    const resample_band *last = &resamplers[EAR_SIMD_BEST]->bands[BAND_COUNT - 1];
    assert_true(last->top_step >= LARGEST_STEP);
    assert_int_equal(last->tap_count, MOST_TAPS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TAKE_TEST(tones_up_to_10_khz_keep_their_level_with_no_delay_and_little_noise_at_any_step),
        TAKE_TEST(a_15_khz_tone_an_octave_up_and_all_above_it_do_not_fold_back),
        TAKE_TEST(every_set_matches_plain_c_and_stays_within_what_it_may_read),
        TAKE_TEST(whole_frames_come_through_exactly_in_every_set),
        TAKE_TEST(the_bands_cover_every_step_within_the_most_taps),
    };
    return cmocka_run_group_tests(tests, create_all, destroy_all);
}
