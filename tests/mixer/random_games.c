// Random games never click, and their samples do not depend on the size of the calls, the age of the clock or the
// kernel set. EARSHOT_TEST_SEEDS asks for more of them.
#include "mixer/game.h"
#include "mixer/state.h"

#include <fenv.h>
#include <float.h>
#include <stdlib.h>

enum { TURNS = 150 };

static uint64_t seed_count(void) {
    const char *more = getenv("EARSHOT_TEST_SEEDS");
    return more ? strtoull(more, NULL, 10) : 4;
}

static stand *play(uint64_t seed, uint32_t call_frames, ear_simd simd, uint64_t first_frame) {
    const uint32_t channel_counts[] = {2, 1, 2, 6};
    stand *it = stand_with((mixer_config){.channel_count = channel_counts[seed % 4], .simd = simd}, 2);
    // Mixing a month of silence would take minutes.
    it->mixer->now = first_frame;
    it->block = call_frames;
    game session;
    game_start(&session, it->mixer, seed);
    for (uint32_t turn = 0; turn < TURNS; turn++) {
        game_turn(&session);
        stand_run(it, 1 + (uint32_t)(random_next(&session.random) % 600));
    }
    assert_above(session.ended, 50);
    assert_between(stand_peak(it, 0, it->now), 0.05, 1);
    game_stop_all(&session);
    stand_run(it, FADE);
    game_take_news(&session);
    assert_int_equal(session.playing, 0);
    return it;
}

static void assert_same(const stand *a, const stand *b, double tolerance, uint64_t seed) {
    double difference = stand_difference(a, b, 0);
    if (!(difference <= tolerance))
        fail_msg("seed %u differs by %g", (unsigned)seed, difference);
}

TEST(the_size_of_the_calls_changes_less_than_minus_100_db) {
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        stand *whole = play(seed, 1000, EAR_SIMD_BEST, 0);
        assert_same(whole, play(seed, 37, EAR_SIMD_BEST, 0), 1e-5, seed);
        assert_same(whole, play(seed, seed ? 128 : 1, EAR_SIMD_BEST, 0), 1e-5, seed);
        stand_free_all(NULL);
    }
}

TEST(thirty_days_on_the_clock_gives_the_same_samples_as_at_zero) {
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        uint64_t month = UINT64_C(30) * 24 * 3600 * RATE + seed;
        assert_same(play(seed, 256, EAR_SIMD_BEST, 0), play(seed, 256, EAR_SIMD_BEST, month), 0, seed);
        stand_free_all(NULL);
    }
}

TEST(every_kernel_set_gives_the_scalar_ones_samples) {
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        stand *scalar = play(seed, 256, EAR_SIMD_SCALAR, 0);
        for (ear_simd simd = EAR_SIMD_SSE2, chosen; (int)simd < SIMD_SET_COUNT; simd++) {
            mixer *refused;
            if (ear_simd_choose(simd, &chosen))
                assert_same(scalar, play(seed, 256, simd, 0), 1e-5, seed);
            else
                assert_int_equal(ear_mixer_create(&(mixer_config){.simd = simd}, &refused), EAR_UNSUPPORTED);
        }
        stand_free_all(NULL);
    }
}

TEST(nothing_that_a_game_does_to_a_smooth_clip_makes_it_click) {
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        stand *it = stand_open(3);
        take bump = take_tone(RATE, 1, 4000.0 / RATE, RATE / 8000.0, 0.3);
        for (uint32_t frame = 0; frame < bump.frame_count; frame++)
            bump.samples[frame] *= bump.samples[frame];
        game session;
        game_start(&session, it->mixer, seed);
        session.whole_loops = true;
        for (uint32_t index = 0; index < GAME_CLIPS; index++)
            session.clips[index] = stand_clip(bump, SAMPLES_FLOAT);
        for (uint32_t turn = 0; turn < 3 * TURNS; turn++) {
            game_turn(&session);
            stand_run(it, 1 + (uint32_t)(random_next(&session.random) % 500));
        }
        assert_above(stand_peak(it, 0, it->now), 0.1);
        if (stand_bend(it) > 0.006)
            fail_msg("seed %u bends by %g", (unsigned)seed, stand_bend(it));
        stand_free_all(NULL);
    }
}

TEST(a_virtual_loop_keeps_its_exact_place_at_the_largest_step_for_a_minute) {
    stand *it = stand_open(0.1);
    voice_id id = stand_loop(it, stand_constant(1001, 0.5f), 192);
    ear_voice_edit(it->mixer, id)->mode = VOICE_VIRTUAL;
    ear_mixer_commit(it->mixer, 0);
    static float frames[2 * RATE];
    for (uint32_t second = 0; second < 60; second++)
        ear_mixer_mix(it->mixer, frames, RATE);
    voice_place place = ear_voice_place(it->mixer, id);
    assert_int_equal(place.loop_count, 60 * RATE * 192 / 1001);
    assert_near(place.frame, 60 * RATE * 192 % 1001, 0);
}

TEST(denormals_are_flushed_and_the_callers_mode_comes_back) {
    stand *it = stand_open(0.1);
    ear_voice_edit(it->mixer, stand_loop(it, stand_constant(100, 0.25f), 1))->gains[0][0] = 2 * FLT_MIN;
    fesetround(FE_UPWARD);
    stand_run(it, 100);
    volatile float smallest = FLT_MIN, one = 1;
    volatile bool keeps_denormals = smallest / 4 > 0, rounds_up = one + smallest > 1;
    fesetround(FE_TONEAREST);
    assert_true(keeps_denormals && rounds_up);
    assert_near(stand_peak(it, 0, 100), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAND_TEST(the_size_of_the_calls_changes_less_than_minus_100_db),
        STAND_TEST(thirty_days_on_the_clock_gives_the_same_samples_as_at_zero),
        STAND_TEST(every_kernel_set_gives_the_scalar_ones_samples),
        STAND_TEST(nothing_that_a_game_does_to_a_smooth_clip_makes_it_click),
        STAND_TEST(a_virtual_loop_keeps_its_exact_place_at_the_largest_step_for_a_minute),
        STAND_TEST(denormals_are_flushed_and_the_callers_mode_comes_back),
        STAND_TEST(a_virtual_loop_keeps_its_exact_place_at_the_largest_step_for_a_minute),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
