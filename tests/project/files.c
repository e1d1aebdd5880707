// Includes, paths and patterns; and what a load tells a watcher and keeps for the next.
#include "fixture.h"

#include "bank/bank.h"

#include <earshot/project.h>

#include <stdio.h>

static void write_tones(const char *const *paths, size_t count) {
    for (size_t i = 0; i < count; i++)
        write_tone(paths[i], (tone_options){.frame_count = 10});
}

TEST(names_are_shared_between_files_and_paths_are_each_files_own) {
    write_tone("cars/red car/v8.wav", (tone_options){0});
    write_text("cars/red.yaml", "include: ../common.yaml\nsettings: {limiter: off}\nstates: {g: {fast: }}\n"
                                "containers: {v8: {layers: ['.\\red car\\v8.wav']}}");
    write_text("common.yaml", "buses: {cars: }");
    compile("include: [cars/*.yaml, common.yaml]\nsettings: {steal_fade: 1}\nstates: {G: {slow: }}\n"
            "events: {e: {play: v8, bus: cars}}");
    assert_string_equal(clip_name_of(child_of(container_named("v8"), 0)), "cars/red car/v8.wav");
    assert_true(!tables->settings->limiter && tables->settings->steal_fade == 1);
    assert_true(tables->groups_count == 1 && tables->states_count == 2);
}

TEST(a_name_or_a_setting_in_two_files_names_both) {
    write_text("more.yaml", "settings: {Limiter: on}\nbuses: {master: }");
    errors_of("include: more.yaml\nsettings: {limiter: off}\nbuses: {master: }");
    assert_contains(said, "more.yaml:1:12: error: 'Limiter' is given twice; earshot.yaml:2");
    assert_contains(said, "more.yaml:2:9: error: 'master' is defined twice; earshot.yaml:3");
}

TEST(a_cycle_of_includes_is_an_error_but_a_pattern_may_match_its_own_file) {
    write_text("more.yaml", "include: ./earshot.yaml");
    assert_contains(errors_of("include: more.yaml"), "a cycle of includes: earshot.yaml -> more.yaml -> earshot.yaml");
    write_text("more.yaml", "events: {e: }");
    compile("include: '*.yaml'");
    assert_int_equal(tables->events_count, 1);
}

TEST(a_file_that_does_not_parse_does_not_make_its_names_unknown) {
    write_text("more.yaml", "buses: {music: ");
    assert_lacks(errors_of("include: more.yaml\nevents: {e: {play: a.wav, bus: music}}"), "unknown bus");
}

TEST(a_pattern_gives_its_files_in_natural_order_with_its_keys_on_each) {
    static const char *const paths[] = {"s/step1.WAV",   "s/Step2.wav", "s/step010.wav",        "s/step11.wav",
                                        "s/._step3.wav", "s/stop.wav",  "s/step5.wav/inner.wav"};
    write_tones(paths, COUNT_OF(paths));
    compile("containers:\n  bare: {sequence: [s/step*.wav]}\n  keyed: {random: {clip: s/*p1*, weight: 3}}\n"
            "  deep: {layers: ['**/i*.wav']}");
    assert_int_equal(container_named("bare")->children.count, 4);
    for (uint32_t i = 0; i < 4; i++)
        assert_string_equal(clip_name_of(child_of(container_named("bare"), i)), paths[i]);
    assert_true(container_named("keyed")->children.count == 2 && child_of(container_named("keyed"), 1)->weight == 3);
    assert_string_equal(clip_name_of(child_of(container_named("deep"), 0)), "s/step5.wav/inner.wav");
    assert_contains(errors_of("containers: {x: {random: [s/jump*.wav]}}"), "'s/jump*.wav' matches no file");
}

TEST(only_a_written_star_is_special) {
    write_tone("game [*]/x[1]?.wav", (tone_options){0});
    write_tone("game [other]/x[1]?.wav", (tone_options){0});
    write_text("game [*]/earshot.yaml", "containers: {x: {layers: ['x[1]?*']}}");
    assert_int_equal(compile_file("game [*]/earshot.yaml"), EAR_OK);
    assert_int_equal(container_named("x")->children.count, 1);
    assert_string_equal(clip_name_of(child_of(container_named("x"), 0)), "x[1]?.wav");
}

TEST(a_file_is_stored_once_however_it_is_named) {
    assert_int_equal(shell("mkdir sub && ln -s a.wav link.wav"), 0);
    compile("containers: {x: {layers: [a.wav, ./a.wav, sub/../a.wav, link.wav, {clip: a.wav, pan: 1}]}}");
    assert_int_equal(tables->clips_count, 1);
}

