#include "dsp/limiter.h"
#include "base/random.h"
#include "dsp/simd.h"
#include "effects/take.h"

/// Returns a limited copy, with the look-ahead's delay taken out.
static take limited_by(take audio, ear_simd simd, uint32_t block) {
    effect_config config = take_config(audio);
    config.simd = simd;
    limiter *master = ear_limiter_create(&config);
    uint32_t latency = ear_limiter_latency(master);
    assert_int_equal(latency, lround(audio.rate / 1000.0));
    take padded = take_silence(audio.rate, audio.channel_count, (double)(audio.frame_count + latency) / audio.rate);
    for (uint32_t channel = 0; channel < audio.channel_count; channel++)
        memcpy(take_channel(padded, channel), take_channel(audio, channel), audio.frame_count * sizeof(float));
    for (uint32_t frame = 0; frame < padded.frame_count; frame += block)
        ear_limiter_process(master, padded.samples + frame, padded.frame_count,
                            (uint32_t)fmin(block, padded.frame_count - frame));
    ear_limiter_destroy(master);
    take result = take_copy(audio);
    for (uint32_t channel = 0; channel < audio.channel_count; channel++)
        memcpy(take_channel(result, channel), take_channel(padded, channel) + latency,
               audio.frame_count * sizeof(float));
    return result;
}

static take limited(take audio) {
    return limited_by(audio, take_config(audio).simd, 256);
}

/// Quiet noise, with bursts up to 40 dB over that last from a frame to 30 ms.
static take bursts(uint32_t rate, uint32_t channel_count, double seconds) {
    take audio = take_noise(rate, channel_count, seconds, 0.5f);
    random_stream random = {2};
    for (int i = 0; i < 8; i++) {
        double start = (i + random_unit(&random)) * seconds / 9;
        take_scale(audio, start, start + 1.0 / rate + 0.03 * pow(random_unit(&random), 4),
                   powf(200, random_unit(&random)));
    }
    return audio;
}

TEST(a_mix_within_full_scale_is_untouched) {
    const uint32_t formats[][2] = {{8000, 1}, {44100, 2}, {48000, 6}, {192000, 8}};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        take audio = take_noise(formats[i][0], formats[i][1], 0.05, 1);
        assert_near(take_difference(limited(audio), audio), 0, 0);
    }
}

TEST(peaks_are_turned_down_by_a_smooth_gain_that_all_channels_share) {
    const uint32_t rates[] = {8000, 44100, 192000};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        take audio = bursts(rates[i], 6, 0.5);
        // A small steady level on one channel shows the gain, and so whether the others were clipped instead.
        for (uint32_t frame = 0; frame < audio.frame_count; frame++)
            audio.samples[frame] = 0.25f;
        take output = limited(audio), wanted = take_copy(audio);
        for (uint32_t channel = 0; channel < audio.channel_count; channel++)
            for (uint32_t frame = 0; frame < audio.frame_count; frame++)
                take_channel(wanted, channel)[frame] *= output.samples[frame] * 4;
        assert_between(take_peak(output, 0, 1), 0.99, 1);
        assert_below(take_difference(output, wanted), 1e-6);
        assert_below(take_sharpest_bend(output, 0, 1), 0.25 * 1000 / rates[i]);
    }
}

TEST(a_steady_tone_9_db_over_gains_no_harmonics) {
    const double tones[] = {20, 55, 1000, 7000};
    for (size_t i = 0; i < COUNT_OF(tones); i++) {
        take output = limited(take_tone(48000, 2, 0.6, tones[i], 2.82));
        assert_near(take_amplitude(output, 0, tones[i], 0.2, 0.6), 1, 0.01);
        for (int harmonic = 2; harmonic <= 5; harmonic++)
            assert_below(decibels(take_amplitude(output, 0, tones[i] * harmonic, 0.2, 0.6)), -80);
    }
}

TEST(it_lets_go_entirely_within_two_seconds_of_any_peak) {
    take audio = take_tone(48000, 1, 2.2, 1000, 0.5);
    audio.samples[100] = 1e30f;
    take output = limited(audio);
    assert_below(take_peak(output, 0, 3), 1);
    assert_memory_equal(output.samples + 96000, audio.samples + 96000, 9600 * sizeof(float));
}

TEST(samples_that_are_not_finite_become_zero_and_change_nothing_else) {
    take clean = take_noise(48000, 2, 0.05, 0.5f), faulty = take_copy(clean);
    const float faults[] = {NAN, INFINITY, -INFINITY};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        faulty.samples[255 + i * 1000] = faults[i];
        clean.samples[255 + i * 1000] = 0;
    }
    assert_near(take_difference(limited(faulty), clean), 0, 0);
    assert_near(take_difference(limited_by(faulty, EAR_SIMD_SCALAR, 5), clean), 0, 0);
}

TEST(every_kernel_set_and_block_size_agree) {
    const uint32_t blocks[] = {1, 37, 4096};
    take audio = bursts(16000, 2, 1), longer = take_noise(16000, 2, 4, 0.5f);
    take_scale(longer, 0.1, 0.11, 3);
    take_scale(longer, 3.3, 3.31, 4);
    take wanted = limited_by(audio, EAR_SIMD_SCALAR, 256);
    for (ear_simd simd = EAR_SIMD_SCALAR, chosen; simd <= EAR_SIMD_NEON; simd++)
        for (size_t i = 0; i < COUNT_OF(blocks) && ear_simd_choose(simd, &chosen); i++)
            assert_below(take_difference(limited_by(audio, simd, blocks[i]), wanted), 1e-5);
    assert_below(take_difference(limited(longer), limited_by(longer, EAR_SIMD_SCALAR, 37)), 1e-5);
}

TEST(it_is_at_rest_only_when_it_is_empty_and_has_let_go) {
    take audio = take_silence(48000, 1, 3);
    effect_config config = take_config(audio);
    limiter *master = ear_limiter_create(&config);
    assert_true(ear_limiter_at_rest(master));
    ear_limiter_process(master, (float[]){0.5f}, 1, 1);
    assert_false(ear_limiter_at_rest(master));
    ear_limiter_process(master, audio.samples, audio.frame_count, 48);
    assert_true(ear_limiter_at_rest(master));
    audio.samples[48] = 5;
    ear_limiter_process(master, audio.samples + 48, audio.frame_count, 4752);
    assert_false(ear_limiter_at_rest(master));
    ear_limiter_process(master, audio.samples + 4800, audio.frame_count, audio.frame_count - 4800);
    assert_true(ear_limiter_at_rest(master));
    ear_limiter_destroy(master);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TAKE_TEST(a_mix_within_full_scale_is_untouched),
        TAKE_TEST(peaks_are_turned_down_by_a_smooth_gain_that_all_channels_share),
        TAKE_TEST(a_steady_tone_9_db_over_gains_no_harmonics),
        TAKE_TEST(it_lets_go_entirely_within_two_seconds_of_any_peak),
        TAKE_TEST(samples_that_are_not_finite_become_zero_and_change_nothing_else),
        TAKE_TEST(every_kernel_set_and_block_size_agree),
        TAKE_TEST(it_is_at_rest_only_when_it_is_empty_and_has_let_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
