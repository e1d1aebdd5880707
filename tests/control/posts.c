// Posting: delays, cooldowns, instance limits and timed posts.
#include "control/rig.h"

TEST(a_delayed_play_starts_on_its_frame_at_any_update_rate) {
    for (int rate = 10; rate <= 250; rate += 80) {
        rig_open("events: {two: {actions: [{play: pip.wav}, {play: pip.wav, delay: 0.7123}]}}");
        rig_set_update_rate(rate);
        run(0.125);
        post("two");
        run(1);
        assert_string_equal(pips(), "6000 40190");
    }
}

TEST(time_scale_stretches_scaled_delays_only) {
    rig_open("events: {game: {play: pip.wav, delay: 0.4}, menu: {play: pip.wav, delay: 0.3, time: unscaled}}");
    post("game");
    post("menu");
    run(0.1);
    assert_ok(ear_set_time_scale(engine, 0.5f));
    run(1);
    assert_string_equal(pips(), "14400 33600");
}

TEST(a_cooldown_counts_from_the_last_accepted_post_on_its_own_clock) {
    rig_open(
        "events: {shot: {play: 500hz.wav, cooldown: 0.5}, menu: {play: 500hz.wav, cooldown: 0.5, time: unscaled}}");
    assert_true(is_alive(post("shot")) && is_alive(post("menu")));
    run(0.3);
    assert_string_equal(end_of(post("shot")), "cooldown");
    run(0.2);
    assert_true(is_alive(post("shot")));
    assert_ok(ear_set_time_scale(engine, 0));
    run(1);
    assert_false(is_alive(post("shot")));
    assert_true(is_alive(post("menu")));
}

TEST(a_cooldown_per_emitter_spares_other_emitters_and_posts_with_none) {
    rig_open("events: {pop: {play: 500hz.wav, cooldown_per_emitter: 0.5}}");
    ear_emitter a = emitter_at(0, 0, 0), b = emitter_at(0, 0, 0);
    assert_true(is_alive(POST("pop", .emitter = a)));
    assert_false(is_alive(POST("pop", .emitter = a)));
    assert_ok(ear_emitter_set_seed(engine, a, 5));
    assert_false(is_alive(POST("pop", .emitter = a)));
    assert_true(is_alive(POST("pop", .emitter = b)) && is_alive(post("pop")) && is_alive(post("pop")));
    assert_true(is_alive(POST("pop", .emitter = a, .positions = &VECTOR(0), .position_count = 1)));
}

static const char *survivors_under(const char *rule) {
    char project[256];
    (void)snprintf(project, sizeof project,
                   "events: {hum: {play: {clip: 500hz.wav, loop: true, attenuation: {volume_db: [[0, 0]]}}, "
                   "max_instances: 4, steal: %s}}",
                   rule);
    rig_open(project);
    POST("hum", .pitch_cents = 0);
    POST("hum", .pitch_cents = 1200, .volume_db = -10);
    POST("hum", .pitch_cents = 1901.955f, .placement = EAR_PLACE_POSITION, .position = {0, 0, 50});
    POST("hum", .pitch_cents = 2400, .priority = EAR_PRIORITY_LOW);
    run(0.1);
    POST("hum", .pitch_cents = 3600, .volume_db = -20, .priority = EAR_PRIORITY_LOW);
    run(0.1);
    return tones();
}

TEST(each_steal_rule_picks_its_own_victim_and_never_the_new_post) {
    assert_string_equal(survivors_under("oldest"), "1000 1500 2000 4000");
    assert_string_equal(survivors_under("quietest"), "500 1500 2000 4000");
    assert_string_equal(survivors_under("furthest"), "500 1000 2000 4000");
    assert_string_equal(survivors_under("lowest_priority"), "500 1000 1500 4000");
    assert_string_equal(survivors_under("none"), "500 1000 1500 2000");
}

TEST(a_post_steals_as_many_plays_as_it_starts_but_not_its_own) {
    rig_open("events: {three: {actions: [{play: 500hz.wav}, {play: 500hz.wav}, {play: 500hz.wav}], max_instances: 2}}");
    ear_sound first = post("three");
    assert_int_equal(sound_info(first).voices, 3);
    run(0.1);
    assert_int_equal(sound_info(post("three")).voices, 3);
    run(0.1);
    assert_string_equal(end_of(first), "stolen_by_limit");
}

