// What a voice sounds like: levels, loops, filters and channels.
#include "mixer/stand.h"

TEST(a_clip_at_unity_reaches_the_output_unchanged_and_then_silence_is_exact) {
    for (sample_format format = SAMPLES_INT16; format <= SAMPLES_FLOAT; format++) {
        stand *it = stand_open(0.1);
        const clip *noise = stand_clip_part(take_noise(RATE, 2, 0.1, 0.9f), format, 0, 1001);
        stand_run(it, 77);
        stand_play(it, (voice_start){.clip = noise}, 1);
        stand_run(it, 2000);
        for (uint32_t at = 0; at < 2 * 1001; at++) {
            size_t index = at % 2 * noise->channel_stride + at / 2;
            float want = format == SAMPLES_FLOAT ? ((const float *)noise->samples)[index]
                                                 : (float)((const int16_t *)noise->samples)[index] / 32768;
            assert_near(take_channel(it->heard, at % 2)[77 + at / 2], want, 0);
        }
        assert_near(stand_peak(it, 0, 77) + stand_peak(it, 1078, 2077), 0, 0);
    }
}

TEST(resampling_adds_no_delay_and_the_voice_ends_on_time) {
    const double steps[] = {0.125, 0.91875, 1.37, 2, 7.3};
    for (size_t index = 0; index < COUNT_OF(steps); index++) {
        stand *it = stand_open(1);
        take ideal = take_tone(RATE, 1, 1, 100 * steps[index], 0.5);
        stand_play(it, (voice_start){.clip = stand_tone(0.1, 100)}, steps[index]);
        uint32_t length = (uint32_t)ceil(4800 / steps[index]);
        stand_run(it, length - 1);
        assert_int_equal(stand_news(it).ends, 0);
        stand_run(it, 1);
        assert_int_equal(stand_news(it).ends, 1);
        stand_run(it, 100);
        for (uint32_t frame = 40; frame < length - 40; frame++)
            assert_near(stand_sample(it, frame), ideal.samples[frame], 3e-4);
        assert_near(stand_peak(it, length, length + 100), 0, 0);
    }
}

TEST(a_loop_sounds_as_if_it_were_written_out_down_to_one_frame) {
    const uint32_t lengths[] = {1, 2, 3, 7, 100, 700};
    const double steps[] = {1, 0.3, 1.37, 5.1, 192};
    for (size_t index = 0; index < COUNT_OF(lengths) * COUNT_OF(steps); index++) {
        uint32_t length = lengths[index % COUNT_OF(lengths)], lead_in = 50;
        double step = steps[index / COUNT_OF(lengths)];
        take audio = take_noise(RATE, 1, 3, 0.5f);
        stand *looped = stand_open(0.1), *written = stand_open(0.1);
        voice_start start = {stand_clip_part(audio, SAMPLES_INT16, 0, 900), .loop_start = lead_in,
                             .loop_end = lead_in + length};
        voice_id voice = stand_play(looped, start, step);
        for (uint32_t frame = lead_in + length; frame < audio.frame_count; frame++)
            audio.samples[frame] = audio.samples[frame - length];
        stand_play(written, (voice_start){.clip = stand_clip(audio, SAMPLES_INT16)}, step);
        uint32_t frames = step > 100 ? 700 : 4000;
        looped->block = 3;
        stand_run(looped, frames);
        stand_run(written, frames);
        assert_below(stand_difference(looped, written, 0), 1e-6);
        assert_above(stand_peak(looped, 0, frames), 1e-3);
        uint64_t played = frames * step_of(step) >> 32;
        assert_int_equal(ear_voice_place(looped->mixer, voice).loop_count, (played - lead_in) / length);
        stand_free_all(NULL);
    }
}

static double filtered_db(double tone_hz, float low_pass_hz, float high_pass_hz) {
    stand *it = stand_open(0.5);
    voice_target *target = ear_voice_edit(it->mixer, stand_loop(it, stand_tone(0.5, tone_hz), 1));
    target->low_pass_hz = low_pass_hz;
    target->high_pass_hz = high_pass_hz;
    stand_run(it, RATE / 2);
    return decibels(take_amplitude(it->heard, 0, tone_hz, 0.25, 0.5) / 0.5);
}

