// Distance, direction, Doppler and listeners.
#include "control/rig.h"

#include <float.h>

#define PROJECT                                                                                   \
    "attenuations: {flat: {volume_db: [[0, 0]], max_distance: 1000}}\n"                           \
    "events:\n  tone: {play: {clip: 1000hz.wav, loop: true, attenuation: default, doppler: 0}}\n" \
    "  siren: {play: {clip: 1000hz.wav, loop: true, attenuation: flat}}\n"                        \
    "  low: {play: {clip: 100hz.wav, loop: true, attenuation: default}}\n"
#define AT(...) .placement = EAR_PLACE_POSITION, .position = {__VA_ARGS__}

TEST(the_default_curve_loses_6_db_a_doubling) {
    rig_open(PROJECT);
    ear_sound sound = post("tone");
    const float cases[][2] = {{0, 0}, {2, 0}, {4, -6}, {12, -15}, {64, -30}, {100, -60}};
    for (size_t i = 0; i < 6; i++) {
        assert_ok(ear_sound_set_position(engine, sound, VECTOR(0, cases[i][0], 0)));
        run(0.1);
        assert_near(level(1000), cases[i][1], 0.01);
        ear_attenuation_info info;
        assert_ok(ear_attenuation_describe(engine, ID("default"), cases[i][0], &info));
        assert_true(info.volume_db == cases[i][1] && info.low_pass_hz == 22000 && info.max_distance == 100);
    }
}

TEST(pan_is_the_sideways_part_at_constant_power_in_either_handedness) {
    for (int right_handed = 0; right_handed < 2; right_handed++) {
        rig_open(right_handed ? "settings: {handedness: right}\n" PROJECT : PROJECT);
        POST("siren", AT(5, 0, 0));
        run(0.05);
        assert_true(channel_level(1000, 0) < -99 && fabs(channel_level(1000, 1)) < 0.01);
        assert_ok(ear_listener_set_orientation(engine, 0, VECTOR(0, 0, right_handed ? 1.0f : -1.0f), VECTOR(0, 3, 1)));
        run(0.1);
        assert_true(channel_level(1000, 1) < -99 && fabs(channel_level(1000, 0)) < 0.01);
    }
}

static void check_speakers(uint32_t channel_count, float degrees, uint32_t first, uint32_t second) {
    rig_open_with(PROJECT, (ear_engine_config){.channel_count = channel_count});
    POST("siren", AT(5 * sinf(degrees / 57.29578f), 1, 5 * cosf(degrees / 57.29578f)));
    run(0.05);
    for (uint32_t channel = 0; channel < channel_count; channel++) {
        if (channel != first && channel != second)
            assert_below(channel_level(1000, channel), -60);
        else
            assert_near(channel_level(1000, channel), first == second ? 0 : -3.01, 0.01);
    }
}

TEST(surround_pans_between_the_two_nearest_speakers) {
    check_speakers(1, 90, 0, 0);
    check_speakers(6, 0, 2, 2);
    check_speakers(6, -15, 0, 2);
    check_speakers(6, 70, 1, 5);
    check_speakers(6, 180, 4, 5);
    check_speakers(8, -90, 6, 6);
    check_speakers(8, 120, 7, 5);
    check_speakers(8, -150, 4, 4);
}

TEST(a_stereo_clip_is_its_mean_at_spread_0_and_keeps_its_image_at_1) {
    rig_open("events: {e: {play: {clip: 500hz_stereo.wav, doppler: 0, attenuation: {volume_db: [[0, 0]], "
             "spread: [[5, 1], [10, 0]]}}}}");
    ear_sound sound = POST("e", AT(10, 0, 0));
    run(0.05);
    assert_true(fabs(channel_level(500, 1) + 6.02) < 0.01 && channel_level(1000, 0) < -99);
    assert_ok(ear_sound_set_position(engine, sound, VECTOR(5, 0, 0)));
    run(0.1);
    assert_true(fabs(channel_level(500, 0)) < 0.01 && fabs(channel_level(1000, 1)) < 0.01 &&
                channel_level(500, 1) < -99);
}

