// Delays and joins.
#include "mixer/stand.h"

static gate_id gate_after(stand *it, double frames) {
    return ear_gate_create(it->mixer, &(gate_start){.gap_seconds = frames / RATE});
}

static void play_tick(stand *it, gate_id after) {
    stand_play(it, (voice_start){stand_constant(1, 0.5f), .after = after}, 1);
}

static void assert_only_tick(const stand *it, uint32_t frame) {
    assert_near(stand_sample(it, frame), 0.5, 0);
    assert_near(stand_peak(it, 0, frame) + stand_peak(it, frame + 1, it->now), 0, 0);
}

TEST(a_delay_ends_on_its_own_frame) {
    stand *it = stand_open(1);
    stand_run(it, 33);
    gate_id gate = ear_gate_create(it->mixer, &(gate_start){.gap_seconds = 0.1f});
    play_tick(it, gate);
    assert_near(ear_gate_seconds_left(it->mixer, gate), 0.1, 1e-6);
    stand_run(it, 4800);
    assert_false(ear_gate_is_open(it->mixer, gate));
    stand_run(it, 100);
    assert_true(ear_gate_is_open(it->mixer, gate));
    assert_only_tick(it, 4833);
}

TEST(a_gap_passes_at_the_gates_speed_and_stands_still_at_zero) {
    stand *it = stand_open(1);
    gate_id gate = gate_after(it, 3000);
    play_tick(it, gate);
    const float speeds[] = {1, 0, 0.5f};
    for (size_t index = 0; index < COUNT_OF(speeds); index++) {
        ear_gate_edit(it->mixer, gate)->speed = speeds[index];
        stand_run(it, 1000);
    }
    assert_near(ear_gate_seconds_left(it->mixer, gate) * RATE, 1500, 1e-6);
    ear_gate_edit(it->mixer, gate)->speed = 2;
    stand_run(it, 1000);
    assert_only_tick(it, 3750);
}

TEST(a_gate_waits_for_the_last_of_its_voices_gates_and_control) {
    for (uint32_t last = 0; last < 3; last++) {
        stand *it = stand_open(1);
        gate_id gate = gate_after(it, 100);
        play_tick(it, gate);
        stand_play(it, (voice_start){stand_constant(last == 0 ? 2000 : 500, 0), .holds = gate}, 1);
        ear_gate_edit(it->mixer, gate_after(it, last == 1 ? 2000 : 600))->holds = gate;
        ear_gate_edit(it->mixer, gate)->held = true;
        stand_run(it, last == 2 ? 2000 : 700);
        assert_near(ear_gate_seconds_left(it->mixer, gate) * RATE, 100, 1e-6);
        ear_gate_edit(it->mixer, gate)->held = false;
        stand_run(it, 3000);
        assert_only_tick(it, 2100);
    }
}

TEST(a_timed_gate_opens_on_the_clock_and_a_late_voice_may_catch_up) {
    stand *it = stand_open(1);
    stand_run(it, 1000);
    play_tick(it, ear_gate_create(it->mixer, &(gate_start){.timed = true, .frame = 1234}));
    gate_id past = ear_gate_create(it->mixer, &(gate_start){.timed = true, .frame = 400});
    const clip *quiet = stand_constant(9000, 0);
    voice_id eager = stand_play(it, (voice_start){quiet, .after = past, .catch_up = true}, 2);
    voice_id idle = stand_play(it, (voice_start){quiet, .after = past}, 2);
    stand_run(it, 1000);
    assert_only_tick(it, 1234);
    assert_near(ear_voice_place(it->mixer, eager).frame, 3200, 0);
    assert_near(ear_voice_place(it->mixer, idle).frame, 2000, 0);
}

static void glide_all(stand *it, const voice_id *voices, size_t count, double step, float low_pass_hz, uint32_t turn) {
    for (size_t index = 0; index < count; index++) {
        voice_target *target = ear_voice_edit(it->mixer, voices[index]);
        target->step = step_of(step);
        target->low_pass_hz = low_pass_hz;
        target->gains[0][0] = turn % 2 ? 0.5f : 1;
    }
    stand_run(it, 301);
}

TEST(joined_parts_sound_as_the_whole_at_any_pitch_through_filters_and_glides) {
    const uint32_t cuts[] = {0, 1000, 1001, 1004, 2500, 3333, 9000};
    const double steps[] = {1, 0.3, 0.91875, 1.37, 2.9};
    take audio = take_noise(RATE, 1, 0.2, 0.5f);
    for (size_t index = 0; index < 3 * COUNT_OF(steps); index++) {
        double step = steps[index / 3];
        stand *joined = stand_open(1), *whole = stand_open(1);
        voice_id parts[COUNT_OF(cuts) - 1], one = stand_play(whole, (voice_start){.clip = stand_clip(audio, 0)}, step);
        for (gate_id part = 0, after = 0; part < COUNT_OF(parts); part++) {
            gate_id holds = gate_after(joined, 0);
            const clip *source = stand_clip_part(audio, SAMPLES_INT16, cuts[part], cuts[part + 1]);
            parts[part] = stand_play(joined, (voice_start){source, .after = after, .holds = holds}, step);
            after = holds;
        }
        for (uint32_t turn = 0; turn < 15 / step; turn++) {
            double now = index % 3 == 2 ? step * (1 + turn % 3 * 0.05) : step;
            float cutoff = index % 3 == 1 ? 900 : LOW_PASS_OPEN_HZ;
            glide_all(joined, parts, COUNT_OF(parts), now, cutoff, index % 3 ? 0 : turn);
            glide_all(whole, &one, 1, now, cutoff, index % 3 ? 0 : turn);
        }
        assert_below(stand_difference(joined, whole, 0), 1e-5);
        assert_int_equal(stand_news(joined).ends, COUNT_OF(parts) - 1);
    }
}

