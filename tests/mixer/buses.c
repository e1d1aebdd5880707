// The bus graph.
#include "mixer/stand.h"

enum { MASTER, GROUP, LEAF, AUX, BUS_COUNT };

static void set_gain(stand *it, uint32_t bus, float gain) {
    ear_mixer_set_bus(it->mixer, bus, &(bus_target){gain, LOW_PASS_OPEN_HZ, HIGH_PASS_OPEN_HZ});
}

/// LEAF feeds GROUP and has a send to AUX, which has the effect, if there is one.
static ear_result try_wiring(stand *it, const graph_effect *on_aux, bool limiter) {
    const graph_bus buses[] = {[LEAF] = {GROUP, .send_count = 1}, [AUX] = {MASTER, .effect_count = on_aux != NULL}};
    const uint32_t order[] = {LEAF, GROUP, AUX, MASTER};
    return ear_mixer_set_graph(
        it->mixer, &(mixer_graph){buses, order, on_aux, &(uint32_t){AUX}, BUS_COUNT, on_aux != NULL, 1, limiter});
}

static void wire(stand *it, const graph_effect *on_aux, bool limiter) {
    assert_int_equal(try_wiring(it, on_aux, limiter), EAR_OK);
    for (uint32_t bus = 0; bus < BUS_COUNT; bus++)
        set_gain(it, bus, 1);
    ear_mixer_set_send(it->mixer, 0, 0);
}

static voice_id loop_on(stand *it, uint32_t bus, const clip *source) {
    return stand_play(it, (voice_start){source, .loop_end = source->frame_count, .bus = bus}, 1);
}

static const graph_effect echo = {1, EFFECT_DELAY, .properties = (const float[]){0.1f, 0, 1}};

TEST(levels_multiply_at_once_on_an_idle_bus_and_glide_on_a_busy_one) {
    stand *it = stand_open(0.1);
    wire(it, NULL, false);
    stand_run(it, 100);
    set_gain(it, LEAF, 0.5f);
    set_gain(it, GROUP, 0.5f);
    loop_on(it, LEAF, stand_constant(100, 0.5f));
    stand_run(it, 100);
    set_gain(it, GROUP, 1);
    stand_run(it, 1000);
    assert_near(stand_sample(it, 100), 0.125, 0);
    assert_near(stand_sample(it, 200 + GLIDE / 2), 0.1875, 1e-6);
    assert_near(stand_sample(it, 200 + GLIDE), 0.25, 0);
}

TEST(a_filter_glide_goes_on_through_a_short_silence_at_any_block_size) {
    stand *pair[] = {stand_open(0.1), stand_open(0.1)};
    for (uint32_t which = 0; which < 2; which++) {
        stand *it = pair[which];
        it->block = which ? 16 : 256;
        wire(it, NULL, false);
        stand_play(it, (voice_start){stand_constant(110, 0), .bus = LEAF}, 1);
        gate_id gate = ear_gate_create(it->mixer, &(gate_start){.gap_seconds = 300.0 / RATE});
        stand_play(it, (voice_start){stand_tone(0.1, 1000), .bus = LEAF, .after = gate}, 1);
        stand_run(it, 100);
        ear_mixer_set_bus(it->mixer, LEAF, &(bus_target){1, 300, HIGH_PASS_OPEN_HZ});
        stand_run(it, 1000);
    }
    assert_below(stand_difference(pair[0], pair[1], 0), 1e-5);
}

TEST(a_bus_send_is_taken_after_the_filters_and_before_the_level) {
    stand *it = stand_open(0.3);
    wire(it, NULL, false);
    ear_mixer_set_bus(it->mixer, LEAF, &(bus_target){0, 1000, HIGH_PASS_OPEN_HZ});
    ear_mixer_set_send(it->mixer, 0, 0.5f);
    loop_on(it, LEAF, stand_tone(0.1, 1000));
    stand_run(it, 14400);
    assert_near(take_amplitude(it->heard, 0, 1000, 0.1, 0.3), 0.25 * sqrt(0.5), 1e-3);
}

TEST(a_voice_send_carries_the_voice_as_heard_and_glides) {
    stand *it = stand_open(0.1);
    wire(it, NULL, false);
    set_gain(it, LEAF, 0);
    voice_start start = {stand_constant(2000, 0.5f), .bus = LEAF, .send_count = 2, .send_buses = {GROUP, AUX}};
    voice_id voice = stand_play(it, start, 1);
    ear_voice_edit(it->mixer, voice)->gains[0][0] = 0.5f;
    ear_voice_edit(it->mixer, voice)->send_gains[1] = 0.5f;
    stand_run(it, 100);
    ear_voice_edit(it->mixer, voice)->send_gains[0] = 1;
    stand_run(it, 1000);
    assert_near(stand_sample(it, 0), 0.125, 0);
    assert_near(stand_sample(it, 100 + GLIDE / 2), 0.25, 1e-6);
    assert_near(stand_sample(it, 1000), 0.375, 0);
}

TEST(a_tail_outlasts_its_voice_and_carries_over_into_a_new_graph) {
    stand *it = stand_open(0.5);
    wire(it, &echo, false);
    stand_play(it, (voice_start){stand_constant(100, 0.5f), .bus = AUX}, 1);
    for (uint32_t turn = 0; turn < 8; turn++) {
        stand_run(it, 1000);
        wire(it, &echo, false);
        ear_mixer_commit(it->mixer, 0);
        wire(it, &echo, false);
    }
    assert_near(stand_sample(it, 4850), 0.5, 1e-3);
    assert_near(stand_peak(it, 0, 4700) + stand_peak(it, 5000, 8000), 0, 1e-6);
}

