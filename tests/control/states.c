// States and effect properties.
#include "control/rig.h"

#define PROJECT                                                                                                    \
    "parameters: {x: {max: 100, ease: {up: 9, down: 9}}}\nswitches: {place: {}}\n"                                 \
    "buses: {sfx: {effects: [{type: delay, mix: 0}, {type: low_pass, name: muffle, cutoff_hz: 4000}]}}\n"          \
    "events: {dive: {state: water, over: 0}, calm: {clear_state: boost, over: 0}, hum: {play: 1000hz_3000ms.wav, " \
    "bus: sfx}}\n"                                                                                                 \
    "states:\n  place: {cave: {}, air: {buses: {sfx: 0}, parameters: {x: 0}},\n"                                   \
    "    water: {buses: {sfx: -8}, switches: {place: wet}, parameters: {x: 40}, effects: {sfx.muffle.cutoff_hz: "  \
    "250}, transition: 2}}\n"                                                                                      \
    "  mode: {single: {mode: offset}, split: {mode: offset, buses: {sfx: -3}}}\n"                                  \
    "  boost: {nitro: {mode: offset, buses: {sfx: 2}}}\n"

static void enter(const char *name, float seconds) {
    assert_ok(ear_state_set(engine, ID(name), seconds));
}

static ear_effect_info cutoff(void) {
    ear_effect_info info;
    assert_ok(ear_effect_get(engine, ID("sfx.muffle.cutoff_hz"), &info));
    return info;
}

TEST(a_state_moves_its_values_over_its_transition_past_any_slew) {
    rig_open(PROJECT);
    assert_ok(ear_parameter_set(engine, GLOBAL, ID("x"), 0));
    enter("water", EAR_STATE_TRANSITION);
    ear_switch_value place;
    assert_ok(ear_switch_get(engine, GLOBAL, ID("place"), &place));
    assert_true(place.heard == ID("wet") && ear_state_active(engine, ID("place")) == ID("water"));
    run(1);
    assert_near(bus_info("sfx").volume_db, -4, 1e-3);
    assert_near(heard_value(GLOBAL, "x"), 20, 1e-3);
    assert_near(cutoff().value, 1000, 0.1);
    enter("air", 2);
    run(1);
    assert_near(bus_info("sfx").volume_db, -2, 1e-3);
    assert_near(heard_value(GLOBAL, "x"), 10, 1e-3);
    ear_state_info info;
    assert_ok(ear_state_describe(engine, ID("air"), &info));
    assert_true(info.active && info.group == ID("place") && info.buses == 1 && !info.offset_mode);
}

TEST(leaving_a_level_state_undoes_nothing_and_setting_it_again_does_nothing) {
    rig_open(PROJECT);
    post("dive");
    assert_ok(ear_bus_set_volume(engine, ID("sfx"), -1, 0));
    enter("water", 0);
    enter("cave", 0);
    assert_ok(ear_state_clear(engine, ID("place"), 0));
    assert_true(bus_info("sfx").volume_db == -1 && ear_state_active(engine, ID("place")) == 0);
    assert_near(heard_value(GLOBAL, "x"), 40, 0);
}

TEST(offsets_add_across_groups_leave_one_at_a_time_and_spare_the_other_levels) {
    rig_open(PROJECT);
    assert_ok(ear_bus_set_player_volume(engine, ID("sfx"), -10));
    enter("split", 0);
    enter("nitro", 0);
    assert_near(bus_info("sfx").state_offset_db, -1, 0);
    enter("single", 1);
    run(0.5);
    assert_near(bus_info("sfx").state_offset_db, 0.5, 1e-3);
    post("calm");
    run(0.6);
    ear_bus_info info = bus_info("sfx");
    assert_true(info.state_offset_db == 0 && info.volume_db == 0 && info.player_volume_db == -10);
}

TEST(an_effects_property_is_heard_and_held_within_its_range) {
    rig_open(PROJECT);
    post("hum");
    assert_ok(ear_effect_set(engine, ID("sfx.muffle.cutoff_hz"), 1000, 0.1f));
    run(0.3);
    assert_near(level(1000), -3.01, 0.05);
    assert_ok(ear_effect_set(engine, ID("sfx.muffle.cutoff_hz"), -5, 0));
    ear_effect_info info = cutoff();
    assert_true(info.value == 10 && info.authored_value == 4000 && info.bus == ID("sfx") && info.effect_index == 1);
    assert_string_equal(info.type, "low_pass");
    assert_int_equal(ear_effect_set(engine, ID("sfx.muffle.mix"), 1, 0), EAR_UNKNOWN_ID);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_state_moves_its_values_over_its_transition_past_any_slew),
        RIG_TEST(leaving_a_level_state_undoes_nothing_and_setting_it_again_does_nothing),
        RIG_TEST(offsets_add_across_groups_leave_one_at_a_time_and_spare_the_other_levels),
        RIG_TEST(an_effects_property_is_heard_and_held_within_its_range),
    };
    return RUN_RIG_TESTS(tests);
}
