// earshot build, check, init and schema, run as users run them.
#include "fixture.h"

#include "bank/bank.h"

#include <earshot/project.h>

#include <jansson.h>
#include <string.h>

#define EARSHOT "'" EARSHOT_PATH "' "

static size_t size_of(const char *path) {
    size_t size;
    read_text(path, &size);
    return size;
}

TEST(build_gives_the_same_bytes_from_any_folder_and_a_load_opens_them_by_any_name) {
    compile("events: {e: {play: {random: [a.wav, b.wav]}}}");
    assert_int_equal(shell("mkdir copy && cp *.* copy && " EARSHOT "build earshot.yaml -o one && " EARSHOT
                           "build \"$PWD/copy/earshot.yaml\" -o /dev/stdout | cmp - one"),
                     0);
    ear_bank *bank;
    assert_int_equal(ear_project_load("one", NULL, &bank), EAR_OK);
    assert_int_equal(ear_bank_tables(bank)->clips[1].encoding, ENCODING_INT16);
    ear_bank_close(bank);
}

TEST(build_encodes_vorbis_only_when_asked_and_keeps_lengths_exact) {
    write_tone("a.wav", (tone_options){.frame_count = 48001});
    compile("settings: {encoding: vorbis}\nevents: {e: {play: {layers: [a.wav, {clip: b.wav, encoding: pcm}]}}}");
    assert_int_equal(shell(EARSHOT "build earshot.yaml -o game.bank"), 0);
    assert_below(size_of("game.bank"), size_of("a.wav") / 3.0);
    ear_bank *bank;
    assert_int_equal(ear_project_load("game.bank", NULL, &bank), EAR_OK);
    const bank_clip *clips = ear_bank_tables(bank)->clips;
    assert_true(clips[0].encoding == ENCODING_VORBIS && clips[0].frame_count == 48001 &&
                clips[1].encoding == ENCODING_INT16);
    ear_bank_close(bank);
}

TEST(a_failed_build_leaves_the_old_bank_and_header) {
    compile("events: {e: {play: a.wav}}");
    write_text("game.bank", "old");
    write_text("ids.h", "old");
    assert_int_equal(shell("ulimit -f 4 && " EARSHOT "build earshot.yaml -o game.bank --header ids.h"), 1);
    assert_contains(said, "game.bank: error: cannot write it: File too large");
    assert_int_equal(shell(EARSHOT "build earshot.yaml -o game.bank --header lost/ids.h"), 1);
    write_text("earshot.yaml", "events: {e: {play: lost.wav}}");
    assert_int_equal(shell(EARSHOT "build earshot.yaml -o game.bank --header ids.h"), 1);
    assert_true(size_of("game.bank") == 3 && size_of("ids.h") == 3);
    assert_int_equal(shell("test $(ls -A | wc -l) = 4"), 0);
}

TEST(build_never_overwrites_its_own_input) {
    compile("events: {e: {play: a.wav}}");
    size_t size = size_of("a.wav");
    assert_int_equal(shell(EARSHOT "build earshot.yaml -o ./a.wav"), 1);
    assert_int_equal(shell(EARSHOT "build earshot.yaml -o game.bank --header earshot.yaml"), 1);
    assert_int_equal(shell(EARSHOT "build earshot.yaml -o game.bank --header ./game.bank"), 2);
    assert_int_equal(shell(EARSHOT "build earshot.yaml"), 2);
    assert_int_equal(size_of("a.wav"), size);
    assert_int_equal(compile_file("earshot.yaml"), EAR_OK);
}