TEST(a_pause_that_fades_across_a_join_sounds_as_if_there_were_none) {
    take audio = take_noise(RATE, 1, 0.1, 0.5f);
    stand *pair[] = {stand_open(0.2), stand_open(0.2)};
    for (uint32_t which = 0; which < 2; which++) {
        stand *it = pair[which];
        uint32_t cut = which ? 1000 : 4000;
        gate_id gate = gate_after(it, 0);
        voice_id voices[] = {
            stand_play(it, (voice_start){stand_clip_part(audio, SAMPLES_FLOAT, 0, cut), .holds = gate}, 0.9),
            stand_play(it, (voice_start){stand_clip_part(audio, SAMPLES_FLOAT, cut, 4800), .after = gate}, 0.9)};
        for (uint32_t turn = 0; turn < 3; turn++) {
            ear_gate_edit(it->mixer, gate)->speed = turn != 1;
            for (size_t index = 0; index < 2; index++) {
                ear_voice_edit(it->mixer, voices[index])->mode = turn == 1 ? VOICE_PAUSED : VOICE_REAL;
                ear_voice_edit(it->mixer, voices[index])->mode_fade_seconds = 0.025f;
            }
            stand_run(it, turn ? 3000 : 900);
        }
    }
    assert_below(stand_difference(pair[0], pair[1], 0), 1e-6);
    assert_near(stand_peak(pair[1], 2100, 3900), 0, 0);
}

TEST(gaps_start_on_whole_frames_and_yet_keep_time) {
    stand *it = stand_open(1);
    for (gate_id index = 0, after = 0; index < 30; index++) {
        gate_id holds = gate_after(it, 99.4);
        stand_play(it, (voice_start){stand_constant(1, 0.5f), .after = after, .holds = holds}, 1);
        after = holds;
    }
    stand_run(it, 3100);
    for (uint32_t index = 0; index < 30; index++)
        assert_near(stand_sample(it, (uint32_t)(index * 100.4 + 0.5)), 0.5, 0);
}

TEST(a_stopped_voice_that_waits_never_sounds_and_lets_go_of_its_gate) {
    stand *it = stand_open(1);
    gate_id first = gate_after(it, 1000), second = gate_after(it, 50);
    voice_id voice = stand_play(it, (voice_start){stand_constant(500, 0.25f), .after = first, .holds = second}, 1);
    play_tick(it, second);
    stand_run(it, 1000);
    ear_voice_stop(it->mixer, voice, 1);
    ear_gate_release(it->mixer, first);
    stand_run(it, 1000);
    assert_only_tick(it, 1050);
}

TEST(what_names_a_released_gate_cannot_touch_the_next_in_its_place) {
    stand *it = stand_with((mixer_config){.capacity = 2}, 1);
    gate_id old = gate_after(it, 0), holder = gate_after(it, 5000);
    stand_play(it, (voice_start){stand_constant(500, 0), .holds = old}, 1);
    stand_run(it, 100);
    ear_gate_edit(it->mixer, holder)->holds = old;
    ear_gate_release(it->mixer, old);
    assert_int_equal(gate_after(it, 1000), old);
    play_tick(it, old);
    stand_run(it, 2000);
    assert_only_tick(it, 1100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAND_TEST(a_delay_ends_on_its_own_frame),
        STAND_TEST(a_gap_passes_at_the_gates_speed_and_stands_still_at_zero),
        STAND_TEST(a_gate_waits_for_the_last_of_its_voices_gates_and_control),
        STAND_TEST(a_timed_gate_opens_on_the_clock_and_a_late_voice_may_catch_up),
        STAND_TEST(joined_parts_sound_as_the_whole_at_any_pitch_through_filters_and_glides),
        STAND_TEST(a_pause_that_fades_across_a_join_sounds_as_if_there_were_none),
        STAND_TEST(gaps_start_on_whole_frames_and_yet_keep_time),
        STAND_TEST(a_stopped_voice_that_waits_never_sounds_and_lets_go_of_its_gate),
        STAND_TEST(what_names_a_released_gate_cannot_touch_the_next_in_its_place),
        STAND_TEST(gaps_start_on_whole_frames_and_yet_keep_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
