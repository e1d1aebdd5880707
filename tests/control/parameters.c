// Parameters and switches in their three scopes.
#include "control/rig.h"

#define PROJECT                                                                                                 \
    "parameters:\n  plain: {min: 10, max: -40, default: -3, unit: dB}\n"                                        \
    "  eased: {min: -40, max: 0, ease: {up: 2, down: 1}, bypass_slew_while: skip}\n"                            \
    "  rated: {min: -40, max: 0, rate: {down: 10}}\n  skip: {}\n  range: {source: distance, default: 7}\n"      \
    "switches: {surface: {values: [dirt, ice], default: dirt}}\n"                                               \
    "events: {e: {play: {clip: 500hz.wav, loop: true, curves: [{parameter: plain, volume_db: [[-80, -80], [0, " \
    "0]]}]}},\n"                                                                                                \
    "  gate: {play: {clip: 500hz.wav, loop: true, curves: [{parameter: skip, volume_db: [[0, -80], [1, 0]]}]}}}"

static ear_scope scopes[3];

// Global, an emitter and a sound on it.
static void open_scopes(void) {
    rig_open(PROJECT);
    ear_emitter car = emitter_at(0, 0, 0);
    scopes[1] = ear_emitter_scope(car);
    scopes[2] = ear_sound_scope(POST("e", .emitter = car));
}

static void set(ear_scope scope, const char *name, float value) {
    assert_ok(ear_parameter_set(engine, scope, ID(name), value));
}

static ear_parameter_value get(ear_scope scope, const char *name) {
    ear_parameter_value value;
    assert_ok(ear_parameter_get(engine, scope, ID(name), &value));
    return value;
}

TEST(a_sound_hears_the_nearest_scope_that_has_a_value) {
    open_scopes();
    for (int i = 0; i < 6; i++) {
        if (i < 3)
            set(scopes[i], "plain", (float)(-6 - 3 * i));
        else
            assert_ok(ear_parameter_clear(engine, scopes[5 - i], ID("plain")));
        run(0.1);
        assert_near(level(500), i < 3 ? -6 - 3 * i : 3 * i - 18, 0.01);
    }
}

TEST(a_value_out_of_range_is_kept_as_written_read_clamped_and_warned_of_once) {
    open_scopes();
    for (int i = 0; i < 3; i++) {
        set(scopes[i], "plain", 50);
        ear_parameter_value value = get(scopes[i], "plain");
        assert_true(value.is_set && value.written == 50 && value.heard == 10);
        assert_int_equal(ear_parameter_set(engine, scopes[i], ID("plain"), NAN), EAR_INVALID);
        assert_near(get(scopes[i], "plain").written, 50, 0);
    }
    assert_int_equal(count_in(said, "warning: parameter 'plain'"), 1);
}

TEST(every_scope_slews_ramps_snaps_and_overrides_alike) {
    for (int i = 0; i < 3; i++) {
        open_scopes();
        set(scopes[i], "eased", -10);
        assert_near(heard_value(scopes[2], "eased"), -10, 0);
        set(scopes[i], "eased", -30);
        run(1);
        assert_near(heard_value(scopes[2], "eased"), -29, 1e-3);
        assert_true(get(scopes[i], "eased").moving);
        assert_ok(ear_parameter_ramp(engine, scopes[i], ID("eased"), 0, 3));
        run(1);
        assert_near(get(scopes[i], "eased").written, -20, 1e-3);
        assert_ok(ear_parameter_snap(engine, scopes[i], ID("eased")));
        assert_true(get(scopes[i], "eased").heard == 0 && !get(scopes[i], "eased").moving);
        assert_ok(ear_parameter_set_slew(engine, scopes[i], ID("eased"), &(ear_slew){EAR_SLEW_RATE, 0, 4}));
        set(scopes[i], "eased", -40);
        run(1);
        assert_near(heard_value(scopes[2], "eased"), -4, 1e-3);
        assert_ok(ear_parameter_set_slew(engine, scopes[i], ID("eased"), NULL));
        run(1);
        assert_near(heard_value(scopes[2], "eased"), -38.2, 1e-3);
    }
}

