#include "effects/take.h"

/// The response to an impulse with an energy of 1, shared by all channels.
static take response(uint32_t rate, uint32_t channel_count, float decay, float damping) {
    take audio = take_silence(rate, channel_count, 0.2 + decay * 0.9);
    for (uint32_t channel = 0; channel < channel_count; channel++)
        take_channel(audio, channel)[0] = 1 / sqrtf((float)channel_count);
    return take_through(audio, EFFECT_REVERB, (float[]){decay, damping, 0.01f, 1});
}

/// About an octave round `hz`.
static take band_of(take audio, float hz) {
    take band = take_copy(audio);
    for (int pass = 0; pass < 2; pass++)
        take_through(take_through(band, EFFECT_LOW_PASS, (float[]){hz, 1.4f}), EFFECT_HIGH_PASS, (float[]){hz, 1.4f});
    return band;
}

/// RT60 as ISO 3382 measures it: a line fitted to the backward integral of energy, from -5 to -35 dB.
static double decay_of(take audio) {
    const double step = 0.002;
    double total = take_energy(audio, 0, 60), left = total;
    double count = 0, sum_x = 0, sum_y = 0, sum_xx = 0, sum_xy = 0;
    for (int i = 0; left > total * pow(10, -3.5); i++) {
        double x = i * step, y = 10 * log10(left / total);
        if (y < -5) {
            count++;
            sum_x += x;
            sum_y += y;
            sum_xx += x * x;
            sum_xy += x * y;
        }
        left -= take_energy(audio, x, (i + 1) * step);
    }
    return -60 * (count * sum_xx - sum_x * sum_x) / (count * sum_xy - sum_x * sum_y);
}

TEST(decay_is_within_a_tenth_of_its_setting) {
    const float decays[] = {0.3f, 0.5f, 1.5f, 4, 10};
    for (size_t i = 0; i < COUNT_OF(decays); i++) {
        assert_near(decay_of(response(48000, 2, decays[i], 0)) / decays[i], 1, 0.1);
        assert_near(decay_of(band_of(response(48000, 2, decays[i], 0.5f), 700)) / decays[i], 1, 0.1);
    }
}

TEST(decay_and_energy_are_the_same_in_every_format) {
    const uint32_t formats[][2] = {{8000, 1}, {22050, 8}, {44100, 6}, {48000, 2}, {192000, 2}};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        take audio = response(formats[i][0], formats[i][1], 1.5f, 0);
        assert_near(decay_of(audio), 1.5, 0.05);
        assert_near(10 * log10(take_energy(audio, 0, 2)), 1.2, 0.3);
    }
}

TEST(by_default_the_wet_signal_has_about_the_energy_of_the_input) {
    take white = take_noise(48000, 2, 3, 0.5f);
    take_scale(white, 1.5, 3, 0);
    const take inputs[] = {white, band_of(white, 300), band_of(white, 3000)};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        double dry = take_energy(inputs[i], 0, 3);
        assert_near(10 * log10(take_energy(take_through(inputs[i], EFFECT_REVERB, NULL), 0, 3) / dry), 0, 2);
    }
}

TEST(damping_shortens_the_treble) {
    assert_near(decay_of(band_of(response(48000, 2, 2, 0), 10000)), 2, 0.1);
    assert_between(decay_of(band_of(response(48000, 2, 2, 0.5f), 10000)), 0.7, 1.2);
    assert_below(decay_of(band_of(response(48000, 2, 2, 1), 10000)), 0.8);
}

TEST(the_tail_falls_in_a_straight_line_with_no_flutter) {
    take audio = response(48000, 2, 2, 0);
    double first = 10 * log10(take_energy(audio, 0.2, 0.22));
    for (int i = 1; i < 80; i++)
        assert_near(10 * log10(take_energy(audio, 0.2 + i * 0.02, 0.22 + i * 0.02)), first - i * 0.6, 1);
}

