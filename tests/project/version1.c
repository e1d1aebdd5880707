// A stored project that uses every key of format version 1.
#include "fixture.h"

#include "project/compiler.h"

#include <earshot/project.h>

#include <stdio.h>

static void compile_stored(void) {
    assert_int_equal(shell("cp -R '" SOURCE_FOLDER "/tests/project/version1/.' ."), 0);
    write_tone("tone.wav", (tone_options){0});
    compile(read_text("earshot.yaml", NULL));
}

TEST(the_version_1_project_loads_and_means_what_it_did) {
    compile_stored();
    const bank_container *car = container_named("car");
    assert_true(tables->settings->right_handed && !tables->settings->limiter && tables->settings->steal_fade == 0.03f);
    assert_true(tables->buses_count == 5 && tables->effects_count == 8 && tables->events_count == 3);
    assert_true(tables->actions_count == 12 && tables->clips_count == 1 && tables->states_count == 2);
    assert_true(car->volume_db == -3 && car->pitch_cents == 20 && car->low_pass_hz == 12000 && car->scatter.high == 2);
    assert_true(car->doppler == 0.5f && car->doppler_max_cents == 600 && car->pitch_limit_cents == 2400);
    assert_true(car->curves.count == 4 && car->random_volume_db.low == -2 && car->random_pitch_cents.high == 50);
    assert_true(container_named("chime")->order == ORDER_PING_PONG &&
                container_named("tyres")->on_change == CHANGE_CROSSFADE);
    assert_near(child_of(container_named("engine"), 1)->region[0], 3500, 0);
    const bank_bus *world = &tables->buses[index_of(NAME_BUS, "world")];
    assert_true(world->volume_db == -6 && world->while_paused && tables->sends[world->sends.first].pre_fader);
    assert_true(action_of("everything_else", 4)->scope == SCOPE_THIS_SOUND &&
                action_of("everything_else", 8)->seconds == 2);
}

static void assert_keys_are_in(const char *text, const char *format, const field_table *table) {
    for (uint32_t i = 0; i < table->count; i++) {
        char key[64];
        (void)snprintf(key, sizeof key, format, table->fields[i].key);
        assert_contains(text, key);
    }
}

static void assert_every_key_is_in(const char *text, const char *format) {
    const field_table *const all[] = {&ear_project_fields,   &ear_settings_fields, &ear_parameter_fields,
                                      &ear_slew_fields,      &ear_switch_fields,   &ear_attenuation_fields,
                                      &ear_curves_fields,    &ear_send_fields,     &ear_bus_fields,
                                      &ear_container_fields, &ear_event_fields,    &ear_state_fields};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        assert_keys_are_in(text, format, all[i]);
    for (effect_type type = 0; type < EFFECT_TYPE_COUNT; type++) {
        field rows[MAX_EFFECT_PROPERTIES + 3];
        field_table table = ear_effect_fields(type, rows);
        assert_keys_are_in(text, format, &table);
    }
}

TEST(every_key_is_in_a_stored_project_and_in_the_reference) {
    assert_int_equal(shell("cd '" SOURCE_FOLDER "/tests/project' && cat version*/*.yaml version*/*/*.yaml"), 0);
    assert_every_key_is_in(printed, "%s:");
    assert_every_key_is_in(read_text(SOURCE_FOLDER "/docs/project.md", NULL), "`%s`");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_OWN_FOLDER(the_version_1_project_loads_and_means_what_it_did),
        IN_OWN_FOLDER(every_key_is_in_a_stored_project_and_in_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
