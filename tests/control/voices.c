// The voice budget: caps, the ranking and the pool.
#include "control/rig.h"

#define EVENTS                                                                                                        \
    "events:\n  hum: {play: {clip: 500hz.wav, loop: true}}\n  pair: {play: {layers: [1000hz.wav, 1500hz.wav], loop: " \
    "true}}\n"                                                                                                        \
    "  keep: {play: {clip: 2000hz.wav, loop: true}, persistent: true}\n  shot: {play: 2500hz_300ms.wav}\n"            \
    "  low: {play: {clip: 100hz.wav, loop: true}}\n"

TEST(importance_is_the_heard_level_times_the_priority) {
    rig_open("buses: {low: {volume_db: -20}}\n" EVENTS);
    POST("hum", .bus = ID("low"), .priority = EAR_PRIORITY_HIGH, .volume_db = -20);
    ear_voice_info voice;
    assert_int_equal(ear_voice_list(engine, ID("low"), &voice, 1), 1);
    assert_near(voice.gain, 0.01, 1e-6);
    assert_near(voice.importance, 0.005, 1e-6);
}

TEST(a_newcomer_displaces_whole_plays_or_starts_virtual) {
    rig_open("settings: {max_real_voices: 2}\n" EVENTS);
    ear_sound pair = POST("pair", .volume_db = -6);
    assert_int_equal(status_of(POST("hum", .volume_db = -9)), EAR_VOICE_ENGINE_CAP);
    assert_int_equal(status_of(post("shot")), EAR_VOICE_REAL);
    assert_int_equal(sound_info(pair).real_voices, 0);
    run(0.25);
    assert_tones("500 2500");
    run(0.6);
    assert_tones("1000 1500");
}

TEST(a_newcomer_that_cannot_fit_displaces_nothing) {
    rig_open("settings: {max_real_voices: 2}\n" EVENTS);
    ear_sound soft = POST("hum", .volume_db = -20);
    POST("hum", .volume_db = 10);
    assert_true(sound_info(post("pair")).is_virtual);
    assert_false(sound_info(soft).is_virtual);
}

TEST(a_real_play_counts_a_quarter_more_and_a_moved_one_stays_half_a_second) {
    rig_open("settings: {max_real_voices: 1}\n" EVENTS);
    ear_sound first = post("hum"), rival = POST("hum", .volume_db = -6);
    assert_ok(ear_sound_set_volume(engine, rival, 1.9f));
    run(1);
    assert_false(sound_info(first).is_virtual);
    assert_ok(ear_sound_set_volume(engine, rival, 2));
    run(0.1);
    assert_true(sound_info(first).is_virtual);
    assert_ok(ear_sound_set_volume(engine, rival, -40));
    run(0.35);
    assert_true(sound_info(first).is_virtual);
    run(0.3);
    assert_false(sound_info(first).is_virtual);
}

TEST(a_play_over_the_cap_by_itself_keeps_its_loudest_voices) {
    rig_open("settings: {max_real_voices: 2}\nparameters: {x: {}}\nevents: {e: {play: {loop: true, layers: [\n"
             "  {clip: 500hz.wav, curves: [{parameter: x, volume_db: [[0, -20], [1, 6]]}]}, 1000hz.wav,\n"
             "  {clip: 1500hz.wav, volume_db: -3}]}}}");
    post("e");
    run(0.1);
    assert_tones("1000 1500");
    assert_ok(ear_parameter_set(engine, GLOBAL, ID("x"), 1));
    run(0.1);
    assert_tones("500 1000");
}

TEST(a_buses_cap_counts_its_children_and_can_change) {
    rig_open("buses: {cars: {max_real_voices: 1}, rivals: {parent: cars}}\n" EVENTS);
    ear_sound soft = POST("hum", .bus = ID("cars"), .volume_db = -6), spared = POST("hum", .volume_db = -40);
    POST("hum", .bus = ID("rivals"));
    assert_true(status_of(soft) == EAR_VOICE_BUS_CAP && status_of(spared) == EAR_VOICE_REAL);
    assert_true(bus_info("cars").real_voices == 1 && bus_info("master").real_voices == 2);
    assert_ok(ear_bus_set_max_real_voices(engine, ID("cars"), 0));
    assert_int_equal(status_of(soft), EAR_VOICE_REAL);
    assert_ok(ear_bus_set_max_real_voices(engine, ID("master"), 1));
    assert_int_equal(engine_info().real_voices, 1);
}

TEST(a_virtual_play_returns_in_phase_and_without_a_click) {
    rig_open("settings: {max_real_voices: 2}\n" EVENTS);
    POST("low", .priority = EAR_PRIORITY_CRITICAL);
    ear_sound twin = post("low");
    run(0.123);
    ear_sound rival = POST("low", .priority = EAR_PRIORITY_CRITICAL, .pitch_cents = 1200, .start_offset = 0.01);
    run(0.777);
    assert_true(sound_info(twin).is_virtual);
    assert_ok(ear_sound_stop(engine, rival, 0));
    run(0.3);
    assert_near(level(100), 6.02, 0.05);
    assert_below(sharpest_bend(0.01), 0.0005);
}