TEST(filters_are_second_order_butterworth) {
    assert_near(filtered_db(2000, 2000, 10), -3.01, 0.01);
    assert_near(filtered_db(16000, 16000, 10), -3.01, 0.01);
    assert_near(filtered_db(400, 100, 10), -24.1, 0.05);
    assert_near(filtered_db(40, 22000, 40), -3.01, 0.01);
    assert_near(filtered_db(500, 22000, 1000), -12.3, 0.05);
    assert_near(filtered_db(1000, 1000, 1000), -6.02, 0.02);
    assert_near(filtered_db(20000, 22000, 10), 0, 1e-4);
}

TEST(a_filter_is_closed_from_the_first_sample_and_its_tail_ends_in_zeros) {
    stand *it = stand_open(0.5);
    voice_id voice = stand_play(it, (voice_start){.clip = stand_constant(4800, 0.5f)}, 1);
    ear_voice_edit(it->mixer, voice)->low_pass_hz = 200;
    stand_run(it, 4800);
    assert_int_equal(stand_news(it).ends, 1);
    ear_voice_release(it->mixer, voice);
    stand_run(it, 9600);
    assert_below(stand_bend(it), 5e-4);
    assert_near(stand_peak(it, 9600, 14400), 0, 0);
}

TEST(a_filter_comes_in_and_goes_out_without_a_click) {
    stand *it = stand_open(1), *plain = stand_open(1);
    voice_id voice = stand_loop(it, stand_tone(0.1, 100), 1);
    stand_loop(plain, stand_tone(0.1, 100), 1);
    const float cutoffs[][2] = {{22000, 10}, {300, 10}, {22000, 10}, {22000, 500}, {900, 40}, {22000, 10}};
    for (size_t index = 0; index < COUNT_OF(cutoffs); index++) {
        ear_voice_edit(it->mixer, voice)->low_pass_hz = cutoffs[index][0];
        ear_voice_edit(it->mixer, voice)->high_pass_hz = cutoffs[index][1];
        stand_run(it, 2100);
        stand_run(plain, 2100);
    }
    assert_below(take_sharpest_bend(it->heard, 0.01, 0.26), 0.003);
    assert_near(stand_difference(it, plain, it->now - 2100 + GLIDE + 256), 0, 0);
}

TEST(filters_stay_stable_under_the_wildest_sweeps) {
    const uint32_t rates[] = {8000, 48000, 192000};
    for (size_t index = 0; index < COUNT_OF(rates); index++) {
        stand *it = stand_with((mixer_config){.sample_rate = rates[index]}, 40000.0 / rates[index]);
        voice_id voice = stand_loop(it, stand_clip(take_noise(RATE, 1, 0.1, 0.5f), SAMPLES_FLOAT), 1);
        for (uint32_t turn = 0; turn < 100; turn++) {
            ear_voice_edit(it->mixer, voice)->low_pass_hz = turn % 2 ? 10 : 21999;
            ear_voice_edit(it->mixer, voice)->high_pass_hz = turn % 3 ? 11 : 22000;
            stand_run(it, 10 + turn * 7);
        }
        assert_between(stand_peak(it, 0, it->now), 0.1, 2);
    }
}

static const clip *one_channel_lit(uint32_t channel_count, uint32_t lit) {
    take audio = take_silence(RATE, channel_count, 0.02);
    for (uint32_t frame = 0; frame < audio.frame_count; frame++)
        take_channel(audio, lit)[frame] = 0.5f;
    return stand_clip(audio, SAMPLES_INT16);
}