TEST(the_header_compiles_whatever_the_names_and_each_constant_is_its_names_id) {
    compile(
        "switches: {a_b: {values: [c]}, a: {values: [b_c, 1.5]}}\nbuses: {h: {effects: {type: delay}}}\n"
        "events: {door-open: , door open: , door_open: , 2nd: , café: , '*/ x /*': , 'end\\': , \"a\\n#error\": , '?"
        "?/': }");
    write_text("game.c",
               "#include \"ids.h\"\n#include \"ids.h\"\n#include <stdio.h>\nint main(void) {\n"
               "    printf(\"%d\", EAR_ID_EVENT_2ND + EAR_ID_EVENT_CAFU00E9 != EAR_ID_PROPERTY_H_DELAY_MIX);\n"
               "    printf(\"%llu\", (unsigned long long)EAR_ID_EVENT_DOOR_OPEN);\n}\n");
    int status = shell(EARSHOT "build earshot.yaml -o game.bank --header ids.h && '" C_COMPILER
                               "' -std=c17 -Wall -Wextra -pedantic -Werror game.c -o game && ./game");
    assert_string_equal(said, "");
    assert_int_equal(status, 0);
    assert_true(*printed == '1' && strtoull(printed + 1, NULL, 10) == ear_id_of("door_open"));
    assert_int_equal(shell("grep -c -e _DOOR_OPEN -e _VALUE_A_B_C_ ids.h"), 0);
    assert_string_equal(printed, "5\n");
}

TEST(check_passes_with_advice_unless_it_is_strict_and_build_gives_none) {
    compile("attenuations: {near: {max_distance: 5}}");
    assert_int_equal(shell(EARSHOT "check earshot.yaml"), 0);
    assert_contains(said, "earshot.yaml:1:16: warning: ");
    assert_string_equal(printed, "0 events, 0 clips, no errors, 1 warning\n");
    assert_int_equal(shell(EARSHOT "check --strict earshot.yaml"), 1);
    assert_int_equal(shell(EARSHOT "build earshot.yaml -o game.bank"), 0);
    assert_string_equal(said, "");
}

TEST(check_gives_json_with_the_place_of_each_error) {
    write_text("caf\xe9.yaml", "events:\n  e: {\"pl\\\"y\": x}");
    assert_int_equal(shell(EARSHOT "check --json caf*.yaml"), 1);
    assert_string_equal(said, "");
    json_t *report = json_loads(printed, 0, NULL);
    const char *severity, *file, *message;
    int error_count, line, column;
    assert_int_equal(json_unpack(report, "{si s[{ss ss si si sn ss}!]}", "errors", &error_count, "diagnostics",
                                 "severity", &severity, "file", &file, "line", &line, "column", &column, "code",
                                 "message", &message),
                     0);
    assert_true(error_count == 1 && line == 2 && column == 7);
    assert_string_equal(severity, "error");
    assert_string_equal(file, "caf?.yaml");
    assert_contains(message, "'pl\"y'");
    json_decref(report);
}

TEST(a_bank_given_as_a_project_is_an_error_in_json_too) {
    write_text("earshot.yaml", "events:");
    assert_int_equal(shell(EARSHOT "build earshot.yaml -o built"), 0);
    assert_int_equal(shell(EARSHOT "build built -o again.bank"), 1);
    assert_contains(said, "built: error: this is a bank");
    assert_int_equal(shell(EARSHOT "check --json built"), 1);
    assert_string_equal(said, "");
    json_t *report = json_loads(printed, 0, NULL);
    const char *file, *message;
    int error_count;
    assert_int_equal(json_unpack(report, "{si s[{ss ss}!]}", "errors", &error_count, "diagnostics", "file", &file,
                                 "message", &message),
                     0);
    assert_int_equal(error_count, 1);
    assert_string_equal(file, "built");
    assert_contains(message, "this is a bank");
    json_decref(report);
}

static uint32_t clip_count_of(const char *event) {
    const bank_container *played = &tables->containers[action_of(event, 0)->target];
    return played->kind == CONTAINER_RANDOM ? played->children.count : 1;
}

