#include "effects/take.h"

#include <complex.h>

/// The analogue prototype's gain, at the frequency that the bilinear transform maps `hz` to.
static double formula_db(effect_type type, double corner_hz, double gain_db, double q, double hz, double rate) {
    double complex s = I * tan(PI * hz / rate) / tan(PI * corner_hz / rate);
    double a = pow(10, gain_db / 40);
    double complex low = s * s + sqrt(a) / q * s + a, high = a * s * s + sqrt(a) / q * s + 1;
    const double complex responses[] = {
        [EFFECT_LOW_PASS] = 1 / (s * s + s / q + 1),
        [EFFECT_HIGH_PASS] = s * s / (s * s + s / q + 1),
        [EFFECT_PEAK] = (s * s + s * a / q + 1) / (s * s + s / (a * q) + 1),
        [EFFECT_LOW_SHELF] = a * low / high,
        [EFFECT_HIGH_SHELF] = a * high / low,
    };
    return decibels(cabs(responses[type]));
}

static void check_response(effect_type type, uint32_t rate, uint32_t channels, float corner_hz, float gain_db,
                           float q) {
    const float pass[] = {corner_hz, q}, equaliser[] = {corner_hz, gain_db, q};
    double period = 1.0 / corner_hz;
    for (int octave = -1; octave <= 1; octave++) {
        double hz = ldexp(corner_hz, octave);
        if (hz >= rate * 0.45)
            continue;
        take audio = take_through(take_tone(rate, channels, 50 * period, hz, 0.1), type,
                                  type <= EFFECT_HIGH_PASS ? pass : equaliser);
        assert_near(decibels(take_amplitude(audio, channels - 1, hz, 30 * period, 50 * period) / 0.1),
                    formula_db(type, corner_hz, gain_db, q, hz, rate), 0.01);
    }
}

TEST(each_filter_follows_its_formula) {
    for (effect_type type = EFFECT_LOW_PASS; type <= EFFECT_HIGH_SHELF; type++) {
        check_response(type, 48000, 2, 1000, 6, 0.7071f);
        check_response(type, 44100, 6, 15000, -15, 4);
        check_response(type, 8000, 1, 3000, 24, 0.3f);
        check_response(type, 96000, 8, 2500, -40, 1);
        check_response(type, 192000, 1, 60, 9, 2);
    }
}

TEST(a_pass_filter_is_3_db_down_at_its_cutoff) {
    for (effect_type type = EFFECT_LOW_PASS; type <= EFFECT_HIGH_PASS; type++) {
        take audio = take_through(take_tone(48000, 2, 0.1, 2000, 1), type, (float[]){2000, 0.7071f});
        assert_near(decibels(take_amplitude(audio, 0, 2000, 0.05, 0.1)), -3.01, 0.01);
    }
}

TEST(channels_do_not_leak_into_each_other) {
    take audio = take_silence(48000, 8, 0.05);
    take_channel(audio, 5)[0] = 1;
    take_through(audio, EFFECT_LOW_PASS, (float[]){500, 2});
    take only = {take_channel(audio, 5), audio.rate, 1, audio.frame_count};
    assert_above(take_energy(only, 0, 1), 0.01);
    assert_near(take_energy(audio, 0, 1), take_energy(only, 0, 1), 0);
}

TEST(a_low_pass_above_half_the_rate_is_open) {
    take dry = take_noise(8000, 2, 0.1, 1);
    assert_near(take_difference(take_through(take_copy(dry), EFFECT_LOW_PASS, (float[]){5000, 10}), dry), 0, 0);
}

TEST(a_filter_that_glides_open_is_bypassed_again) {
    for (effect_type type = EFFECT_LOW_PASS; type <= EFFECT_HIGH_PASS; type++) {
        take dry = take_noise(48000, 1, 0.1, 1), audio = take_copy(dry);
        effect *filter = take_effect(audio, type, (float[]){1000, 0.7071f});
        ear_effect_glide(filter, PASS_CUTOFF_HZ, type == EFFECT_LOW_PASS ? LOW_PASS_OPEN_HZ : HIGH_PASS_OPEN_HZ, 480);
        take_process(audio, filter, 0, audio.frame_count, 256);
        assert_above(take_difference(audio, dry), 0.1);
        assert_memory_equal(audio.samples + 960, dry.samples + 960, (audio.frame_count - 960) * sizeof(float));
        assert_true(ear_effect_at_rest(filter));
        ear_effect_destroy(filter);
    }
}

TEST(a_cutoff_glides_in_octaves) {
    take audio = take_tone(48000, 1, 1, 2000, 1);
    effect *filter = take_effect(audio, EFFECT_LOW_PASS, (float[]){8000, 0.7071f});
    ear_effect_glide(filter, PASS_CUTOFF_HZ, 500, audio.frame_count);
    take_process(audio, filter, 0, audio.frame_count / 4, 256);
    ear_effect_glide(filter, PASS_CUTOFF_HZ, 500, 100); // The same target leaves the glide alone.
    take_process(audio, filter, audio.frame_count / 4, audio.frame_count, 256);
    assert_near(decibels(take_amplitude(audio, 0, 2000, 0.49, 0.51)), -3.01, 0.05);
    ear_effect_destroy(filter);
}

TEST(settling_ends_a_glide_at_its_target) {
    take audio = take_noise(48000, 2, 0.05, 1);
    take wanted = take_through(take_copy(audio), EFFECT_LOW_PASS, (float[]){300, 0.7071f});
    effect *filter = take_effect(audio, EFFECT_LOW_PASS, NULL);
    ear_effect_glide(filter, PASS_CUTOFF_HZ, 300, 48000);
    ear_effect_settle(filter);
    take_process(audio, filter, 0, audio.frame_count, 256);
    assert_near(take_difference(audio, wanted), 0, 0);
    ear_effect_destroy(filter);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TAKE_TEST(each_filter_follows_its_formula),
        TAKE_TEST(a_pass_filter_is_3_db_down_at_its_cutoff),
        TAKE_TEST(channels_do_not_leak_into_each_other),
        TAKE_TEST(a_low_pass_above_half_the_rate_is_open),
        TAKE_TEST(a_filter_that_glides_open_is_bypassed_again),
        TAKE_TEST(a_cutoff_glides_in_octaves),
        TAKE_TEST(settling_ends_a_glide_at_its_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
