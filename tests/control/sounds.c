// Sound handles.
#include "control/rig.h"

#define HUM \
    "events: {hum: {play: 100hz_3000ms.wav}, loop: {play: {clip: 500hz.wav, loop: true}}, short: {play: pip.wav}}"

TEST(stale_handle_cannot_stop_the_sound_that_reused_its_slot) {
    rig_open(HUM);
    ear_sound old = post("short");
    run(0.1);
    ear_sound fresh = post("loop");
    assert_int_equal(old.slot, fresh.slot);
    const ear_sound dead[] = {old, {0}, {UINT32_MAX, 1}};
    for (size_t i = 0; i < 3; i++) {
        assert_int_equal(ear_sound_stop(engine, dead[i], 0), EAR_STALE);
        assert_int_equal(ear_sound_set_volume(engine, dead[i], -80), EAR_STALE);
        assert_int_equal(ear_sound_set_paused(engine, dead[i], true), EAR_STALE);
        assert_int_equal(ear_parameter_snap_all(engine, ear_sound_scope(dead[i])), EAR_STALE);
    }
    run(0.1);
    assert_near(level(500), 0, 0.01);
}

TEST(a_number_that_is_not_finite_changes_nothing) {
    rig_open(HUM);
    ear_sound sound = POST("loop", .volume_db = -6);
    const float bad[] = {NAN, INFINITY, -INFINITY};
    for (size_t i = 0; i < 3; i++) {
        assert_int_equal(ear_sound_set_volume(engine, sound, bad[i]), EAR_INVALID);
        assert_int_equal(ear_sound_set_pitch(engine, sound, bad[i]), EAR_INVALID);
        assert_int_equal(ear_sound_set_position(engine, sound, VECTOR(0, bad[i], 0)), EAR_INVALID);
        assert_int_equal(ear_sound_seek(engine, sound, bad[i]), EAR_INVALID);
        assert_int_equal(ear_sound_stop(engine, sound, bad[i]), EAR_INVALID);
        assert_int_equal(ear_set_time_scale(engine, bad[i]), EAR_INVALID);
        assert_int_equal(ear_update(engine, bad[i]), EAR_INVALID);
    }
    run(0.1);
    assert_near(level(500), -6, 0.01);
}

TEST(no_call_on_a_handle_clicks) {
    rig_open(HUM);
    ear_sound sound = post("hum");
    run(0.1025);
    assert_ok(ear_sound_set_volume(engine, sound, -80));
    run(0.1);
    assert_ok(ear_sound_set_volume(engine, sound, 0));
    run(0.1);
    assert_ok(ear_sound_set_paused(engine, sound, true));
    run(0.1);
    assert_ok(ear_sound_set_paused(engine, sound, false));
    run(0.1);
    assert_ok(ear_sound_seek(engine, sound, 2.0075));
    run(0.1);
    assert_near(level(100), 0, 0.1);
    assert_ok(ear_sound_stop(engine, sound, 0));
    run(0.1);
    assert_below(sharpest_bend(0.01), 0.001);
    assert_false(is_alive(sound));
}

TEST(pitch_stays_within_a_64th_and_8_times) {
    rig_open("events: {e: {play: {clip: 1000hz.wav, loop: true}}, high: {play: {clip: 8000hz.wav, loop: true}}}");
    ear_sound sound = POST("e", .pitch_cents = 1e30f);
    run(0.1);
    assert_near(frequency(), 8000, 1);
    assert_ok(ear_sound_stop(engine, sound, 0));
    POST("high", .pitch_cents = -1e30f);
    run(0.1);
    assert_near(frequency(), 125, 0.1);
}

TEST(queries_see_calls_at_once_and_times_as_of_the_last_mix) {
    rig_open(HUM);
    ear_emitter car = emitter_at(1, 2, 3);
    ear_sound sound = POST("hum", .emitter = car, .tag = 77, .pitch_cents = 1200);
    ear_sound_info info = sound_info(sound);
    assert_true(info.event == ID("hum") && info.emitter.generation == car.generation && info.tag == 77);
    assert_true(info.playing && !info.paused && !info.is_virtual && info.position.z == 3);
    assert_near(info.duration, 3, 0);
    run(0.25);
    assert_near(sound_info(sound).time, 0.5, 1e-6);
    assert_ok(ear_sound_seek(engine, sound, 2));
    assert_near(sound_info(sound).time, 2, 1e-6);
    assert_ok(ear_sound_set_paused(engine, sound, true));
    info = sound_info(sound);
    assert_true(!info.playing && info.paused && info.is_virtual);
    run(0.25);
    assert_near(sound_info(sound).time, 2, 0.01);
}