TEST(a_surround_clip_is_mixed_down_to_two) {
    const struct {
        uint32_t channel_count, lit;
        double left, right;
    } cases[] = {{3, 2, 0.7071, 0.7071}, {4, 3, 0, 0.7071}, {5, 3, 0.7071, 0}, {6, 0, 1, 0},     {6, 1, 0, 1},
                 {6, 3, 0, 0},           {6, 4, 0.7071, 0}, {7, 4, 0.5, 0.5},  {8, 7, 0, 0.7071}};
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        stand *it = stand_open(0.1);
        stand_loop(it, one_channel_lit(cases[index].channel_count, cases[index].lit), 1.1);
        stand_run(it, 600);
        assert_near(take_channel(it->heard, 0)[500], 0.5 * cases[index].left, 1e-4);
        assert_near(take_channel(it->heard, 1)[500], 0.5 * cases[index].right, 1e-4);
    }
}

TEST(a_surround_clip_keeps_its_channels_when_asked) {
    for (uint32_t lit = 0; lit < 8; lit++) {
        stand *it = stand_with((mixer_config){.channel_count = 8}, 0.1);
        voice_id voice = stand_play(it, (voice_start){one_channel_lit(8, lit), .keeps_channels = true}, 1);
        ear_voice_edit(it->mixer, voice)->gains[0][0] = 0.5f;
        ear_voice_edit(it->mixer, voice)->low_pass_hz = lit % 2 ? 5000 : LOW_PASS_OPEN_HZ;
        stand_run(it, 600);
        for (uint32_t channel = 0; channel < 8; channel++)
            assert_near(take_channel(it->heard, channel)[500], channel == lit ? 0.25 : 0, 1e-6);
    }
}

TEST(every_output_channel_has_its_own_gain_and_glides_in_a_line) {
    const uint32_t channel_counts[] = {1, 2, 6, 8};
    for (size_t index = 0; index < COUNT_OF(channel_counts); index++) {
        stand *it = stand_with((mixer_config){.channel_count = channel_counts[index]}, 0.1);
        voice_id voice = stand_loop(it, stand_constant(100, 0.5f), 1);
        stand_run(it, 100);
        for (uint32_t channel = 0; channel < channel_counts[index]; channel++)
            ear_voice_edit(it->mixer, voice)->gains[channel][0] = (float)channel / 4;
        stand_run(it, GLIDE / 2);
        ear_voice_edit(it->mixer, voice); // The same target again must not restart the glide.
        stand_run(it, GLIDE);
        for (uint32_t channel = 0; channel < channel_counts[index]; channel++) {
            assert_near(take_channel(it->heard, channel)[100 + GLIDE / 2], ((channel == 0) + channel / 4.0) / 4, 1e-6);
            assert_near(take_channel(it->heard, channel)[100 + GLIDE], channel / 8.0, 0);
        }
    }
}

TEST(a_pitch_glide_through_every_band_has_no_seam) {
    stand *it = stand_open(1);
    voice_id voice = stand_loop(it, stand_tone(0.5, 2), 0.01);
    const double steps[] = {1, 192, 0.001, 8, 1.51, 1.4, 3};
    for (size_t index = 0; index < COUNT_OF(steps); index++) {
        stand_run(it, 1000);
        ear_voice_edit(it->mixer, voice)->step = step_of(steps[index]);
    }
    stand_run(it, 1000);
    assert_below(take_sharpest_bend(it->heard, 0.015, 0.16), 0.0015);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAND_TEST(a_clip_at_unity_reaches_the_output_unchanged_and_then_silence_is_exact),
        STAND_TEST(resampling_adds_no_delay_and_the_voice_ends_on_time),
        STAND_TEST(a_loop_sounds_as_if_it_were_written_out_down_to_one_frame),
        STAND_TEST(filters_are_second_order_butterworth),
        STAND_TEST(a_filter_is_closed_from_the_first_sample_and_its_tail_ends_in_zeros),
        STAND_TEST(a_filter_comes_in_and_goes_out_without_a_click),
        STAND_TEST(filters_stay_stable_under_the_wildest_sweeps),
        STAND_TEST(a_surround_clip_is_mixed_down_to_two),
        STAND_TEST(a_surround_clip_keeps_its_channels_when_asked),
        STAND_TEST(every_output_channel_has_its_own_gain_and_glides_in_a_line),
        STAND_TEST(a_pitch_glide_through_every_band_has_no_seam),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
