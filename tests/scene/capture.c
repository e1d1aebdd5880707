// Recording a game, and replaying it.
#include "base/units.h"
#include "scene/game.h"
#include "scene/spell.h"
#include "scene/studio.h"
#include "support/eventually.h"

#include <earshot/capture.h>
#include <earshot/project.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const ear_capture_options *options(void) {
    static ear_capture_options logged;
    logged.logger = test_logger;
    return &logged;
}

static game begin_game(uint32_t sample_rate, uint64_t seed) {
    game self = {.random = {seed}};
    said[0] = 0;
    assert_int_equal(ear_project_load("earshot.yaml", NULL, &self.bank), EAR_OK);
    ear_engine_config config = {
        .bank = self.bank, .sample_rate = sample_rate, .seed = seed, .logger = test_logger, .offline = true};
    assert_int_equal(ear_engine_create(&config, &self.engine), EAR_OK);
    return self;
}

static void end_game(game *self) {
    ear_engine_destroy(self->engine);
    ear_bank_close(self->bank);
}

static ear_capture *start(const game *self, const char *path) {
    ear_capture *capture = NULL;
    assert_int_equal(ear_capture_start(self->engine, path, "earshot.yaml", options(), &capture), EAR_OK);
    return capture;
}

static const take *replay(const char *path) {
    ear_scene *scene = NULL;
    open_scene_file(path, &scene);
    return play_through(scene);
}

static void mix_and_drop(const game *self, uint32_t frame_count) {
    static float samples[2 * 4096];
    ear_mix(self->engine, samples, frame_count);
}

static void note_kind(void *user, const ear_call *call) {
    *(uint64_t *)user |= UINT64_C(1) << call->kind;
}

/// Plays at random with jittered updates, and gives the kinds of call that the engine took.
static uint64_t assert_game_replays(uint64_t seed, uint32_t sample_rate) {
    enum { SECONDS = 4, CALLS_AN_UPDATE = 8 };
    game self = begin_game(sample_rate, seed);
    ear_engine_info info;
    ear_engine_get(self.engine, &info);
    uint64_t kinds = 0;
    ear_observer_add(self.engine, &(ear_observer){.call = note_kind, .user = &kinds});
    ear_capture *capture = start(&self, "game.yaml");
    float *heard = calloc(2 * (size_t)(SECONDS + 1) * sample_rate, sizeof *heard);
    uint32_t frame = 0;
    for (int i = 0; i < 12; i++)
        game_call(&self, EAR_CALL_EMITTER_CREATE);
    while (frame < SECONDS * sample_rate) {
        game_call(&self, EAR_CALL_POST);
        for (int i = 0; i < CALLS_AN_UPDATE; i++)
            game_call(&self, (ear_call_kind)(random_next(&self.random) % (EAR_CALL_RELOAD + 1)));
        float seconds = random_between(&self.random, 0.004f, 0.04f);
        ear_update(self.engine, seconds);
        // As from a sound card: whole blocks, and now and then none between two updates.
        for (uint32_t end = frame + (uint32_t)(seconds * (float)sample_rate); frame + 256 < end; frame += 256)
            ear_mix(self.engine, heard + 2 * (size_t)frame, 256);
    }
    assert_int_equal(ear_capture_stop(capture), EAR_OK);
    end_game(&self);

    const take *replayed = replay("game.yaml");
    assert_int_equal(replayed->frame_count, frame);
    float peak = 0, worst = 0;
    for (size_t i = 0; i < 2 * (size_t)(frame - info.latency_frames); i++) {
        peak = max_float(peak, fabsf(replayed->samples[i]));
        worst = max_float(worst, fabsf(replayed->samples[i] - heard[i + 2 * (size_t)info.latency_frames]));
    }
    free(heard);
    print_message("seed %llu: within %.1f dBFS\n", (unsigned long long)seed, 20 * log10f(worst));
    assert_above(peak, 0.05);
    assert_below(20 * log10f(worst), -90);
    assert_true(replayed->kinds == kinds);
    return kinds;
}

TEST(game_that_makes_every_call_with_jittered_updates_replays_within_90_db) {
    // In the last three, a query's moment or the size of a block could tip a choice between equal plays.
    static const uint64_t seeds[] = {1, 3, 82, 110, 761};
    uint64_t kinds = assert_game_replays(2, 44100);
    for (size_t i = 0; i < sizeof seeds / sizeof *seeds; i++)
        kinds |= assert_game_replays(seeds[i], 48000);
    for (int kind = 0; kind <= EAR_CALL_RELOAD; kind++)
        if (!(kinds >> kind & 1))
            fail_msg("no call of kind %d", kind);
}

enum { BUSY_BLOCK = 4096, BUSY_FRAMES = 100 * BUSY_BLOCK };

