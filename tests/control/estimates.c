// Duration estimates.
#include "control/rig.h"

static void check(const char *event, ear_post_options options, double shortest, double longest, bool loops) {
    ear_duration duration;
    assert_ok(ear_event_estimate(engine, ID(event), &options, &duration));
    assert_near(duration.shortest, shortest, 1e-6);
    assert_near(duration.longest, longest, 1e-6);
    assert_int_equal(duration.loops, loops);
    assert_int_equal(duration.known, longest > 0);
}

static const ear_post_options plain;

TEST(each_container_estimates_by_its_own_rule_at_recorded_pitch) {
    rig_open("containers: {a: 500hz_100ms.wav, b: 500hz_300ms.wav}\nevents:\n"
             "  random: {play: {random: [a, b, {clip: 500hz.wav, weight: 0}], pitch_cents: 1200}}\n"
             "  layers: {play: {layers: [a, b]}}\n"
             "  sequence: {play: {sequence: [{use: a, delay_after: [0.1, 0.2]}, {use: b, delay_after: 5}]}}\n"
             "  bounce: {play: {sequence: [a, b], order: ping_pong}}\n"
             "  intro: {play: {sequence: [a, {use: b, loop: true}, a]}}\n"
             "  delayed: {actions: [{play: b}, {play: a, delay: [1, 2]}, {play: b, delay: 9, chance: 0}]}\n"
             "  maybe: {actions: [{play: a}, {play: b, chance: 0.5}]}\n"
             "  nothing: {stop: all}");
    check("random", plain, 0.1, 0.3, false);
    check("layers", plain, 0.3, 0.3, false);
    check("sequence", plain, 0.5, 0.6, false);
    check("bounce", plain, 0.5, 0.5, false);
    check("intro", plain, 0.4, 0.4, true);
    check("delayed", plain, 1.1, 2.1, false);
    check("maybe", plain, 0.1, 0.3, false);
    check("nothing", plain, 0, 0, false);
    ear_duration duration;
    assert_int_equal(ear_event_estimate(engine, ID("unknown"), NULL, &duration), EAR_UNKNOWN_ID);
}

TEST(a_switch_is_estimated_from_the_post_then_the_emitter_then_global) {
    rig_open("switches: {s: {}}\n"
             "containers: {c: {switch: s, cases: {a: 500hz_100ms.wav, b: 500hz_200ms.wav, c: 500hz_300ms.wav}}}\n"
             "events: {e: {play: c}, sets: {actions: [{switch: s, value: c}, {play: c}]}}");
    check("e", plain, 0, 0, false);
    check("sets", plain, 0.3, 0.3, false);
    ear_post_options options = {.emitter = emitter_at(0, 0, 0)};
    assert_ok(ear_switch_set(engine, GLOBAL, ID("s"), ID("a")));
    check("e", options, 0.1, 0.1, false);
    assert_ok(ear_switch_set(engine, ear_emitter_scope(options.emitter), ID("s"), ID("b")));
    check("e", options, 0.2, 0.2, false);
    check("sets", options, 0.2, 0.2, false);
    options.values = &(ear_value){.id = ID("s"), .value = ID("c")};
    options.value_count = 1;
    check("e", options, 0.3, 0.3, false);
}

TEST(a_stepped_sequence_is_estimated_by_its_next_entry_and_does_not_move) {
    rig_open("events: {e: {play: {sequence: [500hz_100ms.wav, 500hz_200ms.wav], auto_advance: false}}}");
    check("e", plain, 0.1, 0.1, false);
    check("e", plain, 0.1, 0.1, false);
    post("e");
    check("e", plain, 0.2, 0.2, false);
    check("e", (ear_post_options){.seed = 1}, 0.1, 0.1, false);
}

TEST(estimating_draws_no_random_number) {
    double durations[2][12];
    for (int estimates = 0; estimates < 2; estimates++) {
        rig_open("events: {e: {play: {random: [500hz_100ms.wav, 500hz_200ms.wav, 500hz_300ms.wav]}}}");
        for (int i = 0; i < 12; i++) {
            if (estimates)
                check("e", plain, 0.1, 0.3, false);
            durations[estimates][i] = sound_info(post("e")).duration;
        }
    }
    assert_memory_equal(durations[0], durations[1], sizeof durations[0]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(each_container_estimates_by_its_own_rule_at_recorded_pitch),
        RIG_TEST(a_switch_is_estimated_from_the_post_then_the_emitter_then_global),
        RIG_TEST(a_stepped_sequence_is_estimated_by_its_next_entry_and_does_not_move),
        RIG_TEST(estimating_draws_no_random_number),
    };
    return RUN_RIG_TESTS(tests);
}
