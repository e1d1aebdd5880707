// The page's messages, without HTTP.
#include "live/session.h"
#include "studio.h"
#include "support/eventually.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static const char definitions[] = "parameters: {rpm: {max: 100, unit: RPM}, range: {source: distance}}\n"
                                  "switches: {surface: {values: [road, grass]}}\n"
                                  "buses:\n"
                                  "  music: {volume_db: -6, effects: [{type: peak}], ducks: {sfx: -9}}\n"
                                  "  sfx: {max_real_voices: 1}\n"
                                  "events:\n"
                                  "  theme: {play: {clip: level.wav, loop: true}, bus: music, cooldown: 100}\n"
                                  "  hum: {play: {clip: level.wav, loop: true}, bus: sfx}\n"
                                  "states: {place: {menu: {buses: {sfx: -20}, transition: 0}}}\n";

static session *served;
static json_t *answer;

static void serve(const ear_live_options *options) {
    studio_play(definitions);
    served = calloc(1, sizeof *served);
    assert_int_equal(ear_session_open(served, the.engine, options), EAR_OK);
}

static int teardown(void **state) {
    ear_session_close(served);
    free(served);
    json_decref(answer);
    answer = NULL;
    return studio_teardown(state);
}

/// Sends a message, written with single quotes, and gives its error or "".
static const char *try(const char *format, ...) {
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    for (char *quote = message; (quote = strchr(quote, '\''));)
        *quote = '"';
    char *text = ear_session_answer(served, message, strlen(message));
    json_decref(answer);
    answer = json_loads(text, 0, NULL);
    free(text);
    assert_true(json_is_object(answer));
    const char *error = json_string_value(json_object_get(answer, "error"));
    return error ? error : "";
}

#define SEND(...) assert_string_equal(try(__VA_ARGS__), "")

/// A part of the last answer, by a path such as "buses/1/name".
static json_t *part(const char *path) {
    json_t *node = answer;
    for (char step[32]; *path; path += *path == '/') {
        size_t length = strcspn(path, "/");
        (void)snprintf(step, sizeof step, "%.*s", (int)length, path);
        node = json_is_array(node) ? json_array_get(node, strtoul(step, NULL, 10)) : json_object_get(node, step);
        path += length;
    }
    assert_non_null(node);
    return node;
}

static const char *text_at(const char *path) {
    return json_string_value(part(path));
}

static double number_at(const char *path) {
    return json_number_value(part(path));
}

static double unsaved(void) {
    SEND("{'do': 'mix'}");
    return number_at("edits");
}

TEST(the_project_report_lists_what_can_be_auditioned) {
    serve(&(ear_live_options){0});
    SEND("{'do': 'project'}");
    assert_int_equal(json_array_size(part("events")), 2);
    assert_int_equal(json_array_size(part("parameters")), 1);
    assert_string_equal(text_at("parameters/0/unit"), "RPM");
    assert_string_equal(text_at("switches/0/values/1"), "grass");
    assert_string_equal(text_at("states/0/group"), "place");
    SEND("{'do': 'values', 'name': 'music'}");
    assert_string_equal(text_at("effects/0/name"), "music.peak.frequency_hz");
    assert_near(number_at("ducks/0/db"), -9, 0);
}

TEST(a_fader_is_heard_and_metered_and_can_be_reverted) {
    serve(&(ear_live_options){0});
    SEND("{'do': 'post', 'name': 'hum'}");
    SEND("{'do': 'volume', 'name': 'Master', 'number': -20}");
    assert_near(studio_hear(), 0.025, 1e-4);
    assert_near(unsaved(), 1, 0);
    assert_near(number_at("buses/0/peak"), 0.025, 1e-4);
    assert_true(json_is_true(part("buses/0/edited")));
    SEND("{'do': 'revert'}");
    assert_near(studio_hear(), 0.25, 1e-4);
    assert_near(unsaved(), 0, 0);
}

TEST(an_exclusive_solo_clears_the_others) {
    serve(&(ear_live_options){0});
    SEND("{'do': 'solo', 'name': 'music', 'on': true}");
    assert_string_not_equal(try("{'do': 'solo', 'name': 'nothing', 'on': true, 'exclusive': true}"), "");
    assert_true(studio_bus("music").solo);
    SEND("{'do': 'solo', 'name': 'sfx', 'on': true, 'exclusive': true}");
    assert_true(studio_bus("sfx").solo && !studio_bus("music").solo);
    SEND("{'do': 'clear_solos'}");
    assert_false(studio_bus("sfx").solo);
    assert_near(unsaved(), 0, 0);
}