static void note_touch(void *user, const char *path, touched_kind kind) {
    (void)user;
    ear_log(&test_logger, EAR_LOG_INFO, path, "%s",
            kind == TOUCHED_YAML   ? "yaml"
            : kind == TOUCHED_CLIP ? "clip"
                                   : "folder");
}

TEST(a_failed_load_tells_of_every_file_and_folder_that_could_mend_it) {
    write_text("earshot.yaml", "include: lost.yaml\ncontainers: {x: {layers: [lost.wav, steps/*.wav]}}");
    project source;
    assert_int_equal(ear_project_open(&source, "earshot.yaml", &(project_options){.touch = note_touch}), EAR_BAD_DATA);
    ear_project_close(&source);
    assert_string_equal(
        said, "earshot.yaml: note: yaml\nlost.yaml: note: yaml\nlost.wav: note: clip\nsteps/: note: folder\n");
}

TEST(a_cache_keeps_unchanged_clips_through_a_broken_edit_and_rereads_changed_ones) {
    static const char text[] = "containers: {x: {layers: [a.wav, b.wav]}}";
    compile(text);
    clip_cache cache = {0};
    project source;
    project_options options = {.cache = &cache};
    assert_int_equal(ear_project_open(&source, "earshot.yaml", &options), EAR_OK);
    // A mark that decoding the file again would wipe.
    *(int16_t *)source.clip_files[0].audio->samples = 77;
    ear_project_close(&source);
    write_text("earshot.yaml", "containers: {x: {layrs: [a.wav, b.wav]}}");
    assert_int_equal(ear_project_open(&source, "earshot.yaml", &options), EAR_BAD_DATA);
    ear_project_close(&source);
    write_text("earshot.yaml", text);
    write_tone("b.wav", (tone_options){.frame_count = 99});
    assert_int_equal(ear_project_open(&source, "earshot.yaml", &options), EAR_OK);
    assert_int_equal(*(int16_t *)source.clip_files[0].audio->samples, 77);
    assert_true(source.tables.clips[1].frame_count == 99 && cache.count == 2);
    ear_project_close(&source);
    ear_clip_cache_clear(&cache);
}

TEST(long_streams_stay_on_disk_and_are_decoded_side_by_side) {
    enum { FRAMES = AUDIO_SPOOL_BYTES / sizeof(float) + 1000 };
    write_tone("a.wav", (tone_options){SF_FORMAT_WAV | SF_FORMAT_FLOAT, .frame_count = FRAMES});
    assert_int_equal(shell("cp a.wav b.wav"), 0);
    compile("events: {e: {play: {layers: [a.wav, {clip: b.wav, stream: false}], stream: true}}}");
    const audio_file *streamed = compiled.clip_files[0].audio, *resident = compiled.clip_files[1].audio;
    assert_true(streamed->spooled_size && !resident->spooled_size);
    assert_memory_equal(streamed->samples, resident->samples, FRAMES * sizeof(float));
    ear_bank *bank;
    assert_int_equal(ear_project_load("earshot.yaml", NULL, &bank), EAR_OK);
    const clip *opened = ear_bank_clips(bank);
    assert_true(opened->source && opened->frame_count == FRAMES && opened->resident_frame_count < FRAMES / 4);
    assert_memory_equal(opened->samples, resident->samples, opened->resident_frame_count * sizeof(float));
    ear_bank_close(bank);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_OWN_FOLDER(names_are_shared_between_files_and_paths_are_each_files_own),
        IN_OWN_FOLDER(a_name_or_a_setting_in_two_files_names_both),
        IN_OWN_FOLDER(a_cycle_of_includes_is_an_error_but_a_pattern_may_match_its_own_file),
        IN_OWN_FOLDER(a_file_that_does_not_parse_does_not_make_its_names_unknown),
        IN_OWN_FOLDER(a_pattern_gives_its_files_in_natural_order_with_its_keys_on_each),
        IN_OWN_FOLDER(only_a_written_star_is_special),
        IN_OWN_FOLDER(a_file_is_stored_once_however_it_is_named),
        IN_OWN_FOLDER(a_failed_load_tells_of_every_file_and_folder_that_could_mend_it),
        IN_OWN_FOLDER(a_cache_keeps_unchanged_clips_through_a_broken_edit_and_rereads_changed_ones),
        IN_OWN_FOLDER(long_streams_stay_on_disk_and_are_decoded_side_by_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
