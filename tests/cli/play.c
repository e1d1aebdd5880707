// earshot play, against a private sound server.
#include "cli/shell.h"
#include "device/sound_server.h"
#include "support/eventually.h"

#include <signal.h>
#include <string.h>

/// Reads the recording up to its first sound, which it leaves in `frame`.
static void skip_silence(float frame[2]) {
    for (int i = 0; frame[0] == 0; i++) {
        assert_true(i < 20 * RATE);
        sound_server_read(frame, 1);
    }
}

TEST(with_no_card_it_warns_and_keeps_time_or_ends_at_once_if_asked) {
    open_scene("duration: 0.3\nsteps: [{post: tone}]", NULL);
    double start = ear_seconds_now();
    assert_int_equal(EARSHOT("play", "scene.yaml"), 0);
    assert_above(ear_seconds_now() - start, 0.25);
    assert_int_equal(count_in(said, "warning:"), 1);
    open_scene("duration: 1000000", NULL);
    assert_int_equal(EARSHOT("play", "--if-card", "scene.yaml"), 0);
}

TEST(wrong_event_or_file_is_explained) {
    assert_int_equal(EARSHOT("play", "earshot.yaml", "tock"), 1);
    assert_contains(said, "unknown event 'tock'; did you mean 'tick'?");
    assert_int_equal(EARSHOT("play", "earshot.yaml"), 2);
    assert_contains(said, "name the event");
    open_scene("duration: 1", NULL);
    assert_int_equal(EARSHOT("play", "scene.yaml", "tick"), 2);
}

static int start_card(void **state) {
    (void)state;
    sound_server_start("float32le", RATE, 2);
    sound_server_record();
    return 0;
}

static int stop_card(void **state) {
    (void)state;
    sound_server_stop();
    return 0;
}

// A busy machine may starve the card, which adds silence; so the sounds are compared without their zeros.
static void assert_card_plays(const char *const *words, recording want) {
    pid_t child = start_command(words, -1, -1);
    for (const float *frame = want.samples; frame < want.samples + 2 * want.frame_count; frame += 2) {
        float heard[2] = {0};
        if (frame[0] == 0)
            continue;
        skip_silence(heard);
        assert_near(heard[0], frame[0], 1e-6);
        assert_near(heard[1], frame[1], 1e-6);
    }
    int status = finish_command(child);
    assert_string_equal(said, "");
    assert_int_equal(status, 0);
}

TEST(card_gets_the_samples_that_render_writes) {
    open_scene("duration: 0.6\nsteps: [{at: 0.3, post: note, every: 0.0777, count: 3}]", NULL);
    assert_int_equal(EARSHOT("render", "scene.yaml", "-o", "out.wav"), 0);
    assert_card_plays(WORDS("play", "scene.yaml"), read_audio("out.wav"));
}

TEST(event_plays_to_its_end) {
    write_text("late.yaml", "events: {late: {play: 300.wav, delay: 0.35}}");
    write_text("scene.yaml", "project: late.yaml\nduration: 1\nsteps: [{post: late}]");
    assert_int_equal(EARSHOT("render", "scene.yaml", "-o", "out.wav"), 0);
    assert_card_plays(WORDS("play", "late.yaml", "late"), read_audio("out.wav"));
}

TEST(loop_plays_until_ctrl_c) {
    pid_t child = start_command(WORDS("play", "earshot.yaml", "tone"), -1, -1);
    skip_silence((float[2]){0});
    kill(child, SIGINT);
    assert_int_equal(finish_command(child), 128 + SIGINT);
    assert_contains(said, "'tone' loops");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_no_card_it_warns_and_keeps_time_or_ends_at_once_if_asked),
        cmocka_unit_test(wrong_event_or_file_is_explained),
        cmocka_unit_test_setup_teardown(card_gets_the_samples_that_render_writes, start_card, stop_card),
        cmocka_unit_test_setup_teardown(event_plays_to_its_end, start_card, stop_card),
        cmocka_unit_test_setup_teardown(loop_plays_until_ctrl_c, start_card, stop_card),
    };
    sound_server_prepare();
    int failures = RUN_IN_STUDIO(tests);
    sound_server_clean_up();
    return failures;
}