TEST(an_ease_is_the_same_however_time_is_split_and_comes_to_rest) {
    for (int rate = 7; rate < 1000; rate *= 11) {
        open_scopes();
        rig_set_update_rate(rate);
        assert_ok(ear_set_time_scale(engine, 0));
        set(GLOBAL, "eased", -20);
        set(GLOBAL, "eased", 0);
        run(1);
        assert_near(heard_value(GLOBAL, "eased"), -20 * sqrt(0.05), 1e-3);
    }
    assert_ok(ear_update(engine, 10));
    assert_true(get(GLOBAL, "eased").heard == 0 && !get(GLOBAL, "eased").moving);
}

TEST(a_rate_stops_on_its_target_and_zero_is_at_once) {
    assert_near(ear_slew_step(&(ear_slew){EAR_SLEW_RATE, 2, 0}, 0, 1, 0.25f), 0.5, 0);
    open_scopes();
    set(GLOBAL, "rated", 0);
    set(GLOBAL, "rated", -5);
    run(1);
    assert_true(get(GLOBAL, "rated").heard == -5 && !get(GLOBAL, "rated").moving);
    set(GLOBAL, "rated", -1);
    assert_near(heard_value(GLOBAL, "rated"), -1, 0);
}

TEST(a_bypass_skips_the_slew_in_its_own_scope) {
    open_scopes();
    for (int i = 0; i < 2; i++) {
        set(scopes[i], "eased", 0);
        set(scopes[i], "eased", -40);
    }
    set(scopes[1], "skip", 0.5f);
    run(0.1);
    assert_near(heard_value(scopes[1], "eased"), -40, 0);
    assert_above(heard_value(GLOBAL, "eased"), -20);
}

TEST(a_cleared_value_eases_over_to_the_next_scopes_and_then_goes) {
    open_scopes();
    set(scopes[1], "eased", -20);
    assert_ok(ear_parameter_clear(engine, scopes[1], ID("eased")));
    run(2);
    ear_parameter_value listed;
    assert_int_equal(ear_parameter_list(engine, scopes[1], &listed, 1), 1);
    assert_true(listed.id == ID("eased") && !listed.is_set && listed.moving);
    assert_near(listed.heard, -1, 1e-3);
    assert_ok(ear_parameter_snap_all(engine, scopes[1]));
    assert_int_equal(ear_parameter_list(engine, scopes[1], &listed, 1), 0);
}

TEST(a_first_ramp_starts_from_what_is_heard_and_a_set_replaces_it) {
    open_scopes();
    set(GLOBAL, "plain", -10);
    assert_ok(ear_parameter_ramp(engine, scopes[1], ID("plain"), -30, 2));
    run(1);
    assert_near(heard_value(scopes[1], "plain"), -20, 1e-3);
    set(scopes[1], "plain", -1);
    run(1);
    assert_near(heard_value(scopes[1], "plain"), -1, 0);
}

TEST(a_posts_values_are_its_handles_first_values) {
    rig_open(PROJECT);
    ear_value values[] = {{.id = ID("eased"), .number = -20}, {.id = ID("surface"), .value = ID("ice")}};
    ear_scope own = ear_sound_scope(POST("e", .values = values, .value_count = 2));
    ear_switch_value surface;
    assert_int_equal(ear_switch_list(engine, own, &surface, 1), 1);
    assert_true(surface.written == ID("ice") && get(own, "eased").heard == -20);
    set(own, "eased", 0);
    run(2);
    assert_near(heard_value(own, "eased"), -1, 1e-3);
    assert_ok(ear_switch_clear(engine, own, ID("surface")));
    assert_ok(ear_switch_get(engine, own, ID("surface"), &surface));
    assert_true(surface.written == 0 && surface.heard == ID("dirt"));
}

