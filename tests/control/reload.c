// Swapping in a new version of a project.
#include "control/rig.h"

#define LOW "events: {low: {play: {clip: 100hz.wav, loop: true}, bus: sfx}}\n"

TEST(the_same_project_changes_no_sample) {
    const char *project = "buses: {sfx: {effects: [{type: reverb, mix: 0.3}], sends: [{to: b}]}, b: {}}\n" LOW;
    static float before[2 * RATE];
    uint32_t count;
    for (int reloads = 0; reloads < 2; reloads++) {
        rig_open(project);
        post("low");
        run(0.25);
        if (reloads)
            rig_reload(project);
        run(0.25);
        const float *samples = recording(&count);
        for (uint32_t i = 0; i < 2 * count; i++) {
            if (reloads)
                assert_near(samples[i], before[i], 1e-6);
            before[i] = samples[i];
        }
    }
}

TEST(a_bus_edit_is_heard_at_once_and_a_container_edit_from_the_next_post) {
    rig_open("buses: {sfx: {}}\nevents: {e: {play: {clip: 500hz.wav, loop: true}, bus: sfx}}");
    ear_sound old = post("e");
    run(0.1);
    rig_reload("buses: {first: {volume_db: -2}, sfx: {parent: first, volume_db: -4}}\n"
               "events: {another: {play: pip.wav}, e: {play: 1000hz.wav, bus: sfx}}");
    post("e");
    run(0.1);
    assert_near(level(500), -6, 0.01);
    assert_near(level(1000), -6, 0.01);
    assert_int_equal(bus_info("first").real_voices, 2);
    assert_ok(ear_sound_stop(engine, old, 0));
    assert_int_equal(engine_info().reloads, 1);
}

TEST(what_the_game_set_stays_unless_the_edit_changed_the_same_thing) {
    rig_open("parameters: {x: {max: 10}}\nbuses: {sfx: {effects: [{type: delay}]}}\n"
             "states: {g: {s: {mode: offset, buses: {sfx: -3}}}}");
    assert_ok(ear_bus_set_volume(engine, ID("sfx"), -5, 0));
    assert_ok(ear_effect_set(engine, ID("sfx.delay.mix"), 0.1f, 0));
    assert_ok(ear_parameter_set(engine, GLOBAL, ID("x"), 8));
    assert_ok(ear_state_set(engine, ID("s"), 0));
    rig_reload("parameters: {w: {}, x: {max: 5}}\nbuses: {sfx: {mute: true, effects: [{type: peak}, {type: delay}]}}\n"
               "states: {g: {s: {mode: offset, buses: {sfx: -7}}}}");
    ear_effect_info mix;
    assert_ok(ear_effect_get(engine, ID("sfx.delay.mix"), &mix));
    ear_bus_info info = bus_info("sfx");
    assert_true(info.volume_db == -5 && info.mute && info.state_offset_db == -7 && mix.value == 0.1f);
    assert_near(heard_value(GLOBAL, "x"), 5, 0);
    rig_reload("buses: {sfx: {volume_db: -1}}");
    assert_true(bus_info("sfx").volume_db == -1 && bus_info("sfx").state_offset_db == 0);
}

TEST(a_sound_plays_on_when_all_that_it_used_is_removed) {
    rig_open("parameters: {x: {}}\nbuses: {sfx: {volume_db: -6}}\nstates: {g: {s: {}}}\n"
             "events: {low: {actions: [{play: {sequence: [100hz_100ms.wav], loop: true,\n"
             "  curves: [{parameter: x, volume_db: [[0, 0]]}]}, bus: sfx}, {state: s, delay: 0.3}, {duck: sfx, delay: "
             "0.3}]}}");
    ear_sound sound = post("low");
    run(0.1);
    rig_reload("events: {other: {play: pip.wav}}");
    run(0.5);
    assert_near(level(100), -6, 0.1);
    assert_below(sharpest_bend(0.01), 0.0001);
    assert_string_equal(ear_name(engine, EAR_KIND_EVENT, sound_info(sound).event), "low");
    assert_false(is_alive(post("low")));
    assert_int_equal(ear_bus_set_mute(engine, ID("sfx"), true), EAR_UNKNOWN_ID);
}

TEST(limits_count_the_plays_of_every_version_and_a_new_cap_holds_at_once) {
    rig_open("buses: {sfx: {}}\n" LOW);
    ear_sound oldest = post("low");
    post("low");
    rig_reload("settings: {max_real_voices: 1}\nevents: {low: {play: 100hz.wav, max_instances: 2}}");
    assert_int_equal(engine_info().real_voices, 1);
    post("low");
    assert_false(is_alive(oldest));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(the_same_project_changes_no_sample),
        RIG_TEST(a_bus_edit_is_heard_at_once_and_a_container_edit_from_the_next_post),
        RIG_TEST(what_the_game_set_stays_unless_the_edit_changed_the_same_thing),
        RIG_TEST(a_sound_plays_on_when_all_that_it_used_is_removed),
        RIG_TEST(limits_count_the_plays_of_every_version_and_a_new_cap_holds_at_once),
    };
    return RUN_RIG_TESTS(tests);
}