typedef struct busy_card {
    ear_engine *engine;
    float samples[2 * BUSY_FRAMES];
    atomic_int blocks_allowed, blocks_begun;
} busy_card;

static void mix_when_allowed(void *argument) {
    busy_card *self = argument;
    for (int block = 0; block < BUSY_FRAMES / BUSY_BLOCK; block++) {
        while (self->blocks_allowed <= block)
            ear_sleep(0.0001);
        self->blocks_begun++;
        ear_mix(self->engine, self->samples + 2 * BUSY_BLOCK * block, BUSY_BLOCK);
    }
}

// Most of these updates come during a mix, and so take effect a block after the frame on which they were made.
TEST(update_during_a_mix_replays_on_the_frame_where_it_took_effect) {
    static busy_card card;
    game self = begin_game(RATE, 1);
    ear_engine_info info;
    ear_engine_get(self.engine, &info);
    ear_capture *capture = start(&self, "busy.yaml");
    for (int i = 0; i < 10; i++)
        ear_post(self.engine, ear_id_of("theme"), &(ear_post_options){.volume_db = -20, .pitch_cents = 50});
    card.engine = self.engine;
    thread mixer;
    assert_true(ear_thread_start(&mixer, mix_when_allowed, &card));
    for (int block = 0; block < BUSY_FRAMES / BUSY_BLOCK; block++) {
        card.blocks_allowed++;
        while (card.blocks_begun <= block)
            ear_sleep(0.00002);
        ear_post(self.engine, ear_id_of("tick"), &(ear_post_options){.volume_db = -10});
        ear_update(self.engine, 0.08f);
        // Now and then the game stalls, and the file gets a draft of its last steps.
        ear_sleep(block % 25 ? 0 : 0.06);
    }
    ear_thread_join(&mixer);
    ear_update(self.engine, 0);
    assert_int_equal(ear_capture_stop(capture), EAR_OK);
    end_game(&self);

    const take *replayed = replay("busy.yaml");
    for (uint32_t i = 0; i < 2 * (BUSY_FRAMES - info.latency_frames); i++)
        assert_near(replayed->samples[i], card.samples[i + 2 * info.latency_frames], 3e-5);
}

TEST(seed_that_the_engine_chose_is_recorded) {
    game self = begin_game(RATE, 0);
    ear_engine_info played, replayed;
    ear_engine_get(self.engine, &played);
    assert_int_equal(ear_capture_stop(start(&self, "seed.yaml")), EAR_OK);
    end_game(&self);
    ear_scene *scene = NULL;
    open_scene_file("seed.yaml", &scene);
    ear_engine_get(engine_of(scene), &replayed);
    assert_true(replayed.seed == played.seed);
    ear_scene_close(scene);
}

TEST(long_capture_outgrows_its_ring_and_comes_back_whole) {
    enum { COUNT = 60000 };
    game self = begin_game(RATE, 0);
    ear_capture *capture = start(&self, "long.yaml");
    ear_emitter car = ear_emitter_create(self.engine, NULL);
    for (int i = 1; i <= COUNT; i++)
        ear_emitter_set_position(self.engine, car, (ear_vector){(float)i, 0, 0});
    assert_int_equal(ear_capture_stop(capture), EAR_OK);
    end_game(&self);

    assert_contains(read_text("long.yaml", NULL), "\n" SCENE_PART_MARKER "\n");
    size_t size = 0, lines = 0;
    for (const char *c = read_text("long.yaml", &size); size-- > 0; c++)
        lines += *c == '[';
    assert_int_equal(lines, COUNT);
    ear_scene *scene = NULL;
    open_scene_file("long.yaml", &scene);
    ear_scene_advance(scene, 1);
    ear_emitter_info info;
    assert_int_equal(ear_emitter_list(engine_of(scene), &info, 1), 1);
    assert_near(info.pose.position.x, COUNT, 0);
    ear_scene_close(scene);
}

TEST(crash_leaves_a_file_that_plays_its_last_calls) {
    write_text("crash.yaml", "");
    pid_t child = fork();
    if (child == 0) {
        game self = begin_game(RATE, 0);
        start(&self, "crash.yaml");
        mix_and_drop(&self, 2400);
        ear_post(self.engine, ear_id_of("tone"), NULL);
        ear_update(self.engine, 0.05f);
        ear_sleep(30);
        _exit(1);
    }
    EVENTUALLY(strstr(read_text("crash.yaml", NULL), "update: 0.05}\n"));
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    const take *replayed = replay("crash.yaml");
    assert_below(level_db(replayed, 0, 0, 0.05), -99);
    assert_near(level_db(replayed, 0, 0.05, 1), -26.02, 0.05);
}

