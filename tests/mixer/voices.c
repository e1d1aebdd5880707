// A voice's life: stops, pauses, seeks, going virtual, faders and news.
#include "mixer/stand.h"

static void set_mode(stand *it, voice_id voice, voice_mode mode, float fade_seconds) {
    ear_voice_edit(it->mixer, voice)->mode = mode;
    ear_voice_edit(it->mixer, voice)->mode_fade_seconds = fade_seconds;
}

static double frame_of(const stand *it, voice_id voice) {
    return ear_voice_place(it->mixer, voice).frame;
}

TEST(a_stop_is_linear_and_a_later_one_can_only_bring_the_end_closer) {
    stand *it = stand_open(1);
    voice_id voice = stand_loop(it, stand_constant(100, 0.5f), 1);
    stand_run(it, 100);
    ear_voice_stop(it->mixer, voice, 0.1f);
    stand_run(it, 2400);
    ear_voice_stop(it->mixer, voice, 5);
    stand_run(it, 1200);
    ear_voice_stop(it->mixer, voice, 0);
    stand_run(it, FADE - 1);
    assert_int_equal(stand_news(it).ends, 0);
    stand_run(it, 100);
    assert_int_equal(stand_news(it).ends, 1);
    assert_near(stand_sample(it, 2500), 0.25, 1e-6);
    assert_near(stand_sample(it, 3700), 0.125, 1e-6);
    assert_near(stand_sample(it, 3700 + FADE / 2), 0.0625, 1e-6);
    assert_near(stand_peak(it, 3700 + FADE, it->now), 0, 0);
}

TEST(a_start_offset_fades_in_and_wraps_round_a_loop) {
    stand *it = stand_open(0.1);
    voice_start start = {stand_constant(1000, 0.5f), .loop_start = 200, .loop_end = 1000, .offset_frames = 1100};
    voice_id voice = stand_play(it, start, 1);
    assert_near(frame_of(it, voice), 300, 0);
    stand_run(it, 400);
    assert_near(frame_of(it, voice), 700, 0);
    assert_near(stand_sample(it, 0), 0, 1e-7);
    assert_near(stand_sample(it, FADE / 2), 0.25, 1e-6);
    assert_near(stand_sample(it, FADE), 0.5, 0);
}

TEST(seeks_land_where_they_say_and_never_click) {
    stand *it = stand_open(1);
    take audio = take_tone(RATE, 1, 1, 50, 0.1);
    voice_id voice = stand_play(it, (voice_start){.clip = stand_clip(audio, SAMPLES_FLOAT)}, 1);
    stand_run(it, 1000);
    for (uint32_t turn = 0; turn < 12; turn++) {
        ear_voice_seek(it->mixer, voice, 20000 + 500 * turn);
        assert_near(frame_of(it, voice), 20000 + 500 * turn, 0);
        stand_run(it, turn < 11 ? 20 * turn + 1 : 300);
    }
    assert_near(frame_of(it, voice), 25800, 0);
    assert_near(stand_sample(it, it->now - 300 + FADE), audio.samples[25500 + FADE], 0);
    ear_voice_seek(it->mixer, voice, 1e9);
    stand_run(it, FADE);
    assert_int_equal(stand_news(it).ends, 1);
    assert_below(stand_bend(it), 0.0025);
}

TEST(a_paused_voice_holds_its_place_and_one_that_has_not_begun_waits) {
    stand *it = stand_open(1);
    voice_id voice = stand_loop(it, stand_tone(1, 50), 1);
    set_mode(it, voice, VOICE_PAUSED, 0);
    stand_run(it, 1000);
    assert_false(ear_voice_place(it->mixer, voice).begun);
    set_mode(it, voice, VOICE_REAL, 0);
    stand_run(it, 1100);
    set_mode(it, voice, VOICE_PAUSED, 0);
    stand_run(it, 5000);
    assert_near(frame_of(it, voice), 1100 + FADE, 0);
    assert_int_equal(ear_mixer_status(it->mixer).mixed_voices, 0);
    set_mode(it, voice, VOICE_REAL, 0);
    stand_run(it, 1000);
    assert_near(frame_of(it, voice), 2100 + FADE, 0);
    assert_near(stand_peak(it, 0, 1000) + stand_peak(it, 2100 + FADE, 7100), 0, 0);
    assert_below(stand_bend(it), 0.005);

    set_mode(it, voice, VOICE_PAUSED, 0);
    ear_voice_stop(it->mixer, voice, 10);
    stand_run(it, FADE);
    assert_int_equal(stand_news(it).ends, 1);
}

