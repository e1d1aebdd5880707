// Actions that reach other sounds and values.
#include "control/rig.h"

#define LOOPS "containers: {a: {clip: 500hz.wav, loop: true}, b: {clip: 1000hz.wav, loop: true}}\n"

TEST(a_stop_reaches_its_container_in_the_event_that_it_names) {
    rig_open(LOOPS "events: {both: {actions: [{play: a}, {play: {use: b, volume_db: -3}}]}, radio: {play: b},\n"
                   "  own: {stop: all}, stop_b: {stop: b, event: both}}");
    post("both");
    POST("radio", .pitch_cents = 1200);
    post("own");
    run(0.1);
    assert_tones("500 1000 2000");
    post("stop_b");
    run(0.1);
    assert_tones("500 2000");
}

TEST(this_emitter_spares_other_emitters_unless_the_post_has_none) {
    rig_open(LOOPS "events: {restart: {actions: [{stop: a, scope: this_emitter}, {play: a}]}}");
    ear_emitter car = emitter_at(0, 0, 0);
    POST("restart", .emitter = car);
    POST("restart", .emitter = emitter_at(0, 0, 0), .pitch_cents = 1200);
    POST("restart", .emitter = car, .pitch_cents = 2400);
    run(0.1);
    assert_tones("1000 2000");
    post("restart");
    run(0.1);
    assert_tones("500");
}

TEST(a_stop_cancels_other_sounds_delays_but_not_its_own_later_plays) {
    rig_open(LOOPS "events: {song: {actions: [{play: a}, {stop: all, delay: 0.5}, {play: b, delay: 0.5}]},\n"
                   "  hush: {stop: all, event: song}}");
    post("song");
    run(0.7);
    assert_tones("1000");
    ear_sound second = post("song");
    post("hush");
    run(1);
    assert_tones("");
    assert_string_equal(end_of(second), "stopped");
}

TEST(a_pause_action_holds_the_plays_of_its_container_until_resumed) {
    rig_open(LOOPS "events: {both: {actions: [{play: a}, {play: b}]}, hold: {pause: a, event: both},\n"
                   "  hold_all: {pause: all, event: both}, wake: {resume: all, event: both}}");
    ear_sound both = post("both");
    post("hold");
    run(0.1);
    assert_tones("1000");
    assert_true(sound_info(both).playing);
    post("hold_all");
    assert_true(sound_info(both).paused);
    post("wake");
    run(0.1);
    assert_tones("500 1000");
    post("hold_all");
    assert_ok(ear_sound_set_paused(engine, both, false));
    run(0.1);
    assert_tones("500 1000");
}

TEST(a_delayed_action_runs_in_the_first_update_at_or_after_its_time) {
    rig_open("parameters: {x: {}}\nevents: {later: {set: x, value: 1, delay: 0.25}}");
    ear_sound sound = post("later");
    // The update that hands the post over covers time from before it.
    for (int frame = 0; frame < 3; frame++)
        run_frame(0.1);
    assert_near(heard_value(GLOBAL, "x"), 0, 0);
    assert_true(is_alive(sound));
    run_frame(0.1);
    assert_near(heard_value(GLOBAL, "x"), 1, 0);
    assert_false(is_alive(sound));
}

TEST(actions_due_in_one_update_run_in_order_of_time) {
    rig_open("parameters: {x: {}}\n"
             "events: {e: {actions: [{set: x, value: 0.3, delay: 0.3}, {set: x, value: 0.2, delay: 0.2}]}}");
    post("e");
    run_frame(0);
    run_frame(1);
    assert_near(heard_value(GLOBAL, "x"), 0.3, 1e-6);
}

TEST(set_and_switch_actions_keep_to_their_scope) {
    rig_open("parameters: {x: {}}\nswitches: {s: {}}\n"
             "events: {e: {actions: [{set: x, value: 1, scope: this_sound}, {switch: s, value: v, scope: this_emitter},"
             " {play: 500hz.wav}]}}");
    ear_emitter car = emitter_at(0, 0, 0);
    assert_near(heard_value(ear_sound_scope(POST("e", .emitter = car)), "x"), 1, 0);
    assert_near(heard_value(ear_emitter_scope(car), "x"), 0, 0);
    assert_int_equal(ear_switch_list(engine, ear_emitter_scope(car), NULL, 0), 1);
    assert_int_equal(ear_switch_list(engine, GLOBAL, NULL, 0), 0);
    post("e");
    assert_int_equal(ear_switch_list(engine, GLOBAL, NULL, 0), 1);
}

