// When a scene's calls are made, and what they are.
#include "base/memory.h"
#include "base/units.h"
#include "scene/studio.h"

#include <stdio.h>

/// The frame of the nth impulse, from 0, or -1.
static long nth_impulse(const take *played, int n) {
    for (long frame = 0; frame < (long)played->frame_count; frame++)
        if (played->samples[2 * frame] > 0.2f && n-- == 0)
            return frame;
    return -1;
}

static bool sound_alike(const take *a, const take *b) {
    return a->frame_count == b->frame_count && memcmp(a->samples, b->samples, 2 * sizeof(float) * a->frame_count) == 0;
}

TEST(sound_starts_on_the_frame_of_its_step_whatever_the_file_order) {
    const take *played = play_text("duration: 1\nsteps: [{at: 0.77777, post: tick}, {post: tick},\n"
                                   "  {at: 0.1, post: tick, every: 0.0333, count: 3}, {at: 2, post: tick}]");
    const long frames[] = {0, 4800, 6398, 7997, 37333, -1};
    for (int i = 0; i < (int)COUNT_OF(frames); i++)
        assert_int_equal(nth_impulse(played, i), frames[i]);
}

TEST(steps_of_one_time_are_made_in_file_order_and_then_published) {
    const take *played =
        play_text("duration: 0.4\nsteps:\n  - {at: 0.1, set: volume, value: -1, every: 0.1, count: 3}\n"
                  "  - {at: 0.3, set: volume, value: -2}\n");
    const ear_call *repeat = nth_call(played, EAR_CALL_PARAMETER_SET, 2);
    assert_near(repeat[0].numbers[0], -1, 0);
    assert_near(repeat[1].numbers[0], -2, 0);
    assert_int_equal(repeat[2].kind, EAR_CALL_UPDATE);
    assert_near(repeat[2].numbers[0], 0, 0);
}

TEST(game_clock_is_at_a_step_before_its_calls_and_updates_stay_even) {
    const take *played =
        play_text("duration: 2\nupdate_rate: 30\nsteps: [{at: 0.1003, snap: all, every: 0.3011, count: 6}]");
    double clock = 0;
    for (const ear_call *call = played->calls; call < played->calls + played->call_count; call++) {
        if (call->kind == EAR_CALL_UPDATE && call->numbers[0] > 0)
            assert_between(call->numbers[0], 0.5 / 30, 1.0001 / 30);
        clock += call->kind == EAR_CALL_UPDATE ? call->numbers[0] : 0;
        if (call->kind == EAR_CALL_PARAMETER_SNAP_ALL)
            assert_near(clock, (double)call->frame / RATE, 0.5 / RATE);
    }
    assert_near(clock, 2, 1.0 / 30);
}

TEST(cooldown_begins_at_its_step_even_between_slow_updates) {
    const take *played = play_text("duration: 1\nupdate_rate: 2\n"
                                   "steps: [{at: 0.2, post: once}, {at: 0.44, post: once}, {at: 0.46, post: once}]");
    assert_int_equal(nth_impulse(played, 1), 22080);
}

TEST(doppler_stays_exact_when_steps_fall_between_updates) {
    const take *played = play_text("duration: 2\nemitters: {car: {position: [0, 0, 2000]}}\nsteps:\n"
                                   "  - {post: siren, from: car}\n  - {emitter: car, position: [0, 0, 1900], over: 2}\n"
                                   "  - {at: 0.1, snap: all, every: 0.0371, count: 50}\n"
                                   "  - {at: 0.100001, snap: all, every: 0.0371, count: 50}\n");
    for (int i = 5; i < 95; i++)
        assert_near(frequency_hz(played, i * 0.02, i * 0.02 + 0.02), 1000 * 343.0 / (343 - 50), 0.2);
}

TEST(starting_places_are_not_speed) {
    const take *played = play_text("duration: 0.2\nemitters: {car: {}}\nlisteners: {me: {position: [0, 0, -2]}}\n"
                                   "steps: [{emitter: car, position: [0, 0, 1]}, {post: siren, from: car}]");
    for (int i = 0; i < 15; i++)
        assert_near(frequency_hz(played, i * 0.01, i * 0.01 + 0.02), 1000, 0.1);
}

static ear_emitter_info only_emitter(const ear_scene *scene) {
    ear_emitter_info info;
    assert_int_equal(ear_emitter_list(engine_of(scene), &info, 1), 1);
    return info;
}

