// version1/everything.bank is never rebuilt: every release must open it and play it like this. Its project is beside
// it.
#include "bank/fixture.h"
#include "base/memory.h"
#include "base/units.h"
#include "support/check.h"

#include <earshot/earshot.h>

#define BANK_PATH VERSION1_FOLDER "/everything.bank"
#define SILENT (-100.0)

enum { RATE = 16000, STEP_FRAMES = RATE / 100, WINDOW_FRAMES = 4 * STEP_FRAMES };

/// A tone's level in the 40 ms from `seconds`, over both channels, against that of a mono clip at unity gain.
typedef struct tone {
    double seconds, hz, db;
} tone;

typedef struct hearing {
    const char *events[3]; ///< Posted together, from 10 m straight ahead.
    tone tones[4];         ///< In order of time.
} hearing;

static const hearing hearings[] = {
    {{"plain"}, {{0.1, 400, 0}, {0.3, 400, SILENT}}},
    {{"once", "once"}, {{0.1, 400, 0}}},
    {{"stereo"}, {{0.1, 500, 0}, {0.1, 700, 0}}},
    {{"float_streamed"}, {{1.02, 500, 0}}},
    {{"surround"}, {{0.1, 200, 0}, {0.1, 300, 0}, {0.1, 100, SILENT}}},
    {{"intro"}, {{0.03, 200, 0}, {0.52, 1000, 0}, {0.52, 200, SILENT}}},
    {{"region"}, {{0.32, 200, 0}, {0.32, 1000, SILENT}}},
    {{"streamed"}, {{0.1, 300, 0}, {1.4, 900, 0}, {1.7, 900, SILENT}}},
    {{"vorbis"}, {{0.1, 600, 0}, {0.3, 600, SILENT}}},
    {{"vorbis_streamed"}, {{0.1, 300, 0}, {1.4, 900, 0}, {1.7, 900, SILENT}}},
    {{"used"}, {{0.1, 800, -6}}},
    {{"filtered"}, {{0.1, 400, -3}, {0.1, 800, -3}}},
    {{"curved"}, {{0.1, 800, -6}}},
    {{"weighted"}, {{0.1, 600, 0}, {0.1, 400, SILENT}}},
    {{"ordered"}, {{0.1, 800, 0}, {0.3, 600, 0}, {0.5, 400, SILENT}, {0.7, 400, 0}}},
    {{"stepped", "stepped"}, {{0.1, 400, 0}, {0.1, 800, 0}}},
    {{"switched"}, {{0.1, 400, 0}}},
    {{"switched", "to_grass"}, {{0.3, 600, 0}, {0.3, 400, SILENT}}},
    {{"switched", "dive"}, {{0.3, 800, 0}}},
    {{"geared"}, {{0.1, 800, 0}}},
    {{"geared", "to_rest"}, {{0.3, 400, 0}, {0.3, 800, SILENT}}},
    {{"blended"}, {{0.1, 400, -6}, {0.1, 600, -12}}},
    {{"followed"}, {{0.1, 500, 0}}},
    {{"distant"}, {{0.1, 400, -6}}},
    {{"on_music"}, {{0.1, 400, -6}}},
    {{"on_music", "silence_music"}, {{0.1, 400, SILENT}}},
    {{"on_music", "speech"}, {{0.3, 400, -18}, {0.3, 800, 0}}},
    {{"on_music", "dive"}, {{0.3, 400, -16}}},
    {{"on_music", "dive", "surface_again"}, {{0.3, 400, -6}}},
    {{"on_shaped"}, {{0.3, 400, 6}}},
    {{"on_shaped", "dive"}, {{0.3, 400, -6}}},
    {{"echoed"}, {{0.1, 800, 0}, {0.3, 800, SILENT}, {0.5, 800, -6}, {0.9, 800, -12}}},
    {{"interrupted", "released"}, {{0.1, 400, 0}, {0.35, 400, SILENT}, {0.65, 400, 0}, {0.95, 400, SILENT}}},
    {{"handed_over"}, {{0.1, 400, 0}, {0.4, 800, 0}, {0.4, 400, SILENT}}},
};

static float samples[2 * 2 * RATE];

