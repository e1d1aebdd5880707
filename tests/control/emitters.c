// Emitters, and sounds with many positions.
#include "control/rig.h"

#include <string.h>

#define PROJECT                                                                                                     \
    "parameters: {db: {min: -40, max: 0}}\n"                                                                        \
    "containers: {tone: {clip: 1000hz.wav, loop: true, attenuation: default, doppler: 0}}\n"                        \
    "events:\n  tone: {play: tone}\n  limited: {play: tone, max_instances: 1}\n"                                    \
    "  crash: {play: {clip: 500hz.wav, attenuation: default, curves: [{parameter: db, volume_db: [[-40, -40], [0, " \
    "0]]}]}}\n"                                                                                                     \
    "  later: {actions: [{play: {sequence: [1500hz_500ms.wav, tone]}}, {play: tone, delay: 0.5}]}\n"                \
    "  pick: {play: {sequence: [{random: [500hz_100ms.wav, 1000hz_100ms.wav, 1500hz_100ms.wav]}], loop: true}}\n"

static const ear_vector sides[] = {{-2, 0, 0}, {4, 0, 0}};
#define SIDES .positions = sides, .position_count = 2

TEST(a_point_moves_turns_and_scales_with_its_emitter) {
    for (int right_handed = 0; right_handed < 2; right_handed++) {
        rig_open(right_handed ? "settings: {handedness: right}\n" PROJECT : PROJECT);
        ear_emitter car = emitter_at(10, 0, 0);
        assert_ok(ear_emitter_set_point(engine, car, ID("exhaust"), VECTOR(0, 1, -2)));
        assert_ok(ear_emitter_set_scale(engine, car, VECTOR(1, 1, 2)));
        ear_sound sound = POST("tone", .emitter = car, .point = ID("exhaust"));
        assert_near(sound_info(sound).position.z, -4, 1e-6);
        assert_ok(ear_emitter_set_orientation(engine, car, VECTOR(1, 0, 0), VECTOR(0, 1, 0)));
        ear_point point;
        assert_ok(ear_emitter_get_point(engine, car, ID("exhaust"), &point));
        assert_near(point.position.x, right_handed ? 14 : 6, 1e-6);
        assert_ok(ear_emitter_set_point(engine, car, ID("exhaust"), VECTOR(0)));
        assert_int_equal(ear_emitter_list_points(engine, car, NULL, 0), 1);
        assert_near(sound_info(sound).position.x, point.position.x, 0);
        assert_ok(ear_sound_set_offset(engine, sound, VECTOR(0, 3, 0)));
        assert_near(sound_info(sound).position.y, 3, 1e-6);
    }
}

TEST(an_unknown_point_warns_once_and_plays_at_the_origin) {
    rig_open(PROJECT);
    ear_emitter car = emitter_at(1, 0, 0);
    for (int i = 0; i < 2; i++)
        assert_near(sound_info(POST("tone", .emitter = car, .point = ID("roof"))).position.x, 1, 0);
    assert_int_equal(count_in(said, "warning:"), 1);
}

TEST(an_emitters_level_and_pitch_reach_its_sounds) {
    rig_open(PROJECT);
    ear_emitter car = emitter_at(0, 0, 0);
    POST("tone", .emitter = car, .volume_db = -2);
    assert_ok(ear_emitter_set_volume(engine, car, 5));
    assert_ok(ear_emitter_set_pitch(engine, car, 1200));
    run(0.05);
    assert_near(level(2000), 3, 0.05);
}

TEST(many_emitters_move_in_one_call_and_bad_entries_are_skipped) {
    rig_open(PROJECT);
    ear_emitter cars[] = {
        emitter_at(0, 0, 0),
        {0},
        emitter_at(0, 0, 0),
        ear_emitter_create(engine, &(ear_emitter_options){.name = "123456789012345678901234567890\xc3\xa9"})};
    const ear_vector places[] = {{1, 0, 0}, {2, 0, 0}, {NAN, 0, 0}, {4, 0, 0}};
    assert_int_equal(ear_emitters_set_positions(engine, cars, places, 4), EAR_STALE);
    ear_emitter_info listed[3];
    assert_int_equal(ear_emitter_list(engine, listed, 3), 3);
    assert_true(listed[0].pose.position.x == 1 && listed[1].pose.position.x == 0 && listed[2].pose.position.x == 4);
    assert_int_equal(strlen(listed[2].name), 30);
}