TEST(a_virtual_voice_returns_in_phase_with_a_real_twin_through_glides_and_a_pause) {
    stand *pair[] = {stand_open(2), stand_open(2)};
    const clip *noise = stand_clip(take_noise(RATE, 1, 0.05, 0.5f), SAMPLES_INT16);
    for (int which = 0; which < 2; which++) {
        stand *it = pair[which];
        voice_id voice = stand_loop(it, noise, 0.91875);
        stand_run(it, 500);
        for (uint32_t turn = 0; turn < 100; turn++) {
            set_mode(it, voice, turn == 50 ? VOICE_PAUSED : which ? VOICE_VIRTUAL : VOICE_REAL, 0.005f);
            ear_voice_edit(it->mixer, voice)->step = step_of(0.5 + turn * 37 % 100 / 60.0);
            stand_run(it, 200 + turn * 5);
        }
        assert_int_equal(ear_mixer_status(it->mixer).mixed_voices, !which);
        set_mode(it, voice, VOICE_REAL, 0.025f);
        stand_run(it, 3000);
    }
    assert_near(stand_peak(pair[1], 1000, pair[1]->now - 3000), 0, 0);
    assert_near(stand_difference(pair[0], pair[1], pair[0]->now - 1800), 0, 0);
}

TEST(virtual_one_shots_end_on_time_in_their_tens_of_thousands) {
    enum { COUNT = 20000 };
    stand *it = stand_with((mixer_config){.capacity = COUNT}, 1);
    const clip *source = stand_constant(COUNT, 0.5f);
    for (uint32_t index = 0; index < COUNT; index++) {
        voice_id voice = ear_voice_create(it->mixer, &(voice_start){source, .offset_frames = index * 7919 % COUNT});
        *ear_voice_edit(it->mixer, voice) = (voice_target){step_of(1), .mode = VOICE_VIRTUAL};
    }
    assert_int_equal(ear_voice_create(it->mixer, &(voice_start){.clip = source}), 0);
    for (uint32_t turn = 0; turn < COUNT / 500; turn++) {
        stand_run(it, 500);
        assert_int_equal(stand_news(it).ends, 500);
    }
    assert_near(stand_peak(it, 0, COUNT), 0, 0);
}

TEST(faders_have_their_shapes_multiply_and_reach_later_voices) {
    const double halfway[] = {[EAR_SHAPE_EQUAL_POWER] = 0.70711, [EAR_SHAPE_LINEAR] = 0.5, [EAR_SHAPE_S_CURVE] = 0.5};
    const double quarter[] = {
        [EAR_SHAPE_EQUAL_POWER] = 0.38268, [EAR_SHAPE_LINEAR] = 0.25, [EAR_SHAPE_S_CURVE] = 0.15625};
    for (ear_shape shape = EAR_SHAPE_EQUAL_POWER; shape <= EAR_SHAPE_S_CURVE; shape++) {
        stand *it = stand_open(1);
        gate_id gate = ear_gate_create(it->mixer, &(gate_start){.gap_seconds = 100.0 / RATE});
        fader_id parent = ear_fader_create(it->mixer, 0.5f, 0, &(fader_state){0, EAR_SHAPE_LINEAR, 0.5f, 1});
        fader_id fader = ear_fader_create(it->mixer, 0, gate, &(fader_state){parent, shape, 1, 10});
        stand_run(it, 700);
        ear_voice_edit(it->mixer, stand_loop(it, stand_constant(100, 0.5f), 1))->fader = fader;
        stand_run(it, 1801);
        assert_near(ear_fader_position(it->mixer, fader), 0.5, 1e-3);
        assert_near(stand_sample(it, 1300), 0.25 * quarter[shape], 1e-5);
        assert_near(stand_sample(it, 2500), 0.25 * halfway[shape], 1e-5);
        ear_fader_edit(it->mixer, fader)->target = 0;
        stand_run(it, 3000);
        assert_near(stand_sample(it, 3702), 0.25 * quarter[shape], 1e-5);
        assert_near(stand_peak(it, 4902, it->now), 0, 0);
    }
}

