// What a scene may say, and what its mistakes are told as.
#include "base/memory.h"
#include "scene/studio.h"
#include "scene/verbs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/// The one step is on line 6, with its first key in column 6.
static void assert_step_refused(const char *step, const char *message) {
    char text[1024];
    snprintf(text, sizeof text, "duration: 1\nemitters: {car: {}}\nsteps:\n  - {post: tone, as: hum}\n  - %s\n", step);
    assert_int_equal(open_scene(text, NULL), EAR_BAD_DATA);
    assert_contains(said, message);
    if (count_in(said, "error:") != 1)
        fail_msg("%s is one mistake, but gives:\n%s", step, said);
}

TEST(unknown_name_is_placed_and_the_nearest_is_suggested) {
    assert_step_refused("{post: engin}", "scene.yaml:6:12: error: unknown event 'engin'; did you mean 'engine'?");
    assert_step_refused("{post: tick, bus: musik}", "unknown bus 'musik'; did you mean 'music'?");
    assert_step_refused("{post: tick, from: cra}", "unknown emitter 'cra'; did you mean 'car'?");
    assert_step_refused("{post: tick, values: {rmp: 1}}", "unknown parameter or switch 'rmp'; did you mean 'rpm'?");
    assert_step_refused("{stop: humm}", "unknown sound 'humm'; did you mean 'hum'?");
    assert_step_refused("{set: rmp, value: 1 RPM}", "unknown parameter 'rmp'; did you mean 'rpm'?");
    assert_step_refused("{set: rpm, value: 1, scope: carr}", "unknown emitter or sound 'carr'; did you mean 'car'?");
    assert_step_refused("{switch: surfac, value: grass}", "did you mean 'surface'?");
    assert_step_refused("{state: caves}", "did you mean 'cave'?");
    assert_step_refused("{clear_state: plac}", "unknown state group 'plac'; did you mean 'place'?");
    assert_step_refused("{effect: music.lowpass.cutoff_hz, value: 1}", "did you mean 'music.low_pass.cutoff_hz'?");
    assert_step_refused("{listener: me, weight: 1}", "unknown listener 'me'; did you mean 'main'?");
}

TEST(name_of_the_wrong_kind_says_what_it_is) {
    assert_step_refused("{set: surface, value: grass}", "unknown parameter 'surface' (that is a switch)");
    assert_step_refused("{stop: car}", "'car' is an emitter, but 'stop' names a sound");
    assert_step_refused("{post: tick, as: car}", "'car' is an emitter, but 'as' names a sound");
    assert_step_refused("{post: tick, as: all}", "'all' is reserved");
}

TEST(step_has_exactly_one_verb) {
    assert_step_refused("{at: 1, psot: tick}", "scene.yaml:6:13: error: unknown verb 'psot'; did you mean 'post'?");
    assert_step_refused("{at: 1}", "a step needs a verb; the verbs are post, stop,");
    assert_step_refused("{stop: hum, state: cave}", "has both 'stop' and 'state'");
    assert_step_refused("tick", "a step must be a mapping");
    assert_int_equal(open_scene("duration: 1\nsteps: [{bus: music, post: tick}]", NULL), EAR_OK);
}

TEST(key_that_would_do_nothing_is_an_error) {
    assert_step_refused("{stop: hum, fadde: 1}",
                        "6:17: error: unknown key 'fadde' beside 'stop'; did you mean 'fade'?");
    assert_step_refused("{bus: music, mute: true, over: 1}", "'over' needs 'volume_db'");
    assert_step_refused("{post: tick, over: 1}", "'over' needs 'crossfade_from'");
    assert_step_refused("{stop: all, index: 1}", "'index' does not go with 'stop: all'");
    assert_step_refused("{post: tick, every: 1}", "'every' needs 'count'");
    assert_step_refused("{post: tick, count: 2}", "'count' needs 'every'");
    assert_step_refused("{post: tick, offset: [0, 0, 0], position: [0, 0, 0]}", "not both");
    assert_step_refused("{slew: rpm, ease: {}, rate: {}}", "not both");
    assert_step_refused("{update: 0.1}", "needs 'update_rate: 0'");
}

