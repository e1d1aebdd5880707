// Hot reload.
#include "studio.h"
#include "support/eventually.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define EVENTS "events: {hum: {play: {clip: level.wav, loop: true}, bus: music}}\n"
#define LOUD "buses: {music: {volume_db: 0}}\n" EVENTS
#define QUIET "buses: {music: {volume_db: -20}}\n" EVENTS

static ear_watch_info status(void) {
    ear_watch_info info;
    ear_watch_get(the.watch, &info);
    return info;
}

static ear_sound hum(void) {
    return ear_post(the.engine, ear_id_of("hum"), NULL);
}

TEST(a_watch_that_starts_in_the_middle_of_a_save_drops_no_bus) {
    studio_play("buses: {music: {volume_db: -6}}");
    write_text("earshot.yaml", "");
    the.now = 100;
    the.watch = ear_watch_create(the.engine, "earshot.yaml", &(ear_watch_options){.logger = test_logger});
    studio_wait(1);
    assert_near(studio_bus("music").volume_db, -6, 0);
    write_text("earshot.yaml", "buses: {music: {volume_db: -7}}");
    studio_wait(0.5);
    assert_near(studio_bus("music").volume_db, -7, 0);
}

TEST(a_saved_edit_is_heard_by_a_sound_that_plays_on) {
    studio_watch(LOUD);
    ear_sound sound = hum();
    studio_wait(5);
    assert_int_equal(status().loads, 1);
    assert_near(studio_hear(), 0.25, 1e-4);
    write_text("earshot.yaml", QUIET);
    studio_wait(0.5);
    assert_near(studio_hear(), 0.025, 1e-4);
    assert_int_equal(ear_sound_get(the.engine, sound, NULL), EAR_OK);
    assert_int_equal(status().loads, 2);
}

TEST(a_save_by_moving_the_old_file_away_shows_no_error) {
    studio_watch(LOUD);
    assert_int_equal(rename("earshot.yaml", "earshot.yaml~"), 0);
    studio_wait(0.4);
    write_text("new", QUIET);
    assert_int_equal(rename("new", "earshot.yaml"), 0);
    studio_wait(0.5);
    assert_near(studio_bus("music").volume_db, -20, 0);
    assert_null(strstr(said, "error"));
}

TEST(a_save_that_empties_the_file_first_never_plays_an_empty_project) {
    studio_watch(LOUD);
    write_text("earshot.yaml", "");
    studio_wait(2);
    for (const char *part = "buses:\n"; *part; part++) {
        write_text("earshot.yaml", part);
        studio_wait(0.1);
    }
    assert_int_equal(status().loads, 1);
    write_text("earshot.yaml", QUIET);
    studio_wait(0.5);
    assert_int_equal(status().loads, 2);
}

TEST(a_broken_edit_is_told_once_and_the_last_good_version_plays_on) {
    studio_watch(QUIET);
    hum();
    write_text("earshot.yaml", "buses: {music: {volume: 0}}\n" EVENTS);
    studio_wait(5);
    ear_watch_info info = status();
    assert_true(info.broken);
    assert_int_equal(info.loads, 2);
    assert_contains(info.errors, "earshot.yaml:1:17: error:");
    assert_contains(said, info.errors);
    assert_near(studio_hear(), 0.025, 1e-4);
    write_text("earshot.yaml", LOUD);
    studio_wait(0.5);
    assert_false(status().broken || status().errors[0]);
    assert_near(studio_hear(), 0.25, 1e-4);
}

TEST(a_saved_clip_is_heard_from_the_next_post) {
    studio_watch(LOUD);
    ear_sound before = hum();
    write_level("new.wav", 0.5f);
    assert_int_equal(rename("new.wav", "level.wav"), 0);
    studio_wait(0.5);
    assert_near(studio_hear(), 0.25, 1e-4);
    ear_sound_stop(the.engine, before, 0);
    hum();
    assert_near(studio_hear(), 0.5, 1e-4);
}

/// Replaces `*bank` with a load of this text, and gives one of its clips.
static const clip *load_clip(clip_cache *cache, const char *text, uint32_t index, ear_bank **bank) {
    write_text("earshot.yaml", text);
    ear_bank_close(*bank);
    assert_int_equal(ear_project_load_with("earshot.yaml", &(project_options){.cache = cache}, NULL, bank), EAR_OK);
    return &ear_bank_clips(*bank)[index];
}

