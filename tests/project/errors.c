// Mistakes in a project, and what is said of them.
#include "fixture.h"

#include <earshot/project.h>

typedef const char *const mistake[2];

static void assert_refused(const mistake *cases, size_t count) {
    for (size_t i = 0; i < count; i++) {
        assert_contains(errors_of(cases[i][0]), cases[i][1]);
        if (compiled.reader.error_count != 1)
            fail_msg("one mistake gave more errors:\n%s", said);
    }
}

TEST(an_unknown_name_key_or_file_suggests_the_nearest) {
    static const mistake cases[] = {
        {"event: {}", "1:1: error: unknown key 'event' in a project; did you mean 'events'?"},
        {"buses: {music: , b: {parent: musik}}", "1:30: error: unknown bus 'musik'; did you mean 'music'?"},
        {"buses: {café: , b: {parent: cafe\xcc\x81}}", "did you mean 'café', whose accents are other Unicode"},
        {"events: {e: {plya: a.wav}}", "did you mean 'play'?"},
        {"events: {e: {plya: a.wav, bus: master}}", "did you mean 'play'?"},
        {"events: {e: {play: {radnom: [a.wav]}}}", "did you mean 'random'?"},
        {"events: {e: {play: {layers: [a.wav, a.wva]}}}", "'a.wva': No such file or directory; did you mean 'a.wav'?"},
        {"events: {e: {play: {clip: a.wav, attenuation: defualt}}}", "did you mean 'default'?"},
        {"switches: {s: {values: [grass], default: gras}}", "did you mean 'grass'?"},
        {"buses: {b: {effects: [{type: lowpass}]}}", "did you mean 'low_pass'?"},
        {"buses: {b: {effects: [{type: delay}]}}\nstates: {g: {s: {effects: {b.delay.tim: 1}}}}", "'b.delay.time'?"},
        {"switches: {surface: }\nevents: {e: {set: surface, value: 1}}",
         "unknown parameter 'surface'; that is a switch"},
        {"events: {e: {play: click}}", "a clip's path needs its extension"},
        {"events: {e: {play: \"ui\\new.wav\"}}", "use single quotes"},
    };
    assert_refused(cases, COUNT_OF(cases));
}

TEST(a_name_is_unique_has_no_dot_and_is_not_reserved) {
    static const mistake cases[] = {
        {"events: {a.b: }", "a name has no dot"},
        {"containers: {ALL: a.wav}", "'ALL' cannot name a container: it is reserved"},
        {"attenuations: {none: }", "it is reserved"},
        {"attenuations: {Default: }", "it is reserved"},
        {"events: {'': }", "it is empty"},
        {"parameters: {speed: }\nswitches: {Speed: }",
         "2:12: error: 'Speed' is defined twice; earshot.yaml:1 has the parameter"},
        {"states: {g: {calm: }, h: {calm: }}", "'calm' is defined twice"},
        {"switches: {s: {values: [x, X]}}", "listed twice"},
        {"buses: {b: {effects: [{type: peak}, {type: peak}]}}", "two effects called 'peak'"},
    };
    assert_refused(cases, COUNT_OF(cases));
}

TEST(two_names_with_one_id_are_refused) {
    static const mistake cases[] = {
        {"events: {b3b828bb3655e2a7: , bf13eaba83dea434: }", "has the same id as"},
        {"switches: {s: {values: [b3b828bb3655e2a7], default: bf13eaba83dea434}}", "has the same id as"},
        {"buses: {b3b828bb3655e2a7: , b: {parent: bf13eaba83dea434}}", "unknown bus"},
    };
    assert_int_equal(ear_id_of("b3b828bb3655e2a7"), ear_id_of("bf13eaba83dea434"));
    assert_refused(cases, COUNT_OF(cases));
}

TEST(a_cycle_lists_its_members) {
    static const mistake cases[] = {
        {"buses: {x: {parent: y}, y: {parent: z}, z: {parent: y}}", "next: y -> z -> y"},
        {"buses: {x: {sends: [{to: y}]}, y: {parent: x}}", "x -> y -> x"},
        {"buses: {x: , master: {sends: [{to: x}]}}", "master -> x -> master"},
        {"buses: {x: {parent: y, effects: [{type: compressor, sidechain: y}]}, y: }", "x -> y -> x"},
        {"containers: {x: y, y: {layers: [{random: [z]}]}, z: {use: y}}", "a cycle of containers: y -> z -> y"},
        {"containers: {x: x}", "x -> x"},
    };
    assert_refused(cases, COUNT_OF(cases));
    compile("buses: {x: }\nevents: {e: {play: {clip: a.wav, sends: [{to: x}]}, bus: x}}");
}

