// Sequences and their joins.
#include "control/rig.h"

#include <string.h>

#define THREE "sequence: [500hz_100ms.wav, 1000hz_100ms.wav, 1500hz_100ms.wav]"

// A letter for each tenth of a second: a, b or c for the clip that is heard, or a dash.
static const char *letters(size_t count, const char *posted_each_time) {
    static char heard[128];
    for (size_t i = 0; i < count; i++) {
        if (posted_each_time)
            post(posted_each_time);
        run(0.1);
        heard[i] = (char)(level(500) > -20 ? 'a' : level(1000) > -20 ? 'b' : level(1500) > -20 ? 'c' : '-');
    }
    heard[count] = 0;
    return heard;
}

static const char *played(const char *options, size_t count) {
    char project[256];
    (void)snprintf(project, sizeof project, "events: {e: {play: {" THREE ", %s}}}", options);
    rig_open(project);
    bool steps = strstr(options, "auto_advance") != NULL;
    if (!steps)
        post("e");
    return letters(count, steps ? "e" : NULL);
}

TEST(each_order_plays_one_pass_or_repeats_it) {
    assert_string_equal(played("order: forward", 4), "abc-");
    assert_string_equal(played("order: reverse", 4), "cba-");
    assert_string_equal(played("order: ping_pong", 6), "abcba-");
    assert_string_equal(played("order: ping_pong, loop: true", 9), "abcbabcba");
    assert_string_equal(played("order: ping_pong, auto_advance: false", 7), "abcbabc");
}

TEST(a_shuffle_plays_each_child_once_a_pass_and_none_twice_running) {
    const char *const options[] = {"order: random, loop: true", "order: random, auto_advance: false"};
    for (size_t way = 0; way < 2; way++) {
        const char *heard = played(options[way], 45);
        for (size_t i = 0; i < 45; i += 3)
            assert_true(heard[i] + heard[i + 1] + heard[i + 2] == 'a' + 'b' + 'c' && heard[i] != heard[i + 1] &&
                        heard[i + 2] != heard[i + 3]);
        assert_true(strstr(heard, "abc") && strstr(heard, "cba"));
    }
}

TEST(a_cursor_belongs_to_its_emitter_and_can_be_set) {
    rig_open("containers: {tune: {" THREE ", auto_advance: false}, plain: 500hz.wav}\nevents: {e: {play: tune}}");
    ear_emitter car = emitter_at(0, 0, 0);
    assert_ok(ear_sequence_set_cursor(engine, car, ID("tune"), 5));
    assert_ok(ear_sequence_set_cursor(engine, (ear_emitter){0}, ID("e"), 1));
    POST("e", .emitter = car);
    assert_string_equal(letters(1, NULL), "c");
    assert_string_equal(letters(3, "e"), "bca");
    assert_int_equal(ear_sequence_set_cursor(engine, car, ID("plain"), 0), EAR_INVALID);
}

TEST(gaps_are_exact_through_nesting_and_after_the_longest_layer) {
    rig_open(
        "events: {e: {play: {sequence: [{layers: [pip.wav, {clip: 500hz_300ms.wav, volume_db: -80}], delay_after: "
        "0.1},\n"
        "  {sequence: [{clip: pip.wav, delay_after: 0.5}, {clip: pip.wav, delay_after: 0.02}], delay_after: 0.03},\n"
        "  {layers: [], delay_after: 0.25}, pip.wav]}}}");
    rig_set_update_rate(10);
    ear_sound sound = post("e");
    run(1.5);
    assert_string_equal(pips(), "0 19200 43680 58560");
    assert_false(is_alive(sound));
}

TEST(joins_are_gapless_while_the_pitch_moves_and_the_game_is_frozen) {
    rig_open(
        "events: {e: {play: {sequence: [100hz_30ms.wav, {sequence: [100hz_10ms.wav, 100hz_20ms.wav]}], loop: true}}}");
    rig_set_update_rate(10);
    assert_ok(ear_set_time_scale(engine, 0));
    ear_sound sound = post("e");
    for (int i = 0; i < 20; i++) {
        assert_ok(ear_sound_set_pitch(engine, sound, (float)(i * 37)));
        run(0.1);
    }
    assert_near(level(150), 0, 0.1);
    assert_below(sharpest_bend(0.01), 0.0001);
}