TEST(values_are_set_in_the_scope_that_is_named) {
    serve(&(ear_live_options){0});
    ear_emitter car = ear_emitter_create(the.engine, NULL);
    SEND("{'do': 'parameter', 'name': 'rpm', 'number': 40, 'emitter': '%u.%u'}", car.slot, car.generation);
    SEND("{'do': 'switch', 'name': 'surface', 'value': 'grass'}");
    SEND("{'do': 'state', 'name': 'menu'}");
    SEND("{'do': 'values', 'emitter': '%u.%u'}", car.slot, car.generation);
    assert_string_equal(text_at("switches/0/heard"), "grass");
    assert_true(json_is_false(part("switches/0/set")));
    assert_string_equal(text_at("states/0"), "menu");
    ear_parameter_value value;
    ear_parameter_get(the.engine, ear_emitter_scope(car), ear_id_of("rpm"), &value);
    assert_near(value.heard, 40, 0);
    ear_parameter_get(the.engine, ear_global_scope(), ear_id_of("rpm"), &value);
    assert_false(value.is_set);
}

TEST(the_world_says_why_a_voice_is_virtual_and_a_post_was_refused) {
    serve(&(ear_live_options){0});
    SEND("{'do': 'post', 'name': 'hum'}");
    ear_post(the.engine, ear_id_of("hum"), &(ear_post_options){.volume_db = -30});
    studio_hear();
    SEND("{'do': 'world'}");
    assert_string_equal(text_at("voices/0/6"), "real");
    assert_string_equal(text_at("voices/1/6"), "bus_cap");
    int next = (int)number_at("next");
    SEND("{'do': 'post', 'name': 'theme'}");
    SEND("{'do': 'post', 'name': 'theme'}");
    SEND("{'do': 'world', 'next': %d}", next);
    assert_int_equal(json_array_size(part("journal")), 3);
    assert_string_equal(text_at("journal/2/5"), "cooldown");
    assert_string_equal(text_at("journal/2/1"), text_at("journal/1/1"));
}

TEST(a_page_that_falls_behind_gets_the_latest_of_the_journal) {
    serve(&(ear_live_options){0});
    for (int i = 0; i < JOURNAL_CAPACITY; i++)
        ear_post(the.engine, ear_id_of("theme"), NULL);
    SEND("{'do': 'world'}");
    assert_int_equal(json_array_size(part("journal")), JOURNAL_CAPACITY);
    assert_near(number_at("next"), 2 * JOURNAL_CAPACITY - 1, 0);
}

TEST(a_name_cut_within_a_character_is_still_sent) {
    serve(&(ear_live_options){0});
    ear_emitter_create(the.engine, &(ear_emitter_options){.name = "é\xc3", .position = {3e38f, 0, 0}});
    SEND("{'do': 'world'}");
    assert_string_equal(text_at("emitters/0/1"), "é?");
}