TEST(keys_that_do_not_go_together_are_refused) {
    static const mistake cases[] = {
        {"events: {e: {play: a.wav, stop: all}}", "cannot have both 'play' and 'stop'"},
        {"events: {e: {play: a.wav, actions: []}}", "'play' does not apply to an event with 'actions'"},
        {"events: {e: {bus: master}}", "an action needs one of play, stop"},
        {"events: {e: {pause: all, fade: 1}}", "'fade' does not apply"},
        {"events: {e: {play: a.wav, loop: true}}", "'loop' belongs to the container"},
        {"events: {e: {stop: all, scope: this_sound}}", "must be all or this_emitter"},
        {"parameters: {p: }\nevents: {e: {set: p}}", "needs 'value'"},
        {"events: {e: a.wav}", "as in {play: a.wav}"},
        {"events: {e: {play: [a.wav]}}", "say how they play"},
        {"events: {e: {play: }}", "not nothing"},
        {"events: {e: {play: '*.wav'}}", "belongs in a list"},
        {"events: {e: {crossfade: x}}", "[FROM, TO]"},
        {"containers: {x: {layers: [{clip: a.wav, weight: 2}]}}", "'weight' does not apply"},
        {"containers: {x: {clip: a.wav, sends: [{to: master, pre_fader: yes}]}}", "'pre_fader' does not apply"},
        {"containers: {x: {blend: [{clip: a.wav, root: 1}, {clip: a.wav, root: 2}]}}", "needs 'by'"},
        {"parameters: {p: }\nbuses: {b: {curves: [{parameter: p, pitch_cents: [[0, 0]]}]}}",
         "'pitch_cents' does not apply"},
        {"parameters: {p: }\nbuses: {b: {curves: [{parameter: p}]}}", "no curve beside it"},
        {"parameters: {p: {ease: {up: 1}, rate: {up: 1}}}", "both 'ease' and 'rate'"},
        {"buses: {master: {parent: master}}", "master is the output"},
        {"project: earshot.yaml\nsteps: []", "it is a scene"},
        {"just words", "a project must be a mapping"},
    };
    assert_refused(cases, COUNT_OF(cases));
}

TEST(numbers_out_of_range_are_refused) {
    static const mistake cases[] = {
        {"buses: {b: {ducks: {master: 6}}}", "ducks: '6' is out of range"},
        {"buses: {b: {effects: [{type: delay, feedback: 1}]}}", "from 0 to 0.99"},
        {"events: {e: {play: a.wav, chance: 50}}", "from 0 to 1"},
        {"events: {e: {play: {clip: a.wav, loop_frames: [0, 4801]}}}", "from 0 to 4800 frames"},
        {"events: {e: {play: {clip: a.wav, loop_frames: [5, 5]}}}", "START before END"},
        {"parameters: {p: {min: 20}}", "give max too"},
        {"parameters: {p: {unit: RPM, max: 9 kHz}}", "wrong unit"},
        {"parameters: {p: }\ncontainers: {x: {by: p, blend: [{clip: a.wav, region: [0, 2, 1, 3]}]}}", "must not fall"},
        {"parameters: {p: }\ncontainers: {x: {follow: p, blend: [{clip: a.wav, root: 0}]}}", "above 0"},
        {"settings: {max_real_voices: 0}", "out of range"},
    };
    assert_refused(cases, COUNT_OF(cases));
}

TEST(one_run_reports_errors_in_every_section_and_in_the_audio) {
    write_text("empty.wav", "");
    errors_of("settings: {limiter: 2}\nbuses: {b: {parent: nowhere}}\nstates: {g: {s: {mode: up}}}\n"
              "events:\n  e: {play: empty.wav, fade: x}\n  f: {play: {layers: [lost.wav, {clip: a.wav, pan: 3}]}}");
    assert_int_equal(compiled.reader.error_count, 7);
}

TEST(a_mistake_that_aliases_repeat_is_reported_once) {
    errors_of("buses: {x: &wrong {volum: 1}, y: *wrong, z: {<<: *wrong}}");
    assert_int_equal(compiled.reader.error_count, 1);
}

TEST(a_newer_format_is_refused_by_name_and_nothing_else_is_said) {
    assert_int_equal(compile_text("music: {}\nearshot: 2"), EAR_UNSUPPORTED);
    assert_contains(said, "format version 2");
    assert_int_equal(compiled.reader.error_count, 1);
}

TEST(a_failed_load_gives_no_bank_and_says_why) {
    ear_bank *bank = (ear_bank *)state;
    assert_int_equal(ear_project_load("none.yaml", &(ear_bank_options){.logger = test_logger}, &bank), EAR_IO_ERROR);
    assert_null(bank);
    assert_contains(said, "none.yaml: error: cannot read it: No such file");
    assert_int_equal(ear_project_load(NULL, NULL, &bank), EAR_INVALID);
}

TEST(a_name_with_an_invisible_end_is_refused) {
    assert_contains(errors_of("events: {door\xc2\xa0: }"), "ends with an invisible character");
    assert_contains(errors_of("buses: {\xe2\x80\x8bmusic: }"), "ends with an invisible character");
    compile("events: {la\xc2\xa0nuit: }");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_OWN_FOLDER(an_unknown_name_key_or_file_suggests_the_nearest),
        IN_OWN_FOLDER(a_name_is_unique_has_no_dot_and_is_not_reserved),
        IN_OWN_FOLDER(two_names_with_one_id_are_refused),
        IN_OWN_FOLDER(a_cycle_lists_its_members),
        IN_OWN_FOLDER(keys_that_do_not_go_together_are_refused),
        IN_OWN_FOLDER(numbers_out_of_range_are_refused),
        IN_OWN_FOLDER(one_run_reports_errors_in_every_section_and_in_the_audio),
        IN_OWN_FOLDER(a_mistake_that_aliases_repeat_is_reported_once),
        IN_OWN_FOLDER(a_newer_format_is_refused_by_name_and_nothing_else_is_said),
        IN_OWN_FOLDER(a_failed_load_gives_no_bank_and_says_why),
        IN_OWN_FOLDER(a_name_with_an_invisible_end_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