TEST(a_looping_child_holds_the_sequence_and_a_sequences_loop_goes_no_further) {
    rig_open("events: {e: {play: {sequence: [500hz_100ms.wav, {clip: 1000hz_100ms.wav, loop: true}, 1500hz.wav], loop: "
             "true}}}");
    post("e");
    assert_string_equal(letters(6, NULL), "abbbbb");
}

TEST(a_queued_step_still_hears_a_switch_change) {
    rig_open("switches: {s: {default: b}}\nevents: {e: {play: {sequence: [500hz_200ms.wav,\n"
             "  {switch: s, cases: {b: 1000hz_100ms.wav, c: 1500hz_100ms.wav}}, 500hz_100ms.wav]}}}");
    post("e");
    assert_string_equal(letters(1, NULL), "a");
    assert_ok(ear_switch_set(engine, GLOBAL, ID("s"), ID("c")));
    assert_string_equal(letters(4, NULL), "aca-");
}

TEST(looking_ahead_changes_no_pick) {
    char first[32];
    for (int rate = 10; rate <= 200; rate += 190) {
        rig_open("events: {e: {play: {sequence: [{random: [500hz_100ms.wav, 1000hz_100ms.wav, 1500hz_100ms.wav]}], "
                 "loop: true}}}");
        rig_set_update_rate(rate);
        post("e");
        const char *heard = letters(30, NULL);
        if (rate == 10)
            memcpy(first, heard, sizeof first);
        assert_string_equal(heard, first);
    }
}

TEST(parallel_sequences_pick_the_same_at_any_update_rate) {
    char first[32];
    for (int rate = 10; rate <= 200; rate += 190) {
        rig_open("events: {e: {play: {loop: true, layers: [\n"
                 "  {sequence: [{random: [500hz_100ms.wav, 1000hz_100ms.wav, 1500hz_100ms.wav]}]},\n"
                 "  {sequence: [{clip: 3000hz_30ms.wav, delay_after: [0, 0.01]}]}]}}}");
        rig_set_update_rate(rate);
        POST("e", .seed = 9);
        const char *heard = letters(30, NULL);
        if (rate == 10)
            memcpy(first, heard, sizeof first);
        assert_string_equal(heard, first);
    }
}

TEST(a_loop_that_starts_nothing_cannot_spin_and_plays_once_it_can) {
    rig_open(
        "switches: {s: {}}\nevents: {e: {play: {sequence: [{switch: s, cases: {on: 500hz_100ms.wav}}], loop: true}}}");
    ear_sound sound = post("e");
    assert_string_equal(letters(3, NULL), "---");
    assert_ok(ear_switch_set(engine, GLOBAL, ID("s"), ID("on")));
    run(0.3);
    assert_string_equal(letters(3, NULL), "aaa");
    assert_ok(ear_sound_stop(engine, sound, 0));
    run(0.05);
    assert_false(is_alive(sound));
}

TEST(a_sequence_that_ends_in_silent_steps_finishes_after_their_gaps) {
    rig_open("events: {e: {play: {sequence: [pip.wav, {layers: [], delay_after: 0.5}, {layers: []}]}}}");
    ear_sound sound = post("e");
    run(0.49);
    assert_true(is_alive(sound));
    run(0.06);
    assert_false(is_alive(sound));
}

TEST(a_long_stall_delays_the_next_step_and_breaks_nothing) {
    rig_open("events: {e: {play: {" THREE ", loop: true}}}");
    ear_sound sound = post("e");
    run_frame(2);
    assert_tones("");
    assert_true(is_alive(sound));
    assert_null(strchr(letters(6, NULL), '-'));
}

TEST(a_join_needs_no_second_voice_in_the_pool_or_under_the_cap) {
    rig_open("settings: {max_real_voices: 1, max_virtual_voices: 0}\n"
             "events: {e: {play: {sequence: [100hz_30ms.wav], loop: true}}}");
    post("e");
    run(1);
    assert_near(level(100), 0, 0.1);
    assert_below(sharpest_bend(0.01), 0.0001);
    assert_string_equal(said, "");
}