TEST(rewiring_under_a_sound_does_not_click) {
    stand *it = stand_open(0.5);
    const graph_effect boost = {2, EFFECT_LOW_SHELF, .properties = (const float[]){4000, 6, 0.7f}};
    wire(it, &boost, false);
    loop_on(it, AUX, stand_clip(take_tone(RATE, 1, 0.1, 100, 0.1), SAMPLES_FLOAT));
    for (uint32_t turn = 0; turn < 4; turn++) {
        stand_run(it, 1060);
        wire(it, NULL, turn == 1);
    }
    assert_below(take_sharpest_bend(it->heard, 0.01, (double)it->now / RATE), 0.004);
}

TEST(a_sidechain_hears_its_bus_after_the_level) {
    for (uint32_t loud = 0; loud < 2; loud++) {
        stand *it = stand_open(0.3);
        wire(it, &(graph_effect){3, EFFECT_COMPRESSOR, true, GROUP, (const float[]){-18, 4, 0.001f, 0.1f, 0}}, false);
        set_gain(it, GROUP, loud ? 1 : 0.1f);
        voice_target *key = ear_voice_edit(it->mixer, loop_on(it, LEAF, stand_constant(100, 0.5f)));
        key->gains[0][0] = 0;
        key->gains[1][0] = 1;
        stand_run(it, 4800);
        loop_on(it, AUX, stand_constant(100, 0.01f));
        stand_run(it, 10);
        assert_near(decibels(stand_sample(it, 4800) / 0.01), loud ? -9 : 0, 0.1);
    }
}

TEST(meters_follow_a_bus_and_fall_to_zero_once_it_is_idle) {
    stand *it = stand_open(1);
    wire(it, NULL, false);
    set_gain(it, GROUP, 0.5f);
    voice_id voice = loop_on(it, LEAF, stand_tone(0.1, 1000));
    stand_run(it, 4800);
    for (uint32_t turn = 0; turn < 20; turn++) {
        stand_run(it, 333);
        assert_near(ear_mixer_meter(it->mixer, LEAF).peak, 0.5, 1e-3);
        assert_near(ear_mixer_meter(it->mixer, GROUP).rms, 0.25 * sqrt(0.5), 1e-3);
    }
    assert_near(ear_mixer_meter(it->mixer, AUX).peak, 0, 0);
    ear_voice_stop(it->mixer, voice, 0);
    stand_run(it, 4800 + FADE);
    assert_near(ear_mixer_meter(it->mixer, LEAF).peak + ear_mixer_meter(it->mixer, MASTER).rms, 0, 0);
}

TEST(the_limiter_delays_the_mix_by_what_the_status_says) {
    stand *it = stand_open(0.1);
    wire(it, NULL, true);
    stand_play(it, (voice_start){.clip = stand_constant(1, 0.5f)}, 1);
    for (uint32_t turn = 0; turn < 10; turn++)
        stand_run(it, 10);
    assert_int_equal(ear_mixer_status(it->mixer).latency_frames, 48);
    assert_near(stand_sample(it, 48), 0.5, 0);
}

typedef struct budget {
    int32_t allowed, live;
} budget;

static void *allocate_within(void *user, size_t size) {
    budget *left = user;
    if (left->allowed-- <= 0)
        return NULL;
    left->live++;
    return test_malloc(size);
}

static void release_within(void *user, void *memory) {
    ((budget *)user)->live--;
    test_free(memory);
}

TEST(any_allocation_may_fail_and_nothing_leaks) {
    for (int32_t allowed = 0, done = 0; !done; allowed++) {
        budget left = {allowed, 0};
        stand it = {0};
        mixer_config config = {{allocate_within, release_within, &left}, .sample_rate = RATE, 2, 4, 1, .offline = true};
        if (ear_mixer_create(&config, &it.mixer) == EAR_OK) {
            done = try_wiring(&it, &echo, true) == EAR_OK;
            ear_mixer_commit(it.mixer, 0);
            ear_mixer_mix(it.mixer, (float[2]){0}, 1);
        }
        ear_mixer_destroy(it.mixer);
        assert_int_equal(left.live, 0);
    }
}

TEST(graphs_do_not_pile_up_while_the_mixer_is_not_called) {
    budget left = {INT32_MAX, 0};
    stand *it = stand_with((mixer_config){.allocator = {allocate_within, release_within, &left}}, 0.1);
    int32_t settled = 0;
    for (uint32_t turn = 0; turn < 50; turn++) {
        wire(it, turn % 2 ? &echo : NULL, false);
        ear_mixer_commit(it->mixer, 0);
        settled = turn == 1 ? left.live : settled;
    }
    assert_int_equal(left.live, settled);
    stand_free_all(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAND_TEST(levels_multiply_at_once_on_an_idle_bus_and_glide_on_a_busy_one),
        STAND_TEST(a_filter_glide_goes_on_through_a_short_silence_at_any_block_size),
        STAND_TEST(a_bus_send_is_taken_after_the_filters_and_before_the_level),
        STAND_TEST(a_voice_send_carries_the_voice_as_heard_and_glides),
        STAND_TEST(a_tail_outlasts_its_voice_and_carries_over_into_a_new_graph),
        STAND_TEST(rewiring_under_a_sound_does_not_click),
        STAND_TEST(a_sidechain_hears_its_bus_after_the_level),
        STAND_TEST(meters_follow_a_bus_and_fall_to_zero_once_it_is_idle),
        STAND_TEST(the_limiter_delays_the_mix_by_what_the_status_says),
        STAND_TEST(any_allocation_may_fail_and_nothing_leaks),
        STAND_TEST(graphs_do_not_pile_up_while_the_mixer_is_not_called),
        STAND_TEST(a_bus_send_is_taken_after_the_filters_and_before_the_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
