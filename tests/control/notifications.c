// Notifications and observers.
#include "control/rig.h"

#include <string.h>

TEST(a_one_shot_starts_passes_its_markers_and_finishes) {
    rig_open("events: {e: {play: cued.wav}}");
    post("e");
    assert_string_equal(notifications(), "");
    run(0.5);
    assert_string_equal(notifications(), "started marker:early");
    run(0.6);
    assert_string_equal(notifications(), "marker:late finished:completed");
}

TEST(a_stopped_loop_is_stopping_before_it_finishes) {
    rig_open("events: {e: {play: {clip: cued.wav, loop: true}}}");
    ear_sound sound = post("e");
    run(1.3);
    assert_ok(ear_sound_stop(engine, sound, 0.1f));
    assert_ok(ear_sound_stop(engine, sound, 0.05f));
    run(0.2);
    assert_string_equal(notifications(),
                        "started marker:early marker:late looped marker:early stopping finished:stopped");
}

TEST(loops_and_markers_coalesce_in_one_update) {
    rig_open("events: {e: {play: {layers: [cued.wav, 500hz.wav], loop: true}}}");
    post("e");
    run_frame(3.5);
    run_frame(0);
    const char *told = notifications();
    assert_true(count_in(told, "looped") == 1 && count_in(told, "early") == 1 && count_in(told, "late") == 1);
}

TEST(a_virtual_voice_notifies_on_time_and_a_seek_skips_markers) {
    rig_open("events: {e: {play: cued.wav}}");
    ear_sound sound = POST("e", .volume_db = -80);
    run(0.1);
    assert_ok(ear_sound_seek(engine, sound, 0.5));
    run(0.45);
    assert_string_equal(notifications(), "started marker:late");
    run(0.1);
    assert_string_equal(notifications(), "finished:completed");
}

TEST(a_sound_does_not_finish_in_a_gap_or_before_a_delay) {
    rig_open("events: {e: {actions: [{play: {sequence: [{clip: pip.wav, delay_after: 0.5}, {clip: pip.wav, "
             "delay_after: 9}]}}, {play: pip.wav, delay: 1}]}}");
    post("e");
    run(0.99);
    assert_string_equal(notifications(), "started");
    run(0.05);
    assert_string_equal(notifications(), "finished:completed");
}

TEST(a_looping_sequence_notifies_each_pass) {
    rig_open("events: {e: {play: {sequence: [500hz_100ms.wav, 500hz_100ms.wav], loop: true}}}");
    post("e");
    run(0.5);
    assert_string_equal(notifications(), "started looped looped");
}

TEST(a_sound_stopped_before_any_mix_is_silent_and_still_finishes) {
    rig_open("events: {e: {play: pip.wav}}");
    ear_sound sound = post("e");
    assert_ok(ear_update(engine, 0.01f));
    assert_ok(ear_sound_stop(engine, sound, 1));
    assert_ok(ear_update(engine, 0.01f));
    assert_string_equal(notifications(), "stopping finished:stopped");
    run(0.1);
    assert_string_equal(pips(), "");
}

TEST(unread_notifications_are_bounded_counted_and_leave_room_for_finishes) {
    rig_open_with("events: {e: {play: {clip: pip.wav, loop: true}}}", (ear_engine_config){.max_notifications = 8});
    ear_sound sound = post("e");
    run(1);
    assert_ok(ear_sound_stop(engine, sound, 0));
    run(0.1);
    assert_string_equal(notifications(), "started looped looped looped finished:stopped");
    assert_in_range(engine_info().dropped_notifications, 50, 70);
}

static char traced[1024];

static void trace(void *user, const ear_trace *step) {
    static const char *const kinds[] = {"posted", "started", "stopping", "finished", "dropped", "voice", "gone"};
    (void)user;
    size_t used = strlen(traced);
    (void)snprintf(traced + used, sizeof traced - used, "%s %s %s;", step->event_name, kinds[step->kind],
                   step->kind == EAR_TRACE_VOICE ? ear_voice_status_text(step->status)
                                                 : ear_end_reason_text(step->reason));
}

TEST(an_observer_is_told_why_until_it_is_removed) {
    rig_open("settings: {max_real_voices: 1}\n"
             "events: {soft: {play: {clip: 500hz.wav, volume_db: -6}, cooldown: 1}, loud: {play: 500hz.wav}}");
    assert_ok(ear_observer_add(engine, &(ear_observer){.trace = trace, .user = traced}));
    post("soft");
    post("soft");
    post("loud");
    assert_contains(traced, "soft voice real;soft posted completed;soft finished cooldown;");
    assert_contains(traced, "soft voice engine_cap;loud voice real;");
    ear_observer_remove(engine, traced);
    traced[0] = 0;
    run(0.1);
    assert_string_equal(traced, "");
}

TEST(a_late_post_does_not_notify_the_markers_that_it_skips) {
    rig_open("events: {e: {play: cued.wav}}");
    run(0.5);
    POST("e", .timing = EAR_START_ALIGNED);
    run(0.1);
    assert_string_equal(notifications(), "started");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_one_shot_starts_passes_its_markers_and_finishes),
        RIG_TEST(a_stopped_loop_is_stopping_before_it_finishes),
        RIG_TEST(loops_and_markers_coalesce_in_one_update),
        RIG_TEST(a_virtual_voice_notifies_on_time_and_a_seek_skips_markers),
        RIG_TEST(a_sound_does_not_finish_in_a_gap_or_before_a_delay),
        RIG_TEST(a_looping_sequence_notifies_each_pass),
        RIG_TEST(a_sound_stopped_before_any_mix_is_silent_and_still_finishes),
        RIG_TEST(unread_notifications_are_bounded_counted_and_leave_room_for_finishes),
        RIG_TEST(an_observer_is_told_why_until_it_is_removed),
        RIG_TEST(a_late_post_does_not_notify_the_markers_that_it_skips),
    };
    return RUN_RIG_TESTS(tests);
}