TEST(new_move_starts_where_the_last_had_got_to_and_a_jump_ends_it) {
    ear_scene *scene = NULL;
    open_scene(
        "duration: 9\nemitters: {car: {}}\nsteps:\n  - {emitter: car, position: [10, 0, 0], over: 2}\n"
        "  - {at: 1, emitter: car, position: [5, 8, 0], over: 2}\n  - {at: 2.5, emitter: car, position: [0, 0, 1]}",
        &scene);
    ear_scene_advance(scene, 2);
    assert_near(only_emitter(scene).pose.position.x, 5, 1e-6);
    assert_near(only_emitter(scene).pose.position.y, 4, 1e-6);
    ear_scene_advance(scene, 2);
    assert_near(only_emitter(scene).pose.position.y, 0, 0);
    assert_near(only_emitter(scene).pose.position.z, 1, 0);
    ear_scene_close(scene);
}

TEST(key_left_out_keeps_its_old_value) {
    const take *played = play_text(
        "duration: 0.3\nemitters: {car: {up: [1, 0, 0], stop_fade: 2}}\nlisteners: {me: {width: 0.5}}\nsteps:\n"
        "  - {at: 0.1, emitter: car, forward: [0, 1, 0], when_disabled: stop}\n  - {at: 0.2, listener: me, weight: 3}");
    assert_near(nth_call(played, EAR_CALL_EMITTER_SET_ORIENTATION, 0)->vectors[0].z, 1, 0);
    assert_near(nth_call(played, EAR_CALL_EMITTER_SET_ORIENTATION, 1)->vectors[1].x, 1, 0);
    assert_near(nth_call(played, EAR_CALL_EMITTER_SET_DISABLE_MODE, 1)->numbers[0], 2, 0);
    assert_near(nth_call(played, EAR_CALL_LISTENER_SET_MIX, 1)->numbers[1], 0.5, 0);
}

TEST(absent_keys_have_their_defaults) {
    const take *played = play_text("duration: 0.1\nsteps: [{post: tone, as: hum}, {stop: hum}, {state: cave},\n"
                                   "  {clear_state: place}, {apply_duck: music, db: -6}]");
    assert_near(nth_call(played, EAR_CALL_SOUND_STOP, 0)->numbers[0], 0.1, 1e-7);
    assert_near(nth_call(played, EAR_CALL_STATE_CLEAR, 0)->numbers[0], 0.5, 0);
    const double *duck = nth_call(played, EAR_CALL_BUS_DUCK, 0)->numbers;
    assert_near(duck[1], 0.05, 1e-7);
    assert_near(duck[2], 0, 0);
    assert_near(duck[3], 0.2, 1e-7);
}

TEST(name_stands_for_the_latest_post_and_refused_calls_are_passed_over) {
    const take *played =
        play_text("duration: 0.5\nsteps:\n  - {stop: hum}\n  - {set: volume, value: -40, scope: hum}\n"
                  "  - {post: tick, from: later}\n  - {at: 0.05, post: tone, as: hum}\n  - {at: 0.1, create: later}\n"
                  "  - {at: 0.1, post: tone, as: hum, pitch_cents: 1200}\n  - {at: 0.2, stop: hum, fade: 0}");
    assert_int_equal(nth_impulse(played, 0), -1);
    assert_near(frequency_hz(played, 0.3, 0.4), 1000, 0.1);
    assert_near(level_db(played, 0, 0.3, 0.4), -26.02, 0.05);
}

TEST(unknown_point_and_switch_value_warn_once_by_name_and_play_on) {
    const take *played = play_text("duration: 0.2\nemitters: {car: {}}\nsteps:\n"
                                   "  - {post: siren, from: car, point: bonnet, every: 0.01, count: 3}\n"
                                   "  - {switch: surface, value: lava, every: 0.01, count: 3}");
    assert_int_equal(count_in(said, "warning:"), 2);
    assert_contains(said, "'bonnet'");
    assert_contains(said, "'lava'");
    assert_above(level_db(played, 0, 0.1, 0.2), -30);
}

TEST(every_seed_repeats_and_zero_is_one_too) {
    const char *zero = "duration: 0.5\nseed: 0\nsteps: [{post: bark, every: 0.1, count: 5}]";
    const take *first = play_text(zero);
    assert_true(sound_alike(first, play_text(zero)));
    first = play_text(zero);
    assert_false(sound_alike(first, play_text("duration: 0.5\nsteps: [{post: bark, every: 0.1, count: 5}]")));
    first = play_text("duration: 0.5\nseed: 1\nsteps: [{post: bark, seed: 0}]");
    assert_true(sound_alike(first, play_text("duration: 0.5\nseed: 2\nsteps: [{post: bark, seed: 0}]")));
}