TEST(echoes_are_as_dense_as_noise_within_50_ms) {
    take audio = response(48000, 1, 1.5f, 0);
    for (int window = 3; window < 20; window++) {
        // In Gaussian noise, 31.7% of samples lie beyond one standard deviation.
        const uint32_t frames = 960;
        double deviation = sqrt(take_energy(audio, window * 0.02, (window + 1) * 0.02) / frames), beyond = 0;
        for (uint32_t frame = 0; frame < frames; frame++)
            beyond += fabsf(audio.samples[window * frames + frame]) > deviation;
        assert_near(beyond / frames / 0.3173, 1, 0.2);
    }
}

TEST(the_undamped_spectrum_is_flat) {
    take audio = response(48000, 2, 1.5f, 0), impulse = take_silence(48000, 1, 0.5);
    impulse.samples[0] = 1;
    for (int octave = 0; octave < 8; octave++) {
        float hz = ldexpf(125, octave);
        assert_near(10 * log10(take_energy(band_of(audio, hz), 0, 2) / take_energy(band_of(impulse, hz), 0, 2)), 1.2,
                    1.5);
    }
}

TEST(speakers_are_equally_loud_and_uncorrelated_and_the_lfe_is_silent) {
    for (uint32_t channels = 2; channels <= 8; channels += 6) {
        take audio = response(48000, channels, 1.5f, 0.5f);
        double products[MAX_CHANNELS][MAX_CHANNELS] = {0};
        for (uint32_t a = 0; a < channels; a++)
            for (uint32_t b = 0; b <= a; b++)
                for (uint32_t frame = 0; frame < audio.frame_count; frame++)
                    products[a][b] += (double)take_channel(audio, a)[frame] * take_channel(audio, b)[frame];
        for (uint32_t a = 0; a < channels; a++)
            for (uint32_t b = 0; b <= a; b++)
                assert_near(products[a][b] / products[0][0], a == b && a != 3, a == 3 ? 0 : 0.15);
    }
}

TEST(the_first_echo_comes_after_the_pre_delay_and_mix_is_linear) {
    take wet = take_silence(48000, 2, 0.5);
    wet.samples[1234] = 1;
    take mixed = take_through(take_copy(wet), EFFECT_REVERB, (float[]){1.5f, 0.5f, 0.2f, 0.25f});
    take_through(wet, EFFECT_REVERB, (float[]){1.5f, 0.5f, 0.2f, 1});
    double onset = 1234 / 48000.0 + 0.2;
    assert_near(take_peak(wet, 0, onset), 0, 0);
    assert_above(take_peak(wet, onset, onset + 0.001), 0.001);
    take_scale(wet, 0, 1, 0.25f);
    wet.samples[1234] = 0.75f;
    assert_below(take_difference(mixed, wet), 1e-7);
}

TEST(a_sound_gets_the_same_tail_after_any_silence) {
    take early = take_noise(48000, 2, 1.5, 0.5f);
    take_scale(early, 0.05, 2, 0);
    take late = take_copy(early), silence = take_silence(48000, 2, 0.1234);
    effect *reverb = take_effect(early, EFFECT_REVERB, (float[]){0.3f, 0.5f, 0.01f, 1});
    take_process(early, reverb, 0, early.frame_count, 256);
    take_process(silence, reverb, 0, silence.frame_count, 256);
    take_process(late, reverb, 0, late.frame_count, 256);
    assert_below(take_difference(early, late), 1e-6);
    ear_effect_destroy(reverb);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TAKE_TEST(decay_is_within_a_tenth_of_its_setting),
        TAKE_TEST(decay_and_energy_are_the_same_in_every_format),
        TAKE_TEST(by_default_the_wet_signal_has_about_the_energy_of_the_input),
        TAKE_TEST(damping_shortens_the_treble),
        TAKE_TEST(the_tail_falls_in_a_straight_line_with_no_flutter),
        TAKE_TEST(echoes_are_as_dense_as_noise_within_50_ms),
        TAKE_TEST(the_undamped_spectrum_is_flat),
        TAKE_TEST(speakers_are_equally_loud_and_uncorrelated_and_the_lfe_is_silent),
        TAKE_TEST(the_first_echo_comes_after_the_pre_delay_and_mix_is_linear),
        TAKE_TEST(a_sound_gets_the_same_tail_after_any_silence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