TEST(places_that_contradict_each_other_are_refused_at_the_later) {
    assert_int_equal(
        open_scene("duration: 1\nsteps:\n- post: tick\n  positions: [[1, 0, 0]]\n  position: [2, 0, 0]", NULL),
        EAR_BAD_DATA);
    assert_string_equal(said,
                        "scene.yaml:6:3: error: a sound has one place: give 'position' or 'positions', not both\n");
    assert_step_refused("{post: tick, from: car, offset: [1, 0, 0], positions: [[2, 0, 0]]}",
                        "'offset' or 'positions'");
    assert_step_refused("{post: tick, from: car, point: horn, positions: [[2, 0, 0]]}", "'point' or 'positions'");
    assert_step_refused("{post: tick, from: car, point: horn, position: [2, 0, 0]}", "'point' or 'position'");
    assert_step_refused("{sound: hum, offset: [1, 0, 0], position: [2, 0, 0]}", "'offset' or 'position'");
    assert_int_equal(open_scene("duration: 1\nemitters: {car: {points: {horn: [0, 0, 1]}}}\n"
                                "steps: [{post: tick, from: car, point: horn, offset: [1, 0, 0]}]",
                                NULL),
                     EAR_OK);
}

TEST(missing_key_is_named) {
    assert_step_refused("{set: rpm, over: 1}", "'set' needs 'value'");
    assert_step_refused("{seek: hum}", "'seek' needs 'to'");
    assert_step_refused("{sound: hum}", "'sound' needs at least one of 'volume_db', 'pitch_cents'");
    assert_int_equal(open_scene("steps: []", NULL), EAR_BAD_DATA);
    assert_contains(said, "duration");
}

TEST(wrong_value_is_quoted) {
    assert_step_refused("{at: -1, post: tick}", "'-1'");
    assert_step_refused("{stop: hum, fade: 3 dB}", "'3 dB'");
    assert_step_refused("{set: rpm, value: 3 dB}", "'3 dB'");
    assert_step_refused("{set: rpm, value: .nan}", "'.nan'");
    assert_step_refused("{emitter: car, position: [1, 2]}", "[x, y, z]");
    assert_step_refused("{post: tick, priority: hihg}", "'high'");
}

TEST(one_run_reports_every_error_of_the_scene_and_its_project) {
    assert_int_equal(open_scene("duration: 1\nemitters: {car: {postion: [0, 0, 0]}}\nlisteners: {me: {wight: 1}}\n"
                                "steps: [{post: tock}, {state: caves}]",
                                NULL),
                     EAR_BAD_DATA);
    assert_int_equal(count_in(said, "did you mean"), 4);

    write_text("broken.yaml", "events: {beep: {play: nowhere.wav}}");
    write_text("scene.yaml", "project: broken.yaml\nduration: 1\nsteps: [{post: beep, volme_db: 1}]");
    assert_int_equal(open_scene_file("scene.yaml", NULL), EAR_BAD_DATA);
    assert_contains(said, "nowhere.wav");
    assert_contains(said, "volme_db");
    assert_int_equal(count_in(said, "error:"), 2);
}

TEST(missing_file_is_named_with_its_nearest) {
    write_text("scene.yaml", "project: earshot.yml\nduration: 1");
    assert_int_equal(open_scene_file("scene.yaml", NULL), EAR_BAD_DATA);
    assert_contains(said, "scene.yaml:1:10: error: cannot open the project 'earshot.yml'");
    assert_contains(said, "'earshot.yaml'?");
    assert_int_not_equal(open_scene_file("scena.yaml", NULL), EAR_OK);
    assert_contains(said, "scena.yaml");
    assert_int_not_equal(open_scene_file(".", NULL), EAR_OK);
    assert_contains(said, "directory");
}

TEST(project_is_told_from_a_scene) {
    assert_int_equal(open_scene("duration: 1", NULL), EAR_OK);
    assert_true(ear_is_scene("scene.yaml"));
    assert_false(ear_is_scene("earshot.yaml"));
    assert_false(ear_is_scene("300.wav"));
    assert_false(ear_is_scene("missing.yaml"));
    assert_int_equal(open_scene_file("earshot.yaml", NULL), EAR_BAD_DATA);
    assert_contains(said, "this is a project, not a scene");
    assert_int_equal(open_scene_file(STORED_SCENES "/../../bank/version1/everything.bank", NULL), EAR_BAD_DATA);
    assert_contains(said, "this is a bank, not a scene");
}

TEST(scene_as_people_type_it_sounds_like_a_clean_one) {
    const take *clean = play_text("duration: 0.3\nemitters: {car: {position: [2, 0, 0]}}\n"
                                  "steps: [{at: 0.05, post: engine, from: car, volume_db: -3, values: {rpm: 4000}},\n"
                                  "        {at: 0.15, post: engine, from: car, volume_db: -3}]");
    assert_int_equal(mkdir("my scenes", 0777), 0);
    write_text("my scenes/typed.yaml", "\xef\xbb\xbf# Saved on Windows\r\n---\r\nSteps:\r\n"
                                       "  - &first {At: 50 ms, POST: Engine, From: NO, Volume_dB: \xe2\x88\x92"
                                       "3 dB, values: {RPM: +4000 rpm}}\r\n"
                                       "  - {<<: *first, at: 0.15s, values: }\r\n"
                                       "Emitters:\r\n  no:\r\n    position: [2 m, 0, 0]\r\nListeners:\r\n"
                                       "Duration: 300ms\r\nProject: ..\\earshot.yaml\r\n");
    ear_scene *scene = NULL;
    open_scene_file("my scenes/typed.yaml", &scene);
    const take *typed = play_through(scene);
    assert_int_equal(typed->frame_count, clean->frame_count);
    assert_above(level_db(clean, 1, 0.1, 0.3), -40);
    assert_memory_equal(typed->samples, clean->samples, 2 * sizeof(float) * clean->frame_count);
}

