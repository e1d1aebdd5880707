#include "effects/take.h"

static void check_echoes(uint32_t rate, uint32_t channel_count, uint32_t tap, double seconds) {
    const float feedback = 0.6f, mix = 0.25f;
    take audio = take_noise(rate, channel_count, seconds, 0.5f), wanted = take_copy(audio), echo = take_copy(audio);
    for (uint32_t channel = 0; channel < channel_count; channel++) {
        float *dry = take_channel(audio, channel), *wet = take_channel(echo, channel);
        for (uint32_t frame = 0; frame < audio.frame_count; frame++) {
            wet[frame] = frame < tap ? 0 : dry[frame - tap] + feedback * wet[frame - tap];
            take_channel(wanted, channel)[frame] = dry[frame] * (1 - mix) + wet[frame] * mix;
        }
    }
    take_through(audio, EFFECT_DELAY, (float[]){(float)tap / (float)rate, feedback, mix});
    assert_below(take_difference(audio, wanted), 1e-6);
}

TEST(the_first_echo_is_whole_and_each_later_one_is_feedback_times_the_last) {
    check_echoes(48000, 2, 12000, 0.8);
    check_echoes(192000, 8, 777, 0.02);
    check_echoes(44100, 6, 1, 0.01);
    check_echoes(44100, 1, 19, 0.01);
    check_echoes(8000, 1, 32000, 13);
}

TEST(no_time_is_no_delay) {
    take dry = take_noise(48000, 2, 0.05, 1);
    assert_near(take_difference(take_through(take_copy(dry), EFFECT_DELAY, (float[]){0, 0.9f, 1}), dry), 0, 0);
}

TEST(a_new_time_takes_over_without_bending_the_pitch) {
    take audio = take_tone(48000, 1, 1, 1000, 1);
    effect *delay = take_effect(audio, EFFECT_DELAY, (float[]){0.01f, 0, 1});
    take_process(audio, delay, 0, 24000, 256);
    ear_effect_glide(delay, DELAY_TIME, 0.4f, 4800);
    take_scale(audio, 0.55, 1, 0);
    take_process(audio, delay, 24000, 48000, 256);
    assert_near(take_amplitude(audio, 0, 1000, 0.5, 0.6), 1, 0.001);
    assert_above(take_peak(audio, 0.949, 0.95), 0.99);
    assert_near(take_peak(audio, 0.95, 1), 0, 0);
    ear_effect_destroy(delay);
}

TEST(a_longer_time_does_not_bring_back_what_has_died_away) {
    take audio = take_noise(48000, 2, 1, 1);
    take_scale(audio, 0.1, 1, 0);
    effect *delay = take_effect(audio, EFFECT_DELAY, (float[]){0.05f, 0, 1});
    take_process(audio, delay, 0, 14400, 256);
    assert_true(ear_effect_at_rest(delay));
    ear_effect_glide(delay, DELAY_TIME, 0.5f, 480);
    audio.samples[14400] = 1;
    take_process(audio, delay, 14400, 48000, 256);
    assert_near(audio.samples[38400], 1, 0);
    assert_near(take_energy(audio, 0.3, 1), 1, 0);
    ear_effect_destroy(delay);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TAKE_TEST(the_first_echo_is_whole_and_each_later_one_is_feedback_times_the_last),
        TAKE_TEST(no_time_is_no_delay),
        TAKE_TEST(a_new_time_takes_over_without_bending_the_pitch),
        TAKE_TEST(a_longer_time_does_not_bring_back_what_has_died_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