TEST(a_wholly_silent_sound_hears_a_value_from_the_next_update) {
    rig_open(PROJECT);
    ear_sound sound = post("gate");
    run(0.11);
    assert_int_equal(status_of(sound), EAR_VOICE_SILENT);
    set(GLOBAL, "skip", 1);
    run_frame(0.001);
    assert_int_equal(status_of(sound), EAR_VOICE_REAL);
}

TEST(built_ins_ignore_writes_and_undeclared_values_warn_once) {
    rig_open(PROJECT);
    for (int i = 0; i < 2; i++) {
        assert_int_equal(ear_parameter_set(engine, GLOBAL, ID("range"), 1), EAR_IGNORED);
        assert_ok(ear_switch_set(engine, GLOBAL, ID("surface"), ID("lava")));
        assert_ok(ear_switch_set(engine, GLOBAL, ID("surface"), ID("ice")));
    }
    assert_true(count_in(said, "'range'") == 1 && count_in(said, "'surface'") == 1);
    assert_near(heard_value(GLOBAL, "range"), 7, 0);
    assert_near(heard_value(ear_sound_scope(post("e")), "range"), 7, 0);
    assert_near(heard_value(ear_sound_scope(POST("e", .emitter = emitter_at(3, 0, 4))), "range"), 5, 1e-6);
    assert_int_equal(ear_parameter_set(engine, GLOBAL, ID("surface"), 1), EAR_UNKNOWN_ID);
}

TEST(definitions_can_be_listed_and_read) {
    rig_open(PROJECT);
    ear_parameter_info info;
    assert_ok(ear_parameter_describe(engine, ID("plain"), &info));
    assert_true(info.min == -40 && info.max == 10 && info.default_value == -3);
    assert_string_equal(info.unit, "dB");
    assert_ok(ear_parameter_describe(engine, ID("eased"), &info));
    assert_true(info.slew.mode == EAR_SLEW_EASE && info.slew.up == 2 && info.bypass_slew_while == ID("skip"));
    ear_switch_info surface;
    ear_switch_option options[2];
    assert_ok(ear_switch_describe(engine, ID("surface"), &surface));
    assert_int_equal(ear_switch_list_options(engine, ID("surface"), options, 2), 2);
    assert_true(surface.default_value == options[0].value && !surface.any_value && options[1].value == ID("ice"));
    ear_id ids[2];
    assert_int_equal(ear_list(engine, EAR_KIND_PARAMETER, ids, 2), 5);
    ear_event_info event;
    post("e");
    assert_ok(ear_event_describe(engine, ID("e"), &event));
    assert_true(event.instances == 1 && event.actions == 1 && event.priority == EAR_PRIORITY_MEDIUM);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_sound_hears_the_nearest_scope_that_has_a_value),
        RIG_TEST(a_value_out_of_range_is_kept_as_written_read_clamped_and_warned_of_once),
        RIG_TEST(every_scope_slews_ramps_snaps_and_overrides_alike),
        RIG_TEST(an_ease_is_the_same_however_time_is_split_and_comes_to_rest),
        RIG_TEST(a_rate_stops_on_its_target_and_zero_is_at_once),
        RIG_TEST(a_bypass_skips_the_slew_in_its_own_scope),
        RIG_TEST(a_cleared_value_eases_over_to_the_next_scopes_and_then_goes),
        RIG_TEST(a_first_ramp_starts_from_what_is_heard_and_a_set_replaces_it),
        RIG_TEST(a_posts_values_are_its_handles_first_values),
        RIG_TEST(a_wholly_silent_sound_hears_a_value_from_the_next_update),
        RIG_TEST(built_ins_ignore_writes_and_undeclared_values_warn_once),
        RIG_TEST(definitions_can_be_listed_and_read),
    };
    return RUN_RIG_TESTS(tests);
}