static ear_emitter car_in(ear_disable_mode mode) {
    rig_open(PROJECT);
    ear_emitter car = emitter_at(0, 0, 4);
    assert_ok(ear_emitter_set_disable_mode(engine, car, mode, 0.2f));
    return car;
}

TEST(each_disable_mode_keeps_stops_or_pauses) {
    for (ear_disable_mode mode = EAR_DISABLE_KEEP; mode <= EAR_DISABLE_PAUSE; mode++) {
        ear_emitter car = car_in(mode);
        POST("tone", .emitter = car);
        run(0.1);
        assert_ok(ear_emitter_set_enabled(engine, car, false));
        assert_string_equal(end_of(POST("crash", .emitter = car, .volume_db = -80)),
                            mode ? "emitter_disabled" : "not finished");
        run(0.3);
        assert_tones(mode ? "" : "1000");
        assert_ok(ear_emitter_set_enabled(engine, car, true));
        run(0.1);
        assert_tones(mode == EAR_DISABLE_STOP ? "" : "1000");
    }
}

TEST(a_sound_keeps_the_mode_that_it_was_posted_in) {
    ear_emitter car = car_in(EAR_DISABLE_KEEP);
    POST("tone", .emitter = car);
    assert_ok(ear_emitter_set_disable_mode(engine, car, EAR_DISABLE_STOP, 0));
    assert_ok(ear_emitter_set_enabled(engine, car, false));
    run(0.1);
    assert_tones("1000");
}

TEST(a_destroyed_emitters_one_shots_finish_with_its_values_and_its_loops_end) {
    ear_emitter car = car_in(EAR_DISABLE_KEEP);
    assert_ok(ear_parameter_set(engine, ear_emitter_scope(car), ID("db"), -4));
    POST("crash", .emitter = car);
    POST("later", .emitter = car);
    ear_sound loop = POST("tone", .emitter = car);
    run(0.1);
    assert_ok(ear_emitter_destroy(engine, car));
    assert_int_equal(ear_emitter_set_position(engine, car, VECTOR(0)), EAR_STALE);
    assert_int_equal(engine_info().emitters, 0);
    run(0.3);
    assert_tones("500 1500");
    assert_near(level(500), -10, 0.01);
    assert_string_equal(end_of(loop), "emitter_gone");
    run(0.7);
    assert_int_equal(engine_info().sounds, 0);
}

TEST(in_the_other_modes_destroying_stops_everything_pending) {
    for (ear_disable_mode mode = EAR_DISABLE_STOP; mode <= EAR_DISABLE_PAUSE; mode++) {
        ear_emitter car = car_in(mode);
        ear_sound sound = POST("later", .emitter = car);
        run(0.1);
        assert_ok(ear_emitter_destroy(engine, car));
        run(0.25);
        assert_string_equal(end_of(sound), "emitter_gone");
    }
}

TEST(synchronized_positions_pick_alike_for_ever_and_move_the_history_once) {
    rig_open(PROJECT);
    POST("pick", SIDES);
    char before[16] = "";
    for (int i = 0; i < 20; i++) {
        run(0.1);
        assert_true(strlen(tones()) <= 4 && strcmp(tones(), before) != 0);
        (void)snprintf(before, sizeof before, "%s", tones());
    }
}

TEST(decorrelated_loops_start_apart_and_detune_by_up_to_10_cents) {
    rig_open(PROJECT);
    POST("tone", SIDES, .positions_mode = EAR_POSITIONS_DECORRELATED);
    ear_voice_info voices[2];
    assert_int_equal(ear_voice_list(engine, 0, voices, 2), 2);
    assert_between(fabsf(voices[0].time - voices[1].time), 0.25, 0.75);
    assert_true(voices[0].pitch != voices[1].pitch);
    assert_near(1200 * log2f(voices[0].pitch), 0, 10);
}

