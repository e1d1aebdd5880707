// Four threads call the API at random, in real time and with reloads, while a sound card plays the mix.
#include "device/sound_server.h"
#include "soak/banks.h"
#include "soak/calls.h"
#include "support/eventually.h"
#include "support/folder.h"

#include <earshot/device.h>

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

enum { CALLERS = 4, CHANNELS = 2, PERIODS = 10 };

/// Pools take about this long to reach their full size, so a shorter soak cannot judge growth.
static const double growth_test_seconds = 100;

static double duration = 4;
static uint64_t seed = 1;
static world shared;
static atomic_bool stopping;
static _Atomic uint64_t live_bytes, finishes, errors, bad_samples, sounding_blocks, blocks;

typedef union size_header {
    size_t size;
    max_align_t alignment;
} size_header;

static void *allocate(void *user, size_t size) {
    (void)user;
    size_header *header = malloc(sizeof *header + size);
    if (!header)
        return NULL;
    live_bytes += header->size = size;
    return header + 1;
}

static void release(void *user, void *memory) {
    (void)user;
    size_header *header = (size_header *)memory - 1;
    live_bytes -= header->size;
    free(header);
}

static void log_errors(void *user, ear_log_level level, const char *message) {
    (void)user;
    if (level == EAR_LOG_ERROR && errors++ < 10)
        fprintf(stderr, "%s\n", message);
}

static const ear_bank_options hooks = {.allocator = {allocate, release, NULL}, .logger = {log_errors, NULL}};

static void count_finish(void *user, const ear_trace *trace) {
    (void)user;
    finishes += trace->kind == EAR_TRACE_FINISHED;
}

static void mix_and_check(void *engine, float *samples, uint32_t frame_count) {
    ear_mix(engine, samples, frame_count);
    bool sounding = false, in_range = true;
    for (uint32_t i = 0; i < frame_count * CHANNELS; i++) {
        sounding |= fabsf(samples[i]) > 1e-4f;
        in_range &= fabsf(samples[i]) <= 1;
    }
    blocks++;
    sounding_blocks += sounding;
    bad_samples += !in_range;
}

static void keep_calling(void *argument) {
    while (!stopping) {
        for (int i = 0; i < 10; i++)
            call_at_random(argument);
        ear_sleep(0.002);
    }
}

static ear_bank *open_bank(uint32_t version) {
    ear_bank *bank;
    assert_int_equal(ear_bank_open(soak_banks[version % 2], &hooks, &bank), EAR_OK);
    return bank;
}

static ear_engine_info engine_info(void) {
    ear_engine_info info;
    ear_engine_get(shared.engine, &info);
    return info;
}

/// Updates as a game does, with a reload about twice a second. Returns the mean of the memory in use.
static double run_game(double seconds, random_stream *random) {
    double bytes = 0, frames = 0, start = ear_seconds_now();
    for (double last = start; last < start + seconds; frames++) {
        ear_sleep(random_between(random, 0.002f, 0.03f));
        double now = ear_seconds_now();
        assert_int_equal(ear_update(shared.engine, (float)(now - last)), EAR_OK);
        last = now;
        if (random_next(random) % 32 == 0) {
            ear_bank *bank = open_bank(engine_info().reloads + 1);
            assert_int_equal(ear_engine_reload(shared.engine, bank), EAR_OK);
            ear_bank_close(bank);
        }
        ear_engine_info info = engine_info();
        assert_true(info.real_voices <= info.max_real_voices);
        assert_true(info.real_voices + info.virtual_voices <= info.max_real_voices + info.max_virtual_voices);
        bytes += (double)live_bytes;
    }
    return bytes / frames;
}

static bool everything_has_finished(void) {
    ear_update(shared.engine, 0.001f);
    ear_engine_info info = engine_info();
    return info.sounds + info.real_voices + info.virtual_voices + info.reserve_voices + info.streams == 0;
}

static void soak(double *memory) {
    // Static, because a failed assertion leaves this function while the threads run.
    static caller callers[CALLERS];
    static thread threads[CALLERS];
    random_stream random = {seed};
    for (int i = 0; i < CALLERS; i++) {
        callers[i] = (caller){&shared, shared.engine, {random_next(&random)}};
        assert_true(ear_thread_start(&threads[i], keep_calling, &callers[i]));
    }
    for (int period = 0; period < PERIODS; period++) {
        memory[period] = run_game(duration / PERIODS, &random);
        ear_engine_info info = engine_info();
        printf("%5.0f s: %9" PRIu64 " calls, %7" PRIu64 " posts, %4u reloads, %3u sounds, %2u real, %6.0f kB\n",
               duration * (period + 1) / PERIODS, shared.calls, shared.posts, info.reloads, info.sounds,
               info.real_voices, memory[period] / 1000);
        fflush(stdout);
    }
    stopping = true;
    for (int i = 0; i < CALLERS; i++)
        ear_thread_join(&threads[i]);
}

TEST(random_calls_from_four_threads_leak_nothing_and_finish_every_post) {
    // cmocka would turn a crash on another thread into a silent exit.
    signal(SIGSEGV, SIG_DFL);
    printf("seed %" PRIu64 "\n", seed);
    soak_build_banks();
    sound_server_start("float32le", 48000, CHANNELS);
    ear_engine_config config = {
        .bank = open_bank(0), .seed = seed, .allocator = hooks.allocator, .logger = hooks.logger, .max_streams = 8};
    assert_int_equal(ear_engine_create(&config, &shared.engine), EAR_OK);
    ear_bank_close(config.bank);
    ear_observer_add(shared.engine, &(ear_observer){.trace = count_finish});
    ear_device *device;
    ear_device_options options = {
        .allocator = hooks.allocator, .logger = hooks.logger, .mix = mix_and_check, .user = shared.engine};
    assert_int_equal(ear_device_open(shared.engine, &options, &device), EAR_OK);

    double memory[PERIODS];
    soak(memory);
    ear_stop_all(shared.engine, 0);
    EVENTUALLY(everything_has_finished());
    ear_device_info played;
    ear_device_get(device, &played);
    ear_device_close(device);
    ear_engine_destroy(shared.engine);

    printf("%" PRIu64 " of %" PRIu64 " blocks had sound\n", sounding_blocks, blocks);
    assert_true(played.connected);
    assert_true(sounding_blocks > 0);
    assert_int_equal(bad_samples, 0);
    assert_int_equal(errors, 0);
    assert_int_equal(finishes, shared.posts);
    assert_int_equal(live_bytes, 0);
    if (duration >= growth_test_seconds)
        assert_below(memory[7] + memory[8] + memory[9], 1.1 * (memory[2] + memory[3] + memory[4]));
}

int main(int argument_count, char **arguments) {
    duration = argument_count > 1 ? strtod(arguments[1], NULL) : duration;
    seed = argument_count > 2 ? strtoull(arguments[2], NULL, 10) : seed;
    if (!(duration > 0)) {
        fprintf(stderr, "usage: %s [SECONDS [SEED]]\n", arguments[0]);
        return 2;
    }
    const struct CMUnitTest tests[] = {
        IN_OWN_FOLDER(random_calls_from_four_threads_leak_nothing_and_finish_every_post),
    };
    sound_server_prepare();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    sound_server_clean_up();
    return failures;
}
