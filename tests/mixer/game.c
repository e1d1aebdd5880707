#include "mixer/game.h"

enum { BUS_COUNT = 4 };

static uint32_t pick(game *self, uint32_t count) {
    return (uint32_t)(random_next(&self->random) % count);
}

static float between(game *self, float low, float high) {
    return random_between(&self->random, low, high);
}

static void set_graph(game *self) {
    const graph_bus buses[BUS_COUNT] = {[2] = {1, .send_count = 1}, [3] = {0, .effect_count = 1}};
    const graph_effect echo = {1, EFFECT_DELAY, .properties = (const float[]){0.01f, 0.3f, 0.5f}};
    const mixer_graph plan = {buses, (const uint32_t[]){2, 1, 3, 0}, &echo, &(uint32_t){3}, BUS_COUNT, 1, 1, true};
    assert_int_equal(ear_mixer_set_graph(self->mixer, &plan), EAR_OK);
    ear_mixer_set_send(self->mixer, 0, between(self, 0, 1));
}

void game_start(game *self, mixer *played, uint64_t seed) {
    *self = (game){.mixer = played, .random = {seed}};
    const uint32_t lengths[GAME_CLIPS] = {1, 5, 90, 700, 1500, 4000, 2000, 900};
    const uint32_t channel_counts[GAME_CLIPS] = {1, 1, 2, 1, 2, 1, 1, 6};
    for (uint32_t index = 0; index < GAME_CLIPS; index++) {
        take noise = take_noise(RATE, channel_counts[index], 0.1, 0.1f);
        self->clips[index] = stand_clip_part(noise, index % 3 == 0 ? SAMPLES_FLOAT : SAMPLES_INT16, 0, lengths[index]);
    }
    set_graph(self);
}

void game_take_news(game *self) {
    for (voice_news news; ear_mixer_next_news(self->mixer, &news);) {
        part *one = news.owner;
        assert_int_not_equal(one->voice, 0);
        assert_between(ear_voice_place(self->mixer, one->voice).frame, 0, 4000);
        if (!news.ended)
            continue;
        ear_voice_release(self->mixer, one->voice);
        ear_fader_release(self->mixer, one->fader);
        one->voice = 0;
        self->playing--;
        self->ended++;
    }
}

static void change_target(game *self, voice_target *target, uint32_t what) {
    if (what == 0)
        target->step = pick(self, 3) ? step_of(exp2f(between(self, -2, pick(self, 8) ? 1 : 4))) : step_of(1);
    if (what == 1)
        target->low_pass_hz = pick(self, 2) ? LOW_PASS_OPEN_HZ : between(self, 100, 15000);
    if (what == 2)
        target->high_pass_hz = pick(self, 3) ? HIGH_PASS_OPEN_HZ : between(self, 30, 3000);
    if (what == 3)
        target->send_gains[0] = pick(self, 2) ? 0 : between(self, 0, 1);
    for (uint32_t index = 0; what == 4 && index < 2 * MAX_CHANNELS; index++)
        target->gains[index / 2][index % 2] = pick(self, 3) ? between(self, 0, 1) : 0;
}

static void start_part(game *self, part *one) {
    voice_start start = {.clip = self->clips[pick(self, GAME_CLIPS)], .owner = one, .send_buses = {3}};
    uint32_t length = start.clip->frame_count;
    start.bus = pick(self, BUS_COUNT);
    start.send_count = pick(self, 2);
    start.loop_end = pick(self, 4) ? 0 : 1 + pick(self, length);
    start.loop_start = start.loop_end ? pick(self, start.loop_end) : 0;
    if (start.loop_end && self->whole_loops) {
        start.loop_start = 0;
        start.loop_end = length;
    }
    start.offset_frames = pick(self, 4) ? 0 : between(self, 0, 2000);
    start.catch_up = pick(self, 2);
    if (one->holds)
        ear_gate_release(self->mixer, one->holds);
    one->holds = 0;
    start.after = pick(self, 2) ? self->parts[pick(self, GAME_PARTS)].holds : 0;
    start.holds = one->holds =
        ear_gate_create(self->mixer, &(gate_start){.gap_seconds = pick(self, 3) ? 0 : between(self, 0, 0.01f)});
    fader_state fade = {.shape = pick(self, 3), .target = 1};
    fade.speed = between(self, 10, 100);
    one->fader = ear_fader_create(self->mixer, (float)pick(self, 2), start.after, &fade);
    one->voice = ear_voice_create(self->mixer, &start);
    assert_true(one->voice && one->holds && one->fader);
    self->playing++;
    voice_target *target = ear_voice_edit(self->mixer, one->voice);
    *target = (voice_target){.mode_fade_seconds = 0.01f, .fader = one->fader};
    for (uint32_t what = 0; what < 5; what++)
        change_target(self, target, what);
}

static void change_part(game *self, const part *one) {
    uint32_t what = pick(self, 12);
    if (what < 5)
        change_target(self, ear_voice_edit(self->mixer, one->voice), what);
    else if (what < 7)
        ear_voice_edit(self->mixer, one->voice)->mode = pick(self, 2) ? VOICE_REAL : 1 + pick(self, 2);
    else if (what == 7)
        ear_voice_seek(self->mixer, one->voice, between(self, 0, 2000));
    else if (what == 8)
        ear_fader_edit(self->mixer, one->fader)->target = between(self, 0, 1);
    else if (what == 9)
        ear_gate_edit(self->mixer, one->holds)->speed = (float)pick(self, 4) / 2;
    else
        ear_voice_stop(self->mixer, one->voice, between(self, 0, 0.03f));
}

void game_turn(game *self) {
    game_take_news(self);
    for (uint32_t calls = pick(self, 12); calls > 0; calls--) {
        part *one = &self->parts[pick(self, GAME_PARTS)];
        if (one->voice)
            change_part(self, one);
        else
            start_part(self, one);
    }
    if (pick(self, 4) == 0) {
        bus_target target = {between(self, 0.2f, 1), LOW_PASS_OPEN_HZ, HIGH_PASS_OPEN_HZ};
        target.low_pass_hz = pick(self, 2) ? LOW_PASS_OPEN_HZ : between(self, 300, 15000);
        ear_mixer_set_bus(self->mixer, pick(self, BUS_COUNT), &target);
    }
    if (pick(self, 50) == 0)
        set_graph(self);
}

void game_stop_all(game *self) {
    for (part *one = self->parts; one < self->parts + GAME_PARTS; one++)
        if (one->voice)
            ear_voice_stop(self->mixer, one->voice, 0);
}