TEST(distance_filters_move_in_octaves) {
    rig_open("events: {e: {play: {clip: 1000hz.wav, attenuation: {volume_db: [[0, 0]],\n"
             "  low_pass_hz: [[0, 4000], [20, 250]], high_pass_hz: [[0, 250], [20, 4000]]}}}}");
    POST("e", AT(0, 0, 10));
    run(0.1);
    assert_near(level(1000), -6.02, 0.05);
}

TEST(past_max_distance_a_voice_is_virtual_until_inside_95_percent) {
    rig_open(PROJECT);
    ear_sound sound = POST("tone", AT(0, 0, 99));
    const float distances[] = {100, 101, 96, 94};
    for (size_t i = 0; i < 4; i++) {
        assert_ok(ear_sound_set_position(engine, sound, VECTOR(0, 0, distances[i])));
        run(0.12);
        assert_int_equal(status_of(sound), i == 1 || i == 2 ? EAR_VOICE_TOO_FAR : EAR_VOICE_REAL);
    }
}

TEST(doppler_is_steady_under_jittered_frames_and_ends_when_the_movement_does) {
    for (int rate = 30; rate <= 144; rate += 57) {
        rig_open(PROJECT);
        double z = 200;
        ear_emitter car = emitter_at(0, 0, (float)z);
        POST("siren", .emitter = car);
        for (int frame = 0; frame < rate; frame++) {
            double seconds = (1 + 0.4 * sin(frame * 2.4)) / rate;
            assert_ok(ear_emitter_set_position(engine, car, VECTOR(0, 0, (float)(z -= 50 * seconds))));
            run_frame(seconds);
            if (frame > rate / 4)
                assert_near(frequency(), 1000 * 343.0 / 293, 0.5);
        }
        run(0.2);
        assert_near(frequency(), 1000, 0.01);
    }
}

TEST(doppler_scales_has_a_limit_and_counts_the_listeners_speed) {
    rig_open("events: {e: {play: {clip: 1000hz.wav, loop: true, attenuation: default, doppler: 2, doppler_max_cents: "
             "1200}}}");
    POST("e", AT(0, 0, 2));
    const float cases[][2] = {{-34.3f, 1000 / 1.21f}, {343, 2000}, {1e30f, 2000}, {-1e30f, 500}};
    for (size_t i = 0; i < 4; i++) {
        assert_ok(ear_listener_set_velocity(engine, 0, &VECTOR(0, 0, cases[i][0])));
        run(0.1);
        assert_near(frequency(), cases[i][1], 0.05);
    }
}

TEST(a_teleport_or_a_move_faster_than_sound_keeps_the_last_velocity) {
    rig_open(PROJECT);
    ear_emitter car = emitter_at(0, 0, 0);
    const struct {
        float z;
        bool teleports;
        float speed;
    } moves[] = {{5, false, 0}, {6, false, 10}, {20, true, 10}, {500, false, 10}, {502, false, 20}, {502, false, 0}};
    for (size_t i = 0; i < 6; i++) {
        assert_ok(ear_emitter_set_position(engine, car, VECTOR(0, 0, moves[i].z)));
        if (moves[i].teleports)
            assert_ok(ear_emitter_teleport(engine, car));
        run_frame(0.1);
        run_frame(0);
        ear_emitter_info info;
        assert_ok(ear_emitter_get(engine, car, &info));
        assert_near(info.pose.velocity.z, moves[i].speed, 1e-3);
    }
}