TEST(news_tells_of_a_start_a_marker_a_loop_and_an_end_once_each) {
    stand *it = stand_open(1);
    clip *source = stand_constant(4000, 0.5f);
    source->marker_frames = (const uint32_t[]){2000};
    source->marker_count = 1;
    voice_id voice = stand_loop(it, source, 1);
    const uint32_t wanted[] = {1, 0, 1, 0, 1, 0, 1, 0, 1};
    for (size_t turn = 0; turn < COUNT_OF(wanted); turn++) {
        stand_run(it, turn ? 1000 : 500);
        assert_int_equal(stand_news(it).all, wanted[turn]);
    }
    stand_run(it, 20000);
    assert_int_equal(stand_news(it).all, 1);
    stand_run(it, 5000);
    ear_voice_stop(it->mixer, voice, 0);
    stand_run(it, 1000);
    news_count last = stand_news(it);
    assert_true(last.all == 1 && last.ends == 1);
}

TEST(a_voice_that_the_mixer_never_adopted_ends_without_it_and_never_sounds) {
    stand *it = stand_with((mixer_config){.capacity = 2}, 0.1);
    const clip *source = stand_constant(100, 0.5f);
    for (uint32_t turn = 0; turn < 200; turn++) {
        voice_id voice = stand_loop(it, source, 1);
        if (turn % 2)
            ear_mixer_commit(it->mixer, 0);
        ear_voice_stop(it->mixer, voice, 1);
        if (turn % 2)
            ear_mixer_commit(it->mixer, 0);
        assert_int_equal(stand_news(it).ends, 1);
        ear_voice_release(it->mixer, voice);
    }
    stand_run(it, 500);
    assert_int_equal(stand_news(it).all, 0);
    assert_near(stand_peak(it, 0, 500), 0, 0);
}

TEST(commits_that_the_mixer_missed_are_adopted_as_one_and_lose_no_stop) {
    stand *it = stand_open(0.1);
    voice_id voice = stand_loop(it, stand_constant(100, 0.5f), 1);
    stand_run(it, 100);
    ear_voice_stop(it->mixer, voice, 0);
    uint64_t last = 0;
    for (uint32_t turn = 0; turn < 10000; turn++) {
        ear_voice_edit(it->mixer, voice)->step = step_of(1 + turn / 1e4);
        ear_voice_stop(it->mixer, voice, 1);
        last = ear_mixer_commit(it->mixer, 0.01f);
    }
    stand_run(it, FADE);
    assert_int_equal(stand_news(it).ends, 1);
    assert_int_equal(ear_mixer_status(it->mixer).adopted_commit, last + 1);
}

TEST(ringing_filters_give_way_when_every_voice_is_wanted) {
    stand *it = stand_with((mixer_config){.capacity = 2}, 0.1);
    for (uint32_t turn = 0; turn < 10; turn++) {
        voice_id voice = stand_play(it, (voice_start){.clip = stand_constant(50, 0.5f)}, 1);
        ear_voice_edit(it->mixer, voice)->high_pass_hz = 20;
        stand_run(it, 100);
        assert_int_equal(stand_news(it).ends, 1);
        assert_above(stand_sample(it, it->now - 100), 0.2);
        ear_voice_release(it->mixer, voice);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAND_TEST(a_stop_is_linear_and_a_later_one_can_only_bring_the_end_closer),
        STAND_TEST(a_start_offset_fades_in_and_wraps_round_a_loop),
        STAND_TEST(seeks_land_where_they_say_and_never_click),
        STAND_TEST(a_paused_voice_holds_its_place_and_one_that_has_not_begun_waits),
        STAND_TEST(a_virtual_voice_returns_in_phase_with_a_real_twin_through_glides_and_a_pause),
        STAND_TEST(virtual_one_shots_end_on_time_in_their_tens_of_thousands),
        STAND_TEST(faders_have_their_shapes_multiply_and_reach_later_voices),
        STAND_TEST(news_tells_of_a_start_a_marker_a_loop_and_an_end_once_each),
        STAND_TEST(a_voice_that_the_mixer_never_adopted_ends_without_it_and_never_sounds),
        STAND_TEST(commits_that_the_mixer_missed_are_adopted_as_one_and_lose_no_stop),
        STAND_TEST(ringing_filters_give_way_when_every_voice_is_wanted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