TEST(scene_with_no_update_rate_makes_only_its_own_updates) {
    const take *played =
        play_text("duration: 1\nupdate_rate: 0\nsteps: [{at: 0.1, post: tick}, {at: 0.5, update: 0.25}]");
    assert_int_equal(count_calls(played, EAR_CALL_UPDATE), 1);
    assert_int_equal(nth_impulse(played, 0), RATE / 2);
}

TEST(scene_plays_in_real_time_on_a_given_engine_and_again_after_a_rewind) {
    static float samples[2 * 480];
    ear_scene *owner = NULL, *scene = NULL;
    open_scene("duration: 0.3\nemitters: {car: {}}\nsteps: [{at: 0.05, post: tick, from: car, start: 0.2}]", &owner);
    ear_engine *engine = engine_of(owner);
    assert_int_equal(ear_scene_open("scene.yaml", &(ear_scene_options){.engine = engine}, &scene), EAR_OK);
    for (int round = 0; round < 2; round++) {
        int blocks = 0, loud_block = -1;
        for (bool more = ear_scene_advance(scene, 0); more; more = ear_scene_advance(scene, 0.01), blocks++) {
            ear_mix(engine, samples, 480);
            for (size_t i = 0; i < COUNT_OF(samples); i++)
                loud_block = samples[i] > 0.2f ? blocks : loud_block;
        }
        assert_between(blocks, 30, 31);
        assert_int_equal(loud_block, 20);
        assert_string_equal(only_emitter(scene).name, "car");
        ear_scene_rewind(scene);
        assert_int_equal(ear_emitter_list(engine, NULL, 0), 0);
    }
    ear_scene_close(scene);
    ear_scene_close(owner);
}

// Each quarter of a second of version1/every_verb.yaml, left then right.
static const double stored_levels[][2] = {
    {-35.6, -51.5}, {-32.5, -42.6}, {-32.2, -34.6}, {-47.6, -37.9}, {-65.3, -54.4}, {-30.1, -30.2},
    {-38.0, -31.9}, {-44.5, -37.9}, {-30.3, -30.3}, {-33.5, -33.5}, {-34.1, -34.1}, {-32.7, -32.7},
    {-29.4, -29.4}, {-39.2, -39.2}, {-42.3, -42.3}, {-29.7, -28.8}, {-26.5, -25.4}, {-38.6, -36.5},
    {-23.0, -23.8}, {-26.2, -29.8}, {-26.7, -32.6}, {-26.2, -28.9}, {-21.8, -24.2}, {-30.6, -33.1},
};

TEST(stored_scene_of_version_1_makes_every_call_and_sounds_as_it_did) {
    write_text("every_verb.yaml", read_text(STORED_SCENES "/every_verb.yaml", NULL));
    ear_scene *scene = NULL;
    open_scene_file("every_verb.yaml", &scene);
    const take *played = play_through(scene);
    assert_string_equal(said, "");
    for (int kind = 0; kind <= EAR_CALL_RELOAD; kind++)
        if (!(played->kinds >> kind & 1))
            fail_msg("no call of kind %d", kind);
    for (size_t i = 0; i < COUNT_OF(stored_levels); i++)
        for (int channel = 0; channel < 2; channel++)
            assert_near(level_db(played, channel, (double)i / 4, (double)(i + 1) / 4), stored_levels[i][channel], 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sound_starts_on_the_frame_of_its_step_whatever_the_file_order),
        cmocka_unit_test(steps_of_one_time_are_made_in_file_order_and_then_published),
        cmocka_unit_test(game_clock_is_at_a_step_before_its_calls_and_updates_stay_even),
        cmocka_unit_test(cooldown_begins_at_its_step_even_between_slow_updates),
        cmocka_unit_test(doppler_stays_exact_when_steps_fall_between_updates),
        cmocka_unit_test(starting_places_are_not_speed),
        cmocka_unit_test(new_move_starts_where_the_last_had_got_to_and_a_jump_ends_it),
        cmocka_unit_test(key_left_out_keeps_its_old_value),
        cmocka_unit_test(absent_keys_have_their_defaults),
        cmocka_unit_test(name_stands_for_the_latest_post_and_refused_calls_are_passed_over),
        cmocka_unit_test(unknown_point_and_switch_value_warn_once_by_name_and_play_on),
        cmocka_unit_test(every_seed_repeats_and_zero_is_one_too),
        cmocka_unit_test(scene_with_no_update_rate_makes_only_its_own_updates),
        cmocka_unit_test(scene_plays_in_real_time_on_a_given_engine_and_again_after_a_rewind),
        cmocka_unit_test(stored_scene_of_version_1_makes_every_call_and_sounds_as_it_did),
    };
    return RUN_IN_STUDIO(tests);
}