TEST(full_disk_ends_the_capture_with_a_message_and_a_playable_file) {
    game self = begin_game(RATE, 0);
    ear_capture *capture = start(&self, "full.yaml");
    ear_post(self.engine, ear_id_of("tone"), NULL);
    ear_update(self.engine, 0);
    mix_and_drop(&self, 4096);
    EVENTUALLY(strstr(read_text("full.yaml", NULL), "update: 0}"));

    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, before.rlim_max});
    // More than the ring holds: the game must not wait for a writer that has given up.
    for (int i = 0; i < 60000; i++)
        ear_parameter_set(self.engine, ear_global_scope(), ear_id_of("rpm"), 1);
    ear_result result = ear_capture_stop(capture);
    setrlimit(RLIMIT_FSIZE, &before);
    end_game(&self);
    assert_int_equal(result, EAR_IO_ERROR);
    assert_contains(said, "full.yaml: error: the capture ends at");
    assert_above(level_db(replay("full.yaml"), 0, 0, 0.08), -27);
}

TEST(capture_replaces_only_a_capture_and_starts_only_on_a_new_engine) {
    game self = begin_game(RATE, 0);
    ear_capture *capture = NULL;
    assert_int_equal(ear_capture_start(self.engine, "earshot.yaml", "earshot.yaml", options(), &capture), EAR_IO_ERROR);
    assert_contains(said, "not an earlier capture");
    assert_contains(read_text("earshot.yaml", NULL), "events:");
    assert_int_equal(ear_capture_start(self.engine, "no/such.yaml", "earshot.yaml", options(), &capture), EAR_IO_ERROR);
    assert_int_equal(ear_capture_start(self.engine, "again.yaml", "missing.yaml", options(), &capture), EAR_IO_ERROR);
    assert_contains(said, "missing.yaml");
    for (int i = 0; i < 2; i++)
        assert_int_equal(ear_capture_stop(start(&self, "again.yaml")), EAR_OK);

    ear_emitter_create(self.engine, NULL);
    assert_int_equal(ear_capture_start(self.engine, "late.yaml", "earshot.yaml", options(), &capture), EAR_INVALID);
    assert_null(capture);
    end_game(&self);
}

TEST(project_is_named_relative_to_the_capture_and_odd_names_stay_text) {
    assert_int_equal(mkdir("logs", 0777) | mkdir("a: \"b\" #c", 0777), 0);
    const char *project = "a: \"b\" #c/earshot.yaml";
    write_text(project, "events: {\"x: {y}, 'z' \\\\ \\u2028 é\": {play: ../impulse.wav}}");
    game self = {0};
    assert_int_equal(ear_project_load(project, NULL, &self.bank), EAR_OK);
    assert_int_equal(ear_engine_create(&(ear_engine_config){.bank = self.bank, .offline = true}, &self.engine), EAR_OK);
    ear_capture *capture = NULL;
    assert_int_equal(ear_capture_start(self.engine, "logs/odd.yaml", project, NULL, &capture), EAR_OK);
    ear_post(self.engine, ear_id_of("x: {y}, 'z' \\ \xe2\x80\xa8 é"), NULL);
    ear_update(self.engine, 0);
    mix_and_drop(&self, 480);
    assert_int_equal(ear_capture_stop(capture), EAR_OK);
    end_game(&self);
    assert_contains(read_text("logs/odd.yaml", NULL), "project: \"../a: ");
    assert_above(replay("logs/odd.yaml")->samples[0], 0.3);
}

TEST(stored_capture_of_version_1_sounds_as_it_did) {
    write_text("stored.yaml", read_text(STORED_SCENES "/capture.yaml", NULL));
    const take *replayed = replay("stored.yaml");
    assert_string_equal(said, "");
    // Each tenth of a second: nothing, on the right, on the left, in 2D, and on the left again.
    static const double levels[][2] = {{-100, -100}, {-100, -23}, {-23, -100}, {-26, -26}, {-23, -100}};
    for (int i = 0; i < 5; i++)
        for (int channel = 0; channel < 2; channel++)
            assert_near(level_db(replayed, channel, 0.1 * i + 0.05, 0.1 * i + 0.1), levels[i][channel], 0.1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(game_that_makes_every_call_with_jittered_updates_replays_within_90_db),
        cmocka_unit_test(update_during_a_mix_replays_on_the_frame_where_it_took_effect),
        cmocka_unit_test(seed_that_the_engine_chose_is_recorded),
        cmocka_unit_test(long_capture_outgrows_its_ring_and_comes_back_whole),
        cmocka_unit_test(crash_leaves_a_file_that_plays_its_last_calls),
        cmocka_unit_test(full_disk_ends_the_capture_with_a_message_and_a_playable_file),
        cmocka_unit_test(capture_replaces_only_a_capture_and_starts_only_on_a_new_engine),
        cmocka_unit_test(project_is_named_relative_to_the_capture_and_odd_names_stay_text),
        cmocka_unit_test(stored_capture_of_version_1_sounds_as_it_did),
    };
    return RUN_IN_STUDIO(tests);
}