TEST(a_reload_shares_the_audio_that_has_not_changed) {
    clip_cache cache = {0};
    ear_bank *bank = NULL;
    write_level("other.wav", 0.5f);
    const void *first = load_clip(&cache, "events: {a: {play: level.wav}}", 0, &bank)->samples;
    const char *both = "events: {a: {play: other.wav}, b: {play: level.wav}}";
    assert_ptr_equal(load_clip(&cache, both, 1, &bank)->samples, first);
    write_level("new.wav", 0.75f);
    assert_int_equal(rename("new.wav", "other.wav"), 0);
    assert_near(*(const float *)load_clip(&cache, both, 0, &bank)->samples, 0.75, 0);
    ear_clip_cache_clear(&cache);
    assert_ptr_equal(ear_bank_clips(bank)[1].samples, first);
    assert_near(*(const float *)first, 0.25, 0);
    ear_bank_close(bank);
}

TEST(a_reload_can_change_whether_a_clip_streams) {
    const char *streamed = "events: {hum: {play: {clip: level.wav, loop: true, stream: true}}}";
    studio_watch(streamed);
    for (int i = 0; i < 6; i++) {
        char text[128];
        (void)snprintf(text, sizeof text, "%s#%*s", i % 3 == 1 ? LOUD : streamed, i, "");
        write_text("earshot.yaml", text);
        studio_wait(0.5);
        ear_stop_all(the.engine, 0);
        hum();
        for (int quarter = 0; quarter < 4; quarter++)
            assert_near(studio_hear(), 0.25, 1e-4);
        ear_engine_info info;
        ear_engine_get(the.engine, &info);
        assert_int_equal(info.streams, i % 3 != 1);
    }
}

TEST(a_missing_clip_that_arrives_mends_the_project) {
    studio_watch(LOUD);
    write_text("earshot.yaml", "events: {hum: {play: later/new.wav}}");
    studio_wait(0.5);
    assert_true(status().broken);
    mkdir("later", 0700);
    write_level("later/new.wav", 0.5f);
    studio_wait(0.5);
    assert_false(status().broken);
}

TEST(included_files_and_new_matches_reload_but_scratch_files_do_not) {
    mkdir("parts", 0700);
    write_text("parts/a.yaml", "buses: {a: }");
    studio_watch("include: [parts/*.yaml]");
    write_text("parts/.a.yaml.swp", "x");
    studio_wait(1);
    assert_int_equal(status().loads, 1);
    write_text("parts/a.yaml", "buses: {a: {volume_db: -1}}");
    studio_wait(0.5);
    assert_near(studio_bus("a").volume_db, -1, 0);
    write_text("parts/b.yaml", "buses: {b: {volume_db: -2}}");
    studio_wait(0.5);
    assert_near(studio_bus("b").volume_db, -2, 0);
}

TEST(a_started_watch_catches_up_with_an_earlier_edit_and_follows_later_ones) {
    studio_play(LOUD);
    write_text("earshot.yaml", QUIET);
    assert_int_equal(
        ear_watch_start(the.engine, "earshot.yaml", &(ear_watch_options){.logger = test_logger}, &the.watch), EAR_OK);
    EVENTUALLY(studio_bus("music").volume_db == -20);
    write_text("earshot.yaml", LOUD);
    EVENTUALLY(studio_bus("music").volume_db == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_watch_that_starts_in_the_middle_of_a_save_drops_no_bus, studio_setup,
                                        studio_teardown),
        cmocka_unit_test_setup_teardown(a_saved_edit_is_heard_by_a_sound_that_plays_on, studio_setup, studio_teardown),
        cmocka_unit_test_setup_teardown(a_save_by_moving_the_old_file_away_shows_no_error, studio_setup,
                                        studio_teardown),
        cmocka_unit_test_setup_teardown(a_save_that_empties_the_file_first_never_plays_an_empty_project, studio_setup,
                                        studio_teardown),
        cmocka_unit_test_setup_teardown(a_broken_edit_is_told_once_and_the_last_good_version_plays_on, studio_setup,
                                        studio_teardown),
        cmocka_unit_test_setup_teardown(a_saved_clip_is_heard_from_the_next_post, studio_setup, studio_teardown),
        cmocka_unit_test_setup_teardown(a_reload_shares_the_audio_that_has_not_changed, studio_setup, studio_teardown),
        cmocka_unit_test_setup_teardown(a_reload_can_change_whether_a_clip_streams, studio_setup, studio_teardown),
        cmocka_unit_test_setup_teardown(a_missing_clip_that_arrives_mends_the_project, studio_setup, studio_teardown),
        cmocka_unit_test_setup_teardown(included_files_and_new_matches_reload_but_scratch_files_do_not, studio_setup,
                                        studio_teardown),
        cmocka_unit_test_setup_teardown(a_started_watch_catches_up_with_an_earlier_edit_and_follows_later_ones,
                                        studio_setup, studio_teardown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
