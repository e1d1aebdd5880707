// What holds for every type of effect.
#include "base/random.h"
#include "dsp/simd.h"
#include "effects/take.h"

#define EACH_TYPE(type) for (effect_type type = 0; type < EFFECT_TYPE_COUNT; type++)

/// Settings at which each effect is plainly at work, and others a good way from them.
static const float working[EFFECT_TYPE_COUNT][MAX_EFFECT_PROPERTIES] = {
    [EFFECT_LOW_PASS] = {400, 2},
    [EFFECT_HIGH_PASS] = {300, 2},
    [EFFECT_PEAK] = {250, 6, 1},
    [EFFECT_LOW_SHELF] = {300, -9, 1},
    [EFFECT_HIGH_SHELF] = {150, -9, 1},
    [EFFECT_COMPRESSOR] = {-40, 4, 0.005f, 0.05f, 3},
    [EFFECT_DELAY] = {0.0213f, 0.5f, 0.5f},
    [EFFECT_REVERB] = {0.4f, 0.2f, 0.0113f, 0.5f},
};
static const float distant[EFFECT_TYPE_COUNT][MAX_EFFECT_PROPERTIES] = {
    [EFFECT_LOW_PASS] = {LOW_PASS_OPEN_HZ, 0.1f},
    [EFFECT_HIGH_PASS] = {HIGH_PASS_OPEN_HZ, 0.1f},
    [EFFECT_PEAK] = {8000, 0, 20},
    [EFFECT_LOW_SHELF] = {20, 0, 0.1f},
    [EFFECT_HIGH_SHELF] = {8000, 0, 0.1f},
    [EFFECT_COMPRESSOR] = {0, 1, 1, 2, -9},
    [EFFECT_DELAY] = {0, 0, 0},
    [EFFECT_REVERB] = {30, 1, 0.1f, 0},
};

static void glide_all(effect *processor, effect_type type, const float *values, uint32_t frame_count) {
    for (uint32_t property = 0; property < ear_effect_types[type].property_count; property++)
        ear_effect_glide(processor, property, values[property], frame_count);
}

/// Noise with a gap in it, through an effect whose properties glide away and then, before they arrive, back.
static take performance(effect_type type, uint32_t channel_count, ear_simd simd, uint32_t block) {
    take audio = take_noise(22050, channel_count, 0.4, 0.5f);
    take_scale(audio, 0, 0.0071, 0);
    take_scale(audio, 0.2, 0.3, 0);
    effect_config config = take_config(audio);
    config.simd = simd;
    effect *processor = ear_effect_create(&config, type, working[type]);
    take_process(audio, processor, 0, 1001, block);
    glide_all(processor, type, distant[type], 1500);
    take_process(audio, processor, 1001, 2222, block);
    glide_all(processor, type, working[type], 333);
    take_process(audio, processor, 2222, audio.frame_count, block);
    ear_effect_destroy(processor);
    return audio;
}

TEST(how_frames_are_split_into_calls_makes_no_difference) {
    const uint32_t blocks[] = {1, 7, 100, 4096};
    ear_simd best = take_config((take){0}).simd;
    EACH_TYPE(type) {
        take wanted = performance(type, 2, best, 256);
        for (size_t i = 0; i < COUNT_OF(blocks); i++)
            assert_below(decibels(take_difference(performance(type, 2, best, blocks[i]), wanted)), -110);
    }
}

TEST(every_kernel_set_matches_the_scalar_one) {
    const uint32_t channel_counts[] = {1, 2, 6, 8};
    EACH_TYPE(type) {
        for (size_t i = 0; i < COUNT_OF(channel_counts); i++) {
            take wanted = performance(type, channel_counts[i], EAR_SIMD_SCALAR, 256);
            for (ear_simd simd = EAR_SIMD_SSE2, chosen; simd <= EAR_SIMD_NEON; simd++)
                if (ear_simd_choose(simd, &chosen))
                    assert_below(decibels(take_difference(performance(type, channel_counts[i], simd, 101), wanted)),
                                 -110);
        }
    }
}

TEST(an_open_or_neutral_effect_changes_no_sample) {
    static const float neutral[EFFECT_TYPE_COUNT][MAX_EFFECT_PROPERTIES] = {
        [EFFECT_COMPRESSOR] = {-40, 1, 0.01f, 0.1f, 0},
        [EFFECT_DELAY] = {0.01f, 0.5f, 0},
        [EFFECT_REVERB] = {2, 0.5f, 0, 0},
    };
    take dry = take_noise(48000, 6, 0.05, 2);
    EACH_TYPE(type) {
        take output = take_through(take_copy(dry), type, type < EFFECT_COMPRESSOR ? NULL : neutral[type]);
        assert_near(take_difference(output, dry), 0, 0);
    }
}

