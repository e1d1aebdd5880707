// Layers, random, switch and blend, and what passes down a tree.
#include "control/rig.h"

#include <stdlib.h>
#include <string.h>

#define FOUR "events: {step: {play: {random: [500hz.wav, 1000hz.wav, 1500hz.wav, 2000hz.wav], avoid_repeat: 2}}}"

// Posts, and gives the letter, from a, of the clip that it picks.
static char pick(ear_post_options options) {
    ear_sound sound = ear_post(engine, ID("step"), &options);
    ear_voice_info voice;
    assert_int_equal(ear_voice_list(engine, 0, &voice, 1), 1);
    assert_ok(ear_sound_stop(engine, sound, 0));
    return (char)('a' + strtol(ear_name(engine, EAR_KIND_CLIP, voice.clip), NULL, 10) / 500 - 1);
}

static void pick_many(char *picks, size_t count, ear_post_options options) {
    for (size_t i = 0; i < count; i++)
        picks[i] = pick(options);
    picks[count] = 0;
}

TEST(random_avoids_its_last_picks_and_reaches_every_child) {
    rig_open(FOUR);
    char picks[401];
    pick_many(picks, 400, (ear_post_options){0});
    for (int i = 2; i < 400; i++)
        assert_true(picks[i] != picks[i - 1] && picks[i] != picks[i - 2]);
    assert_in_range(count_in(picks, "a"), 80, 120);
    assert_in_range(count_in(picks, "d"), 80, 120);
}

TEST(random_follows_weights_and_never_picks_zero) {
    rig_open(
        "events: {step: {play: {random: [{clip: 500hz.wav, weight: 3}, 1000hz.wav, {clip: 1500hz.wav, weight: 0}]}}}");
    char picks[1001];
    pick_many(picks, 1000, (ear_post_options){0});
    assert_in_range(count_in(picks, "a"), 700, 800);
    assert_int_equal(count_in(picks, "c"), 0);
}

TEST(an_emitters_seed_replays_its_picks_whatever_else_plays) {
    rig_open(FOUR);
    ear_post_options car = {.emitter = ear_emitter_create(engine, &(ear_emitter_options){.seed = 7})};
    char first[21], between[21], again[21];
    pick_many(first, 20, car);
    pick_many(between, 20, (ear_post_options){.emitter = emitter_at(0, 0, 0)});
    assert_ok(ear_emitter_set_seed(engine, car.emitter, 7));
    pick_many(again, 20, car);
    assert_string_equal(first, again);
    assert_string_not_equal(first, between);
}

TEST(a_seeded_post_picks_the_same_everywhere_and_touches_no_stream_or_history) {
    char plain[11], mixed[11] = {0}, seeded[11] = {0};
    rig_open(FOUR);
    pick_many(plain, 10, (ear_post_options){0});
    rig_open(FOUR);
    for (uint64_t i = 0; i < 10; i++) {
        seeded[i] = pick((ear_post_options){.seed = i + 1});
        mixed[i] = pick((ear_post_options){0});
    }
    assert_string_equal(plain, mixed);
    // Networked games rely on these never changing.
    assert_string_equal(seeded, "dadaddbabb");
}

TEST(volumes_and_pitches_add_and_the_narrowest_filters_win) {
    rig_open("events: {e: {play: {layers: [{clip: 500hz.wav, volume_db: -2, pitch_cents: 700, low_pass_hz: 9000}],\n"
             "  volume_db: -3, pitch_cents: 500, low_pass_hz: 1000}}}");
    POST("e", .volume_db = -1);
    run(0.1);
    assert_near(level(1000), -9.01, 0.05);
}

TEST(one_control_at_minus_80_is_silence_whatever_the_others_add) {
    rig_open("events: {e: {play: {layers: [{clip: 500hz.wav, volume_db: -80}], volume_db: 24}}}");
    assert_int_equal(status_of(POST("e", .volume_db = 40)), EAR_VOICE_SILENT);
}

TEST(random_pitch_is_drawn_once_for_all_under_it) {
    rig_open("events: {e: {play: {layers: [500hz.wav, 1000hz.wav], random_pitch_cents: [-1200, 1200]}}}");
    post("e");
    ear_voice_info voices[2];
    assert_int_equal(ear_voice_list(engine, 0, voices, 2), 2);
    assert_true(voices[0].pitch == voices[1].pitch && voices[0].pitch != 1);
    assert_between(voices[0].pitch, 0.5, 2);
}

#define SURFACE(options)                                                                           \
    "switches: {s: {default: a}}\nevents: {e: {play: {switch: s, cases: {a: 500hz_3000ms.wav, b: " \
    "1000hz_3000ms.wav}" options "}}}"

static void set_surface(const char *value) {
    assert_ok(ear_switch_set(engine, GLOBAL, ID("s"), ID(value)));
}