TEST(each_action_takes_its_own_chance) {
    rig_open("events: {e: {actions: [{play: 500hz.wav, chance: 0.25}, {play: 500hz.wav, chance: 0}]}}");
    for (int i = 0; i < 2000; i++)
        post("e");
    assert_in_range(engine_info().sounds, 440, 560);
}

TEST(a_crossfade_action_holds_the_power_and_runs_on_scaled_time) {
    rig_open(LOOPS "events: {calm: {play: a}, fight: {crossfade: [a, b], event: calm, over: 1}}");
    ear_sound calm = post("calm");
    run(0.1);
    post("fight");
    run(0.5);
    assert_ok(ear_set_time_scale(engine, 0));
    run(1);
    assert_near(level(500), -3.01, 0.05);
    assert_near(level(1000), -3.01, 0.05);
    assert_ok(ear_set_time_scale(engine, 1));
    run(0.6);
    assert_tones("1000");
    assert_string_equal(end_of(calm), "crossfaded");
}

TEST(any_sound_crossfades_into_a_new_post_and_its_sequence_goes_on_meanwhile) {
    rig_open(LOOPS "events: {old: {play: {sequence: [500hz_100ms.wav], loop: true}}, new: {play: b, cooldown: 10}}");
    ear_sound old = post("old");
    run(0.1);
    ear_sound fresh = ear_crossfade(engine, old, ID("new"), NULL, 2, EAR_SHAPE_LINEAR);
    run(1.02);
    assert_near(level(500), -6.02, 0.1);
    assert_near(level(1000), -6.02, 0.1);
    run(1.1);
    assert_false(is_alive(old));
    assert_false(is_alive(ear_crossfade(engine, fresh, ID("new"), NULL, 0.1f, EAR_SHAPE_LINEAR)));
    run(0.3);
    assert_near(level(1000), 0, 0.05);
}

TEST(a_plays_fade_in_carries_across_its_joins) {
    rig_open("events: {e: {play: {sequence: [500hz_100ms.wav], loop: true}, fade: 1, delay: 0.5}}");
    post("e");
    run(1.02);
    assert_near(level(500), -6.02, 0.1);
}

TEST(a_delayed_play_starts_on_its_frame_with_what_its_event_sets_first) {
    const char *const setters[] = {"switch: s, value: new", "state: on", "set: x, value: 1"};
    for (size_t i = 0; i < 3; i++) {
        char project[512];
        (void)snprintf(project, sizeof project,
                       "parameters: {x: {}}\nswitches: {s: {}, d: {driven_by: x, ranges: {old: 0, new: 0.5}}}\n"
                       "states: {g: {on: {switches: {s: new}}}}\n"
                       "events: {e: {actions: [{%s, delay: 0.505},\n"
                       "  {play: {switch: %s, cases: {new: pip.wav}}, delay: 0.505}]}}",
                       setters[i], i == 2 ? "d" : "s");
        rig_open(project);
        post("e");
        run(1);
        assert_string_equal(pips(), "24240");
    }
}

TEST(a_delayed_play_does_not_hear_a_coming_value_that_a_nearer_scope_hides) {
    rig_open("switches: {s: {}}\nevents: {e: {actions: [{switch: s, value: new, delay: 0.1},\n"
             "  {play: {switch: s, cases: {old: 500hz.wav, new: 1000hz.wav}}, delay: 0.1}]}}");
    POST("e", .values = &(ear_value){.id = ID("s"), .value = ID("old")}, .value_count = 1);
    run(0.3);
    assert_tones("500");
}

TEST(a_paused_bus_holds_its_sounds_delayed_actions) {
    rig_open("buses: {world: {}}\n"
             "events: {e: {actions: [{play: {clip: 500hz.wav, loop: true}, bus: world}, {stop: all, delay: 0.5}]}}");
    ear_sound sound = post("e");
    run(0.2);
    assert_ok(ear_bus_set_paused(engine, ID("world"), true));
    run(1);
    assert_ok(ear_bus_set_paused(engine, ID("world"), false));
    run(0.25);
    assert_tones("500");
    run(0.1);
    assert_false(is_alive(sound));
}