TEST(a_bad_message_says_why_and_changes_nothing) {
    serve(&(ear_live_options){0});
    static const char *const cases[][2] = {
        {"", "not JSON"},
        {"{'do': '\xff'}", "not JSON"},
        {"[]", "wrong shape"},
        {"{'do': 'dance'}", "dance"},
        {"{'do': 'volume', 'name': 'music'}", "number"},
        {"{'do': 'volume', 'name': 'music', 'number': '3'}", "wrong shape"},
        {"{'do': 'volume', 'name': 'music', 'number': 1e300}", "too large"},
        {"{'do': 'volume', 'name': 'nothing', 'number': 1}", "names nothing"},
        {"{'do': 'post', 'name': 'hum', 'emitter': '4294967296.1'}", "handle"},
        {"{'do': 'move', 'emitter': '7.7', 'position': [0, 0, 0]}", "stale"},
        {"{'do': 'playing', 'on': true}", "not supported"},
        {"{'do': 'save'}", "no project"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        const char *error = try(cases[i][0]);
        assert_contains(error, cases[i][1]);
    }
    assert_near(unsaved(), 0, 0);
    assert_near(studio_bus("music").volume_db, -6, 0);
}

TEST(a_reset_undoes_the_game_and_keeps_the_page_s_mix) {
    serve(&(ear_live_options){.logger = test_logger});
    SEND("{'do': 'volume', 'name': 'music', 'number': -1.5}");
    ear_bus_set_volume(the.engine, ear_id_of("music"), -40, 0);
    ear_bus_set_paused(the.engine, ear_id_of("sfx"), true);
    ear_state_set(the.engine, ear_id_of("menu"), 0);
    ear_parameter_set(the.engine, ear_global_scope(), ear_id_of("rpm"), 50);
    ear_listener_set_position(the.engine, 0, (ear_vector){9, 0, 0});
    ear_session_reset(served);
    SEND("{'do': 'post', 'name': 'hum'}");
    assert_near(studio_hear(), 0.25, 1e-4);
    assert_near(studio_bus("music").volume_db, -1.5, 0);
    SEND("{'do': 'values'}");
    assert_int_equal(json_array_size(part("states")), 0);
    assert_true(json_is_false(part("parameters/0/set")));
    SEND("{'do': 'world'}");
    assert_near(number_at("listeners/0/0"), 0, 0);
    assert_string_equal(said, "");
}

TEST(closing_lists_what_was_not_saved) {
    serve(&(ear_live_options){.logger = test_logger});
    SEND("{'do': 'volume', 'name': 'music', 'number': -1.5}");
    SEND("{'do': 'mute', 'name': 'sfx', 'on': true}");
    ear_edits_close(&served->edits, &test_logger);
    assert_contains(said, "not saved: music.volume_db: -1.5\nearshot: warning: not saved: sfx.mute: true");
}

TEST(a_save_holds_what_the_page_set_whatever_the_game_has_done_since) {
    serve(&(ear_live_options){.project = "earshot.yaml", .logger = test_logger});
    SEND("{'do': 'volume', 'name': 'music', 'number': 99}");
    ear_bus_set_volume(the.engine, ear_id_of("music"), -40, 0);
    ear_bus_set_mute(the.engine, ear_id_of("music"), true);
    ear_state_set(the.engine, ear_id_of("menu"), 0);
    SEND("{'do': 'save'}");
    const char *saved = read_text("earshot.yaml", NULL);
    assert_contains(saved, "{volume_db: 24, effects: [{type: peak}], ducks: {sfx: -9}}\n  sfx: {max_real_voices: 1}\n");
    assert_near(unsaved(), 0, 0);
}

TEST(an_unsaved_change_outlasts_a_reload_unless_the_file_changed_that_value) {
    serve(&(ear_live_options){.project = "earshot.yaml", .logger = test_logger});
    SEND("{'do': 'volume', 'name': 'music', 'number': -1}");
    SEND("{'do': 'volume', 'name': 'sfx', 'number': -2}");
    SEND("{'do': 'effect', 'name': 'music.peak.q', 'number': 2}");
    assert_near(unsaved(), 3, 0);
    write_text("earshot.yaml", "buses: {music: {volume_db: -7}, sfx: {}}");
    EVENTUALLY(studio_bus("music").volume_db == -7);
    assert_near(studio_bus("sfx").volume_db, -2, 0);
    assert_near(unsaved(), 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_project_report_lists_what_can_be_auditioned, studio_setup, teardown),
        cmocka_unit_test_setup_teardown(a_fader_is_heard_and_metered_and_can_be_reverted, studio_setup, teardown),
        cmocka_unit_test_setup_teardown(an_exclusive_solo_clears_the_others, studio_setup, teardown),
        cmocka_unit_test_setup_teardown(values_are_set_in_the_scope_that_is_named, studio_setup, teardown),
        cmocka_unit_test_setup_teardown(the_world_says_why_a_voice_is_virtual_and_a_post_was_refused, studio_setup,
                                        teardown),
        cmocka_unit_test_setup_teardown(a_page_that_falls_behind_gets_the_latest_of_the_journal, studio_setup,
                                        teardown),
        cmocka_unit_test_setup_teardown(a_name_cut_within_a_character_is_still_sent, studio_setup, teardown),
        cmocka_unit_test_setup_teardown(a_bad_message_says_why_and_changes_nothing, studio_setup, teardown),
        cmocka_unit_test_setup_teardown(a_reset_undoes_the_game_and_keeps_the_page_s_mix, studio_setup, teardown),
        cmocka_unit_test_setup_teardown(closing_lists_what_was_not_saved, studio_setup, teardown),
        cmocka_unit_test_setup_teardown(a_save_holds_what_the_page_set_whatever_the_game_has_done_since, studio_setup,
                                        teardown),
        cmocka_unit_test_setup_teardown(an_unsaved_change_outlasts_a_reload_unless_the_file_changed_that_value,
                                        studio_setup, teardown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