TEST(built_ins_measure_angle_and_an_eased_approach_speed) {
    rig_open("parameters: {side: {source: angle}, closing: {source: approach_speed}}\n"
             "events: {e: {play: {clip: 500hz.wav, curves: [{parameter: closing, volume_db: [[0, -20], [20, 0]]}]}}}");
    ear_emitter car = emitter_at(-5, 9, -5);
    ear_scope sound = ear_sound_scope(POST("e", .emitter = car));
    assert_near(heard_value(sound, "side"), -135, 1e-3);
    assert_ok(ear_emitter_set_position(engine, car, VECTOR(0, 0, 9)));
    run(0.5);
    assert_ok(ear_emitter_set_velocity(engine, car, &VECTOR(0, 0, -20)));
    run_frame(0.025);
    run_frame(0.025);
    assert_near(heard_value(sound, "closing"), 19, 1e-3);
    run(0.3);
    assert_near(level(500), 0, 0.01);
}

TEST(several_listeners_give_the_largest_level_and_a_weighted_pan) {
    rig_open(PROJECT);
    assert_ok(ear_set_listener_count(engine, 2));
    assert_ok(ear_listener_set_position(engine, 1, VECTOR(8, 0, 0)));
    POST("tone", AT(4, 0, 0));
    run(0.05);
    assert_near(channel_level(1000, 0), -9.01, 0.01);
    assert_ok(ear_listener_set_mix(engine, 0, 0, 1));
    assert_ok(ear_listener_set_mix(engine, 1, 0.5f, 1));
    run(0.1);
    assert_true(fabs(channel_level(1000, 0) + 12.02) < 0.01 && channel_level(1000, 1) < -99);
    assert_int_equal(ear_listener_set_mix(engine, 2, 1, 1), EAR_INVALID);
}

TEST(the_loudest_listener_changes_only_when_another_is_a_decibel_louder) {
    rig_open("parameters: {range: {source: distance}}\n" PROJECT);
    assert_ok(ear_set_listener_count(engine, 2));
    assert_ok(ear_listener_set_position(engine, 1, VECTOR(12, 0, 0)));
    ear_sound sound = POST("tone", AT(5, 0, 0));
    const float cases[][2] = {{6.3f, 6.3f}, {6.4f, 5.6f}, {5.8f, 6.2f}};
    for (size_t i = 0; i < 3; i++) {
        assert_ok(ear_sound_set_position(engine, sound, VECTOR(cases[i][0], 0, 0)));
        run(0.05);
        assert_near(heard_value(ear_sound_scope(sound), "range"), cases[i][1], 1e-4);
    }
}

TEST(passing_through_the_listener_or_to_a_huge_place_never_clicks) {
    for (uint32_t channels = 2; channels <= 8; channels += 6) {
        rig_open_with(PROJECT, (ear_engine_config){.channel_count = channels});
        ear_emitter car = emitter_at(-1, 0, 0);
        assert_ok(ear_emitter_set_point(engine, car, ID("p"), VECTOR(0, 0, 1e-3f)));
        POST("low", .emitter = car);
        POST("low", .emitter = car, .point = ID("p"));
        for (int frame = -30; frame <= 30; frame++) {
            assert_ok(ear_emitter_set_position(engine, car, VECTOR((float)frame / 30, 0, 0)));
            run_frame(1.0 / 60);
        }
        assert_ok(ear_emitter_set_position(engine, car, VECTOR(FLT_MAX, -FLT_MAX, FLT_MAX)));
        assert_ok(ear_emitter_set_scale(engine, car, VECTOR(FLT_MAX, 0, FLT_MAX)));
        assert_ok(ear_listener_set_position(engine, 0, VECTOR(-FLT_MAX, FLT_MAX, 0)));
        run(0.2);
        assert_below(level(100), -99);
        assert_below(sharpest_bend(0.01), 0.0005);
    }
}

TEST(a_degenerate_orientation_is_refused_and_the_old_one_stays) {
    rig_open(PROJECT);
    const ear_vector bad[][2] = {{{0, 0, 0}, {0, 1, 0}}, {{0, 2, 0}, {0, -1, 0}}, {{1, 0, 0}, {NAN, 1, 0}}};
    for (size_t i = 0; i < 3; i++)
        assert_int_equal(ear_listener_set_orientation(engine, 0, bad[i][0], bad[i][1]), EAR_INVALID);
    ear_listener_info info;
    assert_ok(ear_listener_get(engine, 0, &info));
    assert_true(info.pose.forward.z == 1 && info.pose.up.y == 1);
}