TEST(a_seek_wraps_a_loop_and_finishes_a_one_shot) {
    rig_open("events: {e: {play: {layers: [{clip: 500hz.wav, loop: true}, 1000hz.wav]}}}");
    ear_sound sound = post("e");
    run(0.1);
    assert_ok(ear_sound_seek(engine, sound, 2.5));
    run(0.1);
    assert_tones("500");
    assert_near(sound_info(sound).time, 0.6, 1e-4);
}

TEST(a_handle_reaches_later_voices_and_its_pause_holds_delays_and_gaps) {
    rig_open("events: {e: {actions: [{play: {sequence: [{clip: pip.wav, delay_after: 0.49}, pip.wav]}},\n"
             "  {play: pip.wav, delay: 0.75}, {play: 500hz.wav, delay: 1}]}}");
    ear_sound sound = post("e");
    run(0.25);
    assert_ok(ear_sound_set_paused(engine, sound, true));
    run(1);
    assert_ok(ear_sound_set_paused(engine, sound, false));
    run(0.6);
    assert_ok(ear_sound_set_volume(engine, sound, -12));
    run(0.4);
    assert_string_equal(pips(), "0 72000 84000");
    assert_near(level(500), -12, 0.01);
}

TEST(a_sound_plays_only_while_no_pause_holds_it) {
    rig_open(HUM);
    ear_emitter car = emitter_at(0, 0, 0);
    assert_ok(ear_emitter_set_disable_mode(engine, car, EAR_DISABLE_PAUSE, 0.1f));
    ear_sound sound = POST("loop", .emitter = car);
    for (unsigned pauses = 16; pauses-- > 0;) {
        assert_ok(ear_sound_set_paused(engine, sound, pauses & 1));
        assert_ok(ear_set_all_paused(engine, pauses & 2));
        assert_ok(ear_bus_set_paused(engine, ID("master"), pauses & 4));
        assert_ok(ear_emitter_set_enabled(engine, car, !(pauses & 8)));
        assert_int_equal(sound_info(sound).paused, pauses != 0);
        run(0.1);
        assert_tones(pauses ? "" : "500");
    }
}

TEST(pausing_everything_spares_later_posts) {
    rig_open(HUM);
    post("loop");
    assert_ok(ear_set_all_paused(engine, true));
    POST("loop", .pitch_cents = 1200);
    run(0.1);
    assert_tones("1000");
}

TEST(a_sounds_attenuation_can_be_replaced_and_restored) {
    rig_open("attenuations: {soft: {volume_db: [[0, -20]]}}\n"
             "events: {e: {play: {clip: 500hz.wav, loop: true, attenuation: default}}}");
    ear_sound sound = POST("e", .placement = EAR_PLACE_POSITION, .position = {0, 0, 8});
    const struct {
        ear_id id;
        double db;
    } cases[] = {{ID("soft"), -20}, {ID("none"), 0}, {0, -12}};
    for (size_t i = 0; i < 3; i++) {
        assert_ok(ear_sound_set_attenuation(engine, sound, cases[i].id));
        run(0.1);
        assert_near(level(500), cases[i].db, 0.01);
    }
    assert_int_equal(ear_sound_set_attenuation(engine, sound, ID("loud")), EAR_UNKNOWN_ID);
}

TEST(engines_are_independent) {
    rig_open(HUM);
    ear_engine *other;
    ear_bank *bank = rig_bank(HUM);
    assert_ok(ear_engine_create(&(ear_engine_config){.bank = bank}, &other));
    ear_bank_close(bank);
    post("loop");
    assert_ok(ear_bus_set_mute(other, ID("master"), true));
    assert_ok(ear_stop_all(other, 0));
    ear_engine_destroy(other);
    run(0.1);
    assert_tones("500");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(stale_handle_cannot_stop_the_sound_that_reused_its_slot),
        RIG_TEST(a_number_that_is_not_finite_changes_nothing),
        RIG_TEST(no_call_on_a_handle_clicks),
        RIG_TEST(pitch_stays_within_a_64th_and_8_times),
        RIG_TEST(queries_see_calls_at_once_and_times_as_of_the_last_mix),
        RIG_TEST(a_seek_wraps_a_loop_and_finishes_a_one_shot),
        RIG_TEST(a_handle_reaches_later_voices_and_its_pause_holds_delays_and_gaps),
        RIG_TEST(a_sound_plays_only_while_no_pause_holds_it),
        RIG_TEST(pausing_everything_spares_later_posts),
        RIG_TEST(a_sounds_attenuation_can_be_replaced_and_restored),
        RIG_TEST(engines_are_independent),
    };
    return RUN_RIG_TESTS(tests);
}