TEST(later_part_plays_on_and_its_errors_have_the_files_lines) {
    const take *played = play_text("duration: 1\nsteps:\n  - {post: tone, as: hum}\n" SCENE_PART_MARKER
                                   "\nsteps:\n  - {at: 0.5, stop: hum}\n");
    assert_int_equal(nth_call(played, EAR_CALL_SOUND_STOP, 0)->frame, RATE / 2);
    assert_int_equal(open_scene("duration: 1\n" SCENE_PART_MARKER "\nsteps:\n" SCENE_PART_MARKER
                                "\nsteps:\n  - {post: tock}\n",
                                NULL),
                     EAR_BAD_DATA);
    assert_contains(said, "scene.yaml:7:12: error: unknown event");
}

/// Writes ASCII text as scene.yaml with other line ends, and as UTF-16 if a byte-order mark is given.
static void save_scene_as(const char *text, const char *line_end, const char *mark) {
    FILE *file = fopen("scene.yaml", "wb");
    assert_non_null(file);
    (void)fputs(mark, file);
    for (; *text; text++)
        for (const char *each = *text == '\n' ? line_end : (const char[]){*text, 0}; *each; each++) {
            const char padded[] = {0, *each, 0};
            (void)fwrite(padded + (*mark != '\xfe'), 1, *mark ? 2 : 1, file);
        }
    assert_int_equal(fclose(file), 0);
}

TEST(parts_are_found_in_any_encoding_with_any_line_ends) {
    static const char *const line_ends[] = {"\n", "\r\n", "\r"}, *const marks[] = {"", "\xff\xfe", "\xfe\xff"};
    static char text[70000];
    static float clean[2 * RATE / 10];
    for (size_t i = 0; i < 9; i++) {
        // The comment puts the first marker across the end of the first 64 KB that are read.
        static const char form[] =
            "project: earshot.yaml\nduration: 0.1\n#%*s\n" SCENE_PART_MARKER
            "\nsteps: [{post: tone, as: hum}]\n" SCENE_PART_MARKER "\nsteps: [{at: 0.05, stop: %s}]\n";
        int padding = (i / 3 ? 32768 : 65536) - 48;
        (void)snprintf(text, sizeof text, form, padding, "", "hum");
        save_scene_as(text, line_ends[i % 3], marks[i / 3]);
        ear_scene *scene = NULL;
        assert_true(ear_is_scene("scene.yaml"));
        assert_int_equal(open_scene_file("scene.yaml", &scene), EAR_OK);
        const take *played = play_through(scene);
        assert_int_equal(nth_call(played, EAR_CALL_SOUND_STOP, 0)->frame, RATE / 20);
        assert_above(level_db(played, 0, 0, 0.05), -40);
        if (i == 0)
            memcpy(clean, played->samples, sizeof clean);
        assert_memory_equal(played->samples, clean, sizeof clean);

        (void)snprintf(text, sizeof text, form, padding, "", "him");
        save_scene_as(text, line_ends[i % 3], marks[i / 3]);
        assert_int_equal(open_scene_file("scene.yaml", NULL), EAR_BAD_DATA);
        assert_contains(said, "scene.yaml:7:26: error:");
    }
}

TEST(limits_are_refused_by_name) {
    assert_step_refused("{post: tick, every: 0, count: 10000000}", "the limit of 10000000 steps");
    assert_int_equal(open_scene("duration: 1e7", NULL), EAR_BAD_DATA);
    assert_int_equal(open_scene("duration: 1\nlisteners: {a: , b: , c: , d: , e: , f: , g: , h: , i: }", NULL),
                     EAR_BAD_DATA);
    assert_contains(said, "at most 8 listeners");

    char text[1024] = "{post: tick, positions: [";
    for (int i = 0; i <= EAR_MAX_POSITIONS; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "[0,0,0]%s", i < EAR_MAX_POSITIONS ? "," : "]}");
    assert_step_refused(text, "at most 64");

    assert_int_equal(truncate("scene.yaml", (off_t)SCENE_MAX_BYTES + 1), 0);
    assert_int_equal(open_scene_file("scene.yaml", NULL), EAR_BAD_DATA);
    assert_contains(said, "the limit of 1024 MB");
}

