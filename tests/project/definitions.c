// What each section compiles to.
#include "fixture.h"

#include <earshot/definitions.h>

#include <float.h>

static const bank_parameter *parameter_named(const char *name) {
    return &tables->parameters[index_of(NAME_PARAMETER, name)];
}

static const bank_clip *clip_named(const char *name) {
    uint32_t i = 0;
    while (i < tables->clips_count && tables->clips[i].name.id != ear_id_of(name))
        i++;
    assert_true(i < tables->clips_count);
    return &tables->clips[i];
}

static void assert_region(const bank_child *child, float a, float b, float c, float d) {
    const float wanted[] = {a, b, c, d};
    for (int i = 0; i < 4; i++)
        assert_near(child->region[i], wanted[i], 0);
}

TEST(an_empty_project_has_the_default_settings_a_master_and_the_default_attenuation) {
    compile("");
    const bank_settings *settings = tables->settings;
    assert_true(settings->max_real_voices == 256 && settings->max_virtual_voices == 4096);
    assert_true(settings->steal_fade == 0.025f && settings->limiter && !settings->right_handed);
    assert_true(tables->buses_count == 1 && tables->buses[0].name.id == ear_id_of("master"));
    assert_near(bank_curve_at(tables, tables->attenuations[0].volume_db, 12), -15, 1e-5);
    assert_near(tables->attenuations[0].max_distance, 100, 0);
}

TEST(a_parameters_range_comes_from_its_source_and_is_read_the_right_way_round) {
    compile("parameters:\n  plain:\n  far: {source: distance}\n  closing: {source: approach_speed}\n"
            "  side: {source: angle, max: 90 deg}\n  rpm: {min: 9000 RPM, max: 800, unit: RPM, rate: {up: 50 RPM/s}}");
    assert_true(parameter_named("plain")->min == 0 && parameter_named("plain")->max == 1);
    assert_true(parameter_named("far")->max == 10000 && parameter_named("closing")->min == -343);
    assert_true(parameter_named("side")->min == -180 && parameter_named("side")->max == 90);
    const bank_parameter *rpm = parameter_named("rpm");
    assert_true(rpm->min == 800 && rpm->max == 9000 && rpm->fallback == 800);
    assert_true(rpm->slew_mode == EAR_SLEW_RATE && rpm->slew_up == 50 && rpm->slew_down == 0);
}

TEST(an_open_switch_lists_every_value_that_is_mentioned_and_ranges_are_sorted) {
    compile("parameters: {p: }\n"
            "switches: {open: {default: on}, driven: {driven_by: p, ranges: {high: 0.7, low: 0}}}\n"
            "states: {g: {s: {switches: {open: null}}}}\n"
            "events: {e: {actions: [{switch: open, value: 1}, {play: {switch: open, cases: {ON: a.wav}}}]}}");
    const bank_switch *open = &tables->switches[0], *driven = &tables->switches[1];
    assert_true(open->open && open->fallback == ear_id_of("on") && open->values.count == 3);
    assert_string_equal(tables->text + tables->labels[open->values.first + 1].text, "null");
    assert_true(driven->values.count == 2 && tables->switch_ranges[driven->ranges.first].value == ear_id_of("low"));
}

TEST(an_attenuation_reaches_its_last_key_and_stores_hertz_in_octaves) {
    compile(
        "attenuations:\n  far: {volume_db: [[400 m, -60], [0, 0]]}\n  dull: {low_pass_hz: [[0, 16 kHz], [10, 1000]]}");
    const bank_attenuation *dull = &tables->attenuations[index_of(NAME_ATTENUATION, "dull")];
    assert_near(tables->attenuations[index_of(NAME_ATTENUATION, "far")].max_distance, 400, 0);
    assert_near(exp2f(bank_curve_at(tables, dull->low_pass, 5)), 4000, 0.1);
    assert_near(bank_curve_at(tables, dull->volume_db, 4), -6, 0);
}

TEST(a_bus_comes_after_its_parent_its_sends_and_the_buses_that_it_sidechains) {
    compile("buses:\n  voice: {parent: speech, sends: [{to: hall}]}\n  speech:\n  hall:\n"
            "  music: {effects: [{type: compressor, sidechain: voice}]}\n  Master: {volume_db: -3}");
    uint32_t voice = index_of(NAME_BUS, "voice");
    assert_true(voice > index_of(NAME_BUS, "speech") && voice > index_of(NAME_BUS, "hall"));
    assert_true(voice > index_of(NAME_BUS, "music") && tables->effects[0].sidechain == voice);
    assert_int_equal(tables->buses[voice].parent, index_of(NAME_BUS, "speech"));
    assert_near(tables->buses[0].volume_db, -3, 0);
}