TEST(a_first_step_that_plays_nothing_does_not_bring_the_next_forward) {
    rig_open("containers: {late: {sequence: [{layers: [], delay_after: 0.05}, pip.wav]}}\n"
             "events: {delayed: {play: late, delay: 0.3},\n"
             "  nested: {play: {sequence: [{clip: pip.wav, delay_after: 0.49}, late]}}}");
    post("delayed");
    post("nested");
    run(1);
    assert_string_equal(pips(), "0 16800 26400");
}

TEST(a_queued_switch_with_no_child_still_hears_a_change_and_otherwise_ends) {
    rig_open("switches: {s: {}}\ncontainers: {maybe: {switch: s, cases: {a: pip.wav}}}\n"
             "events: {delayed: {play: maybe, delay: 0.4},\n"
             "  stepped: {play: {sequence: [{layers: [], delay_after: 0.5}, maybe]}}}");
    ear_sound empty[] = {post("delayed"), post("stepped")};
    for (size_t i = 0; i < 2; i++)
        assert_ok(ear_switch_set(engine, ear_sound_scope(empty[i]), ID("s"), ID("b")));
    post("delayed");
    post("stepped");
    run(0.35);
    assert_ok(ear_switch_set(engine, GLOBAL, ID("s"), ID("a")));
    run(0.2);
    assert_string_equal(pips(), "19200 24000");
    assert_false(is_alive(empty[0]) || is_alive(empty[1]));
}

TEST(joins_and_delays_are_exact_when_updates_are_half_a_second_apart) {
    rig_open("events: {e: {play: {sequence: [{clip: pip.wav, delay_after: 0.29}], loop: true}},\n"
             "  late: {play: pip.wav, delay: 0.8}}");
    rig_set_update_rate(2);
    run(1);
    post("e");
    post("late");
    run(1.5);
    assert_string_equal(pips(), "48000 62400 76800 86400 91200 105600");
}

TEST(a_sequence_that_is_over_the_cap_by_itself_joins_without_a_gap) {
    rig_open("settings: {max_real_voices: 1}\nevents: {e: {play: {loop: true, sequence: [\n"
             "  {layers: [{clip: 200hz_310ms.wav, volume_db: -10}, 100hz_310ms.wav]}]}}}");
    post("e");
    run(1.1);
    assert_true(sharpest_bend(0.01) < 0.002);
    assert_near(level(100), 0, 0.2);
    assert_int_equal(engine_info().mixed_voices, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(each_order_plays_one_pass_or_repeats_it),
        RIG_TEST(a_shuffle_plays_each_child_once_a_pass_and_none_twice_running),
        RIG_TEST(a_cursor_belongs_to_its_emitter_and_can_be_set),
        RIG_TEST(gaps_are_exact_through_nesting_and_after_the_longest_layer),
        RIG_TEST(joins_are_gapless_while_the_pitch_moves_and_the_game_is_frozen),
        RIG_TEST(a_looping_child_holds_the_sequence_and_a_sequences_loop_goes_no_further),
        RIG_TEST(a_queued_step_still_hears_a_switch_change),
        RIG_TEST(looking_ahead_changes_no_pick),
        RIG_TEST(parallel_sequences_pick_the_same_at_any_update_rate),
        RIG_TEST(a_loop_that_starts_nothing_cannot_spin_and_plays_once_it_can),
        RIG_TEST(a_sequence_that_ends_in_silent_steps_finishes_after_their_gaps),
        RIG_TEST(a_long_stall_delays_the_next_step_and_breaks_nothing),
        RIG_TEST(a_join_needs_no_second_voice_in_the_pool_or_under_the_cap),
        RIG_TEST(a_first_step_that_plays_nothing_does_not_bring_the_next_forward),
        RIG_TEST(a_queued_switch_with_no_child_still_hears_a_change_and_otherwise_ends),
        RIG_TEST(joins_and_delays_are_exact_when_updates_are_half_a_second_apart),
        RIG_TEST(a_sequence_that_is_over_the_cap_by_itself_joins_without_a_gap),
    };
    return RUN_RIG_TESTS(tests);
}
