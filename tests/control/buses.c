// Bus levels, solo, ducks, pause, curves and sends.
#include "control/rig.h"

#define PROJECT                                                                                                    \
    "parameters: {punch: {}}\n"                                                                                    \
    "buses:\n  sfx: {volume_db: -2}\n  engines: {parent: sfx}\n  turbo: {parent: engines, while_paused: hold}\n"   \
    "  music: {curves: [{parameter: punch, volume_db: [[0, 0], [1, -6]], low_pass_hz: [[0, 22000], [1, 500]]}]}\n" \
    "  talk: {ducks: {music: -10, sfx: -4}, duck_attack: 0.2, duck_release: 0.4}\n"                                \
    "events:\n  hum: {play: {clip: 500hz.wav, loop: true}}\n  shot: {play: 1000hz.wav, max_instances: 1}\n"        \
    "  line: {actions: [{play: 3000hz.wav}, {duck: talk, hold: sound}]}\n"

static double final_db(const char *name) {
    return fmax(20 * log10f(bus_info(name).final_gain), -100);
}

TEST(a_buses_separate_levels_combine_with_its_parents) {
    rig_open(PROJECT);
    POST("hum", .bus = ID("turbo"));
    assert_ok(ear_bus_set_volume(engine, ID("turbo"), 3, 0));
    assert_ok(ear_bus_set_player_volume(engine, ID("engines"), -5));
    assert_ok(ear_bus_set_multiplier(engine, ID("master"), 0.5f));
    assert_near(final_db("turbo"), -10.02, 0.01);
    run(0.2);
    assert_near(level(500), -10.02, 0.01);
    ear_bus_info info = bus_info("sfx");
    assert_true(info.parent == ID("master") && info.volume_db == -2 && info.multiplier == 1);
    assert_near(info.peak, 0.1 * 0.7071 * 0.631, 5e-4);
    assert_near(info.rms, info.peak * 0.7071, 5e-4);
    assert_ok(ear_bus_set_player_volume(engine, ID("sfx"), -200));
    assert_true(bus_info("sfx").player_volume_db == -80 && bus_info("turbo").final_gain == 0);
    assert_int_equal(ear_bus_set_volume(engine, ID("nowhere"), 0, 0), EAR_UNKNOWN_ID);
    assert_int_equal(ear_bus_list(engine, NULL, 0), 6);
}

TEST(a_transition_is_straight_in_db_on_real_time_and_a_new_one_replaces_it) {
    rig_open(PROJECT);
    assert_ok(ear_set_time_scale(engine, 0));
    assert_ok(ear_bus_set_volume(engine, ID("music"), -20, 2));
    run(1);
    assert_near(final_db("music"), -10, 0.01);
    assert_ok(ear_bus_set_volume(engine, ID("music"), 0, 2));
    run(1);
    assert_near(final_db("music"), -5, 0.01);
}

TEST(solo_works_as_on_a_desk_and_mute_wins) {
    rig_open(PROJECT);
    const char *const names[] = {"sfx", "engines", "turbo", "music"};
    const float cents[] = {0, 1200, 1901.955f, 2400};
    for (size_t i = 0; i < 4; i++)
        POST("hum", .bus = ID(names[i]), .pitch_cents = cents[i]);
    assert_ok(ear_bus_set_solo(engine, ID("engines"), true));
    run(0.1);
    assert_tones("1000 1500");
    assert_true(bus_info("sfx").final_gain == 0 && fabs(final_db("turbo") + 2) < 0.01);
    assert_ok(ear_bus_set_mute(engine, ID("sfx"), true));
    run(0.1);
    assert_tones("");
    assert_true(bus_info("turbo").is_muted && !bus_info("turbo").mute);
    assert_ok(ear_bus_set_solo(engine, ID("engines"), false));
    run(0.1);
    assert_tones("2000");
}

static void check_duck(const char *name, double after_seconds, double db) {
    run(after_seconds);
    assert_near(bus_info(name).duck_db, db, 0.01);
}