TEST(scatter_moves_each_play_across_the_ground_within_its_range) {
    rig_open("events: {e: {play: {clip: 500hz.wav, attenuation: default, scatter: [8, 16]}}}");
    for (int i = 0; i < 100; i++)
        POST("e", AT(0, 0, 0));
    ear_voice_info voices[100];
    assert_int_equal(ear_voice_list(engine, 0, voices, 100), 100);
    unsigned quadrants = 0;
    for (int i = 0; i < 100; i++) {
        assert_between(voices[i].distance, 7.999, 16.001);
        quadrants |= 1u << ((voices[i].position.x > 0) + 2 * (voices[i].position.z > 0));
    }
    assert_int_equal(quadrants, 15);
}

TEST(a_new_sound_starts_with_its_loudest_listener_however_close_the_next) {
    rig_open("parameters: {bearing: {source: angle}}\nevents: {e: {play: {clip: 500hz.wav, attenuation: default}}}");
    assert_ok(ear_set_listener_count(engine, 2));
    assert_ok(ear_listener_set_position(engine, 0, VECTOR(4.1f, 0, 0)));
    assert_ok(ear_listener_set_position(engine, 1, VECTOR(-3.9f, 0, 0)));
    assert_near(heard_value(ear_sound_scope(POST("e", .placement = EAR_PLACE_POSITION)), "bearing"), 90, 0.01);
}

TEST(a_jump_into_range_is_heard_from_the_next_update) {
    for (int mover = 0; mover < 3; mover++) {
        rig_open("events: {e: {play: {clip: pip.wav, attenuation: default}}}");
        ear_emitter car = emitter_at(0, 0, 500);
        run_frame(0.01);
        ear_sound sound = POST("e", .emitter = car);
        assert_ok(mover == 0   ? ear_emitter_set_position(engine, car, VECTOR(0, 0, 1))
                  : mover == 1 ? ear_sound_set_position(engine, sound, VECTOR(0, 0, 1))
                               : ear_listener_set_position(engine, 0, VECTOR(0, 0, 499)));
        run(0.2);
        assert_string_equal(pips(), "480");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(the_default_curve_loses_6_db_a_doubling),
        RIG_TEST(pan_is_the_sideways_part_at_constant_power_in_either_handedness),
        RIG_TEST(surround_pans_between_the_two_nearest_speakers),
        RIG_TEST(a_stereo_clip_is_its_mean_at_spread_0_and_keeps_its_image_at_1),
        RIG_TEST(distance_filters_move_in_octaves),
        RIG_TEST(past_max_distance_a_voice_is_virtual_until_inside_95_percent),
        RIG_TEST(doppler_is_steady_under_jittered_frames_and_ends_when_the_movement_does),
        RIG_TEST(doppler_scales_has_a_limit_and_counts_the_listeners_speed),
        RIG_TEST(a_teleport_or_a_move_faster_than_sound_keeps_the_last_velocity),
        RIG_TEST(built_ins_measure_angle_and_an_eased_approach_speed),
        RIG_TEST(several_listeners_give_the_largest_level_and_a_weighted_pan),
        RIG_TEST(the_loudest_listener_changes_only_when_another_is_a_decibel_louder),
        RIG_TEST(passing_through_the_listener_or_to_a_huge_place_never_clicks),
        RIG_TEST(a_degenerate_orientation_is_refused_and_the_old_one_stays),
        RIG_TEST(scatter_moves_each_play_across_the_ground_within_its_range),
        RIG_TEST(a_new_sound_starts_with_its_loudest_listener_however_close_the_next),
        RIG_TEST(a_jump_into_range_is_heard_from_the_next_update),
    };
    return RUN_RIG_TESTS(tests);
}