static void *allocate_some(void *user, size_t size) {
    return (*(int *)user)-- == 0 ? NULL : malloc(size);
}

static void release(void *user, void *memory) {
    (void)user;
    free(memory);
}

TEST(each_allocation_failing_in_turn_is_reported) {
    write_text("small.yaml",
               "settings: {max_real_voices: 1, max_virtual_voices: 1}\nevents: {tick: {play: impulse.wav}}");
    write_text("scene.yaml",
               "project: small.yaml\nduration: 1\nemitters: {car: {}}\nsteps: [{post: tick, from: car, as: click}]");
    int failures = 0;
    for (int left = -1; left < 0; failures++) {
        left = failures;
        said[0] = 0;
        ear_scene *scene = NULL;
        ear_engine_config config = {
            .allocator = {allocate_some, release, &left}, .logger = test_logger, .offline = true};
        ear_result result = ear_scene_open("scene.yaml", &(ear_scene_options){.config = config}, &scene);
        assert_int_equal(result, scene ? EAR_OK : EAR_OUT_OF_MEMORY);
        assert_true(scene || strstr(said, "memory"));
        ear_scene_close(scene);
    }
    assert_above(failures, 5);
}

TEST(too_many_written_steps_are_refused_before_any_is_parsed) {
    // Each of these steps would be an error, and the list within the first is not steps.
    char hundred[100 * 4 + 1] = "";
    for (size_t i = 0; i < 100; i++)
        memcpy(hundred + 4 * i, "- x\n", sizeof "- x\n");
    write_repeated("scene.yaml",
                   "project: earshot.yaml\nduration: 1\nsteps:\n- positions:\n  - x\n" SCENE_PART_MARKER "\nsteps:\n",
                   hundred, SCENE_MAX_STEPS / 100, "");
    assert_int_equal(open_scene_file("scene.yaml", NULL), EAR_BAD_DATA);
    assert_string_equal(
        said, "scene.yaml:10000007:1: error: the scene passes the limit of 10000000 steps, repeats included\n");
}

static void *allocate_little(void *user, size_t size) {
    (void)user;
    return size < 32 << 20 ? malloc(size) : NULL;
}

TEST(repeats_take_no_memory_until_every_part_is_known_to_fit) {
    open_scene("duration: 1\nsteps: [{post: tick, every: 0, count: 10000000}]\n" SCENE_PART_MARKER
               "\nsteps: [{post: tick}]",
               NULL);
    ear_scene *scene;
    ear_scene_options options = {.config = {.allocator = {allocate_little, release}, .logger = test_logger}};
    assert_int_equal(ear_scene_open("scene.yaml", &options, &scene), EAR_BAD_DATA);
    assert_contains(said, "scene.yaml:5:9: error: the scene passes the limit");
}

TEST(slip_that_is_hard_to_see_is_named) {
    assert_step_refused("{at:1, post: tick}", "put a space after the colon");
    assert_step_refused("{post:tick}", "put a space after the colon");
    assert_step_refused("{post: tick\xc2\xa0}", "it has an invisible character, U+00A0; did you mean 'tick'?");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unknown_name_is_placed_and_the_nearest_is_suggested),
        cmocka_unit_test(name_of_the_wrong_kind_says_what_it_is),
        cmocka_unit_test(step_has_exactly_one_verb),
        cmocka_unit_test(key_that_would_do_nothing_is_an_error),
        cmocka_unit_test(places_that_contradict_each_other_are_refused_at_the_later),
        cmocka_unit_test(missing_key_is_named),
        cmocka_unit_test(wrong_value_is_quoted),
        cmocka_unit_test(one_run_reports_every_error_of_the_scene_and_its_project),
        cmocka_unit_test(missing_file_is_named_with_its_nearest),
        cmocka_unit_test(project_is_told_from_a_scene),
        cmocka_unit_test(scene_as_people_type_it_sounds_like_a_clean_one),
        cmocka_unit_test(later_part_plays_on_and_its_errors_have_the_files_lines),
        cmocka_unit_test(parts_are_found_in_any_encoding_with_any_line_ends),
        cmocka_unit_test(limits_are_refused_by_name),
        cmocka_unit_test(each_allocation_failing_in_turn_is_reported),
        cmocka_unit_test(too_many_written_steps_are_refused_before_any_is_parsed),
        cmocka_unit_test(repeats_take_no_memory_until_every_part_is_known_to_fit),
        cmocka_unit_test(slip_that_is_hard_to_see_is_named),
    };
    return RUN_IN_STUDIO(tests);
}
