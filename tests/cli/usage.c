// Help, versions and bad usage.
#include "cli/shell.h"

#include <stdlib.h>

TEST(help_and_version_go_to_standard_output) {
    assert_int_equal(EARSHOT("--version"), 0);
    assert_contains(read_text("stdout", NULL), ear_version());
    static const char *const commands[] = {"render", "play", "check", "init", "build"};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        assert_int_equal(EARSHOT("--help"), 0);
        assert_contains(read_text("stdout", NULL), commands[i]);
        assert_int_equal(EARSHOT(commands[i], "--help"), 0);
        assert_contains(read_text("stdout", NULL), "Options:");
        assert_string_equal(said, "");
    }
    assert_int_equal(EARSHOT("help", "render"), 0);
    assert_contains(read_text("stdout", NULL), "--trace FILE");
}

#define assert_bad_usage(message, ...)         \
    assert_int_equal(EARSHOT(__VA_ARGS__), 2); \
    assert_contains(said, message)

TEST(bad_usage_names_the_cause_and_exits_with_2) {
    assert_bad_usage("Commands:", NULL);
    assert_bad_usage("no command 'rendre'", "rendre");
    assert_bad_usage("missing", "render");
    assert_bad_usage("with -o", "render", "scene.yaml");
    assert_bad_usage("-o needs a value", "render", "scene.yaml", "-o");
    assert_bad_usage("--output needs a value", "render", "scene.yaml", "-o", "--trace=out.txt");
    assert_bad_usage("--header needs a value", "build", "earshot.yaml", "-o", "out.bank", "--header", "");
    assert_bad_usage("an argument is empty", "check", "");
    assert_bad_usage("'more' is one argument too many", "render", "scene.yaml", "more", "-o", "out.wav");
    assert_bad_usage("no option '--loud'", "render", "scene.yaml", "--loud");
    assert_bad_usage("no option '-x'", "render", "scene.yaml", "-xo", "out.wav");
    assert_bad_usage(".wav, .flac or .ogg", "render", "scene.yaml", "-o", "out.mp3");
    assert_bad_usage("8000 to 192000", "render", "scene.yaml", "-o", "out.wav", "--rate", "44.1");
    assert_bad_usage("1, 2, 6 or 8", "render", "scene.yaml", "-o", "out.wav", "--channels=4");
    assert_bad_usage("--block is '0'", "render", "scene.yaml", "-o", "out.wav", "--block", "0");
    assert_bad_usage("both name", "render", "scene.yaml", "-o", "out.wav", "--trace", "./out.wav");
    assert_int_equal(count_files("out.*"), 0);
}

TEST(kernel_set_comes_from_the_environment) {
    open_scene("duration: 0.1\nsteps: [{post: tone, pitch_cents: 50}]", NULL);
    setenv("EARSHOT_SIMD", "mmx", 1);
    assert_bad_usage("EARSHOT_SIMD is 'mmx'", "render", "scene.yaml", "-o", "out.wav");
#ifdef __aarch64__
    setenv("EARSHOT_SIMD", "sse2", 1);
#else
    setenv("EARSHOT_SIMD", "neon", 1);
#endif
    assert_int_equal(EARSHOT("render", "scene.yaml", "-o", "out.wav"), 1);
    setenv("EARSHOT_SIMD", "scalar", 1);
    assert_int_equal(EARSHOT("render", "scene.yaml", "-o", "out.wav"), 0);
    unsetenv("EARSHOT_SIMD");
}

TEST(folder_stands_for_its_project_and_a_dash_for_standard_output) {
    assert_int_equal(EARSHOT("check", "."), 0);
    assert_int_equal(EARSHOT("play", "./", "tock"), 1);
    assert_contains(said, "./earshot.yaml: error: unknown event 'tock'");
    assert_int_equal(EARSHOT("build", ".", "-o", "game.bank", "--header", "-"), 0);
    assert_contains(read_text("stdout", NULL), "EAR_ID_EVENT_TICK");
    assert_int_equal(count_files("-"), 0);
}

TEST(audio_given_as_a_project_is_not_taken_for_badly_saved_text) {
    assert_int_equal(EARSHOT("check", "300.wav"), 1);
    assert_contains(said, "300.wav: error: this is binary data");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_and_version_go_to_standard_output),
        cmocka_unit_test(bad_usage_names_the_cause_and_exits_with_2),
        cmocka_unit_test(kernel_set_comes_from_the_environment),
        cmocka_unit_test(folder_stands_for_its_project_and_a_dash_for_standard_output),
        cmocka_unit_test(audio_given_as_a_project_is_not_taken_for_badly_saved_text),
    };
    return RUN_IN_STUDIO(tests);
}