TEST(a_switch_with_no_case_plays_its_default_or_nothing) {
    rig_open(SURFACE(", default: 1500hz.wav"));
    set_surface("ice");
    post("e");
    run(0.1);
    assert_tones("1500");
    rig_open(SURFACE(""));
    set_surface("ice");
    assert_string_equal(end_of(post("e")), "completed");
}

TEST(a_switch_with_many_cases_finds_each_and_its_default) {
    char project[4096] = "switches: {s: {}}\nevents: {e: {play: {switch: s, default: 1500hz.wav, cases: {", name[16];
    for (int i = 0; i < 50; i++)
        (void)snprintf(project + strlen(project), 80, "v%d: {clip: 500hz.wav, volume_db: -%d}%s", i, i,
                       i < 49 ? ", " : "}}}}");
    rig_open(project);
    for (int i = 0; i <= 50; i++) {
        (void)snprintf(name, sizeof name, "v%d", i);
        set_surface(name);
        ear_sound sound = post("e");
        run(0.06);
        assert_near(i < 50 ? level(500) + i : level(1500), 0, 0.01);
        assert_ok(ear_sound_stop(engine, sound, 0));
    }
}

TEST(a_switch_keeps_its_child_unless_it_follows) {
    rig_open(SURFACE(""));
    post("e");
    set_surface("b");
    run(0.1);
    assert_tones("500");
    rig_open(SURFACE(", on_change: restart"));
    post("e");
    run(0.1);
    set_surface("b");
    run(0.07);
    assert_tones("1000");
    assert_near(level(1000), 0, 0.01);
}

TEST(a_crossfade_holds_the_power_and_a_returning_value_gets_the_same_child_back) {
    rig_open(SURFACE(", on_change: crossfade, crossfade: 1"));
    ear_sound sound = post("e");
    run(0.5);
    set_surface("b");
    run(0.52);
    assert_near(level(500), -3.01, 0.1);
    assert_near(level(1000), -3.01, 0.1);
    set_surface("a");
    run(0.98);
    assert_tones("500");
    assert_int_equal(sound_info(sound).voices, 1);
    assert_near(sound_info(sound).time, 2, 1e-4);
}

TEST(a_following_switch_stays_alive_while_its_value_has_no_child) {
    rig_open(SURFACE(", on_change: crossfade"));
    set_surface("air");
    ear_sound sound = post("e");
    for (int round = 0; round < 2; round++) {
        run(0.5);
        assert_tones("");
        assert_int_equal(sound_info(sound).voices, 0);
        set_surface("b");
        run(0.3);
        assert_tones("1000");
        set_surface("air");
    }
    assert_ok(ear_stop_all(engine, 1));
    run(1.1);
    assert_false(is_alive(sound));
}

TEST(each_sound_remembers_its_own_range_of_a_driven_switch) {
    rig_open("parameters: {slip: {}}\nswitches: {s: {driven_by: slip, ranges: {a: 0, b: 0.5}, hysteresis: 0.1}}\n"
             "events: {e: {play: {switch: s, cases: {a: 500hz.wav, b: 1000hz.wav}, on_change: restart}}}");
    ear_sound early = post("e");
    assert_ok(ear_parameter_set(engine, GLOBAL, ID("slip"), 0.55f));
    post("e");
    run(0.1);
    assert_tones("500 1000");
    ear_switch_value value;
    assert_ok(ear_switch_get(engine, ear_sound_scope(early), ID("s"), &value));
    assert_true(value.heard == ID("a") && ear_switch_value_for(engine, ID("s"), 0.55f) == ID("b"));
    assert_ok(ear_parameter_set(engine, GLOBAL, ID("slip"), 0.39f));
    run(0.1);
    assert_tones("500");
    assert_int_equal(ear_switch_set(engine, GLOBAL, ID("s"), ID("b")), EAR_IGNORED);
}

static double blend_level(const char *child, float x) {
    char project[256];
    (void)snprintf(project, sizeof project,
                   "parameters: {x: {max: 100}}\nevents: {e: {play: {by: x, blend: [{clip: 500hz.wav, %s}}}", child);
    rig_open(project);
    POST("e", .values = &(ear_value){.id = ID("x"), .number = x}, .value_count = 1);
    run(0.05);
    return level(500);
}

TEST(a_blend_child_follows_its_curve_else_its_region_else_its_root) {
    assert_near(blend_level("level: [[0, 0], [100, 1]]}]", 25), -12.04, 0.02);
    assert_near(blend_level("region: [0, 20, 60, 100]}]", 80), -3.01, 0.02);
    assert_near(blend_level("region: [0, 20, 60, 100]}], shape: linear", 10), -6.02, 0.02);
    assert_near(blend_level("region: [0, 40, 60, 100]}], shape: s_curve", 10), -16.12, 0.02);
    assert_near(blend_level("region: [30, 30, 30, 30]}]", 30), 0, 0.02);
    assert_below(blend_level("region: [30, 30, 30, 30]}]", 31), -99);
    assert_near(blend_level("root: 20}, {clip: 1000hz.wav, root: 60}]", 40), -3.01, 0.02);
    assert_near(blend_level("root: 20}, {clip: 1000hz.wav, root: 60}]", 0), 0, 0.02);
}