TEST(init_groups_variations_and_gives_each_subfolder_a_bus) {
    static const char *const paths[] = {"s/jump_a.wav",
                                        "s/jump_b.wav",
                                        "s/plan_b.wav",
                                        "s/Feet/step_01.wav",
                                        "s/Feet/Step2.WAV",
                                        "s/Feet/step (3).wav",
                                        "s/Feet/wet/1.wav",
                                        "s/Feet/wet/2.wav",
                                        "s/ui/jump.wav",
                                        "s/all.wav",
                                        "s/master/v1.2 #x: 'y'.wav"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        write_tone(paths[i], (tone_options){.frame_count = 10});
    assert_int_equal(shell(EARSHOT "init s && " EARSHOT "check --strict s/earshot.yaml"), 0);
    assert_int_equal(compile_file("s/earshot.yaml"), EAR_OK);
    assert_true(tables->events_count == 7 && tables->clips_count == COUNT_OF(paths) && tables->buses_count == 5);
    assert_true(clip_count_of("jump") == 2 && clip_count_of("plan_b") == 1 && clip_count_of("ui_jump") == 1);
    assert_true(clip_count_of("step") == 3 && clip_count_of("wet") == 2);
    assert_int_equal(tables->buses[action_of("wet", 0)->bus].parent, index_of(NAME_BUS, "feet"));
}

TEST(init_leaves_out_what_cannot_be_read_and_never_overwrites) {
    write_text("notes.wav", "words");
    assert_int_equal(shell(EARSHOT "init ."), 1);
    assert_int_equal(shell("test $(ls -A | wc -l) = 1"), 0);
    write_tone("a.wav", (tone_options){0});
    assert_int_equal(shell(EARSHOT "init ."), 0);
    assert_contains(said, "notes.wav: warning: left out: it is not a WAV");
    assert_int_equal(compile_file("earshot.yaml"), EAR_OK);
    write_text("earshot.yaml", "# mine");
    assert_int_equal(shell(EARSHOT "init ."), 1);
    assert_string_equal(read_text("earshot.yaml", NULL), "# mine");
}

TEST(the_stored_schema_is_current) {
    assert_int_equal(shell(EARSHOT "schema"), 0);
    if (strcmp(printed, read_text(SOURCE_FOLDER "/docs/earshot.schema.json", NULL)) != 0)
        fail_msg("%s", "run: earshot schema > docs/earshot.schema.json");
}

TEST(init_groups_only_what_counts_up_and_names_from_the_top_down) {
    static const char *const paths[] = {"engine_2000.wav", "engine_4000.wav", "wind_L.wav",
                                        "wind_R.wav",      "take_03.wav",     "take_17.wav",
                                        "a/sfx/hit.wav",   "sfx/hit.wav",     "pasted\xc2\xa0.wav"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        write_tone(paths[i], (tone_options){.frame_count = 10});
    write_text("memo.m4a", "....ftypM4A ....................");
    assert_int_equal(shell(EARSHOT "init ."), 0);
    assert_contains(said, "memo.m4a: warning: left out: it is not a WAV");
    assert_int_equal(compile_file("earshot.yaml"), EAR_OK);
    assert_true(clip_count_of("engine_2000") == 1 && clip_count_of("wind_r") == 1 && clip_count_of("take") == 2);
    assert_int_equal(action_of("hit", 0)->bus, index_of(NAME_BUS, "sfx"));
    assert_int_equal(action_of("a_sfx_hit", 0)->bus, index_of(NAME_BUS, "a_sfx"));
    assert_int_equal(clip_count_of("pasted_"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_OWN_FOLDER(build_gives_the_same_bytes_from_any_folder_and_a_load_opens_them_by_any_name),
        IN_OWN_FOLDER(build_encodes_vorbis_only_when_asked_and_keeps_lengths_exact),
        IN_OWN_FOLDER(a_failed_build_leaves_the_old_bank_and_header),
        IN_OWN_FOLDER(build_never_overwrites_its_own_input),
        IN_OWN_FOLDER(the_header_compiles_whatever_the_names_and_each_constant_is_its_names_id),
        IN_OWN_FOLDER(check_passes_with_advice_unless_it_is_strict_and_build_gives_none),
        IN_OWN_FOLDER(check_gives_json_with_the_place_of_each_error),
        IN_OWN_FOLDER(a_bank_given_as_a_project_is_an_error_in_json_too),
        IN_OWN_FOLDER(init_groups_variations_and_gives_each_subfolder_a_bus),
        IN_OWN_FOLDER(init_leaves_out_what_cannot_be_read_and_never_overwrites),
        IN_OWN_FOLDER(the_stored_schema_is_current),
        IN_OWN_FOLDER(init_groups_only_what_counts_up_and_names_from_the_top_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
