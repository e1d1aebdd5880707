// Each piece of advice is given where it is due, and not where it is not.
#include "project/advice.h"

#include "fixture.h"

static const char *advice_on(const char *text) {
    compile(text);
    assert_int_equal(ear_project_advise(&compiled), EAR_OK);
    ear_reader_log(&compiled.reader, &test_logger);
    return said;
}

#define assert_no_advice(text) assert_string_equal(advice_on(text), "")

TEST(a_state_that_omits_what_a_sibling_sets) {
    advice_on(
        "buses: {x: }\nparameters: {p: }\nstates:\n  g:\n    loud: {buses: {x: 3}, parameters: {p: 1}}\n    calm:");
    assert_contains(said, "earshot.yaml:6:5: warning: the state 'calm' omits the bus 'x', the parameter 'p'");
    assert_lacks(said, "'loud'");
    assert_no_advice(
        "buses: {x: }\nstates: {g: {loud: {mode: offset, buses: {x: 3}}, calm: }, h: {other: {buses: {x: 1}}}}");
}

TEST(ducks_that_nothing_triggers) {
    assert_contains(advice_on("buses:\n  music:\n  voice: {ducks: {music: -6}}"),
                    "earshot.yaml:3:11: warning: no action triggers the ducks of 'voice'");
    assert_contains(advice_on("buses: {music: }\nevents: {e: {duck: music}}"), "the bus 'music' has no ducks");
    assert_no_advice("buses: {music: , voice: {ducks: {music: -6}}}\nevents: {e: {duck: voice}}");
}

TEST(an_action_that_can_match_nothing) {
    advice_on("containers: {song: a.wav}\nevents:\n  start: {play: song}\n  end: {stop: song}\n"
              "  inner: {actions: [{play: {layers: [song]}}, {pause: song}]}");
    assert_contains(said,
                    "earshot.yaml:4:8: warning: this action can match nothing: the event 'end' never plays 'song'");
    assert_contains(said, "the event 'inner' never plays 'song'");
    assert_no_advice("containers: {song: a.wav}\nevents:\n  start: {play: {use: song, pan: 1}}\n"
                     "  end: {actions: [{stop: song, event: start}, {resume: all, event: start}]}");
}

TEST(a_write_that_the_engine_ignores) {
    advice_on(
        "parameters: {far: {source: distance}}\nswitches: {s: {driven_by: far, ranges: {x: 0}}, t: {driven_by: far}}\n"
        "events: {e: {actions: [{set: far, value: 1}, {switch: s, value: x}]}}");
    assert_contains(said, "the engine works out the parameter 'far'");
    assert_contains(said, "a parameter drives the switch 's'");
    assert_contains(said, "the switch 't' has no ranges");
}

TEST(a_switch_value_with_no_case) {
    assert_contains(advice_on("switches: {s: {values: [x, y]}}\nevents: {e: {play: {switch: s, cases: {x: a.wav}}}}"),
                    "earshot.yaml:2:21: warning: there is no case and no default for 'y'");
    assert_no_advice("switches: {s: {values: [x, y]}}\nevents: {e: {play: {switch: s, default: a.wav}}}");
    assert_no_advice(
        "switches: {s: {values: [x, y]}}\nevents: {e: {play: {switch: s, cases: {x: a.wav, y: {layers: []}}}}}");
}

#define BLEND(children) "parameters: {p: {max: 100}}\nevents: {e: {play: {by: p, blend: [" children "]}}}"

TEST(a_gap_within_a_blend_but_not_silence_at_its_ends) {
    assert_contains(advice_on(BLEND("{clip: a.wav, region: [0, 0, 20, 30]}, {clip: a.wav, level: [[40, 0], [50, 1]]}")),
                    "nothing sounds while 'p' is from 30 to 40");
    assert_contains(
        advice_on(BLEND("{clip: a.wav, region: [0, 0, 20, 30]}, {clip: a.wav, region: [30, 40, 100, 100]}")),
        "dips to silence where 'p' is 30");
    assert_contains(advice_on(BLEND("{clip: a.wav, region: [100, 110, 120, 130]}")), "silent over the whole range");
    assert_no_advice(BLEND("{clip: a.wav, region: [10, 20, 30, 30]}, {clip: a.wav, region: [30, 30, 60, 70]}"));
    assert_no_advice(BLEND("{clip: a.wav, root: 10}, {clip: a.wav, root: 50}"));
}

#define ENGINE(range, children) \
    "parameters: {rpm: {" range "}}\nevents: {e: {play: {by: rpm, follow: rpm, blend: [" children "]}}}"

TEST(a_layer_heard_beyond_its_follow_range) {
    assert_contains(advice_on(ENGINE("max: 8000", "{clip: a.wav, root: 1000}, {clip: a.wav, root: 5000}")),
                    "over-stretched: it is heard where 'rpm' is 4000, 2400 cents from its root of 1000");
    assert_no_advice(ENGINE("max: 8000", "{clip: a.wav, root: 2000}, {clip: a.wav, root: 4000}"));
    assert_contains(advice_on(ENGINE("min: 500, max: 4000", "{clip: a.wav, root: 2000}")), "'rpm' is 500");
}

TEST(a_loop_whose_seam_clicks) {
    write_tone("a.wav", (tone_options){.frame_count = TONE_FRAMES + 24});
    assert_contains(advice_on("events:\n  once: {play: a.wav}\n  e: {play: {layers: [a.wav], loop: true}}"),
                    "earshot.yaml:3:23: warning: the loop of 'a.wav' clicks");
    assert_no_advice("events: {e: {play: {clip: a.wav, loop: true, loop_frames: [24, 4824]}}}");
    assert_no_advice("events: {e: {play: {layers: [{sequence: [a.wav]}, {clip: a.wav, loop: no}], loop: true}}}");
}

TEST(a_curve_that_is_still_loud_at_max_distance) {
    assert_contains(advice_on("attenuations:\n  near: {max_distance: 16}"),
                    "earshot.yaml:2:3: warning: the attenuation 'near' is still at -18 dB");
    assert_no_advice("attenuations: {near: {max_distance: 16, volume_db: [[0, 0], [16, -60]]}}");
}

TEST(clips_and_containers_that_nothing_plays) {
    write_tone("old/take.wav", (tone_options){0});
    write_text("notes.txt", "");
    advice_on("containers:\n  spare: b.wav\nevents: {e: {play: {random: [{clip: a.wav, weight: 0}]}}}");
    assert_contains(said, "earshot.yaml:2:3: warning: nothing plays the container 'spare'");
    assert_contains(said, "earshot.yaml:2:10: warning: the clip 'b.wav' is unused");
    assert_contains(said, "the clip 'old/take.wav' is unused");
    assert_contains(said, "every child has a weight of 0");
    assert_int_equal(compiled.reader.diagnostic_count, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_OWN_FOLDER(a_state_that_omits_what_a_sibling_sets),
        IN_OWN_FOLDER(ducks_that_nothing_triggers),
        IN_OWN_FOLDER(an_action_that_can_match_nothing),
        IN_OWN_FOLDER(a_write_that_the_engine_ignores),
        IN_OWN_FOLDER(a_switch_value_with_no_case),
        IN_OWN_FOLDER(a_gap_within_a_blend_but_not_silence_at_its_ends),
        IN_OWN_FOLDER(a_layer_heard_beyond_its_follow_range),
        IN_OWN_FOLDER(a_loop_whose_seam_clicks),
        IN_OWN_FOLDER(a_curve_that_is_still_loud_at_max_distance),
        IN_OWN_FOLDER(clips_and_containers_that_nothing_plays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
