// Running out of memory, a mixer that stops, and a game that stalls.
#include "control/game.h"
#include "control/rig.h"

#include <stdlib.h>

static struct { long calls, fails_at, live; } heap;

static void *allocate(void *user, size_t size) {
    (void)user;
    if (++heap.calls == heap.fails_at)
        return NULL;
    heap.live++;
    return malloc(size);
}

static void release(void *user, void *memory) {
    (void)user;
    heap.live--;
    free(memory);
}

static const ear_allocator counted = {allocate, release, NULL};

static void play_a_game(ear_bank *banks[2]) {
    game self = {.random = {3}};
    ear_engine_config config = {
        .bank = banks[0], .seed = 1, .sample_rate = 8000, .allocator = counted, .logger = test_logger};
    ear_result result = ear_engine_create(&config, &self.engine);
    if (result) {
        assert_true(result == EAR_OUT_OF_MEMORY && !self.engine);
        assert_contains(said, "out of memory");
        return;
    }
    float samples[2 * 160];
    uint32_t finished = 0;
    for (int frame = 0; frame < 60; frame++) {
        for (int call = 0; call < 12 && frame < 50; call++)
            game_call(&self);
        if (frame == 25 && ear_engine_reload(self.engine, banks[1]))
            assert_contains(said, "cannot reload: out of memory");
        if (frame == 50)
            assert_ok(ear_stop_all(self.engine, 0));
        assert_ok(ear_update(self.engine, 0.02f));
        ear_mix(self.engine, samples, 160);
        for (ear_notification each; ear_next_notification(self.engine, &each);)
            finished += each.kind == EAR_SOUND_FINISHED;
    }
    assert_int_equal(finished, self.posts);
    ear_engine_destroy(self.engine);
}

TEST(every_allocation_can_fail_in_turn_with_no_leak_and_no_lost_finish) {
    ear_bank *banks[] = {rig_bank(game_projects[0]), rig_bank(game_projects[1])};
    heap.fails_at = 0;
    do {
        heap.fails_at++;
        heap.calls = 0;
        said[0] = 0;
        play_a_game(banks);
        assert_int_equal(heap.live, 0);
    } while (heap.calls >= heap.fails_at);
    assert_above(heap.fails_at, 50);
    heap.fails_at = 0;
    ear_bank_close(banks[0]);
    ear_bank_close(banks[1]);
}

#define PROJECT                                                                                               \
    "parameters: {x: {ease: {up: 1}}}\nevents: {shot: {play: {random: [500hz.wav, 1000hz.wav], attenuation: " \
    "default}},\n"                                                                                            \
    "  loop: {play: {clip: 1500hz.wav, loop: true}, persistent: true}}"

TEST(posts_writes_and_updates_do_not_allocate) {
    rig_open_with(PROJECT, (ear_engine_config){.allocator = counted});
    ear_emitter car = emitter_at(0, 0, 1);
    long before = heap.calls;
    for (int i = 0; i < 6000; i++) {
        POST("shot", .emitter = car, .volume_db = (float)(i % 40 - 40));
        assert_ok(ear_parameter_set(engine, i % 2 ? GLOBAL : ear_emitter_scope(car), ID("x"), (float)(i % 3) / 2));
        if (i % 500 == 0)
            run_frame(0.002);
    }
    assert_int_equal(engine_info().virtual_voices, 4096);
    assert_int_equal(heap.calls, before);
}

TEST(a_minute_without_the_mixer_takes_no_memory_and_loses_no_stop) {
    rig_open_with("settings: {max_real_voices: 8, max_virtual_voices: 24}\n" PROJECT,
                  (ear_engine_config){.allocator = counted});
    ear_sound stopped = post("loop"), kept = POST("loop", .pitch_cents = 1200);
    run(0.1);
    long before = heap.calls;
    for (int frame = 0; frame < 3600; frame++) {
        POST("shot", .volume_db = -80);
        assert_ok(ear_sound_set_volume(engine, kept, (float)(frame % 7 - 7)));
        if (frame == 1000)
            assert_ok(ear_sound_stop(engine, stopped, 0.01f));
        assert_ok(ear_update(engine, 1.0f / 60));
    }
    assert_true(heap.calls == before && engine_info().sounds <= 33);
    run(0.1);
    assert_tones("3000");
    assert_near(level(3000), -6, 0.05);
    assert_string_equal(said, "");
}

TEST(a_two_second_stall_leaves_a_loop_and_its_fade_unbroken) {
    rig_open("events: {e: {play: {clip: 100hz.wav, loop: true}, fade: 1}}");
    ear_sound sound = post("e");
    run_frame(2);
    assert_near(level(100), 0, 0.1);
    assert_ok(ear_sound_set_volume(engine, sound, -6));
    run_frame(2);
    assert_near(level(100), -6, 0.1);
    assert_below(sharpest_bend(0), 0.0001);
}

TEST(thirty_days_on_the_games_clock_changes_no_sample) {
    static float fresh[2 * RATE];
    for (int days = 0; days <= 30; days += 30) {
        rig_open(game_projects[0]);
        for (int day = 0; day <= days; day++)
            assert_ok(ear_update(engine, day < days ? 86400 : 0.125f));
        game self = {.engine = engine, .random = {5}};
        for (int frame = 0; frame < 60; frame++) {
            for (int call = 0; call < 4; call++)
                game_call(&self);
            run_frame(1.0 / 60);
        }
        uint32_t count;
        const float *samples = recording(&count);
        double energy = 0;
        for (uint32_t i = 0; i < 2 * count; i++) {
            if (days)
                assert_near(samples[i], fresh[i], 0);
            fresh[i] = samples[i];
            energy += samples[i] * samples[i];
        }
        assert_above(energy, 0.1);
    }
}

TEST(a_bad_configuration_is_refused_with_the_cause) {
    ear_bank *bank = rig_bank(PROJECT);
    const struct {
        ear_engine_config config;
        const char *cause;
    } cases[] = {{{.logger = test_logger}, "needs a bank"},
                 {{.bank = bank, .logger = test_logger, .sample_rate = 4000}, "4000"},
                 {{.bank = bank, .logger = test_logger, .channel_count = 3}, "1, 2, 6 or 8"}};
    for (size_t i = 0; i < 3; i++) {
        assert_int_equal(ear_engine_create(&cases[i].config, &engine), EAR_INVALID);
        assert_null(engine);
        assert_contains(said, cases[i].cause);
    }
    ear_bank_close(bank);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(every_allocation_can_fail_in_turn_with_no_leak_and_no_lost_finish),
        RIG_TEST(posts_writes_and_updates_do_not_allocate),
        RIG_TEST(a_minute_without_the_mixer_takes_no_memory_and_loses_no_stop),
        RIG_TEST(a_two_second_stall_leaves_a_loop_and_its_fade_unbroken),
        RIG_TEST(thirty_days_on_the_games_clock_changes_no_sample),
        RIG_TEST(a_bad_configuration_is_refused_with_the_cause),
    };
    return RUN_RIG_TESTS(tests);
}