TEST(a_sound_that_pauses_itself_resumes_itself_unless_the_game_holds_it) {
    rig_open("containers: {hum: {clip: 500hz.wav, loop: true}}\n"
             "events:\n  whole: {actions: [{play: hum}, {pause: all, delay: 0.1}, {resume: all, delay: 0.4}]}\n"
             "  part: {actions: [{play: hum}, {pause: hum}, {play: 1000hz.wav}, {resume: hum, delay: 0.2}]}");
    ear_sound twins[] = {post("whole"), post("whole")};
    run(0.3);
    assert_tones("");
    run(0.3);
    assert_true(sound_info(twins[0]).playing && sound_info(twins[1]).playing);
    ear_sound held = post("whole");
    run(0.3);
    assert_ok(ear_sound_set_paused(engine, held, true));
    run(0.3);
    assert_true(sound_info(held).paused);
    assert_ok(ear_stop_all(engine, 0));
    post("part");
    run(0.1);
    assert_tones("1000");
    run(0.2);
    assert_tones("500 1000");
}

#define TWO_LOOPS "events: {a: {play: {clip: 500hz.wav, loop: true}}, b: {play: {clip: 1000hz.wav, loop: true}}}"

TEST(a_crossfade_into_a_timed_post_begins_at_its_time) {
    rig_open(TWO_LOOPS);
    ear_sound old = post("a");
    ear_crossfade(engine, old, ID("b"), &(ear_post_options){.timing = EAR_START_AT, .start_time = 1}, 1,
                  EAR_SHAPE_EQUAL_POWER);
    run(0.9);
    assert_near(level(500), 0, 0.1);
    run(0.62);
    assert_near(level(500), -3, 0.2);
    assert_near(level(1000), -3, 0.2);
    run(0.6);
    assert_false(is_alive(old));
}

TEST(a_crossfade_from_a_paused_sound_ends_it) {
    rig_open(TWO_LOOPS);
    ear_sound old = post("a");
    run(0.1);
    assert_ok(ear_sound_set_paused(engine, old, true));
    run(0.1);
    ear_crossfade(engine, old, ID("b"), NULL, 1, EAR_SHAPE_EQUAL_POWER);
    run(0.1);
    assert_string_equal(end_of(old), "crossfaded");
}

TEST(a_stop_during_a_fade_in_falls_from_where_that_had_got_to) {
    rig_open("events: {e: {play: {clip: 500hz.wav, loop: true}, fade: 1}}");
    ear_sound sound = post("e");
    run(0.5);
    assert_ok(ear_sound_stop(engine, sound, 1));
    run(0.52);
    assert_near(level(500), -12.04, 0.2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_stop_reaches_its_container_in_the_event_that_it_names),
        RIG_TEST(this_emitter_spares_other_emitters_unless_the_post_has_none),
        RIG_TEST(a_stop_cancels_other_sounds_delays_but_not_its_own_later_plays),
        RIG_TEST(a_pause_action_holds_the_plays_of_its_container_until_resumed),
        RIG_TEST(a_delayed_action_runs_in_the_first_update_at_or_after_its_time),
        RIG_TEST(actions_due_in_one_update_run_in_order_of_time),
        RIG_TEST(set_and_switch_actions_keep_to_their_scope),
        RIG_TEST(each_action_takes_its_own_chance),
        RIG_TEST(a_crossfade_action_holds_the_power_and_runs_on_scaled_time),
        RIG_TEST(any_sound_crossfades_into_a_new_post_and_its_sequence_goes_on_meanwhile),
        RIG_TEST(a_plays_fade_in_carries_across_its_joins),
        RIG_TEST(a_delayed_play_starts_on_its_frame_with_what_its_event_sets_first),
        RIG_TEST(a_delayed_play_does_not_hear_a_coming_value_that_a_nearer_scope_hides),
        RIG_TEST(a_paused_bus_holds_its_sounds_delayed_actions),
        RIG_TEST(a_sound_that_pauses_itself_resumes_itself_unless_the_game_holds_it),
        RIG_TEST(a_crossfade_into_a_timed_post_begins_at_its_time),
        RIG_TEST(a_crossfade_from_a_paused_sound_ends_it),
        RIG_TEST(a_stop_during_a_fade_in_falls_from_where_that_had_got_to),
    };
    return RUN_RIG_TESTS(tests);
}