static ear_engine *play(const char *const *events, size_t count, double seconds) {
    ear_bank *bank;
    ear_engine *engine;
    assert_int_equal(ear_bank_open(BANK_PATH, NULL, &bank), EAR_OK);
    ear_engine_config config = {.bank = bank, .sample_rate = RATE, .seed = 1, .offline = true};
    assert_int_equal(ear_engine_create(&config, &engine), EAR_OK);
    ear_bank_close(bank);
    ear_post_options options = {.emitter = ear_emitter_create(engine, &(ear_emitter_options){.position = {0, 0, -10}})};
    for (size_t i = 0; i < count && events[i]; i++)
        ear_post(engine, ear_find(engine, EAR_KIND_EVENT, events[i]), &options);
    for (size_t frame = 0; (double)frame < seconds * RATE + WINDOW_FRAMES; frame += STEP_FRAMES) {
        ear_update(engine, frame ? (float)STEP_FRAMES / RATE : 0);
        ear_fill_streams(engine);
        ear_mix(engine, samples + 2 * frame, STEP_FRAMES);
    }
    return engine;
}

static double level_db(double seconds, double hz) {
    const float *window = samples + 2 * lround(seconds * RATE);
    double power = 1e-20;
    for (int channel = 0; channel < 2; channel++) {
        double real = 0, imaginary = 0;
        for (int i = 0; i < WINDOW_FRAMES; i++) {
            real += window[2 * i + channel] * cos(2 * PI * hz * i / RATE);
            imaginary += window[2 * i + channel] * sin(2 * PI * hz * i / RATE);
        }
        power += real * real + imaginary * imaginary;
    }
    return 20 * log10(sqrt(power) * 2 / WINDOW_FRAMES / 0.25);
}

TEST(each_event_sounds_as_its_project_says) {
    int wrong = 0;
    for (const hearing *each = hearings; each < hearings + COUNT_OF(hearings); each++) {
        size_t count = 0;
        while (count < COUNT_OF(each->tones) && each->tones[count].hz > 0)
            count++;
        ear_engine_destroy(play(each->events, COUNT_OF(each->events), each->tones[count - 1].seconds));
        for (const tone *want = each->tones; want < each->tones + count; want++) {
            double db = level_db(want->seconds, want->hz);
            if (want->db == SILENT ? db < -50 : fabs(db - want->db) < 0.4)
                continue;
            print_error("row %td, %s: %g Hz at %g s is %.2f dB, not %g\n", each - hearings, each->events[0], want->hz,
                        want->seconds, db, want->db);
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
}

TEST(its_reverb_rings_on_and_dies_away) {
    ear_engine_destroy(play((const char *[]){"on_hall"}, 1, 1.6));
    assert_between(level_db(0.3, 600), -40, 0);
    assert_below(level_db(1.6, 600), -60);
}

TEST(its_marker_and_its_settings_come_through) {
    ear_engine *engine = play((const char *[]){"intro"}, 1, 0.1);
    ear_notification notification = {0};
    while (notification.kind != EAR_SOUND_MARKER)
        assert_true(ear_next_notification(engine, &notification));
    assert_int_equal(notification.marker, ear_id_of("hit"));
    assert_near(notification.marker_seconds, 0.05, 1e-9);
    ear_engine_info info;
    ear_engine_get(engine, &info);
    assert_true(info.max_real_voices == 32 && info.max_virtual_voices == 64 && info.right_handed);
    ear_engine_destroy(engine);
}

TEST(it_uses_every_table_and_every_kind_of_version_1) {
    ear_bank *bank;
    assert_int_equal(ear_bank_open(BANK_PATH, NULL, &bank), EAR_OK);
    for (bank_table_index table = 0; table <= TABLE_states; table++)
        assert_above(ear_bank_table(ear_bank_tables(bank), table).count, 1);
    const bank_tables *tables = ear_bank_tables(bank);
    uint32_t containers = 0, actions = 0, effects = 0, clips = 0;
    for (uint32_t i = 0; i < tables->containers_count; i++)
        containers |= 1u << tables->containers[i].kind;
    for (uint32_t i = 0; i < tables->actions_count; i++)
        actions |= 1u << tables->actions[i].kind;
    for (uint32_t i = 0; i < tables->effects_count; i++)
        effects |= 1u << tables->effects[i].type;
    for (uint32_t i = 0; i < tables->clips_count; i++)
        clips |= 1u << (tables->clips[i].encoding * 2 + tables->clips[i].stream);
    assert_int_equal(containers, (2u << CONTAINER_BLEND) - 1);
    assert_int_equal(actions, (2u << ACTION_CROSSFADE) - 1);
    assert_int_equal(effects, (2u << EFFECT_REVERB) - 1);
    assert_int_equal(clips, (4u << ENCODING_VORBIS * 2) - 1);
    ear_bank_close(bank);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_event_sounds_as_its_project_says),
        cmocka_unit_test(its_reverb_rings_on_and_dies_away),
        cmocka_unit_test(its_marker_and_its_settings_come_through),
        cmocka_unit_test(it_uses_every_table_and_every_kind_of_version_1),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