TEST(every_property_moves_there_and_back_in_5_ms_without_a_click) {
    EACH_TYPE(type) {
        for (uint32_t property = 0; property < ear_effect_types[type].property_count; property++) {
            take audio = take_tone(48000, 2, 1.2, 210, 0.1);
            for (int step = 0; step < 480; step++)
                take_scale(audio, step / 48000.0, (step + 1) / 48000.0, (float)step / 480);
            effect *processor = take_effect(audio, type, working[type]);
            take_process(audio, processor, 0, 19250, 256);
            ear_effect_glide(processor, property, distant[type][property], 240);
            take_process(audio, processor, 19250, 38500, 256);
            ear_effect_glide(processor, property, working[type][property], 240);
            take_process(audio, processor, 38500, audio.frame_count, 256);
            // A step of a hundredth of the level would bend it this much.
            double bend = take_sharpest_bend(audio, 0.3, 2) / take_peak(audio, 0.3, 2);
            if (!(bend < 0.01))
                fail_msg("%s.%s bends by %g", ear_effect_types[type].name,
                         ear_effect_types[type].properties[property].name, bend);
            ear_effect_destroy(processor);
        }
    }
}

static void sweep_wildly(take audio, effect_type type, random_stream *random) {
    effect *processor = take_effect(audio, type, NULL);
    for (uint32_t frame = 0; frame + 50 <= audio.frame_count; frame += 50) {
        uint32_t property = (uint32_t)(random_next(random) % ear_effect_types[type].property_count);
        const effect_property_info *info = &ear_effect_types[type].properties[property];
        const float values[] = {info->min, info->max, random_between(random, info->min, info->max), NAN, INFINITY};
        ear_effect_glide(processor, property, values[random_next(random) % COUNT_OF(values)],
                         (uint32_t)(random_next(random) % 100));
        take_process(audio, processor, frame, frame + 50, 50);
    }
    ear_effect_destroy(processor);
}

TEST(no_sweep_makes_an_effect_unstable) {
    const uint32_t rates[] = {8000, 44100, 192000};
    random_stream random = {3};
    EACH_TYPE(type) {
        for (size_t i = 0; i < COUNT_OF(rates); i++) {
            take audio = take_noise(rates[i], 1, 100000.0 / rates[i], 0.1f);
            sweep_wildly(audio, type, &random);
            assert_below(take_peak(audio, 0, 20), 1e4);
        }
    }
}

TEST(a_tail_ends_in_true_silence_and_no_fault_stays_in_it) {
    const float faults[] = {0, NAN, INFINITY, -3e38f};
    EACH_TYPE(type) {
        for (size_t i = 0; i < COUNT_OF(faults); i++) {
            take audio = take_noise(16000, 2, 2, 0.5f), again = take_noise(16000, 2, 0.2, 0.5f);
            take wanted = take_through(take_copy(again), type, working[type]);
            take_scale(audio, 0.1, 2, 0);
            audio.samples[500] = faults[i];
            effect *processor = take_effect(audio, type, working[type]);
            take_process(audio, processor, 0, 1600, 256);
            assert_false(ear_effect_at_rest(processor));
            uint32_t frame = 1600;
            for (; !ear_effect_at_rest(processor) && frame < 30000; frame += 100)
                take_process(audio, processor, frame, frame + 100, 100);
            assert_true(ear_effect_at_rest(processor));
            assert_below(decibels(take_peak(audio, (frame - 100) / 16000.0, 2)), -120);
            take_process(audio, processor, frame, audio.frame_count, 256);
            assert_near(take_peak(audio, frame / 16000.0, 2), 0, 0);
            take_process(again, processor, 0, again.frame_count, 256);
            assert_below(take_difference(again, wanted), 1e-6);
            ear_effect_destroy(processor);
        }
    }
}

static void *allocate_until_none_left(void *user, size_t size) {
    int *left = user;
    return (*left)-- > 0 ? test_malloc(size) : NULL;
}

static void release_counted(void *user, void *memory) {
    (void)user;
    test_free(memory);
}

TEST(creation_survives_each_allocation_failing) {
    EACH_TYPE(type) {
        effect *created = NULL;
        for (int allowed = 0; !created; allowed++) {
            int left = allowed;
            effect_config config = {{allocate_until_none_left, release_counted, &left}, 8000, 2, EAR_SIMD_SCALAR};
            created = ear_effect_create(&config, type, NULL);
            assert_int_equal(created != NULL, left >= 0);
        }
        ear_effect_destroy(created);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TAKE_TEST(how_frames_are_split_into_calls_makes_no_difference),
        TAKE_TEST(every_kernel_set_matches_the_scalar_one),
        TAKE_TEST(an_open_or_neutral_effect_changes_no_sample),
        TAKE_TEST(every_property_moves_there_and_back_in_5_ms_without_a_click),
        TAKE_TEST(no_sweep_makes_an_effect_unstable),
        TAKE_TEST(a_tail_ends_in_true_silence_and_no_fault_stays_in_it),
        TAKE_TEST(creation_survives_each_allocation_failing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