TEST(follow_pitches_by_root_within_its_range_and_the_pitch_limit_bounds_the_sum) {
    rig_open("parameters: {rpm: {max: 9000}}\n"
             "events: {e: {play: {blend: [{clip: 1000hz.wav, root: 2000}], follow: rpm, by: rpm, loop: true}},\n"
             "  limited: {play: {clip: 1000hz.wav, pitch_cents: 900, pitch_limit_cents: 1200}}}");
    ear_sound sound = post("e");
    const float cases[][2] = {{0, 500}, {3000, 1500}, {9000, 2000}};
    for (size_t i = 0; i < 3; i++) {
        assert_ok(ear_parameter_set(engine, GLOBAL, ID("rpm"), cases[i][0]));
        run(0.1);
        assert_near(frequency(), cases[i][1], 0.1);
    }
    assert_ok(ear_sound_stop(engine, sound, 0));
    POST("limited", .pitch_cents = 900);
    run(0.1);
    assert_near(frequency(), 2000, 0.1);
}

TEST(a_silent_layer_returns_in_phase_with_one_that_stayed_real) {
    rig_open("parameters: {x: {}, rpm: {min: 1, max: 3, default: 1}}\n"
             "events: {e: {play: {by: x, follow: rpm, loop: true, blend: [\n"
             "  {clip: 500hz.wav, root: 2, level: [[0, 1]]}, {clip: 500hz.wav, root: 2, level: [[0, 0], [1, 1]]}]}}}");
    ear_sound sound = post("e");
    assert_ok(ear_parameter_ramp(engine, GLOBAL, ID("rpm"), 2, 0.777f));
    run(1);
    assert_int_equal(sound_info(sound).real_voices, 1);
    assert_ok(ear_parameter_set(engine, GLOBAL, ID("x"), 1));
    run(0.1);
    assert_near(level(500), 6.02, 0.005);
}

TEST(a_driven_switch_that_leaves_its_range_takes_the_one_that_the_value_is_in) {
    rig_open(
        "parameters: {x: {}}\nswitches: {s: {driven_by: x, ranges: {a: 0, b: 0.3, c: 0.6}, hysteresis: 0.1}}\n"
        "events: {e: {play: {switch: s, cases: {a: 500hz.wav, b: 1000hz.wav, c: 1500hz.wav}, on_change: restart}}}");
    post("e");
    assert_ok(ear_parameter_set(engine, GLOBAL, ID("x"), 0.65f));
    run(0.1);
    assert_tones("1500");
}

TEST(a_sounds_later_plays_share_its_range_of_a_driven_switch) {
    rig_open("parameters: {x: {}}\nswitches: {s: {driven_by: x, ranges: {a: 0, b: 0.5}, hysteresis: 0.1}}\n"
             "containers: {c: {switch: s, cases: {a: 500hz.wav, b: 1000hz.wav}}}\n"
             "events: {e: {actions: [{play: c}, {play: c, delay: 0.3}]}}");
    post("e");
    assert_ok(ear_parameter_set(engine, GLOBAL, ID("x"), 0.55f));
    run(0.5);
    assert_tones("500");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(random_avoids_its_last_picks_and_reaches_every_child),
        RIG_TEST(random_follows_weights_and_never_picks_zero),
        RIG_TEST(an_emitters_seed_replays_its_picks_whatever_else_plays),
        RIG_TEST(a_seeded_post_picks_the_same_everywhere_and_touches_no_stream_or_history),
        RIG_TEST(volumes_and_pitches_add_and_the_narrowest_filters_win),
        RIG_TEST(one_control_at_minus_80_is_silence_whatever_the_others_add),
        RIG_TEST(random_pitch_is_drawn_once_for_all_under_it),
        RIG_TEST(a_switch_with_no_case_plays_its_default_or_nothing),
        RIG_TEST(a_switch_with_many_cases_finds_each_and_its_default),
        RIG_TEST(a_switch_keeps_its_child_unless_it_follows),
        RIG_TEST(a_crossfade_holds_the_power_and_a_returning_value_gets_the_same_child_back),
        RIG_TEST(a_following_switch_stays_alive_while_its_value_has_no_child),
        RIG_TEST(each_sound_remembers_its_own_range_of_a_driven_switch),
        RIG_TEST(a_blend_child_follows_its_curve_else_its_region_else_its_root),
        RIG_TEST(follow_pitches_by_root_within_its_range_and_the_pitch_limit_bounds_the_sum),
        RIG_TEST(a_silent_layer_returns_in_phase_with_one_that_stayed_real),
        RIG_TEST(a_driven_switch_that_leaves_its_range_takes_the_one_that_the_value_is_in),
        RIG_TEST(a_sounds_later_plays_share_its_range_of_a_driven_switch),
    };
    return RUN_RIG_TESTS(tests);
}