TEST(a_refused_post_runs_no_action_and_starts_no_cooldown) {
    rig_open("parameters: {x: {}}\n"
             "events: {line: {actions: [{set: x, value: 1}, {play: 500hz_500ms.wav}], max_instances: 1, steal: none, "
             "cooldown: 0.3}}");
    post("line");
    run(0.4);
    assert_ok(ear_parameter_set(engine, GLOBAL, ID("x"), 0));
    assert_string_equal(end_of(post("line")), "instance_limit");
    assert_near(heard_value(GLOBAL, "x"), 0, 0);
    run(0.15);
    assert_true(is_alive(post("line")));
}

TEST(a_stop_with_no_fade_makes_room_for_the_very_next_post) {
    rig_open("events: {line: {play: 500hz.wav, max_instances: 1, steal: none}}");
    ear_sound first = post("line");
    run(0.1);
    assert_ok(ear_sound_stop(engine, first, 0));
    assert_true(is_alive(post("line")));
}

TEST(a_burst_on_one_emitter_leaves_its_limit_and_spares_the_others) {
    rig_open("events: {pop: {play: 500hz.wav, max_instances_per_emitter: 3}}");
    ear_emitter a = emitter_at(0, 0, 0);
    ear_sound other = POST("pop", .emitter = emitter_at(0, 0, 0));
    for (int i = 0; i < 30; i++)
        POST("pop", .emitter = a);
    assert_int_equal(engine_info().sounds, 4);
    assert_int_equal(engine_info().reserve_voices, 0);
    assert_true(is_alive(other));
}

TEST(a_delayed_play_meets_the_limit_as_it_comes_due) {
    rig_open("events: {horn: {play: {clip: 500hz.wav, loop: true}, delay: 1, max_instances: 1, steal: none}}");
    post("horn");
    run(0.1);
    ear_sound second = post("horn");
    run(0.7);
    assert_true(is_alive(second));
    run(0.3);
    assert_string_equal(end_of(second), "instance_limit");
}

TEST(an_aligned_post_puts_its_offset_on_its_time_early_or_late) {
    rig_open("events: {beat: {play: {sequence: [500hz_500ms.wav, pip.wav], volume_db: 0}}}");
    POST("beat", .timing = EAR_START_ALIGNED, .start_time = 0.5, .start_offset = 0.25);
    run(1);
    POST("beat", .timing = EAR_START_ALIGNED, .start_time = 0.875, .start_offset = 0.125);
    run(0.5);
    POST("beat", .timing = EAR_START_AT, .start_time = 1);
    run(0.75);
    assert_string_equal(pips(), "36000 60000 96000");
}

TEST(a_one_shot_that_is_too_late_finishes_at_once_and_steals_nothing) {
    rig_open("events: {whoosh: {play: 500hz.wav, max_instances: 1}}");
    run(2);
    ear_sound playing = post("whoosh");
    ear_sound late = POST("whoosh", .timing = EAR_START_ALIGNED, .start_time = 0.9);
    assert_false(is_alive(late));
    assert_string_equal(end_of(late), "too_late");
    assert_false(sound_info(playing).stopping);
}

TEST(a_posts_bus_replaces_its_actions) {
    rig_open("buses: {a: {volume_db: -3}, b: {volume_db: -9}}\nevents: {horn: {play: 500hz.wav, bus: a}}");
    POST("horn", .bus = ID("b"));
    run(0.1);
    assert_near(level(500), -9, 0.05);
}