TEST(a_duck_attacks_holds_and_releases_straight_in_db) {
    rig_open(PROJECT);
    ear_bus_link links[2];
    assert_int_equal(ear_bus_list_ducks(engine, ID("talk"), links, 2), 2);
    assert_true(links[0].to == ID("music") && links[0].db == -10);
    assert_ok(ear_bus_trigger_ducks(engine, ID("talk"), 0.5f));
    check_duck("music", 0.1, -5);
    check_duck("sfx", 0.6, -4);
    check_duck("music", 0.2, -5);
    check_duck("music", 0.25, 0);
}

TEST(the_deepest_duck_wins_and_a_new_one_starts_where_the_bus_is) {
    rig_open(PROJECT);
    assert_ok(ear_bus_duck(engine, ID("music"), -10, 0, 3, 0));
    assert_ok(ear_bus_duck(engine, ID("music"), -3, 0.1f, 0.1f, 0.1f));
    check_duck("music", 0.5, -10);
    assert_ok(ear_bus_duck(engine, ID("music"), -20, 1, 0, 0));
    check_duck("music", 0.5, -15);
    check_duck("music", 0.6, -10);
}

TEST(of_more_than_16_ducks_the_one_that_ends_first_gives_way) {
    rig_open(PROJECT);
    assert_ok(ear_bus_duck(engine, ID("music"), -30, 0, 1, 0));
    for (int i = 0; i < 16; i++)
        assert_ok(ear_bus_duck(engine, ID("music"), -6, 0, 2, 0));
    check_duck("music", 0.1, -6);
}

TEST(a_duck_keeps_the_clock_that_it_was_triggered_on) {
    rig_open(PROJECT);
    assert_ok(ear_bus_duck(engine, ID("music"), -6, 0, 0.1f, 0));
    assert_ok(ear_bus_set_duck_clock(engine, ID("music"), EAR_CLOCK_UNSCALED));
    assert_ok(ear_bus_duck(engine, ID("music"), -12, 0, 0.1f, 0));
    assert_ok(ear_set_time_scale(engine, 0));
    check_duck("music", 1, -6);
}

TEST(a_duck_can_hold_for_as_long_as_its_sound) {
    rig_open(PROJECT);
    POST("line", .pitch_cents = -1200);
    check_duck("music", 1.95, -10);
    check_duck("music", 0.5, 0);
}

TEST(a_paused_bus_drops_one_shots_by_the_plays_own_bus_and_they_steal_nothing) {
    rig_open(PROJECT);
    ear_sound before = POST("shot", .bus = ID("engines"));
    run(0.1);
    assert_ok(ear_bus_set_paused(engine, ID("sfx"), true));
    assert_ok(ear_bus_set_paused(engine, ID("engines"), false));
    assert_true(bus_info("engines").is_paused && engine_info().real_voices == 0);
    assert_string_equal(end_of(POST("shot", .bus = ID("engines"))), "bus_paused");
    POST("hum", .bus = ID("engines"));
    POST("line", .bus = ID("turbo"));
    run(2);
    assert_tones("");
    assert_near(sound_info(before).time, 0.125, 0.002);
    assert_ok(ear_bus_set_paused(engine, ID("sfx"), false));
    run(0.1);
    assert_tones("500 1000 3000");
    assert_ok(ear_bus_set_pause_policy(engine, ID("engines"), EAR_PAUSED_HOLD));
    assert_ok(ear_bus_set_paused(engine, ID("sfx"), true));
    assert_true(sound_info(POST("shot", .bus = ID("engines"))).paused);
}

TEST(a_buses_curves_follow_the_global_value_only) {
    rig_open(PROJECT);
    POST("hum", .bus = ID("music"), .values = &(ear_value){.id = ID("punch"), .number = 1}, .value_count = 1);
    assert_true(bus_info("music").low_pass_hz == 22000 && bus_info("music").curve_gain == 1);
    assert_ok(ear_parameter_set(engine, GLOBAL, ID("punch"), 1));
    run(0.2);
    assert_near(bus_info("music").low_pass_hz, 500, 0.01);
    assert_near(level(500), -9.01, 0.05);
}