TEST(effects_take_their_defaults_and_states_reach_their_properties) {
    compile("buses: {hall: {effects: [{type: reverb}, {type: peak, name: mud, frequency_hz: 0.3 kHz}]}}\n"
            "states: {place: {cave: {effects: {Hall.Reverb.Decay: 4 s}}}}");
    assert_near(tables->properties[index_of(NAME_PROPERTY, "hall.reverb.decay")].value, 1.5, 0);
    assert_near(tables->properties[index_of(NAME_PROPERTY, "hall.mud.frequency_hz")].value, 300, 0);
    const bank_setting *setting = &tables->state_settings[tables->states[0].properties.first];
    assert_true(setting->target == index_of(NAME_PROPERTY, "hall.reverb.decay") && setting->value == 4);
}

TEST(a_container_records_which_inherited_keys_it_sets) {
    compile("containers:\n  plain: a.wav\n  alias: plain\n"
            "  full: {use: plain, loop: no, sends: [], pan: 0, attenuation: none, doppler: 1, doppler_max_cents: 5,"
            " pitch_limit_cents: 0}\n  some: {use: plain, pan: 1, doppler_max_cents: 5}");
    assert_int_equal(container_named("plain")->sets, 0);
    assert_int_equal(container_named("alias")->kind, CONTAINER_USE);
    assert_int_equal(container_named("full")->sets, SETS_PITCH_LIMIT * 2 - 1);
    assert_int_equal(container_named("full")->attenuation, BANK_NONE);
    assert_int_equal(container_named("some")->sets, SETS_PAN | SETS_DOPPLER_MAX);
}

TEST(avoid_repeat_leaves_a_child_to_pick_and_weights_turn_its_default_off) {
    compile("containers:\n  plain: {random: [a.wav, b.wav]}\n  lone: {random: [a.wav]}\n"
            "  weighted: {random: [a.wav, {clip: b.wav, weight: 1}]}\n"
            "  greedy: {random: [a.wav, b.wav, {clip: c.wav, weight: 0}], avoid_repeat: 9}");
    assert_int_equal(container_named("plain")->avoid_repeat, 1);
    assert_int_equal(container_named("lone")->avoid_repeat, 0);
    assert_int_equal(container_named("weighted")->avoid_repeat, 0);
    assert_int_equal(container_named("greedy")->avoid_repeat, 1);
}

TEST(roots_become_regions_round_their_midpoints_in_any_order) {
    compile(
        "parameters: {rpm: {max: 9000}}\ncontainers:\n  engine:\n    by: rpm\n    blend:\n"
        "      - {clip: a.wav, root: 8000}\n      - {clip: a.wav, root: 2000}\n      - {clip: a.wav, root: 4000}\n"
        "      - {clip: a.wav, root: 3000, region: [1, 2, 3, 4]}\n      - a.wav\n      - {clip: b.wav, root: 4000}");
    const bank_container *engine = container_named("engine");
    assert_region(child_of(engine, 0), 5000, 7000, FLT_MAX, FLT_MAX);
    assert_region(child_of(engine, 1), -FLT_MAX, -FLT_MAX, 2500, 3500);
    assert_region(child_of(engine, 2), 2500, 3500, 5000, 7000);
    assert_region(child_of(engine, 3), 1, 2, 3, 4);
    assert_region(child_of(engine, 4), -FLT_MAX, -FLT_MAX, FLT_MAX, FLT_MAX);
    assert_region(child_of(engine, 5), 2500, 3500, 5000, 7000);
}

TEST(a_key_outlasts_edits_elsewhere_and_differs_between_places) {
    compile("containers: {hit: {layers: [{random: [a.wav]}]}}\nevents: {hit: {play: {random: [a.wav]}}}");
    ear_id key = tables->containers[action_of("hit", 0)->target].key;
    assert_int_not_equal(key, tables->containers[child_of(container_named("hit"), 0)->container].key);
    compile("events: {first: {play: {random: [b.wav]}}, hit: {play: {random: [a.wav, b.wav]}}}");
    assert_int_equal(tables->containers[action_of("hit", 0)->target].key, key);
}

