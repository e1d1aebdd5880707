#include <earshot/device.h>
#include <earshot/engine.h>
#include <earshot/project.h>

#include "base/units.h"
#include "device/sound_server.h"
#include "support/eventually.h"
#include "support/folder.h"

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <signal.h>
#include <stdlib.h>

enum { RATE = 48000, TONE_HZ = 1000 };

static struct {
    ear_engine *engine;
    ear_device *device;
    uint64_t frames_mixed;
    atomic_int warnings, errors, losses, returns;
} game;

static void count_message(void *user, ear_log_level level, const char *message) {
    (void)user, (void)message;
    game.warnings += level == EAR_LOG_WARNING;
    game.errors += level == EAR_LOG_ERROR;
}

static void count_change(void *user, bool connected) {
    (void)user;
    game.returns += connected;
    game.losses += !connected;
}

static float tone_at(uint64_t frame) {
    return (float)(0.5 * cos(2 * PI * TONE_HZ * (double)frame / RATE));
}

/// Adds a tone to the left channel, and to the right each frame's number.
static void mix_signals(void *user, float *samples, uint32_t frame_count) {
    ear_mix(user, samples, frame_count);
    for (uint32_t frame = 0; frame < frame_count; frame++, game.frames_mixed++) {
        samples[2 * frame] += tone_at(game.frames_mixed);
        samples[2 * frame + 1] += (float)(game.frames_mixed + 1) * 0x1p-30f;
    }
}

static ear_device_info device_info(void) {
    ear_device_info info;
    ear_device_get(game.device, &info);
    return info;
}

static void open_device(const char *name) {
    ear_device_options options = {.name = name,
                                  .logger = {count_message, NULL},
                                  .changed = count_change,
                                  .mix = mix_signals,
                                  .user = game.engine};
    assert_int_equal(ear_device_open(game.engine, &options, &game.device), EAR_OK);
}

static void close_device(void) {
    ear_device_close(game.device);
    game.device = NULL;
}

static void start_server_with_card(void) {
    sound_server_start("float32le", RATE, 2);
}

static void check_clock_runs(void) {
    double began = ear_seconds_now(), from = ear_mixer_time(game.engine);
    EVENTUALLY(ear_mixer_time(game.engine) > from + 0.3);
    // A busy machine may make it late, but nothing makes it run ahead.
    assert_above(ear_seconds_now() - began, 0.1);
}

/// Waits for a stretch of the recording that is the tone, at its pitch and level, on a mono card.
static bool hears_tone(uint32_t rate) {
    static float samples[4800];
    uint32_t frame_count = rate / 10;
    sound_server_read(samples, frame_count);
    double real = 0, imaginary = 0;
    for (uint32_t frame = 0; frame < frame_count; frame++) {
        real += samples[frame] * cos(2 * PI * TONE_HZ * frame / rate);
        imaginary += samples[frame] * sin(2 * PI * TONE_HZ * frame / rate);
    }
    return fabs(2 * hypot(real, imaginary) / frame_count - 0.25) < 0.01;
}

static ear_engine *silent_engine(bool offline) {
    ear_engine_config config = {.sample_rate = RATE, .offline = offline};
    ear_engine *engine;
    write_text("empty.yaml", "earshot: 1\n");
    assert_int_equal(ear_project_load("empty.yaml", NULL, &config.bank), EAR_OK);
    assert_int_equal(ear_engine_create(&config, &engine), EAR_OK);
    ear_bank_close(config.bank);
    return engine;
}

static int set_up(void **state) {
    (void)state;
    game.frames_mixed = 0;
    game.warnings = game.errors = game.losses = game.returns = 0;
    game.engine = silent_engine(false);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    sound_server_stop();
    close_device();
    ear_engine_destroy(game.engine);
    return 0;
}

TEST(the_card_plays_every_sample_exactly_and_fades_out_at_the_close) {
    start_server_with_card();
    sound_server_record();
    open_device(NULL);
    assert_true(device_info().connected);
    assert_int_equal(device_info().block_frames, 512);
    // A busy machine may leave silent gaps, but no frame may be lost, repeated or changed.
    float frame[2];
    uint64_t heard = 0;
    for (int read = 0; heard < RATE * 3 / 4; read++) {
        assert_true(read < 20 * RATE);
        sound_server_read(frame, 1);
        if (frame[1] == 0)
            continue;
        assert_near(frame[0], tone_at(heard), 0);
        assert_near(frame[1] * 0x1p30, (double)++heard, 0);
    }
    assert_between(device_info().load, 1e-6, device_info().peak_load);
    close_device();
    for (int read = 0; frame[1] == 0 || frame[1] * 0x1p30 > (double)game.frames_mixed / 10; read++) {
        assert_true(read < 20 * RATE);
        sound_server_read(frame, 1);
    }
    assert_int_equal(game.warnings + game.losses + game.returns, 0);
}