// The dry signal is at 0 dB in the first 200 ms, and the send comes out half a second later.
static double echo_level(const char *buses, const char *sends, const char *soloed) {
    char project[512];
    (void)snprintf(
        project, sizeof project,
        "buses: {master: {volume_db: -1}, sfx: {volume_db: -2}, %s, effects: [{type: delay, time: 0.5, mix: 1}]}}\n"
        "events: {e: {play: {clip: 500hz_200ms.wav, volume_db: -16, %s}, bus: guns}}",
        buses, sends);
    rig_open(project);
    if (soloed)
        assert_ok(ear_bus_set_solo(engine, ID(soloed), true));
    post("e");
    run(0.6);
    return level(500) + 16;
}

TEST(a_send_takes_each_level_above_it_once) {
    const char *send = "sends: [{to: echo, level_db: -8}]", *none = "pan: 0";
    const char *plain = "guns: {parent: sfx, volume_db: -4}, echo: {parent: master";
    const char *post_fader =
        "guns: {parent: sfx, volume_db: -4, sends: [{to: echo, level_db: -8}]}, echo: {parent: master";
    assert_near(echo_level(post_fader, none, NULL), -15, 0.01);
    ear_bus_link link;
    assert_int_equal(ear_bus_list_sends(engine, ID("guns"), &link, 1), 1);
    assert_true(link.to == ID("echo") && fabsf(link.db + 8) < 1e-3 && !link.pre_fader);
    assert_near(echo_level(plain, send, NULL), -15, 0.01);
    assert_near(echo_level("guns: {parent: sfx, volume_db: -4}, echo: {parent: sfx", send, NULL), -15, 0.01);
    assert_near(
        echo_level("guns: {parent: sfx, volume_db: -80, sends: [{to: echo, pre_fader: true}]}, echo: {parent: master",
                   none, NULL),
        -3, 0.01);
    assert_below(
        echo_level("guns: {mute: true, sends: [{to: echo, pre_fader: true}]}, echo: {parent: master", none, NULL), -80);
    assert_below(echo_level(post_fader, none, "echo"), -80);
    assert_below(echo_level(plain, send, "echo"), -80);
}

TEST(a_paused_bus_drops_or_holds_by_what_a_random_container_picks) {
    rig_open("events: {e: {play: {random: [500hz.wav, {clip: 1000hz.wav, loop: true}]}}}");
    assert_ok(ear_bus_set_paused(engine, ID("master"), true));
    post("e");
    post("e");
    assert_ok(ear_bus_set_paused(engine, ID("master"), false));
    run(0.1);
    assert_tones("1000");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_buses_separate_levels_combine_with_its_parents),
        RIG_TEST(a_transition_is_straight_in_db_on_real_time_and_a_new_one_replaces_it),
        RIG_TEST(solo_works_as_on_a_desk_and_mute_wins),
        RIG_TEST(a_duck_attacks_holds_and_releases_straight_in_db),
        RIG_TEST(the_deepest_duck_wins_and_a_new_one_starts_where_the_bus_is),
        RIG_TEST(of_more_than_16_ducks_the_one_that_ends_first_gives_way),
        RIG_TEST(a_duck_keeps_the_clock_that_it_was_triggered_on),
        RIG_TEST(a_duck_can_hold_for_as_long_as_its_sound),
        RIG_TEST(a_paused_bus_drops_one_shots_by_the_plays_own_bus_and_they_steal_nothing),
        RIG_TEST(a_buses_curves_follow_the_global_value_only),
        RIG_TEST(a_send_takes_each_level_above_it_once),
        RIG_TEST(a_paused_bus_drops_or_holds_by_what_a_random_container_picks),
    };
    return RUN_RIG_TESTS(tests);
}