TEST(an_invalid_post_is_refused_and_warned_of_once) {
    rig_open("parameters: {x: {}}\nevents: {horn: {play: 500hz.wav}}");
    static const ear_vector many[EAR_MAX_POSITIONS + 1];
    const ear_post_options bad[] = {{.volume_db = NAN},
                                    {.pitch_cents = INFINITY},
                                    {.position = {NAN}},
                                    {.start_offset = -1},
                                    {.priority = (ear_priority)9},
                                    {.placement = EAR_PLACE_OFFSET},
                                    {.value_count = 1},
                                    {.positions = many, .position_count = EAR_MAX_POSITIONS + 1},
                                    {.values = &(ear_value){.id = ID("x"), .number = NAN}, .value_count = 1}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        assert_string_equal(end_of(ear_post(engine, ID("horn"), &bad[i])), "invalid");
    assert_int_equal(count_in(said, "warning:"), 1);
    assert_string_equal(end_of(POST("horn", .bus = ID("nowhere"))), "invalid");
    assert_string_equal(end_of(POST("horn", .emitter = {3, 7})), "invalid");
    assert_string_equal(end_of(post("nothing")), "invalid");
    assert_int_equal(engine_info().sounds, 0);
}

TEST(an_unknown_name_gives_a_null_id_and_one_warning) {
    rig_open("events: {Horn: {play: 500hz.wav}}");
    assert_true(ear_find(engine, EAR_KIND_EVENT, "hORN") == ID("horn"));
    assert_string_equal(ear_name(engine, EAR_KIND_EVENT, ID("horn")), "Horn");
    for (int i = 0; i < 3; i++)
        assert_false(is_alive(ear_post(engine, ear_find(engine, EAR_KIND_EVENT, "hron"), NULL)));
    assert_string_equal(said, "earshot: warning: there is no event named 'hron'\n");
}

TEST(the_oldest_play_is_the_one_that_started_first_and_not_the_one_queued_first) {
    rig_open("events: {e: {play: {clip: 500hz.wav, loop: true}, max_instances: 2}}");
    ear_sound later = POST("e", .timing = EAR_START_AT, .start_time = 0.15), earlier = post("e");
    run(0.3);
    post("e");
    run(0.1);
    assert_true(is_alive(later) && !is_alive(earlier));
}

TEST(a_delayed_switch_meets_the_limit_only_once_it_has_something_to_play) {
    rig_open("switches: {s: {}}\n"
             "events: {e: {play: {switch: s, cases: {a: 500hz_3000ms.wav}}, delay: 0.1, max_instances: 1}}");
    ear_sound first = POST("e", .values = &(ear_value){.id = ID("s"), .value = ID("a")}, .value_count = 1);
    run(0.2);
    post("e");
    run(0.2);
    ear_sound last = post("e");
    run(0.05);
    assert_true(is_alive(first));
    assert_ok(ear_switch_set(engine, GLOBAL, ID("s"), ID("a")));
    run(0.2);
    assert_true(!is_alive(first) && is_alive(last));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_delayed_play_starts_on_its_frame_at_any_update_rate),
        RIG_TEST(time_scale_stretches_scaled_delays_only),
        RIG_TEST(a_cooldown_counts_from_the_last_accepted_post_on_its_own_clock),
        RIG_TEST(a_cooldown_per_emitter_spares_other_emitters_and_posts_with_none),
        RIG_TEST(each_steal_rule_picks_its_own_victim_and_never_the_new_post),
        RIG_TEST(a_post_steals_as_many_plays_as_it_starts_but_not_its_own),
        RIG_TEST(a_refused_post_runs_no_action_and_starts_no_cooldown),
        RIG_TEST(a_stop_with_no_fade_makes_room_for_the_very_next_post),
        RIG_TEST(a_burst_on_one_emitter_leaves_its_limit_and_spares_the_others),
        RIG_TEST(a_delayed_play_meets_the_limit_as_it_comes_due),
        RIG_TEST(an_aligned_post_puts_its_offset_on_its_time_early_or_late),
        RIG_TEST(a_one_shot_that_is_too_late_finishes_at_once_and_steals_nothing),
        RIG_TEST(a_posts_bus_replaces_its_actions),
        RIG_TEST(an_invalid_post_is_refused_and_warned_of_once),
        RIG_TEST(an_unknown_name_gives_a_null_id_and_one_warning),
        RIG_TEST(the_oldest_play_is_the_one_that_started_first_and_not_the_one_queued_first),
        RIG_TEST(a_delayed_switch_meets_the_limit_only_once_it_has_something_to_play),
    };
    return RUN_RIG_TESTS(tests);
}