TEST(with_no_card_the_clock_runs_and_sound_starts_when_there_is_one) {
    open_device(NULL);
    assert_false(device_info().connected);
    check_clock_runs();
    sound_server_start("float32le", RATE, 1);
    sound_server_record();
    EVENTUALLY(hears_tone(RATE));
    EVENTUALLY(game.returns == 1);
    assert_true(device_info().connected);
    assert_int_equal(device_info().losses, 0);
    assert_int_equal(game.warnings, 1);
}

TEST(after_an_unplug_the_game_is_told_and_sound_returns_in_another_format) {
    start_server_with_card();
    open_device(NULL);
    check_clock_runs();
    sound_server_unplug();
    EVENTUALLY(game.losses == 1);
    assert_false(device_info().connected);
    check_clock_runs();
    sound_server_plug("s16le", 22050, 1);
    sound_server_record();
    EVENTUALLY(hears_tone(22050));
    EVENTUALLY(game.returns == 1);
    assert_int_equal(device_info().losses, 1);
    assert_int_equal(game.warnings, 1);
}

TEST(sound_returns_after_the_server_crashes_and_restarts) {
    start_server_with_card();
    open_device(NULL);
    sound_server_stop();
    EVENTUALLY(game.losses == 1);
    check_clock_runs();
    sound_server_start("s16le", 44100, 1);
    sound_server_record();
    EVENTUALLY(hears_tone(44100));
}

TEST(the_clock_runs_while_the_server_hangs) {
    start_server_with_card();
    open_device(NULL);
    sound_server_set_frozen(true);
    EVENTUALLY(game.losses == 1);
    check_clock_runs();
    sound_server_set_frozen(false);
    EVENTUALLY(game.returns == 1);
}

TEST(a_named_card_that_is_missing_is_not_replaced_by_another) {
    start_server_with_card();
    open_device("no such card");
    assert_false(device_info().connected);
    close_device();
    open_device("Null Output");
    assert_true(device_info().connected);
}

TEST(signals_stay_the_games_and_sdl_is_left_as_it_was) {
    start_server_with_card();
    signal(SIGINT, SIG_DFL);
    open_device(NULL);
    assert_true(signal(SIGINT, SIG_DFL) == SIG_DFL && signal(SIGTERM, SIG_DFL) == SIG_DFL);
    assert_null(SDL_GetHint(SDL_HINT_NO_SIGNAL_HANDLERS));
    close_device();
    assert_int_equal(SDL_WasInit(0), 0);
}

TEST(a_game_that_uses_sdl_keeps_its_events_and_its_own_audio) {
    start_server_with_card();
    assert_int_equal(SDL_Init(SDL_INIT_AUDIO), 0);
    SDL_AudioDeviceID own =
        SDL_OpenAudioDevice(NULL, 0, &(SDL_AudioSpec){.freq = RATE, .format = AUDIO_S16SYS, .channels = 1}, NULL, 0);
    SDL_PauseAudioDevice(own, 0);
    SDL_PushEvent(&(SDL_Event){.type = SDL_USEREVENT});
    open_device(NULL);
    check_clock_runs();
    close_device();
    assert_int_equal(SDL_GetAudioDeviceStatus(own), SDL_AUDIO_PLAYING);
    assert_true(SDL_HasEvent(SDL_USEREVENT));
    SDL_Quit();
}

static void *no_memory(void *user, size_t size) {
    (void)user, (void)size;
    return NULL;
}

TEST(a_device_that_cannot_work_is_refused_with_the_cause) {
    ear_device_options options = {.block_frames = 31, .logger = {count_message, NULL}};
    assert_int_equal(ear_device_open(game.engine, &options, &game.device), EAR_INVALID);
    options.block_frames = 0;
    ear_engine *offline = silent_engine(true);
    assert_int_equal(ear_device_open(offline, &options, &game.device), EAR_INVALID);
    ear_engine_destroy(offline);
    options.allocator.allocate = no_memory;
    assert_int_equal(ear_device_open(game.engine, &options, &game.device), EAR_OUT_OF_MEMORY);
    assert_null(game.device);
    assert_int_equal(game.errors, 3);
}

#define DEVICE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(the_card_plays_every_sample_exactly_and_fades_out_at_the_close),
        DEVICE_TEST(with_no_card_the_clock_runs_and_sound_starts_when_there_is_one),
        DEVICE_TEST(after_an_unplug_the_game_is_told_and_sound_returns_in_another_format),
        DEVICE_TEST(sound_returns_after_the_server_crashes_and_restarts),
        DEVICE_TEST(the_clock_runs_while_the_server_hangs),
        DEVICE_TEST(a_named_card_that_is_missing_is_not_replaced_by_another),
        DEVICE_TEST(signals_stay_the_games_and_sdl_is_left_as_it_was),
        DEVICE_TEST(a_game_that_uses_sdl_keeps_its_events_and_its_own_audio),
        DEVICE_TEST(a_device_that_cannot_work_is_refused_with_the_cause),
    };
    sound_server_prepare();
    int failures = cmocka_run_group_tests(tests, folder_enter, folder_leave);
    sound_server_clean_up();
    return failures;
}
