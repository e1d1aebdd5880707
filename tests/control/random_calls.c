// Properties that hold whatever a game calls. EARSHOT_TEST_SEEDS runs more seeds than the usual few.
#include "control/engine.h"
#include "control/game.h"
#include "support/folder.h"

#include <stdlib.h>

ear_bank *rig_bank(const char *project);

enum { MOST_POSTS = 4096, MOST_VOICES = 256 };

static uint8_t last_kinds[MOST_POSTS]; // For each post, 1 more than the kind of its last notification but loops.

static void check_notifications(ear_engine *engine) {
    for (ear_notification each; ear_next_notification(engine, &each);) {
        uint8_t *last = &last_kinds[each.tag];
        assert_true(*last != EAR_SOUND_FINISHED + 1);
        if (each.kind == EAR_SOUND_LOOPED || each.kind == EAR_SOUND_MARKER)
            continue;
        assert_true(each.kind + 1 > *last);
        *last = (uint8_t)(each.kind + 1);
    }
}

static void check_caps(ear_engine *engine) {
    static ear_voice_info voices[MOST_VOICES];
    ear_engine_info info;
    ear_engine_get(engine, &info);
    assert_true(info.real_voices <= info.max_real_voices);
    assert_true(info.real_voices + info.virtual_voices <= info.max_real_voices + info.max_virtual_voices);
    ear_bus_info buses[8];
    for (uint32_t count = ear_bus_list(engine, buses, 8); count-- > 0;) {
        uint32_t listed = ear_voice_list(engine, buses[count].id, voices, MOST_VOICES), real = 0;
        for (uint32_t i = 0; i < listed; i++)
            real += voices[i].status == EAR_VOICE_REAL;
        assert_true(real <= buses[count].real_voices);
        assert_true(!buses[count].max_real_voices || buses[count].real_voices <= buses[count].max_real_voices);
    }
}

static uint64_t play_frame(ear_engine *engine, float seconds, bool mixes) {
    static float samples[2 * 2400];
    assert_int_equal(ear_update(engine, seconds), EAR_OK);
    size_t count = mixes ? (size_t)(seconds * 8000) : 0;
    if (mixes)
        ear_mix(engine, samples, (uint32_t)count);
    uint64_t hash = 0;
    for (size_t i = 0; i < 2 * count; i++) {
        assert_true(fabsf(samples[i]) <= 1);
        hash = scramble(hash + (uint64_t)(int64_t)(samples[i] * 1e9));
    }
    return hash;
}

// Returns a hash of all that was mixed.
static uint64_t play_game(ear_bank *banks[2], uint64_t seed, bool asks) {
    game self = {.random = {seed}};
    ear_engine_config config = {.bank = banks[0], .seed = seed, .sample_rate = 8000, .logger = test_logger};
    assert_int_equal(ear_engine_create(&config, &self.engine), EAR_OK);
    ear_engine *engine = self.engine;
    memset(last_kinds, 0, sizeof last_kinds);
    uint64_t hash = 0;
    for (int call = 0; call < 4000; call++) {
        game_call(&self);
        uint64_t dice = random_next(&self.random) % 1000;
        if (dice < 2)
            assert_int_equal(ear_engine_reload(engine, banks[dice]), EAR_OK);
        else if (dice < 250)
            hash = scramble(hash) + play_frame(engine, dice < 8 ? 0.3f : (float)(dice % 5) * 0.01f, dice % 7 != 0);
        if (asks)
            check_caps(engine);
        if (asks || dice < 250)
            check_notifications(engine);
    }
    assert_int_equal(ear_stop_all(engine, 0.05f), EAR_OK);
    for (size_t i = 0; i < GAME_EMITTERS; i++)
        (void)ear_emitter_destroy(engine, self.emitters[i]);
    for (int frame = 0; frame < 4; frame++)
        (void)play_frame(engine, 0.03f, true);
    check_notifications(engine);
    for (uint32_t i = 0; i < self.posts; i++)
        assert_int_equal(last_kinds[i], EAR_SOUND_FINISHED + 1);
    const pool *emptied[] = {&engine->sounds, &engine->plays,    &engine->nodes,    &engine->motions,
                             &engine->spots,  &engine->pendings, &engine->emitters, &engine->points};
    for (size_t i = 0; i < COUNT_OF(emptied); i++)
        assert_int_equal(emptied[i]->live_count, 0);
    const budget *all = &engine->budget;
    assert_int_equal(
        all->real | all->held | all->persistent_held | all->mixer_voices | all->benched_plays | all->reserve_count, 0);
    assert_int_equal(engine->catalog.current->users, 1);
    assert_int_equal(count_in(said, "waiting in the mixer"), 0);
    ear_engine_destroy(engine);
    said[0] = 0;
    return hash;
}

TEST(caps_hold_nothing_leaks_every_post_finishes_once_and_queries_change_no_sample) {
    ear_bank *banks[] = {rig_bank(game_projects[0]), rig_bank(game_projects[1])};
    const char *wanted = getenv("EARSHOT_TEST_SEEDS");
    for (uint64_t seed = 1; seed <= (wanted ? strtoull(wanted, NULL, 10) : 12); seed++) {
        print_message("seed %" PRIu64 "\n", seed);
        assert_true(play_game(banks, seed, true) == play_game(banks, seed, false));
    }
    ear_bank_close(banks[0]);
    ear_bank_close(banks[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(caps_hold_nothing_leaks_every_post_finishes_once_and_queries_change_no_sample),
    };
    return cmocka_run_group_tests(tests, folder_enter, folder_leave);
}
