#include "effects/take.h"

/// A constant signal shows the gain on every frame.
static take steady(uint32_t rate, uint32_t channel_count, double seconds, float level) {
    take audio = take_silence(rate, channel_count, seconds);
    for (size_t i = 0; i < (size_t)channel_count * audio.frame_count; i++)
        audio.samples[i] = level;
    return audio;
}

static double level_db(take audio, uint32_t channel, double seconds) {
    return decibels(take_channel(audio, channel)[take_frame(audio, seconds)]);
}

TEST(a_tone_over_the_threshold_is_turned_down_by_the_ratio) {
    const float ratios[] = {1.5f, 4, 100};
    for (size_t i = 0; i < COUNT_OF(ratios); i++)
        for (int input_db = -30; input_db <= 10; input_db += 20) {
            take audio = take_through(take_tone(48000, 2, 0.2, 1000, pow(10, input_db / 20.0)), EFFECT_COMPRESSOR,
                                      (float[]){-18, ratios[i], 0.01f, 0.1f, 3});
            double wanted = input_db - fmax(input_db + 18, 0) * (1 - 1 / ratios[i]) + 3;
            assert_near(decibels(take_amplitude(audio, 1, 1000, 0.15, 0.2)), wanted, 0.1);
            assert_below(decibels(take_amplitude(audio, 1, 3000, 0.15, 0.2)), wanted - 60);
        }
}

TEST(attack_and_release_cover_63_percent_in_their_times) {
    const uint32_t rates[] = {8000, 48000, 192000};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        take audio = take_through(steady(rates[i], 1, 0.1, 1), EFFECT_COMPRESSOR, (float[]){-20, 2, 0.05f, 0.2f, 0});
        assert_near(level_db(audio, 0, 0.05), -10 * (1 - exp(-1)), 0.05);

        audio = steady(rates[i], 1, 0.4, 1);
        take_scale(audio, 0.1, 1, 0.01f);
        take_through(audio, EFFECT_COMPRESSOR, (float[]){-20, 2, 0, 0.2f, 0});
        assert_near(level_db(audio, 0, 0), -10, 0.001);
        assert_near(level_db(audio, 0, 0.3), -40 - 10 * exp(-1), 0.05);
    }
}

TEST(every_channel_follows_the_loudest) {
    take audio = steady(48000, 6, 0.2, 0.01f);
    take_scale((take){take_channel(audio, 4), audio.rate, 1, audio.frame_count}, 0, 1, -100);
    take_through(audio, EFFECT_COMPRESSOR, NULL);
    assert_near(level_db(audio, 0, 0.19), -40 - 13.5, 0.01);
}

TEST(a_sidechain_replaces_its_own_input) {
    take audio = steady(48000, 2, 0.4, 1), sidechain = steady(48000, 2, 0.4, 0.1f);
    take_scale(sidechain, 0, 0.1, 0);
    effect *compressor = take_effect(audio, EFFECT_COMPRESSOR, (float[]){-40, 4, 0.01f, 0.1f, 0});
    ear_effect_process(compressor, audio.samples, sidechain.samples, audio.frame_count, audio.frame_count);
    assert_near(level_db(audio, 1, 0.09), 0, 0);
    assert_near(level_db(audio, 1, 0.39), -15, 0.01);
    ear_effect_destroy(compressor);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TAKE_TEST(a_tone_over_the_threshold_is_turned_down_by_the_ratio),
        TAKE_TEST(attack_and_release_cover_63_percent_in_their_times),
        TAKE_TEST(every_channel_follows_the_loudest),
        TAKE_TEST(a_sidechain_replaces_its_own_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