TEST(actions_get_their_defaults) {
    compile(
        "containers: {x: a.wav, y: b.wav}\nstates: {g: {s: {transition: 2}}}\nbuses: {b: }\nevents:\n  other:\n"
        "  e:\n    actions:\n      - {stop: X}\n      - {pause: all, event: other, delay: [2, 1]}\n      - {state: s}\n"
        "      - {state: s, over: 0}\n      - {clear_state: g}\n      - {crossfade: [x, y]}\n      - {duck: b, hold: "
        "Sound}");
    assert_true(action_of("e", 0)->event == index_of(NAME_EVENT, "e") && action_of("e", 0)->label == ear_id_of("x"));
    assert_true(action_of("e", 0)->chance == 1 && action_of("e", 0)->seconds == 0);
    assert_true(action_of("e", 1)->event == index_of(NAME_EVENT, "other") && action_of("e", 1)->label == 0);
    assert_true(action_of("e", 1)->delay.low == 1 && action_of("e", 1)->delay.high == 2);
    assert_true(action_of("e", 2)->seconds == 2 && action_of("e", 3)->seconds == 0 &&
                action_of("e", 4)->seconds == 0.5f);
    assert_true(action_of("e", 5)->seconds == 1 &&
                &tables->containers[action_of("e", 5)->target] == container_named("y"));
    assert_true(action_of("e", 6)->hold_sound && action_of("e", 6)->bus == index_of(NAME_BUS, "b"));
    assert_int_equal(tables->events[index_of(NAME_EVENT, "other")].priority, EAR_PRIORITY_MEDIUM);
}

TEST(stream_is_inherited_and_a_resident_use_wins) {
    compile("containers: {song: a.wav, idle: a.wav}\nevents:\n"
            "  music: {play: {layers: [song, b.wav, {clip: c.wav, stream: no}], stream: yes}}\n  sting: {play: b.wav}");
    assert_true(clip_named("a.wav")->stream);
    assert_false(clip_named("b.wav")->stream);
    assert_false(clip_named("c.wav")->stream);
}

TEST(encoding_is_inherited_from_the_settings_and_lossless_wins) {
    compile("settings: {encoding: vorbis}\nevents:\n  one: {play: {layers: [a.wav, b.wav]}}\n"
            "  two: {play: {layers: [b.wav, {clip: c.wav, encoding: vorbis}], encoding: pcm}}");
    assert_true(compiled.clip_files[0].vorbis && !compiled.clip_files[1].vorbis && compiled.clip_files[2].vorbis);
}

TEST(loop_frames_belong_to_the_container_and_not_the_clip) {
    compile("containers: {whole: a.wav, part: {clip: a.wav, loop_frames: [10, 20]}}");
    assert_int_equal(tables->clips_count, 1);
    assert_true(container_named("whole")->loop_start == 0 && container_named("whole")->loop_end == TONE_FRAMES);
    assert_true(container_named("part")->loop_start == 10 && container_named("part")->loop_end == 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_OWN_FOLDER(an_empty_project_has_the_default_settings_a_master_and_the_default_attenuation),
        IN_OWN_FOLDER(a_parameters_range_comes_from_its_source_and_is_read_the_right_way_round),
        IN_OWN_FOLDER(an_open_switch_lists_every_value_that_is_mentioned_and_ranges_are_sorted),
        IN_OWN_FOLDER(an_attenuation_reaches_its_last_key_and_stores_hertz_in_octaves),
        IN_OWN_FOLDER(a_bus_comes_after_its_parent_its_sends_and_the_buses_that_it_sidechains),
        IN_OWN_FOLDER(effects_take_their_defaults_and_states_reach_their_properties),
        IN_OWN_FOLDER(a_container_records_which_inherited_keys_it_sets),
        IN_OWN_FOLDER(avoid_repeat_leaves_a_child_to_pick_and_weights_turn_its_default_off),
        IN_OWN_FOLDER(roots_become_regions_round_their_midpoints_in_any_order),
        IN_OWN_FOLDER(a_key_outlasts_edits_elsewhere_and_differs_between_places),
        IN_OWN_FOLDER(actions_get_their_defaults),
        IN_OWN_FOLDER(stream_is_inherited_and_a_resident_use_wins),
        IN_OWN_FOLDER(encoding_is_inherited_from_the_settings_and_lossless_wins),
        IN_OWN_FOLDER(loop_frames_belong_to_the_container_and_not_the_clip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