TEST(nearest_is_one_play_that_glides_within_a_second) {
    rig_open(PROJECT);
    ear_sound sound = POST("tone", SIDES, .positions_mode = EAR_POSITIONS_NEAREST);
    assert_true(sound_info(sound).voices == 1 && sound_info(sound).position.x == -2);
    assert_ok(ear_listener_set_position(engine, 0, VECTOR(3, 0, 0)));
    run(0.25);
    assert_between(sound_info(sound).position.x, -1, 3);
    run(0.75);
    assert_near(channel_level(1000, 1), 0, 0.01);
    assert_ok(ear_position_stop(engine, sound, 1, 0));
    run(1);
    assert_near(sound_info(sound).position.x, -2, 0);
    assert_ok(ear_position_stop(engine, sound, 0, 0));
    run(0.1);
    assert_false(is_alive(sound));
}

TEST(positions_are_controlled_one_by_one) {
    rig_open(PROJECT);
    ear_sound sound = POST("tone", SIDES, .volume_db = -1);
    assert_ok(ear_position_set_volume(engine, sound, 0, -3));
    assert_ok(ear_position_set_pitch(engine, sound, 1, 1200));
    assert_ok(ear_position_move(engine, sound, 1, VECTOR(8, 0, 0)));
    run(0.1);
    assert_near(channel_level(1000, 0), -4, 0.01);
    assert_near(channel_level(2000, 1), -13, 0.05);
    assert_ok(ear_position_set_paused(engine, sound, 0, true));
    run(0.1);
    assert_tones("2000");
    assert_ok(ear_position_set_paused(engine, sound, 0, false));
    assert_ok(ear_position_stop(engine, sound, 1, 0));
    run(0.1);
    assert_tones("1000");
    assert_int_equal(ear_position_stop(engine, sound, 2, 0), EAR_INVALID);
}

TEST(positions_multiply_the_limit_and_ride_on_their_emitter) {
    rig_open(PROJECT);
    ear_emitter truck = emitter_at(10, 0, 0);
    ear_sound first = POST("limited", SIDES, .emitter = truck);
    assert_true(sound_info(first).voices == 2 && sound_info(first).position.x == -2);
    assert_ok(ear_emitter_set_orientation(engine, truck, VECTOR(0, 0, -1), VECTOR(0, 1, 0)));
    assert_near(sound_info(first).position.x, 22, 1e-5);
    POST("limited", SIDES);
    assert_false(is_alive(first));
}

TEST(decorrelated_looping_sequences_start_apart_too) {
    rig_open("events: {e: {play: {sequence: [500hz.wav, 1000hz.wav], loop: true}}}");
    const ear_vector places[2] = {0};
    POST("e", .positions = places, .position_count = 2, .positions_mode = EAR_POSITIONS_DECORRELATED);
    run(0.65);
    assert_true(level(500) > -3 && level(1000) > -3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_point_moves_turns_and_scales_with_its_emitter),
        RIG_TEST(an_unknown_point_warns_once_and_plays_at_the_origin),
        RIG_TEST(an_emitters_level_and_pitch_reach_its_sounds),
        RIG_TEST(many_emitters_move_in_one_call_and_bad_entries_are_skipped),
        RIG_TEST(each_disable_mode_keeps_stops_or_pauses),
        RIG_TEST(a_sound_keeps_the_mode_that_it_was_posted_in),
        RIG_TEST(a_destroyed_emitters_one_shots_finish_with_its_values_and_its_loops_end),
        RIG_TEST(in_the_other_modes_destroying_stops_everything_pending),
        RIG_TEST(synchronized_positions_pick_alike_for_ever_and_move_the_history_once),
        RIG_TEST(decorrelated_loops_start_apart_and_detune_by_up_to_10_cents),
        RIG_TEST(nearest_is_one_play_that_glides_within_a_second),
        RIG_TEST(positions_are_controlled_one_by_one),
        RIG_TEST(positions_multiply_the_limit_and_ride_on_their_emitter),
        RIG_TEST(decorrelated_looping_sequences_start_apart_too),
    };
    return RUN_RIG_TESTS(tests);
}