TEST(a_virtual_one_shot_ends_on_time) {
    rig_open("settings: {max_real_voices: 1}\n" EVENTS);
    post("hum");
    ear_sound shot = POST("shot", .volume_db = -6, .pitch_cents = -1200);
    run(0.599);
    assert_true(sound_info(shot).is_virtual);
    run(0.002);
    assert_false(is_alive(shot));
}

TEST(a_full_pool_steals_virtual_plays_first_then_the_least_important) {
    rig_open("settings: {max_real_voices: 3, max_virtual_voices: 0}\n" EVENTS);
    ear_sound loud = post("hum"), soft = POST("hum", .volume_db = -12), paused = POST("hum", .volume_db = 6);
    run(0.1);
    assert_ok(ear_sound_set_paused(engine, paused, true));
    post("hum");
    assert_true(sound_info(paused).stopping && !sound_info(soft).stopping);
    post("hum");
    assert_true(sound_info(soft).stopping && !sound_info(loud).stopping);
    assert_int_equal(engine_info().real_voices, 3);
    run(0.05);
    assert_string_equal(end_of(soft), "stolen_by_pool");
}

TEST(a_pool_that_cannot_make_room_steals_nothing_and_warns_once) {
    rig_open("settings: {max_real_voices: 2, max_virtual_voices: 0}\n" EVENTS);
    post("keep");
    ear_sound hum = post("hum");
    for (int i = 0; i < 3; i++)
        assert_string_equal(end_of(post("pair")), "pool_full");
    assert_false(sound_info(hum).stopping);
    assert_int_equal(count_in(said, "persistent"), 1);
}

TEST(stolen_voices_fade_in_a_fixed_reserve) {
    rig_open("settings: {max_real_voices: 8, max_virtual_voices: 0, steal_fade: 5}\n" EVENTS);
    for (int round = 0; round < 40; round++) {
        for (int i = 0; i < 8; i++)
            post("hum");
        run(0.02);
    }
    assert_true(engine_info().real_voices == 8 && engine_info().reserve_voices == 64);
}

TEST(a_silent_bus_holds_no_real_voice_unless_a_send_or_a_sidechain_hears_it) {
    rig_open("buses: {dry: {volume_db: -80, sends: [{to: wet, pre_fader: true}]}, wet: {}, off: {mute: true},\n"
             "  ghost: {volume_db: -80}, key: {parent: ghost}, music: {effects: [{type: compressor, sidechain: "
             "key}]}}\n" EVENTS);
    assert_int_equal(status_of(POST("hum", .bus = ID("dry"))), EAR_VOICE_REAL);
    assert_int_equal(status_of(POST("hum", .bus = ID("key"))), EAR_VOICE_REAL);
    ear_sound muted = POST("hum", .bus = ID("off"));
    assert_int_equal(status_of(muted), EAR_VOICE_SILENT);
    assert_ok(ear_bus_set_mute(engine, ID("off"), false));
    run_frame(0.001);
    assert_int_equal(status_of(muted), EAR_VOICE_REAL);
}

TEST(a_play_that_is_fading_out_gives_way_as_it_gets_quieter) {
    rig_open("settings: {max_real_voices: 1}\nevents: {e: {play: {clip: 500hz.wav, loop: true}}}");
    for (int crossfades = 0; crossfades < 2; crossfades++) {
        ear_sound old = post("e");
        run(0.1);
        if (!crossfades)
            assert_ok(ear_sound_stop(engine, old, 2));
        ear_sound rival = ear_crossfade(engine, crossfades ? old : (ear_sound){0}, ID("e"),
                                        &(ear_post_options){.volume_db = -6}, 2, EAR_SHAPE_LINEAR);
        run(1);
        assert_int_equal(status_of(rival), EAR_VOICE_ENGINE_CAP);
        run(0.4);
        assert_true(status_of(rival) == EAR_VOICE_REAL && is_alive(old));
        assert_ok(ear_stop_all(engine, 0));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(importance_is_the_heard_level_times_the_priority),
        RIG_TEST(a_newcomer_displaces_whole_plays_or_starts_virtual),
        RIG_TEST(a_newcomer_that_cannot_fit_displaces_nothing),
        RIG_TEST(a_real_play_counts_a_quarter_more_and_a_moved_one_stays_half_a_second),
        RIG_TEST(a_play_over_the_cap_by_itself_keeps_its_loudest_voices),
        RIG_TEST(a_buses_cap_counts_its_children_and_can_change),
        RIG_TEST(a_virtual_play_returns_in_phase_and_without_a_click),
        RIG_TEST(a_virtual_one_shot_ends_on_time),
        RIG_TEST(a_full_pool_steals_virtual_plays_first_then_the_least_important),
        RIG_TEST(a_pool_that_cannot_make_room_steals_nothing_and_warns_once),
        RIG_TEST(stolen_voices_fade_in_a_fixed_reserve),
        RIG_TEST(a_silent_bus_holds_no_real_voice_unless_a_send_or_a_sidechain_hears_it),
        RIG_TEST(a_play_that_is_fading_out_gives_way_as_it_gets_quieter),
    };
    return RUN_RIG_TESTS(tests);
}
